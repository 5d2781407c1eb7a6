//! Quick fixes for diagnostics.

use super::Document;
use crate::diagnostics::{Diagnostic, Edit};
use crate::span::Span;

pub struct Fix<'d> {
    pub title: String,
    /// What it mends.
    pub diagnostic: &'d Diagnostic,
    pub edits: &'d [Edit],
}

impl Document {
    /// The fixes for the diagnostics on the selection's lines, those that touch the selection itself first.
    pub fn fixes(&self, selection: Span) -> Vec<Fix<'_>> {
        let lines = self.line_at(selection.start).to(self.line_at(selection.end));
        let touches = |diagnostic: &Diagnostic, place: Span| {
            diagnostic.span().is_some_and(|span| span.start <= place.end && place.start <= span.end)
        };
        let mut fixes = Vec::new();
        for diagnostic in &self.diagnostics {
            if !diagnostic.edits.is_empty() && touches(diagnostic, lines) {
                fixes.push(Fix { title: self.title(diagnostic), diagnostic, edits: &diagnostic.edits });
            }
        }
        fixes.sort_by_key(|fix| !touches(fix.diagnostic, selection));
        fixes
    }

    fn title(&self, diagnostic: &Diagnostic) -> String {
        // The edit of a rewritten statement may start or end within a word.
        let is_rewrite =
            |edit: &Edit| diagnostic.help.starts_with("write `") && Some(edit.span.range()) != diagnostic.span();
        match diagnostic.edits.as_slice() {
            [_] if diagnostic.help.contains("\n    ") => "Rewrite the block".to_owned(),
            [edit] if edit.replacement.trim().is_empty() || is_rewrite(edit) => {
                diagnostic.help.lines().next().unwrap_or_default().to_owned()
            }
            [edit] if edit.span.range().is_empty() => format!("Insert `{}`", edit.replacement.trim()),
            [edit] => format!("Replace `{}` with `{}`", self.text[edit.span.range()].trim(), edit.replacement.trim()),
            _ => diagnostic.help.lines().next().unwrap_or_default().to_owned(),
        }
    }
}
