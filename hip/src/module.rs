//! Code loaded on a device.

use std::fmt;
use std::sync::Arc;

use bytemuck::Pod;

use crate::backend::host::Native;
use crate::backend::{Code, Handle};
use crate::code::{Aliases, Image, alias};
use crate::{
    Access, CodeObject, Device, Error, ErrorKind, Global, GlobalInfo, Kernel, KernelInfo, Params,
    Properties, Result, Tracked,
};

/// Code loaded on one device, and the kernels and variables in it.
///
/// It is unloaded once it, its kernels and the work and graphs that use them are all gone.
#[derive(Clone)]
pub struct Module(Tracked<Loaded>);

struct Loaded {
    device: Device,
    raw: Handle,
    contents: Contents,
}

enum Contents {
    /// The runtime keeps a pointer to the bytes.
    Image(Arc<Image>),
    /// Both lists are sorted by name.
    Native { kernels: Vec<KernelInfo>, globals: Vec<GlobalInfo>, names: Aliases },
}

impl Drop for Loaded {
    fn drop(&mut self) {
        let image = match &self.contents {
            Contents::Image(image) => Some(image.clone()),
            Contents::Native { .. } => None,
        };
        // SAFETY: invariant 2.
        unsafe { self.device.backend().unload_module(self.raw, image) };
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
        Ok(Self(Tracked::widely_read(
            device,
            Loaded { device, raw, contents: Contents::Image(image) },
        )))
    }

    /// Makes a module of code that is part of the program.
    ///
    /// # Safety
    /// No other module is ever made of `native`: nothing would order their uses of its variables.
    pub(crate) unsafe fn load_native(native: Native) -> Result<Self> {
        let device = Device::host();
        // SAFETY: hip-build refuses code that would run at load.
        let raw = unsafe { device.backend().load_module(Code::Native(native)) }?;
        let (mut kernels, mut globals) = (native.kernels(), native.globals());
        kernels.sort_by(|a, b| a.name.cmp(&b.name));
        globals.sort_by(|a, b| a.name.cmp(&b.name));
        let spellings =
            kernels.iter().map(|kernel| (alias(&kernel.name), kernel.name.as_str().into()));
        let names = Aliases(spellings.collect());
        let contents = Contents::Native { kernels, globals, names };
        Ok(Self(Tracked::widely_read(device, Loaded { device, raw, contents })))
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
        let info = match &self.0.contents {
            Contents::Image(image) => image.kernel(name),
            Contents::Native { kernels, names, .. } => {
                names.find("kernel", name, kernels, |kernel| &kernel.name)
            }
        };
        Kernel::new(self, info?)
    }

    /// The `__device__` or `__constant__` variable with this name, as an array of `T`.
    pub fn global<T: Pod>(&self, name: &str) -> Result<Global<T>> {
        let info = match &self.0.contents {
            Contents::Image(image) => image.global(name),
            Contents::Native { globals, names, .. } => {
                names.find("variable", name, globals, |global| &global.name)
            }
        };
        Global::new(self, info?)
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
        let kernels = match &self.0.contents {
            Contents::Image(image) => image.kernels.len(),
            Contents::Native { kernels, .. } => kernels.len(),
        };
        write!(f, "a module of {kernels} kernels on {}", self.device())
    }
}
