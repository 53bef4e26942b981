//! GEMM against a reference, in every type, layout and form of batch.

use rocblas::{
    BatchMut, BatchRef, Complex32, Complex64, Engine, GemmInput, GemmOutput, Layout, MatMut,
    MatRef, bf16, f16,
};

use crate::operand::{Expected, Operand, Sample, extent};
use crate::rig::{Rig, default_rigs, gpu_rigs, rigs};

pub trait Input: Sample + GemmInput<Accumulator: Sample> {}
impl<T: Sample + GemmInput<Accumulator: Sample>> Input for T {}

pub trait Output<T: Input>: Sample + GemmOutput<T> {}
impl<T: Input, O: Sample + GemmOutput<T>> Output<T> for O {}

/// One problem, with its operands on the device.
pub struct Problem<T: GemmInput, O> {
    pub alpha: T::Accumulator,
    pub a: Operand<T>,
    pub b: Operand<T>,
    pub beta: T::Accumulator,
    pub c: Operand<O>,
}

impl<T: Input, O: Output<T>> Problem<T, O> {
    /// Factors that are not zero.
    pub fn new(rig: &mut Rig, layouts: [Layout; 3]) -> Self {
        let factors = [rig.value(), rig.value()];
        Self::batch(rig, factors, layouts, 1, [0; 3])
    }

    pub fn sized(rig: &mut Rig, m: usize, n: usize, k: usize) -> Self {
        let layouts = layouts(rig, [m, n, k]);
        Self::new(rig, layouts)
    }

    /// What a zero factor multiplies is filled with NaN.
    fn batch(
        rig: &mut Rig,
        [alpha, beta]: [T::Accumulator; 2],
        [a, b, c]: [Layout; 3],
        count: usize,
        strides: [usize; 3],
    ) -> Self {
        let [product, sum] = [alpha, beta].map(|factor| factor.exact() != 0.0.into());
        let a = rig.batch(a, count, strides[0], product).maybe_conjugated(rig);
        let b = rig.batch(b, count, strides[1], product).maybe_conjugated(rig);
        Self { alpha, a, b, beta, c: rig.batch(c, count, strides[2], sum) }
    }

    fn conjugates(&self) -> bool {
        self.a.conjugate || self.b.conjugate
    }

    pub fn run(&mut self, rig: &mut Rig) {
        rig.run(self.conjugates(), |blas, stream| self.submit(blas, stream));
        self.check(rig);
    }

    pub fn submit(&mut self, blas: &mut rocblas::Blas, queue: &hip::Queue) -> hip::Result<()> {
        blas.gemm(queue, self.alpha, self.a.mat(), self.b.mat(), self.beta, self.c.mat_mut())
    }

    #[track_caller]
    pub fn check(&self, rig: &Rig) {
        let Self { alpha, a, b, beta, c } = self;
        let case = format!("{} {alpha:?} {a} {b} + {beta:?} {c}", O::GEMM);
        let pure = rig.blas.is_pure_f16();
        let epsilon = if pure { <f16 as Sample>::EPSILON } else { T::Accumulator::EPSILON };
        c.check(rig, &case, |index, i, j| {
            let terms = (0..a.layout.cols()).map(|l| a.of(index, i, l) * b.of(index, l, j));
            Some(Expected::sum(epsilon, alpha.exact(), terms, beta.exact(), c.of(index, i, j)))
        });
    }
}

fn layouts(rig: &mut Rig, [m, n, k]: [usize; 3]) -> [Layout; 3] {
    [rig.layout(m, k), rig.layout(k, n), rig.layout(m, n)]
}

fn random<T: Input, O: Output<T>>(rig: &mut Rig) {
    every_order::<T, O>(rig);
    for _ in 0..rig.cases(10) {
        let sizes = [rig.size(80), rig.size(80), rig.size(24)];
        let (factors, layouts) = ([rig.factor(), rig.factor()], layouts(rig, sizes));
        Problem::<T, O>::batch(rig, factors, layouts, 1, [0; 3]).run(rig);
    }
    zeros_hide_nan::<T, O>(rig);
    for _ in 0..rig.cases(3) {
        strided::<T, O>(rig);
        listed::<T, O>(rig);
    }
}

fn every_order<T: Input, O: Output<T>>(rig: &mut Rig) {
    for orders in 0..8 {
        let layout = |bit: u8, rows, cols| match orders >> bit & 1 {
            0 => Layout::row_major(rows, cols).padded(cols + 1),
            _ => Layout::col_major(rows, cols).padded(rows + 2),
        };
        Problem::<T, O>::new(rig, [layout(0, 5, 19), layout(1, 19, 7), layout(2, 5, 7)]).run(rig);
    }
}

fn zeros_hide_nan<T: Input, O: Output<T>>(rig: &mut Rig) {
    let (zero, some) = (bytemuck::Zeroable::zeroed(), rig.value());
    for (factors, k) in
        [([some, zero], 4), ([zero, some], 4), ([zero; 2], 4), ([some; 2], 0), ([some, zero], 0)]
    {
        let layouts = layouts(rig, [3, 6, k]);
        Problem::<T, O>::batch(rig, factors, layouts, 1, [0; 3]).run(rig);
    }
}

/// A batch with gaps between its matrices, and sometimes a broadcast input.
fn random_batch<T: Input, O: Output<T>>(rig: &mut Rig) -> Problem<T, O> {
    let sizes = [rig.size(20), rig.size(20), rig.size(20)];
    let (factors, layouts) = ([rig.factor(), rig.factor()], layouts(rig, sizes));
    let mut strides = layouts.map(|layout| extent(layout) + rig.rng.usize(..3));
    if let broadcast @ (0 | 1) = rig.rng.usize(..4) {
        strides[broadcast] = 0;
    }
    let count = rig.size(4).min(4);
    Problem::batch(rig, factors, layouts, count, strides)
}

fn strided<T: Input, O: Output<T>>(rig: &mut Rig) {
    let mut problem = random_batch::<T, O>(rig);
    let conjugates = problem.conjugates();
    let Problem { alpha, a, b, beta, c } = &mut problem;
    rig.run(conjugates, |blas, stream| {
        let [a, b] = [&*a, &*b].map(|input| {
            let data = input.buffer.slice(input.offset..);
            let batch = BatchRef::strided(data, input.layout, input.count, input.stride).unwrap();
            if input.conjugate { batch.conj() } else { batch }
        });
        let c = BatchMut::strided(c.buffer.slice_mut(c.offset..), c.layout, c.count, c.stride)?;
        blas.gemm_strided_batched(stream, *alpha, a, b, *beta, c)
    });
    problem.check(rig);
}

/// Runs problems that share their layouts and factors as one batch.
pub fn submit_listed<T: Input, O: Output<T>>(
    problems: &mut [Problem<T, O>],
    blas: &mut rocblas::Blas,
    queue: &hip::Queue,
) -> hip::Result<()> {
    let (alpha, beta) = (problems[0].alpha, problems[0].beta);
    let (a, b, mut c): (Vec<_>, Vec<_>, Vec<_>) =
        problems.iter_mut().map(|p| (p.a.mat(), p.b.mat(), p.c.mat_mut())).collect();
    blas.gemm_batched(queue, alpha, &a, &b, beta, &mut c)
}

/// Problems in buffers of their own that can form one batch.
pub fn alike<T: Input, O: Output<T>>(
    rig: &mut Rig,
    sizes: [usize; 3],
    factors: [T::Accumulator; 2],
) -> [Problem<T, O>; 3] {
    let layouts = layouts(rig, sizes);
    let mut problems = [(); 3].map(|()| Problem::<T, O>::batch(rig, factors, layouts, 1, [0; 3]));
    let conjugates = (problems[0].a.conjugate, problems[0].b.conjugate);
    problems.iter_mut().for_each(|p| (p.a.conjugate, p.b.conjugate) = conjugates);
    problems
}

fn listed<T: Input, O: Output<T>>(rig: &mut Rig) {
    let (sizes, factors) =
        ([rig.size(20), rig.size(20), rig.size(20)], [rig.factor(), rig.factor()]);
    let mut problems = alike::<T, O>(rig, sizes, factors);
    rig.run(problems[0].conjugates(), |blas, stream| submit_listed(&mut problems, blas, stream));
    problems.iter().for_each(|problem| problem.check(rig));
}

macro_rules! types {
    ($($name:ident: $input:ty => $output:ty,)*) => {$(
        #[test]
        fn $name() {
            rigs().iter_mut().for_each(random::<$input, $output>);
        }
    )*};
}

types! {
    in_f32: f32 => f32,
    in_f64: f64 => f64,
    in_f16: f16 => f16,
    in_f16_to_f32: f16 => f32,
    in_bf16: bf16 => bf16,
    in_bf16_to_f32: bf16 => f32,
    in_i8_to_i32: i8 => i32,
    in_c32: Complex32 => Complex32,
    in_c64: Complex64 => Complex64,
}

#[test]
fn in_pure_f16() {
    for mut rig in rigs() {
        rig.blas.set_pure_f16(true);
        random::<f16, f16>(&mut rig);
    }
}

#[test]
fn f16_sums_in_f32_by_default() {
    for Rig { stream, mut blas, .. } in rigs() {
        // Each product is past f16's range; the scaled sum is not.
        let a = stream.upload(&[f16::from_f32(512.0); 8]).unwrap();
        let mut c = stream.zeros::<f16>(4).unwrap();
        let (a, out) =
            (MatRef::row_major(&a, 2, 4).unwrap(), MatMut::row_major(&mut c, 2, 2).unwrap());
        blas.gemm(&stream, 1.0 / 1024.0, a, a.t(), 0.0, out).unwrap();
        assert_eq!(stream.download(&c).unwrap(), [f16::from_f32(1024.0); 4], "{blas:?}");
    }
}

#[test]
fn integer_sums_wrap() {
    for Rig { stream, mut blas, .. } in rigs() {
        let a = stream.upload(&[-128i8; 4]).unwrap();
        let mut c = stream.upload(&[i32::MAX]).unwrap();
        let (a, out) =
            (MatRef::row_major(&a, 1, 4).unwrap(), MatMut::row_major(&mut c, 1, 1).unwrap());
        blas.gemm(&stream, 40_001, a, a.t(), 3, out).unwrap();
        let expected = 65536i32.wrapping_mul(40_001).wrapping_add(i32::MAX.wrapping_mul(3));
        assert_eq!(stream.download(&c).unwrap(), [expected], "{blas:?}");
    }
}

#[test]
fn outputs_may_lie_side_by_side() {
    for mut rig in rigs() {
        let layouts =
            [Layout::row_major(5, 6), Layout::col_major(6, 4), Layout::row_major(5, 4).padded(13)];
        let mut problem = Problem::<f32, f32>::batch(&mut rig, [0.5, 2.0], layouts, 3, [30, 0, 4]);
        let Problem { a, b, c, .. } = &mut problem;
        let a = BatchRef::new(a.buffer.slice(a.offset..), a.layout, 3).unwrap();
        let c = BatchMut::strided(c.buffer.slice_mut(c.offset..), c.layout, 3, 4).unwrap();
        let b = BatchRef::broadcast(b.mat(), 3);
        rig.blas.gemm_strided_batched(&rig.stream, 0.5, a, b, 2.0, c).unwrap();
        problem.check(&rig);
    }
}

#[test]
fn blocks_of_one_matrix_update_each_other() {
    for mut rig in rigs() {
        let mut whole = rig.matrix::<f64>(9, 8, true);
        let (top, bottom) = whole.mat_mut().split_at_row(3);
        let (left, corner) = bottom.split_at_col(3);
        let right = top.as_ref().submatrix(.., 3..);
        rig.blas.gemm(&rig.stream, -1.0, left.as_ref(), right, 1.0, corner).unwrap();
        whole.check(&rig, "a Schur complement", |_, i, j| {
            let terms = (0..3).map(|l| whole.at(i, l) * whole.at(l, j));
            let sum =
                || Expected::sum(f64::EPSILON, (-1.0).into(), terms, 1.0.into(), whole.at(i, j));
            (i >= 3 && j >= 3).then(sum)
        });
    }
}

#[test]
fn the_built_in_kernel_is_right_with_large_tiles() {
    for mut rig in gpu_rigs().into_iter().filter(|rig| rig.blas.engine() == Engine::Builtin) {
        // It takes two large tiles for each compute unit before they are used.
        let units = rig.blas.device().properties().compute_units as usize;
        let m = 128 * (units - 1) + 67;
        Problem::<f32, f32>::sized(&mut rig, m, 131, 11).run(&mut rig);
        Problem::<bf16, bf16>::sized(&mut rig, 130, m, 3).run(&mut rig);
    }
}

#[test]
fn results_repeat_bit_for_bit() {
    for mut rig in rigs() {
        // Long and thin, where rocBLAS would split the sum and join it with atomics.
        let mut problem = Problem::<f32, f32>::sized(&mut rig, 4, 4, 2048);
        problem.beta = 0.0;
        let mut run = |blas: &mut rocblas::Blas| {
            problem.submit(blas, &rig.stream).unwrap();
            rig.stream.download(problem.c.buffer.view().cast::<u32>().unwrap()).unwrap()
        };
        let mut fresh = rocblas::Blas::with_engine(rig.blas.device(), rig.blas.engine()).unwrap();
        let first = run(&mut rig.blas);
        assert_eq!(first, run(&mut rig.blas));
        assert_eq!(first, run(&mut fresh));
        problem.check(&rig);
    }
}

/// rocBLAS's GEMM wants a complex number aligned to its size, where Rust asks for half of that.
#[test]
fn a_complex_matrix_may_start_at_any_real() -> hip::Result<()> {
    for Rig { stream, mut blas, .. } in default_rigs() {
        let (a, mut c) = (stream.upload(&[9.0f32, 1.0, 2.0])?, stream.zeros::<f32>(3)?);
        let a = MatRef::col_major(a.slice(1..).cast::<Complex32>()?, 1, 1)?;
        let out = MatMut::col_major(c.slice_mut(1..).cast::<Complex32>()?, 1, 1)?;
        blas.gemm(&stream, Complex32::ONE, a, a, Complex32::ZERO, out)?;
        assert_eq!(stream.download(&c)?, [0.0, -3.0, 4.0], "{blas:?}");
    }
    Ok(())
}
