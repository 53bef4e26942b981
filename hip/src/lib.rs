//! Safe bindings to AMD's HIP runtime, with a CPU device behind the same API.

mod code;
mod error;
pub mod host;

pub use code::{CodeObject, GlobalInfo, KernelInfo, ParamInfo, ParamKind, Target};
pub use error::{Error, ErrorKind, Result};
