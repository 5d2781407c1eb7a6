//! A cell compared with the number 1 where it can only hold the character `'1'`, or the other way round.

use super::Linter;
use crate::diagnostics::Lint;
use crate::grid::Format;
use crate::ir::{Node, NodeId, Operator, Statement, StatementKind};
use crate::number::Arithmetic;

impl Linter<'_, '_> {
    pub(super) fn mistaken_digits(&mut self, statements: &[&Statement]) {
        let Some(legend) = &self.program.legend else { return };
        let holds_characters = legend.format == Format::Chars;
        // A program that puts the other sort of value into its cells may well look for it.
        let keeps_sort = |value: NodeId| {
            if holds_characters {
                self.stays_character(value)
            } else {
                !self.source[self.node(value).span.range()].contains('\'')
            }
        };
        if !written_values(statements).into_iter().all(keeps_sort) {
            return;
        }
        for node in &self.program.graph.nodes {
            let Operator::Compare { left, right, .. } = node.operator else { continue };
            let (left, right) = (self.node(left), self.node(right));
            for (cell, literal) in [(left, right), (right, left)] {
                let lint = match (self.source[literal.span.range()].as_bytes(), holds_characters) {
                    _ if !self.reads_cell(cell) => continue,
                    (&[digit @ b'0'..=b'9'], true) => Lint::DigitOnChars { digit: digit.into() },
                    (&[b'\'', digit @ b'0'..=b'9', b'\''], false) => Lint::CharacterOnDigits { digit: digit.into() },
                    _ => continue,
                };
                self.problems.report(literal.span, lint);
            }
        }
    }

    /// Whether all that the program writes into its cells is characters.
    pub(super) fn keeps_characters(&self, statements: &[&Statement]) -> bool {
        written_values(statements).into_iter().all(|value| self.stays_character(value))
    }

    fn stays_character(&self, value: NodeId) -> bool {
        let is_character = |node: NodeId| matches!(self.node(node).operator, Operator::Number(10..));
        let operator = &self.node(value).operator;
        let keeps_large = matches!(
            operator,
            Operator::Spread(_) | Operator::If { .. } | Operator::Arithmetic { operator: Arithmetic::Add, .. }
        );
        is_character(value) || keeps_large && operator.operands().iter().any(|&part| is_character(part))
    }

    fn reads_cell(&self, node: &Node) -> bool {
        match node.operator {
            Operator::Next(layer) | Operator::Peek { operand: layer, .. } | Operator::AtCell { layer, .. } => {
                self.node(layer).operator == Operator::Value
            }
            _ => node.operator == Operator::Value,
        }
    }
}

/// Whatever the program itself puts into cells.
fn written_values(statements: &[&Statement]) -> Vec<NodeId> {
    let mut written = Vec::new();
    for statement in statements {
        match &statement.kind {
            StatementKind::Grid(grid) => {
                written.extend(grid.filled.into_iter().chain(grid.outside.map(|outside| outside.value)))
            }
            StatementKind::Step(rules) => written.extend(rules.iter().map(|rule| rule.value)),
            _ => {}
        }
    }
    written
}
