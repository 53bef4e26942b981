//! What the `hip-doctor` command shares with `cargo bench`. It is not a stable interface.

pub mod gemm;
pub mod timing;

/// Any failure. It is only ever printed.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// A result with an [`Error`].
pub type Result<T> = std::result::Result<T, Error>;
