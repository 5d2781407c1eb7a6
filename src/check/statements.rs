//! Blocks, branches and printing.

use super::checker::{Checker, with_stack};
use super::enclosures::Enclosure;
use super::world::{World, shape_word};
use crate::diagnostics::{SyntaxProblem, TypeProblem, WorldProblem};
use crate::ir::{self, Type};
use crate::limits::MAX_CHAIN;
use crate::span::Span;
use crate::syntax::tree::{Block, Expression, Statement, StatementKind};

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
                shape
                    .iter()
                    .filter(|next| is_broken(next))
                    .for_each(|broken| drop(self.statement(broken, &mut lowered)));
            } else {
                let last = with_stack(|| self.statement(statement, &mut lowered));
                lowered.extend(last);
            }
        }
        if std::mem::discriminant(&self.world) != std::mem::discriminant(&outer_world) {
            self.enter(outer_world);
        }
        self.block_end = outer_end;
        lowered
    }

    /// What takes several statements of the checked program adds them to `lowered` itself.
    fn statement(&mut self, statement: &'a Statement<'a>, lowered: &mut Vec<ir::Statement>) -> Option<ir::Statement> {
        let mut span = statement.span;
        let kind = match &statement.kind {
            StatementKind::Read { targets, pattern } => self.read(targets, pattern.as_deref(), span),
            StatementKind::Require { condition, message } => {
                self.refuse_in_search("require", span);
                let message =
                    message.as_ref().and_then(|message| self.root_as(message, Type::Text, "the message of `require`"));
                ir::StatementKind::Require { condition: self.root_as(condition, Type::Truth, "require")?, message }
            }
            StatementKind::Change(change) => {
                span = change.head;
                self.change(change, statement.span)?
            }
            StatementKind::Slide { region, offset, through } => self.slide(region, offset, through, span)?,
            StatementKind::Reshape(reshaping) => self.reshape(reshaping, span)?,
            StatementKind::Suppose(body) => {
                span.end = span.start + "suppose".len();
                self.suppose(body, span)?
            }
            StatementKind::Let { names, value } => {
                self.declare_variables(names, value, span, lowered);
                return None;
            }
            StatementKind::Unpack { names, value } => {
                self.unpack(names, value, span, lowered);
                return None;
            }
            StatementKind::Parameter { name, value } => self.parameter(*name, value, span)?,
            StatementKind::Solve { name, value } => self.solve(*name, value, span)?,
            StatementKind::Update(update) => self.update(update)?,
            StatementKind::Go(go) => return self.go(go, span),
            StatementKind::Definition(definition) => {
                self.define(definition, span.end);
                return None;
            }
            StatementKind::For { head, body } => {
                span = head.span;
                let items = self.items(&head.items);
                let variable = self.loop_variable(head, items, &[body.span]);
                let body = self.enclosed(Enclosure::Loop, span, body);
                ir::StatementKind::For { variable: variable?, items: self.root(items?), body }
            }
            StatementKind::If { arms, otherwise } => return self.branch(arms, otherwise.as_ref(), span),
            StatementKind::Break => self.require_loop(span).map(|()| ir::StatementKind::Break)?,
            StatementKind::Continue => self.require_loop(span).map(|()| ir::StatementKind::Continue)?,
            StatementKind::Print(values) => {
                self.refuse_in_search("print", span);
                ir::StatementKind::Print(self.each(values, |checker, value| checker.printed(value, values.len()))?)
            }
            StatementKind::Broken(broken) => {
                broken.names.iter().for_each(|&name| self.declare_unknown(name, span.start));
                if broken.may_be_grid && matches!(self.world, World::Absent) {
                    self.enter(World::Assumed);
                }
                broken.blocks.iter().for_each(|block| drop(self.enclosed(Enclosure::Unknown, span, block)));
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
        let found = value.value_type;
        let takes_lines =
            matches!(found, Type::Field | Type::Region | Type::Picture) || found.depth() > 1 && !found.holds_cells();
        if !takes_lines {
            return self.inline(value).map(|value| value.node);
        }
        if count > 1 {
            return self.fail(value.span, TypeProblem::PrintedWithOthers(found));
        }
        Some(self.root(value))
    }
}
