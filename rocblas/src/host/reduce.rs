//! The routines that reduce a vector to one value.
//!
//! Chunks of a fixed length are reduced apart and then combined pairwise, so results do not depend
//! on the number of threads, and rounding errors grow slowly with the length.

use std::ops::Range;

use num_traits::{ConstOne, ConstZero, Float};

use super::cpu::{Cpu, Isa, LANES, Lanes, Portable, lanes, vectorized};
use super::matvec::total;
use super::number::{Number, Real};
use super::pack::decode;
use super::scratch::Scratch;
use super::vector::{CHUNK, for_pass};
use super::view::{Mut, Ref};

/// Independent sums, so that one addition does not wait for the last.
const CHAINS: usize = 4;

pub(super) fn dot<T: Number>(cpu: Cpu, x: Ref<'_, T>, y: Ref<'_, T>) -> T {
    let dot = |xs: &[T], ys: &[T]| {
        vectorized!(cpu, |isa| add_chains(fold(
            isa,
            [xs, ys],
            #[inline(always)]
            |sums, [xs, ys]| isa.add_products(sums, decode(isa, x, xs), ys)
        )))
    };
    let chunk = |range: Range<usize>| {
        let (x, y) = (x.col_range(range.clone()), y.col_range(range));
        x.with_row(|x| y.with_row(|y| dot(x, y)))
    };
    per_chunk(cpu, x, chunk, add_pairwise)
}

pub(super) fn asum<T: Number>(cpu: Cpu, x: Ref<'_, T>) -> T::Real {
    sum_parts(cpu, x, |parts| {
        vectorized!(cpu, |isa| fold(
            isa,
            [parts],
            #[inline(always)]
            |sums: Lanes<T::Real>, [parts]| lanes(|lane| sums[lane] + parts[lane].abs())
        ))
    })
}

pub(super) fn nrm2<T: Number>(cpu: Cpu, x: Ref<'_, T>) -> T::Real {
    let scaled_squares = |scale: T::Real| {
        sum_parts(cpu, x, |parts| {
            vectorized!(cpu, |isa| fold(
                isa,
                [parts],
                #[inline(always)]
                |sums, [parts]| {
                    let parts = lanes(|lane| parts[lane] * scale);
                    isa.add_products(sums, parts, parts)
                }
            ))
        })
    };
    // Few vectors need a second pass: those whose squares overflow, or lose digits to underflow.
    let scale = match scaled_squares(T::Real::ONE) {
        sum if sum.is_infinite() => T::Real::RESCALE.recip(),
        sum if sum < T::Real::min_positive_value() / T::Real::epsilon() => T::Real::RESCALE,
        sum => return sum.sqrt(),
    };
    scaled_squares(scale).sqrt() / scale
}

/// The position, counted from 1, of the first element of greatest magnitude. NaN counts as least.
pub(super) fn iamax<T: Number>(cpu: Cpu, x: Ref<'_, T>) -> u64 {
    let greater = |best: T::Real, next: T::Real| if next > best { next } else { best };
    let chunk = |range| {
        let chains = x.col_range(range).with_row(|x| {
            vectorized!(cpu, |isa| fold(
                isa,
                [x],
                #[inline(always)]
                |best: Lanes<T::Real>, [x]| lanes(|lane| greater(best[lane], x[lane].magnitude()))
            ))
        });
        chains.as_flattened().iter().copied().fold(T::Real::ZERO, greater)
    };
    per_chunk(cpu, x, chunk, |peaks| {
        let peak = peaks.iter().copied().fold(T::Real::ZERO, greater);
        let start = peaks.iter().position(|&other| other == peak).unwrap_or(0) * CHUNK;
        let found = (start..x.cols()).find(|&index| x.get(0, index).magnitude() == peak);
        found.map_or(x.cols().min(1), |index| index + 1) as u64
    })
}

/// Adds up what `chains` makes of the real and imaginary parts of each chunk.
fn sum_parts<T: Number>(
    cpu: Cpu,
    x: Ref<'_, T>,
    chains: impl Fn(&[T::Real]) -> [Lanes<T::Real>; CHAINS] + Sync,
) -> T::Real {
    let chunk =
        |range| add_chains(x.col_range(range).with_row(|x| chains(bytemuck::cast_slice(x))));
    per_chunk(cpu, x, chunk, add_pairwise)
}

/// Calls `combine` with the value of each chunk of `x`.
fn per_chunk<T: Number, V: Number, R>(
    cpu: Cpu,
    x: Ref<'_, T>,
    chunk: impl Fn(Range<usize>) -> V + Sync,
    combine: impl FnOnce(&[V]) -> R,
) -> R {
    let len = x.cols();
    match len.div_ceil(CHUNK) {
        0 => combine(&[]),
        1 => combine(&[chunk(0..len)]),
        count => {
            let cpu = for_pass::<T>(cpu, len);
            let mut values = Scratch::new(count);
            let part = [count.div_ceil(cpu.threads), 1];
            Mut::new(&mut values, [count, 1]).for_each_tile(cpu, part, |_, mut values, part, _| {
                for (value, index) in values.column(0).iter_mut().zip(part) {
                    *value = chunk(index * CHUNK..len.min((index + 1) * CHUNK));
                }
            });
            combine(&values)
        }
    }
}

/// Folds slices of one length, padded with zeros, into chains that start at zero.
#[inline(always)]
fn fold<T: Number, V: Number, const N: usize>(
    isa: impl Isa,
    slices: [&[T]; N],
    step: impl Fn(Lanes<V>, [Lanes<T>; N]) -> Lanes<V>,
) -> [Lanes<V>; CHAINS] {
    let rounds = slices[0].len() / (CHAINS * LANES);
    let whole = slices.map(|slice| &slice.as_chunks::<LANES>().0.as_chunks::<CHAINS>().0[..rounds]);
    let mut chains = [[V::ZERO; LANES]; CHAINS];
    for round in 0..rounds {
        for (index, chain) in chains.iter_mut().enumerate() {
            *chain = step(*chain, whole.map(|slice| slice[round][index]));
        }
    }
    for start in (rounds * CHAINS * LANES..slices[0].len()).step_by(LANES) {
        let mut last = [[T::ZERO; LANES]; N];
        for (last, slice) in last.iter_mut().zip(slices) {
            *last = isa.padded(&slice[start..]);
        }
        chains[0] = step(chains[0], last);
    }
    chains
}

#[inline(always)]
fn add_chains<T: Number>([a, b, c, d]: [Lanes<T>; CHAINS]) -> T {
    total(lanes(|lane| (a[lane] + b[lane]) + (c[lane] + d[lane])))
}

fn add_pairwise<T: Number>(values: &[T]) -> T {
    if values.len() <= LANES {
        return total(Portable.padded(values));
    }
    let (left, right) = values.split_at(values.len() / 2);
    add_pairwise(left) + add_pairwise(right)
}
