//! Addresses that can cross threads.

use std::{fmt, ptr};

use crate::backend::ALIGNMENT;

/// An address on some device. It is a raw pointer that is `Send` and `Sync`, and promises nothing.
#[repr(transparent)]
pub struct DevicePtr<T>(*mut T);

// SAFETY: it is only an address; whatever dereferences it is `unsafe` itself.
unsafe impl<T> Send for DevicePtr<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for DevicePtr<T> {}

impl<T> DevicePtr<T> {
    /// Wraps an address.
    pub const fn new(raw: *mut T) -> Self {
        Self(raw)
    }

    /// The address, which only the host device's memory lets the CPU dereference.
    pub const fn get(self) -> *mut T {
        self.0
    }

    /// The same address as another type.
    pub const fn cast<U>(self) -> DevicePtr<U> {
        DevicePtr(self.0.cast())
    }

    /// The address `count` elements further on.
    #[must_use]
    pub const fn add(self, count: usize) -> Self {
        Self(self.0.wrapping_add(count))
    }

    /// The address of a slice that is only read.
    pub(crate) const fn of(slice: &[T]) -> Self {
        Self(slice.as_ptr().cast_mut())
    }

    /// Where empty buffers point.
    pub(crate) const fn dangling() -> Self {
        Self(ptr::without_provenance_mut(ALIGNMENT))
    }
}

impl<T> Clone for DevicePtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DevicePtr<T> {}

impl<T> fmt::Debug for DevicePtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Pointer::fmt(&self.0, f)
    }
}
