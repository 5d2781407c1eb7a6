//! Lines and columns of a text whose lines end in LF, CRLF or CR.

use crate::span::Span;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { text, starts: [0].into_iter().chain(ends.map(|at| at + 1)).collect() }
    }

    /// The line, from 0, that holds the byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// The line without its end. Lines past the last are empty.
    pub fn span(&self, line: usize) -> Span {
        let start_of = |line: usize| self.starts.get(line).copied().unwrap_or(self.text.len());
        let start = start_of(line);
        Span::new(start, start + self.text[start..start_of(line + 1)].trim_end_matches(['\n', '\r']).len())
    }

    /// The line and the column in characters, both from 0.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        (line, self.text[self.starts[line]..self.text.floor_char_boundary(offset)].chars().count())
    }
}
