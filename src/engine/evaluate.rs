//! Evaluating a node: through the cache, and on to the code for its operator.

use super::value::Value;
use super::{Engine, Outcome, placed};
use crate::budget;
use crate::diagnostics::Fault;
use crate::grid::{Axes, Layer};
use crate::ir::{Node, NodeId, Operator, Type};
use crate::number::{Arithmetic, Comparison, INF};
use crate::plan::{is_fused, operator_name};
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn value(&mut self, id: NodeId) -> Outcome<Value> {
        let (plan, node) = (self.plan, &self.plan.graph[id]);
        if let Operator::Variable(variable) = node.operator {
            return Ok(self.variables[variable.index()].clone());
        }
        let facts = &plan.facts[id.index()];
        if facts.kept
            && let Some(value) = self.cache.current(id, &facts.reads)
        {
            return Ok(value.clone());
        }
        let outcome = match self.profile.as_ref().and_then(|_| operator_name(plan, id)) {
            Some(name) => self.measured(name, node.span, |engine| engine.compute(id, node)),
            None => self.compute(id, node),
        };
        let value = outcome.map_err(|error| placed(error, node.span))?;
        if self.observer.is_some() {
            self.observed_node(id)?;
        }
        // Keeping a layer that is really the grid's or a variable's would make each change to that one a copy.
        let is_alias = matches!(&value, Value::Layer(layer) if layer.is_borrowed() && node.operator != Operator::Flood);
        if facts.kept && !is_alias {
            self.cache.keep(id, value.clone());
        }
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn number(&mut self, id: NodeId) -> Outcome<i64> {
        let node = &self.plan.graph[id];
        match node.operator {
            Operator::Number(number) => Ok(number),
            Operator::Variable(variable) => Ok(self.variables[variable.index()].number()),
            _ if self.plan.facts[id.index()].kept => self.number_of_value(id),
            _ => self.scalar(id, node),
        }
    }

    pub(super) fn truth(&mut self, id: NodeId) -> Outcome<bool> {
        Ok(self.number(id)? != 0)
    }

    pub(super) fn layer(&mut self, id: NodeId) -> Outcome<Layer> {
        Ok(self.value(id)?.into_layer())
    }

    pub(super) fn numbers(&mut self, ids: &[NodeId]) -> Outcome<Axes<i64>> {
        ids.iter().map(|&id| self.number(id)).collect()
    }

    /// A number that must be finite and, if `least` is given, no less than that. `what` names it in a fault.
    pub(super) fn amount(&mut self, id: NodeId, what: &'static str, least: Option<i64>, span: Span) -> Outcome<i64> {
        let value = self.number(id)?;
        if value == INF || least.is_some_and(|least| value < least) {
            return Err(Fault::BadAmount { what, value, least }.at(span));
        }
        Ok(value)
    }

    pub(super) fn axis(&mut self, id: NodeId, span: Span) -> Outcome<usize> {
        let (axis, dimensions) = (self.number(id)?, self.world.shape.dimensions());
        usize::try_from(axis)
            .ok()
            .filter(|&axis| axis < dimensions)
            .ok_or_else(|| Fault::NoAxis { axis, dimensions }.at(span))
    }

    fn compute(&mut self, id: NodeId, node: &Node) -> Outcome<Value> {
        use Operator::*;
        let stale = self.cache.entry(id).value.take();
        if is_fused(self.plan, id) {
            return Ok(self.cellwise(id, stale.map(super::Value::into_layer))?.into());
        }
        drop(stale);
        match node.operator {
            If if !matches!(node.value_type, Type::Number | Type::Truth) => {
                let side = if self.truth(node.operands[0])? { 1 } else { 2 };
                self.value(node.operands[side])
            }
            Number(_) | Truth(_) | Eof | Negate | Abs | Arithmetic(_) | Compare(_) | Not | And | Or | If
            | Otherwise | AtCell => self.scalar(id, node).map(super::Value::Number),
            Neighbors | Links | Components | CountComponents | Flood | Search(_) | RoutePart(_) | Perimeter => {
                self.search(id, node)
            }
            Border | Size | At | Box | ReduceCells(_) | Values | First | Bounds | Picture | Union | Label | Paint => {
                self.whole(id, node)
            }
            _ => self.listing(id, node),
        }
    }

    #[inline(never)]
    fn number_of_value(&mut self, id: NodeId) -> Outcome<i64> {
        Ok(self.value(id)?.number())
    }

    /// The operators on numbers and truths, without the detour through a `Value`. The commonest have a function to
    /// themselves, which is quick to enter and leave because it needs so few registers.
    fn scalar(&mut self, id: NodeId, node: &Node) -> Outcome<i64> {
        match (&node.operator, &*node.operands) {
            (&Operator::Arithmetic(operator), &[left, right]) => {
                let (left, right) = (self.number(left)?, self.number(right)?);
                apply(operator, left, right, node)
            }
            (Operator::Item, &[list, index]) if let Operator::Variable(list) = self.plan.graph[list].operator => {
                let index = self.number(index)?;
                let list = self.variables[list.index()].list();
                list.number(index).ok_or_else(|| Fault::NoItem { index, length: list.len() }.at(node.span))
            }
            (Operator::AtCell, &[layer, cell]) => self.at_cell(layer, cell, node.span),
            _ => self.rarer_scalar(id, node),
        }
    }

    #[inline(never)]
    fn rarer_scalar(&mut self, id: NodeId, node: &Node) -> Outcome<i64> {
        Ok(match (&node.operator, &*node.operands) {
            (&Operator::Number(number), _) => number,
            (&Operator::Truth(truth), _) => truth.into(),
            (Operator::Eof, _) => self.source.at_end(node.span)?.into(),
            (Operator::Negate, &[operand]) => apply(Arithmetic::Subtract, 0, self.number(operand)?, node)?,
            (Operator::Abs, &[operand]) => self.number(operand)?.abs(),
            (&Operator::Compare(comparison), &[left, right]) if self.plan.graph[left].value_type == Type::Text => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                budget::spend(left.text().len())?;
                ((left.text() == right.text()) == (comparison == Comparison::Equal)).into()
            }
            (&Operator::Compare(comparison), &[left, right]) => {
                comparison.holds(self.number(left)?, self.number(right)?).into()
            }
            (Operator::Not, &[operand]) => (!self.truth(operand)?).into(),
            (Operator::And, &[left, right]) => (self.truth(left)? && self.truth(right)?).into(),
            (Operator::Or, &[left, right]) => (self.truth(left)? || self.truth(right)?).into(),
            (Operator::If, &[condition, then, otherwise]) => {
                let side = if self.truth(condition)? { then } else { otherwise };
                self.number(side)?
            }
            (Operator::Otherwise, &[value, fallback]) => match self.number(value)? {
                INF => self.number(fallback)?,
                finite => finite,
            },
            _ => self.number_of_value(id)?,
        })
    }
}

#[inline(always)]
fn apply(operator: Arithmetic, left: i64, right: i64, node: &Node) -> Outcome<i64> {
    operator.apply(left, right).map_err(|why| Fault::Arithmetic { operator, left, right, why }.at(node.span))
}
