//! A stream's operations, numbered from 1, and the protocol that orders them against others.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::frontier::{Frontier, Stamp};
use super::ledger::{self, Slot};
use super::mark::{EventHandle, Mark, StreamHandle};
use crate::backend::{Backend, Handle};
use crate::sync::{AtomicU64, Backoff, Mutex, lock};
use crate::{Device, Result};

/// Marks kept for one stream. Losing an old one costs only precision: a later one serves.
const MAX_MARKS: usize = 64;

/// Outlives its stream for as long as a stamp names it.
#[repr(align(64))]
pub(crate) struct Timeline {
    id: u64,
    device: Device,
    raw: Handle,
    /// Held from stamping to enqueueing, so that numbers follow the stream's order.
    submitter: Mutex<Submitter>,
    /// The last operation handed to the back end.
    enqueued: AtomicU64,
    /// The last operation known to have finished.
    finished: AtomicU64,
    /// Apart from `submitter`, so that a stalled submission holds up no other stream.
    marks: Mutex<Marks>,
}

#[derive(Default)]
struct Submitter {
    /// What this stream already waits for.
    awaited: Frontier,
    /// The last operation deserves an event. Recording it just before the next one is as precise
    /// as recording it at once, and free when a wait comes first.
    owes_mark: bool,
}

#[derive(Default)]
struct Marks {
    /// `None` once the timeline is closed.
    stream: Option<Arc<StreamHandle>>,
    recorded: VecDeque<(u64, Arc<EventHandle>)>,
}

impl Timeline {
    pub(crate) fn new(stream: StreamHandle) -> Arc<Self> {
        static NEXT_ID: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
        Arc::new(Self {
            id: NEXT_ID.fetch_add(1, Relaxed),
            device: stream.device,
            raw: stream.raw,
            submitter: Mutex::default(),
            enqueued: AtomicU64::new(0),
            finished: AtomicU64::new(0),
            marks: Mutex::new(Marks { stream: Some(Arc::new(stream)), ..Marks::default() }),
        })
    }

    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.id
    }

    pub(crate) fn device(&self) -> Device {
        self.device
    }

    #[inline]
    pub(crate) fn backend(&self) -> &'static dyn Backend {
        self.device.backend()
    }

    /// The back end's stream, which lives until the timeline is closed.
    #[inline]
    pub(crate) fn raw(&self) -> Handle {
        self.raw
    }

    /// A reference that keeps the back end's stream alive, unless the timeline is closed.
    pub(crate) fn handle(&self) -> Option<Arc<StreamHandle>> {
        lock(&self.marks).stream.clone()
    }

    #[inline]
    pub(super) fn has_finished(&self, seq: u64) -> bool {
        self.finished.load(Acquire) >= seq
    }

    pub(super) fn note_finished(&self, seq: u64) {
        // Not `fetch_max`, whose ordering ThreadSanitizer cannot see.
        let _ = self.finished.fetch_update(Release, Relaxed, |known| (known < seq).then_some(seq));
    }

    pub(crate) fn stamp(self: &Arc<Self>, seq: u64) -> Stamp {
        Stamp { timeline: self.clone(), seq }
    }

    /// The last operation enqueued so far.
    pub(crate) fn tail(self: &Arc<Self>) -> Stamp {
        self.stamp(self.enqueued.load(Acquire))
    }

    /// Orders an operation after all that it conflicts with, then calls `enqueue` with the stream.
    ///
    /// `uses` gives each resource and whether it is written. They stay stamped if `enqueue` fails
    /// or panics, as it may have started something. Returns the operation's number.
    #[inline]
    pub(crate) fn submit(
        self: &Arc<Self>,
        uses: impl Iterator<Item = (Slot, bool)> + Clone,
        enqueue: impl FnOnce(&Self) -> Result<()>,
    ) -> Result<u64> {
        self.device.health()?;
        let mut submitter = lock(&self.submitter);
        let seq = self.enqueued.load(Relaxed) + 1;
        if submitter.owes_mark {
            // Only an optimisation: whoever needs the mark tries again and meets the error.
            drop(self.stamp(seq - 1).mark());
        }
        let _publish = Publish { enqueued: &self.enqueued, seq };
        let mut waits = Frontier::default();
        let entered = ledger::enter(uses, (self, seq), &submitter.awaited, &mut waits);
        for stamp in waits.stamps() {
            // The ledger has forgotten `stamp` in favour of this operation, so there is no retry.
            let reached = self.follow(stamp).map_err(|error| self.device.poison(error))?;
            submitter.awaited.advance(&stamp.timeline, reached);
        }
        submitter.owes_mark = entered?;
        enqueue(self).map_err(|error| self.device.poison_if_lost(error))?;
        Ok(seq)
    }

    /// Holds this stream back until `stamp`. Returns how far along that timeline it now waits.
    #[cold]
    fn follow(&self, stamp: &Stamp) -> Result<u64> {
        let Some(mark) = stamp.mark_or_drain()? else { return Ok(stamp.seq) };
        self.follow_mark(&mark)?;
        Ok(mark.stamp.seq)
    }

    /// Holds this stream back until `mark`, or else blocks until then. Call it inside `submit`.
    pub(crate) fn follow_mark(&self, mark: &Mark) -> Result<()> {
        let backend = self.device.backend();
        mark.device().health()?;
        // SAFETY: the stream is alive during a submission, and the event is recorded.
        let enqueue = || unsafe { backend.stream_wait_event(self.raw, mark.event.raw) };
        let enqueued = backend.shares_events_with(mark.device().backend())
            && mark.event.stream.ask((), enqueue).is_ok();
        if enqueued { Ok(()) } else { mark.wait() }
    }

    /// Records a new event that also takes the time.
    pub(crate) fn record_timed(self: &Arc<Self>) -> Result<Mark> {
        self.device.health()?;
        let stream = self.handle().expect("an open timeline has a stream");
        let mut event = EventHandle::new(&stream, true)?;
        let seq = self.submit([].into_iter(), |_| event.record())?;
        Ok(Mark { stamp: self.stamp(seq), event: Arc::new(event) })
    }

    /// Lets go of the stream, its events and other timelines. All its work must have finished,
    /// or its device be lost.
    pub(crate) fn close(&self) {
        let submitter = mem::take(&mut *lock(&self.submitter));
        let marks = mem::take(&mut *lock(&self.marks));
        marks.stream.iter().for_each(|stream| stream.give_back());
        drop((submitter, marks));
    }
}

/// Announces an operation as enqueued, however its submission ends.
struct Publish<'a> {
    enqueued: &'a AtomicU64,
    seq: u64,
}

impl Drop for Publish<'_> {
    #[inline]
    fn drop(&mut self) {
        self.enqueued.store(self.seq, Release);
    }
}

impl Stamp {
    /// The earliest mark that follows this operation, or `None` if it has finished.
    pub(crate) fn mark(&self) -> Result<Option<Mark>> {
        let timeline = &self.timeline;
        // Another thread may have stamped the operation and still be enqueueing it.
        let mut backoff = None;
        while timeline.enqueued.load(Acquire) < self.seq {
            backoff.get_or_insert_with(Backoff::new).pause();
        }
        let mut marks = lock(&timeline.marks);
        if self.is_done() {
            return Ok(None);
        }
        let Marks { stream: Some(stream), recorded } = &mut *marks else {
            return timeline.device.health().map(|()| None);
        };
        if recorded.back().is_none_or(|(last, _)| *last < self.seq) {
            let full = recorded.len() >= MAX_MARKS;
            let spent =
                recorded.front().is_some_and(|(seq, _)| full || timeline.has_finished(*seq));
            let oldest = if spent { recorded.pop_front() } else { None };
            let mut event = match oldest.and_then(|(_, event)| Arc::into_inner(event)) {
                Some(unused) => unused,
                None => EventHandle::new(stream, false)?,
            };
            let seq = timeline.enqueued.load(Acquire);
            event.record()?;
            recorded.push_back((seq, Arc::new(event)));
        }
        let (seq, event) = recorded[recorded.partition_point(|(seq, _)| *seq < self.seq)].clone();
        Ok(Some(Mark { stamp: timeline.stamp(seq), event }))
    }

    /// As `mark`, but where no event can be had it waits for the whole stream instead.
    pub(crate) fn mark_or_drain(&self) -> Result<Option<Mark>> {
        self.mark().or_else(|_| {
            let device = self.timeline.device;
            if let Some(stream) = self.timeline.handle() {
                // SAFETY: `stream` keeps the handle alive.
                let drain = || unsafe { device.backend().drain_stream(stream.raw) };
                stream.ask((), drain).map_err(|error| device.poison(error))?;
            }
            device.health()?;
            self.timeline.note_finished(self.seq);
            Ok(None)
        })
    }

    /// Blocks until this operation has finished.
    pub(crate) fn wait(&self) -> Result<()> {
        if self.is_done() {
            return Ok(());
        }
        self.mark_or_drain()?.map_or(Ok(()), |mark| mark.wait())
    }
}
