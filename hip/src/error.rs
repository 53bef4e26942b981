//! The one error type.

use std::fmt;
use std::sync::Arc;

/// The result of any fallible call in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`], for callers that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A ROCm library, or one of its functions, is missing or of an unknown version.
    Unavailable,
    /// There is no usable AMD GPU.
    NoDevice,
    /// The device cannot do this.
    Unsupported,
    /// The device has too little free memory.
    OutOfMemory,
    /// A size, shape or other argument is wrong.
    InvalidArgument,
    /// An argument belongs to another device.
    WrongDevice,
    /// A launch passes one of the device's or the kernel's limits.
    InvalidLaunch,
    /// The compiler rejected the source. The message holds its log.
    Compile,
    /// The bytes are not a whole, well-formed code object.
    InvalidCode,
    /// The code was built for another GPU, or is too new for the runtime.
    IncompatibleCode,
    /// There is no kernel or global of that name.
    NotFound,
    /// The Rust parameter types disagree with the kernel's.
    SignatureMismatch,
    /// Work failed on the device, which stays unusable until the process restarts.
    DeviceLost,
    /// Any other failure that a library or the operating system reported.
    Runtime,
}

/// What failed, in which call, and what to do about it.
#[derive(Clone)]
pub struct Error(Arc<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    call: Option<(&'static str, i32)>,
    remedy: Option<String>,
}

impl Error {
    /// Makes an error, as a binding to another ROCm library needs to.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Arc::new(Details { kind, message, call: None, remedy: None }))
    }

    /// Names the C function that failed, and the status that it returned.
    #[must_use]
    pub fn with_call(mut self, function: &'static str, code: i32) -> Self {
        Arc::make_mut(&mut self.0).call = Some((function, code));
        self
    }

    /// Adds what the user can do about it.
    #[must_use]
    pub fn with_remedy(mut self, remedy: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.0).remedy = Some(remedy.into());
        self
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        Arc::make_mut(&mut self.0).kind = kind;
        self
    }

    /// Says what was being done.
    pub(crate) fn context(mut self, doing: fmt::Arguments<'_>) -> Self {
        Arc::make_mut(&mut self.0).message.insert_str(0, &format!("{doing}: "));
        self
    }

    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without the call or the remedy.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The C function that failed, unless one of this crate's own checks did.
    pub fn call(&self) -> Option<&'static str> {
        self.0.call.map(|(function, _)| function)
    }

    /// The status that [`call`](Self::call) returned.
    pub fn code(&self) -> Option<i32> {
        self.0.call.map(|(_, code)| code)
    }

    /// What the user can do about it, where the message does not already say.
    pub fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        if let Some((function, code)) = self.0.call {
            write!(f, " ({function} returned {code})")?;
        }
        match self.remedy() {
            Some(remedy) => write!(f, "\nhelp: {remedy}"),
            None => Ok(()),
        }
    }
}

// `main` and `unwrap` print errors with `Debug`, so a compiler's log must stay readable here.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<hip_sys::Error> for Error {
    #[cold]
    fn from(error: hip_sys::Error) -> Self {
        Self::new(ErrorKind::Unavailable, error.to_string())
            .with_remedy(crate::report::remedy_for(&error))
    }
}
