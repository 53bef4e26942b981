//! What the code that hip-build generates calls. It is not for use by hand.

use std::ffi::c_void;
use std::sync::Mutex;

use crate::backend::host::Native;
use crate::sync::lock;
use crate::{CodeObject, Device, Error, ErrorKind, Module, Program, Result};

/// Declares a module with the kernels that the build script's `hip_build::Build::compile(name)`
/// built.
///
/// | Item | What it is |
/// |---|---|
/// | `load(device) -> Result<Kernels>` | Loads the kernels on a GPU or on the host |
/// | `Kernels` | A [`Kernel`](crate::Kernel) field for each kernel, and `modules()` for [`Module::global`] |
/// | A struct for each that a kernel takes | [`Pod`](crate::Pod), with `new` and `Default` |
///
/// The macro takes attributes and a visibility, as in `include_kernels!(pub(crate) kernels)`.
/// The page docs/kernels.md has whole programs.
#[macro_export]
macro_rules! include_kernels {
    ($(#[$attribute:meta])* $visibility:vis $name:ident) => {
        $(#[$attribute])*
        #[allow(dead_code, nonstandard_style, unsafe_code, unused_imports, unreachable_pub)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
        $visibility mod $name {
            // `use $crate as __hip` needs a later Rust.
            mod __hip {
                pub use $crate::*;
            }
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    };
}

/// Brings `f16` and `bf16` into scope.
#[cfg(feature = "half")]
#[doc(hidden)]
#[macro_export]
macro_rules! __use_half {
    () => {
        use $crate::half::{bf16, f16};
    };
}

/// Says how to get `f16` and `bf16`.
#[cfg(not(feature = "half"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __use_half {
    () => {
        compile_error!("a kernel takes `half` or bfloat16: run `cargo add hip --features half`");
    };
}

/// One kernel file, in each form that the build made of it.
pub struct File {
    pub name: &'static str,
    /// For hiprtc.
    pub source: &'static str,
    pub headers: &'static [(&'static str, &'static str)],
    pub options: &'static [&'static str],
    /// The instances of kernel templates.
    pub instances: &'static [&'static str],
    /// The code objects that were built ahead of time. It may be empty.
    pub bundle: &'static [u8],
    /// The table of the host build.
    pub native: Option<*const c_void>,
}

impl File {
    /// # Safety
    /// hip-build made this file.
    pub unsafe fn load(&self, device: Device) -> Result<Module> {
        if device.is_host() {
            // SAFETY: the caller's contract.
            return unsafe { self.load_native() };
        }
        let code = self.code_for(device)?;
        // The runtime would launch these itself, and nobody has vouched for them.
        if ["amdgcn.device.init", "amdgcn.device.fini"].iter().any(|name| code.kernel(name).is_ok())
        {
            let message =
                format!("{} has constructors or destructors that would run at load", self.name);
            return Err(Error::new(ErrorKind::InvalidCode, message));
        }
        // SAFETY: it is a compiler's output, and nothing of it runs before a launch.
        unsafe { Module::load(device, &code) }
    }

    /// # Safety
    /// hip-build made this file.
    unsafe fn load_native(&self) -> Result<Module> {
        // The variables exist once in the process, so one module must order all access to them.
        static LOADED: Mutex<Vec<(Native, Module)>> = Mutex::new(Vec::new());

        let Some(table) = self.native else {
            return Err(Error::new(
                ErrorKind::Unsupported,
                format!("{} was not built for the host", self.name),
            )
            .with_remedy("use a GPU, or build without `Build::host(false)` and HIP_BUILD_HOST=0"));
        };
        // SAFETY: the caller's contract.
        let native = unsafe { Native::new(table) }?;
        let mut loaded = lock(&LOADED);
        if let Some((_, module)) = loaded.iter().find(|(other, _)| *other == native) {
            return Ok(module.clone());
        }
        // SAFETY: there is no other module for this table.
        let module = unsafe { Module::load_native(native) }?;
        loaded.push((native, module.clone()));
        Ok(module)
    }

    /// The embedded code that suits a GPU, or else hiprtc's.
    fn code_for(&self, gpu: Device) -> Result<CodeObject> {
        let properties = gpu.properties();
        let mut unsuitable = None;
        if let (Some(target), Some(runtime)) = (&properties.target, properties.runtime_version)
            && !self.bundle.is_empty()
        {
            let code = CodeObject::parse(self.bundle)?;
            match code.image_for(target, runtime) {
                Ok(_) => return Ok(code),
                Err(why) => unsuitable = Some(why),
            }
        }

        let program = Program::new(self.source).name("hip_build.hip");
        let program =
            self.headers.iter().fold(program, |program, (name, text)| program.header(*name, *text));
        // SAFETY: the build script chose these, and is trusted as it is with the host's compiler.
        let with_option =
            |program: Program, option: &&str| unsafe { program.option_unchecked(*option) };
        let program = self.options.iter().fold(program, with_option);
        let program =
            self.instances.iter().fold(program, |program, name| program.instantiate(*name));
        program.compile(gpu).map_err(|cause| self.no_code(gpu, unsuitable, cause))
    }

    fn no_code(&self, gpu: Device, unsuitable: Option<Error>, cause: Error) -> Error {
        if !matches!(cause.kind(), ErrorKind::Unavailable | ErrorKind::Unsupported) {
            return cause;
        }
        let embedded = unsuitable.as_ref().map_or("none was built ahead of time", Error::message);
        let message = format!(
            "{} has no code for {gpu}: {embedded}, and it cannot be compiled here: {}",
            self.name,
            cause.message()
        );
        let processor = gpu.properties().target.as_ref().map_or("", |target| target.processor());
        Error::new(ErrorKind::IncompatibleCode, message)
            .with_remedy(format!("install a hiprtc that knows this GPU, or add `.arch(\"{processor}\")` to the build script"))
    }
}
