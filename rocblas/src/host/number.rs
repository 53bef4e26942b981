//! The types that the host computes in.

use std::ops::Neg;

use num_complex::Complex;
use num_traits::{ConstOne, ConstZero, Float, Num};

use super::convert::{Input, Output};
use super::cpu::Isa;
use super::kernel::HasKernels;

/// `f32`, `f64`, or a complex number of either.
pub(super) trait Number:
    Input<Sum = Self>
    + Output<Sum = Self, Factor = Self>
    + Num
    + ConstZero
    + ConstOne
    + Neg<Output = Self>
{
    type Real: Real;

    /// The real numbers in one value.
    const PARTS: usize = size_of::<Self>() / size_of::<Self::Real>();
    /// The time of one multiply-add, with that of `f32` as 1.
    const COST: usize = Self::PARTS * size_of::<Self>() / size_of::<f32>();

    /// `self + a b`.
    fn add_product<I: Isa>(self, isa: I, a: Self, b: Self) -> Self;
    fn conjugate(self) -> Self;
    /// `self / divisor`, with no overflow on the way.
    fn quotient(self, divisor: Self) -> Self;
    /// `|re| + |im|`.
    fn magnitude(self) -> Self::Real;
    /// The value, if it has no imaginary part.
    fn as_real(self) -> Option<Self::Real>;
}

pub(super) trait Real: Number<Real = Self> + Float + HasKernels {
    /// A power of two that brings a sum of squares from either end of the range to the middle.
    const RESCALE: Self;
}

macro_rules! reals {
    ($($real:ident: $bits:ty),*) => {$(
        impl Real for $real {
            const RESCALE: Self = {
                let exponent = Self::MAX_EXP as $bits / 4 * 3;
                Self::from_bits(Self::ONE.to_bits() + (exponent << (Self::MANTISSA_DIGITS - 1)))
            };
        }

        impl Number for $real {
            type Real = Self;

            #[inline(always)]
            fn add_product<I: Isa>(self, _: I, a: Self, b: Self) -> Self {
                if I::FUSED { a.mul_add(b, self) } else { a * b + self }
            }

            #[inline(always)]
            fn conjugate(self) -> Self {
                self
            }

            #[inline(always)]
            fn quotient(self, divisor: Self) -> Self {
                self / divisor
            }

            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn as_real(self) -> Option<Self> {
                Some(self)
            }
        }
    )*};
}

reals!(f32: u32, f64: u64);

impl<R: Real> Number for Complex<R> {
    type Real = R;

    #[inline(always)]
    fn add_product<I: Isa>(self, isa: I, a: Self, b: Self) -> Self {
        Self {
            re: self.re.add_product(isa, a.re, b.re).add_product(isa, a.im, -b.im),
            im: self.im.add_product(isa, a.im, b.re).add_product(isa, a.re, b.im),
        }
    }

    #[inline(always)]
    fn conjugate(self) -> Self {
        self.conj()
    }

    #[inline(always)]
    fn quotient(self, divisor: Self) -> Self {
        // Scaled so that its larger part is 1, the divisor can be squared.
        let scale = divisor.re.abs().max(divisor.im.abs());
        (self * divisor.unscale(scale).inv()).unscale(scale)
    }

    #[inline(always)]
    fn magnitude(self) -> R {
        self.re.abs() + self.im.abs()
    }

    #[inline(always)]
    fn as_real(self) -> Option<R> {
        self.im.is_zero().then_some(self.re)
    }
}
