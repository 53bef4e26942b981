//! Builds hip-doctor's kernel, as any application would.

fn main() {
    hip_build::Build::new().file("src/saxpy.hip").compile("kernels");
}
