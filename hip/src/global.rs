//! A module's `__device__` and `__constant__` variables.

use std::fmt;

use bytemuck::Pod;

use crate::memory::Region;
use crate::{DevicePtr, Error, ErrorKind, GlobalInfo, Module, Result, Stream};

/// A module's variable as an array of `T`, from [`Module::global`]. A scalar has one element.
///
/// Reads and writes are ordered against every launch from that module, on any stream.
#[derive(Clone)]
pub struct Global<T> {
    module: Module,
    info: GlobalInfo,
    ptr: DevicePtr<T>,
    len: usize,
}

impl<T: Pod> Global<T> {
    /// `info` describes a variable of `module`.
    pub(crate) fn new(module: &Module, info: &GlobalInfo) -> Result<Self> {
        let GlobalInfo { name, size, .. } = info;
        if size.checked_rem(size_of::<T>()) != Some(0) {
            let element = std::any::type_name::<T>();
            let message =
                format!("`{name}` has {size} bytes, which is not a whole number of `{element}`");
            return Err(Error::new(ErrorKind::SignatureMismatch, message));
        }
        // SAFETY: the module is alive, and holds this variable.
        let ptr = unsafe { module.device().backend().global(module.raw(), info) }?.cast();
        Ok(Self { module: module.clone(), info: info.clone(), ptr, len: size / size_of::<T>() })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Copies the variable into a new vector.
    pub fn read(&self, stream: &Stream) -> Result<Vec<T>> {
        // SAFETY: the variable is part of the module. Launches only claim to read the module, yet
        // may write its variables, so this claims to write it.
        unsafe { stream.download_range(self.module.access(true), self.ptr, self.len) }
    }

    /// Sets the variable to `values`, which must be as long.
    pub fn write(&self, stream: &Stream, values: &[T]) -> Result<()> {
        if !self.info.writable {
            let message = format!("`{}` is read-only", self.info.name);
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let region = Region::flat((self.ptr, self.len), (DevicePtr::of(values), values.len()))?;
        // SAFETY: the region's sides are a writable part of the module, and `values`.
        unsafe { stream.copy_with_slice(self.module.access(true), region) }
    }
}

impl<T> fmt::Debug for Global<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "global `{}` on {}", self.info.name, self.module.device())
    }
}
