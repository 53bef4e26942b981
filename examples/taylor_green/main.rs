//! A flow solver: several kernels and two reductions, replayed as one graph for each time step.
//!
//! It lets a Taylor-Green vortex decay on three grids, and compares the energy after every step
//! with the exact solution. The scheme is of second order, so each grid has a quarter of the
//! error of the one before.

mod picture;
mod solver;
mod vortex;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use hip::{Device, Stream};
use indicatif::{ProgressBar, ProgressStyle};

use crate::solver::{MAX_SIZE, Solver};
use crate::vortex::Vortex;

/// The steps between two updates of the progress bar.
const BATCH: usize = 64;

/// Lets a Taylor-Green vortex decay, and checks it against the exact solution.
#[derive(Parser)]
struct Options {
    /// Cells along each side of the finest grid: a multiple of 16, from 32
    #[arg(long, default_value_t = 256)]
    size: usize,
    /// Where to save the picture of the vorticity
    #[arg(long, default_value = "vorticity.png")]
    picture: PathBuf,
}

fn main() -> Result<()> {
    let Options { size, picture } = Options::parse();
    ensure!(
        size.is_multiple_of(16) && (32..=MAX_SIZE).contains(&size),
        "the size must be a multiple of 16 from 32 to {MAX_SIZE}"
    );
    let stream = Device::best().stream()?;
    println!("On {}\n", stream.device());

    println!(" size   steps   Mcells/s   energy error");
    let (_, coarse) = simulate(&stream, Vortex { size: size / 4 })?;
    let (_, medium) = simulate(&stream, Vortex { size: size / 2 })?;
    let (solver, fine) = simulate(&stream, Vortex { size })?;

    let orders = [(coarse / medium).log2(), (medium / fine).log2()];
    println!("\nThe order of convergence is {:.2}, then {:.2}", orders[0], orders[1]);
    ensure!(orders.iter().all(|order| (order - 2.0).abs() < 0.25), "the order should be 2");

    picture::save(&picture, &solver.vorticity()?, size)
        .with_context(|| format!("cannot save {}", picture.display()))?;
    println!("The vorticity is in {}", picture.display());
    Ok(())
}

/// Runs the vortex for its lifetime, and gives the energy's mean relative error.
fn simulate(stream: &Stream, vortex: Vortex) -> Result<(Solver<'_>, f64)> {
    let (size, steps) = (vortex.size, vortex.lifetime());
    let solver = Solver::new(stream, vortex, steps)?;

    let style = ProgressStyle::with_template("{bar:40} step {pos} of {len}, {eta} left")?;
    let progress = ProgressBar::new(steps as u64).with_style(style);
    let start = Instant::now();
    for done in (0..steps).step_by(BATCH) {
        // Waiting for the batch before the one just queued keeps the device busy.
        let earlier = stream.record()?;
        solver.advance(BATCH.min(steps - done))?;
        earlier.synchronize()?;
        progress.set_position(done as u64);
    }
    let energies = solver.energies()?;
    let rate = (size * size * steps) as f64 / start.elapsed().as_secs_f64() / 1e6;
    progress.finish_and_clear();

    let errors = (1..).zip(energies).map(|(step, energy)| energy / vortex.energy(step) - 1.0);
    let error = errors.map(f64::abs).sum::<f64>() / steps as f64;
    println!("{size:5} {steps:7} {rate:10.1} {error:14.2e}");
    Ok((solver, error))
}
