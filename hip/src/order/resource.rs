//! Things that work uses, and their release once it has finished.

use std::fmt;
use std::mem::{self, ManuallyDrop};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use smallvec::{SmallVec, smallvec};

use super::frontier::Stamp;
use super::ledger::{self, Slot};
use super::timeline::Timeline;
use super::watcher::RELEASES;
use crate::memory::{Block, Owned};
use crate::sync::lock;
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
                release_after(self.device, ledger::close(&self.slots).stamps(), 0, value)
            }
        }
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

/// Drops `value`, which holds `bytes` of the device's memory, once `stamps` have finished.
///
/// It leaks the value if they fail, if the device is lost, or if the process is exiting.
pub(crate) fn release_after(
    device: Device,
    stamps: &[Stamp],
    bytes: usize,
    value: impl Send + 'static,
) {
    let value = ManuallyDrop::new(value);
    let marks = stamps.iter().filter_map(|stamp| stamp.mark_or_drain().transpose());
    let Ok(marks) = marks.collect() else { return };
    let ticket = Ticket::new(device, bytes);
    RELEASES.watch(marks, move |finished| {
        let _ticket = ticket;
        if finished {
            drop(device.with_current(|| drop(ManuallyDrop::into_inner(value))));
        }
    });
}

/// What one device has dropped but not yet freed.
#[derive(Default)]
pub(crate) struct Releases {
    outstanding: Mutex<Outstanding>,
    changed: Condvar,
}

#[derive(Default)]
struct Outstanding {
    count: usize,
    bytes: usize,
}

impl Releases {
    /// Blocks until everything is freed or leaked.
    pub(crate) fn flush(&self) {
        self.wait_while(|outstanding| outstanding.count > 0);
    }

    /// Blocks while more than `bytes` of memory await their release.
    pub(crate) fn limit_to(&self, bytes: usize) {
        self.wait_while(|outstanding| outstanding.bytes > bytes);
    }

    fn wait_while(&self, condition: impl Fn(&mut Outstanding) -> bool) {
        let mut outstanding = lock(&self.outstanding);
        // A destructor that calls back in would wait for itself.
        if condition(&mut outstanding) && !RELEASES.is_current_thread() {
            let waited = self.changed.wait_while(outstanding, condition);
            drop(waited.unwrap_or_else(PoisonError::into_inner));
        }
    }
}

/// Counts one release as outstanding.
struct Ticket {
    device: Device,
    bytes: usize,
}

impl Ticket {
    fn new(device: Device, bytes: usize) -> Self {
        let mut outstanding = lock(&device.releases().outstanding);
        outstanding.count += 1;
        outstanding.bytes += bytes;
        Self { device, bytes }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let releases = self.device.releases();
        let mut outstanding = lock(&releases.outstanding);
        outstanding.count -= 1;
        outstanding.bytes -= self.bytes;
        releases.changed.notify_all();
    }
}
