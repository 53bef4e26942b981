//! Sets of positions on timelines.

use std::ptr;
use std::sync::Arc;

use smallvec::SmallVec;

use super::timeline::Timeline;

/// One operation: the `seq`th on a timeline.
#[derive(Clone)]
pub(crate) struct Stamp {
    pub(crate) timeline: Arc<Timeline>,
    pub(crate) seq: u64,
}

impl Stamp {
    /// Whether the operation is known to have finished. Asks the device nothing.
    pub(crate) fn is_done(&self) -> bool {
        self.timeline.has_finished(self.seq)
    }
}

/// The latest of some operations on each timeline, sorted by timeline.
#[derive(Default)]
pub(crate) struct Frontier(SmallVec<[Stamp; 2]>);

impl Frontier {
    #[inline]
    fn find(&self, timeline: &Timeline) -> Result<usize, usize> {
        // By address, which a stamp keeps from being reused: reading other streams' timelines
        // would pull their cache lines from the threads that are writing them.
        self.0.binary_search_by_key(&ptr::from_ref(timeline), |stamp| Arc::as_ptr(&stamp.timeline))
    }

    #[inline]
    pub(crate) fn advance(&mut self, timeline: &Arc<Timeline>, seq: u64) {
        match self.find(timeline) {
            Ok(index) => self.0[index].seq = self.0[index].seq.max(seq),
            Err(_) => self.insert(timeline.stamp(seq)),
        }
    }

    fn insert(&mut self, stamp: Stamp) {
        // Pruning before growth keeps the set as small as the live work, at amortised cost.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|stamp| !stamp.is_done());
        }
        let (Ok(index) | Err(index)) = self.find(&stamp.timeline);
        self.0.insert(index, stamp);
    }

    pub(crate) fn names(&self, timeline: &Timeline) -> bool {
        self.find(timeline).is_ok()
    }

    pub(crate) fn covers(&self, stamp: &Stamp) -> bool {
        self.find(&stamp.timeline).is_ok_and(|index| self.0[index].seq >= stamp.seq)
    }

    /// Forgets every timeline but one.
    #[inline]
    pub(crate) fn keep_only(&mut self, timeline: &Arc<Timeline>) {
        let wanted = |stamp: &Stamp| Arc::ptr_eq(&stamp.timeline, timeline);
        if !self.0.iter().all(wanted) {
            self.0.retain(|stamp| wanted(stamp));
        }
    }

    #[inline]
    pub(crate) fn stamps(&self) -> &[Stamp] {
        &self.0
    }
}
