//! The solver on the host device, beside the same scheme as plain threaded Rust.

#[expect(dead_code, reason = "nothing is drawn")]
mod solver;
#[expect(dead_code, reason = "the runs have a length of their own")]
mod vortex;

use std::array;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use crate::solver::Solver;
use crate::vortex::{RELAXATION_RATE, Vortex};

const ROUNDS: usize = 15;
const CELLS_PER_ROUND: usize = 4 << 20;

fn main() -> Result<()> {
    let stream = hip::Device::host().stream()?;
    println!(" size   hip, µs a step   Rust, µs a step   ratio (target: at most 2)");
    for size in [48, 100, 256, 600, 1500] {
        let (vortex, steps) = (Vortex { size }, CELLS_PER_ROUND.div_ceil(size * size));
        let solver = Solver::new(&stream, vortex, ROUNDS * steps)?;
        let mut plain = Plain::new(vortex);

        let (mut ours, mut theirs, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            let start = Instant::now();
            solver.advance(steps)?;
            stream.synchronize()?;
            ours.push(start.elapsed());

            let start = Instant::now();
            expected.extend((0..steps).map(|_| plain.step()));
            theirs.push(start.elapsed());
        }
        let tolerance = 1e-9 * vortex.energy(0);
        let agree = |(energy, expected): (f64, f64)| (energy - expected).abs() < tolerance;
        ensure!(solver.energies()?.into_iter().zip(expected).all(agree), "the energies differ");

        let [ours, theirs] = [ours, theirs].map(|times| median(times) * 1e6 / steps as f64);
        println!("{size:5} {ours:16.1} {theirs:17.1} {:7.2}", ours / theirs);
    }
    Ok(())
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64()
}

const DX: [isize; 9] = [0, 1, 0, -1, 0, 1, -1, -1, 1];
const DY: [isize; 9] = [0, 0, 1, 0, -1, 1, 1, -1, -1];

fn equilibrium(q: usize, density: f64, u: f64, v: f64) -> f64 {
    let weight = [4.0 / 9.0, 1.0 / 9.0, 1.0 / 36.0][DX[q].unsigned_abs() + DY[q].unsigned_abs()];
    let along = 3.0 * (DX[q] as f64 * u + DY[q] as f64 * v);
    weight * density * (1.0 + along + 0.5 * along * along - 1.5 * (u * u + v * v))
}

/// The passes and the layout of lattice.hip, with rows shared out among threads.
struct Plain {
    n: usize,
    cells: Vec<f64>,
    moved: Vec<f64>,
    velocity: Vec<[f64; 2]>,
}

impl Plain {
    fn new(vortex: Vortex) -> Self {
        let (n, state) = (vortex.size, vortex.initial_state());
        let population = |index: usize| {
            let [density, u, v] = state[index / (9 * n) * n + index % n];
            equilibrium(index / n % 9, density, u, v)
        };
        let cells: Vec<f64> = (0..9 * n * n).map(population).collect();
        Self { n, moved: cells.clone(), cells, velocity: vec![[0.0; 2]; n * n] }
    }

    /// Takes one step, and gives the mean energy.
    fn step(&mut self) -> f64 {
        self.propagate();
        self.collide();
        let energy = |row: &[[f64; 2]]| row.iter().map(|[u, v]| 0.5 * (u * u + v * v)).sum::<f64>();
        self.velocity.par_chunks(self.n).map(energy).sum::<f64>() / self.velocity.len() as f64
    }

    fn propagate(&mut self) {
        let n = self.n;
        let back = |i: usize, by: isize| (i as isize - by).rem_euclid(n as isize) as usize;
        self.moved.par_chunks_mut(9 * n).enumerate().for_each(|(y, row)| {
            for (q, line) in row.chunks_mut(n).enumerate() {
                let source = &self.cells[(back(y, DY[q]) * 9 + q) * n..][..n];
                let (tail, head) = source.split_at(back(0, DX[q]));
                line[..head.len()].copy_from_slice(head);
                line[head.len()..].copy_from_slice(tail);
            }
        });
    }

    fn collide(&mut self) {
        let n = self.n;
        let rows = (
            self.moved.par_chunks(9 * n),
            self.cells.par_chunks_mut(9 * n),
            self.velocity.par_chunks_mut(n),
        );
        rows.into_par_iter().for_each(|(moved, cells, velocity)| {
            for (x, velocity) in velocity.iter_mut().enumerate() {
                let f: [f64; 9] = array::from_fn(|q| moved[q * n + x]);
                let density: f64 = f.iter().sum();
                let mean =
                    |d: [isize; 9]| (0..9).map(|q| d[q] as f64 * f[q]).sum::<f64>() / density;
                let (u, v) = (mean(DX), mean(DY));
                for (q, f) in f.into_iter().enumerate() {
                    cells[q * n + x] = f + RELAXATION_RATE * (equilibrium(q, density, u, v) - f);
                }
                *velocity = [u, v];
            }
        });
    }
}
