//! Kernels that hip-build has compiled for the CPU.
//!
//! A module's handle is the address of its table, and a function's that of its row.

mod abi;
mod fiber;
mod launch;
mod scheduler;
mod wavefront;

use std::ffi::c_void;
use std::ptr;

use self::launch::Launch;
use crate::backend::{Code, Handle, Job};
use crate::{
    DevicePtr, Error, ErrorKind, GlobalInfo, Grid, KernelAttributes, KernelInfo, ParamInfo,
    ParamKind, Result,
};

/// The table of a file's native kernels and variables.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Native(Handle);

impl Native {
    /// # Safety
    /// `table` is the address of one that hip-build made.
    pub(crate) unsafe fn new(table: *const c_void) -> Result<Self> {
        // SAFETY: every version of the table starts with its number.
        if unsafe { table.cast::<u32>().read() } != abi::VERSION {
            let message = "the kernels were built by another version of hip-build";
            return Err(Error::new(ErrorKind::IncompatibleCode, message)
                .with_remedy("use the same version of hip and hip-build"));
        }
        Ok(Self(Handle(table.cast_mut())))
    }

    fn table(self) -> &'static abi::Module {
        // SAFETY: `new` has checked the version, and the table is a constant of the program.
        unsafe { &*self.0.0.cast() }
    }

    pub(crate) fn kernels(self) -> Vec<KernelInfo> {
        let param = |parameter: &abi::Parameter| ParamInfo {
            name: Some(parameter.name.get()),
            size: parameter.size as usize,
            kind: if parameter.is_pointer { ParamKind::Pointer } else { ParamKind::Value },
        };
        let info = |kernel: &abi::Kernel| KernelInfo {
            name: kernel.name.get(),
            params: kernel.parameters().iter().map(param).collect(),
            max_threads_per_block: kernel.max_threads,
            wavefront_size: abi::WAVEFRONT as u32,
            ..KernelInfo::default()
        };
        self.table().kernels().iter().map(info).collect()
    }

    pub(crate) fn globals(self) -> Vec<GlobalInfo> {
        let info = |global: &abi::Global| GlobalInfo {
            name: global.name.get(),
            size: global.size,
            writable: global.writable,
        };
        self.table().globals().iter().map(info).collect()
    }
}

pub(super) fn load(code: Code<'_>) -> Result<Handle> {
    match code {
        Code::Native(native) => Ok(native.0),
        Code::Elf(_) => {
            Err(Error::new(ErrorKind::Unsupported, "the host device cannot run GPU machine code"))
        }
    }
}

fn not_found(name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("the module has nothing named `{name}`"))
}

/// # Safety
/// `module` came from [`load`].
pub(super) unsafe fn function(module: Handle, name: &str) -> Result<Handle> {
    let kernel = Native(module).table().kernels().iter().find(|kernel| kernel.name.get() == name);
    kernel
        .map(|kernel| Handle(ptr::from_ref(kernel).cast_mut().cast()))
        .ok_or_else(|| not_found(name))
}

/// # Safety
/// `module` came from [`load`].
pub(super) unsafe fn global(module: Handle, name: &str) -> Result<DevicePtr<u8>> {
    let global = Native(module).table().globals().iter().find(|global| global.name.get() == name);
    global.map(|global| DevicePtr::new(global.address)).ok_or_else(|| not_found(name))
}

/// # Safety
/// `function` came from [`function`].
pub(super) unsafe fn attributes(function: Handle) -> Result<KernelAttributes> {
    // SAFETY: the caller's contract.
    let max_threads_per_block = unsafe { super::borrow::<abi::Kernel>(function) }.max_threads;
    Ok(KernelAttributes {
        max_threads_per_block,
        static_shared_bytes: 0,
        private_bytes: 0,
        registers: 0,
    })
}

/// Copies the arguments into a job that runs the grid.
///
/// # Safety
/// As for [`Backend::launch`](crate::backend::Backend::launch), whenever the job runs.
pub(super) unsafe fn job(function: Handle, grid: &Grid, args: &[*const c_void]) -> Result<Job> {
    // SAFETY: the caller's contract.
    let launch = unsafe { Launch::new(super::borrow(function), grid, args) };
    Ok(Box::new(move || launch.run()))
}
