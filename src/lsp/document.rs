//! An open program, and the protocol's positions in it, whose columns count UTF-16 units.

use serde_json::{Value, json};

use crate::check::symbols::Symbol;
use crate::check::{Checked, check};
use crate::diagnostics::Diagnostic;
use crate::lines::Lines;
use crate::span::Span;
use crate::syntax;

pub struct Document {
    text: String,
    diagnostics: Vec<Diagnostic>,
    symbols: Vec<Symbol>,
}

/// A document as one request sees it.
pub struct View<'d> {
    pub uri: &'d str,
    pub text: &'d str,
    pub lines: Lines<'d>,
    pub diagnostics: &'d [Diagnostic],
    pub symbols: &'d [Symbol],
}

impl Document {
    pub fn new(text: String) -> Self {
        let Checked { diagnostics, symbols, .. } = check(&text);
        Self { text, diagnostics, symbols }
    }

    pub fn change(&mut self, changes: &[Value]) {
        for change in changes {
            let view = self.view("");
            let [start, end] = ["start", "end"].map(|end| view.offset(&change["range"][end]));
            let range = start.zip(end).map_or(0..self.text.len(), |(start, end)| start..end.max(start));
            if let Some(text) = change["text"].as_str() {
                self.text.replace_range(range, text);
            }
        }
        *self = Self::new(std::mem::take(&mut self.text));
    }

    pub fn view<'d>(&'d self, uri: &'d str) -> View<'d> {
        View {
            uri,
            text: &self.text,
            lines: Lines::new(&self.text),
            diagnostics: &self.diagnostics,
            symbols: &self.symbols,
        }
    }
}

impl View<'_> {
    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: &Value) -> Option<usize> {
        let [line, column] = ["line", "character"].map(|part| usize::try_from(position[part].as_u64()?).ok());
        let (line, column) = (self.lines.span(line?.min(self.text.len() + 1)), column?);
        let mut units = 0;
        let past = self.text[line.range()].char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > column
        });
        Some(past.map_or(line.end, |(offset, _)| line.start + offset))
    }

    fn position(&self, offset: usize) -> Value {
        let line = self.lines.line_of(offset);
        let before = &self.text[self.lines.span(line).start..self.text.floor_char_boundary(offset)];
        json!({ "line": line, "character": before.encode_utf16().count() })
    }

    pub fn range(&self, span: Span) -> Value {
        json!({ "start": self.position(span.start), "end": self.position(span.end) })
    }

    pub fn location(&self, span: Span) -> Value {
        json!({ "uri": self.uri, "range": self.range(span) })
    }

    fn text_edit(&self, span: Span, text: &str) -> Value {
        json!({ "range": self.range(span), "newText": text })
    }

    pub fn workspace_edit<'e>(&self, edits: impl Iterator<Item = (Span, &'e str)>) -> Value {
        json!({ "changes": { self.uri: edits.map(|(span, text)| self.text_edit(span, text)).collect::<Vec<_>>() } })
    }

    /// `None` for a program that does not parse.
    pub fn formatting(&self) -> Option<Vec<Value>> {
        let formatted = syntax::format(self.text).ok()?;
        Some(Vec::from_iter(
            (formatted != self.text).then(|| self.text_edit(Span::new(0, self.text.len()), &formatted)),
        ))
    }
}
