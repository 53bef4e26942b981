//! Memory that the host may borrow as a slice: what pinned and managed buffers share.

use std::{fmt, slice};

use bytemuck::Pod;

use super::owned::{Owned, bytes_of};
use crate::backend::MemoryKind;
use crate::order::{Owner, Resource};
use crate::{Device, DeviceBuffer, DevicePtr, Result, View, ViewMut};

pub(super) struct HostVisible<T>(DeviceBuffer<T>);

impl<T: Pod> HostVisible<T> {
    pub(super) fn zeros(device: Device, kind: MemoryKind, len: usize) -> Result<Self> {
        let (ptr, owner) = match bytes_of::<T>(len)? {
            0 => (DevicePtr::dangling(), Owner::Nobody),
            bytes => {
                let memory = Owned::allocate(device, kind, bytes)?;
                // SAFETY: the host may write both kinds of memory, and nothing else has it yet.
                unsafe { memory.start().get().write_bytes(0, bytes) };
                (memory.start().cast(), Owner::Memory(memory))
            }
        };
        Ok(Self(DeviceBuffer::new(Resource::new(device, owner), ptr, len)))
    }

    pub(super) fn read(&self) -> Result<&[T]> {
        self.view().access().settle()?;
        // SAFETY: invariant 3. No write is pending, and a new one needs `&mut self`.
        Ok(unsafe { slice::from_raw_parts(self.0.ptr().get(), self.0.len()) })
    }

    pub(super) fn write(&mut self) -> Result<&mut [T]> {
        self.view_mut().access().settle()?;
        // SAFETY: invariant 3. No work is pending, and new work needs to borrow `self`.
        Ok(unsafe { slice::from_raw_parts_mut(self.0.ptr().get(), self.0.len()) })
    }
}

impl<T> HostVisible<T> {
    pub(super) fn view(&self) -> View<'_, T> {
        self.0.view()
    }

    pub(super) fn view_mut(&mut self) -> ViewMut<'_, T> {
        self.0.view_mut()
    }
}

impl<T> fmt::Debug for HostVisible<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
