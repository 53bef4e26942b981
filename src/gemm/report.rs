//! The results of a run, in the form that every output is made from.

use std::fmt;

use serde::Serialize;

use super::problem::Problem;
use crate::Result;
use crate::timing::Timing;

pub(super) const VIRTUAL_WARNING: &str =
    "A virtual GPU is an interpreter on the CPU. Its figures say nothing about AMD hardware.";

pub(super) struct Report {
    pub entrants: Vec<Entrant>,
    pub notes: Vec<String>,
    /// Those of one problem are together, and so are those of one type.
    pub records: Vec<Record>,
}

/// An engine on a device.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Entrant {
    /// `CPU`, or `GPU` and its number.
    pub device: String,
    pub device_name: String,
    #[serde(rename = "virtual")]
    pub is_virtual: bool,
    pub architecture: String,
    pub compute_units: u32,
    pub hip_version: Option<String>,
    pub engine: String,
    pub engine_version: String,
    #[serde(skip)]
    pub is_peer: bool,
}

pub(super) struct Record {
    pub problem: Problem,
    /// A position in [`Report::entrants`].
    pub entrant: usize,
    pub outcome: Outcome,
}

#[derive(Clone, Debug)]
pub(super) enum Outcome {
    /// Only a right result has figures. They are in seconds.
    Verified {
        cold: f64,
        warm: Timing,
    },
    /// The engine does not offer this product.
    Skipped(String),
    Failed(String),
}

impl Report {
    pub fn has_virtual_gpu(&self) -> bool {
        self.entrants.iter().any(|entrant| entrant.is_virtual)
    }

    /// How many times as fast as the peer a record of the same device is.
    pub fn ratio(&self, record: &Record) -> Option<f64> {
        let ours = &self.entrants[record.entrant];
        let is_peer = |other: &&Record| {
            let theirs = &self.entrants[other.entrant];
            other.problem == record.problem && theirs.is_peer && theirs.device == ours.device
        };
        let peer = self.records.iter().find(is_peer).filter(|_| !ours.is_peer)?;
        Some(record.gflops()? / peer.gflops()?)
    }

    pub fn verdict(&self) -> Result<()> {
        match self.records.iter().filter(|each| matches!(each.outcome, Outcome::Failed(_))).count()
        {
            0 => Ok(()),
            failed => Err(format!("{failed} of {} measurements failed", self.records.len()).into()),
        }
    }
}

impl Entrant {
    /// The device, in a word or three.
    pub fn place(&self) -> String {
        if self.is_virtual { format!("virtual {}", self.device) } else { self.device.clone() }
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { device_name, architecture, compute_units, engine, engine_version, .. } = self;
        write!(f, "{}, {engine} {engine_version}: {device_name} ({architecture}, ", self.place())?;
        match &self.hip_version {
            Some(version) => write!(f, "{compute_units} compute units, HIP {version})"),
            None => write!(f, "{compute_units} threads)"),
        }
    }
}

impl Record {
    pub fn warm(&self) -> Option<Timing> {
        match self.outcome {
            Outcome::Verified { warm, .. } => Some(warm),
            Outcome::Skipped(_) | Outcome::Failed(_) => None,
        }
    }

    pub fn gflops(&self) -> Option<f64> {
        Some(self.problem.shape.gflops(self.warm()?.median))
    }
}

impl Outcome {
    pub fn status(&self) -> &'static str {
        match self {
            Self::Verified { .. } => "verified",
            Self::Skipped(_) => "skipped",
            Self::Failed(_) => "failed",
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Verified { .. } => None,
            Self::Skipped(why) | Self::Failed(why) => Some(why),
        }
    }
}

/// `text` on one line, with nothing that a terminal would obey or XML would refuse.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
