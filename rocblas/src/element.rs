//! The element types, and which of them multiply into which.

use std::fmt::{self, Debug};

use bytemuck::Pod;
use half::{bf16, f16};
use num_complex::{Complex32, Complex64};

/// An element type as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementType {
    F16,
    Bf16,
    F32,
    F64,
    I8,
    I32,
    C32,
    C64,
}

impl ElementType {
    pub(crate) const fn size(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::F16 | Self::Bf16 => 2,
            Self::F32 | Self::I32 => 4,
            Self::F64 | Self::C32 => 8,
            Self::C64 => 16,
        }
    }

    pub(crate) const fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }
}

/// The types of one GEMM: of A and B, of C, and of the sums, alpha and beta.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GemmType {
    /// `f32` throughout.
    F32,
    /// `f64` throughout.
    F64,
    /// `f16` matrices, summed in `f32`.
    F16,
    /// `f16` inputs, with `f32` sums and output.
    F16ToF32,
    /// `f16` throughout. An engine may keep more precision in the sums.
    PureF16,
    /// `bf16` matrices, summed in `f32`.
    Bf16,
    /// `bf16` inputs, with `f32` sums and output.
    Bf16ToF32,
    /// `i8` inputs, with `i32` sums and output, which wrap on overflow.
    I8ToI32,
    /// `Complex32` throughout.
    C32,
    /// `Complex64` throughout.
    C64,
}

impl GemmType {
    /// Every combination.
    pub const ALL: [Self; 10] = [
        Self::F32,
        Self::F64,
        Self::F16,
        Self::F16ToF32,
        Self::PureF16,
        Self::Bf16,
        Self::Bf16ToF32,
        Self::I8ToI32,
        Self::C32,
        Self::C64,
    ];

    /// The type of A and B.
    pub(crate) const fn input(self) -> ElementType {
        match self {
            Self::F32 => ElementType::F32,
            Self::F64 => ElementType::F64,
            Self::F16 | Self::F16ToF32 | Self::PureF16 => ElementType::F16,
            Self::Bf16 | Self::Bf16ToF32 => ElementType::Bf16,
            Self::I8ToI32 => ElementType::I8,
            Self::C32 => ElementType::C32,
            Self::C64 => ElementType::C64,
        }
    }

    /// The type of C.
    pub(crate) const fn output(self) -> ElementType {
        match self {
            Self::F16ToF32 | Self::Bf16ToF32 => ElementType::F32,
            Self::I8ToI32 => ElementType::I32,
            _ => self.input(),
        }
    }

    /// The type of the sums, alpha and beta.
    pub(crate) const fn accumulator(self) -> ElementType {
        match self {
            Self::F16 | Self::Bf16 => ElementType::F32,
            _ => self.output(),
        }
    }
}

impl fmt::Display for GemmType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::F16 => "f16",
            Self::F16ToF32 => "f16 to f32",
            Self::PureF16 => "pure f16",
            Self::Bf16 => "bf16",
            Self::Bf16ToF32 => "bf16 to f32",
            Self::I8ToI32 => "i8 to i32",
            Self::C32 => "complex f32",
            Self::C64 => "complex f64",
        })
    }
}

/// The element type of a routine other than GEMM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    F32,
    F64,
    C32,
    C64,
}

impl ScalarType {
    /// The GEMM that has this type throughout.
    pub(crate) const fn gemm(self) -> GemmType {
        match self {
            Self::F32 => GemmType::F32,
            Self::F64 => GemmType::F64,
            Self::C32 => GemmType::C32,
            Self::C64 => GemmType::C64,
        }
    }
}

pub(crate) mod sealed {
    pub trait Element {
        const TYPE: super::ElementType;
    }

    pub trait Scalar {
        const SCALAR: super::ScalarType;
    }

    pub trait Output<A> {}
}

/// What a matrix or vector can hold: `f16`, `bf16`, `f32`, `f64`, `i8`, `i32`, `Complex32` and
/// `Complex64`.
///
/// The engines trust a type's size, so no other can join these:
///
/// ```compile_fail,E0277
/// #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(transparent)]
/// struct Byte(u8);
/// impl rocblas::Element for Byte {}
/// ```
///
/// ```
/// #[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
/// #[repr(transparent)]
/// struct Byte(u8);
/// ```
pub trait Element: sealed::Element + Pod + PartialEq + Debug + Send + Sync {}

/// The types that every routine takes: `f32`, `f64`, `Complex32` and `Complex64`.
pub trait Scalar: sealed::Scalar + GemmInput<Accumulator = Self> + GemmOutput<Self> {
    /// The type of a norm: `f32` or `f64`.
    type Real: Scalar;
}

/// The types of A and B in a GEMM: every [`Element`] but `i32`.
pub trait GemmInput: Element {
    /// The type of the sums, alpha and beta: `f32` for `f16` and `bf16`, `i32` for `i8`, and
    /// otherwise the type itself.
    type Accumulator: Element;
}

/// The types of C in a GEMM whose inputs are `A`: `A`'s accumulator, or `A` if it is floating-point.
pub trait GemmOutput<A: GemmInput>: sealed::Output<A> + Element {
    /// The combination as a value.
    const GEMM: GemmType;
}

macro_rules! elements {
    ($($element:ty => $name:ident),*) => {$(
        impl sealed::Element for $element {
            const TYPE: ElementType = ElementType::$name;
        }
        impl Element for $element {}
    )*};
}

elements!(f16 => F16, bf16 => Bf16, f32 => F32, f64 => F64, i8 => I8, i32 => I32);
elements!(Complex32 => C32, Complex64 => C64);

macro_rules! gemms {
    ($($input:ty, summed in $sum:ty => $($output:ty: $name:ident),*;)*) => {$(
        impl GemmInput for $input {
            type Accumulator = $sum;
        }
        $(
            impl sealed::Output<$input> for $output {}
            impl GemmOutput<$input> for $output {
                const GEMM: GemmType = GemmType::$name;
            }
        )*
    )*};
}

gemms! {
    f32, summed in f32 => f32: F32;
    f64, summed in f64 => f64: F64;
    f16, summed in f32 => f16: F16, f32: F16ToF32;
    bf16, summed in f32 => bf16: Bf16, f32: Bf16ToF32;
    i8, summed in i32 => i32: I8ToI32;
    Complex32, summed in Complex32 => Complex32: C32;
    Complex64, summed in Complex64 => Complex64: C64;
}

macro_rules! scalars {
    ($($scalar:ty => $name:ident, $real:ty;)*) => {$(
        impl sealed::Scalar for $scalar {
            const SCALAR: ScalarType = ScalarType::$name;
        }
        impl Scalar for $scalar {
            type Real = $real;
        }
    )*};
}

scalars! {
    f32 => F32, f32;
    f64 => F64, f64;
    Complex32 => C32, f32;
    Complex64 => C64, f64;
}
