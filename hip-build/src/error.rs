//! The one error type.

use std::path::Path;
use std::{fmt, io};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why the kernels could not be built. A compiler's own messages are part of the text.
#[derive(Clone)]
pub struct Error(String);

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self(format!("cannot {action} {}: {cause}", path.display()))
    }

    pub(crate) fn help(self, advice: &str) -> Self {
        Self(format!("{}\nhelp: {advice}", self.0.trim_end()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// `main` and `unwrap` print errors with `Debug`, so a compiler's log must stay readable here.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
