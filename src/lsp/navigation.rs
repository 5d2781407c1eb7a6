//! Finding a name's declaration and uses, and renaming it.

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::Refusal;
use super::document::View;
use super::hover::summary;
use crate::check::check;
use crate::check::symbols::Symbol;
use crate::diagnostics::{Diagnostic, Role, Severity};
use crate::span::Span;
use crate::syntax;

impl View<'_> {
    fn symbol_at(&self, offset: usize) -> Option<&Symbol> {
        self.symbol(&self.word(offset))
    }

    pub fn definition(&self, offset: usize) -> Option<Value> {
        Some(self.location(self.symbol_at(offset)?.span))
    }

    pub fn references(&self, offset: usize, with_declaration: bool) -> Option<Vec<Value>> {
        let places = self.symbol_at(offset)?.places().skip(usize::from(!with_declaration));
        Some(places.map(|place| self.location(place)).collect())
    }

    pub fn highlights(&self, offset: usize) -> Option<Vec<Value>> {
        Some(self.symbol_at(offset)?.places().map(|place| json!({ "range": self.range(place) })).collect())
    }

    pub fn outline(&self) -> Vec<Value> {
        let entries = self.symbols.iter().filter_map(|symbol| {
            // The protocol's numbers for a function, a variable, a constant and a member of an enumeration.
            let kind = match symbol.role {
                Role::Definition | Role::Function => 12,
                Role::Variable | Role::Input | Role::History => 13,
                Role::Neighborhood => 14,
                Role::Kind => 22,
                Role::LoopVariable | Role::Parameter | Role::Unknown => return None,
            };
            let range = self.range(symbol.span);
            Some(json!({ "name": symbol.name, "detail": summary(symbol), "kind": kind, "range": range, "selectionRange": range }))
        });
        entries.collect()
    }

    pub fn renamed_range(&self, offset: usize) -> Option<Value> {
        let word = self.word(offset);
        self.symbol(&word).map(|_| self.range(word.span))
    }

    /// The renamed program is checked, and refused unless every name in it still means what it did.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Value, Refusal> {
        let refuse = |reason: String| Err((ErrorCode::RequestFailed, reason));
        let Some(symbol) = self.symbol_at(offset) else {
            return refuse("only the program's own names can be renamed".to_owned());
        };
        if self.has_syntax_error() {
            return refuse("mend the syntax errors first: they may hide uses of the name".to_owned());
        }
        if !matches!(syntax::tokens(name).as_slice(), [only] if only.is_name() && only.text == name) {
            return refuse(format!("`{name}` cannot be a name"));
        }
        let mut places: Vec<Span> = symbol.places().collect();
        places.sort();
        let (mut renamed, mut copied) = (String::new(), 0);
        for place in &places {
            renamed.extend([&self.text[copied..place.start], name]);
            copied = place.end;
        }
        let after = check(&(renamed + &self.text[copied..]));
        let errors =
            |diagnostics: &[Diagnostic]| diagnostics.iter().filter(|found| found.severity() == Severity::Error).count();
        let uses = |symbol: &Symbol| symbol.places().count();
        if errors(&after.diagnostics) > errors(self.diagnostics)
            || !after.symbols.iter().map(uses).eq(self.symbols.iter().map(uses))
        {
            return refuse(format!("`{name}` already means something else where `{}` is in scope", symbol.name));
        }
        Ok(self.workspace_edit(places.into_iter().map(|place| (place, name))))
    }
}
