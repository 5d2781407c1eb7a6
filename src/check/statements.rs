//! Blocks, variables, branches and printing.

use super::builtins;
use super::checker::{Checker, with_stack};
use super::names::Meaning;
use super::symbols::{Namespace, Symbol};
use super::world::{World, shape_word};
use crate::diagnostics::{NameProblem, Role, SyntaxProblem, TypeProblem, Wanted, WorldProblem};
use crate::ir::{self, Type};
use crate::limits::MAX_CHAIN;
use crate::span::Span;
use crate::syntax::tree::{Block, Expression, Name, Statement, StatementKind};

impl<'a> Checker<'a> {
    pub fn block(&mut self, block: &'a Block<'a>) -> Vec<ir::Statement> {
        let outer_end = std::mem::replace(&mut self.block_end, block.span.end);
        let outer_world = self.world;
        let mut lowered = Vec::with_capacity(block.statements.len());
        let mut rest = block.statements.as_slice();
        while let Some((statement, after)) = rest.split_first().filter(|(first, _)| self.spend(first.span).is_some()) {
            rest = after;
            if let StatementKind::Grid(grid) = &statement.kind {
                // A statement that does not parse may be a declaration too.
                let is_broken = |next: &Statement<'_>| matches!(next.kind, StatementKind::Broken(_));
                let shape;
                (shape, rest) =
                    rest.split_at(rest.iter().take_while(|next| shape_word(next).is_some() || is_broken(next)).count());
                self.grid(grid, statement.span, shape, &mut lowered);
                shape.iter().filter(|next| is_broken(next)).for_each(|broken| drop(self.statement(broken)));
            } else {
                lowered.extend(with_stack(|| self.statement(statement)));
            }
        }
        if std::mem::discriminant(&self.world) != std::mem::discriminant(&outer_world) {
            self.enter(outer_world);
        }
        self.block_end = outer_end;
        lowered
    }

    fn statement(&mut self, statement: &'a Statement<'a>) -> Option<ir::Statement> {
        let mut span = statement.span;
        let kind = match &statement.kind {
            StatementKind::Read(targets) => self.read(targets, span),
            StatementKind::Require { condition, message } => {
                let message =
                    message.as_ref().and_then(|message| self.root_as(message, Type::Text, "the message of `require`"));
                ir::StatementKind::Require { condition: self.root_as(condition, Type::Truth, "require")?, message }
            }
            StatementKind::Change(change) => {
                span = change.head;
                self.change(change, statement.span)?
            }
            StatementKind::Slide { region, offset, through } => self.slide(region, offset, through, span)?,
            StatementKind::Tile(counts) => self.tile(counts, span)?,
            StatementKind::Let { name, value } => self.declare_variable(*name, value, span)?,
            StatementKind::Assign { name, index, value } => self.assign(*name, index.as_ref(), value)?,
            StatementKind::Definition(definition) => {
                self.define(definition, span.end);
                return None;
            }
            StatementKind::For { head, body } => {
                span = head.span;
                let items = self.items(head);
                let symbol = self.declare(head.name, Role::LoopVariable, body.span, Meaning::Unknown);
                let variable = self.bind(symbol, items.and_then(|items| items.value_type.item()), false);
                let body = self.loop_body(body);
                ir::StatementKind::For { variable: variable?, items: self.root(items?), body }
            }
            StatementKind::If { arms, otherwise } => return self.branch(arms, otherwise.as_ref(), span),
            StatementKind::Break if self.loops == 0 => return self.fail(span, NameProblem::BreakOutsideLoop),
            StatementKind::Break => ir::StatementKind::Break,
            StatementKind::Print(values) => {
                ir::StatementKind::Print(self.each(values, |checker, value| checker.printed(value, values.len()))?)
            }
            StatementKind::Broken(broken) => {
                broken.names.iter().for_each(|&name| self.declare_unknown(name, span.start));
                if broken.may_be_grid && matches!(self.world, World::Absent) {
                    self.enter(World::Assumed);
                }
                // It may be a loop, so `break` is allowed.
                let loops = self.loops;
                self.loops = loops.max(1);
                broken.blocks.iter().for_each(|block| drop(self.block(block)));
                self.loops = loops;
                return None;
            }
            StatementKind::Grid(_)
            | StatementKind::Neighbors { .. }
            | StatementKind::Outside { .. }
            | StatementKind::Wrap(_) => {
                return self.misplaced_shape(statement);
            }
        };
        Some(ir::Statement { kind, span })
    }

    fn misplaced_shape(&mut self, statement: &'a Statement<'a>) -> Option<ir::Statement> {
        if let StatementKind::Neighbors { name: Some(name), .. } = statement.kind {
            self.declare_unknown(name, statement.span.end);
        }
        if matches!(self.world, World::Assumed) {
            return None;
        }
        self.fail(statement.span, WorldProblem::MisplacedShape { word: shape_word(statement)? })
    }

    fn declare_variable(&mut self, name: Name<'a>, value: &'a Expression<'a>, span: Span) -> Option<ir::StatementKind> {
        let value = self.expression(value).and_then(|value| match self.list_items.get(&name.span.start) {
            _ if value.value_type == Type::Picture => self.fail(value.span, TypeProblem::NotStorable(Type::Picture)),
            Some(&item) => self.settle(value, item).or(Some(value)),
            None => Some(value),
        });
        let symbol = self.declare(name, Role::Variable, self.rest_of_block(span.end), Meaning::Unknown);
        let is_open = self.is_open(value?) && !self.list_items.contains_key(&name.span.start);
        let variable = self.bind(symbol, Some(value?.value_type), is_open)?;
        Some(ir::StatementKind::Let { variable, value: self.root(value?) })
    }

    fn assign(
        &mut self,
        name: Name<'a>,
        index: Option<&'a Expression<'a>>,
        value: &'a Expression<'a>,
    ) -> Option<ir::StatementKind> {
        let symbol = self.symbols.find(Namespace::Value, name.text, name.span.start);
        if symbol.is_none() {
            if builtins::find(Namespace::Value, name.text).is_some() {
                self.problems.report(name.span, NameProblem::NotAssignable(None));
            } else if index.is_some() {
                self.unknown::<()>(Namespace::Value, name);
            } else {
                self.unknown_assigned(name);
            }
        }
        let (index, value) = (index.map(|index| self.expression(index)), self.expression(value));
        let symbol = symbol?;
        self.symbols.all[symbol].assignments.push(name.span);
        let Symbol { role, span: declared, scope, .. } = self.symbols.all[symbol];
        if !matches!(role, Role::Variable | Role::Input | Role::Unknown) {
            return self.fail(name.span, NameProblem::NotAssignable(Some((declared, role))));
        }
        let Meaning::Variable { variable, .. } = self.meanings[symbol] else { return None };
        let (current, value) = (self.value_of(symbol, name.span)?, value?);
        let holds_cells = current.value_type.item().is_some_and(Type::is_cellwise);
        if holds_cells && matches!(self.world, World::Live(grid) if grid.block_end < scope.end) {
            return self.fail(name.span, WorldProblem::OutlivesGrid { declared });
        }
        let Some(index) = index else {
            if self.is_open(current) {
                self.convert(current, value.value_type);
            }
            let (kept, found) = (current.value_type, value.value_type);
            let value = self
                .convert(value, kept)
                .or_else(|| self.fail(value.span, TypeProblem::ChangesType { declared, kept, found }))?;
            return Some(ir::StatementKind::Assign { variable, value: self.root(value) });
        };
        let item = current
            .value_type
            .item()
            .or_else(|| self.mismatch(current, "setting an item", Wanted::Described("a list")))?;
        if let Some(list) = value.value_type.listed() {
            self.convert(current, list);
        }
        let index = self.fit(index?, Type::Number, "a list's index")?;
        let value = self.fit(value, item, "an item of this list")?;
        Some(ir::StatementKind::SetItem { variable, index: index.node, value: self.root(value) })
    }

    /// Each `else if` nests in the one before it.
    fn branch(
        &mut self,
        arms: &'a [(Expression<'a>, Block<'a>)],
        otherwise: Option<&'a Block<'a>>,
        span: Span,
    ) -> Option<ir::Statement> {
        self.statement_depth += arms.len();
        if self.statement_depth > MAX_CHAIN {
            self.problems.give_up(span, SyntaxProblem::ChainTooLong);
        }
        let lowered = self.each(arms, |checker, (condition, then)| {
            let (test, then) = (checker.root_as(condition, Type::Truth, "if"), checker.block(then));
            Some((test?, then, condition.span))
        });
        let otherwise = otherwise.map(|otherwise| self.block(otherwise)).unwrap_or_default();
        self.statement_depth -= arms.len();
        let mut nested = lowered?.into_iter().rfold(otherwise, |otherwise, (condition, then, span)| {
            vec![ir::Statement { kind: ir::StatementKind::If { condition, then, otherwise }, span }]
        });
        nested.pop().map(|first| ir::Statement { span: Span::new(span.start, first.span.end), ..first })
    }

    fn printed(&mut self, expression: &'a Expression<'a>, count: usize) -> Option<ir::NodeId> {
        let value = self.expression(expression)?;
        match value.value_type {
            Type::Field | Type::Region | Type::Picture if count == 1 => Some(self.root(value)),
            found @ (Type::Field | Type::Region | Type::Picture) => {
                self.fail(value.span, TypeProblem::PrintedWithOthers(found))
            }
            _ => self.inline(value).map(|value| value.node),
        }
    }
}
