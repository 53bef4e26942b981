//! The vector routines against a reference.

use std::iter;

use rocblas::{Complex64, Scalar};

use crate::operand::{Expected, Operand, Sample};
use crate::rig::{Rig, for_each_scalar};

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
