//! Where ROCm may be, in the order of the search.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::folder::{Folder, expand};
use super::{Machine, Origin, Platform};
use crate::Library;

/// A place that may hold a set of libraries which were installed together.
pub(crate) struct Install {
    /// The place as the user knows it.
    pub path: PathBuf,
    pub origin: Origin,
    /// Those of its library folders that exist.
    pub folders: Vec<Folder>,
}

impl Install {
    /// An install whose libraries are in the folders that match `patterns` under `path`.
    fn new(path: PathBuf, origin: Origin, patterns: &[impl AsRef<str>]) -> Self {
        // The current directory may be anybody's.
        let patterns = patterns.iter().filter(|_| path.is_absolute());
        let folders = patterns.flat_map(|pattern| expand(&path, pattern.as_ref()));
        let folders = folders.map(|folder| Folder::new(folder, origin.is_crowded())).collect();
        Self { path, origin, folders }
    }

    fn folder(path: PathBuf, origin: Origin) -> Self {
        Self::new(path, origin, &[""])
    }
}

impl Machine {
    pub(super) fn installs(&self) -> Vec<Install> {
        let present = self.loaded_runtimes().filter_map(Path::parent);
        let mut installs: Vec<_> =
            present.map(|folder| Install::folder(folder.into(), Origin::Process)).collect();
        let requested = self.request.folders.iter();
        installs.extend(requested.map(|path| self.root_at(path.clone(), Origin::Application)));
        if self.request.exclusive {
            return installs;
        }
        for name in ["ROCM_PATH", "HIP_PATH"] {
            installs
                .extend(self.path_in(name).map(|path| self.root_at(path, Origin::Variable(name))));
        }
        installs.extend(match self.platform {
            Platform::Linux => self.linux_installs(),
            Platform::Windows => self.windows_installs(),
        });
        installs.extend(self.python_installs());
        installs
    }

    /// The HIP runtimes that are in the process already.
    pub(super) fn loaded_runtimes(&self) -> impl Iterator<Item = &Path> {
        self.loaded_libraries.iter().map(PathBuf::as_path).filter(|path| {
            let name = path.file_name().and_then(OsStr::to_str).unwrap_or_default();
            self.platform.numbers(Library::Hip.stem(), name).is_some()
        })
    }

    fn linux_installs(&self) -> Vec<Install> {
        let multiarch = multiarch();
        let distribution = ["usr/", "", "usr/local/"].iter().flat_map(|prefix| {
            [&multiarch, "lib64", "lib"].map(|folder| self.root.join(format!("{prefix}{folder}")))
        });
        let distribution: Vec<_> = distribution.collect();
        // The loader's list ends with the distribution's folders, which nobody chose for this run.
        let other = |folder: &PathBuf| !distribution.contains(folder);

        let mut installs = Vec::new();
        let loader = self.loader_path.iter().filter(|folder| other(folder)).cloned();
        installs.extend(loader.map(|folder| Install::folder(folder, Origin::LoaderPath)));
        let cached = self.cached_folders().into_iter().filter(other);
        installs.extend(cached.map(|folder| Install::folder(folder, Origin::System)));
        let opt = self.root.join("opt");
        let versioned = ["rocm/core*", "rocm-*"].iter().flat_map(|pattern| expand(&opt, pattern));
        let roots = [opt.join("rocm")].into_iter().chain(versioned);
        installs.extend(roots.map(|root| self.root_at(root, Origin::Installer)));

        // Most systems link some of these to the others.
        let mut seen = Vec::new();
        for folder in &distribution {
            if let Ok(real) = fs::canonicalize(folder)
                && !seen.contains(&real)
            {
                seen.push(real);
                installs.push(Install::folder(folder.clone(), Origin::Distribution));
            }
        }
        installs
    }

    /// The folders in which the loader's cache knows one of our libraries. Every format of the
    /// cache keeps full paths as NUL-terminated strings.
    fn cached_folders(&self) -> Vec<PathBuf> {
        let cache = fs::read(self.root.join("etc/ld.so.cache")).unwrap_or_default();
        let paths = cache.split(|&byte| byte == 0).filter(|text| text.starts_with(b"/"));
        let mut folders = Vec::new();
        for (folder, name) in paths.filter_map(|path| str::from_utf8(path).ok()?.rsplit_once('/')) {
            let ours = |library: &Library| self.platform.numbers(library.stem(), name).is_some();
            if Library::ALL.iter().any(ours) && !folders.contains(&PathBuf::from(folder)) {
                folders.push(PathBuf::from(folder));
            }
        }
        folders
    }

    fn windows_installs(&self) -> Vec<Install> {
        let mut installs = Vec::new();
        let loader = self.loader_path.iter().cloned();
        installs.extend(loader.map(|folder| Install::folder(folder, Origin::LoaderPath)));

        let system32 = self.path_in("SystemRoot").map(|root| root.join("System32"));
        let is_system32 = |folder: &PathBuf| {
            system32.as_ref().is_some_and(|own| own.as_os_str().eq_ignore_ascii_case(folder))
        };
        let path = env::split_paths(self.variable("PATH").unwrap_or_default());
        let path = path.filter(|folder| folder.is_absolute() && !is_system32(folder));
        installs.extend(path.map(|folder| Install::folder(folder, Origin::System)));

        // The installer sets one variable for each SDK, such as `HIP_PATH_62`.
        let versioned = self.variables.iter().filter_map(|(name, _)| name.to_str());
        let versioned = versioned.filter(|name| name.to_ascii_uppercase().starts_with("HIP_PATH_"));
        let standard = self.path_in("ProgramFiles").map(|folder| expand(&folder, "AMD/ROCm/*"));
        let roots =
            versioned.filter_map(|name| self.path_in(name)).chain(standard.unwrap_or_default());
        installs.extend(roots.map(|root| self.root_at(root, Origin::Installer)));
        installs.extend(system32.map(|folder| Install::folder(folder, Origin::Driver)));
        installs
    }

    fn python_installs(&self) -> Vec<Install> {
        let (conda, packages, user_variable, user_packages, wheel) = match self.platform {
            Platform::Linux => (
                "lib",
                "lib/python3*/site-packages",
                "HOME",
                ".local/lib/python3*/site-packages",
                "lib",
            ),
            Platform::Windows => (
                "Library/bin",
                "Lib/site-packages",
                "APPDATA",
                "Python/Python3*/site-packages",
                "bin",
            ),
        };
        let prefix = self.path_in("CONDA_PREFIX");
        let mut installs: Vec<_> =
            prefix.into_iter().map(|path| Install::new(path, Origin::Conda, &[conda])).collect();
        let environments =
            [("VIRTUAL_ENV", packages), ("CONDA_PREFIX", packages), (user_variable, user_packages)];
        for (variable, pattern) in environments {
            let prefix = self.path_in(variable).filter(|prefix| prefix.is_absolute());
            for packages in prefix.iter().flat_map(|prefix| expand(prefix, pattern)) {
                // AMD's wheels split one install over several packages; PyTorch's bundle their own.
                for pattern in [&format!("_rocm_sdk_*/{wheel}"), "torch/lib"] {
                    let install = Install::new(packages.clone(), Origin::Python, &[pattern]);
                    installs.extend((!install.folders.is_empty()).then_some(install));
                }
            }
        }
        installs
    }

    /// An install given by its root, or by its library folder.
    fn root_at(&self, path: PathBuf, origin: Origin) -> Install {
        match self.platform {
            Platform::Linux => Install::new(path, origin, &["lib", "lib64", &multiarch(), ""]),
            Platform::Windows => Install::new(path, origin, &["bin", ""]),
        }
    }

    fn variable(&self, name: &str) -> Option<&OsStr> {
        let matches = |other: &OsStr| match self.platform {
            Platform::Linux => other == name,
            Platform::Windows => other.eq_ignore_ascii_case(name),
        };
        self.variables.iter().find(|(other, _)| matches(other)).map(|(_, value)| value.as_os_str())
    }

    /// The path in a variable, without the quotes and blanks that `set` leaves in it on Windows.
    fn path_in(&self, name: &str) -> Option<PathBuf> {
        let value = self.variable(name)?;
        let value = value.to_str().map_or(value, |text| text.trim().trim_matches('"').as_ref());
        (!value.is_empty()).then(|| PathBuf::from(value))
    }
}

/// Debian's library folder for this architecture.
fn multiarch() -> String {
    format!("lib/{}-linux-gnu", env::consts::ARCH)
}
