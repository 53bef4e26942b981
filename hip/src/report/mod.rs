//! What ROCm this machine has, which GPUs, and why one cannot be used.
//!
//! `hip-doctor` prints a [`Report`]. An application can log one, to have it in bug reports:
//!
//! ```
//! let report = hip::Report::new();
//! log::info!("{report}");
//! for finding in &report.findings {
//!     println!("{:?}: {}", finding.cause, finding.message);
//! }
//! ```

mod diagnosis;
mod driver;
mod finding;
mod gpu;
mod library;
pub(crate) mod overrides;
mod remedies;
mod system;
mod topology;

use std::fmt;

use hip_sys::Library;

pub use self::finding::{Cause, Finding, Severity};
pub use self::gpu::GpuReport;
pub use self::library::LibraryReport;
pub(crate) use self::remedies::remedy_for;
use self::system::System;
pub use self::system::set_system_root;
use crate::device::Listing;

/// The libraries and GPUs of this machine, and what is wrong with them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Every part of ROCm, found or not, the runtime first.
    pub libraries: Vec<LibraryReport>,
    /// The GPUs that the runtime lists, in its order, then those that only the system knows.
    pub gpus: Vec<GpuReport>,
    /// The worst first, and among equals the most basic.
    pub findings: Vec<Finding>,
}

impl Report {
    /// Examines the machine. This starts the runtime, as [`Device::gpus`](crate::Device::gpus) does.
    #[expect(clippy::new_without_default, reason = "a default should not start a driver")]
    pub fn new() -> Self {
        let (listing, system) = (Listing::get(), System::read());
        let mut findings = diagnosis::diagnose(&system, Some(listing));
        findings.extend(library::findings());
        findings.sort_by_key(|finding| finding.severity);
        let libraries = library::all(&[Library::Hip, Library::Hiprtc, Library::Comgr]);
        Self { libraries, gpus: gpu::all(&system, Some(listing)), findings }
    }

    /// What can be known without loading any library, for a machine whose runtime crashes.
    pub fn without_runtime() -> Self {
        let system = System::read();
        Self {
            libraries: library::all(&[]),
            gpus: gpu::all(&system, None),
            findings: diagnosis::diagnose(&system, None),
        }
    }
}

/// Every finding about the GPUs in `listing`, the worst first.
pub(crate) fn findings_about(listing: &Listing) -> Vec<Finding> {
    diagnosis::diagnose(&System::read(), Some(listing))
}

/// A line for each library that was found and each GPU, and two for each finding.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = self.libraries.iter().filter(|library| library.path.is_some());
        let lines = (found.map(ToString::to_string))
            .chain(self.gpus.iter().map(ToString::to_string))
            .chain(self.findings.iter().map(ToString::to_string));
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
