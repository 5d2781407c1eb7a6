//! Division of lanes by a positive constant, as a multiplication and a shift.

use crate::grid::{Interval, Narrow};
use crate::number::INF;
use crate::simd::vectorized;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Division {
    divisor: i64,
    remainder: bool,
    /// The least quotient. Taking that many divisors off each dividend leaves none negative.
    least: i64,
    /// The narrowest of 15, 31 and 63 bits that holds the divisor and what is then left of each dividend.
    bits: u32,
}

impl Division {
    /// `None` unless the divisor is finite and above 1, and the dividends span less than 2^63.
    pub fn new(dividends: Interval, divisor: i64, remainder: bool) -> Option<Self> {
        if !(2..INF).contains(&divisor) {
            return None;
        }
        let least = dividends.low.div_euclid(divisor);
        let span = i128::from(dividends.high) - i128::from(least) * i128::from(divisor);
        let bits = [15, 31, 63].into_iter().find(|bits| span.max(divisor.into()) >> bits == 0)?;
        Some(Self { divisor, remainder, least, bits })
    }

    pub fn apply<T: Narrow>(self, dividends: &[T], output: &mut [T]) {
        // Rounded up, this is so near 2^(bits + shift + 1) / divisor that no dividend's quotient comes out wrong.
        let shift = (self.divisor - 1).ilog2();
        let multiplier = (1u128 << (self.bits + shift + 1)) / self.divisor as u128 + 1;
        macro_rules! divide {
            ($narrow:ty, $wide:ty) => {{
                let multiplier = multiplier as $narrow;
                self.each(dividends, output, |rest| {
                    let high = (<$wide>::from(rest as $narrow) * <$wide>::from(multiplier)) >> <$narrow>::BITS;
                    (high as $narrow >> shift) as i64
                })
            }};
        }
        match self.bits {
            15 => divide!(u16, u32),
            31 => divide!(u32, u64),
            _ => divide!(u64, u128),
        }
    }

    /// Lanes that a guard will discard may hold anything, so all arithmetic wraps.
    #[inline(always)]
    fn each<T: Narrow>(self, dividends: &[T], output: &mut [T], quotient: impl Fn(i64) -> i64) {
        let origin = self.least.wrapping_mul(self.divisor);
        let infinity = T::narrow(INF);
        vectorized(
            #[inline(always)]
            || {
                for (output, &dividend) in output.iter_mut().zip(dividends) {
                    let rest = dividend.finite().wrapping_sub(origin);
                    let result = if self.remainder {
                        rest.wrapping_sub(quotient(rest).wrapping_mul(self.divisor))
                    } else {
                        quotient(rest).wrapping_add(self.least)
                    };
                    *output = if dividend == infinity { infinity } else { T::truncate(result) };
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::{Arithmetic, LARGEST};

    #[test]
    fn it_agrees_with_plain_division_at_the_edges_of_each_width() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut near_a_power = || ((1i64 << random.u32(..63)) + random.i64(-2..3)).clamp(0, LARGEST);
        let mut tried = 0;
        for turn in 0..20_000 {
            let divisor = near_a_power();
            let low = if turn % 3 == 0 { 0 } else { -near_a_power() };
            let high = if turn % 50 == 0 { LARGEST } else { near_a_power() };
            for (operator, remainder) in [(Arithmetic::Divide, false), (Arithmetic::Remainder, true)] {
                let Some(division) = Division::new(Interval::between(low, high), divisor, remainder) else { continue };
                let multiple = high / divisor * divisor;
                let dividends = [low, low / 3, 0, (multiple - 1).max(low), multiple, high, INF];
                let mut results = [0; 7];
                division.apply(&dividends, &mut results);
                assert_eq!(
                    results,
                    dividends.map(|dividend| operator.apply(dividend, divisor).unwrap()),
                    "{division:?}"
                );
                tried += 1;
            }
        }
        assert!(tried > 30_000);
    }
}
