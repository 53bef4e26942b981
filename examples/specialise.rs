//! Run-time compilation: a kernel with a polynomial from the command line compiled into it.
//!
//! Run it twice to see the disk cache, which a new polynomial misses. This needs a GPU: the host
//! device runs only kernels that were built with the program.

use std::iter::zip;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Parser;
use hip::{Device, Grid, In, InOut, Module, Program};

const SOURCE: &str = r#"
template <class Real>
__global__ void polynomial(const Real* x, Real* y, size_t len) {
    constexpr Real coefficients[] = {COEFFICIENTS};
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i >= len) return;
    Real sum = 0;
    for (Real coefficient : coefficients) sum = sum * x[i] + coefficient;
    y[i] = sum;
}"#;

/// The template's instance, by the name that C++ gives it.
const KERNEL: &str = "polynomial<double>";

const POINTS: usize = 1000;

/// Compiles a polynomial for the GPU, and evaluates it between 0 and 1.
#[derive(Parser)]
struct Options {
    /// From the highest power down
    #[arg(default_values_t = [4.0, 0.0, -3.0, 0.5], allow_negative_numbers = true)]
    coefficients: Vec<f64>,
}

fn main() -> Result<()> {
    let Options { coefficients } = Options::parse();
    ensure!(coefficients.iter().all(|c| c.is_finite()), "the coefficients must be finite");
    let gpu = Device::gpus()?[0];
    println!("On {gpu}");

    let literals: Vec<String> = coefficients.iter().map(|c| format!("{c:e}")).collect();
    let program =
        Program::new(SOURCE).define("COEFFICIENTS", literals.join(", ")).instantiate(KERNEL);
    let start = Instant::now();
    let code = program.compile(gpu)?;
    println!("{} bytes of code in {:.1?}", code.as_bytes().len(), start.elapsed());

    // SAFETY: the source defines no code that runs at load.
    let module = unsafe { Module::load(gpu, &code)? };
    // The types are checked against the compiled kernel's own parameters.
    let polynomial = module.kernel::<(In<f64>, InOut<f64>, usize)>(KERNEL)?;

    let stream = gpu.stream()?;
    let points: Vec<f64> = (0..POINTS).map(|i| i as f64 / POINTS as f64).collect();
    let (x, mut y) = (stream.upload(&points)?, stream.alloc(POINTS)?);
    // SAFETY: thread i < len touches only x[i] and y[i], and both hold len elements.
    unsafe { polynomial.launch(&stream, Grid::linear(POINTS, 256), (&x, &mut y, POINTS))? };

    let tolerance = 1e-12 * coefficients.iter().map(|c| c.abs()).sum::<f64>();
    for (x, y) in zip(points, stream.download(&y)?) {
        let expected = coefficients.iter().fold(0.0, |sum, c| sum * x + c);
        ensure!((y - expected).abs() <= tolerance, "p({x}) is {expected}, not {y}");
    }
    println!("All {POINTS} values are right");
    Ok(())
}
