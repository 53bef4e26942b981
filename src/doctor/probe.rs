//! What a child process does, and how it tells its parent.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Subcommand;
use hip::report::LibraryReport;
use hip::sys::Library;
use hip::{Device, Report};
use serde::{Deserialize, Serialize};

use super::Result;
use super::checks::CheckKind;
use super::survey::Survey;

/// Starts each message, since AMD's libraries write to standard output too.
pub const MARKER: &str = "@hip-doctor ";

#[derive(Subcommand)]
pub enum Probe {
    /// The whole survey.
    Everything,
    /// A survey that loads no library.
    Files,
    /// One check of one GPU, or of the host.
    Check { kind: CheckKind, gpu: Option<u32> },
}

#[derive(Serialize, Deserialize)]
pub enum Message<T> {
    /// What the child is about to do, as in "it hung while ...".
    Step(String),
    Answer(T),
}

fn send<T: Serialize>(message: &Message<T>) -> io::Result<()> {
    let line = format!("{MARKER}{}\n", serde_json::to_string(message)?);
    io::stdout().write_all(line.as_bytes())
}

fn step(what: String) -> io::Result<()> {
    send(&Message::<()>::Step(what))
}

impl Probe {
    /// The subcommand that asks a child for this.
    pub(super) fn arguments(&self) -> Vec<String> {
        match self {
            Self::Everything => vec!["everything".to_owned()],
            Self::Files => vec!["files".to_owned()],
            Self::Check { kind, gpu } => {
                let words = ["check".to_owned(), kind.to_string().to_lowercase()];
                words.into_iter().chain(gpu.map(|ordinal| ordinal.to_string())).collect()
            }
        }
    }

    /// Does the work, in the child.
    pub fn serve(self, system_root: Option<PathBuf>) -> Result<ExitCode> {
        if let Some(root) = system_root {
            hip::report::set_system_root(root)?;
        }
        match self {
            Self::Everything => {
                step("starting the HIP runtime".to_owned())?;
                let _ = Library::Hip.load();
                step("listing the GPUs".to_owned())?;
                Device::all();
                step("loading hiprtc, and opening the GPUs' device files".to_owned())?;
                let mut report = Report::new();
                step("loading rocBLAS".to_owned())?;
                let rocblas = LibraryReport::load(Library::Rocblas);
                if let Some(located) = report.libraries.iter_mut().find(|l| l.name == rocblas.name)
                {
                    *located = rocblas;
                }
                send(&Message::Answer(Survey::from(report)))?;
            }
            Self::Files => {
                step("opening the GPUs' device files".to_owned())?;
                send(&Message::Answer(Survey::from(Report::without_runtime())))?;
            }
            Self::Check { kind, gpu } => {
                let device = match gpu {
                    None => Device::host(),
                    Some(ordinal) => {
                        step("listing the GPUs".to_owned())?;
                        let mut gpus = Device::gpus()?.iter().copied();
                        let gpu = gpus.find(|gpu| gpu.properties().ordinal == Some(ordinal));
                        gpu.ok_or_else(|| format!("GPU {ordinal} has gone"))?
                    }
                };
                step(format!("running the {kind} check on {device}"))?;
                send(&Message::Answer(kind.run(device)))?;
            }
        }
        step("exiting".to_owned())?;
        Ok(ExitCode::SUCCESS)
    }
}
