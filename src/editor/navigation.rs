//! Finding a name's declaration and uses, and renaming it.

use super::Document;
use super::hover::summary;
use crate::check::check;
use crate::check::symbols::Symbol;
use crate::diagnostics::{Diagnostic, Edit, Role, Severity};
use crate::span::Span;
use crate::syntax;

/// A name that the program declares.
pub struct OutlineEntry {
    pub name: String,
    pub kind: OutlineKind,
    pub detail: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    Function,
    Variable,
    Neighborhood,
    /// One of the legend's kinds of cell.
    CellKind,
}

impl Document {
    fn symbol_at(&self, offset: usize) -> Option<&Symbol> {
        self.symbol(&self.word(offset))
    }

    pub fn definition(&self, offset: usize) -> Option<Span> {
        Some(self.symbol_at(offset)?.span)
    }

    /// The declaration first, and then the uses.
    pub fn references(&self, offset: usize) -> Option<Vec<Span>> {
        Some(self.symbol_at(offset)?.places().collect())
    }

    pub fn outline(&self) -> Vec<OutlineEntry> {
        let entries = self.symbols.iter().filter_map(|symbol| {
            let kind = match symbol.role {
                Role::Definition | Role::Function => OutlineKind::Function,
                Role::Variable | Role::Input | Role::History | Role::Setting => OutlineKind::Variable,
                Role::Neighborhood => OutlineKind::Neighborhood,
                Role::Kind => OutlineKind::CellKind,
                Role::LoopVariable | Role::State | Role::Parameter | Role::Unknown => return None,
            };
            Some(OutlineEntry { name: symbol.name.clone(), kind, detail: summary(symbol), span: symbol.span })
        });
        entries.collect()
    }

    /// The word at the offset, if it can be renamed.
    pub fn renamed_span(&self, offset: usize) -> Option<Span> {
        let word = self.word(offset);
        self.symbol(&word).map(|_| word.span)
    }

    /// The renamed program is checked, and refused unless every name in it still means what it did.
    pub fn rename(&self, offset: usize, name: &str) -> Result<Vec<Edit>, String> {
        let Some(symbol) = self.symbol_at(offset) else {
            return Err("only the program's own names can be renamed".to_owned());
        };
        if self.has_syntax_error() {
            return Err("mend the syntax errors first: they may hide uses of the name".to_owned());
        }
        if !matches!(syntax::tokens(name).as_slice(), [only] if only.is_name() && only.text == name) {
            return Err(format!("`{name}` cannot be a name"));
        }
        let mut places: Vec<Span> = symbol.places().collect();
        places.sort();
        let mut renamed = String::new();
        let mut copied = 0;
        for place in &places {
            renamed.extend([&self.text[copied..place.start], name]);
            copied = place.end;
        }
        let after = check(&(renamed + &self.text[copied..]));
        let errors =
            |diagnostics: &[Diagnostic]| diagnostics.iter().filter(|found| found.severity() == Severity::Error).count();
        let uses = |symbol: &Symbol| symbol.places().count();
        if errors(&after.diagnostics) > errors(&self.diagnostics)
            || !after.symbols.iter().map(uses).eq(self.symbols.iter().map(uses))
        {
            return Err(format!("`{name}` already means something else where `{}` is in scope", symbol.name));
        }
        Ok(places.into_iter().map(|span| Edit { span, replacement: name.to_owned() }).collect())
    }
}
