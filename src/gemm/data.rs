//! The matrices of a problem, and the check of every element of its result.
//!
//! The rows of A repeat a few random ones, each time with a random sign, and so do the columns of
//! B. Hardware does the same work as on any random data, yet all of C follows from a few thousand
//! dot products.

use rocblas::{Element, GemmInput, GemmOutput, bf16, f16};

use super::problem::{Problem, Shape, Type};
use crate::Result;

/// The distinct rows of A, and columns of B: primes, so that no tile size is a multiple.
const PERIODS: [usize; 2] = [31, 37];

/// An element type that the benchmark runs in.
pub(super) trait Value: Element + Into<f64> {
    /// The largest relative error of rounding to this type.
    const ROUNDOFF: f64;
    /// An input is a random number in -1..1 times this.
    const SCALE: f64 = 1.0;
    /// What C holds before a call, so that an element that is not written fails the check.
    const POISON: Self;

    fn nearest(value: f64) -> Self;
}

macro_rules! floats {
    ($($float:ty: $nearest:expr),*) => {$(
        impl Value for $float {
            const ROUNDOFF: f64 = 1.0 / (1_u64 << Self::MANTISSA_DIGITS) as f64;
            const POISON: Self = Self::NAN;

            fn nearest(value: f64) -> Self {
                $nearest(value)
            }
        }
    )*};
}

floats!(f16: f16::from_f64, bf16: bf16::from_f64, f32: |value| value as f32, f64: |value| value);

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Value for $integer {
            const ROUNDOFF: f64 = 0.0;
            const SCALE: f64 = Self::MAX as f64;
            const POISON: Self = Self::MIN;

            fn nearest(value: f64) -> Self {
                value.round() as Self
            }
        }
    )*};
}

integers!(i8, i32);

/// The type of A and B, with that of C.
pub(super) trait Input: Value + GemmInput<Accumulator: Value> {
    type Output: Value + GemmOutput<Self>;
}

impl Input for f16 {
    type Output = Self;
}
impl Input for bf16 {
    type Output = Self;
}
impl Input for f32 {
    type Output = Self;
}
impl Input for f64 {
    type Output = Self;
}
impl Input for i8 {
    type Output = i32;
}

/// The inputs of a problem as they are stored, and what its result must be.
pub(super) struct Data<T> {
    pub problem: Problem,
    pub a: Vec<T>,
    pub b: Vec<T>,
    signs: [Vec<bool>; 2],
    /// For each distinct column of B and row of A, their product and the error that it may have.
    expected: Vec<Vec<(f64, f64)>>,
}

impl<T: Input> Data<T> {
    pub fn new(problem: Problem) -> Self {
        let Shape { m, n, k } = problem.shape;
        let [a_transposed, b_transposed] = problem.transposes.flags();
        let mut random = fastrand::Rng::with_seed(1);
        let rows = Lines::<T>::random(&mut random, m, PERIODS[0], k);
        let cols = Lines::<T>::random(&mut random, n, PERIODS[1], k);
        let products = |col| rows.distinct.iter().map(|row| expect(problem.ty, row, col)).collect();
        Self {
            problem,
            a: rows.stored(a_transposed),
            b: cols.stored(!b_transposed),
            expected: cols.distinct.iter().map(|col| products(col)).collect(),
            signs: [rows.negated, cols.negated],
        }
    }

    pub fn verify(&self, c: &[T::Output]) -> Result<()> {
        let [row_signs, col_signs] = &self.signs;
        assert_eq!(c.len(), row_signs.len() * col_signs.len());
        for (j, column) in c.chunks(row_signs.len()).enumerate() {
            let expected = self.expected[j % PERIODS[1]].iter().cycle();
            for (i, (&found, &(exact, tolerance))) in column.iter().zip(expected).enumerate() {
                let found: f64 = found.into();
                let exact = exact * [1.0, -1.0][usize::from(row_signs[i] != col_signs[j])];
                let is_close = (found - exact).abs() <= tolerance;
                if !is_close {
                    let right = format!("{exact} within {tolerance:.1e}");
                    return Err(format!("wrong result: C[{i}, {j}] is {found}, not {right}").into());
                }
            }
        }
        Ok(())
    }
}

/// The dot product of `row` and `col`, and its tolerance.
fn expect<T: Input>(ty: Type, row: &[[T; 2]], col: &[[T; 2]]) -> (f64, f64) {
    let terms = row.iter().zip(col).map(|(a, b)| a[0].into() * b[0].into());
    let (exact, squares) = terms.fold((0.0, 0.0), |(sum, squares), x| (sum + x, squares + x * x));
    // With random signs, a partial sum is about as large as the norm of the terms. Errors of
    // rounding to nearest add up as the root of k; matrix cores may truncate, and those add up as k.
    let k = row.len() as f64;
    let summing = match ty {
        Type::PureF16 => 8.0 * k.sqrt() * f16::ROUNDOFF,
        _ => (8.0 * k.sqrt() + k) * T::Accumulator::ROUNDOFF,
    };
    // The eighth covers an `f16` result below the normal range.
    let storing = (exact.abs() + 0.125) * T::Output::ROUNDOFF;
    // The cap keeps a matrix of zeros from passing, however long the sums.
    (exact, storing + summing.min(0.5) * f64::sqrt(squares))
}

/// The rows of A, or the columns of B.
struct Lines<T> {
    /// Each element with its negation.
    distinct: Vec<Vec<[T; 2]>>,
    negated: Vec<bool>,
}

impl<T: Input> Lines<T> {
    fn random(random: &mut fastrand::Rng, count: usize, period: usize, len: usize) -> Self {
        let mut element = |_| {
            let value = (2.0 * random.f64() - 1.0) * T::SCALE;
            [value, -value].map(T::nearest)
        };
        let distinct =
            (0..period.min(count)).map(|_| (0..len).map(&mut element).collect()).collect();
        Self { distinct, negated: (0..count).map(|_| random.bool()).collect() }
    }

    /// The matrix with each line contiguous, or else with the lines side by side.
    fn stored(&self, contiguous: bool) -> Vec<T> {
        let len = self.distinct[0].len();
        let lines =
            self.negated.iter().map(|&sign| usize::from(sign)).zip(self.distinct.iter().cycle());
        let mut stored = Vec::with_capacity(len * self.negated.len());
        if contiguous {
            lines.for_each(|(sign, line)| stored.extend(line.iter().map(|pair| pair[sign])));
        } else {
            (0..len).for_each(|at| stored.extend(lines.clone().map(|(sign, line)| line[at][sign])));
        }
        stored
    }
}
