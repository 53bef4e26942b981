//! Copies between a device and the host's own memory.

use bytemuck::Pod;

use super::Stream;
use crate::memory::Region;
use crate::{
    Access, DeviceBuffer, DevicePtr, Error, ErrorKind, PinnedView, PinnedViewMut, Pitch, Result,
    View, ViewMut,
};

/// Copies with a slice wait for the stream, and have finished when they return.
impl Stream {
    /// Copies `src` into a new buffer.
    pub fn upload<T: Pod>(&self, src: &[T]) -> Result<DeviceBuffer<T>> {
        let mut buffer = self.alloc(src.len())?;
        self.copy_from_host(&mut buffer, src)?;
        Ok(buffer)
    }

    /// Copies `src` into a new vector.
    pub fn download<'a, T: Pod>(&self, src: impl Into<View<'a, T>>) -> Result<Vec<T>> {
        let src = src.into();
        // SAFETY: the access is that of the range.
        unsafe { self.download_range(src.access(), src.ptr(), src.len()) }
    }

    /// Copies `src` to `dst`, which must be as long.
    pub fn copy_from_host<'a, T: Pod>(
        &self,
        dst: impl Into<ViewMut<'a, T>>,
        src: &[T],
    ) -> Result<()> {
        let dst = dst.into();
        let region = Region::flat((dst.ptr(), dst.len()), (DevicePtr::of(src), src.len()))?;
        // SAFETY: the region's sides are `dst` and `src`.
        unsafe { self.copy_with_slice(dst.access(), region) }
    }

    /// Copies `src` to `dst`, which must be as long.
    pub fn copy_to_host<'a, T: Pod>(
        &self,
        dst: &mut [T],
        src: impl Into<View<'a, T>>,
    ) -> Result<()> {
        let src = src.into();
        let region =
            Region::flat((DevicePtr::new(dst.as_mut_ptr()), dst.len()), (src.ptr(), src.len()))?;
        // SAFETY: the region's sides are `dst` and `src`.
        unsafe { self.copy_with_slice(src.access(), region) }
    }

    /// As [`copy_pitched`](crate::Queue::copy_pitched), from a slice.
    pub fn copy_pitched_from_host<'a, T: Pod>(
        &self,
        dst: impl Into<ViewMut<'a, T>>,
        dst_pitch: Pitch,
        src: &[T],
        src_pitch: Pitch,
        extent: [usize; 3],
    ) -> Result<()> {
        let dst = dst.into();
        let from = (DevicePtr::of(src), src.len(), src_pitch);
        let region = Region::pitched((dst.ptr(), dst.len(), dst_pitch), from, extent)?;
        // SAFETY: the region's sides are within `dst` and `src`.
        unsafe { self.copy_with_slice(dst.access(), region) }
    }

    /// As [`copy_pitched`](crate::Queue::copy_pitched), to a slice.
    pub fn copy_pitched_to_host<'a, T: Pod>(
        &self,
        dst: &mut [T],
        dst_pitch: Pitch,
        src: impl Into<View<'a, T>>,
        src_pitch: Pitch,
        extent: [usize; 3],
    ) -> Result<()> {
        let src = src.into();
        let to = (DevicePtr::new(dst.as_mut_ptr()), dst.len(), dst_pitch);
        let region = Region::pitched(to, (src.ptr(), src.len(), src_pitch), extent)?;
        // SAFETY: the region's sides are within `dst` and `src`.
        unsafe { self.copy_with_slice(src.access(), region) }
    }

    /// # Safety
    /// `access` covers the `len` elements at `src`.
    pub(crate) unsafe fn download_range<T: Pod>(
        &self,
        access: Access<'_>,
        src: DevicePtr<T>,
        len: usize,
    ) -> Result<Vec<T>> {
        let mut values = Vec::new();
        values.try_reserve_exact(len).map_err(|why| {
            Error::new(ErrorKind::OutOfMemory, format!("cannot download {len} elements: {why}"))
        })?;
        let region = Region::flat((DevicePtr::new(values.as_mut_ptr()), len), (src, len))?;
        // SAFETY: the vector has room for the region, and the copy initialises all of it.
        unsafe {
            self.copy_with_slice(access, region)?;
            values.set_len(len);
        }
        Ok(values)
    }

    /// # Safety
    /// `access` covers one side of the region, and the other is borrowed for this call.
    pub(crate) unsafe fn copy_with_slice(&self, access: Access<'_>, region: Region) -> Result<()> {
        self.device().check_owns(access.resource.device)?;
        // SAFETY: the caller's contract; every device reaches the host's memory.
        unsafe { region.copy_and_wait(&self.timeline, &[access]) }
    }
}

/// Copies with a [`PinnedBuffer`](crate::PinnedBuffer) return at once.
impl Stream {
    /// Starts to copy `src` to `dst`, which must be as long.
    pub fn copy_from_pinned<'a, 'b, T: Pod>(
        &self,
        dst: impl Into<ViewMut<'a, T>>,
        src: impl Into<PinnedView<'b, T>>,
    ) -> Result<()> {
        self.copy_pinned(dst.into(), src.into().0)
    }

    /// Starts to copy `src` to `dst`, which must be as long.
    pub fn copy_to_pinned<'a, 'b, T: Pod>(
        &self,
        dst: impl Into<PinnedViewMut<'a, T>>,
        src: impl Into<View<'b, T>>,
    ) -> Result<()> {
        self.copy_pinned(dst.into().0, src.into())
    }

    fn copy_pinned<T>(&self, dst: ViewMut<'_, T>, src: View<'_, T>) -> Result<()> {
        let region = Region::flat((dst.ptr(), dst.len()), (src.ptr(), src.len()))?;
        self.copy_within([dst.access(), src.access()], region)
    }
}
