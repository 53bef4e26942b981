//! Runs hiprtc.

use std::ffi::{CString, c_char, c_int};
use std::{env, ptr, thread};

use hip_sys::{Library, Version, hiprtcProgram, hiprtcResult};

use super::job::{Job, MAIN_FILE};
use crate::{Error, ErrorKind, Result, Target};

/// Clang recurses deeply, and counts on far more than the 2 MiB of a Rust thread.
const STACK_BYTES: usize = 64 << 20;

pub(super) fn compile(job: &Job) -> Result<Vec<u8>> {
    let version = Library::Hiprtc.load()?.version();
    super::targets::check(&job.target, version)?;
    let mut options = job.options.clone();
    if version >= Version::new(5, 3, 0) {
        // Lets a signature's mismatch be reported by the argument's name.
        options.push("-fhip-kernel-arg-name".to_owned());
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().name("hiprtc".to_owned()).stack_size(STACK_BYTES);
        let compiler = builder.spawn_scoped(scope, || run(job, &options)).map_err(|error| {
            Error::new(ErrorKind::Runtime, format!("cannot start the compiler's thread: {error}"))
        })?;
        compiler.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn run(job: &Job, options: &[String]) -> Result<Vec<u8>> {
    let handle = Handle::create(job)?;
    let options = Strings::new(options)?;
    // SAFETY: the handle is live, and the array holds that many terminated strings.
    let status = unsafe {
        hip_sys::hiprtcCompileProgram(handle.0, options.count(), options.pointers.as_ptr())?
    };
    let log = handle.log()?;
    if status != hiprtcResult::HIPRTC_SUCCESS {
        return Err(failure(&job.target, &log).with_call("hiprtcCompileProgram", status.0 as i32));
    }
    if !log.is_empty() {
        log::warn!("compiling for {}:\n{log}", job.target);
    }
    handle.code()
}

fn failure(target: &Target, log: &str) -> Error {
    if !log.is_empty() {
        return Error::new(ErrorKind::Compile, format!("cannot compile for {target}:\n{log}"));
    }
    let message = format!("the compiler failed for {target} and gave no reason");
    Error::new(ErrorKind::Compile, message).with_remedy(format!(
        "check that {} is a writable folder; AMD_COMGR_REDIRECT_LOGS=stderr shows more",
        env::temp_dir().display()
    ))
}

fn check(call: &'static str, status: Result<hiprtcResult, hip_sys::Error>) -> Result<()> {
    match status? {
        hiprtcResult::HIPRTC_SUCCESS => Ok(()),
        other => {
            Err(Error::new(ErrorKind::Compile, "hiprtc failed").with_call(call, other.0 as i32))
        }
    }
}

/// An array of C strings.
struct Strings {
    _owners: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl Strings {
    fn new(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let owners: Result<Vec<_>, _> =
            texts.into_iter().map(|t| CString::new(t.as_ref())).collect();
        let owners = owners.map_err(|_| {
            Error::new(ErrorKind::InvalidArgument, "the program holds a NUL character")
                .with_remedy("save its files as UTF-8, not as UTF-16")
        })?;
        Ok(Self { pointers: owners.iter().map(|owner| owner.as_ptr()).collect(), _owners: owners })
    }

    fn count(&self) -> c_int {
        self.pointers.len().try_into().unwrap_or(c_int::MAX)
    }
}

/// A live hiprtc program.
struct Handle(hiprtcProgram);

type GetSize = unsafe fn(hiprtcProgram, *mut usize) -> Result<hiprtcResult, hip_sys::Error>;
type GetBytes = unsafe fn(hiprtcProgram, *mut c_char) -> Result<hiprtcResult, hip_sys::Error>;

impl Handle {
    fn create(job: &Job) -> Result<Self> {
        let main = Strings::new([job.main.as_str(), MAIN_FILE])?;
        let paths = Strings::new(job.files.keys())?;
        let texts = Strings::new(job.files.values())?;
        let mut raw = ptr::null_mut();
        // SAFETY: all strings are terminated, both arrays hold `count`, and hiprtc copies them.
        check("hiprtcCreateProgram", unsafe {
            hip_sys::hiprtcCreateProgram(
                &mut raw,
                main.pointers[0],
                main.pointers[1],
                paths.count(),
                texts.pointers.as_ptr(),
                paths.pointers.as_ptr(),
            )
        })?;
        Ok(Self(raw))
    }

    /// # Safety
    ///
    /// `get` writes no more than the size that `size` reports, and a terminator.
    unsafe fn read(&self, call: &'static str, size: GetSize, get: GetBytes) -> Result<Vec<u8>> {
        let mut len = 0;
        // SAFETY: the handle is live.
        check(call, unsafe { size(self.0, &mut len) })?;
        let mut bytes = vec![0u8; len + 1];
        // SAFETY: the handle is live, and by the caller's promise the buffer is large enough.
        check(call, unsafe { get(self.0, bytes.as_mut_ptr().cast()) })?;
        bytes.truncate(len);
        Ok(bytes)
    }

    fn code(&self) -> Result<Vec<u8>> {
        // SAFETY: hiprtc documents these two as a pair.
        unsafe { self.read("hiprtcGetCode", hip_sys::hiprtcGetCodeSize, hip_sys::hiprtcGetCode) }
    }

    /// The compiler's messages, without those that only point at the file that we added.
    fn log(&self) -> Result<String> {
        let (size, get) = (hip_sys::hiprtcGetProgramLogSize, hip_sys::hiprtcGetProgramLog);
        // SAFETY: hiprtc documents these two as a pair.
        let log = unsafe { self.read("hiprtcGetProgramLog", size, get)? };
        let log = String::from_utf8_lossy(&log);
        let is_ours =
            |line: &&str| line.starts_with("In file included") && line.contains(MAIN_FILE);
        let lines = log.trim_end_matches('\0').lines().filter(|line| !is_ours(line));
        Ok(lines.collect::<Vec<_>>().join("\n").trim().to_owned())
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the handle is live, and is not used again. A failure could only leak it.
        let _ = unsafe { hip_sys::hiprtcDestroyProgram(&mut self.0) };
    }
}
