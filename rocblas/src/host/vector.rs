//! The routines that update vectors element by element. A vector is a matrix of one row.

use std::ops::Range;

use super::cpu::{Cpu, vectorized};
use super::number::Number;
use super::view::{Mut, Ref, steps};

/// The elements handled at a time, and so the most that are gathered from a vector with gaps.
pub(super) const CHUNK: usize = 4096;

/// The threads that a pass over `len` elements pays for.
pub(super) fn for_pass<T>(cpu: Cpu, len: usize) -> Cpu {
    cpu.limited_to(len.saturating_mul(3 * size_of::<T>()))
}

/// Calls `update` with each chunk of `y`, and with its position.
fn for_each_chunk<T: Number>(
    cpu: Cpu,
    y: Mut<'_, T>,
    update: impl Fn(&mut [T], Range<usize>) + Sync,
) {
    let cpu = for_pass::<T>(cpu, y.cols());
    // One part for each thread keeps a vector in the same caches from call to call.
    let part = y.cols().div_ceil(cpu.threads).next_multiple_of(CHUNK);
    y.for_each_tile(cpu, [1, part], |_, mut y, _, part| {
        for chunk in steps(part.len(), CHUNK) {
            let position = part.start + chunk.start..part.start + chunk.end;
            y.block(0..1, chunk).with_row(|y| update(y, position));
        }
    });
}

pub(super) fn axpy<T: Number>(cpu: Cpu, alpha: T, x: Ref<'_, T>, y: Mut<'_, T>) {
    for_each_chunk(cpu, y, |y, position| {
        x.col_range(position)
            .with_row(|x| vectorized!(cpu, |isa| T::update(isa, alpha, x, T::ONE, y)));
    });
}

pub(super) fn scal<T: Number>(cpu: Cpu, alpha: T, x: Mut<'_, T>) {
    for_each_chunk(cpu, x, |x, _| multiply(cpu, alpha, x));
}

pub(super) fn copy<T: Number>(cpu: Cpu, x: Ref<'_, T>, y: Mut<'_, T>) {
    for_each_chunk(cpu, y, |y, position| x.col_range(position).with_row(|x| y.copy_from_slice(x)));
}

pub(super) fn swap<T: Number>(cpu: Cpu, x: Mut<'_, T>, y: Mut<'_, T>) {
    let (first, stride) = (x.as_ref(), x.as_ref().strides()[1]);
    for_each_chunk(cpu, y, |y, position| {
        let first = first.address(0, position.start).cast_mut();
        // SAFETY: this function holds `x` exclusively, and each position comes once.
        let mut x = unsafe { Mut::from_raw(first, [1, position.len()], stride) };
        x.with_row(|x| vectorized!(cpu, |_| x.swap_with_slice(y)));
    });
}

/// `x = factor x`, where a zero overwrites `x`, as alpha and beta do.
pub(super) fn rescale<T: Number>(cpu: Cpu, factor: T, x: &mut [T]) {
    if factor.is_zero() {
        x.fill(T::ZERO);
    } else if factor != T::ONE {
        multiply(cpu, factor, x);
    }
}

fn multiply<T: Number>(cpu: Cpu, factor: T, x: &mut [T]) {
    vectorized!(cpu, |_| {
        for x in x {
            *x = factor * *x;
        }
    });
}
