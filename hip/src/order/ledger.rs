//! Who last wrote each resource, and who has read it since.
//!
//! An operation locks every page that it touches, in order, and stamps all its resources before it
//! unlocks any. So operations only ever wait for earlier ones, and there can be no cycle. Each
//! stream's resources gather on one page: it takes one lock, which other streams leave alone.

use std::sync::Arc;
use std::{array, mem};

use smallvec::SmallVec;

use super::frontier::{Frontier, Stamp};
use super::timeline::Timeline;
use crate::Result;
use crate::sync::{Mutex, global, lock};

/// A power of two.
pub(super) const PAGES: usize = 16;

global!(LEDGER: [Page; PAGES] = array::from_fn(|_| Page::default()));

/// How many uses of a resource get an event of their own after it crosses streams, or the host
/// waits for it.
const EAGER_USES: u8 = 16;

#[derive(Default)]
#[repr(align(128))]
struct Page(Mutex<Lines>);

#[derive(Default)]
struct Lines {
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

    fn add_pending(&self, writes: bool, pending: &mut Frontier) {
        for stamp in self.conflicts(writes).filter(|stamp| !stamp.is_done()) {
            pending.advance(&stamp.timeline, stamp.seq);
        }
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
    /// Opens a line on the page of the stream with this id.
    pub(crate) fn open(stream: u64) -> Self {
        let page = stream as usize % PAGES;
        let mut lines = lock(&LEDGER[page].0);
        lines.vacant.pop().unwrap_or_else(|| {
            lines.usages.push(Usage::default());
            Self((lines.usages.len() - 1) * PAGES + page)
        })
    }

    #[inline]
    fn page(self) -> usize {
        self.0 % PAGES
    }

    #[inline]
    fn line(self) -> usize {
        self.0 / PAGES
    }
}

/// Gives lines up, and returns the work that may still use their resource.
pub(crate) fn close(slots: &[Slot]) -> Frontier {
    let mut pending = Frontier::default();
    for &slot in slots {
        let mut lines = lock(&LEDGER[slot.page()].0);
        lines.vacant.push(slot);
        mem::take(&mut lines.usages[slot.line()]).add_pending(true, &mut pending);
    }
    pending
}

/// The work that must finish before the host reads, or writes, a resource.
pub(crate) fn pending(slots: &[Slot], writes: bool) -> Frontier {
    let mut pending = Frontier::default();
    for slot in slots {
        lock(&LEDGER[slot.page()].0).usages[slot.line()].add_pending(writes, &mut pending);
    }
    pending
}

/// Notes that somebody is likely to wait for a resource's next uses.
pub(super) fn expect_waits(slot: Slot) {
    lock(&LEDGER[slot.page()].0).usages[slot.line()].eager_uses = EAGER_USES;
}

/// Enters operation `seq` of `timeline`, and adds what it must wait for to `waits`.
///
/// Returns whether the operation deserves an event of its own. It stops at a resource that a lost
/// device may still be using, and leaves that one as it is; `waits` then covers those before it.
#[inline]
pub(super) fn enter(
    uses: impl Iterator<Item = (Slot, bool)> + Clone,
    (timeline, seq): (&Arc<Timeline>, u64),
    awaited: &Frontier,
    waits: &mut Frontier,
) -> Result<bool> {
    let mut unlocked = uses.clone().fold(0u32, |pages, (slot, _)| pages | 1 << slot.page());
    let (mut locked, mut ranks) = (SmallVec::<[_; PAGES]>::new(), [0u8; PAGES]);
    while unlocked != 0 {
        let page = unlocked.trailing_zeros() as usize;
        ranks[page] = locked.len() as u8;
        locked.push(lock(&LEDGER[page].0));
        unlocked &= unlocked - 1;
    }
    let mut eager = false;
    for (slot, writes) in uses {
        let usage = &mut locked[usize::from(ranks[slot.page()])].usages[slot.line()];
        let mut crosses = false;
        for stamp in usage.conflicts(writes) {
            if !Arc::ptr_eq(&stamp.timeline, timeline) {
                crosses = true;
                if !stamp.is_done() && !awaited.covers(stamp) {
                    stamp.timeline.device().health()?;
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
    Ok(eager)
}
