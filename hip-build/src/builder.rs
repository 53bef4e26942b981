//! The settings, and the order of the work.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, process, thread};

use crate::error::{Error, Result};
use crate::signature::compact;
use crate::toolchain::{Toolchain, tracked_variable, write};
use crate::unit::Unit;
use crate::{read, rust};

/// Kernel files, and how to build them.
///
/// The result always holds each file's source, which hiprtc compiles for whichever GPU the
/// program meets. By default it also holds a native build for the host device.
///
/// ```no_run
/// hip_build::Build::new()
///     .files(["src/solver.hip", "src/reduce.hip"])
///     .include("include")
///     .define("TILE", "16")
///     .instantiate("sum_f32", "sum<float, 256>")
///     .arch("gfx1100")
///     .compile("kernels");
/// ```
///
/// | Environment variable | Effect |
/// |---|---|
/// | `CXX`, `CXXFLAGS` | The host compiler and its flags, as for the `cc` crate |
/// | `HIP_BUILD_HOST=0` | Acts as [`host(false)`](Self::host), for a target with no C++ compiler |
/// | `HIPCXX`, `HIPFLAGS` | The compiler for [`arch`](Self::arch), by default `hipcc`, and its flags |
#[derive(Clone, Debug, Default)]
pub struct Build {
    files: Vec<PathBuf>,
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) defines: Vec<(String, String)>,
    pub(crate) instances: Vec<(String, String)>,
    pub(crate) archs: Vec<String>,
    pub(crate) gpu_flags: Vec<String>,
    pub(crate) host_flags: Vec<String>,
    pub(crate) no_loops: bool,
    pub(crate) target: Option<String>,
    no_host: bool,
    out_dir: Option<PathBuf>,
}

impl Build {
    /// Starts with no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file of kernels. Each is compiled apart from the others, and has its own globals.
    pub fn file(&mut self, path: impl AsRef<Path>) -> &mut Self {
        self.files([path])
    }

    /// Adds several files.
    pub fn files(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> &mut Self {
        self.files.extend(paths.into_iter().map(|path| path.as_ref().to_owned()));
        self
    }

    /// Adds a folder in which to look for headers. Those that are used get embedded.
    pub fn include(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.includes.push(folder.as_ref().to_owned());
        self
    }

    /// Defines a macro in every file. A value of `None` means 1.
    pub fn define<'a>(&mut self, name: &str, value: impl Into<Option<&'a str>>) -> &mut Self {
        self.defines.push((name.to_owned(), value.into().unwrap_or("1").to_owned()));
        self
    }

    /// Makes an instance of a kernel template, such as `sum<float, 256>`, the kernel `name`.
    pub fn instantiate(&mut self, name: &str, instance: &str) -> &mut Self {
        self.instances.push((name.to_owned(), instance.to_owned()));
        self
    }

    /// Also embeds a code object for this GPU, such as `gfx1100`, `gfx90a:xnack-` or
    /// `gfx11-generic`, which then needs no compiler at run time. Building it takes hipcc or clang.
    pub fn arch(&mut self, arch: &str) -> &mut Self {
        self.archs.push(arch.to_owned());
        self
    }

    /// Adds an option for the GPU compilers: hiprtc, and the one that [`arch`](Self::arch) runs.
    pub fn gpu_flag(&mut self, flag: &str) -> &mut Self {
        self.gpu_flags.push(flag.to_owned());
        self
    }

    /// Adds an option for the host's C++ compiler.
    pub fn host_flag(&mut self, flag: &str) -> &mut Self {
        self.host_flags.push(flag.to_owned());
        self
    }

    /// Sets whether to build for the host device, which is the default. Without that build,
    /// kernels may use what only a GPU has, and loading them on the host is an error.
    pub fn host(&mut self, enabled: bool) -> &mut Self {
        self.no_host = !enabled;
        self
    }

    /// Sets whether the host build recasts kernels as loops over threads, which is the default.
    /// Without that, every barrier switches fibers: slower to run, quicker to compile, and easier
    /// to follow in a debugger.
    pub fn loops(&mut self, enabled: bool) -> &mut Self {
        self.no_loops = !enabled;
        self
    }

    /// Sets the output folder, in place of Cargo's `OUT_DIR`.
    pub fn out_dir(&mut self, folder: impl AsRef<Path>) -> &mut Self {
        self.out_dir = Some(folder.as_ref().to_owned());
        self
    }

    /// Sets the Rust target to build for, in place of Cargo's `TARGET`.
    pub fn target(&mut self, triple: &str) -> &mut Self {
        self.target = Some(triple.to_owned());
        self
    }

    /// Builds the kernels for `hip::include_kernels!(name)`. On failure, prints why and exits.
    pub fn compile(&self, name: &str) {
        if let Err(error) = self.try_compile(name) {
            eprintln!("error: {error}");
            process::exit(1);
        }
    }

    /// Builds the kernels for `hip::include_kernels!(name)`.
    ///
    /// # Errors
    ///
    /// If a file is unreadable or does not compile, or a kernel takes a type that Rust cannot pass.
    pub fn try_compile(&self, name: &str) -> Result<()> {
        self.check(name)?;
        let out_dir = (self.out_dir.clone().or_else(|| env::var_os("OUT_DIR").map(PathBuf::from)))
            .ok_or_else(|| Error::new("OUT_DIR is not set: call this from a build script"))?;
        let out_dir =
            std::path::absolute(&out_dir).map_err(|cause| Error::io("find", &out_dir, &cause))?;
        let folder = out_dir.join(format!("{name}.hip-build"));
        let native = !self.no_host && tracked_variable("HIP_BUILD_HOST").is_none_or(|on| on != "0");
        let toolchain = Toolchain::new(self, &folder, native)?;

        // Two crates, or two versions of one, may use the same name in one program.
        let mut hasher = DefaultHasher::new();
        out_dir.hash(&mut hasher);
        let library = format!("hip_{name}_{:016x}", hasher.finish());

        let units = in_parallel(self.files.len(), |index| {
            let (symbol, folder) = (format!("{library}_{index}"), folder.join(index.to_string()));
            Unit::build(self, &toolchain, &self.files[index], &folder, symbol)
        })?;
        self.check_kernels(&units)?;
        if native {
            toolchain.archive(units.iter().flat_map(|unit| &unit.object), &library)?;
        }
        let code = rust::generate(&units, &library, &self.gpu_flags)?;
        write(&out_dir.join(format!("{name}.rs")), code)
    }

    fn check(&self, name: &str) -> Result<()> {
        let instances = self.instances.iter().map(|(name, _)| name.as_str());
        let macros = self.defines.iter().map(|(name, _)| name.split('(').next().unwrap_or(name));
        let mut names = instances.chain(macros).chain([name]);
        if let Some(name) = names.find(|name| !rust::is_identifier(name)) {
            return Err(Error::new(format!("{name:?} is not an identifier")));
        }
        let mut texts = self.defines.iter().chain(&self.instances).flat_map(|(a, b)| [a, b]);
        if let Some(text) = texts.find(|text| text.contains(['\n', '\r']) || text.ends_with('\\')) {
            return Err(Error::new(format!("{text:?} must be one whole line")));
        }
        Ok(())
    }

    fn check_kernels(&self, units: &[Unit]) -> Result<()> {
        let kernels = || units.iter().flat_map(|unit| &unit.kernels);
        for (name, instance) in &self.instances {
            if !kernels()
                .any(|kernel| kernel.field == *name && kernel.expression == compact(instance))
            {
                return Err(Error::new(format!("no file has a kernel template for `{instance}`")));
            }
        }
        if kernels().next().is_none() {
            return Err(Error::new("there are no kernels to build").help(
                "add a file that defines a `__global__` function, \
                 and name each instance of a template with `Build::instantiate`",
            ));
        }
        Ok(())
    }
}

/// Runs `task` for each index, on as many threads as Cargo allows.
fn in_parallel<T: Send>(count: usize, task: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<T>> {
    let jobs = env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1);
    let next = AtomicUsize::new(0);
    let work = || {
        let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        claims.take_while(|&index| index < count).map(|index| (index, task(index))).collect()
    };
    let mut results: Vec<(usize, Result<T>)> = Vec::new();
    thread::scope(|scope| {
        let start =
            |_| thread::Builder::new().stack_size(read::STACK_BYTES).spawn_scoped(scope, work);
        for worker in (0..count.min(jobs).max(1)).map(start).collect::<Vec<_>>() {
            let worker =
                worker.map_err(|cause| Error::new(format!("cannot start a thread: {cause}")))?;
            let done: Vec<_> =
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            results.extend(done);
        }
        Ok(())
    })?;
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
