//! Keeps the freeing of pinned and managed memory apart from allocation.
//!
//! The runtime frees such memory once for each GPU, looking its address up every time. If another
//! thread is given that address in between, the runtime frees the new allocation as well.

use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};
use std::time::{Duration, Instant};

use crate::sync::Backoff;

/// How long a free waits for a gap. A caller of `with_current` may be waiting for that very free.
const PATIENCE: Duration = Duration::from_millis(100);

/// No writer ever queues, so readers may nest, and a slow reader holds up no other.
static ADDRESSES: RwLock<()> = RwLock::new(());

/// Held during a call that may allocate.
#[inline]
pub(super) fn allocating() -> RwLockReadGuard<'static, ()> {
    ADDRESSES.read().unwrap_or_else(PoisonError::into_inner)
}

/// Held during a free. `None` if calls that may allocate leave no gap.
pub(super) fn freeing() -> Option<RwLockWriteGuard<'static, ()>> {
    let (start, mut backoff) = (Instant::now(), Backoff::new());
    loop {
        match ADDRESSES.try_write() {
            Ok(guard) => return Some(guard),
            Err(TryLockError::Poisoned(guard)) => return Some(guard.into_inner()),
            Err(TryLockError::WouldBlock) if start.elapsed() > PATIENCE => return None,
            Err(TryLockError::WouldBlock) => backoff.pause(),
        }
    }
}
