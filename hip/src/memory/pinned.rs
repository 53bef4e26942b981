//! Page-locked host memory.

use std::ops::RangeBounds;

use bytemuck::Pod;

use super::host_visible::HostVisible;
use crate::backend::MemoryKind;
use crate::{Device, DevicePtr, Result, View, ViewMut};

/// Host memory that a device copies to and from while the CPU goes on.
///
/// [`read`](Self::read) and [`write`](Self::write) wait for the copies that they conflict with.
/// Allocating is slow, so keep and reuse these.
///
/// ```
/// let device = hip::Device::best();
/// let stream = device.stream()?;
/// let mut staging = device.pinned::<f32>(1024)?;
/// let mut buffer = stream.alloc::<f32>(1024)?;
///
/// staging.write()?.fill(1.5);
/// stream.copy_from_pinned(&mut buffer, &staging)?; // returns at once
/// staging.write()?.fill(0.0); // waits for the copy
/// stream.copy_to_pinned(&mut staging, &buffer)?;
/// assert_eq!(staging.read()?[7], 1.5);
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Debug)]
pub struct PinnedBuffer<T>(HostVisible<T>);

/// A part of a [`PinnedBuffer`] to copy from.
#[derive(Clone, Copy, Debug)]
pub struct PinnedView<'a, T>(pub(crate) View<'a, T>);

/// A part of a [`PinnedBuffer`] to copy to.
#[derive(Debug)]
pub struct PinnedViewMut<'a, T>(pub(crate) ViewMut<'a, T>);

impl Device {
    /// Allocates `len` zeroed elements of pinned memory, for this device's streams.
    pub fn pinned<T: Pod>(self, len: usize) -> Result<PinnedBuffer<T>> {
        HostVisible::zeros(self, MemoryKind::Pinned, len).map(PinnedBuffer)
    }
}

impl<T: Pod> PinnedBuffer<T> {
    /// The elements, once every copy into them has finished.
    pub fn read(&self) -> Result<&[T]> {
        self.0.read()
    }

    /// The elements, once every copy to or from them has finished.
    pub fn write(&mut self) -> Result<&mut [T]> {
        self.0.write()
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.view().len()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.0.view().is_empty()
    }

    /// The address of the first element, for the host and the device alike.
    pub fn ptr(&self) -> DevicePtr<T> {
        self.0.view().ptr()
    }

    /// A part of the buffer, to copy from.
    ///
    /// # Panics
    /// If the range is out of bounds.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> PinnedView<'_, T> {
        PinnedView(self.0.view().slice(range))
    }

    /// A part of the buffer, to copy to.
    ///
    /// # Panics
    /// If the range is out of bounds.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> PinnedViewMut<'_, T> {
        PinnedViewMut(self.0.view_mut().slice(range))
    }
}

impl<'a, T> From<&'a PinnedBuffer<T>> for PinnedView<'a, T> {
    fn from(buffer: &'a PinnedBuffer<T>) -> Self {
        Self(buffer.0.view())
    }
}

impl<'a, T> From<&'a mut PinnedBuffer<T>> for PinnedViewMut<'a, T> {
    fn from(buffer: &'a mut PinnedBuffer<T>) -> Self {
        Self(buffer.0.view_mut())
    }
}
