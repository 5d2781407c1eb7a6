//! Places in a program's text.

use std::ops::Range;

/// A range of bytes in the decoded program text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
    }

    /// The start of its text on one line, safe to show in a terminal.
    pub fn excerpt(self, source: &str) -> String {
        const LONGEST: usize = 60;
        let words = source[self.range()].split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let mut text: Vec<char> =
            words.map(|letter| if letter.is_control() { '\u{fffd}' } else { letter }).take(LONGEST + 2).collect();
        text.pop();
        if text.len() > LONGEST {
            text.splice(LONGEST - 1.., ['…']);
        }
        text.into_iter().collect()
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}
