//! Times kernels on the host device, beside PoCL and a plain threaded loop.
//!
//! `cargo bench -p kernel-tests [FILTER]`. Each figure is the median time to launch and wait, in
//! the contender's best turn. Their results are compared first. If the system's OpenCL loader does
//! not know PoCL, name one that does in `OPENCL_DYLIB_PATH`.

mod cases;
mod pocl;

use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, thread};

use hip::{Device, Grid, Stream};

use self::cases::{Case, Class};
use self::pocl::Pocl;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;
const TURN: Duration = Duration::from_millis(15);
/// Long enough for the last contender's threads to stop spinning.
const PAUSE: Duration = Duration::from_millis(3);

fn main() -> Result<()> {
    let filter =
        env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let pocl = Pocl::open()
        .inspect_err(|why| println!("PoCL is absent, so no target is checked: {why}"))
        .ok();
    println!(
        "{} threads; PoCL {}",
        hip::host::threads(),
        pocl.as_ref().map_or("-", |pocl| &pocl.version)
    );
    println!(
        "{:<26}{:>12}{:>12}{:>12}{:>10}{:>10}",
        "microseconds", "hip", "PoCL", "loop", "hip/PoCL", "hip/loop"
    );

    let stream = Device::host().stream()?;
    let mut speedups = Vec::new();
    for case in cases::all(Device::host())?.iter().filter(|case| case.label.contains(&filter)) {
        let times = measure(case, &stream, pocl.as_ref())?;
        let (ours, plain, theirs) = (times[0], times[1], times.get(2).copied().unwrap_or(f64::NAN));
        let ratio = ours / theirs;
        let limit = match case.class {
            Class::Empty => 0.35,
            Class::NoBarrier => 1.0 / 0.8,
            Class::Barrier(limit) => limit,
            Class::Fibers => f64::INFINITY,
        };
        let verdict =
            if ratio > limit { format!("  misses its target of {limit}") } else { String::new() };
        println!(
            "{:<26}{ours:>12.2}{theirs:>12.2}{plain:>12.2}{ratio:>10.3}{:>10.2}{verdict}",
            case.label,
            ours / plain
        );
        speedups.extend((case.class == Class::NoBarrier).then_some(1.0 / ratio));
    }
    if pocl.is_some() && !speedups.is_empty() {
        let mean = (speedups.iter().map(|speedup| speedup.ln()).sum::<f64>()
            / speedups.len() as f64)
            .exp();
        println!(
            "Without barriers, hip is {mean:.2} times as fast as PoCL in geometric mean; the target is 1.5."
        );
    }
    Ok(())
}

/// The times of hip, the loop and, if it is there, PoCL.
fn measure(case: &Case, stream: &Stream, pocl: Option<&Pocl>) -> Result<Vec<f64>> {
    let mut random = fastrand::Rng::with_seed(1);
    let input: Vec<_> = (0..case.input_len).map(|_| random.f32() * 4.0 - 2.0).collect();
    let (our_input, mut our_output) = (stream.upload(&input)?, stream.zeros(case.output_len)?);
    let mut plain_output = vec![0.0; case.output_len];
    let prepared = pocl.map(|pocl| pocl.prepare(case, &input)).transpose()?;
    let grid = Grid::covering(case.extent, case.block);

    (case.plain)(case.n, &input, &mut plain_output);
    (case.launch)(stream, grid, &our_input, &mut our_output)?;
    compare(case, "hip", &stream.download(&our_output)?, &plain_output)?;
    if let Some(prepared) = &prepared {
        prepared.run()?;
        compare(case, "PoCL", &prepared.output()?, &plain_output)?;
    }

    let mut best = vec![f64::INFINITY; 2 + usize::from(prepared.is_some())];
    for _ in 0..ROUNDS {
        take_turn(&mut best[0], || {
            (case.launch)(stream, grid, &our_input, &mut our_output)?;
            Ok(stream.synchronize()?)
        })?;
        take_turn(&mut best[1], || {
            (case.plain)(case.n, &input, &mut plain_output);
            Ok(())
        })?;
        if let Some(prepared) = &prepared {
            take_turn(&mut best[2], || prepared.run())?;
        }
    }
    Ok(best)
}

fn take_turn(best_microseconds: &mut f64, mut run: impl FnMut() -> Result<()>) -> Result<()> {
    thread::sleep(PAUSE);
    let (turn, mut samples) = (Instant::now(), Vec::new());
    while turn.elapsed() < TURN {
        let start = Instant::now();
        run()?;
        samples.push(start.elapsed());
    }
    samples.sort();
    *best_microseconds = best_microseconds.min(samples[samples.len() / 2].as_secs_f64() * 1e6);
    Ok(())
}

fn compare(case: &Case, who: &str, found: &[f32], expected: &[f32]) -> Result<()> {
    let agrees = |(found, expected): &(&f32, &f32)| {
        (*found - *expected).abs() <= 1e-3 * expected.abs().max(1.0)
    };
    let wrong = found.len() - found.iter().zip(expected).filter(agrees).count();
    // A fused multiply-add changes when a few points near the fractal's edge escape.
    let allowed = if case.kernel == "escape_time" { found.len() / 1000 } else { 0 };
    if wrong > allowed {
        return Err(format!("{who} got {wrong} values of {} wrong", case.label).into());
    }
    Ok(())
}
