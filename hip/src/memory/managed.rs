//! Memory that both the host and a device use in place.

use bytemuck::Pod;

use super::host_visible::HostVisible;
use crate::backend::MemoryKind;
use crate::{Device, Result, View, ViewMut};

/// An array that kernels take as a buffer and the host borrows as a slice, with no copy.
///
/// [`read`](Self::read) and [`write`](Self::write) wait for the work that they conflict with. A
/// graph refuses it, since a replay could change it under such a borrow.
///
/// ```
/// let device = hip::Device::best();
/// let mut shared = device.managed::<u32>(100)?;
/// device.stream()?.fill(&mut shared, 7)?;
/// assert_eq!(shared.read()?, [7; 100]);
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Debug)]
pub struct ManagedBuffer<T>(HostVisible<T>);

impl Device {
    /// Allocates `len` zeroed elements of managed memory, for this device's streams.
    pub fn managed<T: Pod>(self, len: usize) -> Result<ManagedBuffer<T>> {
        HostVisible::zeros(self, MemoryKind::Managed, len).map(ManagedBuffer)
    }
}

impl<T: Pod> ManagedBuffer<T> {
    /// The elements, once all work that writes them has finished.
    pub fn read(&self) -> Result<&[T]> {
        self.0.read()
    }

    /// The elements, once all work that uses them has finished.
    pub fn write(&mut self) -> Result<&mut [T]> {
        self.0.write()
    }

    /// The whole buffer, for work to read. `&buffer` converts to this.
    pub fn view(&self) -> View<'_, T> {
        self.0.view()
    }

    /// The whole buffer, for work to write. `&mut buffer` converts to this.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        self.0.view_mut()
    }
}

impl<'a, T> From<&'a ManagedBuffer<T>> for View<'a, T> {
    fn from(buffer: &'a ManagedBuffer<T>) -> Self {
        buffer.0.view()
    }
}

impl<'a, T> From<&'a mut ManagedBuffer<T>> for ViewMut<'a, T> {
    fn from(buffer: &'a mut ManagedBuffer<T>) -> Self {
        buffer.0.view_mut()
    }
}
