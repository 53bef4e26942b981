//! Streams.

mod transfer;

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::backend::Handle;
use crate::order::{StreamHandle, Timeline, release_after};
use crate::{Device, Error, ErrorKind, Event, Queue, Result};

/// How a GPU schedules a stream against its others. The host device treats all alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// After other streams.
    Low,
    /// The default.
    #[default]
    Normal,
    /// Ahead of other streams.
    High,
}

/// A queue of work that runs in order on one device, beside the caller and other streams.
///
/// Work on different streams is ordered wherever it shares a buffer that one side writes, so
/// events are needed only for timing and for dependencies that no buffer shows.
///
/// It dereferences to [`Queue`], which has [`zeros`](Queue::zeros), [`copy`](Queue::copy) and more.
/// Dropping it does not block: its work still runs.
///
/// ```
/// let device = hip::Device::best();
/// let (producer, consumer) = (device.stream()?, device.stream()?);
/// let mut buffer = producer.zeros::<u32>(4)?;
/// producer.fill(buffer.slice_mut(2..), 9)?;
/// assert_eq!(consumer.download(&buffer)?, [0, 0, 9, 9]);
/// # Ok::<(), hip::Error>(())
/// ```
pub struct Stream {
    queue: Queue,
    timeline: Arc<Timeline>,
    owned: bool,
    /// Others have the raw handle, so it may carry work that the timeline has not counted.
    exposed: AtomicBool,
}

impl Device {
    /// Makes a stream. This takes time, and on the host a thread, so keep it.
    pub fn stream(self) -> Result<Stream> {
        self.stream_with_priority(Priority::Normal)
    }

    /// Makes a stream that the GPU serves before, or after, its others.
    pub fn stream_with_priority(self, priority: Priority) -> Result<Stream> {
        StreamHandle::new(self, priority).map(Stream::new)
    }
}

impl StreamHandle {
    pub(crate) fn new(device: Device, priority: Priority) -> Result<Self> {
        device.health()?;
        Ok(Self::from_raw(device, device.backend().create_stream(priority)?, true))
    }
}

impl Stream {
    fn new(handle: StreamHandle) -> Self {
        let owned = handle.is_owned();
        let timeline = Timeline::new(handle);
        let queue = Queue::of_stream(timeline.clone());
        Self { queue, timeline, owned, exposed: AtomicBool::new(false) }
    }

    pub(crate) fn timeline(&self) -> &Arc<Timeline> {
        &self.timeline
    }

    /// Blocks until all work submitted so far has finished. A long wait sleeps.
    pub fn synchronize(&self) -> Result<()> {
        self.count_foreign_work()?;
        self.timeline.tail().wait()?;
        self.device().health()
    }

    /// Marks the point that the stream has been given work up to.
    pub fn record(&self) -> Result<Event> {
        self.timeline.record_timed().map(Event::new)
    }

    /// Holds later work on this stream back until `event`.
    ///
    /// Between a GPU and the host device, it is the caller that waits.
    pub fn wait(&self, event: &Event) -> Result<()> {
        // Kept apart from the submission's result: the failure may be another device's.
        let mut followed = Ok(());
        self.timeline.submit([].into_iter(), |stream| {
            followed = stream.follow_mark(event.mark());
            Ok(())
        })?;
        followed
    }

    /// The stream as HIP knows it, or `None` on the host device.
    ///
    /// Work enqueued on it directly is waited for by [`synchronize`](Self::synchronize), but is
    /// not tracked. For that, use [`Queue::submit`].
    pub fn as_raw(&self) -> Option<hip_sys::hipStream_t> {
        self.exposed.store(true, Relaxed);
        self.device().backend().as_hip(self.timeline.raw()).map(<*mut _>::cast)
    }

    /// Takes over a HIP stream, and destroys it once it is dropped and has drained.
    ///
    /// # Safety
    /// `raw` is a live stream of `device`, not the null or per-thread one. Nothing else destroys
    /// it or starts a capture on it.
    pub unsafe fn adopt_raw(device: Device, raw: hip_sys::hipStream_t) -> Result<Self> {
        Self::from_raw(device, raw, true)
    }

    /// Uses a HIP stream that somebody else owns. Dropping this one blocks until it has drained.
    ///
    /// # Safety
    /// As for [`adopt_raw`](Self::adopt_raw), but its owner may destroy it once this value and its
    /// events are dropped.
    pub unsafe fn borrow_raw(device: Device, raw: hip_sys::hipStream_t) -> Result<Self> {
        Self::from_raw(device, raw, false)
    }

    fn from_raw(device: Device, raw: hip_sys::hipStream_t, owned: bool) -> Result<Self> {
        let raw = Handle(raw.cast());
        if device.backend().as_hip(raw).is_none() {
            return Err(Error::new(ErrorKind::Unsupported, format!("{device} has no HIP streams")));
        }
        let stream = Self::new(StreamHandle::from_raw(device, raw, owned));
        stream.exposed.store(true, Relaxed);
        Ok(stream)
    }

    /// Gives whatever others have enqueued a number on the timeline.
    fn count_foreign_work(&self) -> Result<()> {
        if self.exposed.load(Relaxed) { self.enqueue(&[], |_| Ok(())) } else { Ok(()) }
    }
}

impl Deref for Stream {
    type Target = Queue;

    #[inline]
    fn deref(&self) -> &Queue {
        &self.queue
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        struct Close(Arc<Timeline>);
        impl Drop for Close {
            fn drop(&mut self) {
                self.0.close();
            }
        }
        if !self.owned {
            // It fails only if the device is lost. Either way, the owner may now destroy the stream.
            drop(self.synchronize());
            self.timeline.close();
        } else if self.count_foreign_work().is_ok() {
            release_after(self.device(), &[self.timeline.tail()], 0, Close(self.timeline.clone()));
        }
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.queue.fmt(f)
    }
}
