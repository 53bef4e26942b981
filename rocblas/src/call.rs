//! Validated, column-major calls with their types erased: all that an engine sees.
//!
//! Sizes and strides count elements. Every call keeps these invariants, which `SAFETY` comments
//! cite by number:
//!
//! 1. Each element that the sizes and strides describe is aligned, and lies in memory of the
//!    queue's device that stays allocated, and free of conflicting work, until the call ends.
//! 2. No element of an output is reached twice, and none is also part of another argument.
//! 3. No output is empty. An inner size (`k`, or the length of a reduction) may be zero.
//! 4. A leading dimension is at least 1 and at least the stored rows. A vector's stride is at
//!    least 1.
//! 5. Only complex operands are marked as conjugated.
//!
//! As in BLAS, what a zero `alpha` or `beta` multiplies is not read, so a NaN there has no effect.
//! [`Scal`] is the exception: it always multiplies.

use std::sync::Arc;

use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

use crate::element::{Element, ElementType, GemmType, ScalarType};

/// Any call.
#[derive(Clone, Debug)]
pub(crate) enum Call {
    Gemm(Gemm),
    Axpy(Axpy),
    Scal(Scal),
    Transfer(Transfer),
    Reduce(Reduce),
    Gemv(Gemv),
    Ger(Ger),
    Geam(Geam),
    Syrk(Syrk),
    Trsm(Trsm),
}

/// An address on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Address(pub *mut u8);

// SAFETY: an address is only a number until an engine uses it, under invariants 1 and 2.
unsafe impl Send for Address {}
// SAFETY: as for `Send`.
unsafe impl Sync for Address {}

impl Address {
    pub fn cast<T>(self) -> *mut T {
        self.0.cast()
    }
}

/// An `alpha` or `beta` of any element type.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub(crate) struct Value(pub [u8; 16]);

impl Value {
    /// Zero in every type.
    pub const ZERO: Self = Self([0; 16]);

    pub fn new<T: Element>(value: T) -> Self {
        let mut erased = Self::ZERO;
        // A negative zero is stored as a positive one, so that `is_zero` needs no type.
        if value != T::zeroed() {
            erased.0[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
        }
        erased
    }

    /// A small whole number in the type `element`.
    pub fn of(element: ElementType, number: i8) -> Self {
        let real = f32::from(number);
        match element {
            ElementType::F16 => Self::new(f16::from_f32(real)),
            ElementType::Bf16 => Self::new(bf16::from_f32(real)),
            ElementType::F32 => Self::new(real),
            ElementType::F64 => Self::new(f64::from(real)),
            ElementType::I8 => Self::new(number),
            ElementType::I32 => Self::new(i32::from(number)),
            ElementType::C32 => Self::new(Complex32::from(real)),
            ElementType::C64 => Self::new(Complex64::from(f64::from(real))),
        }
    }

    pub fn get<T: Element>(self) -> T {
        bytemuck::pod_read_unaligned(&self.0[..size_of::<T>()])
    }

    pub fn is_zero(self) -> bool {
        self.0 == Self::ZERO.0
    }
}

/// What a routine does to a stored matrix before using it. All four combinations occur.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Op {
    pub transpose: bool,
    pub conjugate: bool,
}

/// A column-major matrix. An output's `op` is always the default.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matrix {
    pub first: Address,
    pub ld: usize,
    pub op: Op,
}

impl Matrix {
    /// The operand of a single product.
    pub fn operand(self) -> Operand {
        let placement = Placement::Strided { first: self.first, stride: 0 };
        Operand { placement, ld: self.ld, op: self.op }
    }

    pub fn transposed(self) -> Self {
        Self { op: Op { transpose: !self.op.transpose, ..self.op }, ..self }
    }
}

/// Elements `stride` apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vector {
    pub first: Address,
    pub stride: usize,
}

impl Vector {
    /// The matrix of one row.
    pub fn row(self, conjugate: bool) -> Matrix {
        Matrix { first: self.first, ld: self.stride, op: Op { transpose: false, conjugate } }
    }
}

/// Where the matrices of one GEMM operand are. The three operands of a call are of one variant.
#[derive(Clone, Debug)]
pub(crate) enum Placement {
    /// Evenly spaced. A stride of zero gives every product the same input.
    Strided { first: Address, stride: usize },
    /// One address for each product.
    Listed(Arc<[Address]>),
}

/// One operand of a GEMM: a column-major matrix for each product of the batch.
#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub placement: Placement,
    pub ld: usize,
    pub op: Op,
}

impl Operand {
    /// The first element of the matrix for product `index`.
    pub fn matrix<T>(&self, index: usize) -> *mut T {
        match &self.placement {
            Placement::Strided { first, stride } => first.cast::<T>().wrapping_add(index * stride),
            Placement::Listed(addresses) => addresses[index].cast(),
        }
    }
}

/// `C = alpha op(A) op(B) + beta C`, `batch` times. `op(A)` is `m` by `k`, and C is `m` by `n`.
///
/// `alpha` and `beta` are of `ty.accumulator()`. If `alpha` is zero, so is `k`.
#[derive(Clone, Debug)]
pub(crate) struct Gemm {
    pub ty: GemmType,
    pub m: usize,
    pub n: usize,
    pub k: usize,
    pub batch: usize,
    pub alpha: Value,
    pub a: Operand,
    pub b: Operand,
    pub beta: Value,
    pub c: Operand,
}

/// `y += alpha x`. `alpha` is not zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Axpy {
    pub ty: ScalarType,
    pub n: usize,
    pub alpha: Value,
    pub x: Vector,
    pub y: Vector,
}

/// `x *= alpha`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scal {
    pub ty: ScalarType,
    pub n: usize,
    pub alpha: Value,
    pub x: Vector,
}

/// `y = x`, or with `swap` an exchange of the two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub ty: ScalarType,
    pub n: usize,
    pub x: Vector,
    pub y: Vector,
    pub swap: bool,
}

/// One value from the `n` elements of `x`, written to `result`. It is zero when `n` is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reduce {
    pub ty: ScalarType,
    pub n: usize,
    pub x: Vector,
    pub kind: Reduction,
    pub result: Address,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Reduction {
    /// The sum of `x[i] y[i]`, in the element type, with `x` conjugated if `conjugate`.
    Dot { y: Vector, conjugate: bool },
    /// The Euclidean norm, in the real type.
    Nrm2,
    /// The sum of `|re| + |im|`, in the real type.
    Asum,
    /// A `u64`: the position, counted from 1, of the first element of greatest `|re| + |im|`.
    Iamax,
}

/// `y = alpha op(A) x + beta y`. `op(A)` is `m` by `k`. If `alpha` is zero, so is `k`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gemv {
    pub ty: ScalarType,
    pub m: usize,
    pub k: usize,
    pub alpha: Value,
    pub a: Matrix,
    pub x: Vector,
    pub beta: Value,
    pub y: Vector,
}

impl Gemv {
    /// The same as `yᵀ = alpha xᵀ op(A)ᵀ + beta yᵀ`.
    pub fn as_gemm(&self) -> Gemm {
        let &Self { ty, m, k, alpha, a, x, beta, y } = self;
        let [a, b, c] = [x.row(false), a.transposed(), y.row(false)].map(Matrix::operand);
        Gemm { ty: ty.gemm(), m: 1, n: m, k, batch: 1, alpha, a, b, beta, c }
    }
}

/// `A += alpha x yᵀ`. A is `m` by `n`, and `alpha` is not zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ger {
    pub ty: ScalarType,
    pub m: usize,
    pub n: usize,
    pub alpha: Value,
    pub x: Vector,
    pub conjugate_x: bool,
    pub y: Vector,
    pub conjugate_y: bool,
    pub a: Matrix,
}

impl Ger {
    /// The same as a product of a column and a row.
    pub fn as_gemm(&self) -> Gemm {
        let &Self { ty, m, n, alpha, x, conjugate_x, y, conjugate_y, a } = self;
        let (ty, column, row) = (ty.gemm(), x.row(conjugate_x).transposed(), y.row(conjugate_y));
        let [a, b, c] = [column, row, a].map(Matrix::operand);
        Gemm { ty, m, n, k: 1, batch: 1, alpha, a, b, beta: Value::of(ty.accumulator(), 1), c }
    }
}

/// `C = alpha op(A) + beta op(B)`. C is `m` by `n`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Geam {
    pub ty: ScalarType,
    pub m: usize,
    pub n: usize,
    pub alpha: Value,
    pub a: Matrix,
    pub beta: Value,
    pub b: Matrix,
    pub c: Matrix,
}

/// One half of a square matrix, with the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// The diagonal and what is above it.
    Upper,
    /// The diagonal and what is below it.
    Lower,
}

impl Triangle {
    /// Where the same elements are in the transpose.
    pub(crate) fn transposed(self) -> Self {
        if self == Self::Upper { Self::Lower } else { Self::Upper }
    }
}

/// `C = alpha op(A) op(A)ᵀ + beta C` on one triangle of C; the other is not touched.
///
/// `op(A)` is `n` by `k`. If `alpha` is zero, so is `k`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syrk {
    pub ty: ScalarType,
    pub triangle: Triangle,
    pub n: usize,
    pub k: usize,
    pub alpha: Value,
    pub a: Matrix,
    pub beta: Value,
    pub c: Matrix,
}

/// Which side of the unknown X the triangular matrix A is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// `A X = alpha B`.
    Left,
    /// `X A = alpha B`.
    Right,
}

/// What is on the diagonal of a triangular matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Diagonal {
    /// The stored elements.
    Stored,
    /// Ones. The stored elements are not read.
    Unit,
}

/// Solves `op(A) X = alpha B` or `X op(A) = alpha B`, and leaves X in B, which is `m` by `n`.
///
/// As in BLAS, `triangle` is that of A as stored, before `op`. The other is not read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Trsm {
    pub ty: ScalarType,
    pub side: Side,
    pub triangle: Triangle,
    pub diagonal: Diagonal,
    pub m: usize,
    pub n: usize,
    pub alpha: Value,
    pub a: Matrix,
    pub b: Matrix,
}
