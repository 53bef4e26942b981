//! `hip-doctor`, and the report behind it, as a user meets them.

mod command;
#[cfg(target_os = "linux")]
mod driver;
#[cfg(target_os = "linux")]
mod gpus;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod runtimes;

use std::process::Command;

use serde_json::Value;

const DOCTOR: &str = env!("CARGO_BIN_EXE_hip-doctor");

/// What one run with `--json` gave.
#[derive(Debug)]
struct Run {
    status: i32,
    json: Value,
}

impl Run {
    #[track_caller]
    fn of(command: &mut Command) -> Self {
        let output = command.arg("--json").output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        Self { status: output.status.code().unwrap(), json }
    }

    fn list(&self, name: &str) -> &[Value] {
        self.json[name].as_array().unwrap()
    }
}

#[track_caller]
fn assert_mentions(text: &str, words: &[&str]) {
    assert!(words.iter().all(|word| text.contains(word)), "{words:?} are not all in:\n{text}");
}
