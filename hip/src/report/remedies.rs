//! What to do about a library that is missing.

use hip_sys::{ErrorKind, Library, Outcome};

pub(crate) fn remedy_for(error: &hip_sys::Error) -> String {
    let install = |what: &str, debian: &str, fedora: &str| {
        if cfg!(windows) {
            format!("install AMD's HIP SDK, or set HIP_PATH to a folder that has {what}")
        } else {
            format!(
                "install {what} (`sudo apt install {debian}`, `sudo dnf install {fedora}`), or \
                 set ROCM_PATH to where it is"
            )
        }
    };
    match (error.kind(), error.library()) {
        _ if cfg!(target_os = "macos") => "use the host device, as macOS has no ROCm".to_owned(),
        (ErrorKind::Disabled, _) => unset("HIP_VISIBLE_DEVICES"),
        (ErrorKind::NotFound, Library::Hip) if cfg!(windows) => {
            "install AMD's display driver, which includes HIP".to_owned()
        }
        (ErrorKind::NotFound, Library::Rocblas) => install("rocBLAS", "librocblas-dev", "rocblas"),
        (ErrorKind::NotFound, Library::Comgr) => install("comgr", "libamd-comgr-dev", "rocm-comgr"),
        (ErrorKind::NotFound, Library::Hiprtc) => install("hiprtc", "libamdhip64-dev", "rocm-hip"),
        (ErrorKind::NotFound, Library::Hip) => install("HIP", "libamdhip64-dev", "rocm-hip"),
        (ErrorKind::Unloadable, _) if cfg!(windows) => {
            "reinstall AMD's driver and HIP SDK".to_owned()
        }
        (ErrorKind::Unloadable, library) => {
            let failed =
                library.attempts().iter().find(|a| matches!(a.outcome, Outcome::Failed(_)));
            let path = failed.map(|attempt| attempt.path.display().to_string()).unwrap_or_default();
            format!(
                "install what `ldd '{}'` says it lacks, or else reinstall ROCm",
                path.replace('\'', r"'\''")
            )
        }
        (ErrorKind::SearchStarted, _) => "set the search path first thing in `main`".to_owned(),
        _ => "use a release of ROCm 7".to_owned(),
    }
}

/// How to remove environment variables, given with spaces between them.
pub(super) fn unset(variables: &str) -> String {
    if cfg!(windows) {
        format!("run `set {}=` in cmd", variables.replace(' ', "=& set "))
    } else {
        format!("run `unset {variables}`")
    }
}
