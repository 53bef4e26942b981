//! What the test suites share: the devices to run on, child processes, and the controls of the
//! virtual GPU.

mod isolated;
pub mod virtual_gpu;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::Write;
use std::process::Command;
use std::sync::{Mutex, Once};
use std::{env, thread};

use hip::Device;

pub use self::isolated::{Isolated, Outcome, isolated};

/// The ROCm stack that `cargo xtask rocm` runs this program on: 5, 6 or 7.
pub fn rocm() -> Option<u32> {
    env::var("HIP_TEST_ROCM").ok()?.parse().ok()
}

/// Every GPU, then the host. The first call says which they are.
///
/// # Panics
/// Under `cargo xtask rocm`, if there is no GPU.
pub fn devices() -> Vec<Device> {
    static ANNOUNCED: Once = Once::new();

    let gpus = match Device::gpus() {
        Ok(gpus) if !gpus.is_empty() => gpus,
        none if rocm().is_some() => panic!("a ROCm stack is in use, but has no GPU: {none:?}"),
        _ => &[],
    };
    let devices = [gpus, &[Device::host()]].concat();
    ANNOUNCED.call_once(|| {
        let names: Vec<_> = devices.iter().map(Device::to_string).collect();
        say(&format!("Testing on: {}", names.join("; ")));
    });
    devices
}

/// Every GPU. If there is none, says that the calling test does not run.
///
/// # Panics
/// Under `cargo xtask rocm`, if there is no GPU.
pub fn gpus() -> Vec<Device> {
    let mut gpus = devices();
    gpus.retain(|device| !device.is_host());
    if gpus.is_empty() {
        not_run("needs an AMD GPU");
    }
    gpus
}

/// Says, once, that the calling test or a part of it does not run here, and why.
pub fn not_run(reason: &str) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

    let line = format!("NOT RUN: {} {reason}", thread::current().name().unwrap_or("a test"));
    if SAID.lock().unwrap().insert(line.clone()) {
        say(&line);
    }
}

/// Writes past the test harness, which hides what a passing test prints.
fn say(line: &str) {
    let _ = std::io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// A command that starts another of this workspace's programs on the same ROCm stack.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let (Some(stack), Some(xtask)) = (rocm(), env::var_os("HIP_TEST_XTASK")) else {
        return Command::new(program);
    };
    let mut command = Command::new(xtask);
    command.args(["rocm", &stack.to_string(), "--exec"]).arg(program);
    command.env("HIP_TEST_ROCM", stack.to_string());
    command
}
