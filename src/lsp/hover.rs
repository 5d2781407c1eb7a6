//! Types and documentation under the cursor.

use serde_json::{Value, json};

use super::document::View;
use super::words::Place;
use crate::check::builtins::{self, Builtin};
use crate::check::symbols::{Namespace, Symbol};
use crate::diagnostics::{Role, described, keyword};

impl View<'_> {
    pub fn hover(&self, offset: usize) -> Option<Value> {
        let word = self.word(offset);
        let text = match (self.symbol(&word), word.place) {
            (Some(symbol), _) => {
                let line = self.lines.span(self.lines.line_of(symbol.span.start));
                let declaration =
                    Some(self.text[line.range()].trim()).filter(|line| line.len() <= 200).unwrap_or(&symbol.name);
                // Indented code cannot be ended by anything in the program's text.
                format!("`{}`: {}\n\n    {declaration}", symbol.name, summary(symbol))
            }
            (None, Place::Member(members)) => members.iter().find(|&&(name, _)| name == word.text)?.1.to_owned(),
            (None, Place::Name(namespace)) => {
                let starts_line =
                    self.text[self.lines.span(self.lines.line_of(offset)).start..word.span.start].trim().is_empty();
                let is_statement = word.text == "grid" && starts_line && namespace == Namespace::Value;
                builtins::find(namespace, word.text)
                    .filter(|_| !is_statement)
                    .map(documentation)
                    .or_else(|| keyword(word.text))?
            }
            (None, Place::Prose) => return None,
        };
        Some(json!({ "contents": markdown(&text), "range": self.range(word.span) }))
    }
}

pub fn markdown(text: &str) -> Value {
    json!({ "kind": "markdown", "value": text })
}

pub fn summary(symbol: &Symbol) -> String {
    let role = symbol.role.described();
    match (symbol.role, symbol.value_type.map(described)) {
        (_, None) => role.to_owned(),
        (Role::Function, Some(value_type)) => format!("{role}, giving {value_type}"),
        (_, Some(value_type)) => format!("{value_type} ({role})"),
    }
}

pub fn documentation(builtin: &Builtin) -> String {
    format!("```grid\n{}\n```\n\n{}\n\n```grid\n{}\n```", builtin.signature, builtin.description, builtin.example)
}
