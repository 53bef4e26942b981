//! The AVX2 instruction set.

use std::arch::x86_64::*;

use bytemuck::{Pod, cast};
use half::f16;

use super::cpu::{Isa, LANES, Lanes, Portable};
use super::number::Number;

/// Proof that the processor has AVX2, FMA and F16C.
#[derive(Clone, Copy, Debug)]
pub(super) struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("f16c");
        present.then_some(Self(()))
    }

    /// Calls `body` from a function that is compiled for these features.
    #[inline(always)]
    pub fn enable<R>(self, body: impl FnOnce(Self) -> R) -> R {
        #[target_feature(enable = "avx2,fma,f16c")]
        fn call<R>(isa: Avx2, body: impl FnOnce(Avx2) -> R) -> R {
            body(isa)
        }
        // SAFETY: `self` proves that the features are present.
        unsafe { call(self, body) }
    }

    /// [`Isa::add_products`] on one register of `T`.
    #[inline(always)]
    fn add_register<T: Number>(self, sums: __m256, a: __m256, b: __m256) -> __m256 {
        // SAFETY: `self` proves that AVX and FMA are present.
        unsafe {
            if size_of::<T::Real>() == 4 {
                if T::PARTS == 1 {
                    return _mm256_fmadd_ps(a, b, sums);
                }
                let sums = _mm256_fmadd_ps(a, _mm256_moveldup_ps(b), sums);
                let b_im = _mm256_xor_ps(_mm256_movehdup_ps(b), cast([[-0.0_f32, 0.0]; 4]));
                _mm256_fmadd_ps(_mm256_permute_ps::<0xb1>(a), b_im, sums)
            } else {
                let (sums, a, b) = (cast(sums), cast(a), cast(b));
                if T::PARTS == 1 {
                    return cast(_mm256_fmadd_pd(a, b, sums));
                }
                let sums = _mm256_fmadd_pd(a, _mm256_movedup_pd(b), sums);
                let b_im = _mm256_xor_pd(_mm256_permute_pd::<0xf>(b), cast([[-0.0_f64, 0.0]; 2]));
                cast(_mm256_fmadd_pd(_mm256_permute_pd::<0x5>(a), b_im, sums))
            }
        }
    }

    #[inline(always)]
    fn transpose_32_bits(self, rows: [[__m128; 2]; 8]) -> [[__m256; 4]; 2] {
        let mut columns = [[cast([0_u32; 8]); 4]; 2];
        for (half, columns) in columns.iter_mut().enumerate() {
            // SAFETY: `self` proves that AVX is present.
            *columns = unsafe {
                let a = _mm256_set_m128(rows[4][half], rows[0][half]);
                let b = _mm256_set_m128(rows[5][half], rows[1][half]);
                let c = _mm256_set_m128(rows[6][half], rows[2][half]);
                let d = _mm256_set_m128(rows[7][half], rows[3][half]);
                let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
                let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
                [
                    _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                    _mm256_shuffle_ps::<0xee>(ab_low, cd_low),
                    _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                    _mm256_shuffle_ps::<0xee>(ab_high, cd_high),
                ]
            };
        }
        columns
    }

    #[inline(always)]
    fn transpose_64_bits(self, rows: [[__m128d; 4]; 8]) -> [[[__m256d; 2]; 2]; 4] {
        let mut columns = [[[cast([0_u64; 4]); 2]; 2]; 4];
        for (pair, [even, odd]) in columns.iter_mut().enumerate() {
            for (half, rows) in rows.as_chunks::<4>().0.iter().enumerate() {
                // SAFETY: `self` proves that AVX is present.
                unsafe {
                    let a = _mm256_set_m128d(rows[2][pair], rows[0][pair]);
                    let b = _mm256_set_m128d(rows[3][pair], rows[1][pair]);
                    even[half] = _mm256_unpacklo_pd(a, b);
                    odd[half] = _mm256_unpackhi_pd(a, b);
                }
            }
        }
        columns
    }
}

impl Isa for Avx2 {
    const FUSED: bool = true;

    #[inline(always)]
    fn add_products<T: Number>(self, mut sums: Lanes<T>, a: Lanes<T>, b: Lanes<T>) -> Lanes<T> {
        for index in 0..size_of::<T>() / 4 {
            // SAFETY: eight `T` fill a register for each four bytes of one, and any bits are valid.
            unsafe {
                let sums = sums.as_mut_ptr().cast::<__m256>().add(index);
                let a = a.as_ptr().cast::<__m256>().add(index).read_unaligned();
                let b = b.as_ptr().cast::<__m256>().add(index).read_unaligned();
                sums.write_unaligned(self.add_register::<T>(sums.read_unaligned(), a, b));
            }
        }
        sums
    }

    #[inline(always)]
    fn padded<T: Pod>(self, values: &[T]) -> Lanes<T> {
        if !size_of::<T>().is_multiple_of(4) {
            return Portable.padded(values);
        }
        let mut padded = [T::zeroed(); LANES];
        let words = (values.len().min(LANES) * size_of::<T>() / 4) as i32;
        for index in 0..size_of::<T>() / 4 {
            // SAFETY: `self` proves that AVX2 is present. The mask admits only words of `values`,
            // and eight `T` fill a register for each four bytes of one.
            unsafe {
                let left = _mm256_set1_epi32(words - 8 * index as i32);
                let mask = _mm256_cmpgt_epi32(left, cast([0_i32, 1, 2, 3, 4, 5, 6, 7]));
                let register =
                    _mm256_maskload_ps(values.as_ptr().cast::<f32>().wrapping_add(8 * index), mask);
                padded.as_mut_ptr().cast::<__m256>().add(index).write_unaligned(register);
            }
        }
        padded
    }

    #[inline(always)]
    fn widen_f16(self, lanes: Lanes<f16>) -> Lanes<f32> {
        // SAFETY: `self` proves that F16C is present.
        cast(unsafe { _mm256_cvtph_ps(cast(lanes)) })
    }

    #[inline(always)]
    fn round_to_f16(self, lanes: Lanes<f32>) -> Lanes<f16> {
        // SAFETY: `self` proves that F16C is present.
        cast(unsafe { _mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(cast(lanes)) })
    }

    #[inline(always)]
    fn transpose<T: Pod>(self, square: Lanes<Lanes<T>>) -> Lanes<Lanes<T>> {
        match size_of::<T>() {
            4 => cast(self.transpose_32_bits(cast(square))),
            8 => cast(self.transpose_64_bits(cast(square))),
            _ => Portable.transpose(square),
        }
    }
}
