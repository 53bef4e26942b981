//! The product of a column-major matrix and a few columns, on one thread.
//!
//! Packing the matrix would take as long as multiplying it. Instead it streams through registers
//! once, where it lies, while the sums stay in the cache.

use bytemuck::Zeroable;

use super::convert::Input;
use super::cpu::{Cpu, Isa, LANES, Lanes, prefetch, vectorized};
use super::number::Number;
use super::pack::{decode, with_columns};
use super::scratch::Scratch;
use super::view::{Mut, Ref, steps};

/// The most columns of B.
pub(super) const MAX_COLS: usize = 64;
/// The columns of A that are held in registers.
const HELD: usize = 6;
/// The rows of B that are converted at a time.
const DEPTH: usize = 64 * HELD;

/// `c = a b`.
pub(super) fn multiply<S: Input>(cpu: Cpu, operands: [Ref<'_, S>; 2], c: Mut<'_, S::Sum>) {
    if size_of::<S::Sum>() == 4 {
        in_steps::<S, 2>(cpu, operands, c);
    } else {
        in_steps::<S, 1>(cpu, operands, c);
    }
}

/// A step covers `V` times [`LANES`] rows: two registers, for most types.
fn in_steps<S: Input, const V: usize>(cpu: Cpu, [a, b]: [Ref<'_, S>; 2], mut c: Mut<'_, S::Sum>) {
    let (n, step) = (c.cols(), V * LANES);
    // The sums of one step are side by side.
    let mut sums = Scratch::new(c.rows().next_multiple_of(step) * n);
    let sums = sums.as_chunks_mut::<LANES>().0.as_chunks_mut::<V>().0;
    sums.fill([Zeroable::zeroed(); V]);
    for inner in steps(a.cols(), DEPTH) {
        let a = a.col_range(inner.clone());
        let grouped = a.cols() / HELD * HELD;
        with_columns(cpu, b.row_range(inner), |b| {
            vectorized!(cpu, |isa| {
                for first in (0..grouped).step_by(HELD) {
                    add::<S, V, HELD>(isa, a, b, first, sums);
                }
                for first in grouped..a.cols() {
                    add::<S, V, 1>(isa, a, b, first, sums);
                }
            });
        });
    }
    for col in 0..n {
        for (piece, sums) in c.column(col).chunks_mut(step).zip(sums[col..].iter().step_by(n)) {
            piece.copy_from_slice(&sums.as_flattened()[..piece.len()]);
        }
    }
}

/// Adds the products of `D` columns of `a`, from `first` on, with those rows of `b`.
#[inline(always)]
fn add<S: Input, const V: usize, const D: usize>(
    isa: impl Isa,
    a: Ref<'_, S>,
    b: Ref<'_, S::Sum>,
    first: usize,
    sums: &mut [[Lanes<S::Sum>; V]],
) {
    let mut factors = [[S::Sum::zeroed(); D]; MAX_COLS];
    let factors = &mut factors[..b.cols()];
    for (col, factors) in factors.iter_mut().enumerate() {
        factors.copy_from_slice(&b.column(col)[first..first + D]);
    }
    let a = a.col_range(first..first + D);
    assert!(a.has_contiguous_columns());
    let (whole, mut sums) = (a.rows() / (V * LANES) * (V * LANES), sums.chunks_exact_mut(b.cols()));
    let mut held = [[Lanes::<S::Sum>::zeroed(); V]; D];
    for (row, sums) in (0..whole).step_by(V * LANES).zip(&mut sums) {
        for (col, held) in held.iter_mut().enumerate() {
            let from = a.address(0, col).wrapping_add(row);
            prefetch(from.wrapping_add(D * a.strides()[1]));
            for (index, held) in held.iter_mut().enumerate() {
                // SAFETY: these rows are among the whole steps of a contiguous column of `a`.
                *held = decode(isa, a, unsafe { from.cast::<Lanes<S>>().add(index).read() });
            }
        }
        add_step(isa, held, factors, sums);
    }
    if let Some(sums) = sums.next() {
        let mut held = [[Lanes::<S::Sum>::zeroed(); V]; D];
        for (col, held) in held.iter_mut().enumerate() {
            for (index, held) in held.iter_mut().enumerate() {
                let rest = a.column(col).get(whole + index * LANES..).unwrap_or_default();
                *held = decode(isa, a, isa.padded(rest));
            }
        }
        add_step(isa, held, factors, sums);
    }
}

#[inline(always)]
fn add_step<T: Number, const V: usize, const D: usize>(
    isa: impl Isa,
    held: [[Lanes<T>; V]; D],
    factors: &[[T; D]],
    sums: &mut [[Lanes<T>; V]],
) {
    for (stored, factors) in sums.iter_mut().zip(factors) {
        let mut sums = *stored;
        for (held, &factor) in held.iter().zip(factors) {
            for (sums, &held) in sums.iter_mut().zip(held) {
                *sums = isa.add_products(*sums, held, [factor; LANES]);
            }
        }
        *stored = sums;
    }
}
