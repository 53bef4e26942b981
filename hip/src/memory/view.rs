//! Borrowed ranges of device memory.

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::sync::Arc;

use bytemuck::Pod;

use crate::order::Resource;
use crate::{Access, Device, DevicePtr, Error, ErrorKind, Result};

/// A range of device memory that work may read: the `&[T]` of a
/// [`DeviceBuffer`](crate::DeviceBuffer).
///
/// The borrow need only last while work is submitted, not until it finishes.
pub struct View<'a, T> {
    resource: &'a Arc<Resource>,
    ptr: DevicePtr<T>,
    len: usize,
}

/// A range of device memory that work may write: the `&mut [T]` of a
/// [`DeviceBuffer`](crate::DeviceBuffer).
///
/// Work is ordered by whole buffers, so disjoint views of one buffer take turns across streams.
pub struct ViewMut<'a, T>(View<'a, T>);

impl<'a, T> View<'a, T> {
    /// `resource` must own the `len` elements at `ptr`.
    pub(super) fn new(resource: &'a Arc<Resource>, ptr: DevicePtr<T>, len: usize) -> Self {
        Self { resource, ptr, len }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The device that holds the memory.
    pub fn device(self) -> Device {
        self.resource.device
    }

    /// The address of the first element.
    pub fn ptr(self) -> DevicePtr<T> {
        self.ptr
    }

    /// The claim to read this memory, for [`Queue::submit`](crate::Queue::submit).
    pub fn access(self) -> Access<'a> {
        self.resource.access(false)
    }

    /// A part of this view.
    ///
    /// # Panics
    /// If the range is out of bounds.
    #[must_use]
    #[track_caller]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        // Wide enough that one past any bound cannot overflow.
        let start = match range.start_bound() {
            Bound::Included(&start) => start as u128,
            Bound::Excluded(&start) => start as u128 + 1,
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(&end) => end as u128 + 1,
            Bound::Excluded(&end) => end as u128,
            Bound::Unbounded => self.len as u128,
        };
        let len = self.len;
        assert!(
            start <= end && end <= len as u128,
            "{start}..{end} is out of bounds for {len} elements"
        );
        Self { ptr: self.ptr.add(start as usize), len: (end - start) as usize, ..self }
    }

    /// The elements before `mid`, and the rest.
    ///
    /// # Panics
    /// If `mid` is past the end.
    #[track_caller]
    pub fn split_at(self, mid: usize) -> (Self, Self) {
        (self.slice(..mid), self.slice(mid..))
    }

    /// The same bytes as elements of another type.
    ///
    /// # Errors
    /// If they are misaligned for `U`, or not a whole number of `U`.
    pub fn cast<U: Pod>(self) -> Result<View<'a, U>> {
        let (ptr, bytes) = (self.ptr.cast::<U>(), self.len * size_of::<T>());
        if bytes.checked_rem(size_of::<U>()) != Some(0) || !ptr.get().is_aligned() {
            let element = std::any::type_name::<U>();
            let message = format!("{bytes} bytes at {ptr:?} are not whole, aligned `{element}`s");
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        Ok(View::new(self.resource, ptr, bytes / size_of::<U>()))
    }
}

impl<'a, T> ViewMut<'a, T> {
    /// The caller must have borrowed the range exclusively for `'a`.
    pub(super) fn new(view: View<'a, T>) -> Self {
        Self(view)
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The device that holds the memory.
    pub fn device(&self) -> Device {
        self.0.device()
    }

    /// The address of the first element.
    pub fn ptr(&self) -> DevicePtr<T> {
        self.0.ptr
    }

    /// The claim to read and write this memory, for [`Queue::submit`](crate::Queue::submit).
    pub fn access(&self) -> Access<'a> {
        self.0.resource.access(true)
    }

    /// The same range, to read.
    pub fn view(&self) -> View<'_, T> {
        self.0
    }

    /// The same range for a shorter time, which leaves this view usable afterwards.
    pub fn reborrow(&mut self) -> ViewMut<'_, T> {
        ViewMut(self.0)
    }

    /// A part of this view. To keep the whole, [`reborrow`](Self::reborrow) first.
    ///
    /// # Panics
    /// If the range is out of bounds.
    #[must_use]
    #[track_caller]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        Self(self.0.slice(range))
    }

    /// The elements before `mid`, and the rest.
    ///
    /// # Panics
    /// If `mid` is past the end.
    #[track_caller]
    pub fn split_at(self, mid: usize) -> (Self, Self) {
        let (head, tail) = self.0.split_at(mid);
        (Self(head), Self(tail))
    }

    /// The same bytes as elements of another type.
    ///
    /// # Errors
    /// If they are misaligned for `U`, or not a whole number of `U`.
    pub fn cast<U: Pod>(self) -> Result<ViewMut<'a, U>> {
        self.0.cast().map(ViewMut)
    }
}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for View<'_, T> {}

impl<'a, T> From<&View<'a, T>> for View<'a, T> {
    fn from(view: &Self) -> Self {
        *view
    }
}

impl<'a, T> From<ViewMut<'a, T>> for View<'a, T> {
    fn from(view: ViewMut<'a, T>) -> Self {
        view.0
    }
}

impl<'a, T> From<&'a ViewMut<'_, T>> for View<'a, T> {
    fn from(view: &'a ViewMut<'_, T>) -> Self {
        view.view()
    }
}

impl<'a, T> From<&'a mut ViewMut<'_, T>> for ViewMut<'a, T> {
    fn from(view: &'a mut ViewMut<'_, T>) -> Self {
        view.reborrow()
    }
}

impl<T> fmt::Debug for View<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (element, len, device) = (std::any::type_name::<T>(), self.len, self.device());
        write!(f, "[{element}; {len}] at {:?} on {device}", self.ptr)
    }
}

impl<T> fmt::Debug for ViewMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
