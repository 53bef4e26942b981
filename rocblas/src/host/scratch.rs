//! Temporary buffers, kept by each thread between calls. None is larger than a tile.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem;
use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

pub(super) const CACHE_LINE: usize = 64;

thread_local! {
    static SPARE: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

/// Elements with unspecified values, starting on a cache line.
pub(super) struct Scratch<T> {
    bytes: Vec<u8>,
    start: usize,
    end: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Scratch<T> {
    pub fn new(len: usize) -> Self {
        // A thread that is exiting has no spares.
        let mut bytes =
            SPARE.try_with(|spare| spare.borrow_mut().pop()).ok().flatten().unwrap_or_default();
        let size = len * size_of::<T>();
        if bytes.len() < size + CACHE_LINE {
            bytes = vec![0; size + CACHE_LINE];
        }
        let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self { bytes, start, end: start + size, element: PhantomData }
    }
}

impl<T: Pod> Deref for Scratch<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.bytes[self.start..self.end])
    }
}

impl<T: Pod> DerefMut for Scratch<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.bytes[self.start..self.end])
    }
}

impl<T> Drop for Scratch<T> {
    fn drop(&mut self) {
        _ = SPARE.try_with(|spare| spare.borrow_mut().push(mem::take(&mut self.bytes)));
    }
}
