//! Turns HIP's status codes into errors.

use std::ffi::CStr;

use hip_sys::hipError_t;

use crate::{Error, ErrorKind, Result};

/// Calls a HIP function, and names it in the error.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::backend::amd::status::check(stringify!($function), hip_sys::$function($($argument),*))
    };
}
pub(super) use call;

/// Turns what a function of [`sys`](crate::sys) returned into this crate's result.
#[inline]
pub fn check(function: &'static str, status: Result<hipError_t, hip_sys::Error>) -> Result<()> {
    match status? {
        hipError_t::hipSuccess => Ok(()),
        status => Err(describe(function, status)),
    }
}

#[cold]
fn describe(function: &'static str, status: hipError_t) -> Error {
    // SAFETY: any code may be passed, and the text is static and never null.
    let text = unsafe { hip_sys::hipGetErrorString(status).map(|text| CStr::from_ptr(text)) };
    let message = text.map_or("the HIP runtime failed".into(), CStr::to_string_lossy);
    let (kind, remedy) = classify(status);
    Error::new(kind, message).with_call(function, status.0 as i32).with_remedy(remedy)
}

fn classify(status: hipError_t) -> (ErrorKind, &'static str) {
    use hipError_t as Status;
    match status {
        Status::hipErrorOutOfMemory => {
            (ErrorKind::OutOfMemory, "drop some buffers, or close other programs that use the GPU")
        }
        Status::hipErrorNoDevice | Status::hipErrorInsufficientDriver => {
            (ErrorKind::NoDevice, "run hip-doctor to see why")
        }
        Status::hipErrorNotSupported => {
            (ErrorKind::Unsupported, "this needs another GPU or a newer ROCm")
        }
        Status::hipErrorInvalidImage
        | Status::hipErrorNoBinaryForGpu
        | Status::hipErrorInvalidKernelFile
        | Status::hipErrorSharedObjectInitFailed => (
            ErrorKind::IncompatibleCode,
            "rebuild the code for this GPU, with a compiler no newer than the runtime",
        ),
        Status::hipErrorNotFound | Status::hipErrorSharedObjectSymbolNotFound => {
            (ErrorKind::NotFound, "list the code's symbols with `hip-doctor inspect`")
        }
        Status::hipErrorInvalidConfiguration
        | Status::hipErrorLaunchOutOfResources
        | Status::hipErrorCooperativeLaunchTooLarge => {
            (ErrorKind::InvalidLaunch, "launch fewer or smaller blocks; see `Kernel::occupancy`")
        }
        Status::hipErrorIllegalAddress
        | Status::hipErrorAssert
        | Status::hipErrorLaunchTimeOut
        | Status::hipErrorECCNotCorrectable => {
            (ErrorKind::DeviceLost, "check the kernels' indexing, then restart the process")
        }
        _ => (ErrorKind::Runtime, "set AMD_LOG_LEVEL=3 to have the runtime say more"),
    }
}
