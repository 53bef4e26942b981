//! Debian's builds of ROCm, unpacked into a cache. Nothing is installed on the machine.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::{env, thread};

use anyhow::{Context, Result, bail};

use crate::output;

/// Where a stack keeps its libraries, below its root.
pub const LIBRARIES: &str = "usr/lib/x86_64-linux-gnu";

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const HEADERS: [&str; 3] = ["libamdhip64-dev", "librocblas-dev", "libhsa-runtime-dev"];

/// One generation of HIP, hiprtc and rocBLAS, with everything down to the C library.
pub struct Stack {
    /// HIP's major version.
    pub major: u32,
    /// Debian suites to take packages from, the preferred one first.
    suites: &'static [&'static str],
    packages: &'static [&'static str],
}

/// ROCm 7, whose headers the bindings are generated from.
pub const ROCM_7: Stack = Stack {
    major: 7,
    suites: &["experimental", "sid"],
    packages: &["libamdhip64-7", "libhiprtc7", "libhiprtc-builtins7", "librocblas5"],
};

const ROCM_6: Stack = Stack {
    major: 6,
    suites: &["forky"],
    packages: &["libamdhip64-6", "libhiprtc6", "libhiprtc-builtins6", "librocblas4"],
};

const ROCM_5: Stack = Stack {
    major: 5,
    suites: &["trixie"],
    packages: &["libamdhip64-5", "libhiprtc-builtins5", "librocblas0", "librocblas0-bench"],
};

impl Stack {
    /// The stack that the command line calls `5`, `6` or `7`.
    pub fn named(name: &OsStr) -> Result<Stack> {
        match name.to_str() {
            Some("5") => Ok(ROCM_5),
            Some("6") => Ok(ROCM_6),
            Some("7") => Ok(ROCM_7),
            _ => bail!("there is no ROCm stack {name:?}: choose 5, 6 or 7"),
        }
    }

    /// The folder that holds the stack's `usr`, fetched first if it is not in the cache.
    pub fn root(&self) -> Result<PathBuf> {
        let root = cache()?.join(format!("rocm-{}", self.major));
        if !root.exists() {
            let lock = File::create(root.with_extension("lock"))?;
            lock.lock()?;
            // Another run may have fetched it while this one waited for the lock.
            if !root.exists() {
                self.fetch(&root).with_context(|| format!("cannot fetch ROCm {}", self.major))?;
            }
        }
        Ok(root)
    }

    fn fetch(&self, root: &Path) -> Result<()> {
        eprintln!("Fetching ROCm {} from Debian into {}", self.major, root.display());
        let work = root.with_extension("partial");
        if work.exists() {
            fs::remove_dir_all(&work)?;
        }
        let unpacked = work.join("root");
        for folder in [&unpacked, &work.join("lists/partial"), &work.join("archives/partial")] {
            fs::create_dir_all(folder)?;
        }
        unpack(self.download(&work)?, &unpacked)?;
        // LLVM looks for its dependencies in `../lib`, and would otherwise get the machine's own.
        let link = unpacked.join("usr/lib/lib");
        output(Command::new("ln").args(["--symbolic", "x86_64-linux-gnu"]).arg(link))?;
        fs::rename(&unpacked, root)?;
        Ok(fs::remove_dir_all(&work)?)
    }

    /// Downloads the packages and all that they depend on, with an apt state of their own.
    fn download(&self, work: &Path) -> Result<Vec<PathBuf>> {
        let mirror = mirror()?;
        let source =
            |suite| format!("deb [arch=amd64 signed-by={KEYRING}] {mirror} {suite} main\n");
        fs::write(work.join("sources.list"), self.suites.iter().map(source).collect::<String>())?;

        let apt = || {
            let work = work.display();
            let mut apt = Command::new("apt-get");
            apt.args([
                format!("-oDir::Etc::SourceList={work}/sources.list"),
                format!("-oDir::State::Lists={work}/lists"),
                format!("-oDir::Cache={work}"),
            ]);
            apt.args([
                "-oDir::Etc::SourceParts=/dev/null",
                "-oDir::State::Status=/dev/null",
                "-oAcquire::IndexTargets::deb::DEP-11::DefaultEnabled=false",
                "-oAcquire::Languages=none",
                "-oAcquire::Retries=3",
                "-oDebug::NoLocking=true",
            ]);
            apt
        };
        output(apt().args(["update", "--error-on=any"]))?;
        output(
            apt()
                .args(["install", "--yes", "--download-only", "--no-install-recommends"])
                .args(["--target-release", self.suites[0]])
                .args(self.packages)
                .args(HEADERS),
        )?;

        let files = fs::read_dir(work.join("archives"))?.map(|entry| Ok(entry?.path()));
        let mut packages = files.collect::<Result<Vec<_>>>()?;
        packages.retain(|file| file.extension().is_some_and(|extension| extension == "deb"));
        Ok(packages)
    }
}

fn cache() -> Result<PathBuf> {
    let base = env::var_os("XDG_CACHE_HOME").filter(|base| !base.is_empty()).map(PathBuf::from);
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    let cache = base.context("neither XDG_CACHE_HOME nor HOME is set")?.join("hip-ci");
    fs::create_dir_all(&cache)?;
    Ok(cache)
}

/// The Debian mirror that this machine's apt uses.
fn mirror() -> Result<String> {
    let query = ["indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"];
    let mirrors = output(Command::new("apt-get").args(query))?;
    let mirror = mirrors.lines().next();
    Ok(mirror.context("apt knows no Debian mirror: run `apt-get update` on Debian")?.to_owned())
}

/// Unpacks on every core, the largest package first.
fn unpack(mut packages: Vec<PathBuf>, root: &Path) -> Result<()> {
    packages.sort_by_cached_key(|package| fs::metadata(package).map_or(0, |file| file.len()));
    let packages = Mutex::new(packages);
    let next = || packages.lock().expect("no worker panics with the lock").pop();
    let work = || {
        std::iter::from_fn(next).try_for_each(|package| {
            output(Command::new("dpkg-deb").arg("--extract").arg(package).arg(root)).map(drop)
        })
    };
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
    })
}
