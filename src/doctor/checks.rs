//! Runs real work on a device, and verifies it.

use std::fmt;
use std::time::{Duration, Instant};

use hip::{Device, ErrorKind, Grid};
use hip_doctor::Result;
use serde::{Deserialize, Serialize};

hip::include_kernels!(kernels);

#[derive(Clone, Copy, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum CheckKind {
    Kernel,
    Gemm,
}

#[derive(Serialize, Deserialize)]
pub struct Check {
    #[serde(rename = "check")]
    pub kind: CheckKind,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "outcome", rename_all = "lowercase")]
pub enum Outcome {
    Passed {
        work: String,
        rate: f64,
        unit: String,
    },
    Failed {
        reason: String,
    },
    /// It needs a library that is not installed.
    Skipped {
        reason: String,
    },
}

impl CheckKind {
    pub fn run(self, device: Device) -> Outcome {
        let result = match self {
            Self::Kernel => saxpy(device),
            Self::Gemm => gemm(device),
        };
        result.unwrap_or_else(|error| {
            let reason = error.to_string();
            match error.downcast_ref().map(hip::Error::kind) {
                Some(ErrorKind::Unavailable) => Outcome::Skipped { reason },
                _ => Outcome::Failed { reason },
            }
        })
    }
}

impl fmt::Display for CheckKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kernel => "kernel",
            Self::Gemm => "GEMM",
        })
    }
}

fn gemm(device: Device) -> Result<Outcome> {
    let hip_doctor::gemm::Check { size, gflops, engine, .. } = hip_doctor::gemm::check(device)?;
    let work = format!("f32, {size} x {size} x {size}, {engine}");
    Ok(Outcome::Passed { work, rate: gflops, unit: "GFLOP/s".to_owned() })
}

/// Grows the vectors until a launch is long enough to time, and verifies every element each time.
fn saxpy(device: Device) -> Result<Outcome> {
    const LONG_ENOUGH: Duration = Duration::from_millis(1);
    const TIMED_LAUNCHES: u32 = 3;
    const MAX_LEN: u32 = 1 << 26;

    let (stream, kernels) = (device.stream()?, kernels::load(device)?);
    let max_len =
        MAX_LEN.min((device.properties().total_memory / 64).try_into().unwrap_or(MAX_LEN));
    // The length leaves the last block partly empty.
    let mut len = 4000;
    loop {
        // Small whole numbers keep the arithmetic exact.
        let input: Vec<_> = (0..len).map(|index| (index % 1021) as f32).collect();
        let (x, mut y) = (stream.upload(&input)?, stream.zeros::<f32>(input.len())?);
        let mut fastest = Duration::MAX;
        for _ in 0..TIMED_LAUNCHES {
            stream.synchronize()?;
            let start = Instant::now();
            // SAFETY: thread i < len touches only x[i] and y[i], and both hold len elements.
            unsafe {
                kernels.saxpy.launch(
                    &stream,
                    Grid::linear(len as _, 256),
                    (2.0, &x, &mut y, len),
                )?
            };
            stream.synchronize()?;
            fastest = fastest.min(start.elapsed());
        }

        let factor = 2.0 * TIMED_LAUNCHES as f32;
        let output = stream.download(&y)?;
        if let Some(index) = input.iter().zip(&output).position(|(x, &y)| y != factor * x) {
            let (got, wanted) = (output[index], factor * input[index]);
            return Err(
                format!("wrong result: element {index} of {len} is {got}, not {wanted}").into()
            );
        }
        if fastest >= LONG_ENOUGH || len * 4 > max_len {
            let bytes = 3 * size_of_val(&input[..]);
            let rate = bytes as f64 / fastest.as_secs_f64() / 1e9;
            let work = format!("saxpy, {len} elements");
            return Ok(Outcome::Passed { work, rate, unit: "GB/s".to_owned() });
        }
        len *= 4;
    }
}
