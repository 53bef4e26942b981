//! The stream that foreign work is enqueued on.

use std::fmt;

use crate::Result;
use crate::order::Timeline;

/// A stream during one [`Queue::submit`](crate::Queue::submit).
#[derive(Clone, Copy)]
pub struct RawStream<'a>(pub(super) &'a Timeline);

impl RawStream<'_> {
    /// The stream as HIP knows it, or `None` on the host device.
    #[inline]
    pub fn hip(self) -> Option<hip_sys::hipStream_t> {
        self.0.backend().as_hip(self.0.raw()).map(<*mut _>::cast)
    }

    /// Keeps the stream from being destroyed, for a library handle that remembers it.
    ///
    /// `None` for a [borrowed](crate::Stream::borrow_raw) stream, which the handle must forget
    /// before the submission ends.
    pub fn keep_alive(self) -> Option<impl Send + Sync + 'static + use<>> {
        self.0.handle().filter(|stream| stream.is_owned())
    }

    /// Enqueues Rust code on a stream of the host device. A graph runs it at each replay.
    ///
    /// It runs on the stream's thread, or on one that waits for it. If it fails or panics, the
    /// device is lost, as a GPU is after a fault.
    ///
    /// # Errors
    /// [`Unsupported`](crate::ErrorKind::Unsupported) on a GPU.
    pub fn run_on_host(self, job: impl Fn() -> Result<()> + Send + Sync + 'static) -> Result<()> {
        // SAFETY: the stream is alive during the submission that `self` is bound to.
        unsafe { self.0.backend().run_on_host(self.0.raw(), Box::new(job)) }
    }
}

impl fmt::Debug for RawStream<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.raw().fmt(f)
    }
}
