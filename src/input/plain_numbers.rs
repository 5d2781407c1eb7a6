//! The fast path for a row of short numbers, each parsed from one machine word.

use crate::grid::{Legend, Palette};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Fills `values` from the line that is the first `length` bytes of `text`, which must go on for 16 more.
/// Returns false if the row is wrong or merely unusual.
pub fn parse(text: &[u8], length: usize, legend: &Legend, values: &mut [i64]) -> bool {
    let mut at = 0;
    let skip_spaces = |at: &mut usize| {
        while *at < length && text[*at] == b' ' {
            *at += 1;
        }
    };
    for value in &mut *values {
        skip_spaces(&mut at);
        if at >= length {
            return false;
        }
        let negative = text[at] == b'-';
        at += usize::from(negative);
        let (mut size, mut digits) = leading_digits(&text[at..], length - at);
        if digits == 8 {
            let (rest, more) = leading_digits(&text[at + 8..], length - at - 8);
            (size, digits) = (size * 10i64.pow(more as u32) + rest, 8 + more);
        }
        at += digits;
        if digits == 0 || at < length && !matches!(text[at], b' ' | b'\t' | b',' | b';') {
            return false;
        }
        at += 1;
        *value = if negative { -size } else { size };
    }
    skip_spaces(&mut at);
    at >= length && allows_all(legend, values)
}

/// The value and the count of the digits that start the text, up to eight and up to `most`.
#[inline]
fn leading_digits(text: &[u8], most: usize) -> (i64, usize) {
    let bytes = text.first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes)) ^ (EACH_BYTE * u64::from(b'0'));
    // A carry spoils only bytes after the first that is no digit.
    let others = (bytes.wrapping_add(EACH_BYTE * 0x76) | bytes) & (EACH_BYTE * 0x80);
    let count = (others.trailing_zeros() as usize / 8).min(most);
    let digits = bytes.unbounded_shl(64 - 8 * count as u32);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64, count)
}

fn allows_all(legend: &Legend, values: &[i64]) -> bool {
    if !legend.closed {
        return true;
    }
    // Most legends are a few numbers in a row, and looking up each cell of a noisy grid mispredicts.
    let (least, most) =
        values.iter().fold((i64::MAX, i64::MIN), |(least, most), &value| (value.min(least), value.max(most)));
    most - least < Palette::CAPACITY as i64 && (least..=most).all(|value| legend.names(value))
        || values.iter().all(|&value| legend.names(value))
}
