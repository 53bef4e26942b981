//! Opens the files that discovery proposes, until one works.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::path::PathBuf;
use std::ptr::NonNull;
use std::sync::OnceLock;
use std::{env, fs, mem};

use crate::discovery::{self, Candidate, Runtime, names};
use crate::os::{self, Handle};
use crate::{Attempt, Error, ErrorKind, Library, Loaded, Origin, Outcome, Version};

/// Every release of the runtime exports this.
const RUNTIME_SYMBOL: &str = "hipRuntimeGetVersion";

/// What became of the search for one library.
pub(crate) struct Search {
    pub result: Result<Loaded, Error>,
    pub attempts: Vec<Attempt>,
}

static SEARCHES: [OnceLock<Search>; Library::ALL.len()] = [const { OnceLock::new() }; _];

/// The runtime in use, which decides every other library.
static RUNTIME: OnceLock<Runtime> = OnceLock::new();

pub(crate) fn runtime() -> Option<&'static Runtime> {
    RUNTIME.get()
}

/// The file in use, or else the one that a search would try first.
pub(crate) fn locate(library: Library) -> Option<PathBuf> {
    match SEARCHES[library as usize].get().map(|search| &search.result) {
        Some(Ok(loaded)) => return Some(loaded.path.clone()),
        Some(Err(error)) if error.kind() != ErrorKind::Disabled => return None,
        _ => {}
    }
    let installs = discovery::installs();
    let best = || installs.runtimes().into_iter().find(|runtime| runtime.file.refusal.is_none());
    let runtime = runtime().cloned().or_else(best)?;
    let files = match library {
        Library::Hip => vec![runtime.file],
        _ => installs.companions(library, &runtime, &os::loaded_libraries()),
    };
    files.into_iter().find(|file| file.refusal.is_none()).map(|file| file.path)
}

pub(crate) fn search(library: Library) -> &'static Search {
    SEARCHES[library as usize].get_or_init(|| {
        let search = match library {
            Library::Hip => search_runtime(),
            _ => search_companion(library),
        };
        search.unwrap_or_else(|error| Search { result: Err(error), attempts: Vec::new() })
    })
}

fn search_runtime() -> Result<Search, Error> {
    if let Ok(visible) = env::var("HIP_VISIBLE_DEVICES")
        && matches!(visible.trim(), "" | "-1")
    {
        let message = format!("HIP_VISIBLE_DEVICES is \"{visible}\", which hides every AMD GPU");
        return Err(Error::new(ErrorKind::Disabled, Library::Hip, message));
    }
    let runtimes = discovery::settle().runtimes();
    // A second runtime beside one that the process already has would share its driver state.
    let present = runtimes.iter().any(|runtime| runtime.file.origin == Origin::Process);
    let attempts = runtimes.into_iter().map(|runtime| (runtime.file.clone(), runtime));
    Ok(first_that_opens(Library::Hip, attempts, |file, mut runtime| {
        if present && file.origin != Origin::Process {
            return Err(Outcome::PassedOver);
        }
        let (handle, version) = start(&runtime)?;
        if !names::is_supported(&[version.major, version.minor]) {
            return Err(Outcome::Unsupported(version));
        }
        runtime.release = vec![version.major, version.minor, version.patch];
        RUNTIME.get_or_init(|| runtime);
        Ok((handle, version))
    }))
}

/// Opens a runtime and asks for its version, which starts it. From then on it has threads and exit
/// handlers, so it stays open even if it is refused.
fn start(runtime: &Runtime) -> Result<(&'static Handle, Version), Outcome> {
    let installs = discovery::installs();
    let handle = open(&runtime.file)?;
    require(&handle, RUNTIME_SYMBOL)?;
    let mut early = open_comgr_for(runtime)?;
    // A running HIP 7 unpacks all of a library's kernels as it is opened, which takes seconds.
    if cfg!(feature = "rocblas") && runtime.release.first() >= Some(&7) {
        let files = installs.companions(Library::Rocblas, runtime, &[]);
        let usable = files.iter().filter(|file| file.refusal.is_none());
        early.extend(usable.map(open).find_map(Result::ok));
    }
    mem::forget(early);
    let handle = handle.keep();
    Ok((handle, ask_version(Library::Hip, handle)?))
}

/// A starting runtime asks for comgr by bare name, which misses folders that the loader does not
/// search. If that fails, it takes the one in the current directory.
fn open_comgr_for(runtime: &Runtime) -> Result<Vec<Handle>, Outcome> {
    // The display driver has a comgr of its own beside its runtime, where that looks first.
    if runtime.file.origin == Origin::Driver {
        return Ok(Vec::new());
    }
    let files = discovery::installs().own_files(Library::Comgr, runtime);
    let usable = files.iter().filter(|file| file.refusal.is_none());
    let opened: Vec<_> = usable.filter_map(|file| open(file).ok()).collect();
    let stray = || {
        let files = fs::read_dir(".").ok()?.flatten();
        let mut names = files.map(|file| file.file_name().display().to_string().to_lowercase());
        let is_library = |name: &str| name.contains(".so") || name.ends_with(".dll");
        names.find(|name| name.contains(Library::Comgr.stem()) && is_library(name))
    };
    match opened.is_empty().then(stray).flatten() {
        Some(name) => Err(Outcome::Failed(format!(
            "it has no comgr of its own, and could load {name} from the current directory"
        ))),
        None => Ok(opened),
    }
}

fn search_companion(library: Library) -> Result<Search, Error> {
    let hip = Library::Hip.load()?;
    if library == Library::Hiprtc {
        // hiprtc asks for comgr by bare name, and crashes if that fails.
        Library::Comgr.load()?;
    }
    let files = discovery::installs().companions(library, RUNTIME.wait(), &os::loaded_libraries());
    Ok(first_that_opens(library, files.into_iter().map(|file| (file, ())), |file, ()| {
        let handle = open(file)?;
        let version = match library {
            Library::Hiprtc => {
                require(&handle, "hiprtcCreateProgram")?;
                let named = Version::from_numbers(&file.numbers).filter(|_| file.numbers.len() > 1);
                named.unwrap_or(hip.version)
            }
            _ => ask_version(library, &handle)?,
        };
        if library == Library::Rocblas {
            if names::rocblas_generation(version.major) != hip.version.major {
                return Err(Outcome::OtherGeneration);
            }
            // On Linux a lookup also searches the dependencies, and so shows whose streams it takes.
            let bound = handle.symbol(RUNTIME_SYMBOL);
            if bound.is_some() && bound != hip.symbol(RUNTIME_SYMBOL) {
                let why = "it is bound to another copy of HIP than the one in use";
                return Err(Outcome::Failed(why.to_owned()));
            }
        }
        Ok((handle.keep(), version))
    }))
}

fn open(file: &Candidate) -> Result<Handle, Outcome> {
    Handle::open(&file.path).map_err(Outcome::Failed)
}

fn first_that_opens<T>(
    library: Library,
    candidates: impl Iterator<Item = (Candidate, T)>,
    mut open: impl FnMut(&Candidate, T) -> Result<(&'static Handle, Version), Outcome>,
) -> Search {
    let (mut loaded, mut attempts) = (None, Vec::new());
    for (file, context) in candidates {
        let opened = match &file.refusal {
            Some(refusal) => Err(refusal.clone()),
            None if loaded.is_some() => Err(Outcome::PassedOver),
            None => open(&file, context),
        };
        let Candidate { path, origin, .. } = file;
        let outcome = opened.map_or_else(
            |outcome| outcome,
            |(handle, version)| {
                loaded = Some(Loaded { handle, path: path.clone(), origin, version });
                Outcome::Loaded
            },
        );
        attempts.push(Attempt { path, origin, outcome });
    }
    attempts.extend(discovery::installs().places_without(library));
    Search { result: loaded.ok_or_else(|| explain(library, &attempts)), attempts }
}

/// The error for a failed search, from the attempt that came closest.
fn explain(library: Library, attempts: &[Attempt]) -> Error {
    let failure = attempts.iter().find_map(|Attempt { path, outcome, .. }| {
        let kind = match outcome {
            Outcome::Failed(_) => ErrorKind::Unloadable,
            Outcome::Unsupported(_) => ErrorKind::UnsupportedVersion,
            _ => return None,
        };
        Some((kind, format!("cannot use {library} at {}: {outcome}", path.display())))
    });
    let (kind, message) = failure.unwrap_or_else(|| {
        let mut message = match runtime() {
            Some(runtime) => format!("{library} for ROCm {} was not found", runtime.release[0]),
            None => format!("the HIP runtime ({}) was not found", library.stem()),
        };
        if let Some(near) = attempts.iter().find(|attempt| attempt.outcome != Outcome::Absent) {
            message += &format!("; {near}");
        }
        (ErrorKind::NotFound, message)
    });
    Error::new(kind, library, message)
}

fn ask_version(library: Library, handle: &Handle) -> Result<Version, Outcome> {
    let version = match library {
        Library::Hip | Library::Hiprtc => {
            type Get = unsafe extern "C" fn(*mut c_int) -> c_int;
            let get = require(handle, RUNTIME_SYMBOL)?;
            let mut packed = 0;
            // SAFETY: every release declares it so, and `packed` is a place for one `int`.
            unsafe { mem::transmute::<*mut c_void, Get>(get)(&mut packed) };
            let packed = u32::try_from(packed).ok().filter(|&packed| packed > 0);
            packed.map(|n| Version::new(n / 10_000_000, n / 100_000 % 100, n % 100_000))
        }
        Library::Comgr => {
            type Get = unsafe extern "C" fn(*mut usize, *mut usize);
            let get = require(handle, "amd_comgr_get_version")?;
            let (mut major, mut minor) = (0, 0);
            // SAFETY: every release declares it so, and both are places for one `size_t`.
            unsafe { mem::transmute::<*mut c_void, Get>(get)(&mut major, &mut minor) };
            Some(Version::new(major as u32, minor as u32, 0))
        }
        Library::Rocblas => {
            type Get = unsafe extern "C" fn(*mut c_char, usize) -> c_int;
            let get = require(handle, "rocblas_get_version_string")?;
            let mut text = [0u8; 256];
            // SAFETY: every release declares it so, and it writes at most the given length.
            unsafe {
                mem::transmute::<*mut c_void, Get>(get)(text.as_mut_ptr().cast(), text.len())
            };
            let text = CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy();
            let numbers: Vec<_> = text.split('.').map_while(|part| part.parse().ok()).collect();
            Version::from_numbers(&numbers)
        }
    };
    version.ok_or_else(|| Outcome::Failed("it does not report its version".to_owned()))
}

fn require(handle: &Handle, name: &str) -> Result<*mut c_void, Outcome> {
    let address = handle.symbol(name).map(NonNull::as_ptr);
    address.ok_or_else(|| Outcome::Failed(format!("it has no `{name}`")))
}
