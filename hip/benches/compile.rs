//! The first `Program::compile_for` of a process, with an empty cache and with a full one.
//!
//! The target is a warm start at least 20 times faster than a cold one. ROCm 7 has a cache of its
//! own, which a cold start here does not find.

use std::error::Error;
use std::process::Command;
use std::time::Instant;
use std::{env, str};

use hip::Program;
use hip::sys::Library;

const FOLDER: &str = "HIP_BENCH_CACHE";
const KERNELS: &str = "HIP_BENCH_KERNELS";
const RUNS: usize = 3;

const SOURCE: &str = "#include <hip/hip_runtime.h>
template <int N> __global__ void relax(float* x) {
    for (int i = 0; i < N; ++i) x[threadIdx.x + i] = sinf(x[i]) + expf(x[N - i]);
}";

fn main() -> Result<(), Box<dyn Error>> {
    if let (Some(folder), Ok(kernels)) = (env::var_os(FOLDER), env::var(KERNELS)) {
        let instances = (1..=kernels.parse()?).map(|n: u32| format!("relax<{n}>"));
        let start = Instant::now();
        let program = instances.fold(Program::new(SOURCE).cache_in(folder), Program::instantiate);
        let code = program.compile_for(&"gfx1030".parse()?)?;
        print!("{}", start.elapsed().as_secs_f64());
        assert_eq!(code.kernels().len().to_string(), kernels);
        return Ok(());
    }

    if let Err(why) = Library::Hiprtc.load() {
        println!("compile: not run, as {why}");
        return Ok(());
    }
    println!("HIP {}, the best of {RUNS} processes", hip::sys::version()?);
    for kernels in [1, 12] {
        let (mut cold, mut warm) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..RUNS {
            let folder = tempfile::tempdir()?;
            let mut child = Command::new(env::current_exe()?);
            child.env(FOLDER, folder.path()).env(KERNELS, kernels.to_string());
            child.env("AMD_COMGR_CACHE", "0");
            for best in [&mut cold, &mut warm] {
                let output = child.output()?;
                assert!(output.status.success(), "{output:?}");
                *best = best.min(str::from_utf8(&output.stdout)?.parse()?);
            }
        }
        let (cold_ms, warm_ms, ratio) = (cold * 1e3, warm * 1e3, cold / warm);
        println!("{kernels:>3} kernels: cold {cold_ms:.0} ms, warm {warm_ms:.2} ms, {ratio:.0}x");
    }
    Ok(())
}
