//! Moving over what stands between the things that are read: blanks, separators and line ends.

use super::text::Text;
use super::token::{is_line_end, is_separator};
use crate::diagnostics::Diagnostic;

/// What a blank line may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filler {
    Blanks,
    /// A spreadsheet writes an empty row as its separators, perhaps with `""` between them.
    BlanksAndSeparators,
}

/// Gives the first byte that is no blank.
#[inline]
pub fn skip_blanks(text: &mut Text<'_>) -> Result<Option<u8>, Box<Diagnostic>> {
    while let length @ 1.. = text.blank_at(0)? {
        text.advance(length);
    }
    text.peek(0)
}

/// Skips blanks and at most one comma or semicolon among them, and gives the byte after.
#[inline]
pub fn skip_separator(text: &mut Text<'_>) -> Result<Option<u8>, Box<Diagnostic>> {
    if skip_blanks(text)?.is_some_and(is_separator) {
        text.advance(1);
    }
    skip_blanks(text)
}

/// The length of the rest of the line, if that is blank.
#[inline]
pub fn blank_rest(text: &mut Text<'_>, filler: Filler) -> Result<Option<usize>, Box<Diagnostic>> {
    let mut length = 0;
    loop {
        length += match text.peek(length)? {
            None | Some(b'\n' | b'\r') => return Ok(Some(length)),
            Some(b',' | b';') if filler == Filler::BlanksAndSeparators => 1,
            Some(b'"') if filler == Filler::BlanksAndSeparators && text.peek(length + 1)? == Some(b'"') => 2,
            Some(_) => match text.blank_at(length)? {
                0 => return Ok(None),
                blank => blank,
            },
        };
    }
}

/// Moves past the rest of the line if that is blank, and tells whether it was.
#[inline]
pub fn skip_blank_line(text: &mut Text<'_>, filler: Filler) -> Result<bool, Box<Diagnostic>> {
    text.start_line()?;
    let Some(length) = blank_rest(text, filler)? else { return Ok(false) };
    text.advance(length);
    text.end_line();
    Ok(true)
}

/// Moves to the start of the next line that is not blank, and tells whether there is one.
pub fn skip_blank_lines(text: &mut Text<'_>, filler: Filler) -> Result<bool, Box<Diagnostic>> {
    while skip_blank_line(text, filler)? {
        if text.peek(0)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Moves to the next thing to read, on whatever line, and gives its first byte.
#[inline]
pub fn skip_to_item(
    text: &mut Text<'_>,
    allows_separator: bool,
    filler: Filler,
) -> Result<Option<u8>, Box<Diagnostic>> {
    let mut is_fresh_line = !allows_separator;
    if allows_separator {
        skip_separator(text)?;
    }
    loop {
        text.start_line()?;
        match skip_blanks(text)? {
            Some(byte) if is_line_end(byte) => text.end_line(),
            Some(b',' | b';' | b'"') if is_fresh_line && skip_blank_line(text, filler)? => {}
            next => return Ok(next),
        }
        is_fresh_line = true;
    }
}
