//! Streams kept for reuse. Making one is slow, and before ROCm 7 destroying one leaks a signal.

use crate::Priority;
use crate::backend::Handle;

/// Each stream holds a megabyte or so, so any beyond these are destroyed after all.
const MAX_STREAMS: usize = 32;

/// The first streams made, oldest first. The runtime deals hardware queues out in turn, so reusing
/// the oldest keeps the streams in use on different queues.
#[derive(Default)]
pub(super) struct StreamPool(Vec<Pooled>);

struct Pooled {
    stream: Handle,
    priority: Priority,
    idle: bool,
}

impl StreamPool {
    pub(super) fn take(&mut self, priority: Priority) -> Option<Handle> {
        let pooled = self.0.iter_mut().find(|pooled| pooled.idle && pooled.priority == priority)?;
        pooled.idle = false;
        Some(pooled.stream)
    }

    /// Notes a new stream, which is in use.
    pub(super) fn add(&mut self, stream: Handle, priority: Priority) {
        if self.0.len() < MAX_STREAMS {
            self.0.push(Pooled { stream, priority, idle: false });
        }
    }

    /// Leaves a stream that is in use to be destroyed.
    pub(super) fn remove(&mut self, stream: Handle) {
        self.0.retain(|pooled| pooled.stream != stream);
    }

    /// Takes back a drained stream, and returns whether it is one to keep.
    pub(super) fn give_back(&mut self, stream: Handle) -> bool {
        let pooled = self.0.iter_mut().find(|pooled| pooled.stream == stream);
        pooled.map(|pooled| pooled.idle = true).is_some()
    }
}
