//! Borrowed matrices, so that the routines index and split memory in safe code.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Range;
use std::slice;

use bytemuck::Pod;

use super::cpu::Cpu;
use super::number::Number;
use super::scratch::Scratch;
use crate::call::Op;

/// Consecutive ranges of at most `step` that cover `0..len`.
#[inline(always)]
pub(super) fn steps(len: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize| (start < len).then(|| start..start + step.min(len - start));
    std::iter::successors(from(0), move |last| from(last.end))
}

/// A matrix to read. One of its strides is 1.
#[derive(Clone, Copy)]
pub(super) struct Ref<'a, T> {
    first: *const T,
    shape: [usize; 2],
    strides: [usize; 2],
    /// Whether the matrix is the conjugate of what is stored. Its readers see to that.
    pub conjugate: bool,
    borrow: PhantomData<&'a [T]>,
}

/// A column-major matrix to read and write. A vector is a matrix of one row.
pub(super) struct Mut<'a, T> {
    whole: Ref<'a, T>,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a `Ref` gives the access of a shared slice, and a `Mut` that of an exclusive one.
unsafe impl<T: Send + Sync> Send for Ref<'_, T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Send + Sync> Sync for Ref<'_, T> {}

impl<'a, T: Pod> Ref<'a, T> {
    /// The `rows` by `cols` matrix that `op` makes of a column-major one.
    ///
    /// # Safety
    ///
    /// Its elements are aligned, readable and not written to during `'a`.
    pub unsafe fn from_raw(first: *const T, [rows, cols]: [usize; 2], ld: usize, op: Op) -> Self {
        let strides = if op.transpose { [ld, 1] } else { [1, ld] };
        Self { first, shape: [rows, cols], strides, conjugate: op.conjugate, borrow: PhantomData }
    }

    pub fn new(elements: &'a [T], [rows, cols]: [usize; 2], ld: usize) -> Self {
        assert!(rows <= ld && ld * cols <= elements.len());
        // SAFETY: the slice holds all columns.
        unsafe { Self::from_raw(elements.as_ptr(), [rows, cols], ld, Op::default()) }
    }

    pub fn rows(self) -> usize {
        self.shape[0]
    }

    pub fn cols(self) -> usize {
        self.shape[1]
    }

    pub fn strides(self) -> [usize; 2] {
        self.strides
    }

    pub fn has_contiguous_columns(self) -> bool {
        self.strides[0] == 1 || self.rows() == 1
    }

    pub fn has_contiguous_rows(self) -> bool {
        self.t().has_contiguous_columns()
    }

    pub fn t(self) -> Self {
        let flip = |[a, b]: [usize; 2]| [b, a];
        Self { shape: flip(self.shape), strides: flip(self.strides), ..self }
    }

    pub fn conjugated(self, conjugate: bool) -> Self {
        Self { conjugate: self.conjugate != conjugate, ..self }
    }

    #[inline(always)]
    pub fn block(self, rows: Range<usize>, cols: Range<usize>) -> Self {
        assert!(rows.end <= self.rows() && cols.end <= self.cols());
        Self {
            first: self.address(rows.start, cols.start),
            shape: [rows.len(), cols.len()],
            ..self
        }
    }

    #[inline(always)]
    pub fn row_range(self, rows: Range<usize>) -> Self {
        self.block(rows, 0..self.cols())
    }

    #[inline(always)]
    pub fn col_range(self, cols: Range<usize>) -> Self {
        self.block(0..self.rows(), cols)
    }

    /// Where an element is, or would be.
    #[inline(always)]
    pub fn address(self, row: usize, col: usize) -> *const T {
        self.first.wrapping_add(row * self.strides[0] + col * self.strides[1])
    }

    #[inline(always)]
    pub fn get(self, row: usize, col: usize) -> T {
        assert!(row < self.rows() && col < self.cols());
        // SAFETY: the element is part of the matrix.
        unsafe { self.address(row, col).read() }
    }

    #[inline(always)]
    pub fn column(self, col: usize) -> &'a [T] {
        assert!(col < self.cols() && self.has_contiguous_columns());
        // SAFETY: the column is part of the matrix, and has no gaps.
        unsafe { slice::from_raw_parts(self.address(0, col), self.rows()) }
    }

    /// Calls `read` with the first row, which is copied if it has gaps.
    pub fn with_row<R>(self, read: impl FnOnce(&[T]) -> R) -> R {
        match self.as_row() {
            Some(row) => read(row),
            None => read(&self.gather_row()),
        }
    }

    /// The first row, if it has no gaps.
    #[inline(always)]
    pub fn as_row(self) -> Option<&'a [T]> {
        self.has_contiguous_rows().then(|| self.t().column(0))
    }

    fn gather_row(self) -> Scratch<T> {
        let mut row = Scratch::new(self.cols());
        row.iter_mut().zip(self.first_row()).for_each(|(copy, element)| *copy = element);
        row
    }

    #[inline(always)]
    pub fn first_row(self) -> impl Iterator<Item = T> {
        assert!(self.rows() > 0);
        // SAFETY: each element is part of the matrix.
        (0..self.cols()).map(move |col| unsafe { self.address(0, col).read() })
    }

    /// The matrix, if it can be used as stored where `U` is expected.
    pub fn stored_as<U: Pod>(self) -> Option<Ref<'a, U>> {
        let Self { first, shape, strides, conjugate, .. } = self;
        let usable =
            TypeId::of::<T>() == TypeId::of::<U>() && !conjugate && self.has_contiguous_columns();
        usable.then_some(Ref {
            first: first.cast(),
            shape,
            strides,
            conjugate,
            borrow: PhantomData,
        })
    }
}

impl<T: Number> Ref<'_, T> {
    /// An element, conjugated if the matrix is.
    #[inline(always)]
    pub fn value(self, row: usize, col: usize) -> T {
        let stored = self.get(row, col);
        if self.conjugate { stored.conjugate() } else { stored }
    }
}

impl<'a, T: Pod + Send + Sync> Mut<'a, T> {
    /// # Safety
    ///
    /// The elements are aligned, distinct, writable and not otherwise used during `'a`.
    pub unsafe fn from_raw(first: *mut T, shape: [usize; 2], ld: usize) -> Self {
        // SAFETY: `whole` is lent out only while `self` is borrowed.
        let whole = unsafe { Ref::from_raw(first, shape, ld, Op::default()) };
        Self { whole, borrow: PhantomData }
    }

    /// The matrix whose columns fill the start of `elements`.
    pub fn new(elements: &'a mut [T], [rows, cols]: [usize; 2]) -> Self {
        // SAFETY: the slice holds all columns, and is borrowed.
        unsafe { Self::from_raw(elements[..rows * cols].as_mut_ptr(), [rows, cols], rows) }
    }

    pub fn rows(&self) -> usize {
        self.whole.rows()
    }

    pub fn cols(&self) -> usize {
        self.whole.cols()
    }

    pub fn as_ref(&self) -> Ref<'_, T> {
        self.whole
    }

    /// The first element, for writing, and the distance between columns.
    pub fn raw_parts(&mut self) -> (*mut T, usize) {
        (self.whole.first.cast_mut(), self.whole.strides[1])
    }

    pub fn reborrow(&mut self) -> Mut<'_, T> {
        Mut { whole: self.whole, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn block(&mut self, rows: Range<usize>, cols: Range<usize>) -> Mut<'_, T> {
        Mut { whole: self.whole.block(rows, cols), borrow: PhantomData }
    }

    pub fn split_at_row(self, row: usize) -> [Self; 2] {
        [0..row, row..self.rows()].map(|rows| Self { whole: self.whole.row_range(rows), ..self })
    }

    pub fn split_at_col(self, col: usize) -> [Self; 2] {
        [0..col, col..self.cols()].map(|cols| Self { whole: self.whole.col_range(cols), ..self })
    }

    #[inline(always)]
    pub fn column(&mut self, col: usize) -> &mut [T] {
        assert!(col < self.cols());
        // SAFETY: the column is part of the matrix, which is borrowed exclusively.
        unsafe { slice::from_raw_parts_mut(self.whole.address(0, col).cast_mut(), self.rows()) }
    }

    pub fn copy_from(&mut self, source: Ref<'_, T>) {
        (0..self.cols()).for_each(|col| self.column(col).copy_from_slice(source.column(col)));
    }

    /// Calls `update` with the first row, which is copied out and back if it has gaps.
    pub fn with_row(&mut self, update: impl FnOnce(&mut [T])) {
        if let Some(row) = self.as_row() {
            return update(row);
        }
        let mut row = self.whole.gather_row();
        update(&mut row);
        self.first_row().zip(&*row).for_each(|(element, &copy)| *element = copy);
    }

    /// The first row, if it has no gaps.
    #[inline(always)]
    pub fn as_row(&mut self) -> Option<&mut [T]> {
        assert!(self.rows() > 0);
        let (first, ld) = self.raw_parts();
        // SAFETY: the row is part of the matrix, has no gaps and is borrowed exclusively.
        (ld == 1).then(|| unsafe { slice::from_raw_parts_mut(first, self.cols()) })
    }

    #[inline(always)]
    pub fn first_row(&mut self) -> impl Iterator<Item = &mut T> {
        assert!(self.rows() > 0);
        let whole = self.whole;
        // SAFETY: the elements are distinct parts of the matrix, which is borrowed exclusively.
        (0..self.cols()).map(move |col| unsafe { &mut *whole.address(0, col).cast_mut() })
    }

    /// Calls `task` in parallel with each tile of at most `shape`, and with the tile's position.
    pub fn for_each_tile(
        self,
        cpu: Cpu,
        [rows, cols]: [usize; 2],
        task: impl Fn(Cpu, Mut<'_, T>, Range<usize>, Range<usize>) + Sync,
    ) {
        if rows >= self.rows() && cols >= self.cols() {
            let (rows, cols) = (0..self.rows(), 0..self.cols());
            return task(cpu, self, rows, cols);
        }
        let down = self.rows().div_ceil(rows);
        cpu.for_each(down * self.cols().div_ceil(cols), &|index, cpu| {
            let range =
                |tile: usize, size: usize, end: usize| tile * size..end.min((tile + 1) * size);
            let rows = range(index % down, rows, self.rows());
            let cols = range(index / down, cols, self.cols());
            // Tiles do not overlap, and each index comes once.
            let whole = self.whole.block(rows.clone(), cols.clone());
            task(cpu, Mut { whole, borrow: PhantomData }, rows, cols);
        });
    }
}
