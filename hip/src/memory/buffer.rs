//! Owned device memory.

use std::fmt;
use std::ops::RangeBounds;
use std::sync::Arc;

use bytemuck::Pod;

use super::owned::bytes_of;
use crate::order::{Owner, Resource};
use crate::{Device, DevicePtr, Result, View, ViewMut};

/// An array in a device's memory: the `Vec<T>` of this crate, made by a [`Stream`](crate::Stream).
///
/// Any stream of its device may use it, from any thread, and the uses are ordered for you.
/// Dropping it never blocks and is safe while work is pending: the memory goes to a cache, and
/// whoever gets it next waits for that work.
///
/// A device may write any bytes, so elements are [`Pod`].
pub struct DeviceBuffer<T> {
    resource: Arc<Resource>,
    ptr: DevicePtr<T>,
    len: usize,
}

impl<T: Pod> DeviceBuffer<T> {
    /// `resource` must own the `len` elements at `ptr`.
    pub(super) fn new(resource: Resource, ptr: DevicePtr<T>, len: usize) -> Self {
        Self { resource: Arc::new(resource), ptr, len }
    }

    /// Takes a block from the cache for the stream `home`.
    pub(crate) fn allocate(device: Device, len: usize, home: u64) -> Result<Self> {
        device.health()?;
        let (ptr, owner) = match bytes_of::<T>(len)? {
            0 => (DevicePtr::dangling(), Owner::Nobody),
            bytes => {
                let block = device.cache().take(device, bytes, home)?;
                (block.memory.start().cast(), Owner::Cache(block))
            }
        };
        Ok(Self::new(Resource::new(device, owner), ptr, len))
    }

    /// Uses memory that somebody else owns, and leaves it to them.
    ///
    /// # Safety
    /// As for [`adopt_raw`](Self::adopt_raw). The memory must stay valid until the buffer and every
    /// graph that uses it are dropped, and all work on it has finished.
    pub unsafe fn borrow_raw(device: Device, ptr: *mut T, len: usize) -> Self {
        Self::new(Resource::new(device, Owner::Nobody), DevicePtr::new(ptr), len)
    }

    /// Takes over memory allocated elsewhere. `free` is called as a [`Tracked`](crate::Tracked)
    /// value is dropped: after the last work on the buffer, with its device current.
    ///
    /// # Safety
    /// `ptr` is aligned and valid for `len` initialised elements of `device`'s memory. Any other
    /// use of them has finished, or goes through [`Queue::submit`](crate::Queue::submit) with this
    /// buffer's access.
    pub unsafe fn adopt_raw(
        device: Device,
        ptr: *mut T,
        len: usize,
        free: impl FnOnce(*mut T) + Send + Sync + 'static,
    ) -> Self {
        struct OnDrop<F: FnOnce()>(Option<F>);
        impl<F: FnOnce()> Drop for OnDrop<F> {
            fn drop(&mut self) {
                if let Some(action) = self.0.take() {
                    action();
                }
            }
        }
        let ptr = DevicePtr::new(ptr);
        let owner = Owner::Value(Box::new(OnDrop(Some(move || free(ptr.get())))));
        Self::new(Resource::new(device, owner), ptr, len)
    }
}

impl<T> DeviceBuffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The device that holds the memory.
    pub fn device(&self) -> Device {
        self.resource.device
    }

    /// The address of the first element.
    pub fn ptr(&self) -> DevicePtr<T> {
        self.ptr
    }

    /// The whole buffer, to read. `&buffer` converts to this.
    pub fn view(&self) -> View<'_, T> {
        View::new(&self.resource, self.ptr, self.len)
    }

    /// The whole buffer, to write. `&mut buffer` converts to this.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        ViewMut::new(self.view())
    }

    /// A part of the buffer, to read.
    ///
    /// # Panics
    /// If the range is out of bounds.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> View<'_, T> {
        self.view().slice(range)
    }

    /// A part of the buffer, to write.
    ///
    /// # Panics
    /// If the range is out of bounds.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> ViewMut<'_, T> {
        self.view_mut().slice(range)
    }

    /// The elements before `mid`, and the rest, both to write.
    ///
    /// # Panics
    /// If `mid` is past the end.
    #[track_caller]
    pub fn split_at_mut(&mut self, mid: usize) -> (ViewMut<'_, T>, ViewMut<'_, T>) {
        self.view_mut().split_at(mid)
    }
}

impl<'a, T> From<&'a DeviceBuffer<T>> for View<'a, T> {
    fn from(buffer: &'a DeviceBuffer<T>) -> Self {
        buffer.view()
    }
}

impl<'a, T> From<&'a mut DeviceBuffer<T>> for ViewMut<'a, T> {
    fn from(buffer: &'a mut DeviceBuffer<T>) -> Self {
        buffer.view_mut()
    }
}

impl<T> fmt::Debug for DeviceBuffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}
