//! `cargo xtask bindgen`: regenerates hip-sys and rocblas-sys from AMD's headers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::output;
use crate::rocm::stack::Stack;

/// Runs the generator, which is a workspace of its own because it alone needs libclang.
pub fn main(destination: Option<&Path>) -> Result<ExitCode> {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    let build = xtask.join("../target/bindgen");
    let mut roots = Vec::new();
    for major in ["7", "6", "5"] {
        roots.push(Stack::named(major.as_ref())?.root()?);
    }
    roots.push(oldest_headers(&build.join("hip-5.2"))?);

    let status = Command::new(env!("CARGO"))
        .args(["run", "--quiet", "--locked", "--manifest-path"])
        .arg(xtask.join("bindgen/Cargo.toml"))
        .arg("--target-dir")
        .arg(build)
        .arg("--")
        .arg(destination.unwrap_or(&xtask.join("..")))
        .args(roots.iter().map(|root| root.join("usr/include")))
        .status()?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Unpacks the headers of HIP 5.2, the oldest runtime supported, which is Debian 12's.
fn oldest_headers(folder: &Path) -> Result<PathBuf> {
    let root = folder.join("root");
    if !root.exists() {
        fs::create_dir_all(folder)?;
        let mut download = Command::new("apt-get");
        output(download.args(["download", "libamdhip64-dev/bookworm"]).current_dir(folder))?;
        let package = fs::read_dir(folder)?.next().context("apt downloaded nothing")??.path();
        output(Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root))?;
    }
    Ok(root)
}
