//! Looking into folders, as cheaply as possible.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Platform;
use crate::Library;

/// A folder that may hold libraries.
pub(crate) struct Folder {
    pub path: PathBuf,
    /// Listing it could take milliseconds, which a machine without ROCm should not pay.
    crowded: bool,
    names: OnceLock<Vec<String>>,
}

/// A library, under the name that other libraries know it by.
#[derive(Clone, Debug)]
pub(crate) struct File {
    pub path: PathBuf,
    /// The path with links resolved.
    pub target: PathBuf,
    /// The version in the fullest of its names.
    pub numbers: Vec<u32>,
}

impl File {
    /// The file at `path`, if it is one of the library `stem`.
    pub fn at(path: &Path, platform: Platform, stem: &str) -> Option<Self> {
        let numbers = |path: &Path| platform.numbers(stem, path.file_name()?.to_str()?);
        let own = numbers(path)?;
        let target = fs::canonicalize(path).ok()?;
        let numbers = numbers(&target).filter(|fuller| fuller.len() > own.len()).unwrap_or(own);
        Some(Self { path: path.to_owned(), target, numbers })
    }
}

impl Folder {
    pub fn new(path: PathBuf, crowded: bool) -> Self {
        Self { path, crowded, names: OnceLock::new() }
    }

    /// The files of the library `stem`, newest first.
    pub fn files(&self, platform: Platform, stem: &str) -> Vec<File> {
        let mut names: Vec<String> = if self.crowded && stem == Library::Hip.stem() {
            platform.runtime_names().filter(|name| self.path.join(name).exists()).collect()
        } else {
            let all = self.names.get_or_init(|| list(&self.path)).iter();
            all.filter(|name| platform.numbers(stem, name).is_some()).cloned().collect()
        };
        // Of the names for one file, the soname comes first: it has one number.
        names.sort_by_cached_key(|name| {
            (
                platform.numbers(stem, name).map(|numbers| numbers.len().wrapping_sub(1)),
                name.clone(),
            )
        });
        let mut files = Vec::<File>::new();
        for file in names.iter().filter_map(|name| File::at(&self.path.join(name), platform, stem))
        {
            if files.iter().all(|other| other.target != file.target) {
                files.push(file);
            }
        }
        files.sort_by(|a, b| b.numbers.cmp(&a.numbers));
        files
    }
}

fn list(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// The existing paths under `base` that match `pattern`, in which a component may end in `*`.
/// Matches that have higher numbers come first.
pub(crate) fn expand(base: &Path, pattern: &str) -> Vec<PathBuf> {
    let step = |paths: Vec<PathBuf>, component: &str| {
        let children = |path: &PathBuf| {
            let Some(prefix) = component.strip_suffix('*') else {
                return vec![path.join(component)];
            };
            let mut names = list(path);
            names.retain(|name| name.starts_with(prefix));
            names.sort_by_cached_key(|name| (std::cmp::Reverse(numbers_in(name)), name.clone()));
            names.iter().map(|name| path.join(name)).collect()
        };
        paths.iter().flat_map(children).collect()
    };
    let components = pattern.split('/').filter(|component| !component.is_empty());
    let mut paths = components.fold(vec![base.to_owned()], step);
    paths.retain(|path| path.exists());
    paths
}

fn numbers_in(name: &str) -> Vec<u32> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
