//! What a library's file name says about it.

use crate::{Library, Version};

/// Whose naming and layout rules apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Platform {
    Linux,
    Windows,
}

impl Platform {
    /// The version numbers in `name`, if it is a file of the library `stem`: `libhiprtc.so.6.4.1`,
    /// `hiprtc0604.dll`, `amdhip64_6.dll`, or one with no numbers.
    pub fn numbers(self, stem: &str, name: &str) -> Option<Vec<u32>> {
        let number = |digits: &str| {
            digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
        };
        match self {
            Self::Linux => {
                match name.strip_prefix("lib")?.strip_prefix(stem)?.strip_prefix(".so")? {
                    "" => Some(Vec::new()),
                    // A source build appends its commit: `libamdhip64.so.7.1.25421-4ae2e1f`.
                    rest => {
                        rest.strip_prefix('.')?.split('-').next()?.split('.').map(number).collect()
                    }
                }
            }
            Self::Windows => {
                let name = name.to_ascii_lowercase();
                let name = name.strip_prefix("lib").unwrap_or(&name).strip_suffix(".dll")?;
                match name.strip_prefix(&stem.to_ascii_lowercase())? {
                    "" => Some(Vec::new()),
                    major if major.starts_with('_') => Some(vec![number(&major[1..])?]),
                    digits if digits.len() == 4 => number(digits).map(|n| vec![n / 100, n % 100]),
                    _ => None,
                }
            }
        }
    }

    /// The runtime's usual names, from before the supported generations to after them.
    pub fn runtime_names(self) -> impl Iterator<Item = String> {
        let (before, separator, after) = match self {
            Self::Linux => ("libamdhip64.so", '.', ""),
            Self::Windows => ("amdhip64", '_', ".dll"),
        };
        let majors = Version::OLDEST.major - 1..=Version::NEWEST_MAJOR + 3;
        let suffixes = majors.map(move |major| format!("{separator}{major}"));
        suffixes.chain([String::new()]).map(move |suffix| format!("{before}{suffix}{after}"))
    }

    /// Whether a library whose name has `numbers` goes with a runtime of this `release`, or `None`
    /// if either says too little.
    pub fn belongs(self, library: Library, numbers: &[u32], release: &[u32]) -> Option<bool> {
        let (&own, &major) = (numbers.first()?, release.first()?);
        Some(match (library, self) {
            (Library::Rocblas, _) => rocblas_generation(own) == major,
            // `amd_comgr0602.dll` names the release, as hiprtc's file does.
            (Library::Comgr, Self::Windows) if numbers.len() == 2 => own == major,
            (Library::Comgr, _) => match release {
                [6] => return None,
                _ if release >= &[6, 4][..] => own >= 3,
                _ => own == 2,
            },
            (Library::Hip | Library::Hiprtc, _) => own == major,
        })
    }
}

/// Whether the ABI of a runtime can be known, from as much of its release as is given.
pub(crate) fn is_supported(release: &[u32]) -> bool {
    match *release {
        [] => true,
        [major] => (Version::OLDEST.major..=Version::NEWEST_MAJOR).contains(&major),
        [major, minor, ..] => {
            is_supported(&[major]) && Version::new(major, minor, 0) >= Version::OLDEST
        }
    }
}

/// The HIP major that goes with a rocBLAS major or soname. ROCm 5 had rocBLAS 2 (soname 0) and 3.
pub(crate) fn rocblas_generation(major: u32) -> u32 {
    major.max(3).saturating_add(2)
}
