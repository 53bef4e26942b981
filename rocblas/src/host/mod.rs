//! The host engine: every routine, computed on the CPU before it returns.
//!
//! This file turns calls into typed matrices; the modules compute on those. GEMM's innermost loop
//! comes from the `gemm` crates, and the loops around it are here, so that they run on the host
//! device's threads and convert narrow types a block at a time.
//!
//! # Safety
//!
//! Each function takes a call that keeps the invariants of [`crate::call`], in host memory.

mod blocked;
mod convert;
mod cpu;
mod geam;
mod kernel;
mod matvec;
mod number;
mod pack;
mod product;
mod reduce;
mod scratch;
mod syrk;
#[cfg(test)]
mod tests;
mod thin;
mod trsm;
mod vector;
mod view;
#[cfg(target_arch = "x86_64")]
mod x86;

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

use self::convert::{Input, Output};
use self::cpu::Cpu;
use self::number::Number;
use self::product::{multiply, multiply_converting};
use self::view::{Mut, Ref};
use crate::call::{
    Axpy, Geam, Gemm, Gemv, Ger, Matrix, Op, Reduce, Reduction, Scal, Side, Syrk, Transfer,
    Triangle, Trsm, Vector,
};
use crate::element::{GemmType, ScalarType};

/// Evaluates `body` with `T` standing for the type that `ty` names.
macro_rules! with_type {
    ($ty:expr, $T:ident => $body:expr) => {
        with_type!($ty, $T => $body, F32: f32, F64: f64, C32: Complex32, C64: Complex64)
    };
    ($ty:expr, $T:ident => $body:expr, $($name:ident: $number:ty),*) => {
        match $ty {
            $(ScalarType::$name => {
                type $T = $number;
                $body
            })*
        }
    };
}

pub(crate) unsafe fn gemm(call: &Gemm) {
    let Gemm { alpha, beta, .. } = *call;
    // SAFETY: invariants 1 and 2, with the types that the call names.
    unsafe {
        match call.ty {
            GemmType::F32 => batch::<f32, f32>(call, alpha.get(), beta.get(), multiply),
            GemmType::F64 => batch::<f64, f64>(call, alpha.get(), beta.get(), multiply),
            GemmType::C32 => batch::<Complex32, Complex32>(call, alpha.get(), beta.get(), multiply),
            GemmType::C64 => batch::<Complex64, Complex64>(call, alpha.get(), beta.get(), multiply),
            GemmType::F16ToF32 => batch::<f16, f32>(call, alpha.get(), beta.get(), multiply),
            GemmType::Bf16ToF32 => batch::<bf16, f32>(call, alpha.get(), beta.get(), multiply),
            GemmType::F16 => batch::<f16, f16>(call, alpha.get(), beta.get(), multiply_converting),
            GemmType::Bf16 => {
                batch::<bf16, bf16>(call, alpha.get(), beta.get(), multiply_converting)
            }
            GemmType::I8ToI32 => {
                batch::<i8, i32>(call, alpha.get(), beta.get(), multiply_converting)
            }
            GemmType::PureF16 => {
                let [alpha, beta] = [alpha, beta].map(|factor| factor.get::<f16>().to_f32());
                batch::<f16, f16>(call, alpha, beta, multiply_converting);
            }
        }
    }
}

type Multiply<S, O, F> = fn(Cpu, F, [Ref<'_, S>; 2], F, Mut<'_, O>);

unsafe fn batch<S: Input, O: Output>(
    call: &Gemm,
    alpha: O::Factor,
    beta: O::Factor,
    multiply: Multiply<S, O, O::Factor>,
) {
    let Gemm { m, n, k, batch, ref a, ref b, ref c, .. } = *call;
    let cpu = Cpu::detect().limited_to(product::work::<S::Sum>([m, n, k]).saturating_mul(batch));
    cpu.for_each(batch, &|index, cpu| {
        // SAFETY: invariants 1 and 2; the second holds across the batch.
        unsafe {
            let a = Ref::from_raw(a.matrix(index), [m, k], a.ld, a.op);
            let b = Ref::from_raw(b.matrix(index), [k, n], b.ld, b.op);
            multiply(cpu, alpha, [a, b], beta, Mut::from_raw(c.matrix(index), [m, n], c.ld));
        }
    });
}

pub(crate) unsafe fn axpy(&Axpy { ty, n, alpha, x, y }: &Axpy) {
    // SAFETY: invariants 1 and 2.
    unsafe {
        with_type!(ty, T => vector::axpy::<T>(Cpu::detect(), alpha.get(), row(x, n), row_mut(y, n)));
    }
}

pub(crate) unsafe fn scal(&Scal { ty, n, alpha, x }: &Scal) {
    // SAFETY: invariants 1 and 2.
    unsafe { with_type!(ty, T => vector::scal::<T>(Cpu::detect(), alpha.get(), row_mut(x, n))) }
}

pub(crate) unsafe fn transfer(&Transfer { ty, n, x, y, swap }: &Transfer) {
    // SAFETY: invariants 1 and 2. Both vectors of a swap are outputs.
    unsafe {
        with_type!(ty, T => if swap {
            vector::swap::<T>(Cpu::detect(), row_mut(x, n), row_mut(y, n));
        } else {
            vector::copy::<T>(Cpu::detect(), row(x, n), row_mut(y, n));
        });
    }
}

pub(crate) unsafe fn reduce(&Reduce { ty, n, x, kind, result }: &Reduce) {
    let cpu = Cpu::detect();
    // SAFETY: invariants 1 and 2. `result` has the type that `Reduction` gives for each kind.
    unsafe {
        with_type!(ty, T => {
            let real = result.cast::<<T as Number>::Real>();
            let x = row::<T>(x, n);
            match kind {
                Reduction::Dot { y, conjugate } => {
                    result.cast::<T>().write(reduce::dot(cpu, x.conjugated(conjugate), row(y, n)));
                }
                Reduction::Nrm2 => real.write(reduce::nrm2(cpu, x)),
                Reduction::Asum => real.write(reduce::asum(cpu, x)),
                Reduction::Iamax => result.cast::<u64>().write(reduce::iamax(cpu, x)),
            }
        });
    }
}

pub(crate) unsafe fn gemv(&Gemv { ty, m, k, alpha, a, x, beta, y }: &Gemv) {
    // SAFETY: invariants 1 and 2.
    unsafe {
        with_type!(ty, T => {
            let operands = [row::<T>(x, k), matrix(a, [m, k]).t()];
            multiply(Cpu::detect(), alpha.get(), operands, beta.get(), row_mut::<T>(y, m));
        });
    }
}

pub(crate) unsafe fn ger(call: &Ger) {
    let Ger { ty, m, n, alpha, x, conjugate_x, y, conjugate_y, a } = *call;
    // SAFETY: invariants 1 and 2.
    unsafe {
        with_type!(ty, T => {
            let x = row::<T>(x, m).conjugated(conjugate_x).t();
            let y = row::<T>(y, n).conjugated(conjugate_y);
            geam::add_outer::<T>(Cpu::detect(), alpha.get(), [x, y], matrix_mut(a, [m, n]));
        });
    }
}

pub(crate) unsafe fn geam(&Geam { ty, m, n, alpha, a, beta, b, c }: &Geam) {
    // SAFETY: invariants 1 and 2.
    unsafe {
        with_type!(ty, T => {
            let terms = [(alpha.get(), matrix(a, [m, n])), (beta.get(), matrix(b, [m, n]))];
            geam::add::<T>(Cpu::detect(), terms, matrix_mut(c, [m, n]));
        });
    }
}

pub(crate) unsafe fn syrk(&Syrk { ty, triangle, n, k, alpha, a, beta, c }: &Syrk) {
    // SAFETY: invariants 1 and 2.
    unsafe {
        with_type!(ty, T => {
            let (a, c) = (matrix(a, [n, k]), matrix_mut(c, [n, n]));
            syrk::update::<T>(Cpu::detect(), triangle, alpha.get(), a, beta.get(), c);
        });
    }
}

pub(crate) unsafe fn trsm(&Trsm { ty, side, triangle, diagonal, m, n, alpha, a, b }: &Trsm) {
    let order = if side == Side::Left { m } else { n };
    let is_upper = (triangle == Triangle::Upper) != a.op.transpose;
    let triangle = if is_upper { Triangle::Upper } else { Triangle::Lower };
    // SAFETY: invariants 1 and 2.
    unsafe {
        with_type!(ty, T => {
            let system = trsm::System::<T> { side, triangle, diagonal, a: matrix(a, [order; 2]) };
            system.solve(Cpu::detect(), alpha.get(), matrix_mut(b, [m, n]));
        });
    }
}

unsafe fn matrix<'a, T: Number>(matrix: Matrix, shape: [usize; 2]) -> Ref<'a, T> {
    // SAFETY: the caller names an input of its call.
    unsafe { Ref::from_raw(matrix.first.cast(), shape, matrix.ld, matrix.op) }
}

unsafe fn matrix_mut<'a, T: Number>(matrix: Matrix, shape: [usize; 2]) -> Mut<'a, T> {
    // SAFETY: the caller names an output of its call.
    unsafe { Mut::from_raw(matrix.first.cast(), shape, matrix.ld) }
}

unsafe fn row<'a, T: Number>(vector: Vector, len: usize) -> Ref<'a, T> {
    // SAFETY: the caller names an input of its call.
    unsafe { Ref::from_raw(vector.first.cast(), [1, len], vector.stride, Op::default()) }
}

unsafe fn row_mut<'a, T: Number>(vector: Vector, len: usize) -> Mut<'a, T> {
    // SAFETY: the caller names an output of its call.
    unsafe { Mut::from_raw(vector.first.cast(), [1, len], vector.stride) }
}
