//! Controls for tests. `test-support` wraps these functions and documents them.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock};

use crate::config::OPTIONS;
use crate::monitor::Monitor;

/// What `virtual_gpu_counts` reports, in its order.
#[derive(Clone, Copy)]
pub enum Count {
    Allocations,
    DeviceBytes,
    Signals,
    Queues,
    Executables,
    Dispatches,
    Copies,
}

static COUNTS: [AtomicU64; 7] = [const { AtomicU64::new(0) }; 7];

impl Count {
    pub fn add(self, change: i64) {
        COUNTS[self as usize].fetch_add(change as u64, Relaxed);
    }
}

#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_counts(counts: &mut [u64; 7]) {
    *counts = COUNTS.each_ref().map(|count| count.load(Relaxed));
}

/// Stops the engines that pass through it for as long as anyone holds it.
#[derive(Default)]
pub struct Gate {
    holders: AtomicU64,
}

struct Hold(Arc<Gate>);

static EVERY_ENGINE: Gate = Gate { holders: AtomicU64::new(0) };
static RELEASED: Monitor = Monitor::new();

thread_local! {
    /// Set while `virtual_gpu_hold` finds out which queue a stream uses.
    static SEEKING: Cell<bool> = const { Cell::new(false) };
    static FOUND: Cell<Option<Box<Hold>>> = const { Cell::new(None) };
}

impl Gate {
    /// Sleeps while this gate is held or the whole GPU is paused.
    pub fn pass(&self) {
        RELEASED.wait(None, || self.holders.load(SeqCst) + EVERY_ENGINE.holders.load(SeqCst) == 0);
    }

    /// Called before this thread puts a packet on the gate's queue.
    pub fn before_submit(self: &Arc<Gate>) {
        if SEEKING.replace(false) {
            self.holders.fetch_add(1, SeqCst);
            FOUND.set(Some(Box::new(Hold(self.clone()))));
        }
    }

    fn release(&self) {
        self.holders.fetch_sub(1, SeqCst);
        RELEASED.notify();
    }
}

#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_pause() {
    EVERY_ENGINE.holders.fetch_add(1, SeqCst);
}

#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_resume() {
    EVERY_ENGINE.release();
}

/// Holds the next queue that this thread submits to.
#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_hold() {
    SEEKING.set(true);
}

/// The hold that this thread has taken since `virtual_gpu_hold`, if it submitted anything.
#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_held() -> Option<Box<Hold>> {
    SEEKING.set(false);
    FOUND.take()
}

#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_release(hold: Box<Hold>) {
    hold.0.release();
}

static SKIP: LazyLock<AtomicBool> = LazyLock::new(|| AtomicBool::new(OPTIONS.skip));

pub fn skips_kernels() -> bool {
    SKIP.load(SeqCst)
}

#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_skip_kernels(skip: bool) {
    SKIP.store(skip, SeqCst);
}

/// How many of the coming host and device allocations fail.
static FAILURES: [AtomicU64; 2] = [const { AtomicU64::new(0) }; 2];

pub fn allocation_fails(on_device: bool) -> bool {
    let left = &FAILURES[usize::from(on_device)];
    left.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)).is_ok()
}

#[unsafe(no_mangle)]
extern "C" fn virtual_gpu_fail_allocations(on_device: bool, count: u64) {
    FAILURES[usize::from(on_device)].store(count, SeqCst);
}
