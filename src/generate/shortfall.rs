//! Expressions for how far a condition is from holding: 0 if it does, and more the more has to change.

use crate::ir::{Graph, Item, NodeId, Operator, Reduction, Type};
use crate::number::Arithmetic;
use crate::span::Span;

/// Numbers are brought within this before they are subtracted, so that neither `inf` nor a sum of many can be a fault.
const FAR: i64 = 1 << 36;
/// The levels of a condition that are looked into. Definitions can share their parts, and so double at each.
const MOST_DEPTH: u32 = 8;

pub struct Shortfalls<'a> {
    pub graph: &'a mut Graph,
    pub span: Span,
}

/// A condition, and the truth that it should have.
#[derive(Clone, Copy)]
struct Goal {
    condition: NodeId,
    truth: bool,
    depth: u32,
}

impl Goal {
    fn of_part(self, condition: NodeId) -> Self {
        Self { condition, depth: self.depth + 1, ..self }
    }
}

impl Shortfalls<'_> {
    pub fn of(&mut self, condition: NodeId) -> NodeId {
        self.amount(Goal { condition, truth: true, depth: 0 })
    }

    /// For a condition on every item of a list builder, the list of their shortfalls.
    pub fn of_each_item(&mut self, condition: NodeId) -> Option<NodeId> {
        self.item_amounts(Goal { condition, truth: true, depth: 0 })
    }

    fn amount(&mut self, goal: Goal) -> NodeId {
        let zero = self.number(0);
        let one = self.number(1);
        let unmet = match self.distance(goal) {
            Some(distance) => self.arithmetic(Arithmetic::Max, distance, one),
            None => one,
        };
        self.choose(goal, zero, unmet)
    }

    /// A measure that is worked out only if the goal is not met. It keeps the condition's guards.
    fn distance(&mut self, goal: Goal) -> Option<NodeId> {
        if goal.depth > MOST_DEPTH {
            return None;
        }
        let is_number = |node: NodeId| self.graph[node].value_type == Type::Number;
        match (self.graph[goal.condition].operator.clone(), goal.truth) {
            (Operator::Not(inner), truth) => self.distance(Goal { truth: !truth, ..goal.of_part(inner) }),
            (Operator::Compare { left, right, .. }, _) if is_number(left) && is_number(right) => {
                let left = self.within_reach(left);
                let right = self.within_reach(right);
                let difference = self.arithmetic(Arithmetic::Subtract, left, right);
                Some(self.graph.add(Operator::Abs(difference), Type::Number, self.span))
            }
            // Both sides are needed. Meeting the first is always progress, whatever the second then turns out to be.
            (Operator::And { left, right }, true) | (Operator::Or { left, right }, false) => {
                let far = self.number(2 * FAR);
                let first = self.amount(goal.of_part(left));
                let first = self.arithmetic(Arithmetic::Add, first, far);
                let second = self.amount(goal.of_part(right));
                Some(self.choose(goal.of_part(left), second, first))
            }
            (Operator::Or { left, right }, true) | (Operator::And { left, right }, false) => {
                let first = self.amount(goal.of_part(left));
                let second = self.amount(goal.of_part(right));
                Some(self.arithmetic(Arithmetic::Min, first, second))
            }
            (Operator::ReduceCells { reduction: Reduction::Any, operand, within }, false) => {
                Some(self.count_cells(operand, within))
            }
            (Operator::ReduceCells { reduction: Reduction::All, operand, within }, true) => {
                let offending = self.graph.add(Operator::Not(operand), Type::Region, self.span);
                Some(self.count_cells(offending, within))
            }
            _ => {
                let list = self.item_amounts(goal)?;
                Some(self.graph.add(Operator::ReduceList { reduction: Reduction::Sum, list }, Type::Number, self.span))
            }
        }
    }

    fn item_amounts(&mut self, goal: Goal) -> Option<NodeId> {
        match (&self.graph[goal.condition].operator, goal.truth) {
            _ if goal.depth > MOST_DEPTH => None,
            (&Operator::Not(inner), truth) => self.item_amounts(Goal { truth: !truth, ..goal.of_part(inner) }),
            (&Operator::ReduceList { reduction: Reduction::All, list }, true)
            | (&Operator::ReduceList { reduction: Reduction::Any, list }, false) => self.rebuilt(list, goal),
            _ => None,
        }
    }

    /// The list builder with each item's shortfall in place of the item.
    fn rebuilt(&mut self, list: NodeId, goal: Goal) -> Option<NodeId> {
        let operator = match self.graph[list].operator.clone() {
            Operator::Each { variable, items, body } => {
                Operator::Each { variable, items, body: self.rebuilt(body, goal)? }
            }
            Operator::If { condition, then, otherwise } => {
                Operator::If { condition, then: self.rebuilt(then, goal)?, otherwise: self.rebuilt(otherwise, goal)? }
            }
            Operator::List(items) if items.iter().all(|&item| self.graph[item].value_type == Type::Truth) => {
                Operator::List(items.into_iter().map(|item| self.amount(goal.of_part(item))).collect())
            }
            _ => return None,
        };
        Some(self.graph.add(operator, Type::List(Item::NUMBER), self.span))
    }

    fn choose(&mut self, goal: Goal, met: NodeId, unmet: NodeId) -> NodeId {
        let (then, otherwise) = if goal.truth { (met, unmet) } else { (unmet, met) };
        self.graph.add(Operator::If { condition: goal.condition, then, otherwise }, Type::Number, self.span)
    }

    fn count_cells(&mut self, operand: NodeId, within: Option<NodeId>) -> NodeId {
        self.graph.add(Operator::ReduceCells { reduction: Reduction::Count, operand, within }, Type::Number, self.span)
    }

    fn within_reach(&mut self, number: NodeId) -> NodeId {
        let least = self.number(-FAR);
        let most = self.number(FAR);
        let lowered = self.arithmetic(Arithmetic::Min, number, most);
        self.arithmetic(Arithmetic::Max, lowered, least)
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: NodeId, right: NodeId) -> NodeId {
        self.graph.add(Operator::Arithmetic { operator, left, right }, Type::Number, self.span)
    }

    fn number(&mut self, number: i64) -> NodeId {
        self.graph.add(Operator::Number(number), Type::Number, self.span)
    }
}
