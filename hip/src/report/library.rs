//! The parts of ROCm in a report.

use std::fmt;
use std::path::PathBuf;

use hip_sys::{Attempt, Component, Library, Outcome, Version};

use super::{Cause, Finding, Severity, remedy_for};

/// One part of ROCm, and what came of the search for it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LibraryReport {
    /// The name that AMD gives it.
    pub name: String,
    /// Where it is, if it was found.
    pub path: Option<PathBuf>,
    /// The version that it reports, or else the one in its file's name.
    pub version: Option<Version>,
    /// Why it cannot be used. Parts that this crate never loads have no error, only no path.
    pub error: Option<hip_sys::Error>,
    /// Every file and place that was considered, for the libraries that this crate loads.
    pub attempts: Vec<Attempt>,
}

pub(super) fn all() -> Vec<LibraryReport> {
    let loaded = Library::ALL.map(|library| {
        let loaded = library.load();
        LibraryReport {
            name: library.to_string(),
            path: loaded.as_ref().ok().map(|loaded| loaded.path().to_owned()),
            version: loaded.as_ref().ok().map(|loaded| loaded.version()),
            error: loaded.err(),
            attempts: library.attempts().to_vec(),
        }
    });
    loaded.into_iter().chain(by_name()).collect()
}

/// The parts that are found without being loaded.
pub(super) fn by_name() -> Vec<LibraryReport> {
    let describe = |component: &Component| {
        let found = component.find();
        LibraryReport {
            name: component.to_string(),
            version: found.as_ref().and_then(|found| found.version),
            path: found.map(|found| found.path),
            error: None,
            attempts: Vec::new(),
        }
    };
    Component::ALL.iter().map(describe).collect()
}

/// What is worth knowing about the libraries, once there is a runtime.
pub(super) fn findings() -> Vec<Finding> {
    let Ok(runtime) = Library::Hip.load() else { return Vec::new() };
    let mut findings = Vec::new();
    if let Err(error) = Library::Hiprtc.load() {
        let message = format!("kernels cannot be compiled at run time: {error}");
        findings.push(Severity::Warning.of(Cause::NoCompiler, message, remedy_for(&error)));
    }

    let is_other = |attempt: &&Attempt| {
        !matches!(attempt.outcome, Outcome::Loaded | Outcome::Absent | Outcome::Relative)
    };
    let others: Vec<_> = Library::Hip.attempts().iter().filter(is_other).collect();
    if !others.is_empty() {
        let others = others.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        let (version, path) = (runtime.version(), runtime.path().display());
        let variable = if cfg!(windows) { "HIP_PATH" } else { "ROCM_PATH" };
        findings.push(Severity::Note.of(
            Cause::OtherInstalls,
            format!("HIP {version} at {path} is in use, and there are other runtimes: {others}"),
            format!("to use another, set {variable} to its folder"),
        ));
    }
    findings
}

impl fmt::Display for LibraryReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        if let Some(version) = self.version {
            write!(f, " {version}")?;
        }
        match (&self.path, &self.error) {
            (_, Some(error)) => write!(f, ": {error}"),
            (Some(path), None) => write!(f, ": {}", path.display()),
            (None, None) => f.write_str(": not found"),
        }
    }
}
