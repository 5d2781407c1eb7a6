//! The operators on a line's numbers.
//!
//! A sweep computes both sides of every guard, so a fault is a number of its own, which passes through every operator
//! until a `select` drops it. Each operator has a loop without branches for the usual numbers, and leaves the other
//! lanes to [`Arithmetic::apply`].

use crate::grid::{Narrow, Width};
use crate::number::{Arithmetic, Comparison, INF};
use crate::simd::vectorized;

/// No number is this small.
pub const SPOILT: i64 = i64::MIN;

/// Whether the sum or difference of two such numbers is in range.
#[inline(always)]
fn is_moderate(number: i64) -> bool {
    (number.wrapping_add(1 << 61) as u64) >> 62 == 0
}

/// `quick` gives a result and whether it is right. This tells whether all are.
#[inline(always)]
fn attempt(left: &[i64], right: &[i64], output: &mut [i64], quick: impl Fn(i64, i64) -> (i64, bool)) -> bool {
    vectorized(
        #[inline(always)]
        || {
            let mut wrong = 0;
            for (output, (&left, &right)) in output.iter_mut().zip(left.iter().zip(right)) {
                let (result, is_right) = quick(left, right);
                *output = result;
                wrong |= if is_right { 0 } else { -1i64 };
            }
            wrong == 0
        },
    )
}

pub fn arithmetic(operator: Arithmetic, left: &[i64], right: &[i64], output: &mut [i64]) {
    let lanes = Lanes { operator, left, right, output };
    let are_moderate = |a: i64, b: i64| is_moderate(a) & is_moderate(b);
    let is_addable = |number: i64| is_moderate(number) | (number == INF);
    match operator {
        Arithmetic::Add => {
            lanes.compute(|a, b| (if a.max(b) == INF { INF } else { a.wrapping_add(b) }, is_addable(a) & is_addable(b)))
        }
        Arithmetic::Subtract => {
            lanes.compute(|a, b| (if a == INF { INF } else { a.wrapping_sub(b) }, is_addable(a) & is_moderate(b)))
        }
        Arithmetic::Multiply => lanes.compute(|a, b| {
            let [short_a, short_b] = [a, b].map(|number| i64::from(number as i32));
            (short_a * short_b, (short_a == a) & (short_b == b))
        }),
        Arithmetic::Divide => lanes.compute(|a, b| (divided(a, b).0, can_divide(a, b))),
        Arithmetic::Remainder => {
            // A sum of two remainders needs no division.
            let subtracted = |a: i64, b: i64| {
                let rest = if a < b { a } else { a.wrapping_sub(b) };
                (rest, ((a | b) as u64 >> 62 == 0) & (rest < b))
            };
            if !attempt(left, right, lanes.output, subtracted) {
                lanes.compute(|a, b| (divided(a, b).1, can_divide(a, b)));
            }
        }
        Arithmetic::Min => lanes.compute(|a, b| (a.min(b), true)),
        Arithmetic::Max => lanes.compute(|a, b| (if a.min(b) == SPOILT { SPOILT } else { a.max(b) }, true)),
        Arithmetic::BitAnd => lanes.compute(|a, b| (a & b, are_moderate(a, b))),
        Arithmetic::BitXor => lanes.compute(|a, b| (a ^ b, are_moderate(a, b))),
        Arithmetic::BitOr => lanes.compute(|a, b| (a | b, are_moderate(a, b))),
        Arithmetic::Power | Arithmetic::Gcd | Arithmetic::ShiftLeft | Arithmetic::ShiftRight => {
            lanes.mend(|_, _| false)
        }
    }
}

struct Lanes<'a> {
    operator: Arithmetic,
    left: &'a [i64],
    right: &'a [i64],
    output: &'a mut [i64],
}

impl Lanes<'_> {
    #[inline(always)]
    fn compute(self, quick: impl Fn(i64, i64) -> (i64, bool) + Copy) {
        if !attempt(self.left, self.right, self.output, quick) {
            self.mend(|left, right| quick(left, right).1);
        }
    }

    /// Computes the lanes that are not right yet.
    #[inline(always)]
    fn mend(self, is_right: impl Fn(i64, i64) -> bool) {
        for (output, (&left, &right)) in self.output.iter_mut().zip(self.left.iter().zip(self.right)) {
            if !is_right(left, right) {
                *output = exactly(self.operator, left, right);
            }
        }
    }
}

fn exactly(operator: Arithmetic, left: i64, right: i64) -> i64 {
    if left.min(right) == SPOILT { SPOILT } else { operator.apply(left, right).unwrap_or(SPOILT) }
}

#[inline(always)]
fn can_divide(left: i64, right: i64) -> bool {
    ((left | right) as u64 >> 52 == 0) & (right != 0)
}

/// The quotient and the remainder. Below 2^52, a quotient in floating point never rounds up to a whole number, and
/// a whole number is the low bits of its sum with 2^52.
#[inline(always)]
fn divided(left: i64, right: i64) -> (i64, i64) {
    const SHIFT: f64 = (1u64 << 52) as f64;
    let [left, right] = [left, right].map(|number| f64::from_bits(number as u64 | SHIFT.to_bits()) - SHIFT);
    let whole = |number: f64| ((number + SHIFT).to_bits() ^ SHIFT.to_bits()) as i64;
    let quotient = (left / right).floor();
    (whole(quotient), whole(left - quotient * right))
}

pub fn compare(comparison: Comparison, left: &[i64], right: &[i64], output: &mut [i64]) {
    if matches!(comparison, Comparison::Greater | Comparison::GreaterOrEqual) {
        return compare(comparison.mirrored(), right, left, output);
    }
    let outcome = |a: i64, b: i64, holds: bool| (if a.min(b) == SPOILT { SPOILT } else { holds.into() }, true);
    match comparison {
        Comparison::Equal => attempt(left, right, output, |a, b| outcome(a, b, a == b)),
        Comparison::NotEqual => attempt(left, right, output, |a, b| outcome(a, b, a != b)),
        Comparison::Less => attempt(left, right, output, |a, b| outcome(a, b, a < b)),
        _ => attempt(left, right, output, |a, b| outcome(a, b, a <= b)),
    };
}

pub fn select(condition: &[i64], then: &[i64], otherwise: &[i64], output: &mut [i64]) {
    vectorized(
        #[inline(always)]
        || {
            for ((output, &condition), (&then, &otherwise)) in
                output.iter_mut().zip(condition).zip(then.iter().zip(otherwise))
            {
                let chosen = if condition == 0 { otherwise } else { then };
                *output = if condition == SPOILT { SPOILT } else { chosen };
            }
        },
    );
}

/// The narrowest storage for the lanes that is no narrower than `least`, unless one is spoilt.
pub fn width_for(lanes: &[i64], least: Width) -> Option<Width> {
    #[inline(always)]
    fn all_fit<T: Narrow>(lanes: &[i64]) -> bool {
        let top = T::narrow(INF).finite();
        let fits = |lane: i64| (-top <= lane) & (lane < top) | (lane == INF);
        vectorized(
            #[inline(always)]
            || lanes.iter().fold(0, |wrong, &lane| wrong | if fits(lane) { 0 } else { -1i64 }) == 0,
        )
    }
    let all_fit = match least {
        Width::One => all_fit::<i8>(lanes),
        Width::Two => all_fit::<i16>(lanes),
        Width::Four => all_fit::<i32>(lanes),
        Width::Eight => all_fit::<i64>(lanes),
    };
    if all_fit {
        return Some(least);
    }
    if lanes.contains(&SPOILT) { None } else { Some(lanes.iter().map(|&lane| Width::of(lane)).fold(least, Width::max)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operator_computes_what_single_numbers_do() {
        use Arithmetic::*;
        let edges =
            [0, 1, 2, 6, 31, 32, 51, 52, 53, 61, 62].into_iter().flat_map(|bits| [-1, 0, 1].map(|by| (1 << bits) + by));
        let magnitudes = edges.chain([1_000_000_007, 2_000_000_014, INF - 1]);
        let numbers: Vec<i64> = magnitudes.flat_map(|magnitude| [magnitude, -magnitude]).chain([INF, SPOILT]).collect();
        let operators = [
            Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max, Gcd, BitAnd, BitXor, BitOr, ShiftLeft,
            ShiftRight,
        ];
        for operator in operators {
            for &left in &numbers {
                let mut together = numbers.clone();
                arithmetic(operator, &vec![left; numbers.len()], &numbers, &mut together);
                for (&right, together) in numbers.iter().zip(together) {
                    let mut alone = [0];
                    arithmetic(operator, &[left], &[right], &mut alone);
                    let expected = exactly(operator, left, right);
                    assert_eq!([alone[0], together], [expected; 2], "{left} {operator:?} {right}");
                }
            }
        }
    }
}
