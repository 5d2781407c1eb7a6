//! A cell's number, however a spreadsheet or a library of arrays spells it.

use super::token::parse_number;
use crate::number::LARGEST;

/// Takes `1`, `1.`, `1.000e+00` and `TRUE` alike. The arithmetic is exact, so no fraction is rounded to a whole.
#[inline]
pub fn parse_cell(token: &[u8]) -> Option<i64> {
    parse_number(token).or_else(|| parse_truth(token)).or_else(|| parse_decimal(str::from_utf8(token).ok()?))
}

fn parse_truth(token: &[u8]) -> Option<i64> {
    [&b"false"[..], b"true"].iter().position(|truth| token.eq_ignore_ascii_case(truth)).map(|truth| truth as i64)
}

fn parse_decimal(token: &str) -> Option<i64> {
    let (mantissa, exponent) = token.split_once(['e', 'E']).unwrap_or((token, "0"));
    let exponent = i64::from(exponent.parse::<i32>().ok()?);
    let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    // The digits that stand before the point once the exponent has moved it.
    let mut places = whole.len() as i64 + exponent;
    let mut size = 0i64;
    for digit in digits() {
        if places > 0 {
            size = size.checked_mul(10)?.checked_add(i64::from(digit - b'0'))?;
            places -= 1;
        } else if digit != b'0' {
            return None;
        }
    }
    if size != 0 && places > 0 {
        size = size.checked_mul(10i64.checked_pow(u32::try_from(places).ok()?)?)?;
    }
    (size <= LARGEST).then_some(if mantissa.starts_with('-') { -size } else { size })
}
