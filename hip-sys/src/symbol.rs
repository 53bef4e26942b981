//! A function's address, looked up once.

use std::ffi::c_void;
use std::sync::OnceLock;

use crate::{Error, ErrorKind, Library, Version};

/// The state behind each function that `c_functions!` declares.
pub struct Symbol {
    library: Library,
    name: &'static str,
    since: Version,
    address: OnceLock<Result<Address, Error>>,
}

struct Address(*mut c_void);

// SAFETY: it points at code, which any thread may call and none writes.
unsafe impl Send for Address {}
// SAFETY: as for `Send`.
unsafe impl Sync for Address {}

impl Symbol {
    /// A function that is the same on every supported release.
    pub const fn new(library: Library, name: &'static str) -> Self {
        Self { library, name, since: Version::OLDEST, address: OnceLock::new() }
    }

    /// Refuses the function before this ROCm release.
    pub const fn since(mut self, major: u32, minor: u32) -> Self {
        self.since = Version::new(major, minor, 0);
        self
    }

    /// The function's address, which is never null.
    #[inline]
    pub fn address(&self) -> Result<*mut c_void, Error> {
        match self.address.get() {
            Some(Ok(address)) => Ok(address.0),
            _ => self.first_use_or_failure(),
        }
    }

    #[cold]
    fn first_use_or_failure(&self) -> Result<*mut c_void, Error> {
        let address = self.address.get_or_init(|| self.look_up());
        address.as_ref().map(|address| address.0).map_err(Error::clone)
    }

    fn look_up(&self) -> Result<Address, Error> {
        let Self { library, name, since, .. } = *self;
        let (loaded, runtime) = (library.load()?, crate::version()?);
        let (kind, message) = match loaded.symbol(name) {
            Some(address) if runtime >= since => return Ok(Address(address.as_ptr())),
            Some(_) => (
                ErrorKind::IncompatibleFunction,
                format!(
                    "`{name}` needs ROCm {}.{} or later, and this is HIP {runtime}",
                    since.major, since.minor
                ),
            ),
            None => (
                ErrorKind::MissingFunction,
                format!(
                    "{library} {} has no `{name}` ({})",
                    loaded.version(),
                    loaded.path().display()
                ),
            ),
        };
        Err(Error::new(kind, library, message))
    }
}
