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
    /// The version that it reports, or else the one in its file's name, where that is known.
    pub version: Option<Version>,
    /// Why it did not load. A part that was only looked for has no error, just no path.
    pub error: Option<hip_sys::Error>,
    /// Every file and place that was considered, for a library that was to be loaded.
    pub attempts: Vec<Attempt>,
}

impl LibraryReport {
    /// Loads a library, and describes it. A [`Report`](super::Report) only locates rocBLAS, which
    /// can take seconds to load.
    pub fn load(library: Library) -> Self {
        let loaded = library.load();
        Self {
            name: library.to_string(),
            path: library.locate(),
            version: loaded.as_ref().ok().map(|loaded| loaded.version()),
            error: loaded.err(),
            attempts: library.attempts().to_vec(),
        }
    }

    fn located(name: impl ToString, path: Option<PathBuf>, version: Option<Version>) -> Self {
        Self { name: name.to_string(), path, version, error: None, attempts: Vec::new() }
    }
}

/// Every part of ROCm. Those that are not among `to_load` are found by name.
pub(super) fn all(to_load: &[Library]) -> Vec<LibraryReport> {
    let libraries = Library::ALL.map(|library| match to_load.contains(&library) {
        true => LibraryReport::load(library),
        false => LibraryReport::located(library, library.locate(), None),
    });
    let components = Component::ALL.iter().map(|component| match component.find() {
        Some(found) => LibraryReport::located(component, Some(found.path), found.version),
        None => LibraryReport::located(component, None, None),
    });
    libraries.into_iter().chain(components).collect()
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
