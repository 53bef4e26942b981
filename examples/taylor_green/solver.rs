//! The solver: its buffers, and one time step recorded as a graph.

use hip::{DeviceBuffer, Graph, Grid, Result, Stream};

use crate::vortex::{RELAXATION_RATE, Vortex};

hip::include_kernels!(lattice);

/// The kernels index with `int`, which holds nine values for each cell up to here.
pub const MAX_SIZE: usize = 8192;

/// The threads in a block of a reduction, as in lattice.hip.
const TEAM: [u32; 3] = [64, 1, 1];

/// The cells whose energy one such block sums.
const SHARE: usize = 4096;

pub struct Solver<'a> {
    stream: &'a Stream,
    kernels: lattice::Kernels,
    size: usize,
    step: Graph,
    velocity: DeviceBuffer<[f64; 2]>,
    history: DeviceBuffer<f64>,
}

impl<'a> Solver<'a> {
    /// Sets up the vortex, with room for the energy of that many steps.
    pub fn new(stream: &'a Stream, vortex: Vortex, steps: usize) -> Result<Self> {
        let size = vortex.size;
        assert!(size <= MAX_SIZE);
        let n = size as i32;
        let kernels = lattice::load(stream.device())?;

        let state = stream.upload(&vortex.initial_state())?;
        let mut cells = stream.alloc(9 * size * size)?;
        let mut velocity = stream.zeros(size * size)?;
        let (mut history, mut logged) = (stream.zeros(steps)?, stream.zeros(1)?);
        // SAFETY: both buffers have n x n cells, and each thread touches its own.
        unsafe { kernels.start.launch(stream, per_cell(size), (&state, &mut cells, n))? };

        // The graph keeps the buffers that it uses, so only those that we read need a field.
        let step = stream.device().graph(|step| {
            let blocks = velocity.len().div_ceil(SHARE);
            let (mut moved, mut parts) = (step.alloc(cells.len())?, step.alloc(blocks)?);
            let teams = |blocks: usize| Grid::new([blocks as u32, 1, 1], TEAM);
            // SAFETY: the fields have n x n cells, and `parts` and `history` the lengths passed. No
            // two threads write the same value, and the reductions have blocks of TEAM threads.
            unsafe {
                kernels.propagate.launch(step, per_cell(size), (&cells, &mut moved, n))?;
                let arguments = (&moved, &mut cells, &mut velocity, RELAXATION_RATE, n);
                kernels.collide.launch(step, per_cell(size), arguments)?;
                let arguments = (&velocity, n * n, SHARE as i32, &mut parts);
                kernels.sum_energy.launch(step, teams(blocks), arguments)?;
                let arguments = (&parts, blocks as i32, &mut history, &mut logged, steps as i32);
                kernels.log_energy.launch(step, teams(1), arguments)
            }
        })?;
        Ok(Self { stream, kernels, size, step, velocity, history })
    }

    /// Queues that many time steps.
    pub fn advance(&self, steps: usize) -> Result<()> {
        (0..steps).try_for_each(|_| self.step.launch(self.stream))
    }

    /// The mean kinetic energy after each step.
    pub fn energies(&self) -> Result<Vec<f64>> {
        self.stream.download(&self.history)
    }

    /// Each cell's vorticity, row by row.
    pub fn vorticity(&self) -> Result<Vec<f32>> {
        let mut vorticity = self.stream.alloc(self.velocity.len())?;
        let arguments = (&self.velocity, &mut vorticity, self.size as i32);
        // SAFETY: both buffers have n x n cells, and each thread writes its own.
        unsafe { self.kernels.curl.launch(self.stream, per_cell(self.size), arguments)? };
        self.stream.download(&vorticity)
    }
}

fn per_cell(size: usize) -> Grid {
    Grid::covering([size, size, 1], [64, 4, 1])
}
