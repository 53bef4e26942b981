//! The shape of a launch.

use crate::{Error, ErrorKind, KernelInfo, Properties, Result};

/// How many blocks and threads a kernel runs with, and how.
///
/// It is checked at launch, against the device's limits and the kernel's. A grid with no blocks
/// launches nothing.
///
/// ```
/// use hip::Grid;
///
/// assert_eq!(Grid::linear(1000, 256), Grid::new([4, 1, 1], [256, 1, 1]));
/// let image = Grid::covering([1920, 1080, 1], [16, 16, 1]).shared_bytes(4096);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Grid {
    /// Wide enough for any length, so that too long a one is an error at launch.
    blocks: [u64; 3],
    threads: [u32; 3],
    pub(crate) shared_bytes: u32,
    pub(crate) cooperative: bool,
}

impl Grid {
    /// `blocks` blocks of `threads` threads each, along x, y and z.
    #[inline]
    pub fn new(blocks: [u32; 3], threads: [u32; 3]) -> Self {
        Self { blocks: blocks.map(u64::from), threads, shared_bytes: 0, cooperative: false }
    }

    /// Enough blocks of `threads` threads for one thread per element of `len`.
    #[inline]
    pub fn linear(len: usize, threads: u32) -> Self {
        Self::covering([len, 1, 1], [threads, 1, 1])
    }

    /// Enough blocks of `threads` threads for one thread per point of `extent`.
    #[inline]
    pub fn covering(extent: [usize; 3], threads: [u32; 3]) -> Self {
        let blocks = |axis: usize| (extent[axis] as u64).div_ceil(threads[axis].max(1).into());
        Self { blocks: [0, 1, 2].map(blocks), ..Self::new([0; 3], threads) }
    }

    /// Gives each block this much `extern __shared__` memory.
    #[inline]
    pub fn shared_bytes(self, shared_bytes: u32) -> Self {
        Self { shared_bytes, ..self }
    }

    /// Runs all blocks at the same time, so that they may wait for each other.
    ///
    /// They must all fit: see [`Kernel::occupancy`](crate::Kernel::occupancy). Graphs cannot hold
    /// such launches.
    #[inline]
    pub fn cooperative(self) -> Self {
        Self { cooperative: true, ..self }
    }

    /// Exact once the grid has been checked.
    #[inline]
    pub(crate) fn blocks(&self) -> [u32; 3] {
        self.blocks.map(|blocks| blocks as u32)
    }

    #[inline]
    pub(crate) fn threads(&self) -> [u32; 3] {
        self.threads
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.blocks[0].min(self.blocks[1]).min(self.blocks[2]) == 0
    }

    /// The runtime checks only some of this, and silently truncates the rest.
    #[inline]
    pub(super) fn check(&self, device: &Properties, kernel: &KernelInfo) -> Result<()> {
        let limit = |what: &str, axis: &str, value: u64, most: u32| {
            if value <= most.into() {
                Ok(())
            } else {
                Err(too_many(kernel, what, axis, value, most))
            }
        };
        let mut volume = 1u64;
        for (index, axis) in [" along x", " along y", " along z"].iter().enumerate() {
            let (blocks, threads) = (self.blocks[index], u64::from(self.threads[index]));
            limit("threads per block", axis, threads, device.max_block[index])?;
            limit("blocks", axis, blocks, device.max_grid[index])?;
            limit("threads in all blocks", axis, blocks * threads, u32::MAX)?;
            volume = volume.saturating_mul(threads);
        }
        if volume == 0 {
            return Err(refusal(
                kernel,
                format_args!("a block of {:?} has no threads", self.threads),
            ));
        }
        let most = device.max_threads_per_block.min(kernel.max_threads_per_block);
        limit("threads per block", "", volume, most)?;
        let shared = u64::from(self.shared_bytes) + u64::from(kernel.static_shared_bytes);
        limit("bytes of shared memory", ", static and dynamic,", shared, device.max_shared_bytes)
    }
}

#[cold]
fn too_many(kernel: &KernelInfo, what: &str, axis: &str, value: u64, most: u32) -> Error {
    refusal(kernel, format_args!("{value} {what}{axis} pass the limit of {most}"))
}

#[cold]
fn refusal(kernel: &KernelInfo, why: std::fmt::Arguments<'_>) -> Error {
    Error::new(ErrorKind::InvalidLaunch, format!("cannot launch `{}`: {why}", kernel.name))
}
