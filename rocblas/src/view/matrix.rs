//! Matrix views.

use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use hip::{Result, View, ViewMut};

use super::{Layout, Memory, RawVector, Region, VecMut, VecRef};
use crate::call::{Matrix, Op};
use crate::element::Element;

/// A checked matrix of any element type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RawMatrix<'a> {
    pub region: Region<'a>,
    pub layout: Layout,
    pub conjugate: bool,
}

impl<'a> RawMatrix<'a> {
    #[inline]
    fn new(memory: Memory<'a>, layout: Layout) -> Result<Self> {
        let region = memory.holding(layout.checked_span()?, move || format!("a {layout}"))?;
        Ok(Self { region, layout, conjugate: false })
    }

    pub fn shape(self) -> (usize, usize) {
        (self.layout.rows(), self.layout.cols())
    }

    pub fn t(self) -> Self {
        Self { layout: self.layout.t(), ..self }
    }

    pub(super) fn conj(self) -> Self {
        Self { conjugate: !self.conjugate && self.region.element.is_complex(), ..self }
    }

    /// The column-major matrix in memory, and what turns it into this one.
    #[inline]
    pub fn lower(self) -> Matrix {
        let op = Op { transpose: self.layout.is_row_major(), conjugate: self.conjugate };
        Matrix { first: self.region.first, ld: self.layout.engine_ld(), op }
    }

    #[track_caller]
    fn submatrix(self, rows: impl RangeBounds<usize>, cols: impl RangeBounds<usize>) -> Self {
        let rows = resolve(rows, self.layout.rows(), "rows");
        let cols = resolve(cols, self.layout.cols(), "columns");
        let (row_step, col_step) = self.layout.steps();
        let layout = self.layout.resized(rows.len(), cols.len());
        let skip =
            if layout.is_empty() { 0 } else { rows.start * row_step + cols.start * col_step };
        Self { region: self.region.skip(skip), layout, ..self }
    }

    #[track_caller]
    fn col(self, index: usize) -> RawVector<'a> {
        self.submatrix(.., index..=index).line(self.layout.rows(), self.layout.steps().0)
    }

    #[track_caller]
    fn row(self, index: usize) -> RawVector<'a> {
        self.submatrix(index..=index, ..).line(self.layout.cols(), self.layout.steps().1)
    }

    fn diagonal(self) -> RawVector<'a> {
        let len = self.layout.rows().min(self.layout.cols());
        self.line(len, self.layout.leading_dimension().saturating_add(1))
    }

    #[track_caller]
    fn line(self, len: usize, stride: usize) -> RawVector<'a> {
        assert!(!self.conjugate, "a vector cannot be taken from a conjugated matrix");
        RawVector { region: self.region, len, stride }
    }
}

#[track_caller]
fn resolve(range: impl RangeBounds<usize>, len: usize, what: &str) -> Range<usize> {
    let start = match range.start_bound() {
        Bound::Included(&start) => Some(start),
        Bound::Excluded(start) => start.checked_add(1),
        Bound::Unbounded => Some(0),
    };
    let end = match range.end_bound() {
        Bound::Included(end) => end.checked_add(1),
        Bound::Excluded(&end) => Some(end),
        Bound::Unbounded => Some(len),
    };
    match (start, end) {
        (Some(start), Some(end)) if start <= end && end <= len => start..end,
        (Some(start), Some(end)) => {
            panic!("{what} {start}..{end} are out of range for a matrix of {len} {what}")
        }
        _ => panic!("the range of {what} overflows"),
    }
}

/// A matrix to read, in device memory. Transposing, conjugating and slicing it copy nothing.
///
/// ```
/// use rocblas::MatRef;
///
/// let stream = hip::Device::host().stream()?;
/// let data = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
/// let a = MatRef::row_major(&data, 2, 3)?;
/// assert_eq!(a.t().submatrix(1.., ..).rows(), 2);
/// assert!(MatRef::row_major(&data, 3, 3).is_err());
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct MatRef<'a, T> {
    pub(crate) raw: RawMatrix<'a>,
    borrow: PhantomData<&'a [T]>,
}

/// A matrix to write, in device memory.
///
/// Like `&mut`, it is the only way to its elements while it lives. So the output of a routine
/// cannot also be an input:
///
/// ```compile_fail,E0502
/// # use rocblas::{Blas, MatMut, MatRef};
/// # let stream = hip::Device::host().stream()?;
/// # let mut blas = Blas::new(hip::Device::host())?;
/// let (mut x, mut y) = (stream.zeros::<f32>(4)?, stream.zeros::<f32>(4)?);
/// let a = MatRef::row_major(&x, 2, 2)?;
/// blas.gemm(&stream, 1.0, a, a, 0.0, MatMut::row_major(&mut x, 2, 2)?)?;
/// # Ok::<(), hip::Error>(())
/// ```
///
/// ```
/// # use rocblas::{Blas, MatMut, MatRef};
/// # let stream = hip::Device::host().stream()?;
/// # let mut blas = Blas::new(hip::Device::host())?;
/// let (mut x, mut y) = (stream.zeros::<f32>(4)?, stream.zeros::<f32>(4)?);
/// let a = MatRef::row_major(&x, 2, 2)?;
/// blas.gemm(&stream, 1.0, a, a, 0.0, MatMut::row_major(&mut y, 2, 2)?)?;
/// # Ok::<(), hip::Error>(())
/// ```
///
/// It cannot be copied either:
///
/// ```compile_fail,E0382
/// # use rocblas::MatMut;
/// # let mut x = hip::Device::host().stream()?.zeros::<f32>(4)?;
/// let mut c = MatMut::row_major(&mut x, 2, 2)?;
/// let transposed = c.t();
/// let again = c.t();
/// # Ok::<(), hip::Error>(())
/// ```
///
/// Use [`reborrow`](Self::reborrow) to lend it for a while:
///
/// ```
/// # use rocblas::MatMut;
/// # let mut x = hip::Device::host().stream()?.zeros::<f32>(4)?;
/// let mut c = MatMut::row_major(&mut x, 2, 2)?;
/// let transposed = c.reborrow().t();
/// let again = c.t();
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Debug)]
pub struct MatMut<'a, T> {
    pub(crate) raw: RawMatrix<'a>,
    borrow: PhantomData<&'a mut [T]>,
}

/// The methods that both kinds of view have.
macro_rules! matrix_methods {
    ($data:ident, $memory:ident, $vector:ident) => {
        /// Views the start of `data` as a matrix.
        ///
        /// # Errors
        ///
        /// `InvalidArgument` if `data` is too short, or the leading dimension too small.
        #[inline]
        pub fn new(data: impl Into<$data<'a, T>>, layout: Layout) -> Result<Self> {
            RawMatrix::new(Memory::$memory(data.into()), layout).map(Self::from_raw)
        }

        /// [`new`](Self::new) with [`Layout::row_major`].
        #[inline]
        pub fn row_major(data: impl Into<$data<'a, T>>, rows: usize, cols: usize) -> Result<Self> {
            Self::new(data, Layout::row_major(rows, cols))
        }

        /// [`new`](Self::new) with [`Layout::col_major`].
        #[inline]
        pub fn col_major(data: impl Into<$data<'a, T>>, rows: usize, cols: usize) -> Result<Self> {
            Self::new(data, Layout::col_major(rows, cols))
        }

        pub(super) fn from_raw(raw: RawMatrix<'a>) -> Self {
            Self { raw, borrow: PhantomData }
        }

        /// The number of rows.
        pub fn rows(&self) -> usize {
            self.raw.layout.rows()
        }

        /// The number of columns.
        pub fn cols(&self) -> usize {
            self.raw.layout.cols()
        }

        /// The shape and the arrangement in memory.
        pub fn layout(&self) -> Layout {
            self.raw.layout
        }

        /// The transpose.
        #[must_use]
        pub fn t(self) -> Self {
            Self::from_raw(self.raw.t())
        }

        /// The block that these rows and columns have in common.
        ///
        /// # Panics
        ///
        /// If a range is out of bounds.
        #[must_use]
        #[track_caller]
        pub fn submatrix(
            self,
            rows: impl RangeBounds<usize>,
            cols: impl RangeBounds<usize>,
        ) -> Self {
            Self::from_raw(self.raw.submatrix(rows, cols))
        }

        /// The rows before `index`, and the rest.
        ///
        /// # Panics
        ///
        /// If `index` is greater than the number of rows.
        #[track_caller]
        pub fn split_at_row(self, index: usize) -> (Self, Self) {
            let (top, bottom) = (self.raw.submatrix(..index, ..), self.raw.submatrix(index.., ..));
            (Self::from_raw(top), Self::from_raw(bottom))
        }

        /// The columns before `index`, and the rest.
        ///
        /// # Panics
        ///
        /// If `index` is greater than the number of columns.
        #[track_caller]
        pub fn split_at_col(self, index: usize) -> (Self, Self) {
            let (left, right) = (self.raw.submatrix(.., ..index), self.raw.submatrix(.., index..));
            (Self::from_raw(left), Self::from_raw(right))
        }

        /// One row.
        ///
        /// # Panics
        ///
        /// If there is no such row, or the matrix is conjugated.
        #[track_caller]
        pub fn row(self, index: usize) -> $vector<'a, T> {
            $vector::from_raw(self.raw.row(index))
        }

        /// One column.
        ///
        /// # Panics
        ///
        /// If there is no such column, or the matrix is conjugated.
        #[track_caller]
        pub fn col(self, index: usize) -> $vector<'a, T> {
            $vector::from_raw(self.raw.col(index))
        }

        /// The main diagonal.
        ///
        /// # Panics
        ///
        /// If the matrix is conjugated.
        #[track_caller]
        pub fn diagonal(self) -> $vector<'a, T> {
            $vector::from_raw(self.raw.diagonal())
        }
    };
}

impl<'a, T: Element> MatRef<'a, T> {
    matrix_methods!(View, shared, VecRef);

    /// The complex conjugate. A real matrix is its own.
    #[must_use]
    pub fn conj(self) -> Self {
        Self::from_raw(self.raw.conj())
    }

    /// The conjugate transpose.
    #[must_use]
    pub fn adjoint(self) -> Self {
        self.t().conj()
    }
}

impl<'a, T: Element> MatMut<'a, T> {
    matrix_methods!(ViewMut, exclusive, VecMut);

    /// Lends the view, so that it can be used again afterwards.
    pub fn reborrow(&mut self) -> MatMut<'_, T> {
        MatMut::from_raw(self.raw)
    }

    /// Lends the view as an input.
    pub fn as_ref(&self) -> MatRef<'_, T> {
        MatRef::from_raw(self.raw)
    }
}
