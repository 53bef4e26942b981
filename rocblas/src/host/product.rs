//! GEMM: picks a method for the shape, and shares C among threads.
//!
//! The method and the order of every sum follow from the shape and layout alone, so results do not
//! depend on the number of threads.

use num_traits::{ConstOne, ConstZero};

use super::blocked::{BLOCK_BYTES, Blocked, Region};
use super::convert::{Input, Output};
use super::cpu::{Cpu, LANES, vectorized};
use super::kernel::Kernel;
use super::number::Number;
use super::pack::with_columns;
use super::scratch::{CACHE_LINE, Scratch};
use super::view::{Mut, Ref, steps};
use super::{matvec, thin};

/// The usual depth of a block, in bytes of a column of B.
pub(super) const DEPTH_BYTES: usize = 2 << 10;
/// Up to this depth, writing C takes much of the time.
const SHALLOW_BYTES: usize = 256;
/// The most that the depth grows to when B streams from memory.
const DEEP_BYTES: usize = 16 << 10;
/// With no more rows or columns than this, reading the other operand takes much of the time.
const SKINNY: usize = 128;
/// The largest tile of C, and so of the sums that a thread holds.
const TILE_BYTES: usize = 4 << 20;
/// The largest tile of C if it has to stay in the L2 cache.
const CACHED_TILE_BYTES: usize = 128 << 10;
/// The time to pack an element, in multiply-adds.
const PACKING_COST: usize = 8;

/// The time of a product in `f32` multiply-adds. A thin one is bound by memory instead.
pub(super) fn work<T: Number>(sizes: [usize; 3]) -> usize {
    let [m, n, k] = sizes;
    let moved = (m * n).saturating_add(k.saturating_mul(m + n));
    (m * n).saturating_mul(k).saturating_add(moved.saturating_mul(4)).saturating_mul(T::COST)
}

/// `c = alpha a b + beta c`, where C has the type of the sums.
pub(super) fn multiply<S: Input<Sum = T>, T: Number>(
    cpu: Cpu,
    alpha: T,
    [a, b]: [Ref<'_, S>; 2],
    beta: T,
    c: Mut<'_, T>,
) {
    let plan = Plan::new(cpu, a, b);
    match plan.method {
        Method::Blocked(blocked) if !plan.transposed => {
            c.for_each_tile(plan.cpu, plan.tile(plan.tile_bytes), |_, c, rows, cols| {
                let operands = [a.row_range(rows), b.col_range(cols)];
                blocked.multiply(alpha, operands, beta, c, Region::All);
            });
        }
        _ => multiply_converting(cpu, alpha, [a, b], beta, c),
    }
}

/// `c = alpha a b + beta c` for any C: a tile is summed aside, and then stored.
pub(super) fn multiply_converting<S: Input, O: Output<Sum = S::Sum>>(
    cpu: Cpu,
    alpha: O::Factor,
    [a, b]: [Ref<'_, S>; 2],
    beta: O::Factor,
    c: Mut<'_, O>,
) {
    let k = a.cols();
    let plan = Plan::new(cpu, a, b);
    let is_shallow = k * size_of::<S::Sum>() <= SHALLOW_BYTES;
    let tile = plan.tile(if is_shallow { CACHED_TILE_BYTES } else { plan.tile_bytes });
    c.for_each_tile(plan.cpu, tile, |cpu, mut c, rows, cols| {
        let mut sums = Scratch::new(rows.len() * cols.len());
        if k == 0 {
            sums.fill(S::Sum::ZERO);
            let sums = Ref::new(&sums, [rows.len(), cols.len()], rows.len());
            return store(cpu, O::Factor::ZERO, sums, beta, c);
        }
        for inner in steps(k, O::MAX_DEPTH) {
            let beta = if inner.start == 0 { beta } else { O::Factor::ONE };
            let (a, b) = (a.block(rows.clone(), inner.clone()), b.block(inner, cols.clone()));
            store(cpu, alpha, plan.sum(a, b, &mut sums), beta, c.reborrow());
        }
    });
}

fn store<O: Output>(
    cpu: Cpu,
    alpha: O::Factor,
    sums: Ref<'_, O::Sum>,
    beta: O::Factor,
    mut c: Mut<'_, O>,
) {
    let update = |sums: &[O::Sum], c: &mut [O]| {
        vectorized!(cpu, |isa| O::update(isa, alpha, sums, beta, c));
    };
    if c.rows() == 1 {
        sums.with_row(|sums| c.with_row(|c| update(sums, c)));
    } else {
        with_columns(cpu, sums, |sums| {
            (0..c.cols()).for_each(|col| update(sums.column(col), c.column(col)));
        });
    }
}

#[derive(Clone, Copy)]
enum Method<T: Number> {
    Blocked(Blocked<T>),
    Thin,
    Vector { by_rows: bool },
}

#[derive(Clone, Copy)]
struct Plan<T: Number> {
    cpu: Cpu,
    /// Whether the method computes `Cᵀ = Bᵀ Aᵀ`.
    transposed: bool,
    /// The shape of what it computes.
    shape: [usize; 2],
    method: Method<T>,
    tile_bytes: usize,
}

impl<T: Number> Plan<T> {
    fn new<S: Input<Sum = T>>(cpu: Cpu, a: Ref<'_, S>, b: Ref<'_, S>) -> Self {
        let (m, n, k) = (a.rows(), b.cols(), a.cols());
        let cpu = cpu.limited_to(work::<T>([m, n, k]));
        let plan = |transposed, method, tile_bytes| {
            let shape = if transposed { [n, m] } else { [m, n] };
            Self { cpu, transposed, shape, method, tile_bytes }
        };
        let blocked = |depth_bytes| Method::Blocked(Blocked::new(cpu, k, depth_bytes));

        // The larger operand, with the sums running along its rows.
        let b_is_larger = n > m;
        let (larger, thin) = if b_is_larger { (b.t(), m) } else { (a, n) };
        let by_rows = larger.has_contiguous_rows() && k > 1;
        if thin == 1 || k == 0 {
            let by_rows = by_rows || !larger.has_contiguous_columns();
            return plan(b_is_larger, Method::Vector { by_rows }, CACHED_TILE_BYTES);
        }
        // The larger operand takes the side on which it is read in the order that it is stored.
        let streams = larger.rows() >= 4 * thin && k * size_of::<T>() > SHALLOW_BYTES;
        // The taller the kernel, the sooner it repays packing.
        let thin_limit =
            thin::MAX_COLS * CACHE_LINE / (Kernel::<T>::new(cpu).rows() * size_of::<T>());
        if streams && by_rows && thin <= SKINNY {
            let depth_bytes = BLOCK_BYTES / (thin.next_multiple_of(2 * LANES) * T::PARTS);
            plan(!b_is_larger, blocked(depth_bytes.min(DEEP_BYTES)), TILE_BYTES)
        } else if streams && !by_rows && thin <= thin_limit.min(thin::MAX_COLS) {
            plan(b_is_larger, Method::Thin, CACHED_TILE_BYTES)
        } else {
            plan(false, blocked(DEPTH_BYTES), TILE_BYTES)
        }
    }

    /// The shape of the tiles of C: as many for each thread, and of about `bytes` at most.
    fn tile(&self, bytes: usize) -> [usize; 2] {
        let [m, n] = self.shape;
        let threads = self.cpu.threads;
        let area = bytes / size_of::<T>();
        let [rows, cols] = if threads == 1 && m * n <= area {
            self.shape
        } else {
            let [row_unit, col_unit] = match self.method {
                Method::Blocked(blocked) => blocked.unit(),
                Method::Thin | Method::Vector { .. } => [2 * LANES, n],
            };
            let count = (m * n).div_ceil(area).next_multiple_of(threads);
            let tile = |down: usize| {
                let rows = m.div_ceil(down).next_multiple_of(row_unit);
                [rows.min(m), n.div_ceil(count / down).next_multiple_of(col_unit).min(n)]
            };
            // Tall tiles win ties: cores that write to one column slow each other down.
            let time = |&[rows, cols]: &[usize; 2]| rows * cols + PACKING_COST * (rows + 2 * cols);
            divisors(count).map(tile).min_by_key(time).unwrap_or(self.shape)
        };
        if self.transposed { [cols, rows] } else { [rows, cols] }
    }

    /// `a b`, kept in `sums`.
    fn sum<'a, S: Input<Sum = T>>(
        &self,
        a: Ref<'_, S>,
        b: Ref<'_, S>,
        sums: &'a mut [T],
    ) -> Ref<'a, T> {
        let operands = if self.transposed { [b.t(), a.t()] } else { [a, b] };
        let shape = [operands[0].rows(), operands[1].cols()];
        match self.method {
            Method::Blocked(blocked) => {
                blocked.multiply(T::ONE, operands, T::ZERO, Mut::new(sums, shape), Region::All);
            }
            Method::Thin => thin::multiply(self.cpu, operands, Mut::new(sums, shape)),
            Method::Vector { by_rows } => matvec::multiply(self.cpu, operands, by_rows, sums),
        }
        let sums = Ref::new(sums, shape, shape[0]);
        if self.transposed { sums.t() } else { sums }
    }
}

fn divisors(count: usize) -> impl Iterator<Item = usize> {
    (1..=count.isqrt())
        .filter(move |&part| count.is_multiple_of(part))
        .flat_map(move |part| [part, count / part])
}
