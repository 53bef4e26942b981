//! The code that can run a call.

use std::fmt;

/// What does the arithmetic of a [`Blas`](crate::Blas).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// AMD's rocBLAS, on a GPU that it has kernels for.
    Rocblas,
    /// This crate's own kernels, which hiprtc compiles for any GPU on first use.
    Builtin,
    /// Vectorised, threaded Rust, on the host device.
    Host,
}

impl Engine {
    /// Every engine, in the order that [`Blas::new`](crate::Blas::new) prefers them.
    pub const ALL: [Self; 3] = [Self::Rocblas, Self::Builtin, Self::Host];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Rocblas => "rocBLAS",
            Self::Builtin => "built-in",
            Self::Host => "host",
        })
    }
}
