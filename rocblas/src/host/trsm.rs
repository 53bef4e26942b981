//! Triangular systems. The matrix is halved until it is small, which leaves most of the work to
//! GEMM.

use super::cpu::{Cpu, Isa, LANES, Lanes, lanes, vectorized};
use super::number::Number;
use super::pack::{Panels, pack, skewed, with_columns};
use super::product::{multiply, work};
use super::scratch::Scratch;
use super::vector::rescale;
use super::view::{Mut, Ref, steps};
use crate::call::{Diagonal, Side, Triangle};

/// The order up to which a system is solved by substitution.
const SMALL: usize = 16;
/// The right-hand sides that are substituted together, in registers.
const SIDES: usize = 4 * LANES;
/// The most right-hand sides in one task.
const TASK_SIDES: usize = 512;
/// The most of B that a task copies.
const COPY_BYTES: usize = 4 << 20;

/// `a x = b` or `x a = b`, where only `triangle` of `a` is read.
#[derive(Clone, Copy)]
pub(super) struct System<'a, T> {
    pub side: Side,
    pub triangle: Triangle,
    pub diagonal: Diagonal,
    pub a: Ref<'a, T>,
}

impl<T: Number> System<'_, T> {
    /// Replaces `b` with the solution for `alpha b`.
    pub fn solve(self, cpu: Cpu, alpha: T, b: Mut<'_, T>) {
        let (order, sides) = (self.a.rows(), self.sides(&b));
        let cpu = cpu.limited_to(work::<T>([order, order, sides]) / 2);
        // The tasks depend on the shape alone, because they decide the order of the sums.
        let tasks = sides.div_ceil(TASK_SIDES).next_multiple_of(2);
        let each = sides.div_ceil(tasks).next_multiple_of(SIDES);
        let tile = if self.side == Side::Left { [order, each] } else { [each, order] };
        b.for_each_tile(cpu, tile, |cpu, mut b, _, _| {
            (0..b.cols()).for_each(|col| rescale(cpu, alpha, b.column(col)));
            if alpha.is_zero() {
                return;
            }
            // Cores that write to one column slow each other down, so rows are solved in a copy.
            if self.side == Side::Left || b.rows() * order * size_of::<T>() > COPY_BYTES {
                return self.halve(cpu, b);
            }
            let ld = skewed::<T>(b.rows());
            let mut copy = Scratch::new(ld * order);
            pack(cpu, b.as_ref(), &mut copy, Panels::single(ld));
            self.halve(cpu, Mut::new(&mut copy, [ld, order]).block(0..b.rows(), 0..order));
            b.copy_from(Ref::new(&copy, [b.rows(), order], ld));
        });
    }

    fn sides(self, b: &Mut<'_, T>) -> usize {
        if self.side == Side::Left { b.cols() } else { b.rows() }
    }

    /// Whether the first unknown is found first.
    fn is_forward(self) -> bool {
        (self.side == Side::Left) == (self.triangle == Triangle::Lower)
    }

    fn halve(self, cpu: Cpu, b: Mut<'_, T>) {
        let order = self.a.rows();
        if order <= SMALL {
            return self.substitute(cpu, b);
        }
        let middle = (order / 2).next_multiple_of(SMALL);
        let [head, tail] = match self.side {
            Side::Left => b.split_at_row(middle),
            Side::Right => b.split_at_col(middle),
        };
        let mut halves = [(0..middle, head), (middle..order, tail)];
        if !self.is_forward() {
            halves.reverse();
        }
        let [(early, mut x), (late, mut b)] = halves;

        Self { a: self.a.block(early.clone(), early.clone()), ..self }.halve(cpu, x.reborrow());
        let known = match self.side {
            Side::Left => [self.a.block(late.clone(), early), x.as_ref()],
            Side::Right => [x.as_ref(), self.a.block(early, late.clone())],
        };
        multiply(cpu, -T::ONE, known, T::ONE, b.reborrow());
        Self { a: self.a.block(late.clone(), late), ..self }.halve(cpu, b);
    }

    /// Solves a small system, with one right-hand side in each lane.
    fn substitute(self, cpu: Cpu, mut b: Mut<'_, T>) {
        let order = self.a.rows();
        let equations = Equations::new(self);
        let mut unknowns = [[[T::ZERO; LANES]; SIDES / LANES]; SMALL];
        for sides in steps(self.sides(&b), SIDES) {
            let count = sides.len();
            let mut b = match self.side {
                Side::Left => b.block(0..order, sides),
                Side::Right => b.block(sides, 0..order),
            };
            let flat = unknowns.as_flattened_mut().as_flattened_mut();
            pack(cpu, orient(self.side, b.as_ref()), flat, Panels::single(SIDES));
            vectorized!(cpu, |isa| equations.solve(isa, &mut unknowns));
            let solved = Ref::new(unknowns.as_flattened().as_flattened(), [count, order], SIDES);
            with_columns(cpu, orient(self.side, solved), |solved| b.copy_from(solved));
        }
    }
}

/// Turns a system on the left into one on the right, and back.
fn orient<T: Number>(side: Side, matrix: Ref<'_, T>) -> Ref<'_, T> {
    if side == Side::Left { matrix.t() } else { matrix }
}

/// A small system, with its unknowns numbered in the order in which they are found.
struct Equations<T> {
    order: usize,
    forward: bool,
    /// For each unknown, the negated factors of the earlier ones.
    factors: [[T; SMALL]; SMALL],
    divisors: Option<[T; SMALL]>,
}

impl<T: Number> Equations<T> {
    fn new(system: System<'_, T>) -> Self {
        let a = orient(system.side, system.a);
        let (order, forward) = (a.rows(), system.is_forward());
        let mut equations =
            Self { order, forward, factors: [[T::ZERO; SMALL]; SMALL], divisors: None };
        for step in 0..order {
            let col = equations.position(step);
            for earlier in 0..step {
                equations.factors[step][earlier] = -a.value(equations.position(earlier), col);
            }
            if system.diagonal == Diagonal::Stored {
                equations.divisors.get_or_insert([T::ONE; SMALL])[step] = a.value(col, col);
            }
        }
        equations
    }

    #[inline(always)]
    fn position(&self, step: usize) -> usize {
        if self.forward { step } else { self.order - 1 - step }
    }

    #[inline(always)]
    fn solve(&self, isa: impl Isa, unknowns: &mut [[Lanes<T>; SIDES / LANES]; SMALL]) {
        for step in 0..self.order {
            let mut values = unknowns[self.position(step)];
            for (earlier, &factor) in self.factors[step][..step].iter().enumerate() {
                for (values, &known) in values.iter_mut().zip(&unknowns[self.position(earlier)]) {
                    *values = isa.add_products(*values, known, [factor; LANES]);
                }
            }
            if let Some(divisors) = &self.divisors {
                for values in &mut values {
                    *values = lanes(|lane| values[lane].quotient(divisors[step]));
                }
            }
            unknowns[self.position(step)] = values;
        }
    }
}
