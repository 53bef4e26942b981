//! `cargo xtask rocm`: runs programs on one of AMD's real ROCm stacks, over the virtual GPU.
//!
//! A stack needs its own C library, and so its own dynamic loader. Cargo builds as usual, and its
//! runner starts a copy of each program that names that loader and the stack's library folders.
//! Unlike `ld.so program` or `LD_LIBRARY_PATH`, this leaves `current_exe` working and the
//! system's tools untouched, and changing stack rebuilds nothing.

pub mod stack;

use std::ffi::OsString;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::{self, Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use self::stack::{LIBRARIES, Stack};
use crate::{USAGE, output};

/// The name under which HIP asks for AMD's HSA runtime.
const HSA_RUNTIME: &str = "libhsa-runtime64.so.1";

pub fn main(args: &[OsString]) -> Result<ExitCode> {
    let Some((name, args)) = args.split_first() else { bail!(USAGE) };
    let stack = Stack::named(name)?;
    let root = stack.root()?;
    let xtask = env::current_exe()?;
    let virtual_gpu = xtask.with_file_name("virtual-gpu");

    let mut command = match args {
        [] => {
            println!("{}", root.display());
            return Ok(ExitCode::SUCCESS);
        }
        [mode, args @ ..] if mode == "--" => {
            build_virtual_gpu(&virtual_gpu)?;
            let runner = format!("[{xtask:?}, 'rocm', '{}', '--exec']", stack.major);
            let mut cargo = cargo();
            cargo.arg("--config").arg(format!("target.'cfg(unix)'.runner = {runner}")).args(args);
            cargo
        }
        [mode, program, args @ ..] if mode == "--exec" => {
            // As cargo's runner, or below it, this finds the virtual GPU already built.
            if env::var_os("HIP_TEST_ROCM").is_none() {
                build_virtual_gpu(&virtual_gpu)?;
            }
            let mut program = Command::new(relink(program.as_ref(), &root, &virtual_gpu)?);
            program.args(args);
            program
        }
        _ => bail!(USAGE),
    };
    command
        .env("HIP_TEST_ROCM", stack.major.to_string())
        .env("HIP_TEST_ROCM_ROOT", root)
        .env("HIP_TEST_XTASK", xtask);
    become_process(command)
}

/// Cargo, without the variables that describe this package: build scripts that watch them would
/// run again.
fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(name);
        }
    }
    cargo
}

/// Builds the virtual GPU and leaves it in `folder` under the HSA runtime's name.
fn build_virtual_gpu(folder: &Path) -> Result<()> {
    let built = cargo().args(["build", "--quiet", "--package", "virtual-gpu"]).status()?;
    ensure!(built.success(), "cannot build the virtual GPU");
    let library = folder.with_file_name("libvirtual_gpu.so");
    refresh(&library, &folder.join(HSA_RUNTIME), |copy| Ok(fs::copy(&library, copy).map(drop)?))
}

/// A copy of `program` that runs on the stack at `root`.
fn relink(program: &Path, root: &Path, virtual_gpu: &Path) -> Result<PathBuf> {
    let name = program.file_name().context("the program's path has no file name")?;
    // A copy holds both paths, so it serves only while neither has moved.
    let paths = BuildHasherDefault::<DefaultHasher>::new().hash_one((root, virtual_gpu));
    let copy = program.with_file_name(format!("rocm-{:08x}", paths as u32)).join(name);
    let libraries = root.join(LIBRARIES);
    // Debian selects a BLAS and a LAPACK with links that only installing would make.
    let folders = [virtual_gpu, &libraries, &libraries.join("blas"), &libraries.join("lapack")];
    refresh(program, &copy, |copy| {
        let mut patchelf = Command::new("patchelf");
        patchelf.arg("--set-interpreter").arg(libraries.join("ld-linux-x86-64.so.2"));
        // DT_RPATH, unlike DT_RUNPATH, also serves the libraries' own dependencies.
        patchelf.args(["--force-rpath", "--set-rpath"]).arg(env::join_paths(folders)?);
        output(patchelf.arg("--output").arg(copy).arg(program))?;
        Ok(fs::set_permissions(copy, fs::metadata(program)?.permissions())?)
    })?;
    Ok(copy)
}

/// Derives `target` from `source` unless that is done already. Concurrent runs never see half of
/// a file.
fn refresh(source: &Path, target: &Path, derive: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let modified = |path| fs::metadata(path).and_then(|file| file.modified());
    let stamp = modified(source).with_context(|| format!("cannot read {}", source.display()))?;
    if modified(target).is_ok_and(|derived| derived == stamp) {
        return Ok(());
    }
    fs::create_dir_all(target.parent().expect("the target is in a folder"))?;
    let partial = target.with_added_extension(process::id().to_string());
    derive(&partial)?;
    fs::File::open(&partial)?.set_modified(stamp)?;
    Ok(fs::rename(partial, target)?)
}

/// Replaces this process, so that signals and the exit status are the command's own.
#[cfg(unix)]
fn become_process(mut command: Command) -> Result<ExitCode> {
    let error = std::os::unix::process::CommandExt::exec(&mut command);
    Err(error).with_context(|| format!("cannot start {}", command.get_program().display()))
}

#[cfg(not(unix))]
fn become_process(_: Command) -> Result<ExitCode> {
    bail!("the ROCm stacks run only on Linux")
}
