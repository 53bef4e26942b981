//! Builds each set of kernels as an application would.

use hip_build::Build;

fn main() {
    let algorithms = ["kernels/classic.hip", "kernels/algorithms.hip", "kernels/control.hip"];
    Build::new().files(algorithms).compile("algorithms");
    Build::new().files(algorithms).loops(false).compile("algorithms_on_fibers");

    Build::new()
        .files(["kernels/language.hip", "kernels/library.hip"])
        .include("kernels/local headers")
        .define("OFFSET", "7")
        .instantiate("fill_bytes", "fill<unsigned char, 3>")
        .compile("language");
    Build::new().file("kernels/faults.hip").compile("faults");
    Build::new().file("kernels/gpu_only.hip").host(false).compile("gpu_only");
}
