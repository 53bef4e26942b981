//! OpenBLAS, opened at run time so that the benchmarks build without it.

use std::ffi::{CStr, OsString, c_char, c_int};
use std::process::ExitCode;

use hip_doctor::Result;
use libloading::Library;

/// From `cblas.h`.
pub const COL_MAJOR: c_int = 102;

/// The value of `CBLAS_TRANSPOSE`.
pub fn transpose(transposed: bool) -> c_int {
    if transposed { 112 } else { 111 }
}

#[derive(clap::Args)]
pub struct Location {
    /// The OpenBLAS library to compare with, built with 32-bit integers
    #[arg(long, env = "OPENBLAS", value_name = "FILE", default_value = DEFAULT_NAME)]
    openblas: OsString,

    /// Cargo passes this to a benchmark, unless it runs it as a test
    #[arg(long, hide = true)]
    bench: bool,
}

const DEFAULT_NAME: &str = cfg_select! {
    windows => "libopenblas.dll",
    target_os = "macos" => "libopenblas.dylib",
    _ => "libopenblas.so.0",
};

pub struct OpenBlas {
    library: Library,
    /// Its version, kernels and threads.
    pub version: String,
}

impl Location {
    /// Runs `benchmark` with the library, or with `None` if it was not named and is not installed.
    ///
    /// # Safety
    ///
    /// The process has no other thread.
    pub unsafe fn run(&self, benchmark: impl FnOnce(Option<OpenBlas>) -> Result<()>) -> ExitCode {
        if !self.bench {
            println!("Not run: this is for `cargo bench`.");
            return ExitCode::SUCCESS;
        }
        // SAFETY: the caller's promise.
        let Err(error) = unsafe { self.open() }.and_then(benchmark) else {
            return ExitCode::SUCCESS;
        };
        eprintln!("error: {error}");
        ExitCode::FAILURE
    }

    unsafe fn open(&self) -> Result<Option<OpenBlas>> {
        // Idle OpenBLAS threads spin, on the cores of the next contender, for two to this power in
        // cycles. This is long enough to keep them awake between calls, and over before a turn.
        // SAFETY: no other thread reads the environment.
        unsafe { std::env::set_var("OPENBLAS_THREAD_TIMEOUT", "21") };
        // SAFETY: OpenBLAS's initialisers only pick kernels and start threads.
        match unsafe { Library::new(&self.openblas) } {
            Ok(library) => OpenBlas::describe(library).map(Some),
            Err(_) if self.openblas == DEFAULT_NAME => {
                println!("No {DEFAULT_NAME} to compare with; name one with --openblas FILE.");
                Ok(None)
            }
            Err(why) => {
                let why = std::error::Error::source(&why).unwrap_or(&why);
                Err(format!("cannot open {}: {why}", self.openblas.display()).into())
            }
        }
    }
}

impl OpenBlas {
    fn describe(library: Library) -> Result<Self> {
        // SAFETY: these are the types in `cblas.h`, and the strings are static.
        let (config, core, threads) = unsafe {
            let text = |name: &str| -> Result<String> {
                let function = library.get::<extern "C" fn() -> *const c_char>(name)?;
                Ok(CStr::from_ptr(function()).to_string_lossy().into())
            };
            let threads = library.get::<extern "C" fn() -> c_int>("openblas_get_num_threads")?();
            (text("openblas_get_config")?, text("openblas_get_corename")?, threads)
        };
        if config.contains("USE64BITINT") {
            return Err(format!("this OpenBLAS has 64-bit integers: {config}").into());
        }
        let number = config.split_whitespace().nth(1).unwrap_or_default();
        Ok(Self { library, version: format!("{number} ({core} kernels, {threads} threads)") })
    }

    /// # Safety
    ///
    /// `F` is the type of the function, which is not called after `self` is dropped.
    pub unsafe fn function<F: Copy>(&self, name: &str) -> Result<F> {
        // SAFETY: the caller's promise.
        Ok(*unsafe { self.library.get::<F>(name) }?)
    }
}
