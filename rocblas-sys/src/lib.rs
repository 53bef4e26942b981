//! Raw bindings to AMD's rocBLAS, loaded at run time.
//!
//! The whole C API is here under its C names, in the style of [`hip_sys`], which finds the rocBLAS
//! that belongs to the HIP runtime in use. Each function returns `Err` if the library or the symbol
//! is unavailable, and otherwise `Ok` of whatever the C function returned:
//!
//! ```
//! use rocblas_sys::{rocblas_get_version_string_size, rocblas_status};
//!
//! let mut len = 0;
//! // SAFETY: `len` is a place for one `size_t`.
//! match unsafe { rocblas_get_version_string_size(&mut len) } {
//!     Ok(status) => assert_eq!(status, rocblas_status::rocblas_status_success),
//!     Err(why) => println!("no rocBLAS: {why}"),
//! }
//! ```
//!
//! The declarations are those of rocBLAS 5.2 (ROCm 7.2), less two variadic functions that the header
//! calls internal. The `trmm` family took other parameters before ROCm 6 and is refused there.
//!
//! rocBLAS aborts the process when asked to compute on a GPU that it has no kernels for. The
//! `rocblas` crate checks first; callers of this one must.

#[rustfmt::skip]
#[allow(missing_docs, non_camel_case_types, non_snake_case, non_upper_case_globals)]
mod generated;

pub use generated::*;
pub use hip_sys::{Error, ErrorKind};

/// What the generated files refer to.
mod prelude {
    pub(crate) use core::ffi::*;

    pub(crate) use hip_sys::{c_enums, c_functions, c_records, hipEvent_t, hipStream_t};

    pub(crate) use crate::generated::*;
}
