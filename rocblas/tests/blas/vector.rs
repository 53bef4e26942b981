//! The vector routines against a reference.

use std::iter;

use rocblas::{Complex64, Engine, MatMut, MatRef, Result, Scalar, Triangle};

use crate::operand::{Expected, Operand, Sample};
use crate::rig::{Rig, default_rigs, for_each_scalar, rigs};

for_each_scalar!(updates, reductions, iamax_takes_the_first_of_equals);

const ONE: Complex64 = Complex64::ONE;
const ZERO: Complex64 = Complex64::ZERO;

fn lengths(rig: &mut Rig) -> Vec<usize> {
    let random = (0..rig.cases(3)).map(|_| rig.size(700));
    [0, 1, 2500].into_iter().chain(random).collect()
}

fn same<T: Sample>(source: &Operand<T>) -> impl Fn(usize, usize, usize) -> Option<Expected> {
    |_, i, _| Some(Expected { value: source.at(i, 0), bound: 0.0 })
}

pub fn updates<T: Sample + Scalar>(rig: &mut Rig) {
    for n in lengths(rig) {
        let alpha: T = rig.factor();
        let x = rig.matrix::<T>(n, 1, alpha.exact() != ZERO);
        let mut y = rig.matrix::<T>(n, 1, true);
        rig.blas.axpy(&rig.stream, alpha, x.vec(), y.vec_mut()).unwrap();
        y.check(rig, &format!("axpy {alpha:?} {x} {y}"), |_, i, _| {
            Some(Expected::sum(T::EPSILON, alpha.exact(), iter::once(x.at(i, 0)), ONE, y.at(i, 0)))
        });

        let mut x = rig.matrix::<T>(n, 1, true);
        rig.blas.scal(&rig.stream, alpha, x.vec_mut()).unwrap();
        x.check(rig, &format!("scal {alpha:?} {x}"), |_, i, _| {
            Some(Expected::sum(T::EPSILON, alpha.exact(), iter::once(x.at(i, 0)), ZERO, ZERO))
        });

        let (mut x, mut y) = (rig.matrix::<T>(n, 1, true), rig.matrix::<T>(n, 1, false));
        rig.blas.copy(&rig.stream, x.vec(), y.vec_mut()).unwrap();
        y.check(rig, &format!("copy {x} {y}"), same(&x));

        let mut y = rig.matrix::<T>(n, 1, true);
        rig.blas.swap(&rig.stream, x.vec_mut(), y.vec_mut()).unwrap();
        x.check(rig, &format!("swap {x} {y}"), same(&y));
        y.check(rig, &format!("swap {x} {y}"), same(&x));
    }
}

fn reductions<T: Sample + Scalar<Real: Sample>>(rig: &mut Rig) {
    for n in lengths(rig) {
        let (x, y) = (rig.matrix::<T>(n, 1, true), rig.matrix::<T>(n, 1, true));
        let Rig { stream, blas, .. } = rig;
        let case = format!("of {x} {y}, with {blas:?}");
        let sum = |term: &dyn Fn(Complex64, Complex64) -> Complex64| {
            Expected::sum(T::EPSILON, ONE, (0..n).map(|i| term(x.at(i, 0), y.at(i, 0))), ZERO, ZERO)
        };
        sum(&|x, y| x * y)
            .assert(blas.dot(stream, x.vec(), y.vec()).unwrap(), format!("dot {case}"));
        sum(&|x, y| x.conj() * y)
            .assert(blas.dotc(stream, x.vec(), y.vec()).unwrap(), format!("dotc {case}"));
        sum(&|x, _| x.l1_norm().into())
            .assert(blas.asum(stream, x.vec()).unwrap(), format!("asum {case}"));

        let value = sum(&|x, _| x.norm_sqr().into()).value.sqrt();
        let norm = Expected { value, bound: (n + 4) as f64 * T::EPSILON * value.re };
        norm.assert(blas.nrm2(stream, x.vec()).unwrap(), format!("nrm2 {case}"));

        let greatest =
            (0..n).max_by(|&i, &j| x.at(i, 0).l1_norm().total_cmp(&x.at(j, 0).l1_norm()));
        assert_eq!(blas.iamax(stream, x.vec()).unwrap(), greatest, "iamax {case}");
    }
}

fn iamax_takes_the_first_of_equals<T: Sample + Scalar>(rig: &mut Rig) {
    let mut values = vec![T::round(0.25.into()); 3000];
    for (index, value) in [(1300, -1.0), (1301, 1.0), (2049, 1.0), (2999, -1.0)] {
        values[index] = T::round(value.into());
    }
    let x = rig.stream.upload(&values).unwrap();
    let mut position = rig.stream.upload(&[u64::MAX; 3]).unwrap();
    rig.blas.iamax_into(&rig.stream, &x, position.slice_mut(1..2)).unwrap();
    assert_eq!(
        rig.stream.download(&position).unwrap(),
        [u64::MAX, 1301, u64::MAX],
        "{:?}",
        rig.blas
    );
}

#[test]
fn norms_neither_overflow_nor_underflow() {
    fn check<T: Sample + Scalar<Real: Sample>>(rig: &mut Rig, exponents: [i32; 6]) {
        for scale in exponents.map(|exponent| f64::from(exponent).exp2()) {
            // Far apart, so that they meet only when partial sums are merged.
            let mut values = vec![T::zeroed(); 1500];
            let turn = if T::COMPLEX { Complex64::I } else { -ONE };
            (values[7], values[1300]) = (T::round(ONE * 3.0 * scale), T::round(turn * 4.0 * scale));
            values[300] = T::round(ONE * scale * 1e-40);
            let x = rig.stream.upload(&values).unwrap();
            let norm = rig.blas.nrm2(&rig.stream, &x).unwrap().exact().re;
            assert!((norm / scale - 5.0).abs() <= 8.0 * T::EPSILON, "{norm:e} with {:?}", rig.blas);
        }
        for (special, expected) in [(f64::INFINITY, "inf"), (f64::NAN, "NaN")] {
            let x = rig.stream.upload(&[1e30, special, 1e-30].map(|x| T::round(x.into()))).unwrap();
            assert_eq!(rig.blas.nrm2(&rig.stream, &x).unwrap().exact().re.to_string(), expected);
        }
    }
    for mut rig in default_rigs() {
        check::<f32>(&mut rig, [125, 64, 42, -46, -75, -149]);
        check::<Complex64>(&mut rig, [1021, 512, 350, -354, -540, -1074]);
    }
}

#[test]
fn iamax_picks_an_element_despite_nan() {
    for Rig { stream, mut blas, .. } in rigs() {
        let x = stream.upload(&[f32::NAN, 1.0, -3.0, f32::NAN, 2.0]).unwrap();
        let index = blas.iamax(&stream, &x).unwrap().unwrap();
        assert!(index == 2 || (blas.engine() == Engine::Rocblas && index < 5), "{index} {blas:?}");
        assert_eq!(blas.iamax(&stream, x.slice(..1)).unwrap(), Some(0), "{blas:?}");
    }
}

/// An empty buffer has no memory, so its address may be null.
#[test]
fn inputs_may_be_empty_buffers() -> Result<()> {
    for Rig { stream, mut blas, .. } in rigs() {
        let (none, mut c) = (stream.zeros::<f32>(0)?, stream.upload(&[1.0f32])?);
        assert_eq!(blas.dot(&stream, &none, &none)?, 0.0);
        assert_eq!((blas.nrm2(&stream, &none)?, blas.asum(&stream, &none)?), (0.0, 0.0));
        assert_eq!(blas.iamax(&stream, &none)?, None);
        let a = MatRef::row_major(&none, 1, 0)?;
        blas.gemv(&stream, 1.0, a, &none, 2.0, &mut c)?;
        blas.gemm(&stream, 1.0, a, a.t(), 3.0, MatMut::row_major(&mut c, 1, 1)?)?;
        blas.syrk(&stream, Triangle::Upper, 1.0, a, 5.0, MatMut::row_major(&mut c, 1, 1)?)?;
        assert_eq!(stream.download(&c)?, [30.0], "{blas:?}");
    }
    Ok(())
}
