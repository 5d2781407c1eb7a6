//! Bounds on the numbers that something may hold. They pick storage widths and prove that arithmetic cannot fault.

use super::Width;
use crate::number::{Arithmetic, INF, LARGEST};

/// The finite values lie in `low..=high`, which is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
    pub infinite: bool,
}

impl Interval {
    pub const TRUTH: Self = Self::between(0, 1);

    pub const ANYTHING: Self = Self { low: -LARGEST, high: LARGEST, infinite: true };

    pub const fn between(low: i64, high: i64) -> Self {
        Self { low, high, infinite: false }
    }

    #[inline]
    pub fn of(number: i64) -> Self {
        if number == INF { Self { low: 0, high: 0, infinite: true } } else { Self::between(number, number) }
    }

    pub fn spanning(numbers: impl IntoIterator<Item = i64>) -> Self {
        numbers.into_iter().map(Self::of).reduce(Self::union).unwrap_or(Self::of(0))
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), infinite: self.infinite | other.infinite }
    }

    pub fn width(self) -> Width {
        Width::of(self.low).max(Width::of(self.high))
    }

    /// The greatest absolute value among the finite ones.
    pub fn magnitude(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    /// Bounds on a sum of up to `items` of these numbers, and whether it may overflow.
    pub fn summed(self, items: usize) -> (Self, bool) {
        let scaled = |bound: i64| i128::from(bound) * items as i128;
        Self::clamped(scaled(self.low.min(0)), scaled(self.high.max(0)), self.infinite)
    }

    /// Bounds on an operator's results, and whether it may fault.
    pub fn combined(self, operator: Arithmetic, right: Self) -> (Self, bool) {
        let [low, high, right_low, right_high] = [self.low, self.high, right.low, right.high].map(i128::from);
        let magnitude = i128::from(self.magnitude());
        let divisor_may_be_zero = right_low <= 0 && 0 <= right_high;
        let is_either_infinite = self.infinite || right.infinite;
        let (least, greatest, undefined) = match operator {
            Arithmetic::Add => (low + right_low, high + right_high, false),
            Arithmetic::Subtract => (low - right_high, high - right_low, right.infinite),
            Arithmetic::Multiply => {
                let corners = [low * right_low, low * right_high, high * right_low, high * right_high];
                let undefined = (self.infinite && right_low <= 0) || (right.infinite && low <= 0);
                (
                    corners.into_iter().fold(corners[0], i128::min),
                    corners.into_iter().fold(corners[0], i128::max),
                    undefined,
                )
            }
            Arithmetic::Divide if right_low > 0 => (low.min(0), high.max(0) / right_low, right.infinite),
            Arithmetic::Divide => (-magnitude, magnitude, divisor_may_be_zero || self.infinite || right.infinite),
            Arithmetic::Remainder => {
                let undefined = divisor_may_be_zero || right.infinite || (self.infinite && right_low <= 0);
                ((right_low + 1).min(0), (right_high - 1).max(0), undefined)
            }
            Arithmetic::Power => {
                let greatest = magnitude.max(1).saturating_pow(right_high.clamp(0, 64) as u32);
                let undefined = right_low < 0 || right.infinite || (self.infinite && right_low == 0);
                (if low < 0 { -greatest } else { 0 }, greatest, undefined)
            }
            Arithmetic::Min if self.infinite || right.infinite => (low.min(right_low), high.max(right_high), false),
            Arithmetic::Min => (low.min(right_low), high.min(right_high), false),
            Arithmetic::Max => (low.max(right_low), high.max(right_high), false),
            Arithmetic::Gcd => (0, magnitude.max(right.magnitude().into()), is_either_infinite),
            Arithmetic::BitAnd if right_low >= 0 => (0, right_high, is_either_infinite),
            Arithmetic::BitAnd | Arithmetic::BitXor | Arithmetic::BitOr => {
                let span = (self.magnitude().max(right.magnitude()) as u128 + 1).next_power_of_two() as i128;
                (if low < 0 || right_low < 0 { -span } else { 0 }, span - 1, is_either_infinite)
            }
            Arithmetic::ShiftLeft => {
                let most = right_high.clamp(0, 63);
                (low.min(0) << most, high.max(0) << most, is_either_infinite || right_low < 0)
            }
            Arithmetic::ShiftRight => (low.min(0), high.max(0), is_either_infinite || right_low < 0),
        };
        let infinite =
            if operator == Arithmetic::Min { self.infinite && right.infinite } else { self.infinite || right.infinite };
        let (interval, overflows) = Self::clamped(least, greatest, infinite);
        (interval, overflows || undefined)
    }

    fn clamped(low: i128, high: i128, infinite: bool) -> (Self, bool) {
        let clamp = |bound: i128| bound.clamp(i128::from(-LARGEST), i128::from(LARGEST));
        let interval = Self { low: clamp(low) as i64, high: clamp(high) as i64, infinite };
        (interval, clamp(low) != low || clamp(high) != high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_hold_every_result_and_foresee_every_fault() {
        use Arithmetic::*;
        let numbers = [-LARGEST, -1 << 40, -65, -3, -1, 0, 1, 2, 7, 63, 64, 1 << 40, LARGEST, INF];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let [lefts, rights] = [(); 2].map(|()| [(); 3].map(|()| random.choice(numbers).unwrap()));
            let operator = random
                .choice([
                    Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Gcd, BitAnd, BitXor, BitOr, ShiftLeft,
                    ShiftRight,
                ])
                .unwrap();
            let (bounds, may_fault) = Interval::spanning(lefts).combined(operator, Interval::spanning(rights));
            for (left, right) in lefts.into_iter().flat_map(|left| rights.map(|right| (left, right))) {
                let foreseen = match operator.apply(left, right) {
                    Ok(INF) => bounds.infinite,
                    Ok(result) => (bounds.low..=bounds.high).contains(&result),
                    Err(_) => may_fault,
                };
                assert!(foreseen, "{left} {operator:?} {right} is outside {bounds:?}");
            }
        }
    }
}
