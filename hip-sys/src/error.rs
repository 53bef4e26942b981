//! Why a library or a function is unavailable.

use std::fmt;

use crate::Library;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// `HIP_VISIBLE_DEVICES` hides every GPU, so nothing was loaded.
    Disabled,
    /// No file of the library was found, or none for the runtime in use.
    NotFound,
    /// The library is there, but the system would not load it.
    Unloadable,
    /// The runtime is too old or too new for its ABI to be known.
    UnsupportedVersion,
    /// The library does not export the function.
    MissingFunction,
    /// The library exports the function, but its ABI on this release differs or is unknown.
    IncompatibleFunction,
    /// The search path was set twice, or after the search.
    SearchStarted,
}

/// Why a library or a function is unavailable. [`Library::attempts`] has every place tried.
#[derive(Clone)]
pub struct Error(&'static Details);

struct Details {
    kind: ErrorKind,
    library: Library,
    message: String,
}

impl Error {
    /// Leaks the details, so a caller makes each error once and keeps it.
    pub(crate) fn new(kind: ErrorKind, library: Library, message: String) -> Self {
        Self(Box::leak(Box::new(Details { kind, library, message })))
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The library at fault, which may be one that the requested library needs.
    pub fn library(&self) -> Library {
        self.0.library
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
