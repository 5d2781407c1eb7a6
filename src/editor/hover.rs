//! Types and documentation under the cursor.

use super::Document;
use super::documentation::{Documentation, Paragraph};
use super::words::{Context, Word};
use crate::check::builtins;
use crate::check::symbols::{Namespace, Symbol};
use crate::diagnostics::{Role, described, keyword};
use crate::lines::Lines;
use crate::span::Span;

/// Bytes of the longest line that is shown as a name's declaration.
const LONGEST_DECLARATION: usize = 200;

pub struct Hover {
    /// The word that it is about.
    pub span: Span,
    pub documentation: Documentation,
}

impl Document {
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let word = self.word(offset);
        let documentation = match (self.symbol(&word), word.context) {
            (Some(symbol), _) => self.describe_symbol(symbol),
            (None, Context::Member(members)) => {
                let &(_, description) = members.iter().find(|&&(name, _)| name == word.text)?;
                Documentation::of_prose(description)
            }
            (None, Context::Name(namespace)) => self.describe_language_word(&word, namespace)?,
            (None, Context::State(search)) => match self.state_of(search).find(|variable| variable.name == word.text) {
                Some(variable) => self.describe_symbol(variable),
                None => self.describe_language_word(&word, Namespace::Value)?,
            },
            (None, Context::Prose) => return None,
        };
        Some(Hover { span: word.span, documentation })
    }

    fn describe_symbol(&self, symbol: &Symbol) -> Documentation {
        let line = self.text[self.line_at(symbol.span.start).range()].trim();
        let declaration = if line.len() <= LONGEST_DECLARATION { line } else { &symbol.name };
        Documentation(vec![
            Paragraph::Prose(format!("`{}`: {}", symbol.name, summary(symbol))),
            Paragraph::Code(declaration.to_owned()),
        ])
    }

    fn describe_language_word(&self, word: &Word<'_>, namespace: Namespace) -> Option<Documentation> {
        let starts_line = self.text[self.line_at(word.span.start).start..word.span.start].trim().is_empty();
        let is_statement = word.text == "grid" && starts_line && namespace == Namespace::Value;
        let builtin =
            builtins::find(namespace, word.text).or_else(|| builtins::find(Namespace::Neighborhood, word.text));
        match builtin {
            Some(builtin) if !is_statement => Some(Documentation::of_builtin(builtin)),
            _ => keyword(word.text).map(Documentation::of_prose),
        }
    }

    pub(super) fn line_at(&self, offset: usize) -> Span {
        let lines = Lines::new(&self.text);
        lines.span(lines.line_of(offset))
    }
}

pub(super) fn summary(symbol: &Symbol) -> String {
    let role = symbol.role.described();
    match (symbol.role, symbol.value_type.map(described)) {
        (_, None) => role.to_owned(),
        (Role::Function, Some(value_type)) => format!("{role}, giving {value_type}"),
        (_, Some(value_type)) => format!("{value_type} ({role})"),
    }
}
