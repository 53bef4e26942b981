//! The sums of matrices: geam and ger.

use super::cpu::{Cpu, vectorized};
use super::number::Number;
use super::pack::with_columns;
use super::vector::{CHUNK, for_pass};
use super::view::{Mut, Ref};

/// A tile stays in the L2 cache, with the copy of a transposed operand.
const TILE_BYTES: usize = 64 << 10;
/// The rows of a tile when an operand is copied, so that both directions get long runs.
const TRANSPOSED_ROWS: usize = 128;

/// `c` becomes the sum of the scaled matrices. One whose factor is zero is not read.
pub(super) fn add<T: Number>(cpu: Cpu, terms: [(T, Ref<'_, T>); 2], c: Mut<'_, T>) {
    let terms = || terms.into_iter().filter(|(factor, _)| !factor.is_zero());
    let area = TILE_BYTES / size_of::<T>();
    let in_place = terms().all(|(_, term)| term.has_contiguous_columns());
    let rows = c.rows().min(if in_place { area } else { TRANSPOSED_ROWS });
    let cpu = for_pass::<T>(cpu, c.rows() * c.cols());

    c.for_each_tile(cpu, [rows, area / rows], |cpu, mut c, rows, cols| {
        let mut kept = T::ZERO;
        for (factor, term) in terms() {
            with_columns(cpu, term.block(rows.clone(), cols.clone()), |term| {
                vectorized!(cpu, |isa| {
                    for col in 0..c.cols() {
                        T::update(isa, factor, term.column(col), kept, c.column(col));
                    }
                });
            });
            kept = T::ONE;
        }
        if kept.is_zero() {
            (0..c.cols()).for_each(|col| c.column(col).fill(T::ZERO));
        }
    });
}

/// `a += alpha x y`, for a column `x` and a row `y`.
pub(super) fn add_outer<T: Number>(cpu: Cpu, alpha: T, [x, y]: [Ref<'_, T>; 2], a: Mut<'_, T>) {
    let cpu = for_pass::<T>(cpu, a.rows() * a.cols());
    let tile = [a.rows().min(CHUNK), a.cols().div_ceil(cpu.threads)];
    a.for_each_tile(cpu, tile, |cpu, mut a, rows, cols| {
        with_columns(cpu, x.row_range(rows), |x| {
            vectorized!(cpu, |isa| {
                for (index, col) in cols.enumerate() {
                    T::update(isa, alpha * y.value(0, col), x.column(0), T::ONE, a.column(index));
                }
            });
        });
    });
}
