//! The names that a program declares, found by where in the text they are in scope.

use std::collections::BTreeMap;

use crate::diagnostics::Role;
use crate::ir::Type;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Namespace {
    Value,
    Function,
    Neighborhood,
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: String,
    pub namespace: Namespace,
    pub role: Role,
    /// The name in its declaration.
    pub span: Span,
    /// From the first place where it can be used to the last.
    pub scope: Span,
    /// For a parameter or a definition, the type at its last use.
    pub value_type: Option<Type>,
    pub reads: Vec<Span>,
    pub assignments: Vec<Span>,
}

impl Symbol {
    /// Every place where the name stands, the declaration first.
    pub fn places(&self) -> impl Iterator<Item = Span> {
        [&self.span].into_iter().chain(&self.reads).chain(&self.assignments).copied()
    }
}

/// An index into [`Symbols::all`].
pub type SymbolId = usize;

#[derive(Default)]
pub struct Symbols<'a> {
    pub all: Vec<Symbol>,
    /// For each name, the stretches of text where it is in scope: by start, their end and symbol.
    scopes: BTreeMap<(Namespace, &'a str, usize), (usize, SymbolId)>,
}

impl<'a> Symbols<'a> {
    pub fn find(&self, namespace: Namespace, name: &'a str, offset: usize) -> Option<SymbolId> {
        self.stretch(namespace, name, offset).map(|(_, symbol)| symbol)
    }

    fn stretch(&self, namespace: Namespace, name: &'a str, offset: usize) -> Option<(usize, SymbolId)> {
        let (_, &(end, symbol)) = self.scopes.range((namespace, name, 0)..=(namespace, name, offset)).next_back()?;
        (offset < end).then_some((end, symbol))
    }

    /// Puts the symbol in scope over a stretch of text, after which any symbol that it hides comes back.
    pub fn reveal(&mut self, symbol: SymbolId, name: &'a str, stretch: Span) {
        let namespace = self.all[symbol].namespace;
        if let Some(hidden) = self.stretch(namespace, name, stretch.end) {
            self.scopes.insert((namespace, name, stretch.end), hidden);
        }
        if stretch.start < stretch.end {
            self.scopes.insert((namespace, name, stretch.start), (stretch.end, symbol));
        }
        self.all[symbol].scope = self.all[symbol].scope.to(stretch);
    }
}
