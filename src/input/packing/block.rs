//! Sixty-four bytes handled at once.

/// A comparison gives a block of flags: bytes with all their bits set where it holds, and with none elsewhere.
pub trait Block: Copy {
    fn load(bytes: &[u8; 64]) -> Self;

    fn bytes(self) -> [u8; 64];

    /// The bytes at even places of the two blocks in turn, and those at odd places.
    fn unzip(self, next: Self) -> (Self, Self);

    fn equal(self, other: Self) -> Self;

    fn and(self, other: Self) -> Self;

    fn or(self, other: Self) -> Self;

    fn min(self, other: Self) -> Self;

    /// The differences, wrapping around.
    fn minus(self, other: Self) -> Self;

    /// Bit `i` is set if flag `i` is.
    fn mask(self) -> u64;

    #[inline(always)]
    fn repeat(byte: u8) -> Self {
        Self::load(&[byte; 64])
    }
}

/// Plain loops, which the compiler turns into whatever vector instructions every processor of the target has.
#[derive(Clone, Copy)]
pub struct Portable([u8; 64]);

impl Portable {
    #[inline(always)]
    fn combine(mut self, other: Self, operation: impl Fn(u8, u8) -> u8) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(ours, theirs)| *ours = operation(*ours, theirs));
        self
    }
}

impl Block for Portable {
    #[inline(always)]
    fn load(bytes: &[u8; 64]) -> Self {
        Self(*bytes)
    }

    #[inline(always)]
    fn bytes(self) -> [u8; 64] {
        self.0
    }

    #[inline(always)]
    fn unzip(self, next: Self) -> (Self, Self) {
        let pairs: [u16; 64] = bytemuck::cast([self.0, next.0]);
        (Self(pairs.map(|pair| pair.to_ne_bytes()[0])), Self(pairs.map(|pair| pair.to_ne_bytes()[1])))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> Self {
        self.combine(other, |ours, theirs| if ours == theirs { u8::MAX } else { 0 })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self.combine(other, |ours, theirs| ours & theirs)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self.combine(other, |ours, theirs| ours | theirs)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.combine(other, u8::min)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.combine(other, u8::wrapping_sub)
    }

    #[inline(always)]
    fn mask(self) -> u64 {
        // Each byte keeps the bit of its own place, and the product adds all eight in its top byte.
        let gather = |flags: &[u8; 8]| {
            (u64::from_le_bytes(*flags) & 0x8040_2010_0804_0201).wrapping_mul(0x0101_0101_0101_0101) >> 56
        };
        self.0.as_chunks().0.iter().rev().fold(0, |mask, flags| mask << 8 | gather(flags))
    }
}
