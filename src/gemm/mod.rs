//! The GEMM benchmark behind `hip-doctor gemm` and `cargo bench`.

mod args;
mod chart;
mod contender;
mod data;
mod export;
mod measure;
mod problem;
mod report;
mod table;
#[cfg(test)]
mod tests;

use std::time::Duration;

use hip::Device;
use rocblas::{Blas, Engine};

pub use self::args::Args;
pub use self::contender::Peer;
use self::contender::{Contender, Trial};
use self::data::Data;
pub use self::problem::{Problem, Shape, Transposes, Type};
use crate::Result;

/// Whether `device` is the virtual GPU of the tests, whose speed means nothing.
pub fn is_virtual(device: Device) -> bool {
    !device.is_host() && device.properties().name.contains("Virtual")
}

/// A square `f32` product that came out right.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    /// Its M, N and K.
    pub size: usize,
    /// The best rate of a few calls.
    pub gflops: f64,
    /// What computed it.
    pub engine: Engine,
}

/// Verifies a product on the engine that an application would get, at a size that suits `device`.
///
/// # Errors
///
/// If a call fails or the result is wrong.
pub fn check(device: Device) -> Result<Check> {
    const LARGEST: usize = 2048;
    const LONG_ENOUGH: Duration = Duration::from_millis(1);

    let blas = Blas::new(device)?;
    let engine = blas.engine();
    let mut contender = Contender::new(blas)?;
    let mut size = if is_virtual(device) { 32 } else { 256 };
    loop {
        let shape = Shape::cube(size);
        let data = Data::<f32>::new(Problem { ty: Type::F32, shape, transposes: Transposes::Nn });
        let mut trial = Trial::start(&mut contender, &data)?;
        let best = trial.time(1)?.min(trial.time(1)?).min(trial.time(1)?);
        trial.verify()?;
        if best >= LONG_ENOUGH || size == LARGEST || is_virtual(device) {
            return Ok(Check { size, gflops: shape.gflops(best.as_secs_f64()), engine });
        }
        size *= 2;
    }
}
