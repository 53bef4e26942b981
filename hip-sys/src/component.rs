//! The parts of ROCm that this crate finds but never opens.

use std::path::{Path, PathBuf};
use std::{env, fmt};

use crate::discovery::{self, expand};
use crate::{Version, loader, os};

/// Where LLVM is, from a library folder or from the root above it.
const LLVM_ROOTS: [&str; 5] = ["", "llvm", "lib/llvm", "rocm/llvm", "lib/llvm-*"];

/// A part of ROCm whose presence can be asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Component {
    /// The layer between HIP and the Linux driver, `hsa-runtime64`. Windows has none.
    Hsa,
    /// GEMM with fused operations.
    HipBlasLt,
    /// Dense factorisations.
    RocSolver,
    /// Sparse linear algebra.
    RocSparse,
    /// Random numbers.
    RocRand,
    /// Fourier transforms.
    RocFft,
    /// Iterative sparse solvers.
    RocAlution,
    /// Deep-learning primitives.
    MiOpen,
    /// Collective communication.
    Rccl,
    /// LLVM's linker, which compiling kernels ahead of time needs.
    Lld,
    /// The bitcode of the maths functions that kernels call.
    DeviceLibraries,
}

/// Where a [`Component`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Found {
    /// The file; for the device libraries, their folder.
    pub path: PathBuf,
    /// The version in a library's file name.
    pub version: Option<Version>,
}

impl Component {
    /// Every component.
    pub const ALL: &[Self] = &[
        Self::Hsa,
        Self::HipBlasLt,
        Self::RocSolver,
        Self::RocSparse,
        Self::RocRand,
        Self::RocFft,
        Self::RocAlution,
        Self::MiOpen,
        Self::Rccl,
        Self::Lld,
        Self::DeviceLibraries,
    ];

    /// Looks for it by name, and loads nothing.
    ///
    /// A copy that is in the process comes first, then the install of the runtime, if that is
    /// loaded, then the other places of the search.
    pub fn find(self) -> Option<Found> {
        match self {
            Self::Hsa => library("hsa-runtime64"),
            Self::MiOpen => library(self.name()),
            Self::Lld => lld().map(|path| Found { path, version: None }),
            Self::DeviceLibraries => device_libraries().map(|path| Found { path, version: None }),
            _ => library(&self.name().to_ascii_lowercase()),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Hsa => "HSA",
            Self::HipBlasLt => "hipBLASLt",
            Self::RocSolver => "rocSOLVER",
            Self::RocSparse => "rocSPARSE",
            Self::RocRand => "rocRAND",
            Self::RocFft => "rocFFT",
            Self::RocAlution => "rocALUTION",
            Self::MiOpen => "MIOpen",
            Self::Rccl => "RCCL",
            Self::Lld => "lld",
            Self::DeviceLibraries => "device libraries",
        }
    }
}

impl fmt::Display for Component {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

fn library(stem: &str) -> Option<Found> {
    let installs = discovery::installs();
    let present = installs.among(&os::loaded_libraries(), stem).into_iter();
    let installed = installs.folders(loader::runtime());
    let installed = installed.flat_map(|folder| folder.files(installs.platform, stem));
    let (path, numbers) = (present.map(|file| (file.path, file.numbers)))
        .chain(installed.map(|file| (file.path, file.numbers)))
        .next()?;
    Some(Found { path, version: Version::from_numbers(&numbers) })
}

fn lld() -> Option<PathBuf> {
    let program = format!("ld.lld{}", env::consts::EXE_SUFFIX);
    in_llvm(&[&format!("bin/{program}")]).or_else(|| {
        let path = env::var_os("PATH")?;
        let mut programs = env::split_paths(&path).map(|folder| folder.join(&program));
        programs.find(|program| program.is_absolute() && program.exists())
    })
}

fn device_libraries() -> Option<PathBuf> {
    let file = in_llvm(&[
        "amdgcn/bitcode/ocml.bc",
        "lib/clang/*/amdgcn/bitcode/ocml.bc",
        "lib/clang/*/lib/amdgcn/bitcode/ocml.bc",
    ])?;
    file.parent().map(Path::to_owned)
}

/// The first match for one of `patterns` under an LLVM of any install.
fn in_llvm(patterns: &[&str]) -> Option<PathBuf> {
    let folders = discovery::installs().folders(loader::runtime());
    // Debian's library folder is two levels below its root.
    let depth =
        |folder: &Path| if folder.to_string_lossy().ends_with("-linux-gnu") { 3 } else { 2 };
    let bases = folders.flat_map(|folder| folder.path.ancestors().take(depth(&folder.path)));
    let roots = bases.flat_map(|base| LLVM_ROOTS.iter().flat_map(|root| expand(base, root)));
    roots.flat_map(|root| patterns.iter().flat_map(move |pattern| expand(&root, pattern))).next()
}
