//! Maintenance commands, run as `cargo xtask <command>`.

mod bindgen;
mod rocm;

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail, ensure};

const USAGE: &str = "usage:
  cargo xtask bindgen [folder]                      regenerate hip-sys and rocblas-sys, in place or there
  cargo xtask rocm <5|6|7>                          fetch that ROCm stack and print its root
  cargo xtask rocm <5|6|7> -- <cargo command>       run cargo with its programs on that stack
  cargo xtask rocm <5|6|7> --exec <program> [args]  run a built program on that stack";

fn main() -> Result<ExitCode> {
    let args: Vec<OsString> = std::env::args_os().skip(1).collect();
    match args.split_first() {
        Some((command, rest @ ([] | [_]))) if command == "bindgen" => {
            bindgen::main(rest.first().map(AsRef::as_ref))
        }
        Some((command, rest)) if command == "rocm" => rocm::main(rest),
        _ => bail!(USAGE),
    }
}

/// Runs a tool and returns what it printed. If it fails, the error holds its diagnostics.
fn output(command: &mut Command) -> Result<String> {
    let tool = command.get_program().to_owned();
    let output = command.output().with_context(|| format!("cannot start {}", tool.display()))?;
    ensure!(
        output.status.success(),
        "{command:?} failed ({}):\n{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}
