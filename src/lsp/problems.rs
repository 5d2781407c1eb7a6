//! Diagnostics and their quick fixes.

use serde_json::{Value, json};

use super::document::View;
use crate::diagnostics::{Diagnostic, Severity};

impl View<'_> {
    pub fn diagnostics(&self) -> Vec<Value> {
        self.diagnostics.iter().map(|diagnostic| self.diagnostic(diagnostic)).collect()
    }

    fn diagnostic(&self, diagnostic: &Diagnostic) -> Value {
        let related = diagnostic.labels[1..]
            .iter()
            .map(|label| json!({ "location": self.location(label.span), "message": label.text }));
        json!({
            "range": self.range(diagnostic.labels[0].span),
            "severity": if diagnostic.severity() == Severity::Error { 1 } else { 2 },
            "code": diagnostic.code,
            "source": "gridlang",
            "message": format!("{}\nhelp: {}", diagnostic.message, diagnostic.help),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }

    /// The fixes for the diagnostics on the lines between two offsets, those that touch the range itself first.
    pub fn fixes(&self, start: usize, end: usize) -> Vec<Value> {
        let [first, last] = [start, end].map(|offset| self.lines.span(self.lines.line_of(offset)));
        let touches = |diagnostic: &Diagnostic, start, end| {
            diagnostic.labels[0].span.start <= end && start <= diagnostic.labels[0].span.end
        };
        let mut fixable: Vec<&Diagnostic> = self
            .diagnostics
            .iter()
            .filter(|diagnostic| !diagnostic.edits.is_empty() && touches(diagnostic, first.start, last.end))
            .collect();
        fixable.sort_by_key(|diagnostic| !touches(diagnostic, start, end));
        let fix = |diagnostic: &Diagnostic| {
            let title = match diagnostic.edits.as_slice() {
                [edit] if edit.replacement.trim().is_empty() => diagnostic.help.clone(),
                [edit] if edit.span.range().is_empty() => format!("Insert `{}`", edit.replacement.trim()),
                [edit] => {
                    format!("Replace `{}` with `{}`", self.text[edit.span.range()].trim(), edit.replacement.trim())
                }
                _ => diagnostic.help.clone(),
            };
            json!({
                "title": title,
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [self.diagnostic(diagnostic)],
                "edit": self.workspace_edit(diagnostic.edits.iter().map(|edit| (edit.span, edit.replacement.as_str()))),
            })
        };
        fixable.into_iter().map(fix).collect()
    }
}
