//! `solve`, and where its name may stand in its own expression.

use super::checker::{Checker, Value};
use super::names::Meaning;
use super::symbols::SymbolId;
use crate::diagnostics::{Role, StateProblem, Wanted};
use crate::ir::{NodeId, Operator, StatementKind, Type, VariableId};
use crate::span::Span;
use crate::syntax::tree::{Expression, Name};

/// A use, below some node, of the name that is being solved for.
#[derive(Clone, Copy)]
pub struct SelfUse {
    name: NodeId,
    /// Whether it is read in another cell.
    is_shifted: bool,
}

impl<'a> Checker<'a> {
    pub fn solve(&mut self, name: Name<'a>, value: &'a Expression<'a>, span: Span) -> Option<StatementKind> {
        let symbol = self.declare(name, Role::Variable, self.rest_of_block(value.span.start), Meaning::Unknown);
        self.live(span)?;
        // Its type is whichever one makes sense, so a field is tried first.
        let before = self.problems.clone();
        let as_field = self.solve_as(symbol, Type::Field, value);
        if let Some((variable, value)) = as_field.filter(|(_, value)| value.is_numeric()) {
            return self.solved(variable, value);
        }
        let field_problems = std::mem::replace(&mut self.problems, before);
        // A definition that failed must fail again, since its error has been forgotten.
        self.expansions.clear();
        match self.solve_as(symbol, Type::Region, value) {
            Some((variable, value)) if value.is_logical() => return self.solved(variable, value),
            Some((_, value)) => self.mismatch::<()>(value, "solve", Wanted::Described("a field or a region")),
            None if as_field.is_none() && field_problems.count() <= self.problems.count() => {
                self.problems = field_problems;
                None
            }
            None => None,
        };
        self.meanings[symbol] = Meaning::Unknown;
        None
    }

    fn solve_as(
        &mut self,
        symbol: SymbolId,
        value_type: Type,
        value: &'a Expression<'a>,
    ) -> Option<(VariableId, Value)> {
        let variable = self.bind(symbol, Some(value_type), false)?;
        let outer = self.solving.replace(variable);
        let value = self.expression(value);
        self.solving = outer;
        Some((variable, value?))
    }

    fn solved(&mut self, variable: VariableId, value: Value) -> Option<StatementKind> {
        if let Some(SelfUse { name, is_shifted: false }) = self.facts[value.node.index()].self_use {
            return self.fail(self.program.graph[name].span, StateProblem::OwnCell);
        }
        let value = self.spread(value);
        Some(StatementKind::Solve { variable, value: self.root(value) })
    }

    /// For a node that is about to be added.
    pub fn self_use(&mut self, operator: &Operator, span: Span) -> Option<SelfUse> {
        if *operator == Operator::Variable(self.solving?) {
            return Some(SelfUse { name: NodeId(self.facts.len() as u32), is_shifted: false });
        }
        let reads_other_cells = matches!(
            operator,
            Operator::Peek { .. }
                | Operator::PeekBy { .. }
                | Operator::Gather { .. }
                | Operator::Neighbors { .. }
                | Operator::NeighborsExtreme { .. }
        );
        let is_lookup = matches!(operator, Operator::Lookup { .. } | Operator::FindEach { .. });
        let mut found: Option<SelfUse> = None;
        for (position, operand) in operator.operands().into_iter().enumerate() {
            let Some(below) = self.facts[operand.index()].self_use else { continue };
            if reads_other_cells && position == 0 {
                found = Some(SelfUse { is_shifted: true, ..below });
            } else if operator.is_pointwise() || is_lookup && position == 1 {
                found = found.filter(|found| !found.is_shifted).or(Some(below));
            } else if matches!(operator, Operator::Each { .. } | Operator::List(_)) {
                self.problems.report(self.program.graph[below.name].span, StateProblem::SolvedInBuilder { user: span });
            } else {
                self.problems
                    .report(self.program.graph[below.name].span, StateProblem::SolvedOutOfPlace { user: span });
            }
        }
        found
    }
}
