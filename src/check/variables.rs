//! Declaring variables and changing them.

use super::builtins;
use super::checker::{Checker, Value, nodes};
use super::names::Meaning;
use super::symbols::{Namespace, Symbol, SymbolId};
use super::world::World;
use crate::diagnostics::{NameProblem, Role, StateProblem, TypeProblem, Wanted, WorldProblem};
use crate::ir::{self, Access, Operator, StatementKind, Type, VariableId};
use crate::span::Span;
use crate::syntax::tree::{Binary, Expression, ExpressionKind, Name, Update};

impl<'a> Checker<'a> {
    pub fn declare_variables(
        &mut self,
        names: &[Name<'a>],
        value: &'a Expression<'a>,
        span: Span,
        lowered: &mut Vec<ir::Statement>,
    ) {
        let value = self.expression(value).and_then(|value| match (value.value_type, names) {
            (Type::Picture, _) => self.fail(value.span, TypeProblem::NotStorable(Type::Picture)),
            (_, &[name]) => Some(self.with_known_items(name, value)),
            _ => Some(value),
        });
        let parts = value.and_then(|value| self.held_apart(value, names.len(), span, lowered));
        for (place, &name) in names.iter().enumerate() {
            let symbol = self.declare(name, Role::Variable, self.rest_of_block(span.end), Meaning::Unknown);
            let Some(part) = parts.as_ref().map(|parts| parts[place]) else { continue };
            if let Some(variable) = self.bind(symbol, Some(part.value_type), self.is_open(part)) {
                lowered.push(ir::Statement { kind: StatementKind::Let { variable, value: self.root(part) }, span });
            }
        }
    }

    /// A value for each name. The whole is stored first, since setting one name may change what it is made from.
    fn held_apart(
        &mut self,
        whole: Value,
        names: usize,
        span: Span,
        lowered: &mut Vec<ir::Statement>,
    ) -> Option<Vec<Value>> {
        if names == 1 {
            return Some(vec![whole]);
        }
        let variable = self.new_variable(String::new(), whole.value_type, whole.span);
        lowered.push(ir::Statement { kind: StatementKind::Let { variable, value: self.root(whole) }, span });
        let held = self.variable(variable, whole.span);
        self.taken_apart(held, names)
    }

    pub fn parameter(&mut self, name: Name<'a>, value: &'a Expression<'a>, span: Span) -> Option<StatementKind> {
        let is_written_out = matches!(*value.kind, ExpressionKind::Number(_) | ExpressionKind::Character(_))
            || matches!(&*value.kind, ExpressionKind::Negate(number) if matches!(*number.kind, ExpressionKind::Number(_)));
        let default = self.expression(value).and_then(|known| self.literal(known));
        let symbol = self.declare(name, Role::Setting, self.rest_of_block(span.end), Meaning::Unknown);
        let variable = self.bind(symbol, Some(Type::Number), false)?;
        if self.block_end != self.root.span.end {
            return self.fail(span, StateProblem::NestedParameter);
        }
        if !is_written_out {
            return self.fail(value.span, StateProblem::ComputedParameter { name: name.span });
        }
        let value = self.add(Operator::Parameter(self.program.parameters.len()), Type::Number, value.span).node;
        self.program.parameters.push(ir::Parameter { name: name.text.to_owned(), default: default? });
        Some(StatementKind::Let { variable, value })
    }

    pub fn unpack(
        &mut self,
        names: &[Name<'a>],
        value: &'a Expression<'a>,
        span: Span,
        lowered: &mut Vec<ir::Statement>,
    ) -> Option<()> {
        let targets = self.each(names, |checker, &name| {
            let symbol = checker.assigned_symbol(name, name.span == names[0].span)?;
            checker.symbols.all[symbol].assignments.push(name.span);
            checker.assignable(symbol, name)
        });
        let value = self.expression(value)?;
        let parts = self.held_apart(value, names.len(), span, lowered)?;
        for ((variable, current), part) in targets?.into_iter().zip(parts) {
            let value = self.replacing(current, part)?.node;
            lowered.push(ir::Statement { kind: StatementKind::Assign { variable, value }, span });
        }
        Some(())
    }

    pub fn update(&mut self, update: &'a Update<'a>) -> Option<StatementKind> {
        let name = update.name;
        if name.text == "value"
            && !update.path.is_empty()
            && self.symbols.find(Namespace::Value, "value", name.span.start).is_none()
        {
            return self.write_cell(update);
        }
        let symbol = self.assigned_symbol(name, update.path.is_empty() && update.operator.is_none());
        symbol.inspect(|&symbol| self.note_assignment(symbol, update));
        let target = symbol.and_then(|symbol| self.assignable(symbol, name));
        let (path, value) = self.changed(target.map(|(_, current)| current), update)?;
        let (variable, _) = target?;
        if path.is_empty() {
            return Some(StatementKind::Assign { variable, value: value.node });
        }
        Some(StatementKind::SetItem { variable, path, value: value.node })
    }

    pub fn note_assignment(&mut self, symbol: SymbolId, update: &Update<'_>) {
        if self.problems.uses.is_empty() {
            self.symbols.all[symbol].assignments.push(update.name.span);
        }
    }

    /// `may_declare` tells whether a `let` in front would make sense.
    fn assigned_symbol(&mut self, name: Name<'a>, may_declare: bool) -> Option<SymbolId> {
        let symbol = self.symbols.find(Namespace::Value, name.text, name.span.start);
        if symbol.is_some() {
            return symbol;
        }
        if builtins::find(Namespace::Value, name.text).is_some_and(builtins::Builtin::is_about_cells) {
            self.problems.report(name.span, NameProblem::NotAssignable(None));
        } else if may_declare {
            self.unknown_assigned(name);
        } else {
            self.unknown::<()>(Namespace::Value, name);
        }
        None
    }

    /// The variable and its present value, if it may be changed here.
    fn assignable(&mut self, symbol: SymbolId, name: Name<'a>) -> Option<(VariableId, Value)> {
        let Symbol { role, span: declared, scope, .. } = self.symbols.all[symbol];
        if !matches!(role, Role::Variable | Role::Input | Role::Unknown) {
            return self.fail(name.span, NameProblem::NotAssignable(Some((declared, role))));
        }
        let Meaning::Variable { variable, .. } = self.meanings[symbol] else { return None };
        if let Some(head) =
            self.open_explorations.last().map(|open| open.head).filter(|head| declared.start < head.start)
        {
            return self.fail(name.span, StateProblem::AssignsOutside { declared, head });
        }
        let current = self.value_of(symbol, name.span)?;
        let holds_cells = current.value_type.depth() > 0 && current.value_type.holds_cells();
        if holds_cells && matches!(self.world, World::Live(grid) if grid.block_end < scope.end) {
            return self.fail(name.span, WorldProblem::OutlivesGrid { declared });
        }
        Some((variable, current))
    }

    /// Where in a variable an update writes, and what. With no variable, it only looks for errors.
    pub fn changed(&mut self, whole: Option<Value>, update: &'a Update<'a>) -> Option<(Vec<Access>, Value)> {
        let indices = self.each(&update.path, |checker, (indices, _)| checker.each(indices, Self::expression));
        let value = self.expression(&update.value);
        let mut current = whole?;
        let mut path = Vec::new();
        for (indices, &(_, reached)) in indices?.iter().zip(&update.path) {
            let (access, inner) = self.access(current, indices, reached)?;
            path.push(access);
            // An item of `[]` can be anything, and the list learns what from this.
            if let Some(list) = value.and_then(|value| value.value_type.listed())
                && path.len() == update.path.len()
                && update.operator.is_none()
            {
                self.convert(current, list);
            }
            current = inner;
        }
        let mut value = value?;
        if let Some(operator) = update.operator {
            value = self.binary(
                Binary::Arithmetic(operator),
                operator.symbol(),
                [Some(current), Some(value)],
                update.span,
            )?;
        }
        let value = match path.last() {
            None => self.replacing(current, value)?,
            Some(Access::Index(_)) => self.fit(value, current.value_type, "an item of this list")?,
            Some(Access::Cell(_)) => self.fit(value, current.value_type, "a cell of this variable")?,
        };
        self.root(value);
        Some((path, value))
    }

    /// One pair of brackets in a target, and what it holds now.
    fn access(&mut self, whole: Value, indices: &[Value], span: Span) -> Option<(Access, Value)> {
        if whole.value_type.is_cellwise() {
            let coordinates = self.coordinates(indices, "an index", Span::new(whole.span.end, span.end))?;
            return Some((Access::Cell(nodes(&coordinates)), self.indexed(whole, &coordinates, span)?));
        }
        if whole.value_type.depth() == 0 && !whole.is_point() {
            return self.mismatch(whole, "setting an item", Wanted::Described("a list, a point, a field or a region"));
        }
        let inner = self.indexed(whole, indices, span)?;
        Some((Access::Index(self.fit(indices[0], Type::Number, "a list's index")?.node), inner))
    }

    /// The new value of a whole variable, which keeps its type.
    fn replacing(&mut self, current: Value, value: Value) -> Option<Value> {
        if self.is_open(current) {
            self.convert(current, value.value_type);
        }
        let Operator::Variable(variable) = *self.operator_of(current) else { return None };
        let declared = self.program.variables[variable.index()].span;
        let problem = TypeProblem::ChangesType { declared, kept: current.value_type, found: value.value_type };
        self.convert(value, current.value_type).or_else(|| self.fail(value.span, problem))
    }

    /// `value[p] = V`, which is a step with one rule.
    fn write_cell(&mut self, update: &'a Update<'a>) -> Option<StatementKind> {
        let (indices, target) = &update.path[0];
        let indices = self.each(indices, Self::expression);
        let value = self.written_value(&update.value);
        let coordinates = self.coordinates(&indices?, "an index", Span::new(update.name.span.end, target.end))?;
        let cells = self.add(Operator::Value, Type::Field, update.name.span);
        let current = self.indexed(cells, &coordinates, *target)?;
        if update.path.len() > 1 {
            return self.mismatch(
                current,
                "setting an item",
                Wanted::Described("a list, a point, a field or a region"),
            );
        }
        let mut value = self.fit(value?, Type::Number, "a cell's value")?;
        match update.operator {
            Some(operator) => value = self.arithmetic(operator, current, value, update.span),
            None => self.refuse_outside_legend(value),
        }
        self.rule_spans.push(update.span);
        let region = self.add(Operator::At(nodes(&coordinates)), Type::Region, *target);
        let value = self.spread(value);
        Some(StatementKind::Step(vec![ir::Rule {
            region: self.root(region),
            has_condition: false,
            value: self.root(value),
        }]))
    }
}
