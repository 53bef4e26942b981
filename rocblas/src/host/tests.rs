//! Shapes that cross the engine's block, tile and thread boundaries, on every instruction set.
//! Most inputs are small integers, so that any order of summation gives the same, exact result.

use std::fmt::Debug;

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

use super::convert::{Half, Input, Output};
use super::cpu::{Cpu, LANES, Portable};
use super::number::Number;
use super::product::{multiply, multiply_converting};
use super::view::{Mut, Ref};
use super::{Multiply, geam, reduce, syrk, trsm, vector};
use crate::call::{Diagonal, Op, Side, Triangle};

const PLAIN: Op = Op { transpose: false, conjugate: false };
const TRANSPOSED: Op = Op { transpose: true, conjugate: false };
const NAN: Complex64 = Complex64::new(f64::NAN, f64::NAN);

/// The best instruction set on several threads, and the portable one on a single thread.
fn cpus() -> [Cpu; 2] {
    let portable = Cpu {
        threads: 1,
        #[cfg(target_arch = "x86_64")]
        avx2: None,
    };
    [Cpu::detect().with_threads(3), portable]
}

trait Sample: bytemuck::Pod + Send + Sync + PartialEq + Debug {
    /// The nearest value; a real type drops the imaginary part.
    fn nearest(value: Complex64) -> Self;
    fn exact(self) -> Complex64;

    fn kept(value: Complex64) -> Complex64 {
        Self::nearest(value).exact()
    }
}

macro_rules! samples {
    ($($sample:ty: $nearest:expr),*) => {$(
        impl Sample for $sample {
            fn nearest(value: Complex64) -> Self {
                $nearest(value.re)
            }
            fn exact(self) -> Complex64 {
                f64::from(self).into()
            }
        }
    )*};
}

samples!(f32: |x| x as f32, f64: |x| x, f16: f16::from_f64, bf16: bf16::from_f64);
samples!(i8: |x| x as i8, i32: |x| x as i64 as i32);

impl<R: Sample> Sample for num_complex::Complex<R> {
    fn nearest(value: Complex64) -> Self {
        Self::new(R::nearest(value.re.into()), R::nearest(value.im.into()))
    }
    fn exact(self) -> Complex64 {
        Complex64::new(self.re.exact().re, self.im.exact().re)
    }
}

/// A value whose parts are integers from -3 to 3.
fn small(seed: usize, row: usize, col: usize) -> Complex64 {
    let hash =
        ((seed as u64) << 48 ^ (row as u64) << 24 ^ col as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = (hash ^ hash >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    Complex64::new(((hash >> 32) % 7) as f64 - 3.0, ((hash >> 48) % 7) as f64 - 3.0)
}

/// A matrix stored under `op`, with a gap of canaries after each column.
#[derive(Clone, PartialEq, Debug)]
struct Stored<T> {
    elements: Vec<T>,
    shape: [usize; 2],
    ld: usize,
    op: Op,
}

impl<T: Sample> Stored<T> {
    fn new(
        shape: [usize; 2],
        gap: usize,
        op: Op,
        value: impl Fn(usize, usize) -> Complex64,
    ) -> Self {
        let [rows, cols] = if op.transpose { [shape[1], shape[0]] } else { shape };
        let ld = (rows + gap).max(1);
        let element = |index: usize| match (index % ld, index / ld) {
            (row, _) if row >= rows => Complex64::from(99.0),
            (row, col) if op.transpose => value(col, row),
            (row, col) => value(row, col),
        };
        let stored = |index| if op.conjugate { element(index).conj() } else { element(index) };
        Self {
            elements: (0..ld * cols).map(|index| T::nearest(stored(index))).collect(),
            shape,
            ld,
            op,
        }
    }

    fn view(&self) -> Ref<'_, T> {
        // SAFETY: `elements` holds the matrix.
        unsafe { Ref::from_raw(self.elements.as_ptr(), self.shape, self.ld, self.op) }
    }

    fn view_mut(&mut self) -> Mut<'_, T> {
        // SAFETY: `elements` holds the matrix.
        unsafe { Mut::from_raw(self.elements.as_mut_ptr(), self.shape, self.ld) }
    }

    /// Checks that `routine` turns this matrix into `expected`, and leaves the gaps alone.
    fn check(
        &self,
        expected: impl Fn(usize, usize) -> Complex64,
        case: impl Debug,
        routine: impl Fn(Cpu, Mut<'_, T>),
    ) {
        let expected = Self::new(self.shape, self.ld - self.shape[0], PLAIN, expected);
        for cpu in cpus() {
            let mut result = self.clone();
            routine(cpu, result.view_mut());
            let wrong = result.elements.iter().zip(&expected.elements).position(|(a, b)| a != b);
            assert_eq!(wrong, None, "{} {case:?} on {cpu:?}", std::any::type_name::<T>());
        }
    }
}

/// The exact product of `a` and `b`, with what `T` keeps of their elements.
fn product<T: Sample>(
    [m, n, k]: [usize; 3],
    a: impl Fn(usize, usize) -> Complex64,
    b: impl Fn(usize, usize) -> Complex64,
) -> impl Fn(usize, usize) -> Complex64 {
    let a: Vec<_> = (0..m * k).map(|index| T::kept(a(index / k, index % k))).collect();
    let b: Vec<_> = (0..n * k).map(|index| T::kept(b(index % k, index / k))).collect();
    let dot = |row: usize, col: usize| {
        a[row * k..][..k].iter().zip(&b[col * k..]).map(|(a, b)| a * b).sum()
    };
    let c: Vec<Complex64> = (0..m * n).map(|index| dot(index % m, index / m)).collect();
    move |row, col| c[row + col * m]
}

#[rustfmt::skip]
const SHAPES: [[usize; 3]; 19] = [
    [1, 1, 9001], [1, 301, 1100], [4203, 1, 19], [1, 40_000, 2], [70, 50, 0], [301, 35, 1],
    [16, 16, 16], [7, 5, 3], [301, 53, 531], [49, 1100, 530], [5, 131, 4200], [131, 5, 1100],
    [2500, 17, 100], [17, 2500, 100], [300, 301, 9], [64, 64, 64], [3, 3, 2100],
    [257, 64, 401], [200, 130, 520],
];

fn check_gemm<S: Input + Sample, O: Output<Factor: Sample> + Sample>(
    multiply: Multiply<S, O, O::Factor>,
) {
    let is_complex = S::kept(Complex64::I) == Complex64::I;
    for (seed, [m, n, k]) in SHAPES.into_iter().enumerate() {
        let (a, b) = (|i, j| small(seed, i, j), |i, j| small(seed + 100, i, j));
        let ab = product::<S>([m, n, k], a, b);
        for layout in 0..4 {
            let variant = seed + layout;
            let op = |bit: usize| Op {
                transpose: layout >> bit & 1 == 1,
                conjugate: is_complex && (seed >> bit) % 2 == 1,
            };
            let gap = variant % 2 * 3;
            let a = Stored::<S>::new([m, k], gap, op(0), a);
            let b = Stored::<S>::new([k, n], gap, op(1), b);
            let alpha =
                O::Factor::nearest([1.0.into(), Complex64::new(-2.0, 1.0)][variant / 2 % 2]);
            let beta = O::Factor::nearest(
                [0.0.into(), 1.0.into(), Complex64::new(3.0, -1.0)][variant % 3],
            );
            let c = |i, j| if variant % 3 == 0 { NAN } else { small(seed + 200, i, j) };
            let expected =
                |i, j| alpha.exact() * ab(i, j) + beta.exact() * O::kept(small(seed + 200, i, j));
            Stored::<O>::new([m, n], gap, PLAIN, c).check(
                expected,
                ([m, n, k], layout),
                |cpu, c| {
                    multiply(cpu, alpha, [a.view(), b.view()], beta, c);
                },
            );
        }
    }
}

#[test]
fn real_products_are_exact() {
    check_gemm::<f32, f32>(multiply);
    check_gemm::<f64, f64>(multiply);
}

#[test]
fn complex_products_are_exact() {
    check_gemm::<Complex32, Complex32>(multiply);
    check_gemm::<Complex64, Complex64>(multiply);
}

#[test]
fn narrow_products_are_rounded_once() {
    check_gemm::<f16, f32>(multiply);
    check_gemm::<f16, f16>(multiply_converting);
    check_gemm::<bf16, bf16>(multiply_converting);
    check_gemm::<i8, i32>(multiply_converting);
}

#[test]
fn integer_sums_stay_exact_at_the_extremes_and_wrap() {
    for shape @ [m, n, k] in [[3, 2, 140_001], [9, 1, 5000], [60, 60, 2100]] {
        let extreme = |i: usize, j: usize| {
            Complex64::from(if (i + j).is_multiple_of(97) { -127.0 } else { -128.0 })
        };
        let a = Stored::<i8>::new([m, k], 0, PLAIN, extreme);
        let b = Stored::<i8>::new([k, n], 0, PLAIN, extreme);
        let c = Stored::<i32>::new([m, n], 0, PLAIN, |_, _| 1.0.into());
        c.check(product::<i8>(shape, extreme, extreme), shape, |cpu, c| {
            multiply_converting(cpu, 1, [a.view(), b.view()], 0, c);
        });
    }
}

#[test]
fn bf16_rounds_as_the_half_crate_does() {
    for high in 0..=u32::from(u16::MAX) {
        let lows: [u32; LANES] = [0, 1, 0x4000, 0x7fff, 0x8000, 0x8001, 0xc000, 0xffff];
        let values = lows.map(|low| f32::from_bits(high << 16 | low));
        let expected = values.map(|value| bf16::from_f32(value).to_bits());
        assert_eq!(bf16::round(Portable, values).map(bf16::to_bits), expected);
    }
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let rounding = |i, j| small(1, i, j) / 7.0;
    let check = |shape, routine: &dyn Fn(Cpu, Mut<'_, f32>)| {
        let results = [1, 2, 7, 64].map(|threads| {
            let mut c = Stored::new(shape, 0, PLAIN, rounding);
            routine(Cpu::detect().with_threads(threads), c.view_mut());
            c
        });
        assert!(results.iter().all(|result| *result == results[0]), "{shape:?}");
    };
    for op in [PLAIN, TRANSPOSED] {
        let stored = |shape| Stored::<f32>::new(shape, 0, op, rounding);
        for [m, n, k] in SHAPES {
            let (a, b) = (stored([m, k]), stored([k, n]));
            check([m, n], &|cpu, c| multiply(cpu, 0.3, [a.view(), b.view()], 0.7, c));
        }
        let a = Stored::new(
            [333, 333],
            0,
            op,
            |i, j| if i == j { 99.0.into() } else { rounding(i, j) },
        );
        for triangle in [Triangle::Upper, Triangle::Lower] {
            check([333, 333], &|cpu, c| syrk::update(cpu, triangle, 0.3, a.view(), 0.7, c));
            let system = trsm::System {
                side: Side::Left,
                triangle,
                diagonal: Diagonal::Stored,
                a: a.view(),
            };
            check([333, 200], &|cpu, b| system.solve(cpu, 0.3, b));
        }
    }
    let x = Stored::<f32>::new([1, 500_000], 0, PLAIN, rounding);
    check([1, 1], &|cpu, mut c| c.column(0)[0] = reduce::dot(cpu, x.view(), x.view()));
}

fn inside(triangle: Triangle, row: usize, col: usize) -> bool {
    if triangle == Triangle::Upper { row <= col } else { row >= col }
}

fn check_level_3<T: Number + Sample>() {
    let factor = Complex64::new(-2.0, 1.0);
    let conjugate = T::PARTS == 2;
    let (a, c) = (|i, j| small(1, i, j), |i, j| T::kept(small(2, i, j)));
    for op in [PLAIN, Op { transpose: true, conjugate }] {
        for triangle in [Triangle::Upper, Triangle::Lower] {
            for [n, k] in [[1, 3], [16, 8], [40, 0], [150, 530]] {
                let square = product::<T>([n, n, k], a, |i, j| a(j, i));
                let updated = |i, j| T::kept(factor) * (square(i, j) + c(i, j));
                let expected = |i, j| if inside(triangle, i, j) { updated(i, j) } else { c(i, j) };
                let (a, factor) = (Stored::new([n, k], 1, op, a), T::nearest(factor));
                Stored::new([n, n], 1, PLAIN, c).check(expected, (triangle, n, op), |cpu, c| {
                    syrk::update(cpu, triangle, factor, a.view(), factor, c);
                });
            }
            for (order, sides, diagonal) in
                [(5, 1100, Diagonal::Stored), (211, 3, Diagonal::Unit), (100, 70, Diagonal::Stored)]
            {
                check_trsm::<T>(order, sides, triangle, diagonal, op);
            }
        }
        let (x, y) = (Stored::new([4203, 1], 1, op, a), Stored::new([1, 29], 1, op, a));
        let expected = |i, j| T::kept(factor) * T::kept(a(i, 0)) * T::kept(a(0, j)) + c(i, j);
        Stored::new([4203, 29], 1, PLAIN, c).check(expected, op, |cpu, c| {
            geam::add_outer(cpu, T::nearest(factor), [x.view(), y.view()], c);
        });

        let shape = [300, 211];
        let (first, second) = (Stored::new(shape, 1, op, a), Stored::new(shape, 0, PLAIN, c));
        let expected = |i, j| T::kept(factor) * T::kept(a(i, j)) - c(i, j);
        Stored::new(shape, 2, PLAIN, |_, _| NAN).check(expected, op, |cpu, c| {
            geam::add(cpu, [(T::nearest(factor), first.view()), (-T::ONE, second.view())], c);
        });
    }
}

fn check_trsm<T: Number + Sample>(
    order: usize,
    sides: usize,
    triangle: Triangle,
    diagonal: Diagonal,
    op: Op,
) {
    let a = |i, j, outside: Complex64, unit: Complex64| match diagonal {
        Diagonal::Unit if i == j => unit,
        Diagonal::Stored if i == j => Complex64::new(2.0, 2.0),
        _ if inside(triangle, i, j) => small(1, i, j),
        _ => outside,
    };
    let stored = Stored::new([order; 2], 1, op, |i, j| a(i, j, NAN, NAN));
    let (a, x) = (|i, j| a(i, j, 0.0.into(), 1.0.into()), |i, j| small(2, i, j));
    let left =
        Stored::<T>::new([order, sides], 1, PLAIN, product::<T>([order, sides, order], a, x));
    let right =
        Stored::<T>::new([sides, order], 1, PLAIN, product::<T>([sides, order, order], x, a));
    for (side, b) in [(Side::Left, left), (Side::Right, right)] {
        let system = trsm::System { side, triangle, diagonal, a: stored.view() };
        b.check(
            |i, j| -x(i, j),
            (side, triangle, order, op),
            |cpu, b| system.solve(cpu, -T::ONE, b),
        );
    }
}

#[test]
fn other_matrix_routines_are_exact() {
    check_level_3::<f32>();
    check_level_3::<Complex64>();
}

fn check_level_1<T: Number<Real: Sample> + Sample>() {
    for (n, gap) in [(1, 0), (45, 2), (100_003, 0), (70_001, 1)] {
        let peak = |j| j == n / 2 || j == n - 1;
        let x = |_, j| T::kept(if peak(j) { Complex64::from(-7.0) } else { small(1, 0, j) });
        let y = |_, j| T::kept(small(2, 0, j));
        let (xs, ys) =
            (Stored::<T>::new([1, n], gap, PLAIN, x), Stored::<T>::new([1, n], gap, PLAIN, y));
        let alpha = T::nearest(Complex64::new(-2.0, 1.0));
        ys.check(
            |i, j| alpha.exact() * x(i, j) + y(i, j),
            n,
            |cpu, y| vector::axpy(cpu, alpha, xs.view(), y),
        );
        ys.check(|i, j| alpha.exact() * y(i, j), n, |cpu, y| vector::scal(cpu, alpha, y));
        ys.check(x, n, |cpu, y| vector::copy(cpu, xs.view(), y));
        ys.check(x, n, |cpu, y| {
            let mut xs = xs.clone();
            vector::swap(cpu, xs.view_mut(), y);
            assert!(xs == ys);
        });

        let sum = |term: &dyn Fn(usize) -> Complex64| (0..n).map(term).sum::<Complex64>();
        for cpu in cpus() {
            let dot = reduce::dot(cpu, xs.view().conjugated(true), ys.view());
            assert_eq!(dot.exact(), sum(&|j| x(0, j).conj() * y(0, j)));
            assert_eq!(reduce::asum(cpu, xs.view()).exact(), sum(&|j| x(0, j).l1_norm().into()));
            let norm = sum(&|j| x(0, j).norm_sqr().into()).re.sqrt();
            assert_eq!(reduce::nrm2(cpu, xs.view()), T::Real::nearest(norm.into()));
            assert_eq!(reduce::iamax(cpu, xs.view()), n as u64 / 2 + 1);
        }
    }
}

#[test]
fn vector_routines_are_exact() {
    check_level_1::<f64>();
    check_level_1::<Complex32>();
}

#[test]
fn norms_neither_overflow_nor_underflow() {
    fn check<T: Number<Real = T> + Sample>(scales: [f64; 4]) {
        for scale in scales {
            let x = Stored::<T>::new([1, 2], 0, PLAIN, |_, j| ([3.0, -4.0][j] * scale).into());
            assert_eq!(reduce::nrm2(Cpu::detect(), x.view()).exact().re, 5.0 * scale);
        }
    }
    check::<f32>([125, 64, -70, -149].map(|exponent| 2_f64.powi(exponent)));
    check::<f64>([2_f64.powi(1021), 2_f64.powi(512), 2_f64.powi(-530), f64::from_bits(1)]);
}
