//! Memory straight from a back end.

use crate::backend::{ALIGNMENT, Allocation, MemoryKind};
use crate::{Device, DevicePtr, Error, ErrorKind, Result};

/// The size of `len` elements, which leaves room to round it up.
pub(super) fn bytes_of<T>(len: usize) -> Result<usize> {
    const { assert!(align_of::<T>() <= ALIGNMENT, "elements may be aligned to 256 bytes at most") };
    let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
    bytes.ok_or_else(|| {
        let message = format!("{len} elements of {} bytes overflow a size", size_of::<T>());
        Error::new(ErrorKind::InvalidArgument, message)
    })
}

/// An allocation that is freed when dropped. Once work has used it, `release_after` must drop it.
pub(crate) struct Owned {
    device: Device,
    allocation: Allocation,
}

impl Owned {
    pub(super) fn allocate(device: Device, kind: MemoryKind, bytes: usize) -> Result<Self> {
        device.health()?;
        // Dropping never blocks, so a loop that outruns its own frees is held back here.
        device.releases().limit_to(device.properties().total_memory / 4);
        let mut allocation = device.backend().allocate(kind, bytes);
        if allocation.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory) {
            device.trim();
            allocation = device.backend().allocate(kind, bytes);
        }
        match allocation {
            Ok(allocation) => Ok(Self { device, allocation }),
            Err(why) => Err(why.context(format_args!("cannot allocate {bytes} bytes on {device}"))),
        }
    }

    pub(super) fn start(&self) -> DevicePtr<u8> {
        self.allocation.start
    }

    pub(crate) fn bytes(&self) -> usize {
        self.allocation.bytes
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: invariant 2.
        unsafe { self.device.backend().free(self.allocation) };
    }
}
