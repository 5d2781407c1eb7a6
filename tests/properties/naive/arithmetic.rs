//! Numbers, worked out in 128 bits and then checked. `None` is a fault. A truth is 0 or 1.

pub const INF: i64 = i64::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Gcd,
    BitAnd,
    BitXor,
    BitOr,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

pub fn finite(exact: i128) -> Option<i64> {
    (exact.abs() < INF as i128).then_some(exact as i64)
}

impl Binary {
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let (a, b) = (left as i128, right as i128);
        let floor = || if b > 0 { a.div_euclid(b) } else { (-a).div_euclid(-b) };
        match self {
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
            Self::Equal => Some((a == b) as i64),
            Self::Unequal => Some((a != b) as i64),
            Self::Less => Some((a < b) as i64),
            Self::AtMost => Some((a <= b) as i64),
            Self::Greater => Some((a > b) as i64),
            Self::AtLeast => Some((a >= b) as i64),
            Self::Add if left == INF || right == INF => Some(INF),
            Self::Multiply if left == INF || right == INF => (a > 0 && b > 0).then_some(INF),
            _ if right == INF => None,
            Self::Gcd | Self::BitAnd | Self::BitXor | Self::BitOr | Self::ShiftLeft | Self::ShiftRight
                if left == INF =>
            {
                None
            }
            Self::Gcd if b == 0 => Some(left.abs()),
            Self::Gcd => Self::Gcd.apply(right, left % right),
            Self::BitAnd => finite(a & b),
            Self::BitXor => finite(a ^ b),
            Self::BitOr => finite(a | b),
            Self::ShiftLeft | Self::ShiftRight if b < 0 => None,
            Self::ShiftLeft => finite(a << b.min(64)),
            Self::ShiftRight => finite(a >> b.min(64)),
            _ if left == INF => (self == Self::Subtract || b > 0).then_some(INF),
            Self::Add => finite(a + b),
            Self::Subtract => finite(a - b),
            Self::Multiply => finite(a * b),
            Self::Divide | Self::Remainder if b == 0 => None,
            Self::Divide => finite(floor()),
            Self::Remainder => finite(a - floor() * b),
            Self::Power if b < 0 => None,
            Self::Power if b == 0 => Some(1),
            Self::Power if a.abs() <= 1 => Some(if b % 2 == 0 { left.abs() } else { left }),
            Self::Power => (0..right).try_fold(1, |power, _| finite(power as i128 * a)),
        }
    }
}

pub fn reduce(name: &str, numbers: &[i64]) -> Option<i64> {
    let has_inf = numbers.contains(&INF);
    match name {
        "sum" | "count" if has_inf => Some(INF),
        "sum" | "count" => finite(numbers.iter().map(|&number| number as i128).sum()),
        "product" if has_inf => numbers.iter().all(|&number| number > 0).then_some(INF),
        "product" if numbers.contains(&0) => Some(0),
        "product" => numbers.iter().try_fold(1, |product, &number| finite(product as i128 * number as i128)),
        "min" => Some(numbers.iter().copied().min().unwrap_or(INF)),
        "max" | "any" => Some(numbers.iter().copied().max().unwrap_or(0)),
        "all" => Some(!numbers.contains(&0) as i64),
        _ => unreachable!("{name} is no reduction"),
    }
}

pub fn show(number: i64) -> String {
    if number == INF { "inf".into() } else { number.to_string() }
}
