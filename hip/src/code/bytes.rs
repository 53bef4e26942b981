//! Shared bytes, aligned for the loader, which reads ELF structures in place.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::{Error, ErrorKind, Result};

#[derive(Clone)]
pub(super) struct Bytes {
    words: Arc<Box<[u64]>>,
    range: Range<usize>,
}

impl Bytes {
    /// Makes `len` bytes from what `fill` writes. Pages that it does not touch cost nothing.
    pub fn filled(len: usize, fill: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Self> {
        let mut words = bytemuck::try_zeroed_slice_box::<u64>(len.div_ceil(8)).map_err(|()| {
            let message = format!("no host memory for a code object of {len} bytes");
            Error::new(ErrorKind::OutOfMemory, message)
        })?;
        fill(&mut bytemuck::cast_slice_mut(&mut words)[..len])?;
        Ok(Self { words: Arc::new(words), range: 0..len })
    }

    pub fn copied(bytes: &[u8]) -> Result<Self> {
        Self::filled(bytes.len(), |copy| {
            copy.copy_from_slice(bytes);
            Ok(())
        })
    }

    /// Shares a part where it is aligned, and copies it where it is not.
    pub fn part(&self, range: Range<usize>) -> Result<Self> {
        let part = &self[range.clone()];
        if !range.start.is_multiple_of(8) {
            return Self::copied(part);
        }
        let start = self.range.start + range.start;
        Ok(Self { words: Arc::clone(&self.words), range: start..start + part.len() })
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[self.range.clone()]
    }
}
