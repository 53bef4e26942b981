//! The loader of Windows.

use std::env;
use std::error::Error;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::{self, Path, PathBuf};

use libloading::os::windows::{
    LOAD_LIBRARY_SEARCH_DEFAULT_DIRS, LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR, Library,
};

use crate::discovery::Platform;

/// The longest path, in UTF-16 units.
const MAX_PATH_LEN: usize = 32_768;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleFileNameW(module: isize, name: *mut u16, capacity: u32) -> u32;
}

/// # Safety
/// The library's initialisers are sound to run.
pub(super) unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // Dependencies come from beside the DLL, the program's folder or System32, never from the
    // current directory. libloading turns the system's error dialog off for the call.
    let flags = LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR | LOAD_LIBRARY_SEARCH_DEFAULT_DIRS;
    // These flags need backslashes.
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    // SAFETY: the caller's promise.
    unsafe { Library::load_with_flags(&path, flags) }.map(Into::into)
}

pub(super) fn explain(_: &Path, error: &dyn Error) -> String {
    // The file itself exists, and Windows does not say which other one it wanted.
    match error.to_string() {
        message if message.ends_with("(os error 126)") => {
            "a DLL that it needs is neither beside it nor in System32 (os error 126)".to_owned()
        }
        message => message,
    }
}

/// The program's folder, which the loader searches first.
pub(crate) fn search_path() -> Vec<PathBuf> {
    env::current_exe().iter().filter_map(|program| program.parent()).map(Path::to_owned).collect()
}

/// The paths of the HIP runtimes in this process.
pub(crate) fn loaded_libraries() -> Vec<PathBuf> {
    let path = |name: String| {
        // The handle is never closed, so the module stays for as long as its path is relied on.
        let module = Library::open_already_loaded(&name).ok()?.into_raw();
        let mut path = vec![0; MAX_PATH_LEN];
        // SAFETY: `module` is an open handle, and `path` has the stated capacity.
        let len = unsafe { GetModuleFileNameW(module, path.as_mut_ptr(), MAX_PATH_LEN as u32) };
        Some(OsString::from_wide(&path[..len as usize]).into())
    };
    Platform::Windows.runtime_names().filter_map(path).collect()
}
