//! The product of a matrix and a vector, on one thread. The matrix is read once, where it lies.

use bytemuck::Zeroable;
use num_traits::ConstZero;

use super::convert::Input;
use super::cpu::{Cpu, Isa, LANES, Lanes, vectorized};
use super::number::Number;
use super::pack::{decode, with_columns};
use super::view::{Ref, steps};

/// The part of a vector that stays in the L1 cache while the matrix streams past.
const RESIDENT_BYTES: usize = 16 << 10;

/// `y = a x`, where `x` is one column. With `by_rows` the rows of `a` are contiguous, and
/// otherwise its columns.
pub(super) fn multiply<S: Input>(
    cpu: Cpu,
    [a, x]: [Ref<'_, S>; 2],
    by_rows: bool,
    y: &mut [S::Sum],
) {
    let resident = RESIDENT_BYTES / size_of::<S::Sum>();
    y.fill(S::Sum::ZERO);
    for inner in steps(a.cols(), resident) {
        let a = a.col_range(inner.clone());
        with_columns(cpu, x.row_range(inner), |x| {
            if by_rows {
                return add_dots(cpu, a.t(), x.column(0), y);
            }
            for rows in steps(a.rows(), resident) {
                add_columns(cpu, a.row_range(rows.clone()), x.column(0), &mut y[rows]);
            }
        });
    }
}

/// `y += a x`.
fn add_columns<S: Input>(cpu: Cpu, a: Ref<'_, S>, x: &[S::Sum], y: &mut [S::Sum]) {
    let (groups, rest) = x.as_chunks::<8>();
    vectorized!(cpu, |isa| {
        for (index, &x) in groups.iter().enumerate() {
            add_group(isa, a, index * x.len(), x, y);
        }
        for (index, &x) in rest.iter().enumerate() {
            add_group(isa, a, groups.as_flattened().len() + index, [x], y);
        }
    });
}

/// Adds `N` columns of `a`, from `first` on, in one pass over `y`.
#[inline(always)]
fn add_group<S: Input, const N: usize>(
    isa: impl Isa,
    a: Ref<'_, S>,
    first: usize,
    x: [S::Sum; N],
    y: &mut [S::Sum],
) {
    let (y, last_y) = y.as_chunks_mut::<LANES>();
    let columns = Columns::<S, N>::new(a, first, y.len());
    for (index, y) in y.iter_mut().enumerate() {
        let mut sums = *y;
        for (column, x) in columns.whole.iter().zip(x) {
            sums = isa.add_products(sums, decode(isa, a, column[index]), [x; LANES]);
        }
        *y = sums;
    }
    if !last_y.is_empty() {
        let mut sums = isa.padded(last_y);
        for (column, x) in columns.last.iter().zip(x) {
            sums = isa.add_products(sums, decode(isa, a, isa.padded(column)), [x; LANES]);
        }
        last_y.iter_mut().zip(sums).for_each(|(y, sum)| *y = sum);
    }
}

/// `y += aᵀ x`.
fn add_dots<S: Input>(cpu: Cpu, a: Ref<'_, S>, x: &[S::Sum], y: &mut [S::Sum]) {
    // As many columns as leave their sums in eight registers.
    match size_of::<S::Sum>() {
        4 => add_dots_by::<S, 8>(cpu, a, x, y),
        8 => add_dots_by::<S, 4>(cpu, a, x, y),
        _ => add_dots_by::<S, 2>(cpu, a, x, y),
    }
}

fn add_dots_by<S: Input, const N: usize>(cpu: Cpu, a: Ref<'_, S>, x: &[S::Sum], y: &mut [S::Sum]) {
    let (groups, rest) = y.as_chunks_mut::<N>();
    vectorized!(cpu, |isa| {
        for (index, y) in groups.iter_mut().enumerate() {
            add_dot_group(isa, a, index * y.len(), x, y);
        }
        for (index, y) in rest.iter_mut().enumerate() {
            add_dot_group(isa, a, groups.as_flattened().len() + index, x, std::array::from_mut(y));
        }
    });
}

/// Multiplies `N` columns of `a`, from `first` on, in one pass over `x`.
#[inline(always)]
fn add_dot_group<S: Input, const N: usize>(
    isa: impl Isa,
    a: Ref<'_, S>,
    first: usize,
    x: &[S::Sum],
    y: &mut [S::Sum; N],
) {
    let (x, last_x) = x.as_chunks::<LANES>();
    let columns = Columns::<S, N>::new(a, first, x.len());
    let mut sums = [<Lanes<S::Sum>>::zeroed(); N];
    for (index, &x) in x.iter().enumerate() {
        for (sums, column) in sums.iter_mut().zip(&columns.whole) {
            *sums = isa.add_products(*sums, decode(isa, a, column[index]), x);
        }
    }
    for ((y, sums), column) in y.iter_mut().zip(&mut sums).zip(columns.last) {
        if !last_x.is_empty() {
            *sums = isa.add_products(*sums, decode(isa, a, isa.padded(column)), isa.padded(last_x));
        }
        *y = *y + total(*sums);
    }
}

/// Neighbouring columns, each as whole [`Lanes`] and the elements after them.
struct Columns<'a, S, const N: usize> {
    whole: [&'a [Lanes<S>]; N],
    last: [&'a [S]; N],
}

impl<'a, S: Input, const N: usize> Columns<'a, S, N> {
    /// Naming the number of `whole` lanes frees the loops over them of bounds checks.
    #[inline(always)]
    fn new(a: Ref<'a, S>, first: usize, whole: usize) -> Self {
        let mut columns = Self { whole: [&[]; N], last: [&[]; N] };
        for index in 0..N {
            let (lanes, last) = a.column(first + index).as_chunks();
            (columns.whole[index], columns.last[index]) = (&lanes[..whole], last);
        }
        columns
    }
}

#[inline(always)]
pub(super) fn total<T: Number>([a, b, c, d, e, f, g, h]: Lanes<T>) -> T {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
