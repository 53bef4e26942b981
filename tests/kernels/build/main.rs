//! Builds each set of kernels as an application would.

mod random;

use std::path::PathBuf;
use std::time::UNIX_EPOCH;
use std::{env, fs};

use hip_build::Build;

fn main() {
    println!("cargo::rustc-env=BUILD_MACHINE={}", env::var("HOST").expect("Cargo sets it"));

    let algorithms = [
        "kernels/classic.hip",
        "kernels/algorithms.hip",
        "kernels/control.hip",
        "kernels/hazards.hip",
    ];
    Build::new().files(algorithms).compile("algorithms");
    Build::new().files(algorithms).loops(false).compile("algorithms_on_fibers");

    // With the architectures that .ci/steps/kernels names, these are also built ahead of time.
    println!("cargo::rerun-if-env-changed=KERNEL_ARCHS");
    let mut language = Build::new();
    for arch in env::var("KERNEL_ARCHS").unwrap_or_default().split_whitespace() {
        language.arch(arch);
    }
    language
        .files(["kernels/language.hip", "kernels/library.hip"])
        .include("kernels/local headers")
        .define("OFFSET", "7")
        .instantiate("fill_bytes", "fill<unsigned char, 3>")
        .compile("language");
    Build::new().file("kernels/faults.hip").compile("faults");
    Build::new().file("kernels/gpu_only.hip").host(false).compile("gpu_only");

    println!("cargo::rerun-if-env-changed=KERNEL_SEED");
    let seed =
        env::var("KERNEL_SEED").map_or(1, |seed| seed.parse().expect("KERNEL_SEED is a number"));
    let file = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it")).join("random.hip");
    fs::write(&file, random::source(seed, 12)).expect("OUT_DIR is writable");
    // Cargo would build again after every build, for a source that is newer than its start.
    let dated =
        fs::File::options().write(true).open(&file).and_then(|file| file.set_modified(UNIX_EPOCH));
    dated.expect("OUT_DIR is writable");
    Build::new().file(&file).compile("random");
    Build::new().file(&file).loops(false).compile("random_on_fibers");
}
