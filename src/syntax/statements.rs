//! Statements from the parser's pairs.

use super::parts::{Pair, Parts, Rule, TreeBuilder};
use super::tree::{
    self, Axis, Block, CellValue, Change, ChangeBody, Definition, Expression, Grid, Kind, Reshaping, Schedule,
    Statement, StatementKind,
};
use crate::grid::Format;
use crate::ir::Form;
use crate::span::Span;

impl<'a> TreeBuilder<'a, '_, '_> {
    pub fn statements(&mut self, parts: Parts<'_>) -> Vec<Statement<'a>> {
        parts.map(|pair| self.statement(pair)).collect()
    }

    pub fn block(&mut self, pair: Pair<'_>) -> Block<'a> {
        Block { span: self.span(&pair), statements: self.statements(Parts::of(pair)) }
    }

    pub fn statement(&mut self, pair: Pair<'_>) -> Statement<'a> {
        let (span, rule) = (self.span(&pair), pair.as_rule());
        if rule == Rule::update {
            return Statement { kind: StatementKind::Update(self.update(pair)), span };
        }
        let mut parts = Parts::of(pair);
        let kind = match rule {
            Rule::read => self.read(parts),
            Rule::require => {
                StatementKind::Require { condition: self.next(&mut parts), message: self.next_if_any(&mut parts) }
            }
            Rule::grid => StatementKind::Grid(self.grid(parts)),
            Rule::neighbors_declaration => StatementKind::Neighbors {
                name: parts.optional(Rule::name).map(|pair| self.name(&pair)),
                neighborhood: self.neighborhood(parts.required()),
            },
            Rule::outside => StatementKind::Outside {
                value: self.next(&mut parts),
                is_growing: parts.optional(Rule::growing).is_some(),
                padding: self.next_if_any(&mut parts),
            },
            Rule::wrap => StatementKind::Wrap(parts.map(|pair| self.axis(pair)).collect()),
            Rule::change => StatementKind::Change(self.change(parts, span)),
            Rule::slide => StatementKind::Slide {
                region: self.next(&mut parts),
                offset: self.next(&mut parts),
                through: self.next(&mut parts),
            },
            Rule::tile => StatementKind::Reshape(Reshaping::Tile(self.expressions(parts))),
            Rule::stretch => StatementKind::Reshape(Reshaping::Stretch(self.expressions(parts))),
            Rule::rotate if parts.required().as_str() == "left" => StatementKind::Reshape(Reshaping::RotateLeft),
            Rule::rotate => StatementKind::Reshape(Reshaping::RotateRight),
            Rule::transpose => StatementKind::Reshape(Reshaping::Transpose),
            Rule::flip => StatementKind::Reshape(Reshaping::Flip(parts.map(|pair| self.axis(pair)).collect())),
            Rule::suppose => StatementKind::Suppose(self.block(parts.required())),
            Rule::variable => StatementKind::Let { names: self.names(&mut parts), value: self.next(&mut parts) },
            Rule::unpacking => StatementKind::Unpack { names: self.names(&mut parts), value: self.next(&mut parts) },
            Rule::parameter => {
                StatementKind::Parameter { name: self.name(&parts.required()), value: self.next(&mut parts) }
            }
            Rule::solve => StatementKind::Solve { name: self.name(&parts.required()), value: self.next(&mut parts) },
            Rule::go => StatementKind::Go(self.go(parts)),
            Rule::continue_statement => StatementKind::Continue,
            Rule::definition => {
                let mut signature = Parts::of(parts.required());
                let name = self.name(&signature.required());
                let parameters = signature.flat_map(Parts::of).map(|pair| self.name(&pair)).collect();
                StatementKind::Definition(Definition { name, parameters, body: self.next(&mut parts) })
            }
            Rule::for_loop => {
                StatementKind::For { head: self.for_clause(parts.required()), body: self.block(parts.required()) }
            }
            Rule::if_statement => self.if_statement(parts),
            Rule::break_statement => StatementKind::Break,
            Rule::print => StatementKind::Print(self.expressions(parts)),
            _ => unreachable!("{rule:?} is not a statement"),
        };
        Statement { kind, span }
    }

    fn if_statement(&mut self, mut parts: Parts<'_>) -> StatementKind<'a> {
        let mut arms = Vec::new();
        loop {
            let otherwise = parts.optional(Rule::block).map(|pair| self.block(pair));
            match self.next_if_any(&mut parts) {
                Some(condition) => arms.push((condition, self.block(parts.required()))),
                None => return StatementKind::If { arms, otherwise },
            }
        }
    }

    /// `None` for `?`.
    pub fn size(&mut self, pair: Pair<'_>) -> (Option<Expression<'a>>, Span) {
        let span = self.span(&pair);
        ((pair.as_rule() != Rule::unknown_size).then(|| self.expression(pair)), span)
    }

    fn grid(&mut self, mut parts: Parts<'_>) -> Grid<'a> {
        let sizes = Parts::of(parts.required()).map(|pair| self.size(pair)).collect();
        let format = parts.optional(Rule::format).map(|pair| match pair.as_str() {
            "chars" => (Format::Chars, self.span(&pair)),
            "digits" => (Format::Digits, self.span(&pair)),
            _ => (Format::Numbers, self.span(&pair)),
        });
        let kinds = parts.optional(Rule::legend).into_iter().flat_map(Parts::of).map(|pair| self.kind(pair)).collect();
        let filled = parts.optional(Rule::filled).map(|pair| self.only_part(pair));
        let form = parts.optional(Rule::form).map(|pair| {
            let form = match pair.as_str() {
                "list" => Form::List,
                "rle" => Form::Rle,
                "cells" => Form::Cells,
                "image" => Form::Image,
                _ => Form::Npy,
            };
            (form, self.span(&pair))
        });
        Grid { sizes, format, kinds, filled, form, until_blank: parts.next().map(|pair| self.span(&pair)) }
    }

    fn kind(&mut self, pair: Pair<'_>) -> Kind<'a> {
        let mut parts = Parts::of(pair);
        let name = self.name(&parts.required());
        let values = parts.map(Parts::of).map(|mut ends| {
            let first = self.cell_value(&ends.required());
            (first, ends.next().map_or(first, |last| self.cell_value(&last)))
        });
        Kind { name, values: values.collect() }
    }

    fn cell_value(&mut self, pair: &Pair<'_>) -> CellValue {
        let is_character = pair.as_rule() == Rule::character;
        let number = if is_character { super::literals::character(pair.as_str()) as i64 } else { self.number(pair) };
        CellValue { number, is_character, span: self.span(pair) }
    }

    fn axis(&mut self, pair: Pair<'_>) -> Axis<'a> {
        let axis = Parts::of(pair).required();
        if axis.as_rule() == Rule::axis_name {
            Axis::Named(self.name(&axis))
        } else {
            Axis::Numbered(self.expression(axis))
        }
    }

    fn change(&mut self, mut parts: Parts<'_>, span: Span) -> Change<'a> {
        let history = parts.optional(Rule::name).map(|pair| self.name(&pair));
        let statement = parts.required();
        let is_erosion = statement.as_rule() == Rule::erosion;
        let mut parts = Parts::of(statement);
        let mut body = is_erosion.then(|| ChangeBody::Erode {
            from: self.name(&parts.required()),
            to: self.name(&parts.required()),
            condition: self.next(&mut parts),
        });
        let (mut schedule, mut head) = (None, span);
        for pair in parts {
            if matches!(pair.as_rule(), Rule::rules | Rule::block) {
                head.end = head.start + self.source[head.start..self.span(&pair).start].trim_end().len();
            }
            match pair.as_rule() {
                Rule::until_stable => schedule = Some(Schedule::UntilStable),
                Rule::until_repeated => schedule = Some(Schedule::UntilRepeated),
                Rule::until => schedule = Some(Schedule::Until(self.only_part(pair))),
                Rule::times => schedule = Some(Schedule::Times(self.only_part(pair))),
                Rule::rules => body = Some(ChangeBody::Step(Parts::of(pair).map(|pair| self.rule(pair)).collect())),
                _ => body = Some(ChangeBody::Repeat(self.block(pair))),
            }
        }
        Change { history, schedule, body: body.expect("the grammar requires a body"), head }
    }

    pub fn rule(&mut self, pair: Pair<'_>) -> tree::Rule<'a> {
        let parts = &mut Parts::of(pair);
        tree::Rule { region: self.next(parts), value: self.next(parts), condition: self.next_if_any(parts) }
    }
}
