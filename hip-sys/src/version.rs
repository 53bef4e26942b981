//! Versions of libraries.

use std::fmt;

use crate::{Error, Library};

/// A library's version, ordered numerically.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The generation. HIP's ABI changes with it.
    pub major: u32,
    /// The release within the generation.
    pub minor: u32,
    /// For HIP, a build number such as 53211.
    pub patch: u32,
}

impl Version {
    /// The oldest HIP whose headers the bindings are compared with.
    pub(crate) const OLDEST: Self = Self::new(5, 2, 0);
    /// The generation that the bindings are made from.
    pub(crate) const NEWEST_MAJOR: u32 = crate::HIP_VERSION_MAJOR;

    /// Makes a version to compare with.
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self { major, minor, patch }
    }

    /// From the numbers in a name, with zero for those that it lacks.
    pub(crate) fn from_numbers(numbers: &[u32]) -> Option<Self> {
        let number = |index| numbers.get(index).copied();
        Some(Self::new(number(0)?, number(1).unwrap_or(0), number(2).unwrap_or(0)))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}.{}.{}", self.major, self.minor, self.patch))
    }
}

/// The version of the HIP runtime, which this loads.
pub fn version() -> Result<Version, Error> {
    Ok(Library::Hip.load()?.version())
}
