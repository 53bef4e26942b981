//! The symmetric rank-k update: a product that skips half of C.

use std::sync::Mutex;

use super::blocked::{Blocked, Region};
use super::cpu::Cpu;
use super::number::Number;
use super::product::{DEPTH_BYTES, work};
use super::vector::rescale;
use super::view::{Mut, Ref};
use crate::call::Triangle;

/// `c = alpha a aᵀ + beta c` on one triangle of `c`.
pub(super) fn update<T: Number>(
    cpu: Cpu,
    triangle: Triangle,
    alpha: T,
    a: Ref<'_, T>,
    beta: T,
    mut c: Mut<'_, T>,
) {
    let (n, k) = (a.rows(), a.cols());
    let region = Region::Triangle(triangle, 0);
    if k == 0 {
        return (0..n).for_each(|col| rescale(cpu, beta, &mut c.column(col)[region.rows(n, col)]));
    }
    let cpu = cpu.limited_to(work::<T>([n, n, k]) / 2);
    let blocked = Blocked::new(cpu, k, DEPTH_BYTES);
    let [row_unit, col_unit] = blocked.unit();

    // Each thread takes a strip of columns, and each strip holds as much of the triangle.
    let mut strips = Vec::with_capacity(cpu.threads);
    for before in (0..cpu.threads).rev() {
        let share = before as f64 / cpu.threads as f64;
        let fraction = match triangle {
            Triangle::Upper => share.sqrt(),
            Triangle::Lower => 1.0 - (1.0 - share).sqrt(),
        };
        let start = ((fraction * n as f64) as usize).next_multiple_of(col_unit);
        if start < c.cols() {
            let [rest, strip] = c.split_at_col(start);
            strips.push((start, Mutex::new(strip)));
            c = rest;
        }
    }
    cpu.for_each(strips.len(), &|index, _| {
        let (start, strip) = &strips[index];
        let mut strip = strip.lock().expect("only this task uses the strip");
        let cols = *start..start + strip.cols();
        let rows = match triangle {
            Triangle::Upper => 0..cols.end.next_multiple_of(row_unit).min(n),
            Triangle::Lower => cols.start / row_unit * row_unit..n,
        };
        let region = region.at(rows.start, cols.start);
        let c = strip.block(rows.clone(), 0..cols.len());
        blocked.multiply(alpha, [a.row_range(rows), a.t().col_range(cols)], beta, c, region);
    });
}
