//! The host's C++ compiler, and the headers that it is given.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Build;
use crate::error::{Error, Result};

macro_rules! headers {
    ($($name:literal)*) => {
        [$((concat!("hip_host/", $name), include_str!(concat!("../include/hip_host/", $name)))),*]
    };
}

const HEADERS: &[(&str, &str)] = &headers!(
    "assert.h" "atomic.h" "bits.h" "block.h" "collective.h" "entry.h" "half.h" "loops.h" "maths.h"
    "runtime.h" "vector.h" "wavefront.h"
);

/// HIP's headers whose contents hip_host/runtime.h has already declared.
const COVERED: &[&str] = &[
    "hip/device_functions.h",
    "hip/hip_bf16.h",
    "hip/hip_fp16.h",
    "hip/hip_runtime.h",
    "hip/hip_vector_types.h",
    "hip/math_functions.h",
];

/// Signed `char` and fused multiply-add are what a GPU has. Maths neither traps nor sets `errno`
/// there, and a loop that might do either does not vectorise.
const UNIX_FLAGS: &str = "-std=c++17 -w -fsigned-char -ffp-contract=fast -fno-math-errno \
    -fno-trapping-math -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-lto";
/// Kernels pun types in ways that clang, which compiles them for a GPU, lets pass.
const GCC_FLAGS: &str = "-fno-strict-aliasing -fmax-errors=10 \
    --param=vect-max-version-for-alias-checks=64 --param=max-completely-peel-times=32";
const CLANG_FLAGS: &str = "-fdeclspec";
const MSVC_FLAGS: &str = "/std:c++17 /permissive- /utf-8 /w /GR- /Zc:threadSafeInit-";

pub(crate) struct Toolchain {
    /// Whether this builds for the target. If not, it is the build machine's, and only reads.
    pub native: bool,
    compiler: cc::Tool,
    settings: cc::Build,
    folder: PathBuf,
}

impl Toolchain {
    pub fn new(build: &Build, folder: &Path, native: bool) -> Result<Self> {
        let include = folder.join("include");
        let covered = COVERED.iter().map(|&name| (name, ""));
        let asserts = ["assert.h", "cassert"].map(|name| (name, "#include <hip_host/assert.h>\n"));
        for (name, text) in HEADERS.iter().copied().chain(covered).chain(asserts) {
            write(&include.join(name), text)?;
        }

        let machine = env::var("HOST").ok();
        let target = build.target.clone().or_else(|| env::var("TARGET").ok());
        let mut settings = cc::Build::new();
        if let Some(machine) = machine.as_ref().or(target.as_ref()) {
            settings.host(machine).target(target.as_ref().filter(|_| native).unwrap_or(machine));
        }
        // Optimised in every profile: an unoptimised kernel is a hundred times slower.
        settings.cpp(true).opt_level(3).debug(false).warnings(false).inherit_rustflags(false);
        settings.out_dir(folder).include(include).cpp_link_stdlib(None);
        let compiler = settings.try_get_compiler().map_err(from_cc)?;
        let flags = match (compiler.is_like_msvc(), compiler.is_like_clang()) {
            (true, _) if compiler.is_like_clang_cl() => [MSVC_FLAGS, ""],
            (true, _) => [MSVC_FLAGS, "/Zc:preprocessor"],
            (false, true) => [UNIX_FLAGS, CLANG_FLAGS],
            (false, false) => [UNIX_FLAGS, GCC_FLAGS],
        };
        settings.cargo_metadata(false).flags(flags.iter().flat_map(|set| set.split_whitespace()));
        // So that a large frame cannot step over a fiber's guard page. Windows always probes.
        if native && target.is_some_and(|triple| triple.contains("linux")) {
            settings.flag("-fstack-clash-protection");
        }
        let compiler = settings.flags(&build.host_flags).try_get_compiler().map_err(from_cc)?;
        Ok(Self { native, compiler, settings, folder: folder.to_owned() })
    }

    /// Expands the includes and macros of `source`, looking for headers in `first` too.
    pub fn preprocess(&self, source: &Path, first: &Path) -> Result<String> {
        let mut command = self.compiler.to_command();
        let missing = "install a C++ compiler or name one in CXX; \
            to build for a target that has none, set HIP_BUILD_HOST=0";
        let text = run(command.arg("-I").arg(first).arg("-E").arg(source), missing)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    /// Compiles `code` to the object file `path`, and returns that file's bytes.
    pub fn compile(&self, code: &str, path: &Path) -> Result<Vec<u8>> {
        let mut output = OsString::from(if self.compiler.is_like_msvc() { "/Fo" } else { "-o" });
        output.push(path);
        self.run_on(code, path, &output)?;
        fs::read(path).map_err(|cause| Error::io("read", path, &cause))
    }

    /// Finds the errors that compiling `code` to `path` would, in much less time.
    pub fn check(&self, code: &str, path: &Path) -> Result<()> {
        let option = if self.compiler.is_like_msvc() { "/Zs" } else { "-fsyntax-only" };
        self.run_on(code, path, option.as_ref())
    }

    fn run_on(&self, code: &str, object: &Path, option: &OsStr) -> Result<()> {
        let source = object.with_extension("cpp");
        write(&source, code)?;
        run(self.compiler.to_command().arg("-c").arg(source).arg(option), "check CXX").map(drop)
    }

    /// Makes the static library that the generated Rust links.
    pub fn archive<'a>(
        &self,
        objects: impl Iterator<Item = &'a PathBuf>,
        name: &str,
    ) -> Result<()> {
        self.settings.clone().objects(objects).try_compile(name).map_err(from_cc)?;
        println!("cargo::rustc-link-search=native={}", self.folder.display());
        Ok(())
    }

    /// A directive that places the next line in `file`, as the compiler quoted it.
    pub fn system_marker(&self, line: usize, file: &str) -> String {
        if self.compiler.is_like_msvc() {
            format!("#line {line} \"{file}\"\n")
        } else {
            // The 3 grants a system header its liberties.
            format!("# {line} \"{file}\" 3\n")
        }
    }
}

fn from_cc(error: cc::Error) -> Error {
    Error::new(error.to_string())
}

/// Runs a compiler and returns its output. `missing` is the advice if it does not start.
pub(crate) fn run(command: &mut Command, missing: &str) -> Result<Vec<u8>> {
    let program = PathBuf::from(command.get_program());
    let output =
        command.output().map_err(|cause| Error::io("run", &program, &cause).help(missing))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    // MSVC writes its messages to standard output, except when it only preprocesses.
    let log = if output.stderr.is_empty() { output.stdout } else { output.stderr };
    Err(Error::new(format!("{} failed:\n{}", program.display(), String::from_utf8_lossy(&log))))
}

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all);
    written
        .and_then(|()| fs::write(path, contents))
        .map_err(|cause| Error::io("write", path, &cause))
}

/// Reads an environment variable, and has Cargo build again when it changes.
pub(crate) fn tracked_variable(name: &str) -> Option<OsString> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name)
}
