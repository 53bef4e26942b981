//! Matrices, vectors and batches that borrow device memory.
//!
//! A view is checked once, when it is made: all its elements lie in the borrowed memory, and no
//! two elements of a mutable view coincide. With Rust's borrowing rules, that gives invariants 1
//! and 2 of [`call`](crate::call).

mod batch;
mod layout;
mod matrix;
mod vector;

pub use batch::{BatchMut, BatchRef};
pub use layout::Layout;
pub use matrix::{MatMut, MatRef};
pub use vector::{VecMut, VecRef};

pub(crate) use batch::RawBatch;
pub(crate) use matrix::RawMatrix;
pub(crate) use vector::RawVector;

use hip::{Access, Error, ErrorKind, Result, View, ViewMut};

use crate::call::Address;
use crate::element::{Element, ElementType};

/// The first element of a view, and the claim that work on it must make.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Region<'a> {
    pub first: Address,
    pub access: Access<'a>,
    pub element: ElementType,
}

/// Borrowed memory that has not yet been given a shape.
#[derive(Clone, Copy)]
struct Memory<'a> {
    region: Region<'a>,
    len: usize,
}

impl<'a> Memory<'a> {
    fn shared<T: Element>(view: View<'a, T>) -> Self {
        let first = Address(view.ptr().get().cast());
        Self { region: Region { first, access: view.access(), element: T::TYPE }, len: view.len() }
    }

    fn exclusive<T: Element>(view: ViewMut<'a, T>) -> Self {
        let first = Address(view.ptr().get().cast());
        Self { region: Region { first, access: view.access(), element: T::TYPE }, len: view.len() }
    }

    /// Checks that a view which spans `needed` elements (`None` if that overflows) fits.
    #[inline]
    fn holding(self, needed: Option<usize>, what: impl FnOnce() -> String) -> Result<Region<'a>> {
        match needed {
            Some(needed) if needed <= self.len => Ok(self.region),
            _ => Err(too_short(what, needed, self.len)),
        }
    }
}

#[cold]
#[inline(never)]
fn too_short(what: impl FnOnce() -> String, needed: Option<usize>, len: usize) -> Error {
    invalid(match needed {
        Some(needed) => format!("{} needs {needed} elements, but the buffer has {len}", what()),
        None => format!("{} is larger than the address space", what()),
    })
}

impl Region<'_> {
    /// The region that starts `elements` further on. Only an empty view may start out of bounds.
    fn skip(mut self, elements: usize) -> Self {
        self.first.0 = self.first.0.wrapping_add(elements.wrapping_mul(self.element.size()));
        self
    }
}

/// The elements from the first to the last of `count` runs of `len` that start `stride` apart.
#[inline]
fn span(count: usize, stride: usize, len: usize) -> Option<usize> {
    if count == 0 || len == 0 { Some(0) } else { (count - 1).checked_mul(stride)?.checked_add(len) }
}

#[cold]
pub(crate) fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}
