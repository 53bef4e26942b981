//! Things that work uses, and claims to use them.

use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, mem};

use smallvec::{SmallVec, smallvec};

use super::frontier::Stamp;
use super::ledger::{self, Slot};
use super::release::release_after;
use super::timeline::Timeline;
use crate::memory::{Block, Owned};
use crate::{Device, Result};

/// An allocation, module, graph or library handle, with its line in the ledger.
pub(crate) struct Resource {
    pub(crate) device: Device,
    /// One line, or one on each page: a reader then stamps any one of them, and a writer all.
    slots: SmallVec<[Slot; 1]>,
    owner: Owner,
}

/// What becomes of a dropped resource.
pub(crate) enum Owner {
    Nobody,
    /// The block goes back to the cache at once, stamps and all: its reuse is just another write.
    Cache(Block),
    /// Memory that the host borrows as a slice. It is freed when its work has finished.
    Memory(Owned),
    /// The value is dropped when the resource's work has finished.
    Value(Box<dyn Send + Sync>),
}

impl Resource {
    pub(crate) fn new(device: Device, owner: Owner) -> Self {
        static NEXT_PAGE: AtomicU64 = AtomicU64::new(0);
        let slot = match &owner {
            Owner::Cache(block) => block.slot,
            _ => Slot::open(NEXT_PAGE.fetch_add(1, Ordering::Relaxed)),
        };
        Self { device, slots: smallvec![slot], owner }
    }

    /// A value that many streams read and few write, so that readers should share no lock.
    pub(crate) fn widely_read(device: Device, value: Box<dyn Send + Sync>) -> Self {
        let slots = (0..ledger::PAGES as u64).map(Slot::open).collect();
        Self { device, slots, owner: Owner::Value(value) }
    }

    /// The lines that a use by the stream with this id stamps.
    #[inline]
    pub(crate) fn uses(
        &self,
        writes: bool,
        stream: u64,
    ) -> impl Iterator<Item = (Slot, bool)> + Clone {
        let own = stream as usize & (self.slots.len() - 1);
        let slots = if writes { &self.slots[..] } else { &self.slots[own..=own] };
        slots.iter().map(move |&slot| (slot, writes))
    }

    pub(crate) fn is_lent_to_host(&self) -> bool {
        matches!(self.owner, Owner::Memory(_))
    }

    /// Whether it is a value that host code uses, rather than memory from this crate.
    pub(crate) fn is_handle(&self) -> bool {
        matches!(self.owner, Owner::Value(_))
    }

    #[inline]
    pub(crate) fn access(self: &Arc<Self>, writes: bool) -> Access<'_> {
        Access { resource: self, writes }
    }
}

impl Drop for Resource {
    fn drop(&mut self) {
        match mem::replace(&mut self.owner, Owner::Nobody) {
            Owner::Nobody => drop(ledger::close(&self.slots)),
            Owner::Cache(block) => self.device.cache().give_back(self.device, block),
            Owner::Memory(memory) => {
                release_after(
                    self.device,
                    ledger::close(&self.slots).stamps(),
                    memory.bytes(),
                    memory,
                );
            }
            Owner::Value(value) => {
                let value = DroppedWhileCurrent(self.device, Some(value));
                release_after(self.device, ledger::close(&self.slots).stamps(), 0, value)
            }
        }
    }
}

/// Drops a value with its device current, or leaks it if the process is exiting.
struct DroppedWhileCurrent(Device, Option<Box<dyn Send + Sync>>);

impl Drop for DroppedWhileCurrent {
    fn drop(&mut self) {
        let value = ManuallyDrop::new(self.1.take());
        drop(self.0.with_current(|| drop(ManuallyDrop::into_inner(value))));
    }
}

/// A claim to read or write one buffer or [`Tracked`](crate::Tracked) value, for
/// [`Queue::submit`](crate::Queue::submit).
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub(crate) resource: &'a Arc<Resource>,
    pub(crate) writes: bool,
}

impl Access<'_> {
    /// The accesses as the ledger takes them.
    #[inline]
    pub(crate) fn uses(
        accesses: &[Self],
        stream: &Timeline,
    ) -> impl Iterator<Item = (Slot, bool)> + Clone {
        let stream = stream.id();
        accesses.iter().flat_map(move |access| access.resource.uses(access.writes, stream))
    }

    /// Blocks until no pending work conflicts with this access.
    pub(crate) fn settle(self) -> Result<()> {
        let pending = ledger::pending(&self.resource.slots, self.writes);
        if !pending.stamps().is_empty() {
            ledger::expect_waits(self.resource.slots[0]);
        }
        pending.stamps().iter().try_for_each(Stamp::wait)
    }
}

impl fmt::Debug for Access<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.writes { "Write" } else { "Read" })
    }
}
