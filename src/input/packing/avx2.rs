//! Blocks as two AVX2 registers.

use std::arch::x86_64::*;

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

/// Methods that apply one instruction to both registers.
macro_rules! bytewise {
    ($($method:ident: $instruction:ident),*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: `self` proves that the processor has AVX2.
            Self(unsafe { [$instruction(self.0[0], other.0[0]), $instruction(self.0[1], other.0[1])] })
        }
    )*};
}

impl Block for Avx2 {
    bytewise!(equal: _mm256_cmpeq_epi8, and: _mm256_and_si256, or: _mm256_or_si256);
    bytewise!(min: _mm256_min_epu8, minus: _mm256_sub_epi8);

    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        Self(bytemuck::cast(*bytes))
    }

    #[inline(always)]
    fn repeat(byte: u8) -> Self {
        // SAFETY: the type is used only where the processor has AVX2.
        Self([unsafe { _mm256_set1_epi8(byte as i8) }; 2])
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 64] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        // SAFETY: `self` proves that the processor has AVX2.
        let (ours, theirs) = unsafe { (self.split(), next.split()) };
        (Self([ours.0, theirs.0]), Self([ours.1, theirs.1]))
    }

    #[inline(always)]
    fn mask(self) -> u64 {
        // SAFETY: `self` proves that the processor has AVX2.
        let (low, high) = unsafe { (_mm256_movemask_epi8(self.0[0]), _mm256_movemask_epi8(self.0[1])) };
        u64::from(high as u32) << 32 | u64::from(low as u32)
    }
}
