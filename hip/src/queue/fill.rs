//! Fills with a value of any size.

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use super::Queue;
use crate::backend::{Backend, Handle, Rows, Word};
use crate::{DevicePtr, Result, ViewMut};

impl Queue {
    /// Sets every element of `dst` to `value`.
    pub fn fill<'a, T: Pod + Send>(&self, dst: impl Into<ViewMut<'a, T>>, value: T) -> Result<()> {
        let dst = dst.into();
        let (ptr, len) = (dst.ptr().cast(), dst.len());
        // SAFETY: invariants 1 and 2 hold for `dst`, which is `len` values long.
        self.enqueue(&[dst.access()], move |stream| unsafe {
            fill(stream.backend(), stream.raw(), ptr, bytes_of(&value), len)
        })
    }
}

/// The widest word that `dst` is aligned to and `value` is made of.
fn leading_word(dst: DevicePtr<u8>, value: &[u8]) -> Word {
    match (dst.get().addr() | value.len()).trailing_zeros() {
        0 => Word::U8(value[0]),
        1 => Word::U16(pod_read_unaligned(&value[..2])),
        _ => Word::U32(pod_read_unaligned(&value[..4])),
    }
}

/// # Safety
/// The back-end contract holds for writing `count` times `value.len()` bytes at `dst`.
unsafe fn fill(
    backend: &dyn Backend,
    stream: Handle,
    dst: DevicePtr<u8>,
    value: &[u8],
    count: usize,
) -> Result<()> {
    let bytes = value.len() * count;
    if bytes == 0 {
        return Ok(());
    }
    // SAFETY: the caller's contract; every range below lies within `bytes`.
    unsafe {
        if value.iter().all(|&byte| byte == value[0]) {
            return backend.fill(stream, dst, Word::U8(value[0]), bytes);
        }
        let word = leading_word(dst, value);
        let size = word.bytes();
        if value.chunks(size).all(|chunk| chunk == &value[..size]) {
            return backend.fill(stream, dst, word, bytes / size);
        }
        // Devices repeat 32 bits at most, so write one value and then keep doubling it.
        for at in (0..value.len()).step_by(size) {
            backend.fill(stream, dst.add(at), leading_word(dst, &value[at..at + size]), 1)?;
        }
        let mut filled = value.len();
        while filled < bytes {
            let more = filled.min(bytes - filled);
            backend.copy(stream, Rows::one(dst.add(filled), dst, more))?;
            filled += more;
        }
    }
    Ok(())
}
