//! Vector views.

use std::marker::PhantomData;

use hip::{DeviceBuffer, Result, View, ViewMut};

use super::{Memory, Region, invalid, span};
use crate::call::Vector;
use crate::element::Element;

/// A checked vector of any element type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawVector<'a> {
    pub region: Region<'a>,
    pub len: usize,
    pub(super) stride: usize,
}

impl<'a> RawVector<'a> {
    #[inline]
    fn new(memory: Memory<'a>, len: usize, stride: usize) -> Result<Self> {
        if stride == 0 {
            return Err(invalid("the stride of a vector must be at least 1".into()));
        }
        let what = move || format!("a vector of length {len} and stride {stride}");
        Ok(Self { region: memory.holding(span(len, stride, 1), what)?, len, stride })
    }

    fn whole(memory: Memory<'a>) -> Self {
        Self { region: memory.region, len: memory.len, stride: 1 }
    }

    #[inline]
    pub fn lower(self) -> Vector {
        Vector { first: self.region.first, stride: if self.len > 1 { self.stride } else { 1 } }
    }
}

/// A vector to read, in device memory.
///
/// Routines take `impl Into<VecRef>`, so `&buffer` and a [`View`] serve as they are. This type
/// adds elements that are not adjacent, such as a [column](crate::MatRef::col) of a matrix.
#[derive(Clone, Copy, Debug)]
pub struct VecRef<'a, T> {
    pub(crate) raw: RawVector<'a>,
    borrow: PhantomData<&'a [T]>,
}

/// A vector to write, in device memory.
///
/// Routines take `impl Into<VecMut>`, so `&mut buffer` and a [`ViewMut`] serve as they are.
#[derive(Debug)]
pub struct VecMut<'a, T> {
    pub(crate) raw: RawVector<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

macro_rules! vector_methods {
    ($vector:ident, $data:ident, $memory:ident, $buffer:ty) => {
        impl<'a, T: Element> $vector<'a, T> {
            /// Views `len` elements of `data`, `stride` apart, starting with its first.
            ///
            /// # Errors
            ///
            /// `InvalidArgument` if `data` is too short, or `stride` is zero.
            pub fn strided(
                data: impl Into<$data<'a, T>>,
                len: usize,
                stride: usize,
            ) -> Result<Self> {
                RawVector::new(Memory::$memory(data.into()), len, stride).map(Self::from_raw)
            }

            pub(super) fn from_raw(raw: RawVector<'a>) -> Self {
                Self { raw, borrow: PhantomData }
            }

            /// The number of elements.
            pub fn len(&self) -> usize {
                self.raw.len
            }

            /// Whether there are no elements.
            pub fn is_empty(&self) -> bool {
                self.raw.len == 0
            }
        }

        impl<'a, T: Element> From<$data<'a, T>> for $vector<'a, T> {
            fn from(view: $data<'a, T>) -> Self {
                Self::from_raw(RawVector::whole(Memory::$memory(view)))
            }
        }

        impl<'a, T: Element> From<$buffer> for $vector<'a, T> {
            fn from(buffer: $buffer) -> Self {
                $data::from(buffer).into()
            }
        }
    };
}

vector_methods!(VecRef, View, shared, &'a DeviceBuffer<T>);
vector_methods!(VecMut, ViewMut, exclusive, &'a mut DeviceBuffer<T>);

impl<T: Element> VecMut<'_, T> {
    /// Lends the view, so that it can be used again afterwards.
    pub fn reborrow(&mut self) -> VecMut<'_, T> {
        VecMut::from_raw(self.raw)
    }

    /// Lends the view as an input.
    pub fn as_ref(&self) -> VecRef<'_, T> {
        VecRef::from_raw(self.raw)
    }
}
