//! Keeps other threads out of the runtime while the process exits.
//!
//! The runtime tears itself down from exit handlers, and crashes if it is called afterwards. Ours
//! is registered later, so it runs first: it refuses new calls and waits for those under way.

use std::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use crate::sync::Backoff;
use crate::{Error, ErrorKind, Result};

/// How long a call that is stuck in the driver may hold up the exit.
const PATIENCE: Duration = Duration::from_secs(5);

static EXITING: AtomicBool = AtomicBool::new(false);

/// Calls under way, spread over cache lines so that threads do not contend.
static CALLS: [Counter; 32] = [const { Counter(AtomicUsize::new(0)) }; 32];

#[repr(align(128))]
struct Counter(AtomicUsize);

/// Leave for one thread to call the runtime.
pub(super) struct Permit(&'static Counter);

impl Permit {
    #[inline]
    pub(super) fn new() -> Result<Self> {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        // It has no destructor, so other thread-local destructors may still use it.
        thread_local!(static STRIPE: usize = THREADS.fetch_add(1, Relaxed) % CALLS.len());

        let permit = Self(&CALLS[STRIPE.with(|stripe| *stripe)]);
        permit.0.0.fetch_add(1, SeqCst);
        if EXITING.load(SeqCst) {
            return Err(Error::new(ErrorKind::DeviceLost, "the process is exiting"));
        }
        Ok(permit)
    }
}

impl Drop for Permit {
    #[inline]
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, Release);
    }
}

/// Puts our handler ahead of all that the runtime has registered so far.
pub(super) fn guard() {
    extern "C" fn close() {
        if EXITING.swap(true, SeqCst) {
            return;
        }
        let (start, mut backoff) = (Instant::now(), Backoff::new());
        while CALLS.iter().any(|calls| calls.0.load(SeqCst) > 0) && start.elapsed() < PATIENCE {
            backoff.pause();
        }
    }
    // SAFETY: `close` takes no arguments and does not unwind.
    unsafe { libc::atexit(close) };
}
