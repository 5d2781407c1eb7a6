//! An output as a judge compares it: line by line, whatever the line ends and the blanks before them.

use std::fmt::Write;

use crate::diagnostics::printable;
use crate::input::decode_bytes;

/// The lines that a difference shows at most.
const MOST_LINES_SHOWN: usize = 3;
/// The characters shown of each.
const WINDOW: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer(String);

impl Answer {
    pub fn new(bytes: &[u8]) -> Self {
        // An answer may be as large as the memory allows, so it is tidied in place.
        let mut text = decode_bytes(bytes);
        let mut kept = 0;
        let mut start = 0;
        while start < text.len() {
            let end = memchr::memchr2(b'\n', b'\r', &text[start..]).map_or(text.len(), |length| start + length);
            let next = end + if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
            let line = String::from_utf8_lossy(&text[start..end]);
            let trimmed_end = end - (line.len() - line.trim_end().len());
            text.copy_within(start..trimmed_end, kept);
            kept += trimmed_end - start;
            if end < text.len() {
                text[kept] = b'\n';
                kept += 1;
            }
            start = next;
        }
        text.truncate(kept);
        let mut tidy = String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
        tidy.truncate(tidy.trim_end().len());
        if !tidy.is_empty() {
            tidy.reserve_exact(1);
            tidy.push('\n');
        }
        Self(tidy)
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Where this answer departs from the right one, in a few lines. It is empty if they agree.
    pub fn difference(&self, expected: &Self) -> String {
        let (mut expected_lines, mut found_lines) = (expected.0.lines(), self.0.lines());
        let pairs = std::iter::from_fn(|| Some((expected_lines.next(), found_lines.next())));
        let pairs = (1..).zip(pairs.take_while(|&pair| pair != (None, None)));
        let mut different = pairs.filter(|(_, (expected, found))| expected != found);
        let mut report = String::new();
        for (number, (expected, found)) in different.by_ref().take(MOST_LINES_SHOWN) {
            report += &piece_difference(&format!("line {number}"), expected, found);
        }
        match different.count() {
            0 => {}
            1 => report += "and 1 more line differs\n",
            more => _ = writeln!(report, "and {more} more lines differ"),
        }
        let (expected, found) = (expected.0.lines().count(), self.0.lines().count());
        if expected != found {
            _ = writeln!(report, "lines expected: {expected}, lines printed: {found}");
        }
        report
    }

    /// The first token that differs in more than letter case, if there is one.
    pub fn token_difference(&self, expected: &Self) -> Option<String> {
        let mut expected_tokens = expected.0.split_whitespace();
        let mut found_tokens = self.0.split_whitespace();
        let mut number = 0;
        loop {
            number += 1;
            match (expected_tokens.next(), found_tokens.next()) {
                (None, None) => return None,
                (Some(expected), Some(found)) if expected == found => {}
                (Some(expected), Some(found)) if expected.to_lowercase() == found.to_lowercase() => {}
                (expected, found) => return Some(piece_difference(&format!("token {number}"), expected, found)),
            }
        }
    }
}

/// `place` names the line or token.
fn piece_difference(place: &str, expected: Option<&str>, found: Option<&str>) -> String {
    let pairs = expected.unwrap_or("").chars().zip(found.unwrap_or("").chars());
    let agreed = pairs.take_while(|(expected, found)| expected == found).count();
    let skipped = if agreed < WINDOW { 0 } else { agreed - WINDOW / 2 };
    let window = |line: &str, length: usize| {
        let shown = printable(&line.chars().skip(skipped).take(length).collect::<String>());
        format!("{}{shown}", if skipped > 0 { "…" } else { "" })
    };
    let show = |line: Option<&str>| match line {
        None => "(nothing)".into(),
        Some("") => "(an empty line)".into(),
        Some(line) => window(line, WINDOW) + if line.chars().nth(skipped + WINDOW).is_some() { "…" } else { "" },
    };
    let lines = format!("  expected: {}\n  got:      {}\n", show(expected), show(found));
    match expected.filter(|_| agreed > 0) {
        None => format!("{place}\n{lines}"),
        Some(line) => {
            let indent = " ".repeat("  expected: ".len() + window(line, agreed - skipped).chars().count());
            format!("{place}, column {}\n{lines}{indent}^\n", agreed + 1)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Answer;

    #[test]
    fn only_line_ends_and_trailing_blanks_are_forgiven() {
        let answer = |text: &str| Answer::new(text.as_bytes());
        for same in ["1 2\n\n3", "\u{feff}1 2 \r\n\r\n3\t\r\n\r\n", "1 2\r \r3\x1a"] {
            assert_eq!(answer(same), answer("1 2\n\n3\n"));
        }
        for other in ["1  2\n\n3", " 1 2\n\n3", "\n1 2\n\n3", "1 2\n3"] {
            assert_ne!(answer(other), answer("1 2\n\n3\n"));
        }
    }

    #[test]
    fn a_difference_far_along_a_line_is_in_view() {
        let line = |end: &str| Answer::new((".".repeat(500) + end).as_bytes());
        let dots = ".".repeat(32);
        let caret = " ".repeat(45);
        assert_eq!(
            line("\x1b").difference(&line("#")),
            format!("line 1, column 501\n  expected: …{dots}#\n  got:      …{dots}\\u{{1b}}\n{caret}^\n")
        );
    }
}
