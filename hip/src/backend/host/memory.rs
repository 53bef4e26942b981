//! The host device's memory, copies and fills.

use std::alloc::{self, Layout};
use std::ops::Range;
use std::{ptr, slice};

use bytemuck::Pod;

use crate::backend::{ALIGNMENT, Allocation, Handle, MemoryKind, Rows, Word};
use crate::host::{parallel_for, threads};
use crate::{DevicePtr, Error, ErrorKind, Result};

/// The fewest bytes that are worth a thread.
const SHARE: usize = 512 << 10;

/// A large `Vec` starts just after a page does. `memcpy` is half as fast if its destination is
/// only a little further into a page than its source, so large blocks keep their distance.
fn skew(bytes: usize) -> usize {
    if bytes < SHARE { 0 } else { 7 * ALIGNMENT }
}

// Aligning by hand lets the allocator hand out fresh pages without writing zeros over them.
fn layout(bytes: usize) -> Option<Layout> {
    Layout::array::<u8>(bytes.checked_add(ALIGNMENT + skew(bytes))?).ok()
}

pub(super) fn allocate(kind: MemoryKind, bytes: usize) -> Result<Allocation> {
    // SAFETY: the size is not zero.
    let base =
        layout(bytes).map_or(ptr::null_mut(), |layout| unsafe { alloc::alloc_zeroed(layout) });
    if base.is_null() {
        return Err(Error::new(ErrorKind::OutOfMemory, "out of memory"));
    }
    let start = base.map_addr(|address| address.next_multiple_of(ALIGNMENT) + skew(bytes));
    super::machine::prefer_huge_pages(start, bytes);
    Ok(Allocation { handle: Handle(base.cast()), start: DevicePtr::new(start), bytes, kind })
}

/// # Safety
/// The allocation came from [`allocate`] and is no longer used.
pub(super) unsafe fn free(allocation: Allocation) {
    if let Some(layout) = layout(allocation.bytes) {
        // SAFETY: it was allocated with this layout.
        unsafe { alloc::dealloc(allocation.handle.0.cast(), layout) };
    }
}

/// Covers `0..len` with ranges of at least `least`, in parallel.
fn in_shares(len: usize, least: usize, task: impl Fn(Range<usize>) + Sync) {
    if len <= 2 * least {
        return task(0..len);
    }
    // One share for each thread: only on a long range does `memcpy` bypass the cache.
    let step = len.div_ceil(threads()).max(least);
    parallel_for(len.div_ceil(step), |share| task(share * step..len.min((share + 1) * step)));
}

/// # Safety
/// The rows are valid, do not overlap, and nothing else writes them meanwhile.
pub(crate) unsafe fn copy(rows: Rows) {
    let Rows { dst, dst_pitch, src, src_pitch, width, rows } = rows;
    let copy = |row: usize, part: Range<usize>| {
        let (dst, src) =
            (dst.add(row * dst_pitch + part.start), src.add(row * src_pitch + part.start));
        // SAFETY: the caller's contract; each part of each row is copied by one thread.
        unsafe { ptr::copy_nonoverlapping(src.get(), dst.get(), part.len()) };
    };
    if width >= SHARE {
        (0..rows).for_each(|row| in_shares(width, SHARE, |part| copy(row, part)));
    } else {
        in_shares(rows, SHARE / width, |rows| rows.for_each(|row| copy(row, 0..width)));
    }
}

/// # Safety
/// `dst` is aligned and valid for `count` words, which nothing else uses meanwhile.
pub(crate) unsafe fn fill(dst: DevicePtr<u8>, word: Word, count: usize) {
    // SAFETY: the caller's contract.
    unsafe {
        match word {
            Word::U8(word) => repeat(dst, word, count),
            Word::U16(word) => repeat(dst.cast(), word, count),
            Word::U32(word) => repeat(dst.cast(), word, count),
        }
    }
}

/// # Safety
/// As for [`fill`].
unsafe fn repeat<W: Pod + Sync>(dst: DevicePtr<W>, word: W, count: usize) {
    in_shares(count, SHARE / size_of::<W>(), |part| {
        // SAFETY: the caller's contract; the parts are disjoint.
        unsafe { slice::from_raw_parts_mut(dst.add(part.start).get(), part.len()) }.fill(word);
    });
}
