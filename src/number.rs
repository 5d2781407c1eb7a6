//! The language's numbers: integers within ±(2^63 − 2) and `inf`, held in an `i64`.

use std::fmt;

/// `inf` is the largest `i64`, so comparisons, `min` and `max` need no special case.
pub const INF: i64 = i64::MAX;
/// The largest finite number. The smallest is its negative.
pub const LARGEST: i64 = i64::MAX - 1;

/// Why an operator has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    Overflow,
    DivisionByZero,
    NegativePower,
    NegativeShift,
    Infinity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    BitAnd,
    BitXor,
    BitOr,
    ShiftLeft,
    ShiftRight,
}

impl Arithmetic {
    #[inline(always)]
    pub fn apply(self, left: i64, right: i64) -> Result<i64, Undefined> {
        if left == INF || right == INF {
            return self.apply_to_infinity(left, right);
        }
        let exact = match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return Err(Undefined::DivisionByZero),
            Self::Divide => Some(left / right - i64::from(rounds_up(left, right))),
            Self::Remainder => Some(left % right + if rounds_up(left, right) { right } else { 0 }),
            Self::Power if right < 0 => return Err(Undefined::NegativePower),
            // Past 64, only the parity of the exponent matters: any base but -1, 0 and 1 overflows.
            Self::Power => left.checked_pow(right.min(64 + right % 2) as u32),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Gcd => Some(gcd(left.abs(), right.abs())),
            Self::BitAnd => Some(left & right),
            Self::BitXor => Some(left ^ right),
            Self::BitOr => Some(left | right),
            Self::ShiftLeft | Self::ShiftRight if right < 0 => return Err(Undefined::NegativeShift),
            Self::ShiftLeft => i64::try_from(i128::from(left) << right.min(64)).ok(),
            Self::ShiftRight => Some(left >> right.min(63)),
        };
        exact.filter(|number| (-LARGEST..=LARGEST).contains(number)).ok_or(Undefined::Overflow)
    }

    #[cold]
    fn apply_to_infinity(self, left: i64, right: i64) -> Result<i64, Undefined> {
        let stays_infinite = match self {
            Self::Min => return Ok(left.min(right)),
            Self::Add | Self::Max => true,
            Self::Subtract => right != INF,
            Self::Multiply => left > 0 && right > 0,
            Self::Divide | Self::Remainder if right == 0 => return Err(Undefined::DivisionByZero),
            Self::Divide | Self::Remainder | Self::Power => right > 0 && right != INF,
            Self::Gcd | Self::BitAnd | Self::BitXor | Self::BitOr | Self::ShiftLeft | Self::ShiftRight => false,
        };
        if stays_infinite { Ok(INF) } else { Err(Undefined::Infinity) }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::Min => "min",
            Self::Max => "max",
            Self::Gcd => "gcd",
            Self::BitAnd => "&",
            Self::BitXor => "^",
            Self::BitOr => "|",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
        }
    }
}

fn gcd(mut left: i64, mut right: i64) -> i64 {
    while right != 0 {
        (left, right) = (right, left % right);
    }
    left
}

/// Whether Rust's division, which rounds towards zero, lands above the floor.
fn rounds_up(left: i64, right: i64) -> bool {
    left % right != 0 && (left < 0) != (right < 0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline]
    pub fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }

    /// The test that holds just when this one does not.
    pub fn negated(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
        }
    }

    /// The same test with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            _ => self,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }
}

/// A number as the language prints it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shown(pub i64);

impl fmt::Display for Shown {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == INF { formatter.write_str("inf") } else { self.0.fmt(formatter) }
    }
}
