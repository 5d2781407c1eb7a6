//! The smallest pieces of input: blanks, separators and numbers.

use std::ops::Range;

use crate::number::LARGEST;

pub const NO_BREAK_SPACE: [u8; 2] = [0xC2, 0xA0];

#[inline]
pub fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[inline]
pub fn is_separator(byte: u8) -> bool {
    matches!(byte, b',' | b';')
}

/// The bytes of the blank that starts the text, or 0 if none does.
#[inline]
pub fn blank_length(text: &[u8]) -> usize {
    match text {
        [b' ' | b'\t', ..] => 1,
        _ if text.starts_with(&NO_BREAK_SPACE) => NO_BREAK_SPACE.len(),
        _ => 0,
    }
}

/// The first place from `at` on that holds no blank.
#[inline]
pub fn skip_blanks(line: &[u8], mut at: usize) -> usize {
    while let length @ 1.. = blank_length(&line[at..]) {
        at += length;
    }
    at
}

/// The line without the blanks at its two ends.
pub fn trimmed(line: &[u8]) -> Range<usize> {
    let start = skip_blanks(line, 0);
    let mut rest = &line[start..];
    while let Some(shorter) =
        rest.strip_suffix(b" ").or(rest.strip_suffix(b"\t")).or(rest.strip_suffix(&NO_BREAK_SPACE))
    {
        rest = shorter;
    }
    start..start + rest.len()
}

/// The whole number that a token spells, if it spells one that the language has.
#[inline]
pub fn parse_number(token: &[u8]) -> Option<i64> {
    let (sign, digits) = match token {
        [b'-', digits @ ..] => (-1, digits),
        [b'+', digits @ ..] | digits => (1, digits),
    };
    let size = digits.iter().try_fold(0i64, |size, &digit| {
        digit.is_ascii_digit().then_some(())?;
        size.checked_mul(10)?.checked_add(i64::from(digit - b'0'))
    })?;
    (!digits.is_empty() && size <= LARGEST).then_some(sign * size)
}

/// The token without the quotes around it, if it has a pair.
pub fn unquoted(token: &[u8]) -> &[u8] {
    match token {
        [b'"', inside @ .., b'"'] | [b'\'', inside @ .., b'\''] => inside,
        _ => token,
    }
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'')
}

/// Whether the character only chooses between an emoji's two looks.
pub fn is_variation_selector(character: char) -> bool {
    matches!(character, '\u{FE0E}' | '\u{FE0F}')
}
