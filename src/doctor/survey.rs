//! [`hip::Report`] with what rocBLAS and the checks add, in the form that `--json` prints.

use hip::report::{GpuReport, LibraryReport, Severity};
use hip::{Properties, Report};
use rocblas::Coverage;
use serde::{Deserialize, Serialize};

use super::checks::Check;

#[derive(Serialize, Deserialize)]
pub struct Survey {
    pub libraries: Vec<Library>,
    /// The GPUs, then the host.
    pub devices: Vec<Device>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize, Deserialize)]
pub struct Library {
    pub name: String,
    pub version: Option<String>,
    pub path: Option<String>,
    pub error: Option<String>,
    pub attempts: Vec<Attempt>,
}

#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub path: String,
    pub origin: String,
    pub outcome: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Device {
    pub host: bool,
    /// HIP's number for a GPU that it lists.
    pub ordinal: Option<u32>,
    pub name: Option<String>,
    pub usable: bool,
    pub best: bool,
    pub pci_address: Option<String>,
    pub reported_target: Option<String>,
    pub real_target: Option<String>,
    /// Major, minor and patch.
    pub runtime_version: Option<[u32; 3]>,
    pub wavefront_size: Option<u32>,
    pub compute_units: Option<u32>,
    pub memory_bytes: Option<usize>,
    pub integrated: Option<bool>,
    /// rocBLAS's kernels for it: `tuned`, `generic` or `none`.
    pub rocblas: Option<String>,
    pub checks: Vec<Check>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub severity: String,
    pub cause: String,
    pub message: String,
    pub remedy: String,
}

impl Survey {
    /// All that is known when no probe survives.
    pub fn of_host(findings: Vec<Finding>) -> Self {
        Self { libraries: Vec::new(), devices: vec![Device::host(true)], findings }
    }

    /// Puts the worst first, otherwise keeping the order, and drops repeats.
    pub fn tidy_findings(&mut self) {
        let order = [Severity::Error, Severity::Warning, Severity::Note].map(|s| s.to_string());
        self.findings.sort_by_key(|finding| order.iter().position(|s| *s == finding.severity));
        self.findings.dedup();
    }

    /// The GPUs that can be used.
    pub fn gpus(&self) -> impl Iterator<Item = &Device> {
        self.devices.iter().filter(|device| device.usable && !device.host)
    }
}

impl From<Report> for Survey {
    fn from(report: Report) -> Self {
        let mut findings: Vec<_> = report.findings.into_iter().map(Finding::from).collect();
        let mut devices = Vec::new();
        for gpu in &report.gpus {
            let (rocblas, finding) = gpu.device.map(rocblas_kernels).unzip();
            findings.extend(finding.flatten());
            devices.push(Device { rocblas: rocblas.map(str::to_owned), ..Device::from(gpu) });
        }
        devices.push(Device::host(!report.gpus.iter().any(|gpu| gpu.is_best)));
        let libraries = report.libraries.into_iter().map(Library::from).collect();
        Self { libraries, devices, findings }
    }
}

fn rocblas_kernels(gpu: hip::Device) -> (&'static str, Option<Finding>) {
    let warning = |cause: &str, message, remedy| {
        Some(Finding { severity: "warning".to_owned(), cause: cause.to_owned(), message, remedy })
    };
    match Coverage::of(gpu) {
        Coverage::Tuned => ("tuned", None),
        coverage @ Coverage::Generic => {
            let message = format!("for {gpu}, rocBLAS has {coverage}");
            let remedy = "`hip-doctor gemm` compares them with the built-in kernel".to_owned();
            ("generic", warning("GenericRocblasKernels", message, remedy))
        }
        Coverage::None(why) => {
            let message = format!("GEMM on {gpu} uses the built-in kernel: {}", why.message());
            let remedy = why.remedy().unwrap_or("install a rocBLAS that is built for this GPU");
            ("none", warning("NoRocblasKernels", message, remedy.to_owned()))
        }
    }
}

impl From<LibraryReport> for Library {
    fn from(library: LibraryReport) -> Self {
        let attempts = library.attempts.iter().map(|attempt| Attempt {
            path: attempt.path.display().to_string(),
            origin: attempt.origin.to_string(),
            outcome: attempt.outcome.to_string(),
        });
        Self {
            attempts: attempts.collect(),
            name: library.name,
            version: library.version.map(|version| version.to_string()),
            path: library.path.map(|path| path.display().to_string()),
            error: library.error.map(|error| error.to_string()),
        }
    }
}

impl Device {
    fn host(best: bool) -> Self {
        let described = Self::from(hip::Device::host().properties());
        Self { host: true, usable: true, best, integrated: None, ..described }
    }

    /// How the tables refer to it.
    pub fn label(&self) -> String {
        match self.ordinal {
            Some(ordinal) => format!("GPU {ordinal}"),
            None if self.host => "host".to_owned(),
            None => "GPU".to_owned(),
        }
    }
}

impl From<&Properties> for Device {
    fn from(properties: &Properties) -> Self {
        Self {
            ordinal: properties.ordinal,
            name: Some(properties.name.clone()),
            reported_target: properties.target.as_ref().map(ToString::to_string),
            runtime_version: properties.runtime_version.map(|v| [v.major, v.minor, v.patch]),
            wavefront_size: Some(properties.wavefront_size),
            compute_units: Some(properties.compute_units),
            memory_bytes: Some(properties.total_memory),
            integrated: Some(properties.integrated),
            ..Self::default()
        }
    }
}

impl From<&GpuReport> for Device {
    fn from(gpu: &GpuReport) -> Self {
        Self {
            usable: gpu.device.is_some(),
            best: gpu.is_best,
            pci_address: Some(gpu.pci_address.clone()),
            real_target: gpu.real_target.as_ref().map(ToString::to_string),
            ..gpu.properties.as_ref().map(Self::from).unwrap_or_default()
        }
    }
}

impl From<hip::report::Finding> for Finding {
    fn from(finding: hip::report::Finding) -> Self {
        Self {
            severity: finding.severity.to_string(),
            cause: format!("{:?}", finding.cause),
            message: finding.message,
            remedy: finding.remedy,
        }
    }
}
