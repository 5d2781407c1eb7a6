//! How much of a count of the eight surrounding cells a kernel needs.
//!
//! Many rules ask only whether half the count passes one test. Giving that truth in place of the upper bits saves a
//! pass over them.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    Whole,
    /// Most rules treat eight as they do none.
    WithoutEights,
    TwoOrThree,
    AtLeastTwo,
    AtLeastFour,
    AtLeastSix,
}

/// Calls a function whose last constant parameter is a place in [`Tally::ALL`].
macro_rules! for_tally {
    ($tally:expr, $function:ident $(, $lanes:literal)?) => {
        [
            $function::<$($lanes,)? 0>,
            $function::<$($lanes,)? 1>,
            $function::<$($lanes,)? 2>,
            $function::<$($lanes,)? 3>,
            $function::<$($lanes,)? 4>,
            $function::<$($lanes,)? 5>,
        ][$tally as usize]
    };
}
pub(super) use for_tally;

impl Tally {
    pub const ALL: [Self; 6] =
        [Self::Whole, Self::WithoutEights, Self::TwoOrThree, Self::AtLeastTwo, Self::AtLeastFour, Self::AtLeastSix];

    /// The one that gives a truth, which is told for each half of a count from 0 to 4.
    pub fn testing(truths: [bool; 5]) -> Option<Self> {
        match truths {
            [false, true, false, false, false] => Some(Self::TwoOrThree),
            [false, true, true, true, true] => Some(Self::AtLeastTwo),
            [false, false, true, true, true] => Some(Self::AtLeastFour),
            [false, false, false, true, true] => Some(Self::AtLeastSix),
            _ => None,
        }
    }

    /// How many registers it fills besides that of the ones.
    #[inline(always)]
    pub const fn upper_registers(self) -> usize {
        match self {
            Self::Whole => 3,
            Self::WithoutEights => 2,
            _ => 1,
        }
    }

    /// What goes in those registers, where half the count is `carry + twos + 2 * fours`.
    #[inline(always)]
    pub fn upper(self, carry: u64, twos: u64, fours: u64) -> [u64; 3] {
        match self {
            Self::Whole | Self::WithoutEights => [twos ^ carry, fours ^ (twos & carry), fours & twos & carry],
            Self::TwoOrThree => [(twos ^ carry) & !fours, 0, 0],
            Self::AtLeastTwo => [twos | carry | fours, 0, 0],
            Self::AtLeastFour => [twos & carry | fours, 0, 0],
            Self::AtLeastSix => [(twos | carry) & fours, 0, 0],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Tally;

    #[test]
    fn each_test_is_found_by_its_own_truths() {
        for tally in Tally::ALL.into_iter().filter(|tally| tally.upper_registers() == 1) {
            for bits in 0..8 {
                let (carry, twos, fours) = (bits & 1, bits >> 1 & 1, bits >> 2);
                let mut truths = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (1, 0, 1), (1, 1, 1)]
                    .map(|(carry, twos, fours)| tally.upper(carry, twos, fours)[0] == 1);
                truths[(carry + twos + 2 * fours) as usize] = tally.upper(carry, twos, fours)[0] == 1;
                assert_eq!(Tally::testing(truths), Some(tally));
            }
        }
    }
}
