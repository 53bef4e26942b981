//! Events that stand for positions on a timeline.

use std::sync::Arc;

use super::frontier::Stamp;
use crate::backend::Handle;
use crate::{Device, Result};

/// A back end's stream. Its timeline holds it until it has drained.
pub(crate) struct StreamHandle {
    pub(crate) device: Device,
    pub(crate) raw: Handle,
    pub(crate) owned: bool,
}

impl Drop for StreamHandle {
    fn drop(&mut self) {
        if self.owned && self.device.health().is_ok() {
            // SAFETY: we own the stream, and this is the last reference to it.
            unsafe { self.device.backend().destroy_stream(self.raw) };
        }
    }
}

/// A back end's event. It keeps its stream, which the runtime's event points into.
pub(crate) struct EventHandle {
    pub(crate) raw: Handle,
    stream: Arc<StreamHandle>,
}

impl EventHandle {
    pub(super) fn new(stream: &Arc<StreamHandle>, timed: bool) -> Result<Self> {
        Ok(Self { raw: stream.device.backend().create_event(timed)?, stream: stream.clone() })
    }

    pub(super) fn record(&mut self) -> Result<()> {
        // SAFETY: both handles live as long as `self`, and nobody else is using the event.
        unsafe { self.stream.device.backend().record_event(self.raw, self.stream.raw) }
    }
}

impl Drop for EventHandle {
    fn drop(&mut self) {
        if self.stream.device.health().is_ok() {
            // SAFETY: this is the last reference, and a pending event may be destroyed.
            unsafe { self.stream.device.backend().destroy_event(self.raw) };
        }
    }
}

/// An event that completes no sooner than the operation `stamp`.
#[derive(Clone)]
pub(crate) struct Mark {
    pub(crate) stamp: Stamp,
    pub(crate) event: Arc<EventHandle>,
}

impl Mark {
    pub(crate) fn device(&self) -> Device {
        self.stamp.timeline.device()
    }

    /// Whether the operation has finished. A failure poisons the device.
    pub(crate) fn poll(&self) -> Result<bool> {
        if self.stamp.is_done() {
            return Ok(true);
        }
        let device = self.device();
        device.health()?;
        // SAFETY: the event is alive and recorded.
        let done = unsafe { device.backend().query_event(self.event.raw) };
        let done = done.map_err(|error| device.poison(error))?;
        if done {
            self.stamp.timeline.note_finished(self.stamp.seq);
        }
        Ok(done)
    }

    /// Blocks until the operation has finished. A failure poisons the device.
    ///
    /// It waits on a poisoned device too, since the caller may have lent it a slice.
    pub(crate) fn wait(&self) -> Result<()> {
        if !self.stamp.is_done() {
            let device = self.device();
            // SAFETY: the event is alive and recorded.
            unsafe { device.backend().wait_event(self.event.raw) }
                .map_err(|error| device.poison(error))?;
            device.health()?;
            self.stamp.timeline.note_finished(self.stamp.seq);
        }
        Ok(())
    }
}
