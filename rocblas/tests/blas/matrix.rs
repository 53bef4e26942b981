//! gemv, ger, geam, syrk and trsm against a reference.

use std::iter;

use rocblas::{Complex32, Complex64, Diagonal, Engine, MatMut, MatRef, Scalar, Side, Triangle};

use crate::operand::{Expected, Operand, Sample};
use crate::rig::{Rig, for_each_scalar, rigs};

for_each_scalar!(gemv, ger, geam, syrk, trsm);

/// An alpha and a beta, and whether each lets what it multiplies be read.
fn factors<T: Sample>(rig: &mut Rig) -> [(T, bool); 2] {
    [rig.factor::<T>(), rig.factor()].map(|factor| (factor, factor != T::zeroed()))
}

fn holds(triangle: Triangle, row: usize, col: usize) -> bool {
    if triangle == Triangle::Upper { row <= col } else { row >= col }
}

pub fn gemv<T: Sample + Scalar>(rig: &mut Rig) {
    for case in 0..rig.cases(10) {
        let (m, k) = if case == 0 { (5, 0) } else { (rig.size(90), rig.size(40)) };
        let [(alpha, product), (beta, sum)] = factors::<T>(rig);
        let a = rig.matrix::<T>(m, k, product).maybe_conjugated(rig);
        let (x, mut y) = (rig.matrix(k, 1, product), rig.matrix(m, 1, sum));
        rig.run(false, |blas, stream| {
            blas.gemv(stream, alpha, a.mat(), x.vec(), beta, y.vec_mut())
        });
        y.check(rig, &format!("gemv {alpha:?} {a} {x} + {beta:?} {y}"), |_, i, _| {
            let terms = (0..k).map(|l| a.at(i, l) * x.at(l, 0));
            Some(Expected::sum(T::EPSILON, alpha.exact(), terms, beta.exact(), y.at(i, 0)))
        });
    }
}

fn ger<T: Sample + Scalar>(rig: &mut Rig) {
    for case in 0..rig.cases(10) {
        let (m, n, conjugate) = (rig.size(70), rig.size(70), case % 2 == 1);
        let [(alpha, read), _] = factors::<T>(rig);
        let (x, y) = (rig.matrix(m, 1, read), rig.matrix(n, 1, read));
        let mut a = rig.matrix::<T>(m, n, true);
        rig.run(false, |blas, stream| match conjugate {
            false => blas.ger(stream, alpha, x.vec(), y.vec(), a.mat_mut()),
            true => blas.gerc(stream, alpha, x.vec(), y.vec(), a.mat_mut()),
        });
        a.check(rig, &format!("ger {alpha:?} {x} {y} {a}, conjugate {conjugate}"), |_, i, j| {
            let term = x.at(i, 0) * if conjugate { y.at(j, 0).conj() } else { y.at(j, 0) };
            Some(Expected::sum(
                T::EPSILON,
                alpha.exact(),
                iter::once(term),
                Complex64::ONE,
                a.at(i, j),
            ))
        });
    }
}

fn geam<T: Sample + Scalar>(rig: &mut Rig) {
    for _ in 0..rig.cases(10) {
        let (m, n) = (rig.size(40), rig.size(40));
        let [(alpha, read_a), (beta, read_b)] = factors::<T>(rig);
        let a = rig.matrix::<T>(m, n, read_a).maybe_conjugated(rig);
        let b = rig.matrix::<T>(m, n, read_b).maybe_conjugated(rig);
        let mut c = rig.matrix(m, n, false);
        rig.run(a.conjugate || b.conjugate, |blas, stream| {
            blas.geam(stream, alpha, a.mat(), beta, b.mat(), c.mat_mut())
        });
        c.check(rig, &format!("geam {alpha:?} {a} + {beta:?} {b} = {c}"), |_, i, j| {
            Some(Expected::sum(
                T::EPSILON,
                alpha.exact(),
                iter::once(a.at(i, j)),
                beta.exact(),
                b.at(i, j),
            ))
        });
    }
}

fn syrk<T: Sample + Scalar>(rig: &mut Rig) {
    for case in 0..rig.cases(8) {
        let (n, k) = if case < 2 { (70, 5) } else { (rig.size(40), rig.size(20)) };
        let triangle = [Triangle::Upper, Triangle::Lower][case % 2];
        let [(alpha, product), (beta, sum)] = factors::<T>(rig);
        let a = rig.matrix::<T>(n, k, product).maybe_conjugated(rig);
        let mut c = rig.matrix(n, n, sum);
        rig.run(a.conjugate, |blas, stream| {
            blas.syrk(stream, triangle, alpha, a.mat(), beta, c.mat_mut())
        });
        c.check(rig, &format!("syrk {triangle:?} {alpha:?} {a} + {beta:?} {c}"), |_, i, j| {
            let terms = (0..k).map(|l| a.at(i, l) * a.at(j, l));
            let sum = || Expected::sum(T::EPSILON, alpha.exact(), terms, beta.exact(), c.at(i, j));
            holds(triangle, i, j).then(sum)
        });
    }
}

fn trsm<T: Sample + Scalar>(rig: &mut Rig) {
    for case in 0..rig.cases(12) {
        let side = [Side::Left, Side::Right][case % 2];
        let triangle = [Triangle::Upper, Triangle::Lower][case / 2 % 2];
        let diagonal = [Diagonal::Stored, Diagonal::Unit][usize::from(rig.rng.u8(..3) == 0)];
        let (order, others) = if case < 4 { (67, 3) } else { (rig.size(40), rig.size(20)) };
        let alpha = if case < 4 { rig.value() } else { rig.factor() };
        solve::<T>(rig, side, triangle, diagonal, alpha, [order, others]);
    }
}

/// Solves a system whose diagonal dominates, so that its condition number is below 8.
pub fn solve<T: Sample + Scalar>(
    rig: &mut Rig,
    side: Side,
    triangle: Triangle,
    diagonal: Diagonal,
    alpha: T,
    [order, others]: [usize; 2],
) {
    let (read, layout) = (alpha != T::zeroed(), rig.layout(order, order));
    let a = Operand::from_fn(rig, layout, 1, 0, |rig, i, j| {
        let value = rig.value::<T>().exact();
        match (read && holds(triangle, i, j), i == j) {
            (true, false) => T::round(value / (4 * order) as f64),
            (true, true) if diagonal == Diagonal::Stored => T::round(value / 4.0 + 1.25),
            _ => T::canary(),
        }
    });
    let (a, left) = (a.maybe_conjugated(rig), side == Side::Left);
    let mut b =
        if left { rig.matrix::<T>(order, others, read) } else { rig.matrix(others, order, read) };
    rig.run(a.conjugate, |blas, stream| {
        blas.trsm(stream, side, triangle, diagonal, alpha, a.mat(), b.mat_mut())
    });

    // `X A = B` is `Aᵀ Xᵀ = Bᵀ`.
    let oriented = |i, j| if left { (i, j) } else { (j, i) };
    let at = |matrix: &Operand<T>, i, j| if left { matrix.at(i, j) } else { matrix.at(j, i) };
    let forward = (triangle == Triangle::Lower) == left;
    let rows: Vec<_> = (0..order).map(|i| if forward { i } else { order - 1 - i }).collect();
    let mut x = vec![vec![Complex64::ZERO; order]; others];
    for (j, x) in x.iter_mut().enumerate().filter(|_| read) {
        for (done, &i) in rows.iter().enumerate() {
            let known: Complex64 = rows[..done].iter().map(|&l| at(&a, i, l) * x[l]).sum();
            let pivot = if diagonal == Diagonal::Unit { Complex64::ONE } else { a.at(i, i) };
            x[i] = (alpha.exact() * at(&b, i, j) - known) / pivot;
        }
    }
    let greatest = x.iter().flatten().map(|x| x.norm()).fold(0.0, f64::max);
    let bound = 8.0 * (order + 4) as f64 * T::EPSILON * greatest;
    b.check(
        rig,
        &format!("trsm {side:?} {triangle:?} {diagonal:?} {alpha:?} {a} {b}"),
        |_, i, j| {
            let (i, j) = oriented(i, j);
            Some(Expected { value: x[j][i], bound })
        },
    );
}

#[test]
fn a_complex_diagonal_may_be_near_either_end_of_the_range() {
    for rig in rigs().into_iter().filter(|rig| rig.blas.engine() != Engine::Rocblas) {
        let Rig { stream, mut blas, .. } = rig;
        for scale in [2f32.powi(127), 2f32.powi(-120)] {
            let a = stream.upload(&[Complex32::new(scale, scale)]).unwrap();
            let mut b = stream.upload(&[Complex32::new(0.0, scale)]).unwrap();
            let (a, x) = (MatRef::col_major(&a, 1, 1), MatMut::col_major(&mut b, 1, 1));
            let (one, lower) = (Complex32::ONE, Triangle::Lower);
            blas.trsm(&stream, Side::Left, lower, Diagonal::Stored, one, a.unwrap(), x.unwrap())
                .unwrap();
            assert_eq!(stream.download(&b).unwrap(), [Complex32::new(0.5, 0.5)], "{blas:?}");
        }
    }
}
