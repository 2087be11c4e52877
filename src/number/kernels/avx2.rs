//! A line as two AVX2 registers.

// SAFETY: an `Avx2` exists only if the processor has the features that these calls require.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::lines::Lines;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && has_bit_instructions())
        .then_some(Self(()))
    }
}

/// Every processor with AVX2 has these. They speed up floats of two words.
pub(super) fn has_bit_instructions() -> bool {
    is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("lzcnt")
}

macro_rules! on_both_halves {
    ($($name:ident: $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $name(self, a: Self::Line, b: Self::Line) -> Self::Line {
            unsafe { [$intrinsic(a[0], b[0]), $intrinsic(a[1], b[1])] }
        }
    )*};
}

impl Lines for Avx2 {
    type Line = [__m256i; 2];

    const LIMB_BITS: usize = 28;
    const ROWS_PER_CARRY: usize = 126;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline]
        #[target_feature(enable = "avx2,fma,bmi2,lzcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { enabled(work) }
    }

    on_both_halves! {
        and: _mm256_and_si256,
        add_32: _mm256_add_epi32,
        add_64: _mm256_add_epi64,
        least_unsigned_32: _mm256_min_epu32,
        shift_right_64: _mm256_srlv_epi64,
        multiply_even: _mm256_mul_epi32,
        multiply_pairs: _mm256_madd_epi16,
    }

    #[inline(always)]
    fn add_low_product(self, sum: Self::Line, a: Self::Line, b: Self::Line) -> Self::Line {
        self.add_64(sum, self.multiply_even(a, b))
    }

    /// The whole product fits its own lane.
    #[inline(always)]
    fn add_high_product(self, sum: Self::Line, _: Self::Line, _: Self::Line) -> Self::Line {
        sum
    }

    #[inline(always)]
    fn odd_to_even(self, [low, high]: Self::Line) -> Self::Line {
        const ODD: i32 = 0b11_11_01_01;
        unsafe { [_mm256_shuffle_epi32::<ODD>(low), _mm256_shuffle_epi32::<ODD>(high)] }
    }

    #[inline(always)]
    fn interleave(self, mut even: Self::Line, mut odd: Self::Line) -> [Self::Line; 2] {
        for (even, odd) in even.iter_mut().zip(&mut odd) {
            unsafe {
                let low = _mm256_unpacklo_epi64(*even, *odd);
                let high = _mm256_unpackhi_epi64(*even, *odd);
                *even = _mm256_permute2x128_si256::<0x20>(low, high);
                *odd = _mm256_permute2x128_si256::<0x31>(low, high);
            }
        }
        [[even[0], odd[0]], [even[1], odd[1]]]
    }

    #[inline(always)]
    fn gather_even(self, [low, high]: Self::Line) -> [i32; 8] {
        unsafe {
            let evens = _mm256_shuffle_ps::<0b10_00_10_00>(cast(low), cast(high));
            cast(_mm256_permute4x64_epi64::<0b11_01_10_00>(cast(evens)))
        }
    }
}
