//! The libraries that this crate calls, and what became of the search for each.

use std::ffi::c_void;
use std::fmt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use crate::{Error, Origin, Version, loader, os};

/// A library that is opened on first use and stays open.
///
/// All four come from one generation of ROCm, that of the HIP runtime. Each can be missing without
/// harm to the others, except that all need HIP and hiprtc needs comgr.
///
/// ```
/// for library in hip_sys::Library::ALL {
///     match library.load() {
///         Ok(loaded) => println!("{library} {}: {}", loaded.version(), loaded.path().display()),
///         Err(why) => println!("{why}"),
///     }
///     for attempt in library.attempts() {
///         println!("  {attempt}");
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Library {
    /// The runtime, `amdhip64`.
    Hip,
    /// The run-time compiler's interface. HIP 5 on Linux may have it inside the runtime.
    Hiprtc,
    /// The compiler behind hiprtc, `amd_comgr`.
    Comgr,
    /// The BLAS library.
    Rocblas,
}

impl Library {
    /// Every library, the runtime first.
    pub const ALL: [Self; 4] = [Self::Hip, Self::Hiprtc, Self::Comgr, Self::Rocblas];

    /// Finds and opens the library. The answer never changes within a process.
    ///
    /// This starts the HIP runtime, and with it the driver.
    pub fn load(self) -> Result<&'static Loaded, Error> {
        loader::search(self).result.as_ref().map_err(Error::clone)
    }

    /// The library's file, found without loading anything.
    ///
    /// Before [`load`](Self::load) this is the file that it would try first, which may yet fail to
    /// load. Afterwards it is the file in use, unless `HIP_VISIBLE_DEVICES` kept it from loading.
    pub fn locate(self) -> Option<PathBuf> {
        loader::locate(self)
    }

    /// Every file and place that [`load`](Self::load) considered: the files in order of preference,
    /// then the places that had none. Empty if the search never began.
    pub fn attempts(self) -> &'static [Attempt] {
        &loader::search(self).attempts
    }

    /// The file name, without prefix, version or extension.
    pub(crate) fn stem(self) -> &'static str {
        match self {
            Self::Hip => "amdhip64",
            Self::Hiprtc => "hiprtc",
            Self::Comgr => "amd_comgr",
            Self::Rocblas => "rocblas",
        }
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hip => "HIP",
            Self::Hiprtc => "hiprtc",
            Self::Comgr => "comgr",
            Self::Rocblas => "rocBLAS",
        })
    }
}

/// An open library.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub(crate) handle: &'static os::Handle,
    pub(crate) path: PathBuf,
    pub(crate) origin: Origin,
    pub(crate) version: Version,
}

impl Loaded {
    /// The absolute path that it was opened by, with links unresolved.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How it was found.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    /// The version that it reports. hiprtc reports 9.0 on every release, so its version is the one
    /// in its file name, or else the runtime's.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Looks up an exported symbol, for calls that these bindings lack.
    pub fn symbol(&self, name: &str) -> Option<NonNull<c_void>> {
        self.handle.symbol(name)
    }
}

/// One file or place that the search considered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attempt {
    /// A library file; for [`Outcome::Absent`] and [`Outcome::Relative`], a folder.
    pub path: PathBuf,
    /// Why the search looked there.
    pub origin: Origin,
    /// What came of it.
    pub outcome: Outcome,
}

impl fmt::Display for Attempt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}): {}", self.path.display(), self.origin, self.outcome)
    }
}

/// What came of an [`Attempt`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This is the file in use.
    Loaded,
    /// Another install was preferred, so this file was not opened.
    PassedOver,
    /// The file is from another generation of ROCm than the runtime in use.
    OtherGeneration,
    /// The runtime's ABI is unknown. The version is its own or, if it was not opened, its name's.
    Unsupported(Version),
    /// The file would not load, for this reason.
    Failed(String),
    /// The folder does not exist, or holds no file of the library.
    Absent,
    /// The path depends on the current directory, so it was ignored.
    Relative,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loaded => f.write_str("in use"),
            Self::PassedOver => f.write_str("passed over"),
            Self::OtherGeneration => f.write_str("from another generation of ROCm"),
            Self::Unsupported(Version { major, minor, .. }) => {
                let (oldest, newest) = (Version::OLDEST, Version::NEWEST_MAJOR);
                write!(f, "HIP {major}.{minor} is not supported, only ")?;
                write!(f, "{}.{} to {newest}.x", oldest.major, oldest.minor)
            }
            Self::Failed(why) => f.write_str(why),
            Self::Absent => f.write_str("not there"),
            Self::Relative => f.write_str("ignored, since the path is not absolute"),
        }
    }
}
