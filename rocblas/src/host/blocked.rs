//! The cache-blocked product, on one thread.
//!
//! A block of A is packed to stay in the L2 cache. A few columns of B at a time stay in L1 while
//! the kernel runs down that block; they are used where they lie if their type and layout allow.

use std::ops::Range;

use num_traits::{ConstOne, ConstZero};

use super::convert::Input;
use super::cpu::{Cpu, LANES, prefetch, vectorized};
use super::kernel::Kernel;
use super::number::Number;
use super::pack::{Panels, pack, skewed};
use super::scratch::Scratch;
use super::view::{Mut, Ref, steps};
use crate::call::Triangle;

/// The size of a packed block of A.
pub(super) const BLOCK_BYTES: usize = 192 << 10;
/// The size of a packed block of B, which stays in L3.
const B_BLOCK_BYTES: usize = 2 << 20;
/// Up to this extent, A is as quick to use in place as packed.
const SMALL_BYTES: usize = 16 << 10;
/// The columns of B that are packed just before their first use: a multiple of [`LANES`] and of
/// every kernel's columns.
const GROUP: usize = 24;
/// The same for a transposed B, of which a group has one run of this length in each row.
const TRANSPOSED_GROUP: usize = 4 * GROUP;

/// The part of C that a product updates.
#[derive(Clone, Copy)]
pub(super) enum Region {
    All,
    /// One side of the diagonal that starts at this row of the first column.
    Triangle(Triangle, isize),
}

impl Region {
    /// The rows of column `col` that are inside, of the first `rows`.
    pub fn rows(self, rows: usize, col: usize) -> Range<usize> {
        let clamp = |row: isize| (row + col as isize).clamp(0, rows as isize) as usize;
        match self {
            Self::All => 0..rows,
            Self::Triangle(Triangle::Upper, diagonal) => 0..clamp(diagonal + 1),
            Self::Triangle(Triangle::Lower, diagonal) => clamp(diagonal)..rows,
        }
    }

    /// The region as seen from the block that starts at `row` and `col`.
    pub fn at(self, row: usize, col: usize) -> Self {
        match self {
            Self::All => Self::All,
            Self::Triangle(half, first) => {
                Self::Triangle(half, first + col as isize - row as isize)
            }
        }
    }

    /// The rows that are inside in some of `cols` columns, and those that are in all of them.
    fn extent(self, rows: usize, cols: usize) -> [Range<usize>; 2] {
        let (first, last) = (self.rows(rows, 0), self.rows(rows, cols - 1));
        [first.start..last.end, last.start..first.end]
    }
}

/// How a product is cut up.
#[derive(Clone, Copy)]
pub(super) struct Blocked<T: Number> {
    cpu: Cpu,
    kernel: Kernel<T>,
    /// The columns of a block of A.
    depth: usize,
}

impl<T: Number> Blocked<T> {
    /// Cuts sums of `k` products into equal blocks of at most about `depth_bytes` of a column of B.
    pub fn new(cpu: Cpu, k: usize, depth_bytes: usize) -> Self {
        let most = depth_bytes / size_of::<T>();
        let depth =
            if k <= most { k } else { k.div_ceil(k.div_ceil(most)).next_multiple_of(LANES) };
        Self { cpu, kernel: Kernel::new(cpu), depth }
    }

    /// Results do not depend on how C is divided, if it is at multiples of this shape.
    pub fn unit(self) -> [usize; 2] {
        [self.kernel.rows().max(LANES), self.kernel.cols()]
    }

    /// `c = alpha a b + beta c` within `region`. No size is zero.
    pub fn multiply<S: Input<Sum = T>>(
        self,
        alpha: T,
        [a, b]: [Ref<'_, S>; 2],
        beta: T,
        mut c: Mut<'_, T>,
        region: Region,
    ) {
        let (m, n, k) = (c.rows(), c.cols(), a.cols());
        if let (Some(a), Some(b), Some(alpha)) = (self.in_place(a), b.stored_as(), alpha.as_real())
        {
            let block = Block { kernel: self.kernel, alpha, a: Lhs::Stored(a), beta };
            return block.multiply(self.cpu, b, c, region);
        }

        let [height, _] = self.unit();
        let column_bytes = self.depth.max(LANES) * size_of::<T>();
        let block_rows = balanced(m, BLOCK_BYTES / (column_bytes * T::PARTS), height);
        let block_cols = balanced(n, B_BLOCK_BYTES / column_bytes, GROUP);
        let ld = height * T::PARTS;
        let panels = Panels { height, ld, stride: skewed::<T>(ld * self.depth) };
        let mut packed_a = Scratch::new(block_rows / height * panels.stride);

        // With one block of A, each group of B is used once, and the next can take its place.
        let keeps_b = m > block_rows;
        let b_ld = skewed::<T>(self.depth);
        let group = if b.has_contiguous_columns() { GROUP } else { TRANSPOSED_GROUP };
        let packed_cols = if keeps_b { block_cols } else { group };
        let mut packed_b = b.stored_as::<T>().is_none().then(|| Scratch::new(b_ld * packed_cols));

        for cols in steps(n, block_cols) {
            for inner in steps(k, self.depth) {
                let beta = if inner.start == 0 { beta } else { T::ONE };
                let b = b.block(inner.clone(), cols.clone());
                for rows in steps(m, block_rows) {
                    pack(self.cpu, a.block(rows.clone(), inner.clone()), &mut packed_a, panels);
                    let alpha = self.expand(alpha, &mut packed_a, panels);
                    let a = Lhs::Packed(&packed_a, panels);
                    let block = Block { kernel: self.kernel, alpha, a, beta };
                    let region = region.at(rows.start, cols.start);
                    let mut c = c.block(rows.clone(), cols.clone());

                    let Some(packed_b) = &mut packed_b else {
                        block.multiply(self.cpu, b.stored_as().unwrap(), c, region);
                        continue;
                    };
                    for group in steps(cols.len(), group) {
                        let packed = &mut packed_b[if keeps_b { group.start * b_ld } else { 0 }..];
                        if rows.start == 0 {
                            pack(
                                self.cpu,
                                b.col_range(group.clone()),
                                packed,
                                Panels::single(b_ld),
                            );
                        }
                        let b = Ref::new(packed, [inner.len(), group.len()], b_ld);
                        let region = region.at(0, group.start);
                        block.multiply(self.cpu, b, c.block(0..rows.len(), group), region);
                    }
                }
            }
        }
    }

    fn in_place<'a, S: Input>(self, a: Ref<'a, S>) -> Option<Ref<'a, T>> {
        let is_small =
            a.cols() <= self.depth && a.cols() * a.strides()[1] * size_of::<T>() <= SMALL_BYTES;
        let fits_kernel = T::PARTS == 1 && self.kernel.rows_read(a.rows()) == a.rows();
        a.stored_as().filter(|_| is_small && fits_kernel)
    }

    /// Puts a packed complex A into the kernel's form, and returns the real factor that is left.
    fn expand(self, alpha: T, packed: &mut [T], panels: Panels) -> T::Real {
        if T::PARTS == 2 {
            vectorized!(self.cpu, |_| {
                for panel in packed.chunks_exact_mut(panels.stride) {
                    for pair in panel.chunks_exact_mut(panels.ld) {
                        let (column, turned) = pair.split_at_mut(panels.height);
                        if alpha.as_real().is_none() {
                            column.iter_mut().for_each(|element| *element = *element * alpha);
                        }
                        let column = bytemuck::cast_slice::<T, T::Real>(column).as_chunks().0;
                        let turned =
                            bytemuck::cast_slice_mut::<T, T::Real>(turned).as_chunks_mut().0;
                        for (turned, &[re, im]) in turned.iter_mut().zip(column) {
                            *turned = [-im, re];
                        }
                    }
                }
            });
        }
        alpha.as_real().unwrap_or(T::Real::ONE)
    }
}

/// The multiple of `unit` that cuts `len` into equal parts of at most about `most`.
fn balanced(len: usize, most: usize, unit: usize) -> usize {
    len.div_ceil(len.div_ceil(most.max(unit))).next_multiple_of(unit)
}

/// A block of A, as the kernel reads it.
#[derive(Clone, Copy)]
enum Lhs<'a, T> {
    Stored(Ref<'a, T>),
    Packed(&'a [T], Panels),
}

/// A block of A with the factors that go with it.
#[derive(Clone, Copy)]
struct Block<'a, T: Number> {
    kernel: Kernel<T>,
    alpha: T::Real,
    a: Lhs<'a, T>,
    beta: T,
}

impl<'a, T: Number> Block<'a, T> {
    fn multiply(&self, cpu: Cpu, b: Ref<'_, T>, mut c: Mut<'_, T>, region: Region) {
        for cols in steps(c.cols(), self.kernel.cols()) {
            let b = b.col_range(cols.clone());
            let [touched, covered] = region.at(0, cols.start).extent(c.rows(), cols.len());
            for rows in steps(c.rows(), self.kernel.rows()) {
                if rows.end <= touched.start || touched.end <= rows.start {
                    continue;
                }
                let a = self.rows_of_a(rows.clone(), b.rows());
                let tile = c.block(rows.clone(), cols.clone());
                for col in 0..cols.len() {
                    prefetch(tile.as_ref().address(0, col));
                    prefetch(tile.as_ref().address(rows.len() - 1, col));
                }
                match self.beta.as_real() {
                    Some(beta) if covered.start <= rows.start && rows.end <= covered.end => {
                        self.kernel.run(self.alpha, a, b, beta, tile);
                    }
                    _ => self.multiply_aside(cpu, [a, b], tile, region.at(rows.start, cols.start)),
                }
            }
        }
    }

    #[inline(always)]
    fn rows_of_a(&self, rows: Range<usize>, depth: usize) -> Ref<'a, T> {
        match self.a {
            Lhs::Stored(a) => a.row_range(rows),
            Lhs::Packed(packed, Panels { height, stride, .. }) => {
                let panel = &packed[(rows.start >> height.trailing_zeros()) * stride..];
                let panel = Ref::new(panel, [height, depth * T::PARTS], height);
                panel.row_range(rows.start & (height - 1)..height)
            }
        }
    }

    /// For what the kernel cannot do: a tile on the diagonal, or a complex beta.
    #[inline(never)]
    fn multiply_aside(&self, cpu: Cpu, [a, b]: [Ref<'_, T>; 2], mut c: Mut<'_, T>, region: Region) {
        let mut sums = Scratch::new(c.rows() * c.cols());
        let mut sums = Mut::new(&mut sums, [c.rows(), c.cols()]);
        self.kernel.run(self.alpha, a, b, T::Real::ZERO, sums.reborrow());
        vectorized!(cpu, |isa| {
            for col in 0..c.cols() {
                let rows = region.rows(c.rows(), col);
                let sums = &sums.column(col)[rows.clone()];
                T::update(isa, T::ONE, sums, self.beta, &mut c.column(col)[rows]);
            }
        });
    }
}
