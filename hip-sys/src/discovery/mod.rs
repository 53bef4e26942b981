//! Finds ROCm's files without opening any.
//!
//! [`Machine`] is all that the search knows of the system, so that both platforms' rules can be run
//! on made-up folders. `places` lists the installs, `names` reads file names, and `choice` ranks.

mod choice;
mod folder;
mod imports;
pub(crate) mod names;
mod places;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};
use std::{env, fmt};

pub(crate) use choice::{Candidate, Installs, Runtime};
pub(crate) use folder::expand;
pub(crate) use names::Platform;

use crate::{Error, ErrorKind, Library, os};

/// Why the search looked in a place. The variants are in the order of the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// Something else in the process had loaded it.
    Process,
    /// [`search_first`] or [`search_only`].
    Application,
    /// `ROCM_PATH` or `HIP_PATH`.
    Variable(&'static str),
    /// The program's run path and `LD_LIBRARY_PATH`; on Windows, the program's folder.
    LoaderPath,
    /// The loader's cache; on Windows, `PATH`.
    System,
    /// Where AMD's installers put it: `/opt/rocm*`, or a Windows HIP SDK.
    Installer,
    /// The Linux distribution's library folders.
    Distribution,
    /// System32, where the Windows display driver puts its runtime.
    Driver,
    /// The active conda environment.
    Conda,
    /// A wheel in the active Python environment, or among the user's own packages.
    Python,
}

impl Origin {
    /// Whether somebody chose this place for this run, so that it beats a newer install.
    fn is_chosen(self) -> bool {
        matches!(self, Self::Process | Self::Application | Self::Variable(_) | Self::LoaderPath)
    }

    /// Whether its folders may hold thousands of unrelated files.
    fn is_crowded(self) -> bool {
        matches!(
            self,
            Self::LoaderPath | Self::System | Self::Distribution | Self::Driver | Self::Conda
        )
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Process => "already in the process",
            Self::Application => "set by the application",
            Self::Variable(name) => name,
            Self::LoaderPath => "loader's path",
            Self::System => "system search",
            Self::Installer => "AMD's installer",
            Self::Distribution => "distribution",
            Self::Driver => "display driver",
            Self::Conda => "conda",
            Self::Python => "Python wheel",
        })
    }
}

/// What the application asked for.
#[derive(Clone, Default)]
struct Request {
    folders: Vec<PathBuf>,
    exclusive: bool,
}

static REQUEST: OnceLock<Request> = OnceLock::new();

/// Searches these folders before the usual places.
///
/// Each is the absolute path of a ROCm root or of a folder of libraries. This fails unless it comes
/// before any other call into ROCm, and it can be called once.
///
/// ```standalone_crate
/// let bundled = std::env::current_exe()?.with_file_name("rocm");
/// hip_sys::search_first([bundled])?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn search_first(folders: impl IntoIterator<Item: Into<PathBuf>>) -> Result<(), Error> {
    request(Request { folders: folders.into_iter().map(Into::into).collect(), exclusive: false })
}

/// Like [`search_first`], but leaves the usual places out. A runtime that the process has already
/// loaded is still the one used.
pub fn search_only(folders: impl IntoIterator<Item: Into<PathBuf>>) -> Result<(), Error> {
    request(Request { folders: folders.into_iter().map(Into::into).collect(), exclusive: true })
}

fn request(request: Request) -> Result<(), Error> {
    static TOO_LATE: LazyLock<Error> = LazyLock::new(|| {
        let message = "ROCm's search path can be set only once, and before its first use";
        Error::new(ErrorKind::SearchStarted, Library::Hip, message.to_owned())
    });
    REQUEST.set(request).map_err(|_| TOO_LATE.clone())
}

/// The facts that the search starts from.
struct Machine {
    platform: Platform,
    /// The root of the file system, for Linux's fixed locations.
    root: PathBuf,
    variables: Vec<(OsString, OsString)>,
    request: Request,
    loader_path: Vec<PathBuf>,
    loaded_libraries: Vec<PathBuf>,
}

impl Machine {
    fn this() -> Self {
        Self {
            platform: if cfg!(windows) { Platform::Windows } else { Platform::Linux },
            root: PathBuf::from("/"),
            variables: env::vars_os().collect(),
            request: REQUEST.get_or_init(Request::default).clone(),
            loader_path: os::search_path(),
            loaded_libraries: os::loaded_libraries(),
        }
    }
}

static SETTLED: OnceLock<Installs> = OnceLock::new();

/// This machine's installs, listed on first use.
pub(crate) fn installs() -> &'static Installs {
    static PROVISIONAL: OnceLock<Installs> = OnceLock::new();
    SETTLED.get().unwrap_or_else(|| PROVISIONAL.get_or_init(|| Installs::of(&Machine::this())))
}

/// Lists the installs for good, just before a runtime is chosen. Since a file was first located,
/// something else in the process may have loaded one.
pub(crate) fn settle() -> &'static Installs {
    SETTLED.get_or_init(|| Installs::of(&Machine::this()))
}
