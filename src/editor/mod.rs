//! What an editor asks about a program, answered as plain data. Places are byte offsets, and no protocol is known here.

mod completion;
mod documentation;
mod fixes;
mod hover;
mod navigation;
mod words;

pub use completion::{Completion, CompletionKind};
pub use documentation::Documentation;
#[cfg(feature = "playground")]
pub use documentation::Paragraph;
pub use fixes::Fix;
pub use hover::Hover;
pub use navigation::{OutlineEntry, OutlineKind};

use crate::check::symbols::Symbol;
use crate::check::{Checked, check};
use crate::diagnostics::{Diagnostic, Edit};
use crate::span::Span;
use crate::syntax;

/// A program as it stands in an editor, right or wrong. An offset given to it must be at a character of its text, or at
/// the end.
pub struct Document {
    text: String,
    diagnostics: Vec<Diagnostic>,
    symbols: Vec<Symbol>,
}

impl Document {
    pub fn new(text: String) -> Self {
        let Checked { diagnostics, symbols, .. } = check(&text);
        Self { text, diagnostics, symbols }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// `None` for a program that does not parse.
    pub fn formatting(&self) -> Option<Vec<Edit>> {
        let formatted = syntax::format(&self.text).ok()?;
        if formatted == self.text {
            return Some(Vec::new());
        }
        Some(vec![Edit { span: Span::new(0, self.text.len()), replacement: formatted }])
    }
}
