//! What a `read "..."` expects of a line.

use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hole {
    Number,
    Word,
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// Not empty, and without blanks.
    Literal(String),
    /// Never first or last, nor twice in a row.
    Blanks,
    Hole(Hole),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// Each with its place in the program.
    pub parts: Vec<(Part, Span)>,
    /// The whole of it, with its quotes.
    pub span: Span,
    /// Blanks that become a part if anything follows them.
    pending_blanks: Option<Span>,
}

impl Pattern {
    pub fn new(span: Span) -> Self {
        Self { parts: Vec::new(), span, pending_blanks: None }
    }

    /// Adds text, with its escapes resolved, that was written at `span`.
    pub fn push_text(&mut self, text: &str, span: Span) {
        let is_verbatim = text.len() == span.range().len();
        for (offset, character) in text.char_indices() {
            let start = span.start + offset;
            let place = if is_verbatim { Span::new(start, start + character.len_utf8()) } else { span };
            if matches!(character, ' ' | '\t' | '\u{A0}') {
                self.pending_blanks = Some(self.pending_blanks.map_or(place, |earlier| earlier.to(place)));
            } else if let (Some((Part::Literal(literal), earlier)), None) = (self.parts.last_mut(), self.pending_blanks)
            {
                literal.push(character);
                *earlier = earlier.to(place);
            } else {
                self.push(Part::Literal(character.into()), place);
            }
        }
    }

    pub fn push_hole(&mut self, hole: Hole, span: Span) {
        self.push(Part::Hole(hole), span);
    }

    fn push(&mut self, part: Part, span: Span) {
        if let Some(blanks) = self.pending_blanks.take()
            && !self.parts.is_empty()
        {
            self.parts.push((Part::Blanks, blanks));
        }
        self.parts.push((part, span));
    }
}
