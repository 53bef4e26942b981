//! The synchronisation that `order` is built on. The loom models swap this module for their own.

pub(crate) use std::sync::Mutex;
pub(crate) use std::sync::atomic::AtomicU64;
use std::sync::{MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, thread};

/// Locks, whether or not a holder panicked: no lock here guards a half-made state.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Declares a process-wide value.
macro_rules! global {
    ($name:ident: $type:ty = $value:expr) => {
        static $name: std::sync::LazyLock<$type> = std::sync::LazyLock::new(|| $value);
    };
}
pub(crate) use global;

/// Paces a polling loop, so that a short wait is prompt and a long one sleeps.
pub(crate) struct Backoff(Instant);

impl Backoff {
    const SPIN: Duration = Duration::from_micros(20);
    const BUSY: Duration = Duration::from_millis(1);
    const LONGEST_NAP: Duration = Duration::from_millis(1);

    pub(crate) fn new() -> Self {
        Self(Instant::now())
    }

    /// Oversleeps by a small share of the time waited so far.
    pub(crate) fn pause(&mut self) {
        match self.0.elapsed() {
            waited if waited < Self::SPIN => hint::spin_loop(),
            waited if waited < Self::BUSY => thread::yield_now(),
            waited => thread::sleep((waited / 32).min(Self::LONGEST_NAP)),
        }
    }
}
