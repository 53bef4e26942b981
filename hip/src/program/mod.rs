//! Compiling HIP source at run time.

mod cache;
mod entry;
mod hiprtc;
mod includes;
mod job;
mod options;
mod standard;
mod targets;

use std::fmt::Display;
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use hip_sys::Library;

use self::cache::Cache;
use self::entry::Key;
use self::job::Job;
use self::options::Argument;
use crate::{CodeObject, Device, Error, ErrorKind, Result, Target};

/// HIP source, to be compiled at run time by hiprtc.
///
/// ```no_run
/// const SOURCE: &str = r#"
/// #include <hip/hip_runtime.h>
/// template <class T> __global__ void scale(T* x) { x[threadIdx.x] *= FACTOR; }
/// "#;
///
/// let program = hip::Program::new(SOURCE).define("FACTOR", 3).instantiate("scale<float>");
/// let code = program.compile_for(&"gfx1100".parse()?)?;
/// assert_eq!(code.kernel("scale<float>")?.params.len(), 1);
/// # Ok::<(), hip::Error>(())
/// ```
///
/// The language is C++17 at `-O3`. Warnings go to the `log` crate. The compiler runs inside this
/// process, so source that crashes clang ends the program.
///
/// # The cache
///
/// Results are kept under `hip-rs/kernels` in the user's cache folder, up to 256 MiB, and a hit
/// does not load the compiler. The key is the source, headers, options, target and compiler. A
/// program that may read other files, by an `#include` or an option, is compiled each time.
#[derive(Clone, Debug)]
#[must_use]
pub struct Program {
    name: String,
    source: String,
    headers: Vec<(String, String)>,
    defines: Vec<(String, String)>,
    options: Vec<Argument>,
    expressions: Vec<String>,
    standard_headers: bool,
    cache_folder: Option<PathBuf>,
}

impl Program {
    /// Starts a program from its source. A byte-order mark and CRLF line ends are fine.
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            name: "program.hip".to_owned(),
            source: source.into(),
            headers: Vec::new(),
            defines: Vec::new(),
            options: Vec::new(),
            expressions: Vec::new(),
            standard_headers: true,
            cache_folder: Cache::user_folder(),
        }
    }

    /// Names the source in messages. A relative path also places it among the headers.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.name = name.into();
        self
    }

    /// Supplies a file for `#include`, under a relative path such as `util/reduce.h`.
    ///
    /// Files find each other as they would on disk. A header replaces an earlier one of the same
    /// name, or one of the [standard ones](Self::standard_headers).
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.headers.push((name.into(), text.into()));
        self
    }

    /// Defines a macro, as `-Dname=value` does.
    pub fn define(mut self, name: impl Into<String>, value: impl Display) -> Self {
        self.defines.push((name.into(), value.to_string()));
        self
    }

    /// Passes one argument to clang, such as `-ffast-math`. It is not split at spaces.
    ///
    /// The compiler runs inside this process, so compiling refuses any but the common options:
    /// `-O`, `-g`, `-std=`, `-W`, `-D`, `-U`, `-I`, `-isystem`, and the `-f` and `-m` options for
    /// floating point, loops, templates and wavefronts. [`option_unchecked`](Self::option_unchecked)
    /// takes the rest.
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(Argument::Checked(option.into()));
        self
    }

    /// Passes any argument to clang, such as `-mllvm`.
    ///
    /// # Safety
    ///
    /// The option loads no plugin, and every compiler that the program may meet accepts it. LLVM
    /// ends the process over an option of its own that it does not know.
    pub unsafe fn option_unchecked(mut self, option: impl Into<String>) -> Self {
        self.options.push(Argument::Unchecked(option.into()));
        self
    }

    /// Instantiates a template kernel or variable, such as `scale<float, 4>`.
    ///
    /// The code object, and any module loaded from it, then knows it by that name, however it is
    /// spaced, and even after it has been saved and parsed again.
    pub fn instantiate(mut self, name: impl Into<String>) -> Self {
        self.expressions.push(name.into());
        self
    }

    /// Whether to supply the headers that hiprtc trips on. The default is to.
    ///
    /// They are `hip/hip_runtime.h`, `hip/hip_fp16.h` and their kin, and what kernels commonly
    /// use of `algorithm`, `cassert`, `cfloat`, `climits`, `cmath`, `cstddef`, `cstdint`,
    /// `cstdio`, `cstdlib`, `cstring`, `limits`, `type_traits` and `utility`, under their C names
    /// too. Turn them off to build against a real C++ library on disk.
    pub fn standard_headers(mut self, supply: bool) -> Self {
        self.standard_headers = supply;
        self
    }

    /// Keeps compiled code in this folder. On Unix it is not used if others can write to it.
    pub fn cache_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.cache_folder = Some(folder.into());
        self
    }

    /// Neither reads nor writes the cache.
    pub fn no_cache(mut self) -> Self {
        self.cache_folder = None;
        self
    }

    /// Compiles for a GPU, as [`compile_for`](Self::compile_for) does for its architecture.
    ///
    /// # Errors
    ///
    /// Also [`Unsupported`](ErrorKind::Unsupported) for the host, whose kernels come from
    /// `hip-build`.
    pub fn compile(&self, device: Device) -> Result<CodeObject> {
        let Some(target) = &device.properties().target else {
            let message = format!("hiprtc cannot compile for {device}");
            return Err(Error::new(ErrorKind::Unsupported, message).with_remedy(
                "build the kernel with hip-build, which also compiles it for the CPU",
            ));
        };
        self.compile_for(target)
    }

    /// Compiles for an architecture. This needs hiprtc, but no GPU.
    ///
    /// # Errors
    ///
    /// - [`Compile`](ErrorKind::Compile), with the compiler's messages.
    /// - [`Unsupported`](ErrorKind::Unsupported) if the compiler does not know the target.
    /// - [`Unavailable`](ErrorKind::Unavailable) if there is no hiprtc.
    /// - [`InvalidArgument`](ErrorKind::InvalidArgument) for a malformed name or option.
    pub fn compile_for(&self, target: &Target) -> Result<CodeObject> {
        let job = Job::new(self, target)?;
        let cache = self.cache(&job);
        let hit = cache.as_ref().and_then(|cache| cache.load(&key(&job)?));
        if let Some(code) = hit.and_then(|bytes| CodeObject::parse(&bytes).ok()) {
            return Ok(code);
        }

        let code = CodeObject::parse(&hiprtc::compile(&job)?)?;
        // The key is made anew, as the library that loaded may not be the one that was expected.
        if let Some((cache, key)) = cache.zip(key(&job))
            && let Err(error) = cache.store(&key, code.as_bytes())
        {
            log::warn!("cannot cache {}: {error}", self.name);
        }
        Ok(code)
    }

    fn cache(&self, job: &Job) -> Option<Cache> {
        let folder = self.cache_folder.as_ref()?;
        if let Some(reference) = &job.outside_reference {
            log::info!("{} is not cached, as {reference:?} may read other files", self.name);
            return None;
        }
        let unusable = |error: &_| log::warn!("cannot cache in {}: {error}", folder.display());
        Cache::open(folder).inspect_err(unusable).ok()
    }
}

/// Knows the compiler by its files, since asking for its version would load it.
fn key(job: &Job) -> Option<Key> {
    let mut compiler = Vec::new();
    for library in [Library::Hiprtc, Library::Comgr] {
        let path = library.locate()?.canonicalize().ok()?;
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        compiler.push(format!("{} {}", metadata.len(), modified.as_nanos()).into_bytes());
        compiler.push(path.into_os_string().into_encoded_bytes());
    }
    Some(Key::new(job.inputs().into_iter().chain([compiler])))
}
