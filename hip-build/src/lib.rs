//! Turns HIP source files into typed Rust kernels, from a build script.
//!
//! ```no_run
//! // build.rs
//! hip_build::Build::new().file("src/saxpy.hip").compile("kernels");
//! ```
//!
//! The program then writes `hip::include_kernels!(kernels)` and calls `kernels::load(device)`,
//! on an AMD GPU or on the host. Building needs a C++17 compiler and no ROCm. See [`Build`].

mod builder;
mod error;
#[cfg(test)]
mod fuzz;
mod gpu;
mod host;
mod read;
mod rust;
mod signature;
mod sources;
mod toolchain;
mod types;
mod unit;

pub use builder::Build;
pub use error::Error;

/// The most source text, in bytes, that one file and its local headers may hold, both before and
/// after macros are expanded.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;
