//! Evenly spaced matrices in one buffer.

use std::marker::PhantomData;

use hip::{Result, View, ViewMut};

use super::{Layout, MatRef, Memory, RawMatrix, invalid, span};
use crate::element::Element;

/// A checked batch of any element type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawBatch<'a> {
    pub first: RawMatrix<'a>,
    pub count: usize,
    pub stride: usize,
}

impl<'a> RawBatch<'a> {
    #[inline]
    fn new(memory: Memory<'a>, layout: Layout, count: usize, stride: usize) -> Result<Self> {
        let needed = layout.checked_span()?.and_then(|one| span(count, stride, one));
        let what = move || format!("a batch of {count}, {stride} elements apart, each a {layout},");
        let first = RawMatrix { region: memory.holding(needed, what)?, layout, conjugate: false };
        Ok(Self { first, count, stride })
    }

    pub fn repeat(first: RawMatrix<'a>, count: usize) -> Self {
        Self { first, count, stride: 0 }
    }

    /// Whether the matrices follow one another, or lie side by side within each other's padding.
    #[inline]
    fn is_disjoint(self) -> bool {
        let layout = self.first.layout;
        let ((lines, len), ld) = (layout.lines(), layout.leading_dimension());
        let fits = |span: Option<usize>, room| span.is_some_and(|span| span <= room);
        self.count <= 1
            || layout.is_empty()
            || fits(span(lines, ld, len), self.stride)
            || (len <= self.stride && fits(span(self.count, self.stride, len), ld))
    }
}

/// The stride at which each matrix starts where the last line of the one before, padded, ends.
fn packed_stride(layout: Layout) -> usize {
    layout.lines().0.saturating_mul(layout.leading_dimension())
}

/// Evenly spaced matrices to read, for [`Blas::gemm_strided_batched`](crate::Blas::gemm_strided_batched).
#[derive(Clone, Copy, Debug)]
pub struct BatchRef<'a, T> {
    pub(crate) raw: RawBatch<'a>,
    borrow: PhantomData<&'a [T]>,
}

impl<'a, T: Element> BatchRef<'a, T> {
    /// Views `data` as `count` matrices, one after another.
    #[inline]
    pub fn new(data: impl Into<View<'a, T>>, layout: Layout, count: usize) -> Result<Self> {
        Self::strided(data, layout, count, packed_stride(layout))
    }

    /// Views `data` as `count` matrices that start `stride` elements apart. They may overlap.
    ///
    /// # Errors
    ///
    /// `InvalidArgument` if `data` is too short, or the leading dimension too small.
    #[inline]
    pub fn strided(
        data: impl Into<View<'a, T>>,
        layout: Layout,
        count: usize,
        stride: usize,
    ) -> Result<Self> {
        let raw = RawBatch::new(Memory::shared(data.into()), layout, count, stride)?;
        Ok(Self { raw, borrow: PhantomData })
    }

    /// One matrix, used for each of `count` products.
    pub fn broadcast(matrix: MatRef<'a, T>, count: usize) -> Self {
        Self { raw: RawBatch::repeat(matrix.raw, count), borrow: PhantomData }
    }

    /// The transposes.
    #[must_use]
    pub fn t(mut self) -> Self {
        self.raw.first = self.raw.first.t();
        self
    }

    /// The complex conjugates.
    #[must_use]
    pub fn conj(mut self) -> Self {
        self.raw.first = self.raw.first.conj();
        self
    }

    /// The conjugate transposes.
    #[must_use]
    pub fn adjoint(self) -> Self {
        self.t().conj()
    }
}

/// Evenly spaced matrices to write, for [`Blas::gemm_strided_batched`](crate::Blas::gemm_strided_batched).
#[derive(Debug)]
pub struct BatchMut<'a, T> {
    pub(crate) raw: RawBatch<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

impl<'a, T: Element> BatchMut<'a, T> {
    /// Views `data` as `count` matrices, one after another.
    #[inline]
    pub fn new(data: impl Into<ViewMut<'a, T>>, layout: Layout, count: usize) -> Result<Self> {
        Self::strided(data, layout, count, packed_stride(layout))
    }

    /// Views `data` as `count` matrices that start `stride` elements apart.
    ///
    /// They either follow one another, or lie side by side within one leading dimension, as the
    /// heads of an attention layer do.
    ///
    /// # Errors
    ///
    /// `InvalidArgument` if they do neither, if `data` is too short, or if the leading dimension
    /// is too small.
    #[inline]
    pub fn strided(
        data: impl Into<ViewMut<'a, T>>,
        layout: Layout,
        count: usize,
        stride: usize,
    ) -> Result<Self> {
        let raw = RawBatch::new(Memory::exclusive(data.into()), layout, count, stride)?;
        if !raw.is_disjoint() {
            return Err(invalid(format!(
                "{count} outputs, each a {layout}, may overlap when they start {stride} elements \
                 apart: they must follow one another, or fit side by side in the leading dimension"
            )));
        }
        Ok(Self { raw, borrow: PhantomData })
    }

    /// The transposes.
    #[must_use]
    pub fn t(mut self) -> Self {
        self.raw.first = self.raw.first.t();
        self
    }

    /// Lends the view, so that it can be used again afterwards.
    pub fn reborrow(&mut self) -> BatchMut<'_, T> {
        BatchMut { raw: self.raw, borrow: PhantomData }
    }
}
