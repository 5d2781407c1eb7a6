//! Blocks as two AVX2 registers.

use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_cmpeq_epi8, _mm256_min_epu8, _mm256_movemask_epi8, _mm256_packus_epi16,
    _mm256_permute4x64_epi64, _mm256_set1_epi8, _mm256_set1_epi16, _mm256_srli_epi16, _mm256_sub_epi8,
};

use super::block::Block;
use super::target::Target;
use super::{Batch, Packed};

#[target_feature(enable = "avx2")]
pub(super) fn pack(batch: Batch<'_>, target: impl Target) -> Packed {
    batch.pack::<Avx2>(target)
}

/// Only [`pack`] names this type, so holding one proves that the processor has AVX2.
#[derive(Clone, Copy)]
struct Avx2([__m256i; 2]);

impl Avx2 {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn less(self, amount: u8) -> [__m256i; 2] {
        let amount = _mm256_set1_epi8(amount as i8);
        [_mm256_sub_epi8(self.0[0], amount), _mm256_sub_epi8(self.0[1], amount)]
    }

    /// The bytes at even places, and those at odd places.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn split(self) -> (__m256i, __m256i) {
        let ([low, high], even) = (self.0, _mm256_set1_epi16(0xFF));
        let evens = _mm256_packus_epi16(_mm256_and_si256(low, even), _mm256_and_si256(high, even));
        let odds = _mm256_packus_epi16(_mm256_srli_epi16::<8>(low), _mm256_srli_epi16::<8>(high));
        // Packing works within each half of a register, which leaves the middle quarters swapped.
        (_mm256_permute4x64_epi64::<0b11_01_10_00>(evens), _mm256_permute4x64_epi64::<0b11_01_10_00>(odds))
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn matches(left: [__m256i; 2], right: [__m256i; 2]) -> u64 {
    let low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(left[0], right[0])) as u32;
    let high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(left[1], right[1])) as u32;
    u64::from(high) << 32 | u64::from(low)
}

impl Block for Avx2 {
    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        Self(bytemuck::cast(*bytes))
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        // SAFETY: `self` proves that the processor has AVX2.
        let (ours, theirs) = unsafe { (self.split(), next.split()) };
        (Self([ours.0, theirs.0]), Self([ours.1, theirs.1]))
    }

    #[inline(always)]
    fn equal(self, byte: u8) -> u64 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe { matches(self.0, [_mm256_set1_epi8(byte as i8); 2]) }
    }

    #[inline(always)]
    fn within(self, least: u8, most: u8) -> u64 {
        // SAFETY: `self` proves that the processor has AVX2.
        unsafe {
            let (above, spread) = (self.less(least), _mm256_set1_epi8((most - least) as i8));
            matches(above, [_mm256_min_epu8(above[0], spread), _mm256_min_epu8(above[1], spread)])
        }
    }

    #[inline(always)]
    fn store_less(self, amount: u8, target: &mut [u8; 64]) {
        // SAFETY: `self` proves that the processor has AVX2.
        *target = bytemuck::cast(unsafe { self.less(amount) });
    }
}
