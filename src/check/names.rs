//! Declaring names and looking them up.

use super::builtins;
use super::checker::{Checker, Value};
use super::neighborhoods::Offsets;
use super::symbols::{Namespace, Symbol, SymbolId};
use crate::diagnostics::{NameProblem, Role};
use crate::ir::{Operator, Type, VariableId};
use crate::span::Span;
use crate::syntax::tree::{Definition, Name};

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Unknown,
    /// An open variable is a list whose items could still have any type.
    Variable {
        variable: VariableId,
        is_open: bool,
    },
    /// A parameter during an expansion, or a part of a loop's item.
    Argument(Value),
    Kind(usize),
    /// Its parameters are the symbols that follow it.
    Definition(&'a Definition<'a>),
    /// An index into [`Checker::histories`].
    History(usize),
    Neighborhood(Offsets),
}

impl<'a> Checker<'a> {
    /// From `start` to the end of the block.
    pub fn rest_of_block(&self, start: usize) -> Span {
        Span::new(start, self.block_end)
    }

    pub fn declare(&mut self, name: Name<'a>, role: Role, scope: Span, meaning: Meaning<'a>) -> SymbolId {
        let namespace = match role {
            Role::Function => Namespace::Function,
            Role::Neighborhood => Namespace::Neighborhood,
            _ => Namespace::Value,
        };
        if let Some(&symbol) = self.declarations.get(&name.span.start) {
            self.meanings[symbol] = meaning;
            return symbol;
        }
        self.declarations.insert(name.span.start, self.meanings.len());
        if let Some(first) = self.symbols.find(namespace, name.text, scope.start).filter(|_| name.text != "_") {
            let Symbol { span: first, role: first_role, .. } = self.symbols.all[first];
            if first_role != Role::Unknown {
                self.problems.report(name.span, NameProblem::Redeclared { first, role, first_role });
            }
        }
        self.add_symbol(name, namespace, role, scope, meaning)
    }

    /// Lets a name from a broken statement be used as anything, unless it already means something.
    pub fn declare_unknown(&mut self, name: Name<'a>, start: usize) {
        for namespace in [Namespace::Value, Namespace::Function, Namespace::Neighborhood] {
            if self.symbols.find(namespace, name.text, start).is_none() {
                self.add_symbol(name, namespace, Role::Unknown, self.rest_of_block(start), Meaning::Unknown);
            }
        }
    }

    fn add_symbol(
        &mut self,
        name: Name<'a>,
        namespace: Namespace,
        role: Role,
        scope: Span,
        meaning: Meaning<'a>,
    ) -> SymbolId {
        let symbol = self.meanings.len();
        self.meanings.push(meaning);
        self.symbols.all.push(Symbol {
            name: name.text.to_owned(),
            namespace,
            role,
            span: name.span,
            scope,
            value_type: matches!(role, Role::Kind).then_some(Type::Region),
            reads: Vec::new(),
            assignments: Vec::new(),
        });
        self.symbols.reveal(symbol, name.text, scope);
        symbol
    }

    /// Gives the symbol a new variable, or leaves it unknown if its type is.
    pub fn bind(&mut self, symbol: SymbolId, value_type: Option<Type>, is_open: bool) -> Option<VariableId> {
        self.meanings[symbol] = Meaning::Unknown;
        let Symbol { name, span, .. } = &self.symbols.all[symbol];
        let variable = self.new_variable(name.clone(), value_type?, *span);
        self.meanings[symbol] = Meaning::Variable { variable, is_open };
        self.symbols.all[symbol].value_type = value_type;
        Some(variable)
    }

    /// The program's own symbol that the name reads.
    pub fn look_up(&mut self, namespace: Namespace, name: Name<'a>) -> Option<SymbolId> {
        let symbol = self.symbols.find(namespace, name.text, name.span.start)?;
        if self.problems.uses.is_empty() {
            self.symbols.all[symbol].reads.push(name.span);
        }
        Some(symbol)
    }

    pub fn name(&mut self, name: Name<'a>) -> Option<Value> {
        match self.look_up(Namespace::Value, name) {
            Some(symbol) => self.value_of(symbol, name.span),
            None => match builtins::find(Namespace::Value, name.text) {
                Some(builtin) => self.builtin_value(builtin, name.span),
                // A neighbourhood is also a list, unless another name hides it.
                None => match self.named_neighborhood(name) {
                    Some(offsets) => self.offsets(offsets?, name.span),
                    None => self.unknown(Namespace::Value, name),
                },
            },
        }
    }

    pub fn value_of(&mut self, symbol: SymbolId, span: Span) -> Option<Value> {
        match self.meanings[symbol] {
            Meaning::Variable { variable, is_open } => {
                let value = self.variable(variable, span);
                self.facts[value.node.index()].is_open = is_open;
                Some(value)
            }
            Meaning::Argument(argument) => Some(argument),
            Meaning::Kind(kind) => Some(self.add(Operator::Kind(kind), Type::Region, span)),
            Meaning::Definition(definition) => self.expand(symbol, definition, &[], span),
            Meaning::History(_) => self.fail(span, NameProblem::BareHistory),
            Meaning::Unknown | Meaning::Neighborhood(_) => None,
        }
    }

    pub fn variable(&mut self, variable: VariableId, span: Span) -> Value {
        self.add(Operator::Variable(variable), self.program.variables[variable.index()].value_type, span)
    }
}
