//! A device that only notes which operations each stream has enqueued or waits for.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Mutex;

use crate::Result;

/// An index into the back end's sets.
pub(crate) type Handle = usize;

/// For each stream and event, the operations that come before its tail.
#[derive(Default)]
pub(crate) struct Recorder(Mutex<Vec<BTreeSet<char>>>);

/// The calls that the protocol makes. `unsafe` only mirrors the real trait.
#[allow(clippy::missing_safety_doc)]
pub(crate) trait Backend: Sync {
    fn sets(&self) -> std::sync::MutexGuard<'_, Vec<BTreeSet<char>>>;

    /// Enqueues operation `name`, and returns those that it follows.
    fn enqueue(&self, stream: Handle, name: char) -> BTreeSet<char> {
        let before = self.sets()[stream].clone();
        self.sets()[stream].insert(name);
        before
    }

    fn create_event(&self, _timed: bool) -> Result<Handle> {
        self.sets().push(BTreeSet::new());
        Ok(self.sets().len() - 1)
    }

    unsafe fn record_event(&self, event: Handle, stream: Handle) -> Result<()> {
        let before = self.sets()[stream].clone();
        self.sets()[event] = before;
        Ok(())
    }

    unsafe fn stream_wait_event(&self, stream: Handle, event: Handle) -> Result<()> {
        let before = self.sets()[event].clone();
        self.sets()[stream].extend(before);
        Ok(())
    }

    fn shares_events_with(&self, _other: &dyn Backend) -> bool {
        true
    }

    unsafe fn query_event(&self, _event: Handle) -> Result<bool> {
        Ok(false)
    }

    unsafe fn wait_event(&self, _event: Handle) -> Result<()> {
        panic!("ordering must not block the host")
    }

    unsafe fn drain_stream(&self, _stream: Handle) -> Result<()> {
        panic!("ordering must not block the host")
    }

    unsafe fn destroy_event(&self, _event: Handle) {}

    unsafe fn destroy_stream(&self, _stream: Handle) {}
}

impl Backend for Recorder {
    fn sets(&self) -> std::sync::MutexGuard<'_, Vec<BTreeSet<char>>> {
        self.0.lock().unwrap()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Device(pub(crate) &'static dyn Backend);

impl Device {
    pub(crate) fn backend(self) -> &'static dyn Backend {
        self.0
    }

    pub(crate) fn health(self) -> Result<()> {
        Ok(())
    }

    pub(crate) fn poison(self, error: Infallible) -> Infallible {
        error
    }

    pub(crate) fn poison_if_lost(self, error: Infallible) -> Infallible {
        error
    }
}
