//! HIP's per-thread capture mode.

use hip_sys::hipStreamCaptureMode;

use super::status::call;

/// Lets this thread allocate, free and wait while another library captures a graph.
///
/// In the default mode, such a call on any thread fails, and spoils that capture too. The caller
/// holds a `Permit` for as long as this lives.
pub(super) struct Relaxed(Option<hipStreamCaptureMode>);

impl Relaxed {
    pub(super) fn enter() -> Self {
        Self(exchange(hipStreamCaptureMode::hipStreamCaptureModeRelaxed))
    }
}

impl Drop for Relaxed {
    fn drop(&mut self) {
        self.0.and_then(exchange);
    }
}

/// It fails only once the runtime has, which the call that follows reports.
fn exchange(mut mode: hipStreamCaptureMode) -> Option<hipStreamCaptureMode> {
    // SAFETY: the call reads and writes one integer.
    unsafe { call!(hipThreadExchangeStreamCaptureMode(&mut mode)) }.ok().map(|()| mode)
}
