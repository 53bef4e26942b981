//! One thing that is wrong with a machine, or worth knowing about it.

use std::fmt;

/// One thing that is wrong with a machine or worth knowing about it, and what to do.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// How much it matters.
    pub severity: Severity,
    /// Its class, for programs.
    pub cause: Cause,
    /// What was seen.
    pub message: String,
    /// What to do, with commands in backquotes.
    pub remedy: String,
}

/// How much a [`Finding`] matters. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// A GPU cannot be used.
    Error,
    /// A GPU can be used, but not for everything.
    Warning,
    /// Nothing is broken.
    Note,
}

/// The class of a [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// The machine has no AMD GPU.
    NoGpu,
    /// The HIP runtime is missing, or does not load.
    NoRuntime,
    /// The HIP runtime is too old or too new.
    UnsupportedRuntime,
    /// hiprtc or its compiler is missing.
    NoCompiler,
    /// There are other installs of ROCm than the one in use.
    OtherInstalls,
    /// The `amdgpu` kernel driver does not have the card, or has no compute support.
    NoKernelDriver,
    /// The user may not open a device file.
    NoPermission,
    /// A container, or a service's sandbox, was not given the device files.
    NoDeviceFiles,
    /// WSL2 lacks a part of its bridge to the Windows driver.
    NoWslBridge,
    /// An environment variable hides GPUs.
    Hidden,
    /// `HSA_OVERRIDE_GFX_VERSION` is malformed.
    InvalidOverride,
    /// `HSA_OVERRIDE_GFX_VERSION` names another family than the GPU's.
    ForeignOverride,
    /// `HSA_OVERRIDE_GFX_VERSION` is in effect, and harmless as far as can be told.
    Override,
    /// The kernel driver passed over a card that needs PCIe atomics.
    NoPcieAtomics,
    /// This release of ROCm no longer supports the GPU.
    DroppedByRuntime,
    /// The runtime does not list the GPU, for none of the other causes.
    NotListed,
}

impl Severity {
    pub(super) fn of(
        self,
        cause: Cause,
        message: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Finding {
        Finding { severity: self, cause, message: message.into(), remedy: remedy.into() }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}\nhelp: {}", self.severity, self.message, self.remedy)
    }
}
