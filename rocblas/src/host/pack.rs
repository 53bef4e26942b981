//! Copies a block into the type and layout that a routine computes on: the one place where
//! matrices are widened, transposed and conjugated.

use bytemuck::Zeroable;

use super::convert::Input;
use super::cpu::{Cpu, Isa, LANES, Lanes, lanes, vectorized};
use super::number::Number;
use super::scratch::{CACHE_LINE, Scratch};
use super::view::{Ref, steps};

/// A layout in which each `height` rows form a column-major matrix of their own.
#[derive(Clone, Copy)]
pub(super) struct Panels {
    /// A multiple of [`LANES`].
    pub height: usize,
    pub ld: usize,
    /// The distance from one panel to the next.
    pub stride: usize,
}

impl Panels {
    /// An ordinary column-major matrix of at most `ld` rows.
    pub fn single(ld: usize) -> Self {
        Self { height: ld, ld, stride: 0 }
    }
}

/// A distance of at least `len` elements at which neighbours fall into different cache sets.
pub(super) fn skewed<T>(len: usize) -> usize {
    let line = LANES.max(CACHE_LINE / size_of::<T>());
    (len.div_ceil(line) | 1) * line
}

/// Calls `read` with `source` as a column-major matrix of sums, which is a copy if need be.
pub(super) fn with_columns<S: Input>(
    cpu: Cpu,
    source: Ref<'_, S>,
    read: impl FnOnce(Ref<'_, S::Sum>),
) {
    if let Some(stored) = source.stored_as() {
        return read(stored);
    }
    let ld = skewed::<S::Sum>(source.rows());
    let mut copy = Scratch::new(ld * source.cols());
    pack(cpu, source, &mut copy, Panels::single(ld));
    read(Ref::new(&copy, [source.rows(), source.cols()], ld));
}

/// Copies `source` to `packed`, with rows of zeros up to a multiple of [`LANES`].
pub(super) fn pack<S: Input>(cpu: Cpu, source: Ref<'_, S>, packed: &mut [S::Sum], panels: Panels) {
    vectorized!(cpu, |isa| {
        if source.has_contiguous_columns() {
            copy_columns(isa, source, packed, panels);
        } else {
            transpose_rows(isa, source, packed, panels);
        }
    });
}

/// Widens `values`, which come from `source`, and conjugates them if it says so.
#[inline(always)]
pub(super) fn decode<S: Input>(
    isa: impl Isa,
    source: Ref<'_, S>,
    values: Lanes<S>,
) -> Lanes<S::Sum> {
    let values = S::widen(isa, values);
    if source.conjugate { lanes(|lane| values[lane].conjugate()) } else { values }
}

/// Reads a few columns side by side: memory delivers several streams faster than one.
#[inline(always)]
fn copy_columns<S: Input>(
    isa: impl Isa,
    source: Ref<'_, S>,
    packed: &mut [S::Sum],
    panels: Panels,
) {
    for cols in steps(source.cols(), LANES) {
        let mut cursor = Cursor::new(panels, cols.start);
        for rows in steps(source.rows(), LANES) {
            let square = source.block(rows, cols.clone());
            store(packed, cursor.advance(), panels.ld, cols.len(), load(isa, square));
        }
    }
}

#[inline(always)]
fn transpose_rows<S: Input>(
    isa: impl Isa,
    source: Ref<'_, S>,
    packed: &mut [S::Sum],
    panels: Panels,
) {
    let mut cursor = Cursor::new(panels, 0);
    for rows in steps(source.rows(), LANES) {
        let start = cursor.advance();
        for cols in steps(source.cols(), LANES) {
            let square = isa.transpose(load(isa, source.block(rows.clone(), cols.clone()).t()));
            store(packed, start + cols.start * panels.ld, panels.ld, cols.len(), square);
        }
    }
}

/// The columns of a block of at most [`LANES`] squared, padded with zeros.
#[inline(always)]
fn load<S: Input>(isa: impl Isa, block: Ref<'_, S>) -> Lanes<Lanes<S::Sum>> {
    let mut square = <Lanes<Lanes<S::Sum>>>::zeroed();
    if block.rows() == LANES && block.cols() == LANES {
        for (col, column) in square.iter_mut().enumerate() {
            *column = decode(isa, block, block.column(col).as_chunks().0[0]);
        }
    } else {
        for (col, column) in square.iter_mut().enumerate().take(block.cols()) {
            *column = decode(isa, block, super::cpu::padded(block.column(col)));
        }
    }
    square
}

#[inline(always)]
fn store<T: Copy>(packed: &mut [T], start: usize, ld: usize, cols: usize, square: Lanes<Lanes<T>>) {
    for (col, column) in square.iter().enumerate() {
        if col < cols {
            packed[start + col * ld..][..LANES].copy_from_slice(column);
        }
    }
}

/// Walks down one column of packed panels, [`LANES`] rows at a time.
struct Cursor {
    panels: Panels,
    panel: usize,
    row: usize,
}

impl Cursor {
    #[inline(always)]
    fn new(panels: Panels, col: usize) -> Self {
        Self { panels, panel: col * panels.ld, row: 0 }
    }

    #[inline(always)]
    fn advance(&mut self) -> usize {
        if self.row == self.panels.height {
            (self.panel, self.row) = (self.panel + self.panels.stride, 0);
        }
        self.row += LANES;
        self.panel + self.row - LANES
    }
}
