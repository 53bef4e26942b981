//! The routines that update vectors element by element. A vector is a matrix of one row.

use std::mem;
use std::ops::Range;

use super::cpu::{Cpu, vectorized};
use super::number::Number;
use super::view::{Mut, Ref};

/// The elements handled at a time, and so the most that are gathered from a vector with gaps.
pub(super) const CHUNK: usize = 4096;

/// The threads that a pass over `len` elements pays for.
pub(super) fn for_pass<T>(cpu: Cpu, len: usize) -> Cpu {
    cpu.limited_to(len.saturating_mul(3 * size_of::<T>()))
}

/// Calls `update` with each thread's part of `y`, and with its position.
fn for_each_part<T: Number>(
    cpu: Cpu,
    y: Mut<'_, T>,
    update: impl Fn(Mut<'_, T>, Range<usize>) + Sync,
) {
    let cpu = for_pass::<T>(cpu, y.cols());
    // One part for each thread keeps a vector in the same caches from call to call.
    let part = y.cols().div_ceil(cpu.threads).next_multiple_of(CHUNK);
    y.for_each_tile(cpu, [1, part], |_, y, _, position| update(y, position));
}

/// Calls `update` with each element of `y`, and that of `x`.
#[inline(always)]
fn zip<T: Number>(x: Ref<'_, T>, mut y: Mut<'_, T>, update: impl Fn(T, &mut T)) {
    // The same loop, but only on slices is it vectorised.
    match (x.as_row(), y.as_row()) {
        (Some(x), Some(y)) => x.iter().zip(y).for_each(|(&x, y)| update(x, y)),
        _ => x.first_row().zip(y.first_row()).for_each(|(x, y)| update(x, y)),
    }
}

pub(super) fn axpy<T: Number>(cpu: Cpu, alpha: T, x: Ref<'_, T>, y: Mut<'_, T>) {
    for_each_part(cpu, y, |y, position| {
        let x = x.col_range(position);
        vectorized!(cpu, |isa| zip(
            x,
            y,
            #[inline(always)]
            |x, y| *y = y.add_product(isa, x, alpha)
        ));
    });
}

pub(super) fn scal<T: Number>(cpu: Cpu, alpha: T, x: Mut<'_, T>) {
    for_each_part(cpu, x, |mut x, _| match x.as_row() {
        Some(x) => multiply(cpu, alpha, x),
        None => x.first_row().for_each(|x| *x = alpha * *x),
    });
}

pub(super) fn copy<T: Number>(cpu: Cpu, x: Ref<'_, T>, y: Mut<'_, T>) {
    for_each_part(cpu, y, |y, position| zip(x.col_range(position), y, |x, y| *y = x));
}

pub(super) fn swap<T: Number>(cpu: Cpu, x: Mut<'_, T>, y: Mut<'_, T>) {
    let (first, stride) = (x.as_ref(), x.as_ref().strides()[1]);
    for_each_part(cpu, y, |mut y, position| {
        let first = first.address(0, position.start).cast_mut();
        // SAFETY: this function holds `x` exclusively, and each position comes once.
        let mut x = unsafe { Mut::from_raw(first, [1, position.len()], stride) };
        match (x.as_row(), y.as_row()) {
            (Some(x), Some(y)) => vectorized!(cpu, |_| x.swap_with_slice(y)),
            _ => x.first_row().zip(y.first_row()).for_each(|(x, y)| mem::swap(x, y)),
        }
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
