//! Copies a block into the type and layout that a routine computes on: the one place where
//! matrices are widened, transposed and conjugated.

use bytemuck::Zeroable;

use super::convert::Input;
use super::cpu::{Cpu, Isa, LANES, Lanes, lanes, prefetch, vectorized};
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
    if S::Sum::PARTS == 2 && source.conjugate {
        lanes(|lane| values[lane].conjugate())
    } else {
        values
    }
}

/// Reads a few columns side by side, and asks for the next few: a block's columns are too short
/// for the hardware to see them coming.
#[inline(always)]
fn copy_columns<S: Input>(
    isa: impl Isa,
    source: Ref<'_, S>,
    packed: &mut [S::Sum],
    panels: Panels,
) {
    let ld = source.strides()[1];
    for cols in steps(source.cols(), LANES) {
        let mut cursor = Cursor::new(panels, cols.start);
        let mut row = 0;
        while row + 2 * LANES <= source.rows() {
            let starts = [cursor.advance(), cursor.advance()];
            assert!(starts[1] + (cols.len() - 1) * panels.ld + LANES <= packed.len());
            let mut from = source.address(row, cols.start);
            let mut to = starts.map(|start| packed.as_mut_ptr().wrapping_add(start));
            for _ in cols.clone() {
                prefetch(from.wrapping_add(LANES * ld));
                // SAFETY: these rows of this column are in `source`. The cursor only moves
                // forward, and the end of its last place was checked.
                unsafe {
                    let from = from.cast::<Lanes<S>>();
                    to[0].cast::<Lanes<_>>().write(decode(isa, source, from.read()));
                    to[1].cast::<Lanes<_>>().write(decode(isa, source, from.add(1).read()));
                }
                (from, to) = (from.wrapping_add(ld), to.map(|to| to.wrapping_add(panels.ld)));
            }
            row += 2 * LANES;
        }
        for row in (row..source.rows()).step_by(LANES) {
            let start = cursor.advance();
            for (index, col) in cols.clone().enumerate() {
                let last = decode(isa, source, isa.padded(&source.column(col)[row..]));
                packed[start + index * panels.ld..][..LANES].copy_from_slice(&last);
            }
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
    let (whole, ld) = (source.cols() / LANES * LANES, source.strides()[0]);
    let mut cursor = Cursor::new(panels, 0);
    for rows in steps(source.rows(), LANES) {
        let start = cursor.advance();
        let done = if rows.len() == LANES { whole } else { 0 };
        for col in (0..done).step_by(LANES) {
            let mut values = <Lanes<Lanes<S::Sum>>>::zeroed();
            for (row, values) in values.iter_mut().enumerate() {
                let from = source.address(rows.start, col).wrapping_add(row * ld);
                prefetch(from.wrapping_add(LANES * ld));
                // SAFETY: the square is in `source`, whose rows are contiguous.
                *values = decode(isa, source, unsafe { from.cast::<Lanes<S>>().read() });
            }
            let to =
                packed[start + col * panels.ld..][..(LANES - 1) * panels.ld + LANES].as_mut_ptr();
            for (col, values) in isa.transpose(values).into_iter().enumerate() {
                // SAFETY: the slice reaches the end of the last column.
                unsafe { to.add(col * panels.ld).cast::<Lanes<_>>().write(values) };
            }
        }
        for col in done..source.cols() {
            let mut values = Lanes::<S>::zeroed();
            values
                .iter_mut()
                .zip(rows.clone())
                .for_each(|(value, row)| *value = source.get(row, col));
            packed[start + col * panels.ld..][..LANES]
                .copy_from_slice(&decode(isa, source, values));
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
