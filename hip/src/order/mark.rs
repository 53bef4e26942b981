//! Events that stand for positions on a timeline.

use std::sync::{Arc, PoisonError, RwLock};

use super::frontier::Stamp;
use crate::backend::Handle;
use crate::{Device, Result};

/// A back end's stream. Its timeline holds it until it has drained.
pub(crate) struct StreamHandle {
    pub(crate) device: Device,
    pub(crate) raw: Handle,
    /// For a borrowed stream, whether its owner has it back.
    returned: Option<RwLock<bool>>,
}

impl StreamHandle {
    pub(crate) fn from_raw(device: Device, raw: Handle, owned: bool) -> Self {
        Self { device, raw, returned: (!owned).then(RwLock::default) }
    }

    pub(crate) fn is_owned(&self) -> bool {
        self.returned.is_none()
    }

    /// Ends a borrow, once the stream has drained or its device is lost.
    pub(super) fn give_back(&self) {
        if let Some(returned) = &self.returned {
            *returned.write().unwrap_or_else(PoisonError::into_inner) = true;
        }
    }

    /// Makes a call that reads the stream, as each about one of its events does. If the owner may
    /// have destroyed it, the answer is `drained` instead.
    pub(super) fn ask<T>(&self, drained: T, call: impl FnOnce() -> Result<T>) -> Result<T> {
        let Some(returned) = &self.returned else { return call() };
        let returned = returned.read().unwrap_or_else(PoisonError::into_inner);
        if *returned { self.device.health().map(|()| drained) } else { call() }
    }
}

impl Drop for StreamHandle {
    fn drop(&mut self) {
        if self.is_owned() && self.device.health().is_ok() {
            // SAFETY: we own the stream, and this is the last reference to it.
            unsafe { self.device.backend().destroy_stream(self.raw) };
        }
    }
}

/// A back end's event. It keeps its stream, which the runtime's event points into.
pub(crate) struct EventHandle {
    pub(crate) raw: Handle,
    pub(super) stream: Arc<StreamHandle>,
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
        let query = || unsafe { device.backend().query_event(self.event.raw) };
        let done = self.event.stream.ask(true, query).map_err(|error| device.poison(error))?;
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
            let wait = || unsafe { device.backend().wait_event(self.event.raw) };
            self.event.stream.ask((), wait).map_err(|error| device.poison(error))?;
            device.health()?;
            self.stamp.timeline.note_finished(self.stamp.seq);
        }
        Ok(())
    }
}
