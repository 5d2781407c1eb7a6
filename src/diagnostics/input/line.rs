//! Cuts an excerpt from a line of input of any length.

use std::ops::Range;

use crate::diagnostics::Excerpt;
use crate::span::Span;

/// The characters that an excerpt shows at most.
const WINDOW: usize = 72;
/// How many of them come before the mark, where the line is cut.
const BEFORE_MARK: usize = 36;

pub struct InputLine<'a> {
    /// From 1.
    pub number: usize,
    /// The characters of the line that come before `bytes`.
    pub hidden: usize,
    /// They may go on past the line's end.
    pub bytes: &'a [u8],
}

impl InputLine<'_> {
    /// An excerpt never needs more bytes than this on either side of its mark.
    pub const CONTEXT_BYTES: usize = 4 * (WINDOW + 1);

    /// The characters that start in these bytes.
    pub fn columns(bytes: &[u8]) -> usize {
        bytes.iter().filter(|&&byte| !is_continuation(byte)).count()
    }

    /// An excerpt without a label. A mark that runs past the line or the window is cut.
    pub fn excerpt(&self, mark: Range<usize>) -> Excerpt {
        let (before, rest) = self.bytes.split_at(mark.start);
        let rest = &rest[..rest.len().min(Self::CONTEXT_BYTES)];
        let rest = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        let (marked, after) = rest.split_at(mark.len().min(rest.len()));
        let columns_before = self.hidden + Self::columns(before);
        let fits = columns_before + Self::columns(rest) <= WINDOW;
        let shown_before = if fits { columns_before } else { columns_before.min(BEFORE_MARK) };

        let before = String::from_utf8_lossy(&before[before.len().saturating_sub(Self::CONTEXT_BYTES)..]);
        let mut text = String::from(if shown_before < columns_before { "…" } else { "" });
        text.extend(before.chars().skip(before.chars().count().saturating_sub(shown_before)));
        let start = text.len();
        let (marked, after) = (String::from_utf8_lossy(marked), String::from_utf8_lossy(after));
        let mut rest = marked.chars().chain(after.chars());
        text.extend(rest.by_ref().take(WINDOW - shown_before));
        let mark = Span::new(start, text.len().min(start + marked.len()));
        text.extend(rest.next().map(|_| '…'));
        Excerpt { line: self.number, column: columns_before + 1, text, mark, label: String::new() }
    }
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}
