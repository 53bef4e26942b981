//! Who last wrote each resource, and who has read it since.
//!
//! One lock covers every resource, so operations are stamped in one global order and only ever
//! wait for earlier ones: there can be no cycle. It is held for nanoseconds, never across a call.

use std::mem;
use std::sync::Arc;

use super::frontier::{Frontier, Stamp};
use super::timeline::Timeline;
use crate::sync::{global_mutex, lock};

global_mutex!(LEDGER: Ledger = Ledger { usages: Vec::new(), vacant: Vec::new() });

/// How many uses of a resource get an event of their own after it crosses streams, or the host
/// waits for it.
const EAGER_USES: u8 = 16;

struct Ledger {
    usages: Vec<Usage>,
    vacant: Vec<Slot>,
}

/// One cache line, which no other resource shares.
#[derive(Default)]
#[repr(align(64))]
struct Usage {
    writer: Option<Stamp>,
    readers: Frontier,
    /// An event recorded late stands behind the stream's whole tail, which defeats double
    /// buffering; one recorded after every use slows a buffer that has settled on one stream.
    eager_uses: u8,
}

impl Usage {
    /// The operations that a new use must follow.
    #[inline]
    fn conflicts(&self, writes: bool) -> impl Iterator<Item = &Stamp> {
        let readers = if writes { self.readers.stamps() } else { &[] };
        self.writer.iter().chain(readers)
    }

    fn pending(&self, writes: bool) -> Frontier {
        let mut pending = Frontier::default();
        for stamp in self.conflicts(writes).filter(|stamp| !stamp.is_done()) {
            pending.advance(&stamp.timeline, stamp.seq);
        }
        pending
    }

    #[inline]
    fn stamp(&mut self, writes: bool, timeline: &Arc<Timeline>, seq: u64) {
        if !writes {
            return self.readers.advance(timeline, seq);
        }
        // Whoever follows this write follows the readers that it waited for.
        self.readers.keep_only(timeline);
        match &mut self.writer {
            Some(writer) if Arc::ptr_eq(&writer.timeline, timeline) => writer.seq = seq,
            writer => *writer = Some(timeline.stamp(seq)),
        }
    }
}

/// A resource's line in the ledger.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Slot(usize);

impl Slot {
    pub(crate) fn open() -> Self {
        let mut ledger = lock(&LEDGER);
        ledger.vacant.pop().unwrap_or_else(|| {
            ledger.usages.push(Usage::default());
            Self(ledger.usages.len() - 1)
        })
    }

    /// Gives the line up, and returns the work that may still use the resource.
    pub(crate) fn close(self) -> Frontier {
        let mut ledger = lock(&LEDGER);
        ledger.vacant.push(self);
        mem::take(&mut ledger.usages[self.0]).pending(true)
    }

    /// The work that must finish before the host reads, or writes, the resource.
    pub(crate) fn pending(self, writes: bool) -> Frontier {
        lock(&LEDGER).usages[self.0].pending(writes)
    }

    /// Notes that somebody is likely to wait for the resource's next uses.
    pub(crate) fn expect_waits(self) {
        lock(&LEDGER).usages[self.0].eager_uses = EAGER_USES;
    }
}

/// Enters operation `seq` of `timeline`, and adds what it must wait for to `waits`.
///
/// Returns whether the operation deserves an event of its own.
#[inline]
pub(super) fn enter(
    uses: impl Iterator<Item = (Slot, bool)>,
    (timeline, seq): (&Arc<Timeline>, u64),
    awaited: &Frontier,
    waits: &mut Frontier,
) -> bool {
    let mut eager = false;
    let mut ledger = lock(&LEDGER);
    for (slot, writes) in uses {
        let usage = &mut ledger.usages[slot.0];
        let mut crosses = false;
        for stamp in usage.conflicts(writes) {
            if !Arc::ptr_eq(&stamp.timeline, timeline) {
                crosses = true;
                if !stamp.is_done() && !awaited.covers(stamp) {
                    waits.advance(&stamp.timeline, stamp.seq);
                }
            }
        }
        // Reading again what another stream wrote is no new crossing.
        if crosses && (writes || !usage.readers.names(timeline)) {
            usage.eager_uses = EAGER_USES;
        }
        eager |= usage.eager_uses > 0;
        usage.eager_uses = usage.eager_uses.saturating_sub(1);
        usage.stamp(writes, timeline, seq);
    }
    eager
}
