//! A few labelled lines, made safe for miette to draw.
//!
//! miette counts columns in bytes, never clips a line and passes control characters on, so it sees only a copy.

use std::fmt;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{Excerpt, Label, printable};
use crate::lines::Lines;
use crate::span::Span;

/// Characters of the longest line that is shown whole.
const WIDEST_LINE: usize = 140;
/// Characters shown before a label in a longer line.
const LEAD_IN: usize = 40;
/// Labels at most this many lines apart share a snippet.
const NEARBY_LINES: usize = 3;

#[derive(Debug)]
pub struct Snippet {
    name: String,
    /// The line and column in the heading, from 0.
    heading: (usize, usize),
    first_line: usize,
    text: String,
    labels: Vec<LabeledSpan>,
}

/// The parts of consecutive lines that one snippet shows.
struct Group<'a> {
    first_line: usize,
    pieces: Vec<Span>,
    labels: Vec<&'a Label>,
}

impl Snippet {
    fn new(name: &str, heading: (usize, usize), first_line: usize) -> Self {
        Self { name: printable(name), heading, first_line, text: String::new(), labels: Vec::new() }
    }

    pub fn of_input(name: &str, excerpt: &Excerpt) -> Self {
        let line = excerpt.line.saturating_sub(1);
        let mut snippet = Self::new(name, (line, excerpt.column.saturating_sub(1)), line);
        let whole = Span::new(0, excerpt.text.len());
        let label = Label { span: excerpt.mark, text: excerpt.label.clone() };
        snippet.add_line(&excerpt.text, whole, window(&excerpt.text, whole, label.span.start), &[&label]);
        snippet
    }

    /// The snippet with the first label comes first.
    pub fn of_program(name: &str, text: &str, labels: &[Label]) -> Vec<Self> {
        let lines = Lines::new(text);
        let mut groups: Vec<Group<'_>> = Vec::new();
        for label in labels {
            let line = lines.line_of(label.span.start);
            if !groups.iter_mut().any(|group| group.take(label, line, &lines, text)) {
                let pieces = vec![window(text, lines.span(line), label.span.start)];
                groups.push(Group { first_line: line, pieces, labels: vec![label] });
            }
        }
        let draw = |group: Group<'_>| {
            let mut snippet = Self::new(name, lines.position(group.labels[0].span.start), group.first_line);
            for (line, &piece) in (group.first_line..).zip(&group.pieces) {
                let mut labels = group.labels.clone();
                labels.retain(|label| lines.line_of(label.span.start) == line);
                snippet.add_line(text, lines.span(line), piece, &labels);
            }
            snippet
        };
        groups.into_iter().map(draw).collect()
    }

    fn add_line(&mut self, text: &str, line: Span, piece: Span, labels: &[&Label]) {
        let shown = |end: usize| {
            let end = text.floor_char_boundary(end.clamp(piece.start, piece.end));
            printable(&text[piece.start..end].replace('\t', "    "))
        };
        if piece.start > line.start {
            self.text.push('…');
        }
        for label in labels {
            let span = labels.iter().fold(label.span, |span, other| beside(span, other.span));
            let (start, end) = (shown(span.start).len(), shown(span.end).len());
            let words = (!label.text.is_empty()).then(|| printable(&label.text));
            self.labels.push(LabeledSpan::new(words, self.text.len() + start, end.saturating_sub(start)));
        }
        self.text += &shown(piece.end);
        // The space gives a mark at the end of the line something to stand under.
        self.text += if piece.end < line.end { "…\n" } else { " \n" };
    }
}

impl<'a> Group<'a> {
    /// Adds the label if it is on or near the lines shown.
    fn take(&mut self, label: &'a Label, line: usize, lines: &Lines<'_>, text: &str) -> bool {
        let (first, last) = (self.first_line, self.first_line + self.pieces.len() - 1);
        let piece = |index| window(text, lines.span(index), if index == line { label.span.start } else { 0 });
        if line + NEARBY_LINES < first || line > last + NEARBY_LINES {
            return false;
        }
        self.pieces.splice(0..0, (line..first).map(piece));
        self.pieces.extend((last + 1..=line).map(piece));
        self.first_line = first.min(line);
        let shown = self.pieces[line - self.first_line];
        let visible = shown == lines.span(line) || (shown.start..=shown.end).contains(&label.span.start);
        if visible {
            self.labels.push(label);
        }
        visible
    }
}

/// The part of a span that leaves room for another inside it. miette misplaces a mark that lies under another.
fn beside(span: Span, other: Span) -> Span {
    if span.start < other.start && other.start < span.end {
        Span::new(span.start, other.start)
    } else if span.start == other.start && other.end < span.end {
        Span::new(other.end, span.end)
    } else {
        span
    }
}

/// The whole line, or the part of a long one that is around `focus`.
fn window(text: &str, line: Span, focus: usize) -> Span {
    let after = |start: usize| text[start..line.end].char_indices().nth(WIDEST_LINE).map(|(length, _)| start + length);
    if after(line.start).is_none() {
        return line;
    }
    let focus = text.floor_char_boundary(focus.clamp(line.start, line.end));
    let start = line.start + text[line.start..focus].char_indices().nth_back(LEAD_IN).map_or(0, |(offset, _)| offset);
    Span::new(start, after(start).unwrap_or(line.end))
}

impl SourceCode for Snippet {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        lines_before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // miette asks without context only for the heading.
        let (line, column) = if lines_before == 0 { self.heading } else { (self.first_line, 0) };
        let (whole, count) = ((0, self.text.len()).into(), self.text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(self.name.clone(), self.text.as_bytes(), whole, line, column, count)))
    }
}

impl fmt::Display for Snippet {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet {}

impl miette::Diagnostic for Snippet {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}
