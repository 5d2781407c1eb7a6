//! The fast path for short numbers, each parsed from one or two machine words.

use super::packing::{Block, Portable};
use super::token::{is_line_end, is_separator};
use crate::grid::{Legend, Palette};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Fills `values` from the line that is the first `length` bytes of `text`, which must go on for 64 more.
/// Returns false if the row is wrong or merely unusual.
pub fn parse_row(text: &[u8], length: usize, legend: &Legend, values: &mut [i64]) -> bool {
    let (mut slots, mut after_gap) = (values.iter_mut(), 1);
    // Finding all the starts first lets the processor work on several numbers at once.
    for (offset, bytes) in (0..length).step_by(64).zip(text.as_chunks().0) {
        let block = Portable::load(bytes);
        let either = |one: u8, other: u8| block.equal(Block::repeat(one)).or(block.equal(Block::repeat(other))).mask();
        let in_line = u64::MAX >> 64usize.saturating_sub(length - offset);
        let separators = either(b',', b';');
        let gaps = either(b' ', b'\t') | separators;
        let follows_gap = (gaps << 1 | after_gap) & in_line;
        if separators & follows_gap != 0 {
            return false;
        }
        let mut starts = follows_gap & !gaps;
        while starts != 0 {
            let start = offset + starts.trailing_zeros() as usize;
            let (Some(slot), Some((number, _))) = (slots.next(), leading_number(&text[start..], length - start)) else {
                return false;
            };
            *slot = number;
            starts &= starts - 1;
        }
        after_gap = gaps >> 63;
    }
    slots.next().is_none() && allows_all(legend, values)
}

/// The number that is the first token of the text, and its length. The token may also end after `most` bytes, and the
/// text must go on for 16 more.
#[inline(always)]
pub fn leading_number(text: &[u8], most: usize) -> Option<(i64, usize)> {
    let sign = usize::from(text[0] == b'-');
    let (mut size, mut digits) = leading_digits(&text[sign..], most - sign);
    if digits == 8 {
        let (rest, more) = leading_digits(&text[sign + 8..], most - sign - 8);
        (size, digits) = (size * 10i64.pow(more as u32) + rest, 8 + more);
    }
    let (length, next) = (sign + digits, text[sign + digits]);
    let ends = next == b' ' || length == most || next == b'\t' || is_separator(next) || is_line_end(next);
    (digits > 0 && ends).then_some((size * (1 - 2 * sign as i64), length))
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
