//! The same work through bare C calls.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::Duration;

use hip::sys::{self, hipFunction_t, hipMemcpyKind, hipStream_t};

/// Calls a HIP function whose arguments the benchmark keeps valid.
macro_rules! raw {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: every handle and range is created by the benchmark, and outlives its work.
        assert_eq!(unsafe { hip::sys::$function($($argument),*) }.unwrap(), hip::sys::hipError_t::hipSuccess)
    };
}
pub(crate) use raw;

/// A stream with a kernel and its two buffers. The stream is the one that hip is timed on, since a
/// stream's hardware queue and history change its cost by more than hip does.
pub struct RawStream {
    pub stream: hipStream_t,
    function: hipFunction_t,
    buffers: [*mut c_void; 2],
}

// SAFETY: HIP's handles may be used from any thread.
unsafe impl Send for RawStream {}

impl RawStream {
    pub fn new(stream: &hip::Stream, function: hipFunction_t) -> Self {
        let stream = stream.as_raw().unwrap();
        Self { stream, function, buffers: [malloc(4096), malloc(4096)] }
    }

    pub fn launch(&self) {
        let (mut a, [mut x, mut y], mut n) = (1.0f32, self.buffers, 0u32);
        let mut args =
            [(&raw mut a).cast(), (&raw mut x).cast(), (&raw mut y).cast(), (&raw mut n).cast()];
        raw!(hipModuleLaunchKernel(
            self.function,
            1,
            1,
            1,
            64,
            1,
            1,
            0,
            self.stream,
            args.as_mut_ptr(),
            null_mut()
        ));
    }

    pub fn copy<T>(&self, dst: *mut T, src: *const T, bytes: usize) {
        raw!(hipMemcpyAsync(
            dst.cast(),
            src.cast(),
            bytes,
            hipMemcpyKind::hipMemcpyDefault,
            self.stream
        ));
    }

    /// Waits for the stream, and passes on the time that its work took to submit.
    pub fn after(&self, submitting: Duration) -> Duration {
        self.synchronize();
        submitting
    }

    pub fn synchronize(&self) {
        raw!(hipStreamSynchronize(self.stream));
    }

    pub fn graph(&self, launches: usize) -> sys::hipGraphExec_t {
        let (mut template, mut graph) = (null_mut(), null_mut());
        raw!(hipStreamBeginCapture(
            self.stream,
            sys::hipStreamCaptureMode::hipStreamCaptureModeRelaxed
        ));
        (0..launches).for_each(|_| self.launch());
        raw!(hipStreamEndCapture(self.stream, &mut template));
        raw!(hipGraphInstantiate(&mut graph, template, null_mut(), null_mut(), 0));
        raw!(hipGraphDestroy(template));
        graph
    }
}

impl Drop for RawStream {
    fn drop(&mut self) {
        self.buffers.into_iter().for_each(|buffer| raw!(hipFree(buffer)));
    }
}

fn malloc(bytes: usize) -> *mut c_void {
    let mut ptr = null_mut();
    raw!(hipMalloc(&mut ptr, bytes));
    ptr
}
