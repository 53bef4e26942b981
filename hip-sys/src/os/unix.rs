//! The loader of Linux, the only Unix that ROCm runs on.

use std::error::Error;
use std::path::Path;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

/// # Safety
/// The library's initialisers are sound to run.
pub(super) unsafe fn open(path: &Path) -> Result<libloading::Library, libloading::Error> {
    // With lazy binding, a symbol that a dependency lacks would end the process at its first call.
    // SAFETY: the caller's promise.
    unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}

pub(super) fn explain(path: &Path, error: &dyn Error) -> String {
    let message = error.to_string();
    message.strip_prefix(&format!("{}: ", path.display())).unwrap_or(&message).to_owned()
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub(crate) use glibc::{loaded_libraries, search_path};
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(crate) use other::{loaded_libraries, search_path};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::{CStr, OsStr, c_char, c_int, c_uint, c_void};
    use std::os::unix::ffi::OsStrExt;
    use std::path::PathBuf;
    use std::{fs, slice};

    use crate::Library;

    const RTLD_DI_SERINFO: c_int = 4;
    const RTLD_DI_SERINFOSIZE: c_int = 5;

    /// `Dl_serinfo`, which its `Dl_serpath` entries and then their strings follow.
    #[repr(C)]
    #[derive(Clone, Copy, Default)]
    struct SearchInfo {
        size: usize,
        count: c_uint,
    }

    #[repr(C)]
    struct SearchEntry {
        name: *const c_char,
        _flags: c_uint,
    }

    /// The start of `dl_phdr_info`.
    #[repr(C)]
    struct Object {
        address: usize,
        name: *const c_char,
    }

    type Visit = unsafe extern "C" fn(*const Object, usize, *mut c_void) -> c_int;

    unsafe extern "C" {
        fn dlinfo(handle: *mut c_void, request: c_int, info: *mut c_void) -> c_int;
        fn dl_iterate_phdr(visit: Visit, data: *mut c_void) -> c_int;
    }

    /// The folders that the loader searches for this program: its run path, `LD_LIBRARY_PATH` and
    /// the defaults, but not those of its cache.
    pub(crate) fn search_path() -> Vec<PathBuf> {
        let program = super::Library::this().into_raw();
        // glibc declares one entry as part of the header.
        let mut header = [SearchInfo::default(); 2];
        // SAFETY: `program` is an open handle, and `header` has the size of a `Dl_serinfo`.
        if unsafe { dlinfo(program, RTLD_DI_SERINFOSIZE, header.as_mut_ptr().cast()) } != 0 {
            return Vec::new();
        }
        let [info, _] = header;
        let mut buffer = vec![info; info.size.div_ceil(size_of::<SearchInfo>()) + 1];
        let buffer = buffer.as_mut_ptr();
        // SAFETY: the buffer has the size that the loader asked for and starts with its header, so
        // on success `count` entries follow, each naming a NUL-terminated string in the buffer.
        unsafe {
            if dlinfo(program, RTLD_DI_SERINFO, buffer.cast()) != 0 {
                return Vec::new();
            }
            let entries: &[SearchEntry] =
                slice::from_raw_parts(buffer.add(1).cast(), info.count as usize);
            entries.iter().filter_map(|entry| path(entry.name)).collect()
        }
    }

    /// The paths of the shared libraries in this process.
    pub(crate) fn loaded_libraries() -> Vec<PathBuf> {
        type Libraries = Vec<(PathBuf, usize)>;
        unsafe extern "C" fn visit(object: *const Object, _: usize, all: *mut c_void) -> c_int {
            // SAFETY: the loader passes a live `dl_phdr_info`, and `all` is the vector below.
            unsafe {
                let library = path((*object).name).map(|path| (path, (*object).address));
                (*all.cast::<Libraries>()).extend(library);
            }
            0
        }
        let mut all = Libraries::new();
        // SAFETY: `visit` runs only during the call, and takes `all` for what it is.
        unsafe { dl_iterate_phdr(visit, (&raw mut all).cast()) };
        // A relative entry in `LD_LIBRARY_PATH` gives a relative name, from a directory now unknown.
        let absolute = |(path, address): (PathBuf, usize)| match path.is_absolute() {
            true => Some(path),
            false => {
                path.to_str()?.contains(Library::Hip.stem()).then(|| file_mapped_at(address))?
            }
        };
        all.into_iter().filter_map(absolute).collect()
    }

    fn file_mapped_at(address: usize) -> Option<PathBuf> {
        let maps = fs::read("/proc/self/maps").ok()?;
        let start = format!("{address:08x}-");
        let line = maps.split(|&byte| byte == b'\n').find(|l| l.starts_with(start.as_bytes()))?;
        Some(OsStr::from_bytes(&line[line.iter().position(|&byte| byte == b'/')?..]).into())
    }

    /// # Safety
    /// `name` is null or a NUL-terminated string.
    unsafe fn path(name: *const c_char) -> Option<PathBuf> {
        // SAFETY: the caller's promise.
        let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?;
        Some(OsStr::from_bytes(name.to_bytes()).into())
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod other {
    use std::env;
    use std::path::PathBuf;

    pub(crate) fn search_path() -> Vec<PathBuf> {
        env::split_paths(&env::var_os("LD_LIBRARY_PATH").unwrap_or_default()).collect()
    }

    pub(crate) fn loaded_libraries() -> Vec<PathBuf> {
        Vec::new()
    }
}
