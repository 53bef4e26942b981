//! Safe bindings to AMD's HIP runtime, with a CPU device behind the same API.

mod error;
pub mod host;

pub use error::{Error, ErrorKind, Result};
