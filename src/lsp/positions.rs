//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use gen_lsp_types::{Position, Range};

use crate::lines::Lines;
use crate::span::Span;

pub struct Positions<'a> {
    text: &'a str,
    lines: Lines<'a>,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, lines: Lines::new(text) }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = self.lines.span((position.line as usize).min(self.text.len() + 1));
        let mut units = 0;
        let past = self.text[line.range()].char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        past.map_or(line.end, |(offset, _)| line.start + offset)
    }

    /// A range that ends before its start is empty.
    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span::new(start, self.offset(range.end).max(start))
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.lines.line_of(offset);
        let before = &self.text[self.lines.span(line).start..self.text.floor_char_boundary(offset)];
        Position { line: line as u32, character: before.encode_utf16().count() as u32 }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }
}
