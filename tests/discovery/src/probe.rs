//! An application of the -sys crates, since a process can search for ROCm only once.
//!
//! It answers each argument with a line on standard output.

use std::ptr;
use std::time::Instant;

use hip_sys::{Component, Error, Library, hipDeviceProp_t, hipError_t};

fn main() {
    // As under `panic = "abort"`, even a panic that would have been caught ends the process.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        std::process::abort()
    }));
    // Wine resets `SystemRoot` for every new process.
    if let Some(root) = std::env::var_os("STAND_IN_SYSTEM_ROOT") {
        // SAFETY: there is no other thread.
        unsafe { std::env::set_var("SystemRoot", root) };
    }
    for argument in std::env::args().skip(1) {
        let (question, value) = argument.split_once('=').unwrap_or((&argument, ""));
        println!("{}", answer(question, value).unwrap_or_else(|error| format!("{error:?}")));
    }
}

fn answer(question: &str, value: &str) -> Result<String, Error> {
    let library = || Library::ALL.into_iter().find(|library| library.to_string() == value).unwrap();
    let folders = std::env::split_paths(value);
    Ok(match question {
        "only" => hip_sys::search_only(folders).map(|()| "set".to_owned())?,
        "first" => hip_sys::search_first(folders).map(|()| "set".to_owned())?,
        "preload" => {
            // SAFETY: the tests name only stand-ins.
            std::mem::forget(unsafe { libloading::Library::new(value) }.unwrap());
            "loaded".to_owned()
        }
        "is-mapped" => {
            std::fs::read_to_string("/proc/self/maps").unwrap().contains(value).to_string()
        }
        "version" => library().load()?.version().to_string(),
        "path" => library().load()?.path().display().to_string(),
        "locate" => library().locate().unwrap_or_default().display().to_string(),
        "attempts" => library().attempts().iter().map(|attempt| format!("[{attempt}]")).collect(),
        "microseconds" => {
            let start = Instant::now();
            let _ = library().load();
            start.elapsed().as_micros().to_string()
        }
        "find" => {
            let component = Component::ALL.iter().find(|component| component.to_string() == value);
            let found = component.unwrap().find();
            found.map_or("absent".to_owned(), |found| found.path.display().to_string())
        }
        "targets" => hip_sys::compiler_targets()?.join(" "),
        _ => call(question)?,
    })
}

fn call(function: &str) -> Result<String, Error> {
    let mut properties = hipDeviceProp_t::default();
    let (mut count, mut size, mut program) = (0, 0, ptr::null_mut());
    // SAFETY: each pointer is a place for the function's result, a string, or a null that it rejects.
    unsafe {
        Ok(match function {
            "count" => format!("{:?} {count}", hip_sys::hipGetDeviceCount(&mut count)?),
            "properties" => match hip_sys::hipGetDeviceProperties(&mut properties, 0)? {
                hipError_t::hipSuccess => {
                    let name = std::ffi::CStr::from_ptr(properties.gcnArchName.as_ptr());
                    format!("{} {}", name.to_string_lossy(), properties.warpSize)
                }
                status => format!("{status:?}"),
            },
            "bad-device" => format!("{:?}", hip_sys::hipGetDeviceProperties(&mut properties, 99)?),
            "synchronize" => format!("{:?}", hip_sys::hipDeviceSynchronize()?),
            "copy-3d" => format!("{:?}", hip_sys::hipDrvMemcpy3D(ptr::null())?),
            "program" => {
                let (text, none) = (c"a".as_ptr(), ptr::null());
                format!(
                    "{:?}",
                    hip_sys::hiprtcCreateProgram(&mut program, text, text, 0, none, none)?
                )
            }
            "blas" => {
                format!("{:?} {size}", rocblas_sys::rocblas_get_version_string_size(&mut size)?)
            }
            _ => panic!("unknown question {function}"),
        })
    }
}
