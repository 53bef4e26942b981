//! Names of GPU architectures.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, ErrorKind, Result};

/// What AMD's tools put before a target in metadata, bundles and lists.
const TRIPLE: &str = "amdgcn-amd-amdhsa--";

/// The processors that run each generic target's code. A new processor joins one only when AMD
/// says so, so this list, unlike the list of processors, is closed.
const GENERIC_TARGETS: [(&str, &str); 7] = [
    ("gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"),
    ("gfx9-4-generic", "gfx940 gfx941 gfx942 gfx950"),
    ("gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"),
    ("gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"),
    ("gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"),
    ("gfx12-generic", "gfx1200 gfx1201"),
    ("gfx12-5-generic", "gfx1250 gfx1251"),
];

/// The processors that LLVM lists as part of an APU and of no discrete card.
const INTEGRATED: &str = "gfx700 gfx703 gfx705 gfx801 gfx810 gfx902 gfx909 gfx90c gfx1013 gfx1033 \
                          gfx1035 gfx1036 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153";

/// A GPU architecture: a processor such as `gfx1100`, with optional features, as in
/// `gfx90a:sramecc+:xnack-`.
///
/// Any well-formed name is accepted, so GPUs newer than this crate work. Letter case and the
/// order of features do not matter.
///
/// ```
/// let gpu: hip::Target = "gfx90a:xnack-:sramecc+".parse()?;
/// assert_eq!(gpu.to_string(), "gfx90a:sramecc+:xnack-");
/// assert_eq!(gpu.processor(), "gfx90a");
/// assert!(gpu.runs(&"gfx90a".parse()?));
/// assert!(!gpu.runs(&"gfx90a:xnack+".parse()?));
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target(Arc<str>);

impl Target {
    /// The longest name that is accepted, in bytes.
    pub const MAX_LEN: usize = 256;

    /// The processor with this version, as the driver and `HSA_OVERRIDE_GFX_VERSION` number
    /// them: 9.0.10 is `gfx90a`. `None` if the minor version or the stepping is above 15.
    pub fn from_version(major: u32, minor: u32, stepping: u32) -> Option<Self> {
        (major > 0 && minor < 16 && stepping < 16)
            .then(|| Self(format!("gfx{major}{minor:x}{stepping:x}").into()))
    }

    /// The whole name, features included.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The name without its features.
    pub fn processor(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(processor, _)| processor)
    }

    /// Each feature that the name states, and whether it is on.
    pub fn features(&self) -> impl Iterator<Item = (&str, bool)> {
        self.0.split(':').skip(1).filter_map(split_feature)
    }

    /// Whether a feature such as `xnack` is on, or `None` if the name does not say.
    pub fn feature(&self, name: &str) -> Option<bool> {
        self.features().find_map(|(feature, on)| (feature == name).then_some(on))
    }

    /// The processor's major version, minor version and stepping. Generic targets have none.
    pub fn version(&self) -> Option<(u32, u32, u32)> {
        let digits = &self.processor()["gfx".len()..];
        let (major, rest) = digits.split_at(digits.len().checked_sub(2)?);
        let (minor, stepping) = rest.split_at(1);
        let hex = |digit| u32::from_str_radix(digit, 16).ok();
        Some((major.parse().ok()?, hex(minor)?, hex(stepping)?))
    }

    /// Whether this names code for a whole family, as `gfx11-generic` does.
    pub fn is_generic(&self) -> bool {
        self.processor().ends_with("-generic")
    }

    pub(crate) fn is_integrated(&self) -> bool {
        INTEGRATED.split(' ').any(|processor| processor == self.processor())
    }

    /// The generic target whose code this processor runs, if it is known to have one.
    pub fn generic(&self) -> Option<Self> {
        self.generic_name().map(|name| Self(name.into()))
    }

    fn generic_name(&self) -> Option<&'static str> {
        let processor = self.processor();
        let has_us = |members: &str| members.split(' ').any(|member| member == processor);
        GENERIC_TARGETS.iter().find(|(_, members)| has_us(members)).map(|&(name, _)| name)
    }

    /// A name that processors with one instruction set share: `gfx10-3` for `gfx1030` to
    /// `gfx1036`. Code for one family is meaningless to another.
    pub fn family(&self) -> String {
        let name = self.generic_name().unwrap_or(self.processor());
        if let Some(family) = name.strip_suffix("-generic") {
            return family.to_owned();
        }
        match self.version() {
            // gfx908 and gfx90a each have registers and instructions that no other gfx90x has.
            Some((9, 0, _)) | None => name.to_owned(),
            Some((major @ ..=8, _, _) | (major @ 11, 0 | 5, _) | (major, 0, _)) => {
                format!("gfx{major}")
            }
            Some((major, minor, _)) => format!("gfx{major}-{minor}"),
        }
    }

    /// Whether a GPU of this architecture runs code that was built for `code`.
    ///
    /// The processor must be the same, or belong to `code`'s generic target, and the GPU must
    /// state every feature that `code` does, with the same setting.
    pub fn runs(&self, code: &Self) -> bool {
        (self.processor() == code.processor() || self.generic_name() == Some(code.processor()))
            && code.features().all(|(name, on)| self.feature(name) == Some(on))
    }
}

fn split_feature(feature: &str) -> Option<(&str, bool)> {
    let on = feature.strip_suffix('+').map(|name| (name, true));
    on.or_else(|| feature.strip_suffix('-').map(|name| (name, false)))
}

fn is_word(text: &str) -> bool {
    text.split('-').all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric()))
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.len() > Self::MAX_LEN {
            let message = format!("a GPU architecture's name has at most {} bytes", Self::MAX_LEN);
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let refuse = |why: &str| {
            let message = format!("{text:?} is not a GPU architecture: {why}");
            Err(Error::new(ErrorKind::InvalidArgument, message))
        };

        let name = text.trim().to_ascii_lowercase();
        let mut parts: Vec<_> = name.strip_prefix(TRIPLE).unwrap_or(&name).split(':').collect();
        let numbered = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()) && is_word(rest);
        if !parts[0].strip_prefix("gfx").is_some_and(numbered) {
            return refuse("expected a name such as gfx1100, gfx90a:xnack- or gfx11-generic");
        }
        let features = &mut parts[1..];
        if !features.iter().all(|part| split_feature(part).is_some_and(|(name, _)| is_word(name))) {
            return refuse("a feature is a name followed by + or -, such as xnack-");
        }
        let name_of = |feature: &&'_ str| feature[..feature.len() - 1].to_owned();
        features.sort_by_key(name_of);
        if features.windows(2).any(|pair| name_of(&pair[0]) == name_of(&pair[1])) {
            return refuse("it states a feature twice");
        }
        Ok(Self(parts.join(":").into()))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
