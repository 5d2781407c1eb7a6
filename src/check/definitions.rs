//! `def`: checked where it stands as far as that is possible, and expanded at each use.

use smallvec::SmallVec;

use super::checker::{Checker, Value};
use super::explorations::is_exploration;
use super::names::Meaning;
use super::symbols::SymbolId;
use super::world::World;
use crate::diagnostics::Role;
use crate::ir::NodeId;
use crate::span::Span;
use crate::syntax::tree::Definition;

/// All that an expansion depends on while the grid stays as it is.
#[derive(PartialEq, Eq, Hash)]
pub struct Expansion {
    definition: SymbolId,
    arguments: SmallVec<[NodeId; 4]>,
    grid_is_assumed: bool,
}

impl<'a> Checker<'a> {
    pub fn define(&mut self, definition: &'a Definition<'a>, end: usize) {
        let role = if definition.parameters.is_empty() { Role::Definition } else { Role::Function };
        let symbol = self.declare(definition.name, role, self.rest_of_block(end), Meaning::Definition(definition));
        for &parameter in &definition.parameters {
            self.declare(parameter, Role::Parameter, definition.body.span, Meaning::Unknown);
        }
        // Inside a search that is being expanded again, what it said before speaks of other variables.
        if !self.problems.uses.is_empty() {
            self.expansions.retain(|expansion, _| expansion.definition != symbol);
        }
        // A definition may come before the grid that it speaks of.
        let world = self.world;
        if matches!(world, World::Absent) {
            self.world = World::Assumed;
        }
        let value = self.expression(&definition.body);
        self.symbols.all[symbol].value_type = value.map(|value| value.value_type);
        if definition.parameters.is_empty() && !is_exploration(&definition.body) {
            self.remember(self.expansion(symbol, &[]), value);
        }
        self.world = world;
    }

    fn expansion(&self, definition: SymbolId, arguments: &[Value]) -> Expansion {
        let arguments = arguments.iter().map(|argument| argument.node).collect();
        Expansion { definition, arguments, grid_is_assumed: matches!(self.world, World::Assumed) }
    }

    fn remember(&mut self, expansion: Expansion, value: Option<Value>) {
        if let Some(value) = value.filter(|_| expansion.arguments.is_empty()) {
            self.program.names.push((value.node, self.symbols.all[expansion.definition].name.clone()));
        }
        self.expansions.insert(expansion, value);
    }

    /// Nodes are evaluated where they are used, so sharing an argument's node substitutes it by name.
    pub fn expand(
        &mut self,
        symbol: SymbolId,
        definition: &'a Definition<'a>,
        arguments: &[Value],
        span: Span,
    ) -> Option<Value> {
        let key = self.expansion(symbol, arguments);
        if let Some(&known) = self.expansions.get(&key) {
            return known;
        }
        for (parameter, &argument) in (symbol + 1..).zip(arguments) {
            self.meanings[parameter] = Meaning::Argument(argument);
            self.symbols.all[parameter].value_type = Some(argument.value_type);
        }
        self.problems.uses.push(span);
        let value = self.expression(&definition.body);
        self.problems.uses.pop();
        // Each use of a search is a search of its own, which keeps only the lists that are asked of it.
        if !is_exploration(&definition.body) {
            self.remember(key, value);
        }
        self.symbols.all[symbol].value_type = Some(value?.value_type);
        value
    }
}
