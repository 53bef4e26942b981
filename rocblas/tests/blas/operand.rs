//! Random matrices among canaries, and their comparison with a reference in complex `f64`.

use std::fmt;

use hip::DeviceBuffer;
use rocblas::{Complex32, Complex64, Element, Layout, MatMut, MatRef, VecMut, VecRef, bf16, f16};

use crate::rig::Rig;

/// An element type as the tests see it.
pub trait Sample: Element {
    /// The distance from 1 to the next value; zero for the exact types.
    const EPSILON: f64;
    /// The smallest normal value, below which an engine may flush to zero.
    const TINY: f64;
    const COMPLEX: bool = false;

    /// What must be neither read nor changed: NaN, where the type has one.
    fn canary() -> Self {
        Self::round(Complex64::new(f64::NAN, f64::NAN))
    }
    /// Rounds a value of magnitude up to about 1. An integer type first scales it to `i8`'s range.
    fn round(value: Complex64) -> Self;
    fn exact(self) -> Complex64;
}

macro_rules! real_samples {
    ($($real:ty: $round:expr;)*) => {$(
        impl Sample for $real {
            const EPSILON: f64 = 1.0 / (1u64 << (<$real>::MANTISSA_DIGITS - 1)) as f64;
            const TINY: f64 = f64::from_bits(((<$real>::MIN_EXP + 1022) as u64) << 52);
            fn round(value: Complex64) -> Self { $round(value.re) }
            fn exact(self) -> Complex64 { f64::from(self).into() }
        }
    )*};
}
real_samples! { f16: f16::from_f64; bf16: bf16::from_f64; f32: |x| x as f32; f64: |x| x; }

macro_rules! other_samples {
    ($($complex:ty, $real:ty, $integer:ty;)*) => {$(
        impl Sample for $complex {
            const EPSILON: f64 = <$real as Sample>::EPSILON;
            const TINY: f64 = <$real as Sample>::TINY;
            const COMPLEX: bool = true;
            fn round(value: Complex64) -> Self { Self::new(value.re as _, value.im as _) }
            fn exact(self) -> Complex64 { Complex64::new(self.re.into(), self.im.into()) }
        }
        impl Sample for $integer {
            const EPSILON: f64 = 0.0;
            const TINY: f64 = 0.0;
            fn canary() -> Self { 99 }
            fn round(value: Complex64) -> Self { (value.re * 128.0).floor() as _ }
            fn exact(self) -> Complex64 { f64::from(self).into() }
        }
    )*};
}
other_samples! { Complex32, f32, i8; Complex64, f64, i32; }

impl Rig {
    /// A value with all the digits of its type.
    pub fn value<T: Sample>(&mut self) -> T {
        T::round(Complex64::new(self.rng.f64() * 2.0 - 1.0, self.rng.f64() * 2.0 - 1.0))
    }

    /// An alpha or beta, which is often one of the values that engines treat specially.
    pub fn factor<T: Sample>(&mut self) -> T {
        match self.rng.u8(..6) {
            0 => T::zeroed(),
            1 => T::round((if T::EPSILON == 0.0 { 1.0 / 128.0 } else { 1.0 }).into()),
            _ => self.value(),
        }
    }

    /// Either order, padded half the time.
    pub fn layout(&mut self, rows: usize, cols: usize) -> Layout {
        let layout = match self.rng.bool() {
            true => Layout::row_major(rows, cols),
            false => Layout::col_major(rows, cols),
        };
        layout.padded(layout.leading_dimension() + self.rng.usize(..6).saturating_sub(2))
    }

    /// A random matrix of this shape; or, if it is not `to_be_read`, one of canaries.
    pub fn matrix<T: Sample>(&mut self, rows: usize, cols: usize, to_be_read: bool) -> Operand<T> {
        let layout = self.layout(rows, cols);
        self.batch(layout, 1, 0, to_be_read)
    }

    pub fn batch<T: Sample>(
        &mut self,
        layout: Layout,
        count: usize,
        stride: usize,
        to_be_read: bool,
    ) -> Operand<T> {
        let element = |rig: &mut Rig, _, _| if to_be_read { rig.value() } else { T::canary() };
        Operand::from_fn(self, layout, count, stride, element)
    }
}

/// Matrices in a buffer whose other elements are canaries.
pub struct Operand<T> {
    pub layout: Layout,
    pub count: usize,
    pub stride: usize,
    pub offset: usize,
    pub conjugate: bool,
    pub buffer: DeviceBuffer<T>,
    before: Vec<T>,
}

/// A reference value, and how far a result may be from it.
pub struct Expected {
    pub value: Complex64,
    pub bound: f64,
}

impl Expected {
    /// `alpha * sum(terms) + beta * old`, summed with a precision of `epsilon`.
    ///
    /// Whatever the order of summation, the error is below `(k + 4) epsilon S`, where `S` is the
    /// same expression in magnitudes. Twice that allows for complex products, and for the
    /// reference's own error. A zero factor hides what it multiplies, even NaN.
    pub fn sum(
        epsilon: f64,
        alpha: Complex64,
        terms: impl Iterator<Item = Complex64>,
        beta: Complex64,
        old: Complex64,
    ) -> Self {
        let mut scaled: Vec<_> =
            terms.filter(|_| alpha != 0.0.into()).map(|term| alpha * term).collect();
        let k = scaled.len() as f64;
        scaled.extend((beta != 0.0.into()).then(|| beta * old));
        let magnitude: f64 = scaled.iter().map(|term| term.norm()).sum();
        Self { value: scaled.iter().sum(), bound: 2.0 * (k + 4.0) * epsilon * magnitude }
    }

    /// Asserts that `result` is this value, after one more rounding to `T`.
    #[track_caller]
    pub fn assert<T: Sample>(&self, result: T, context: impl fmt::Display) {
        let bound = self.bound + T::EPSILON * self.value.norm() + T::TINY;
        let (value, error) = (self.value, (result.exact() - self.value).norm());
        assert!(error <= bound, "{result:?} is {error:e} from {value}, past {bound:e}: {context}");
    }
}

impl<T: Sample> Operand<T> {
    pub fn from_fn(
        rig: &mut Rig,
        layout: Layout,
        count: usize,
        stride: usize,
        mut element: impl FnMut(&mut Rig, usize, usize) -> T,
    ) -> Self {
        let offset = rig.rng.usize(..4);
        let mut before = vec![T::canary(); offset + count * stride + extent(layout) + 3];
        for (index, row, col) in cells(layout, count) {
            before[offset + index * stride + position(layout, row, col)] = element(rig, row, col);
        }
        let buffer = rig.stream.upload(&before).unwrap();
        Self { layout, count, stride, offset, conjugate: false, buffer, before }
    }

    /// Conjugates a complex input half the time.
    pub fn maybe_conjugated(self, rig: &mut Rig) -> Self {
        Self { conjugate: T::COMPLEX && rig.rng.bool(), ..self }
    }

    fn place(&self, index: usize, row: usize, col: usize) -> usize {
        self.offset + index * self.stride + position(self.layout, row, col)
    }

    /// An element of matrix `index`, as it was uploaded.
    pub fn of(&self, index: usize, row: usize, col: usize) -> Complex64 {
        let value = self.before[self.place(index, row, col)].exact();
        if self.conjugate { value.conj() } else { value }
    }

    pub fn at(&self, row: usize, col: usize) -> Complex64 {
        self.of(0, row, col)
    }

    pub fn mat(&self) -> MatRef<'_, T> {
        let matrix = MatRef::new(self.buffer.slice(self.offset..), self.layout).unwrap();
        if self.conjugate { matrix.conj() } else { matrix }
    }

    pub fn mat_mut(&mut self) -> MatMut<'_, T> {
        MatMut::new(self.buffer.slice_mut(self.offset..), self.layout).unwrap()
    }

    /// The first column, which is strided in a padded row-major matrix.
    pub fn vec(&self) -> VecRef<'_, T> {
        self.mat().col(0)
    }

    pub fn vec_mut(&mut self) -> VecMut<'_, T> {
        self.mat_mut().col(0)
    }

    /// Compares each element with `expected(index, row, col)`. Those that get `None`, and all the
    /// canaries, must be unchanged to the bit.
    #[track_caller]
    pub fn check(
        &self,
        rig: &Rig,
        case: &str,
        expected: impl Fn(usize, usize, usize) -> Option<Expected>,
    ) {
        let mut after = rig.stream.download(&self.buffer).unwrap();
        let blas = &rig.blas;
        for (index, row, col) in cells(self.layout, self.count) {
            let Some(expected) = expected(index, row, col) else { continue };
            let place = self.place(index, row, col);
            expected.assert(
                after[place],
                format_args!("[{index}][{row}, {col}] of {case}, with {blas:?}"),
            );
            after[place] = self.before[place];
        }
        let same = |(a, b): (&T, &T)| bytemuck::bytes_of(a) == bytemuck::bytes_of(b);
        let stray = after.iter().zip(&self.before).position(|pair| !same(pair));
        assert_eq!(stray, None, "a stray write in {case}, with {blas:?}");
    }
}

impl<T> fmt::Display for Operand<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { layout, count, stride, offset, conjugate, .. } = self;
        write!(f, "({count} x {layout}, stride {stride}, offset {offset}, conjugate {conjugate})")
    }
}

/// The elements of one matrix with all its padding.
pub fn extent(layout: Layout) -> usize {
    layout.leading_dimension() * if layout.is_row_major() { layout.rows() } else { layout.cols() }
}

fn position(layout: Layout, row: usize, col: usize) -> usize {
    let (line, along) = if layout.is_row_major() { (row, col) } else { (col, row) };
    line * layout.leading_dimension() + along
}

fn cells(layout: Layout, count: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    let (rows, cols) = (layout.rows(), layout.cols());
    (0..count * rows * cols)
        .map(move |cell| (cell / (rows * cols), cell / cols % rows, cell % cols))
}
