//! The system's dynamic loader.

use std::error::Error;
use std::ffi::c_void;
use std::path::Path;
use std::ptr::NonNull;

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

pub(crate) use platform::{loaded_libraries, search_path};

/// An open library, closed on drop unless it is kept.
#[derive(Debug)]
pub(crate) struct Handle(libloading::Library);

impl Handle {
    /// Opens the file at an absolute path, with its symbols kept from other libraries.
    pub fn open(path: &Path) -> Result<Self, String> {
        // SAFETY: this runs the library's initialisers. Discovery proposes only ROCm's libraries,
        // from places that the system, the user or the application chose.
        let library = unsafe { platform::open(path) };
        library.map(Self).map_err(|error| platform::explain(path, error.source().unwrap_or(&error)))
    }

    /// Keeps it open for good: ROCm's libraries leave threads and exit handlers behind.
    pub fn keep(self) -> &'static Self {
        Box::leak(Box::new(self))
    }

    pub fn symbol(&self, name: &str) -> Option<NonNull<c_void>> {
        // SAFETY: any symbol's address can be read as a raw pointer.
        NonNull::new(*unsafe { self.0.get::<*mut c_void>(name) }.ok()?)
    }
}
