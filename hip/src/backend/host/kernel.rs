//! Modules and kernels on the host.

use std::ffi::c_void;

use crate::backend::{Code, Handle, Job};
use crate::{DevicePtr, Error, ErrorKind, Grid, KernelAttributes, Result};

fn unsupported<T>() -> Result<T> {
    Err(Error::new(ErrorKind::Unsupported, "the host device cannot run GPU machine code")
        .with_remedy("build the kernel with hip-build, which also compiles it for the CPU"))
}

pub(super) unsafe fn load(_code: Code<'_>) -> Result<Handle> {
    unsupported()
}

pub(super) unsafe fn function(_module: Handle, _name: &str) -> Result<Handle> {
    unsupported()
}

pub(super) unsafe fn global(_module: Handle, _name: &str) -> Result<DevicePtr<u8>> {
    unsupported()
}

pub(super) unsafe fn attributes(_function: Handle) -> Result<KernelAttributes> {
    unsupported()
}

/// Copies the arguments into a job that runs the grid.
pub(super) unsafe fn job(_function: Handle, _grid: &Grid, _args: &[*const c_void]) -> Result<Job> {
    unsupported()
}
