//! Keeps the freeing of pinned and managed memory apart from allocation.
//!
//! The runtime frees such memory once for each GPU, looking its address up every time. If another
//! thread is given that address in between, the runtime frees the new allocation as well.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};
use std::time::{Duration, Instant};

use super::Amd;
use super::status::call;
use crate::backend::{Allocation, Backend, Handle, MemoryKind};
use crate::code::Image;
use crate::sync::{Backoff, lock};

/// How long a free waits for a gap. A caller of `with_current` may be waiting for that very free.
const PATIENCE: Duration = Duration::from_millis(100);

/// No writer ever queues, so readers may nest, and a slow reader holds up no other.
static ADDRESSES: RwLock<()> = RwLock::new(());

/// Something that no work uses any more.
pub(super) enum Garbage {
    Memory(Allocation),
    Module { raw: Handle, _image: Option<Arc<Image>> },
}

impl Amd {
    /// Held during a call that may allocate.
    #[inline]
    pub(super) fn allocating(&self) -> Option<RwLockReadGuard<'static, ()>> {
        (!self.alone).then(|| ADDRESSES.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// `is_shared` says that it holds memory which every GPU maps.
    ///
    /// # Safety
    /// It is this device's, and is not used again.
    pub(super) unsafe fn free_or_defer(&self, garbage: Garbage, is_shared: bool) {
        if is_shared && !self.alone {
            lock(&self.deferred).push(garbage);
        } else {
            // SAFETY: the caller's contract. With one GPU, each address is freed only once.
            unsafe { self.free_now(garbage) };
        }
    }

    pub(super) fn free_in_a_gap(&self) {
        let mut deferred = lock(&self.deferred);
        if deferred.is_empty() {
            return;
        }
        // Freeing waits for every stream. Most of that is over before others are kept out.
        // Unlike this, `hipDeviceSynchronize` would spoil any capture that is under way.
        if let Ok(decoy) = self.allocate(MemoryKind::Device, 1) {
            // SAFETY: nothing has used it, and only this GPU maps it.
            unsafe { self.free_now(Garbage::Memory(decoy)) };
        }
        if let Some(_freeing) = freeing() {
            // SAFETY: the contract of `free_or_defer` held for each, and nothing is allocating.
            deferred.drain(..).for_each(|garbage| unsafe { self.free_now(garbage) });
        }
    }

    /// # Safety
    /// As for `free_or_defer`, and no other thread is allocating unless that is harmless.
    unsafe fn free_now(&self, garbage: Garbage) {
        // SAFETY: the caller's contract; each kind is freed by its own call.
        self.release(|| unsafe {
            match &garbage {
                Garbage::Memory(Allocation { handle, kind: MemoryKind::Pinned, .. }) => {
                    call!(hipHostFree(handle.0))
                }
                Garbage::Memory(Allocation { handle, .. }) => call!(hipFree(handle.0)),
                Garbage::Module { raw, .. } => call!(hipModuleUnload(raw.0.cast())),
            }
        });
    }
}

/// Held during a free. `None` if calls that may allocate leave no gap.
fn freeing() -> Option<RwLockWriteGuard<'static, ()>> {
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
