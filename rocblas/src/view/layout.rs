//! How a matrix is arranged in memory.

use std::fmt;

use hip::{Error, Result};

use super::{invalid, span};

/// The shape of a matrix and its arrangement in memory.
///
/// ```
/// use rocblas::{Layout, MatRef};
///
/// let stream = hip::Device::host().stream()?;
/// let image = stream.zeros::<f32>(480 * 704)?;
/// // 480 rows of 640 elements, which start 704 elements apart.
/// let image = MatRef::new(&image, Layout::row_major(480, 640).padded(704))?;
/// assert_eq!((image.rows(), image.cols()), (480, 640));
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    rows: usize,
    cols: usize,
    ld: usize,
    row_major: bool,
}

impl Layout {
    /// One row after another, as in C and NumPy.
    pub const fn row_major(rows: usize, cols: usize) -> Self {
        Self { rows, cols, ld: cols, row_major: true }
    }

    /// One column after another, as in Fortran and BLAS.
    pub const fn col_major(rows: usize, cols: usize) -> Self {
        Self { rows, cols, ld: rows, row_major: false }
    }

    /// Sets the leading dimension: how many elements apart the rows of a row-major matrix start,
    /// or the columns of a column-major one. No routine touches the elements in between.
    #[must_use]
    pub const fn padded(self, leading_dimension: usize) -> Self {
        Self { ld: leading_dimension, ..self }
    }

    /// The number of rows.
    pub const fn rows(self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub const fn cols(self) -> usize {
        self.cols
    }

    /// See [`padded`](Self::padded).
    pub const fn leading_dimension(self) -> usize {
        self.ld
    }

    /// Whether the elements of a row are adjacent.
    pub const fn is_row_major(self) -> bool {
        self.row_major
    }

    /// The layout of the transpose, in the same memory.
    #[must_use]
    pub const fn t(self) -> Self {
        Self { rows: self.cols, cols: self.rows, ld: self.ld, row_major: !self.row_major }
    }

    pub(crate) const fn is_empty(self) -> bool {
        self.rows == 0 || self.cols == 0
    }

    /// The number of stored lines (rows if row-major, else columns), and the length of each.
    pub(super) const fn lines(self) -> (usize, usize) {
        if self.row_major { (self.rows, self.cols) } else { (self.cols, self.rows) }
    }

    /// The distance to the next row, and to the next column.
    pub(super) const fn steps(self) -> (usize, usize) {
        if self.row_major { (self.ld, 1) } else { (1, self.ld) }
    }

    pub(super) const fn resized(self, rows: usize, cols: usize) -> Self {
        Self { rows, cols, ..self }
    }

    /// The leading dimension for an engine: at least 1, and small when it does not matter.
    #[inline]
    pub(crate) fn engine_ld(self) -> usize {
        let (lines, len) = self.lines();
        if lines > 1 && len > 0 { self.ld } else { len.max(1) }
    }

    /// The elements from the first to the last, or `None` if that overflows.
    #[inline]
    pub(super) fn checked_span(self) -> Result<Option<usize>> {
        let (lines, len) = self.lines();
        if self.ld < len { Err(self.overlap()) } else { Ok(span(lines, self.ld, len)) }
    }

    #[cold]
    fn overlap(self) -> Error {
        let line = if self.row_major { "rows" } else { "columns" };
        invalid(format!("the {line} of a {self} would overlap"))
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let order = if self.row_major { "row" } else { "column" };
        write!(f, "{}x{} {order}-major matrix", self.rows, self.cols)?;
        if self.ld != self.lines().1 {
            write!(f, " with leading dimension {}", self.ld)?;
        }
        Ok(())
    }
}
