//! Code loaded on a device.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;

use crate::backend::{Code, Handle};
use crate::code::Image;
use crate::{
    Access, CodeObject, Device, Error, ErrorKind, Global, Kernel, Params, Properties, Result,
    Tracked,
};

/// Code loaded on one device, and the kernels and variables in it.
///
/// It is unloaded once it, its kernels and the work and graphs that use them are all gone.
#[derive(Clone)]
pub struct Module(Tracked<Loaded>);

struct Loaded {
    device: Device,
    raw: Handle,
    /// The runtime keeps a pointer to the bytes.
    image: Arc<Image>,
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // SAFETY: invariant 2.
        unsafe { self.device.backend().unload_module(self.raw) };
    }
}

impl Module {
    /// Loads the part of `code` that suits `device`.
    ///
    /// # Errors
    /// If `code` holds nothing that this GPU and runtime can run, or the device is the host.
    ///
    /// # Safety
    /// `code` is a compiler's genuine output, and whatever it runs at load or unload, such as the
    /// constructors of its globals, is sound.
    pub unsafe fn load(device: Device, code: &CodeObject) -> Result<Self> {
        device.health()?;
        let Properties { target: Some(target), runtime_version: Some(runtime), .. } =
            device.properties()
        else {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("{device} cannot run GPU code"),
            )
            .with_remedy("build the kernel with hip-build, which also compiles it for the CPU"));
        };
        let image = code.image_for(target, *runtime)?;
        // SAFETY: the image has been checked and is kept below; the caller answers for its code.
        let raw = unsafe { device.backend().load_module(Code::Elf(image.bytes())) }?;
        Ok(Self(Tracked::new(device, Loaded { device, raw, image })))
    }

    /// The device that it is loaded on.
    #[inline]
    pub fn device(&self) -> Device {
        self.0.device()
    }

    /// The kernel with this symbol or C++ name, checked against the parameters `P`.
    ///
    /// # Errors
    /// If there is no such kernel, or if the number of its parameters, their sizes or which are
    /// pointers differ from `P`.
    pub fn kernel<P: Params>(&self, name: &str) -> Result<Kernel<P>> {
        Kernel::new(self, self.0.image.kernel(name)?)
    }

    /// The `__device__` or `__constant__` variable with this name, as an array of `T`.
    pub fn global<T: Pod>(&self, name: &str) -> Result<Global<T>> {
        Global::new(self, self.0.image.global(name)?)
    }

    pub(crate) fn raw(&self) -> Handle {
        self.0.raw
    }

    #[inline]
    pub(crate) fn access(&self, writes: bool) -> Access<'_> {
        if writes { self.0.write() } else { self.0.read() }
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a module of {} kernels on {}", self.0.image.kernels.len(), self.device())
    }
}
