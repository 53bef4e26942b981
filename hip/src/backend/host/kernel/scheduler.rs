//! Runs blocks on one thread of the processor.
//!
//! One fiber, the *runner*, calls the kernel for thread after thread of block after block. Only
//! if a thread has to wait do the rest of its block get fibers, among which the runner then takes
//! that thread's place.

use std::ffi::{CStr, c_void};
use std::mem::{self, MaybeUninit};
use std::ops::Range;
use std::{iter, ptr};

use smallvec::SmallVec;

use super::abi::{Block, Event, WAVEFRONT};
use super::fiber::{self, BLOCK_STACKS, Fiber, THREAD_STACKS};
use super::launch::Launch;
use super::wavefront::{self, lanes};
use crate::{Error, ErrorKind, Result};

const MAX_WAVEFRONTS: usize = 1024 / WAVEFRONT;

#[repr(align(256))]
struct SharedMemory(#[expect(dead_code, reason = "only kernels use it")] [u8; 64 << 10]);

/// Runs the blocks `first`, and then those that `claim` gives.
///
/// # Safety
/// It is sound to run those blocks of the launch.
pub(super) unsafe fn run(
    launch: &Launch,
    first: Range<u64>,
    claim: &impl Fn() -> Option<Range<u64>>,
) -> Result<()> {
    let mut block = MaybeUninit::<Block>::uninit();
    // Kernel code keeps this address, so no reference to the block is held while any runs.
    let block = block.as_mut_ptr();
    let body = |fiber| {
        let mut shared = MaybeUninit::<SharedMemory>::uninit();
        // SAFETY: the block outlives the fiber. Kernel code writes each of its other fields
        // before the event that has it read, and `wavefront` writes those that kernels read.
        unsafe {
            (*block).grid = launch.grid;
            (*block).size = launch.size;
            (*block).arguments = launch.arguments.as_ptr().cast();
            (*block).shared = shared.as_mut_ptr().cast();
            (*block).dynamic_shared_bytes = launch.shared_bytes;
            (*block).suspend = fiber::suspend;
            (*block).suspend_by_jump = fiber::SUSPEND_BY_JUMP;
            for blocks in iter::once(first).chain(iter::from_fn(claim)) {
                ((*block).first, (*block).count) = (blocks.start, blocks.end - blocks.start);
                (launch.entry.run_blocks)(block, fiber);
            }
        }
    };
    let mut runner = SmallVec::<[Fiber; 1]>::new();
    // SAFETY: the fiber is dropped before the block, and its body holds only plain data.
    unsafe { BLOCK_STACKS.start(iter::once(body), &mut runner) }?;

    let mut crew = Crew { launch, block, fibers: Vec::new() };
    while let Some(event) = runner[0].resume() {
        if event == Event::TRAP {
            return Err(crew.trap());
        }
        crew.muster()?;
        // SAFETY: the thread that waited has written it.
        let leader = unsafe { (*block).leader } as usize;
        mem::swap(&mut runner[0], &mut crew.fibers[leader]);
        crew.finish_block(leader, event)?;
        mem::swap(&mut runner[0], &mut crew.fibers[leader]);
    }
    Ok(())
}

/// A fiber for each thread of a block. It serves block after block.
struct Crew<'a> {
    launch: &'a Launch,
    block: *mut Block,
    fibers: Vec<Fiber>,
}

impl Crew<'_> {
    fn muster(&mut self) -> Result<()> {
        if !self.fibers.is_empty() {
            return Ok(());
        }
        let Some(run_thread) = self.launch.entry.run_thread else {
            let message = format!(
                "`{}` reached a barrier by a way that hip-build did not see",
                self.launch.name.get()
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        };
        let [width, height, _] = self.launch.size;
        let bodies = (0..self.launch.threads_per_block() as u32).map(|rank| {
            let (x, y, z) = (rank % width, rank / width % height, rank / width / height);
            move |fiber: *const c_void| loop {
                // SAFETY: the fiber is only resumed from here while the runner is inside a block
                // that has yet to run this thread.
                unsafe {
                    run_thread(fiber, x, y, z);
                    fiber::suspend(fiber, Event::FINISHED);
                }
            }
        });
        // SAFETY: the bodies borrow nothing and hold only plain data.
        unsafe { THREAD_STACKS.start(bodies, &mut self.fibers) }
    }

    /// Runs the threads from `leader` on to their ends. The leader has stopped for `event`.
    fn finish_block(&mut self, leader: usize, event: Event) -> Result<()> {
        let threads = self.fibers.len();
        let waves = &mut [0u64; MAX_WAVEFRONTS][..threads.div_ceil(WAVEFRONT)];
        for (wave, ready) in waves.iter_mut().enumerate() {
            let below =
                |rank: usize| !u64::MAX.unbounded_shl(rank.saturating_sub(wave * WAVEFRONT) as u32);
            *ready = below(threads) & !below(leader + 1);
        }
        let mut stopped = Stopped::default();
        stopped.note(event, leader % WAVEFRONT);

        // Each pass takes every wavefront to the next barrier. A thread that has returned is not
        // waited for, as on a GPU.
        loop {
            for (wave, ready) in waves.iter_mut().enumerate().skip(leader / WAVEFRONT) {
                *ready = self.run_wavefront(wave, *ready, mem::take(&mut stopped))?;
            }
            if waves.iter().all(|&ready| ready == 0) {
                return Ok(());
            }
        }
    }

    /// Runs the `ready` lanes through any wavefront operations. Returns those at the barrier.
    fn run_wavefront(&mut self, wave: usize, mut ready: u64, mut stopped: Stopped) -> Result<u64> {
        loop {
            let fibers = &mut self.fibers[wave * WAVEFRONT..];
            for lane in lanes(ready) {
                match fibers[lane].resume() {
                    Some(event) if event != Event::TRAP => stopped.note(event, lane),
                    _ => return Err(self.trap()),
                }
            }
            if stopped.in_exchange == 0 {
                return Ok(stopped.at_barrier);
            }
            // SAFETY: those lanes are suspended in a wavefront operation, and no kernel code runs.
            ready = unsafe { wavefront::exchange(self.block, stopped.in_exchange) };
            stopped.in_exchange &= !ready;
        }
    }

    #[cold]
    fn trap(&self) -> Error {
        // SAFETY: the thread that trapped has written both, and the reason is a string literal.
        let (at, reason) = unsafe {
            (ptr::read(&raw const (*self.block).trap_at), CStr::from_ptr((*self.block).trap_reason))
        };
        let (name, reason) = (self.launch.name.get(), reason.to_string_lossy());
        let (block, thread) = at.split_at(3);
        Error::new(
            ErrorKind::DeviceLost,
            format!("`{name}` failed in block {block:?}, thread {thread:?}: {reason}"),
        )
    }
}

/// The lanes of one wavefront that are waiting.
#[derive(Default)]
struct Stopped {
    at_barrier: u64,
    in_exchange: u64,
}

impl Stopped {
    #[inline(always)]
    fn note(&mut self, event: Event, lane: usize) {
        self.at_barrier |= u64::from(event == Event::BARRIER) << lane;
        self.in_exchange |= u64::from(event == Event::EXCHANGE) << lane;
    }
}
