//! Raw bindings to AMD's HIP runtime and hiprtc, loaded at run time.
//!
//! Building needs no ROCm, and one binary runs on ROCm 5.2 to 7.x or with none at all. The whole C
//! API is here under its C names. Each function returns `Err` if its library or symbol is
//! unavailable, and otherwise `Ok` of whatever the C function returned:
//!
//! ```
//! use hip_sys::{hipError_t, hipGetDeviceCount};
//!
//! let mut count = 0;
//! // SAFETY: `count` is a place for one `int`.
//! match unsafe { hipGetDeviceCount(&mut count) } {
//!     Ok(hipError_t::hipSuccess) => println!("{count} GPUs"),
//!     Ok(status) => println!("HIP says {status:?}"),
//!     Err(why) => println!("no HIP: {why}"),
//! }
//! ```
//!
//! The declarations are those of ROCm 7.2. Where an older runtime has the same symbol with other
//! parameters, layouts or enum values, the call is refused there, and its page says so. C enums are
//! integer newtypes, so a value from a newer runtime is harmless. Structs and unions are zeroed by
//! `Default`.
//!
//! Libraries are found and opened on first use and never unloaded. [`Library`] asks about them up
//! front, [`search_first`] and [`search_only`] say where they are, and [`Component`] finds the rest
//! of ROCm.

mod comgr;
mod component;
mod discovery;
mod error;
#[rustfmt::skip]
#[allow(missing_docs, non_camel_case_types, non_snake_case, non_upper_case_globals)]
mod generated;
mod library;
mod loader;
mod macros;
mod os;
mod properties;
mod symbol;
mod version;

pub use comgr::compiler_targets;
pub use component::{Component, Found};
pub use discovery::{Origin, search_first, search_only};
pub use error::{Error, ErrorKind};
pub use generated::*;
pub use library::{Attempt, Library, Loaded, Outcome};
pub use properties::hipGetDevicePropertiesR0600;
#[doc(hidden)]
pub use symbol::Symbol;
pub use version::{Version, version};

/// What the generated files refer to.
mod prelude {
    pub(crate) use core::ffi::*;

    pub(crate) use crate::generated::*;
    pub(crate) use crate::{c_enums, c_functions, c_records};
}
