//! How stored elements become the numbers that are summed, and how sums are stored.

use bytemuck::Pod;
use half::{bf16, f16};
use num_complex::Complex;
use num_traits::{ConstOne, ConstZero};

use super::cpu::{Isa, Lanes, lanes};
use super::number::{Number, Real};

/// An element of A or B.
pub(super) trait Input: Pod + Send + Sync {
    type Sum: Number;

    /// Converts exactly.
    fn widen(isa: impl Isa, values: Lanes<Self>) -> Lanes<Self::Sum>;
}

/// An element of C.
pub(super) trait Output: Pod + Send + Sync {
    type Sum: Number;
    /// The type of alpha and beta.
    type Factor: Copy + Send + Sync + ConstZero + ConstOne;

    /// The most products that one sum may hold.
    const MAX_DEPTH: usize = usize::MAX;

    /// `c = alpha sums + beta c`, rounded to `Self` once. A zero `beta` overwrites `c`.
    fn update(
        isa: impl Isa,
        alpha: Self::Factor,
        sums: &[Self::Sum],
        beta: Self::Factor,
        c: &mut [Self],
    );
}

macro_rules! unconverted {
    ($([$($generics:tt)*] $number:ty),*) => {$(
        impl<$($generics)*> Input for $number {
            type Sum = Self;

            #[inline(always)]
            fn widen(_: impl Isa, values: Lanes<Self>) -> Lanes<Self> {
                values
            }
        }

        impl<$($generics)*> Output for $number {
            type Sum = Self;
            type Factor = Self;

            #[inline(always)]
            fn update(isa: impl Isa, alpha: Self, sums: &[Self], beta: Self, c: &mut [Self]) {
                for (c, &sum) in c.iter_mut().zip(sums) {
                    *c = combine(isa, alpha, sum, beta, *c);
                }
            }
        }
    )*};
}

unconverted!([] f32, [] f64, [R: Real] Complex<R>);

#[inline(always)]
fn combine<T: Number>(isa: impl Isa, alpha: T, sum: T, beta: T, c: T) -> T {
    if beta.is_zero() {
        alpha * sum
    } else if beta == T::ONE {
        c.add_product(isa, sum, alpha)
    } else {
        (beta * c).add_product(isa, sum, alpha)
    }
}

impl Input for f16 {
    type Sum = f32;

    #[inline(always)]
    fn widen(isa: impl Isa, values: Lanes<Self>) -> Lanes<f32> {
        isa.widen_f16(values)
    }
}

impl Input for bf16 {
    type Sum = f32;

    #[inline(always)]
    fn widen(_: impl Isa, values: Lanes<Self>) -> Lanes<f32> {
        lanes(|lane| f32::from_bits(u32::from(values[lane].to_bits()) << 16))
    }
}

/// A 16-bit float.
pub(super) trait Half: Input<Sum = f32> {
    fn round(isa: impl Isa, values: Lanes<f32>) -> Lanes<Self>;

    #[inline(always)]
    fn updated(
        isa: impl Isa,
        alpha: f32,
        sums: Lanes<f32>,
        beta: f32,
        c: Lanes<Self>,
    ) -> Lanes<Self> {
        let mut c = Self::widen(isa, c);
        f32::update(isa, alpha, &sums, beta, &mut c);
        Self::round(isa, c)
    }
}

impl Half for f16 {
    #[inline(always)]
    fn round(isa: impl Isa, values: Lanes<f32>) -> Lanes<Self> {
        isa.round_to_f16(values)
    }
}

impl Half for bf16 {
    #[inline(always)]
    fn round(_: impl Isa, values: Lanes<f32>) -> Lanes<Self> {
        // `bf16::from_f32`, without the branches that keep it from being vectorised.
        lanes(|lane| {
            let bits = values[lane].to_bits();
            let to_nearest_even = bits.wrapping_add(0x7fff + (bits >> 16 & 1));
            let bits = if values[lane].is_nan() { bits | 0x40_0000 } else { to_nearest_even };
            Self::from_bits((bits >> 16) as u16)
        })
    }
}

impl<H: Half> Output for H {
    type Sum = f32;
    type Factor = f32;

    #[inline(always)]
    fn update(isa: impl Isa, alpha: f32, sums: &[f32], beta: f32, c: &mut [Self]) {
        let ((sums, last_sums), (c, last_c)) = (sums.as_chunks(), c.as_chunks_mut());
        for (c, &sums) in c.iter_mut().zip(sums) {
            *c = H::updated(isa, alpha, sums, beta, *c);
        }
        if !last_c.is_empty() {
            let updated = H::updated(isa, alpha, isa.padded(last_sums), beta, isa.padded(last_c));
            last_c.copy_from_slice(&updated[..last_c.len()]);
        }
    }
}

impl Input for i8 {
    type Sum = f32;

    #[inline(always)]
    fn widen(_: impl Isa, values: Lanes<Self>) -> Lanes<f32> {
        lanes(|lane| f32::from(values[lane]))
    }
}

impl Output for i32 {
    type Sum = f32;
    type Factor = i32;

    /// `f32` holds every integer up to 2²⁴, and a product of two `i8` is at most 2¹⁴.
    const MAX_DEPTH: usize = 1 << 10;

    #[inline(always)]
    fn update(_: impl Isa, alpha: i32, sums: &[f32], beta: i32, c: &mut [Self]) {
        for (c, &sum) in c.iter_mut().zip(sums) {
            // SAFETY: the engine passes only sums of at most `MAX_DEPTH` products of two `i8`. A
            // checked conversion is not vectorised.
            let sum: i32 = unsafe { sum.to_int_unchecked() };
            *c = alpha.wrapping_mul(sum).wrapping_add(beta.wrapping_mul(*c));
        }
    }
}
