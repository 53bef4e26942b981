//! Devices.

mod list;
mod properties;

use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::{fmt, ptr};

pub(crate) use list::Listing;
pub use properties::{MemoryInfo, Properties};

use crate::backend::Backend;
use crate::memory::Cache;
use crate::order::Releases;
use crate::{CacheStats, Error, ErrorKind, Result, Stream};

static ANY_LOST: AtomicBool = AtomicBool::new(false);

/// An AMD GPU, or the host's CPU.
///
/// There is no current device to set: each call uses the device of its arguments, from any thread.
///
/// ```
/// let device = hip::Device::best();
/// println!("{device} has {} bytes free", device.memory_info()?.free);
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Device(&'static State);

struct State {
    backend: Box<dyn Backend>,
    properties: Properties,
    cache: Cache,
    releases: Releases,
    /// The first failure that left the device's work in an unknown state.
    failure: OnceLock<Error>,
    /// Carries this device's side of copies that other devices' streams ask for.
    courier: OnceLock<Stream>,
}

impl Device {
    /// Devices last as long as the process.
    pub(crate) fn new(backend: impl Backend, properties: Properties) -> Self {
        Self(Box::leak(Box::new(State {
            backend: Box::new(backend),
            cache: Cache::new(properties.total_memory / 8),
            properties,
            releases: Releases::default(),
            failure: OnceLock::new(),
            courier: OnceLock::new(),
        })))
    }

    /// Whether this is the CPU.
    pub fn is_host(self) -> bool {
        self.properties().ordinal.is_none()
    }

    /// The device's name, architecture and limits.
    #[inline]
    pub fn properties(self) -> &'static Properties {
        &self.0.properties
    }

    /// Free and total memory.
    pub fn memory_info(self) -> Result<MemoryInfo> {
        self.backend().memory_info()
    }

    /// What the block cache holds, and how well it serves.
    pub fn cache_stats(self) -> CacheStats {
        self.cache().stats()
    }

    /// Bounds the memory that dropped buffers may hold on to. The default is an eighth of the
    /// device's; 0 turns the cache off.
    pub fn set_cache_limit(self, bytes: usize) {
        self.cache().set_limit(self, bytes);
    }

    /// Frees every cached block, and all else that has been dropped so far.
    ///
    /// It waits for the work that still uses them; on a GPU, freeing waits for every stream.
    /// Allocation does this by itself before it reports [`ErrorKind::OutOfMemory`].
    pub fn trim(self) {
        // A dropped graph gives its buffers back only when it is released.
        self.releases().flush();
        self.cache().shrink(self, 0);
        self.releases().flush();
        if self.health().is_ok() {
            self.backend().free_deferred();
        }
    }

    /// Runs `body` with this as HIP's current device, then puts the previous one back.
    ///
    /// Only calls into other ROCm libraries need it. With several GPUs, pinned and managed memory
    /// is not freed meanwhile, since the runtime could free what `body` allocates along with it.
    #[inline]
    pub fn with_current<R>(self, body: impl FnOnce() -> R) -> Result<R> {
        self.health()?;
        let (mut body, mut result) = (Some(body), None);
        self.backend().with_current(&mut || result = body.take().map(|body| body()))?;
        Ok(result.expect("the back end ran the body"))
    }

    /// Whether the device can still be used.
    ///
    /// # Errors
    /// After a kernel faults or a wait fails, this and every later operation on the device give
    /// that first error, and what its work was using is leaked.
    #[inline]
    pub fn health(self) -> Result<()> {
        self.0.failure.get().map_or(Ok(()), |failure| Err(failure.clone()))
    }

    /// Whether any device of the process is lost.
    pub(crate) fn any_is_lost() -> bool {
        ANY_LOST.load(Relaxed)
    }

    /// Marks the device as lost, and returns the first cause.
    #[cold]
    pub(crate) fn poison(self, cause: Error) -> Error {
        ANY_LOST.store(true, Relaxed);
        self.0.failure.get_or_init(|| cause.with_kind(ErrorKind::DeviceLost)).clone()
    }

    #[cold]
    pub(crate) fn poison_if_lost(self, error: Error) -> Error {
        if error.kind() == ErrorKind::DeviceLost { self.poison(error) } else { error }
    }

    #[inline]
    pub(crate) fn backend(self) -> &'static dyn Backend {
        &*self.0.backend
    }

    pub(crate) fn cache(self) -> &'static Cache {
        &self.0.cache
    }

    pub(crate) fn releases(self) -> &'static Releases {
        &self.0.releases
    }

    pub(crate) fn courier(self) -> Result<&'static Stream> {
        if let Some(stream) = self.0.courier.get() {
            return Ok(stream);
        }
        let stream = self.stream()?;
        Ok(self.0.courier.get_or_init(|| stream))
    }

    /// Refuses something that belongs to `owner`, unless that is this device.
    #[inline]
    pub(crate) fn check_owns(self, owner: Self) -> Result<()> {
        #[cold]
        fn wrong(device: Device, owner: Device) -> Error {
            let message = format!("an argument belongs to {owner}, but the work is for {device}");
            Error::new(ErrorKind::WrongDevice, message)
                .with_remedy("use a stream of that device, or bring the data over with `copy`")
        }
        if self == owner { Ok(()) } else { Err(wrong(self, owner)) }
    }
}

impl PartialEq for Device {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Device {}

impl Hash for Device {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

/// Shows `GPU 0 (AMD Radeon RX 7900 XTX, gfx1100)`, or `Host CPU`.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.properties() {
            Properties { ordinal: Some(ordinal), target: Some(target), name, .. } => {
                f.pad(&format!("GPU {ordinal} ({name}, {})", target.processor()))
            }
            Properties { name, .. } => f.pad(name),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
