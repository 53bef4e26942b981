//! Shares a grid's blocks among the host's threads.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::slice;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::abi::{self, Entry};
use super::scheduler;
use crate::{Error, Grid, Result, host};

/// Each fiber's stack takes two of the 65,530 mappings that Linux allows a process by default.
const MAX_FIBERS: usize = 16 << 10;
/// A thread claims this fraction of its fair share of what is left, which evens out the ends.
const CLAIMS_PER_SHARE: u64 = 2;
/// A claim costs about as much as this many threads of a light kernel do.
const THREADS_PER_CLAIM: u64 = 2048;

pub(super) struct Launch {
    pub name: &'static abi::Name,
    pub entry: Entry,
    pub grid: [u32; 3],
    pub size: [u32; 3],
    pub shared_bytes: u32,
    /// End to end, without alignment.
    pub arguments: SmallVec<[MaybeUninit<u8>; 96]>,
}

// SAFETY: the name is a string literal.
unsafe impl Send for Launch {}
// SAFETY: as above.
unsafe impl Sync for Launch {}

impl Launch {
    /// # Safety
    /// `args` point at the kernel's arguments, with which it is sound to run this grid.
    pub unsafe fn new(kernel: &'static abi::Kernel, grid: &Grid, args: &[*const c_void]) -> Self {
        let mut arguments = SmallVec::new();
        for (parameter, argument) in kernel.parameters().iter().zip(args) {
            // SAFETY: the argument is of its parameter's size.
            arguments.extend_from_slice(unsafe {
                slice::from_raw_parts(argument.cast(), parameter.size as usize)
            });
        }
        let is_fast = grid.blocks()[0] <= abi::MAX_FAST_BLOCKS && runs_fast_code();
        let entry = if is_fast { kernel.fast } else { kernel.general };
        Self {
            name: &kernel.name,
            entry,
            grid: grid.blocks(),
            size: grid.threads(),
            shared_bytes: grid.shared_bytes,
            arguments,
        }
    }

    pub fn threads_per_block(&self) -> usize {
        self.size.iter().product::<u32>() as usize
    }

    pub fn run(&self) -> Result<()> {
        let blocks: u64 = self.grid.iter().map(|&count| u64::from(count)).product();
        let mut workers = blocks.min(host::threads() as u64);
        if self.entry.run_thread.is_some() {
            workers = workers.min((MAX_FIBERS / self.threads_per_block()) as u64);
        }
        // Small enough that a grid of few, heavy blocks still spreads evenly.
        let least = (THREADS_PER_CLAIM / self.threads_per_block() as u64)
            .min(blocks / (8 * workers))
            .max(1);
        let parts = if workers == 1 { 1 } else { workers * CLAIMS_PER_SHARE };

        let next = AtomicU64::new(0);
        let claim = || -> Option<Range<u64>> {
            let end = |start: u64| blocks.min(start + ((blocks - start) / parts).max(least));
            let start =
                next.fetch_update(Relaxed, Relaxed, |start| (start < blocks).then(|| end(start)));
            start.ok().map(|start| start..end(start))
        };
        let failure = OnceLock::<Error>::new();
        host::parallel_for(workers as usize, |_| {
            let Some(first) = claim() else { return };
            // SAFETY: `new`'s contract, and each block is claimed once.
            if let Err(error) = unsafe { scheduler::run(self, first, &claim) } {
                next.store(blocks, Relaxed);
                failure.get_or_init(|| error);
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}

#[cfg(target_arch = "x86_64")]
fn runs_fast_code() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

#[cfg(not(target_arch = "x86_64"))]
fn runs_fast_code() -> bool {
    true
}
