//! A folder of stand-in installs, and the probe that is run on it.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

pub const ALL: &[&str] = &["amdhip64", "hiprtc", "amd_comgr", "rocblas"];
pub const RUNTIME: &[&str] = &["amdhip64"];

pub struct Machine {
    root: TempDir,
    variables: Vec<(&'static str, OsString)>,
}

impl Machine {
    pub fn new() -> Self {
        Self { root: TempDir::new().unwrap(), variables: Vec::new() }
    }

    pub fn path(&self, folder: &str) -> PathBuf {
        folder.split('/').fold(self.root.path().to_owned(), |path, name| path.join(name))
    }

    /// Copies stand-ins of a release into `folder`, and returns their paths.
    pub fn install(&self, folder: &str, release: &str, libraries: &[&str]) -> Vec<PathBuf> {
        let folder = self.path(folder);
        fs::create_dir_all(&folder).unwrap();
        let copy = |library: &&str| {
            let built = fs::read_dir(Path::new(env!("OUT_DIR")).join(release)).unwrap();
            let file = built.map(Result::unwrap).find(|file| {
                let name = file.file_name().into_string().unwrap();
                name.contains(library) && (name.contains(".so") || name.ends_with(".dll"))
            });
            let copy = folder.join(file.as_ref().unwrap().file_name());
            fs::copy(file.unwrap().path(), &copy).unwrap();
            copy
        };
        libraries.iter().map(copy).collect()
    }

    pub fn set(&mut self, name: &'static str, value: impl AsRef<OsStr>) {
        self.variables.push((name, value.as_ref().to_owned()));
    }

    /// The probe's answers when it searches these folders and no others.
    pub fn ask_in(&self, folders: &[&str], questions: &[&str]) -> Vec<String> {
        let folders = env::join_paths(folders.iter().map(|folder| self.path(folder))).unwrap();
        let only = format!("only={}", folders.display());
        self.ask(&[&[only.as_str()], questions].concat()).split_off(1)
    }

    /// The probe's answers. It must succeed, and print nothing else.
    pub fn ask(&self, questions: &[&str]) -> Vec<String> {
        let mut probe = Command::new(env!("CARGO_BIN_EXE_probe"));
        for name in ["HIP_VISIBLE_DEVICES", "ROCM_PATH", "HIP_PATH"] {
            probe.env_remove(name);
        }
        fs::write(self.path("log"), "").unwrap();
        probe.current_dir(self.root.path()).env("STAND_IN_LOG", self.path("log"));
        answers(probe.envs(self.variables.clone()), questions)
    }

    /// What the stand-ins did in the last run, in order.
    pub fn events(&self) -> Vec<String> {
        fs::read_to_string(self.path("log")).unwrap().lines().map(str::to_owned).collect()
    }
}

pub fn answers(probe: &mut Command, questions: &[&str]) -> Vec<String> {
    let output = probe.args(questions).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(text.lines().count(), questions.len(), "{text}");
    text.lines().map(str::to_owned).collect()
}

#[track_caller]
pub fn assert_has(answer: &str, parts: &[&str]) {
    for part in parts {
        assert!(answer.contains(part), "expected `{part}` in: {answer}");
    }
}
