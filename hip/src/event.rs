//! Points in a stream, to wait for, await or time.

use std::fmt;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use crate::order::{Mark, WAKEUPS, WakerSlot};
use crate::{Device, Result};

/// A point in a stream's work, made by [`Stream::record`](crate::Stream::record).
///
/// Block on it with [`synchronize`](Self::synchronize), or `.await` it on any executor.
///
/// ```
/// let stream = hip::Device::best().stream()?;
/// let start = stream.record()?;
/// let _zeros = stream.zeros::<f32>(1 << 12)?;
/// let end = stream.record()?;
/// println!("the fill took {:?}", end.elapsed_since(&start)?);
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Clone)]
pub struct Event(Mark);

impl Event {
    pub(crate) fn new(mark: Mark) -> Self {
        Self(mark)
    }

    pub(crate) fn mark(&self) -> &Mark {
        &self.0
    }

    /// The device of the stream that recorded it.
    pub fn device(&self) -> Device {
        self.0.device()
    }

    /// Whether the work before the event has finished.
    pub fn is_complete(&self) -> Result<bool> {
        self.0.poll()
    }

    /// Blocks until the work before the event has finished. A long wait sleeps.
    pub fn synchronize(&self) -> Result<()> {
        self.0.wait()
    }

    /// Waits for both events, and gives the time between them by the device's clock, or zero if
    /// `start` came later.
    pub fn elapsed_since(&self, start: &Self) -> Result<Duration> {
        let device = self.device();
        device.check_owns(start.device())?;
        self.synchronize()?;
        start.synchronize()?;
        // SAFETY: both events are this device's, timed, alive and finished.
        unsafe { device.backend().elapsed(start.0.event.raw, self.0.event.raw) }
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stamp = &self.0.stamp;
        write!(f, "event {} of stream {} of {}", stamp.seq, stamp.timeline.id(), self.device())
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        EventFuture { event: self, slot: None }
    }
}

impl IntoFuture for &Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    fn into_future(self) -> EventFuture {
        self.clone().into_future()
    }
}

/// Resolves when an [`Event`] is complete. Dropping it cancels only the waiting, not the work.
#[must_use = "futures do nothing unless awaited"]
pub struct EventFuture {
    event: Event,
    slot: Option<Arc<WakerSlot>>,
}

impl Future for EventFuture {
    type Output = Result<()>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<()>> {
        let Self { event, slot } = self.get_mut();
        if event.is_complete()? {
            return Poll::Ready(Ok(()));
        }
        let slot = slot.get_or_insert_with(|| {
            let slot = Arc::new(WakerSlot::default());
            // Weak, so that a cancelled future lets go of its task at once.
            let weak = Arc::downgrade(&slot);
            WAKEUPS.watch(vec![event.0.clone()], move |_| {
                if let Some(slot) = weak.upgrade() {
                    slot.complete();
                }
            });
            slot
        });
        if slot.register(context.waker()) {
            // The event has either finished or poisoned its device.
            Poll::Ready(event.is_complete().map(drop))
        } else {
            Poll::Pending
        }
    }
}

impl fmt::Debug for EventFuture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.event.fmt(f)
    }
}
