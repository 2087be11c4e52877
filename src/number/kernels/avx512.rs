//! A line as one AVX-512 register.

// SAFETY: an `Avx512` exists only if the processor has the features that these calls require.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::lines::Lines;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

impl Avx512 {
    pub(crate) fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512ifma")
            && super::avx2::has_bit_instructions();
        has_all.then_some(Self(()))
    }
}

macro_rules! on_the_line {
    ($($name:ident: $intrinsic:ident,)*) => {$(
        #[inline(always)]
        fn $name(self, a: __m512i, b: __m512i) -> __m512i {
            unsafe { $intrinsic(a, b) }
        }
    )*};
}

impl Lines for Avx512 {
    type Line = __m512i;

    const LIMB_BITS: usize = 52;
    const ROWS_PER_CARRY: usize = 1022;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[inline]
        #[target_feature(enable = "avx512bw,avx512dq,avx512vl,avx512ifma,bmi2,lzcnt")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { enabled(work) }
    }

    on_the_line! {
        and: _mm512_and_si512,
        add_32: _mm512_add_epi32,
        add_64: _mm512_add_epi64,
        least_unsigned_32: _mm512_min_epu32,
        shift_right_64: _mm512_srlv_epi64,
        multiply_even: _mm512_mul_epi32,
        multiply_pairs: _mm512_madd_epi16,
    }

    #[inline(always)]
    fn add_low_product(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_madd52lo_epu64(sum, a, b) }
    }

    #[inline(always)]
    fn add_high_product(self, sum: __m512i, a: __m512i, b: __m512i) -> __m512i {
        unsafe { _mm512_madd52hi_epu64(sum, a, b) }
    }

    #[inline(always)]
    fn odd_to_even(self, a: __m512i) -> __m512i {
        unsafe { _mm512_shuffle_epi32::<0b11_11_01_01>(a) }
    }

    #[inline(always)]
    fn interleave(self, even: __m512i, odd: __m512i) -> [__m512i; 2] {
        let [low, high] = cast([0_u64, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15]);
        unsafe {
            [_mm512_permutex2var_epi64(even, low, odd), _mm512_permutex2var_epi64(even, high, odd)]
        }
    }

    #[inline(always)]
    fn gather_even(self, a: __m512i) -> [i32; 8] {
        unsafe { cast(_mm512_cvtepi64_epi32(a)) }
    }
}
