//! The program after the rewrites that have been offered so far, which go down it line by line.

use super::mending::{Draft, difference, lines_around};
use super::place;
use crate::check::check_once;
use crate::diagnostics::{Diagnostic, Edit, Severity};
use crate::span::Span;

pub struct Progress<'p> {
    source: &'p str,
    pub text: String,
    /// Of the text.
    diagnostics: Vec<Diagnostic>,
    /// The lines of the source that the last rewrite was about. From their end on, the text is the source.
    mended: Option<Span>,
}

impl<'p> Progress<'p> {
    pub fn new(source: &'p str, diagnostics: &[Diagnostic]) -> Self {
        Self { source, text: source.to_owned(), diagnostics: diagnostics.to_vec(), mended: None }
    }

    /// A place in the text that lies after every rewrite, as one in the source.
    fn in_source(&self, offset: usize) -> usize {
        (offset + self.source.len()).saturating_sub(self.text.len())
    }

    fn is_ahead(&self, written: &Diagnostic) -> bool {
        self.mended.is_none_or(|mended| mended.end < place(written).start)
    }

    /// Whether a diagnostic of the source was only a consequence of a mistake before it, or shared its rewrite.
    pub fn has_mended(&self, written: &Diagnostic) -> bool {
        if written.severity() == Severity::Warning {
            return self
                .mended
                .is_some_and(|mended| mended.range().contains(&place(written).start) && super::is_mendable(written));
        }

        if !self.is_ahead(written) {
            return true;
        }
        self.mended.is_some() && !self.diagnostics.iter().any(|left| left.message == written.message)
    }

    /// The same diagnostic, as it is in the text.
    pub fn find(&self, written: &Diagnostic) -> Option<&Diagnostic> {
        let is_same = |found: &&Diagnostic| {
            found.message == written.message && self.in_source(place(found).start) == place(written).start
        };
        self.diagnostics.iter().find(is_same).filter(|_| self.is_ahead(written))
    }

    /// The edit of the source that makes a draft of the text.
    pub fn edit_for(&self, draft: &Draft) -> Edit {
        let Edit { span, replacement } = difference(&self.text, &draft.text);
        Edit { span: Span::new(self.in_source(span.start), self.in_source(span.end)), replacement }
    }

    pub fn advance(&mut self, draft: Draft) {
        let start = self.in_source(draft.focus.start);
        let end = (draft.focus.end + self.source.len()).saturating_sub(draft.text.len()).max(start);
        self.mended = Some(lines_around(self.source, Span::new(start, end)));
        self.text = draft.text;
        self.diagnostics = draft.diagnostics;
    }

    /// Takes in a draft of the source that rewrites a declaration, which may lie above the lines mended so far.
    pub fn redeclare(&mut self, draft: &Draft) {
        let line = lines_around(self.source, Span::new(draft.focus.start, draft.focus.start));
        self.text = self.text.replacen(&self.source[line.range()], &draft.text[draft.focus.range()], 1);
        self.diagnostics = check_once(&self.text).0.diagnostics;
        self.mended = self.mended.max(Some(line));
    }
}
