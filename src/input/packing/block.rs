//! Sixty-four bytes handled at once.

/// A mask has bit `i` set for byte `i`.
pub trait Block: Copy {
    fn load(bytes: &[u8; 64]) -> Self;

    /// The bytes at even places of the two blocks in turn, and those at odd places.
    fn unzip(self, next: Self) -> (Self, Self);

    fn equal(self, byte: u8) -> u64;

    fn within(self, least: u8, most: u8) -> u64;

    fn store_less(self, amount: u8, target: &mut [u8; 64]);
}

/// Plain loops, which the compiler turns into whatever vector instructions every processor of the target has.
#[derive(Clone, Copy)]
pub struct Portable([u8; 64]);

impl Block for Portable {
    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        Self(*bytes)
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        let both = [self.0, next.0];
        let every_other = |first: usize| Self(std::array::from_fn(|index| both.as_flattened()[2 * index + first]));
        (every_other(0), every_other(1))
    }

    #[inline(always)]
    fn equal(self, byte: u8) -> u64 {
        self.within(byte, byte)
    }

    #[inline(always)]
    fn within(self, least: u8, most: u8) -> u64 {
        let flags = self.0.map(|byte| u8::from(byte.wrapping_sub(least) <= most - least));
        // The product gathers the low bit of each of eight bytes in its top byte.
        let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        flags.as_chunks().0.iter().rev().fold(0, |mask, flags| mask << 8 | gather(flags))
    }

    #[inline(always)]
    fn store_less(self, amount: u8, target: &mut [u8; 64]) {
        *target = self.0.map(|byte| byte.wrapping_sub(amount));
    }
}
