//! Ranks the runtimes, and the libraries that go with each.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use super::folder::{File, Folder};
use super::imports::imported_dlls;
use super::names::is_supported;
use super::places::Install;
use super::{Machine, Origin, Platform};
use crate::{Attempt, Library, Outcome, Version};

/// Every place that the search knows.
pub(crate) struct Installs {
    pub platform: Platform,
    all: Vec<Install>,
    loaded_runtimes: Vec<PathBuf>,
}

/// A file to try.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub path: PathBuf,
    pub origin: Origin,
    /// The version in its name.
    pub numbers: Vec<u32>,
    /// Why it must not be opened.
    pub refusal: Option<Outcome>,
    target: PathBuf,
}

impl Candidate {
    fn new(File { path, target, numbers }: File, origin: Origin) -> Self {
        Self { path, origin, numbers, refusal: None, target }
    }
}

/// A HIP runtime, and the install that supplies its other libraries.
#[derive(Clone, Debug)]
pub(crate) struct Runtime {
    pub file: Candidate,
    /// As much of its version as is known.
    pub release: Vec<u32>,
    install: usize,
}

impl Installs {
    pub(super) fn of(machine: &Machine) -> Self {
        let loaded_runtimes = machine.loaded_runtimes().map(Path::to_owned).collect();
        Self { platform: machine.platform, all: machine.installs(), loaded_runtimes }
    }

    /// Every runtime, best first. Places chosen for this run keep their order; among the rest, the
    /// most complete install wins, then the newest.
    pub fn runtimes(&self) -> Vec<Runtime> {
        let mut runtimes: Vec<_> =
            (0..self.all.len()).flat_map(|install| self.runtimes_in(install)).collect();
        let drivers = runtimes.iter().filter(|runtime| runtime.file.origin == Origin::Driver);
        let paired: Vec<_> = drivers.flat_map(|driver| self.pair_with_sdks(driver)).collect();
        runtimes.extend(paired);

        if runtimes.len() > 1 {
            runtimes.sort_by_cached_key(|runtime| {
                let origin = self.all[runtime.install].origin;
                let place = if origin.is_chosen() { runtime.install } else { usize::MAX };
                // The driver's runtime beats an SDK's copy, since it must match the driver; but one
                // that came with the application or a wheel is the one that was meant.
                let is_sdk =
                    matches!(origin, Origin::Variable(_) | Origin::System | Origin::Installer);
                let second = is_sdk != (runtime.file.origin == Origin::Driver);
                let second = second && self.platform == Platform::Windows;
                (
                    place,
                    Reverse(self.completeness(runtime)),
                    Reverse(runtime.release.clone()),
                    second,
                )
            });
        }
        distinct(runtimes, |runtime| &runtime.file)
    }

    fn runtimes_in(&self, index: usize) -> impl Iterator<Item = Runtime> {
        let install = &self.all[index];
        let is_process = install.origin == Origin::Process;
        let files = match is_process {
            true => self.among(&self.loaded_runtimes, Library::Hip.stem()),
            false => self.files_in(install, Library::Hip.stem()),
        };
        let files = files.into_iter();
        let files =
            files.filter(move |file| !is_process || file.path.parent() == Some(&install.path));
        files.map(move |mut file| {
            let mut release = file.numbers.clone();
            if self.platform == Platform::Windows {
                release = self.windows_release(install, &release);
            }
            let unsupported = Version::from_numbers(&release).filter(|_| !is_supported(&release));
            file.refusal = unsupported.map(Outcome::Unsupported);
            Runtime { file, release, install: index }
        })
    }

    /// A Windows runtime's name has its major at most, but an SDK's hiprtc names the release.
    /// `amdhip64.dll` is HIP 5 in a driver, but may be an early HIP 6 in an SDK.
    fn windows_release(&self, install: &Install, numbers: &[u32]) -> Vec<u32> {
        let hiprtc = (install.origin != Origin::Driver)
            .then(|| self.files_in(install, Library::Hiprtc.stem()));
        let mut releases = hiprtc.into_iter().flatten().map(|file| file.numbers);
        let agrees = |release: &Vec<u32>| match numbers {
            [] => matches!(release[..], [..=5, _] | [6, ..=1]),
            _ => release.starts_with(numbers),
        };
        releases.find(agrees).unwrap_or_else(|| vec![numbers.first().copied().unwrap_or(5)])
    }

    /// The driver's runtime as a part of each install that has libraries for it.
    fn pair_with_sdks(&self, driver: &Runtime) -> Vec<Runtime> {
        let pair = |(install, place): (usize, &Install)| {
            let release = self.windows_release(place, &driver.release);
            let runtime = Runtime { file: driver.file.clone(), release, install };
            let has = |library: Library| {
                let files = self.files_in(place, library.stem());
                files.iter().any(|file| self.belongs(library, file, place, &runtime) == Some(true))
            };
            (place.origin != Origin::Process && (has(Library::Hiprtc) || has(Library::Rocblas)))
                .then_some(runtime)
        };
        self.all.iter().enumerate().filter_map(pair).collect()
    }

    /// How many of the other three libraries the runtime's own install has for it.
    fn completeness(&self, runtime: &Runtime) -> usize {
        let has = |library: &&Library| {
            self.own_files(**library, runtime).iter().any(|file| file.refusal.is_none())
        };
        Library::ALL[1..].iter().filter(has).count()
    }

    /// The files of `library` in the runtime's own install.
    pub fn own_files(&self, library: Library, runtime: &Runtime) -> Vec<Candidate> {
        let install = &self.all[runtime.install];
        let files = self.files_in(install, library.stem()).into_iter();
        let mut files: Vec<_> =
            files.map(|file| self.judge(library, file, install, runtime, true)).collect();
        // Up to ROCm 6 on Linux, the runtime exports hiprtc too.
        if (library, self.platform) == (Library::Hiprtc, Platform::Linux)
            && matches!(runtime.release[..], [..=6, ..])
            && files.iter().all(|file| file.refusal.is_some())
        {
            files.push(runtime.file.clone());
        }
        files
    }

    /// Every file of `library`, best first for `runtime`: its own install's, those among the
    /// `loaded` libraries of the process, then the other places'.
    pub fn companions(
        &self,
        library: Library,
        runtime: &Runtime,
        loaded: &[PathBuf],
    ) -> Vec<Candidate> {
        let mut others = Vec::new();
        for install in &self.all {
            let files = self.files_in(install, library.stem()).into_iter();
            others.extend(files.map(|file| self.judge(library, file, install, runtime, false)));
        }
        others
            .sort_by_key(|file| (!file.origin.is_chosen()).then(|| Reverse(file.numbers.clone())));

        let mut files = self.own_files(library, runtime);
        let (own, present) = (&self.all[runtime.install], self.among(loaded, library.stem()));
        files.extend(present.into_iter().map(|file| self.judge(library, file, own, runtime, true)));
        files.append(&mut others);
        distinct(files, |file| file)
    }

    /// Refuses `file` unless it goes with `runtime`. One whose name says nothing is `trusted` only
    /// where it came with the runtime.
    fn judge(
        &self,
        library: Library,
        mut file: Candidate,
        install: &Install,
        runtime: &Runtime,
        trusted: bool,
    ) -> Candidate {
        if !self.belongs(library, &file, install, runtime).unwrap_or(trusted) {
            file.refusal = Some(Outcome::OtherGeneration);
        }
        file
    }

    /// Whether `file`, from `install`, goes with `runtime`; `None` if that cannot be told.
    fn belongs(
        &self,
        library: Library,
        file: &Candidate,
        install: &Install,
        runtime: &Runtime,
    ) -> Option<bool> {
        if (library, self.platform) != (Library::Rocblas, Platform::Windows) {
            return self.platform.belongs(library, &file.numbers, &runtime.release);
        }
        let numbers = |name: &str| self.platform.numbers(Library::Hip.stem(), name);
        let needed = imported_dlls(&file.path)?.iter().find_map(|name| numbers(name))?;
        let generation = self.windows_release(install, &needed)[0];
        Some(needed == runtime.file.numbers && Some(&generation) == runtime.release.first())
    }

    /// The places that have no file of `library`.
    pub fn places_without(&self, library: Library) -> Vec<Attempt> {
        let mut attempts = Vec::<Attempt>::new();
        for install @ Install { path, origin, .. } in &self.all {
            let listed = attempts.iter().any(|attempt| attempt.path == *path);
            if !listed && self.files_in(install, library.stem()).is_empty() {
                let outcome = if path.is_absolute() { Outcome::Absent } else { Outcome::Relative };
                attempts.push(Attempt { path: path.clone(), origin: *origin, outcome });
            }
        }
        attempts
    }

    /// Every library folder, those of `runtime` first.
    pub fn folders(&self, runtime: Option<&Runtime>) -> impl Iterator<Item = &Folder> {
        let own = runtime.map(|runtime| &self.all[runtime.install]);
        own.into_iter().chain(&self.all).flat_map(|install| &install.folders)
    }

    /// The files of the library `stem` among the `loaded` libraries of the process.
    pub fn among(&self, loaded: &[PathBuf], stem: &str) -> Vec<Candidate> {
        let files = loaded.iter().filter_map(|path| File::at(path, self.platform, stem));
        files.map(|file| Candidate::new(file, Origin::Process)).collect()
    }

    fn files_in(&self, install: &Install, stem: &str) -> Vec<Candidate> {
        let files = install.folders.iter().flat_map(|folder| folder.files(self.platform, stem));
        files.map(|file| Candidate::new(file, install.origin)).collect()
    }
}

/// Keeps the first of the items that lead to one file.
fn distinct<T>(items: Vec<T>, file: impl Fn(&T) -> &Candidate) -> Vec<T> {
    let mut kept = Vec::<T>::new();
    for item in items {
        if kept.iter().all(|other| file(other).target != file(&item).target) {
            kept.push(item);
        }
    }
    kept
}
