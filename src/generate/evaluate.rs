//! Works out simple expressions from a half-made input, so that a choice can be judged before it is made.
//!
//! It only guides the search. Whatever it cannot work out is `None`, and the real run has the last word.

use std::cell::Cell;

use super::survey::Survey;
use super::tape::Cells;
use crate::ir::{Node, NodeId, Operator, Program, Reduction};
use crate::number::Arithmetic;

/// The nodes that one evaluation may visit, which bounds its depth too.
const MOST_STEPS: u32 = 400;

/// What has been made up so far.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub program: &'a Program,
    pub survey: &'a Survey,
    pub parameters: &'a [i64],
    /// For each variable, the number last read into it.
    pub numbers: &'a [Option<i64>],
    /// The grid's sizes, if they are known.
    pub sizes: &'a [usize],
    pub grid: Option<&'a Cells>,
}

/// One cell, with the value that it might hold.
#[derive(Clone, Copy)]
pub struct Here<'a> {
    pub coordinates: &'a [usize],
    pub value: i64,
}

impl<'a> Facts<'a> {
    /// A truth is 0 or 1. At a cell, a field or region gives what it has there, and an index into any other cell `None`.
    pub fn evaluate(&self, node: NodeId, here: Option<Here<'_>>) -> Option<i64> {
        Evaluation { facts: self, steps: Cell::new(0) }.value(node, here)
    }

    /// The value beyond the edge if it is known, and the cells of padding.
    pub fn outside(&self) -> (Option<i64>, usize) {
        let Some(outside) = self.survey.grid.as_ref().and_then(|grid| grid.outside) else { return (None, 0) };
        let padding = outside.padding.and_then(|padding| usize::try_from(self.evaluate(padding, None)?).ok());
        (self.evaluate(outside.value, None), padding.unwrap_or(0))
    }

    /// The parts of a condition that `and` joins.
    pub fn parts(&self, condition: NodeId) -> Vec<NodeId> {
        let (mut pending, mut parts) = (vec![condition], Vec::new());
        while let Some(part) = pending.pop().filter(|_| parts.len() < MOST_STEPS as usize) {
            match self.resolve(part) {
                &Node { operator: Operator::And { left, right }, .. } => pending.extend([left, right]),
                _ => parts.push(part),
            }
        }
        parts
    }

    pub fn resolve(&self, id: NodeId) -> &'a Node {
        self.survey.resolve(self.program, id)
    }
}

struct Evaluation<'a> {
    facts: &'a Facts<'a>,
    steps: Cell<u32>,
}

impl Evaluation<'_> {
    fn value(&self, id: NodeId, here: Option<Here<'_>>) -> Option<i64> {
        self.steps.set(Some(self.steps.get() + 1).filter(|&steps| steps <= MOST_STEPS)?);
        let node = self.facts.resolve(id);
        let operand = |operand: NodeId| self.value(operand, here);
        let axis_of = |axis: NodeId| usize::try_from(operand(axis)?).ok();
        Some(match node.operator {
            Operator::Number(number) => number,
            Operator::Truth(truth) => truth.into(),
            Operator::Variable(variable) => self.facts.numbers[variable.index()]?,
            Operator::Parameter(index) => self.facts.parameters[index],
            Operator::Part { point, index } => match &self.facts.resolve(point).operator {
                Operator::Point(parts) => operand(parts[index])?,
                _ => return None,
            },
            Operator::Size { axis } => *self.facts.sizes.get(axis_of(axis)?)? as i64,
            Operator::Spread(plain) => operand(plain)?,
            Operator::Negate(number) => Arithmetic::Subtract.apply(0, operand(number)?).ok()?,
            Operator::Abs(number) => operand(number)?.abs(),
            Operator::Arithmetic { operator, left, right } => operator.apply(operand(left)?, operand(right)?).ok()?,
            Operator::Compare { comparison, left, right } => comparison.holds(operand(left)?, operand(right)?).into(),
            Operator::Not(truth) => 1 - operand(truth)?,
            Operator::And { left, right } | Operator::Or { left, right } => {
                let deciding = i64::from(matches!(node.operator, Operator::Or { .. }));
                match (operand(left), operand(right)) {
                    (left, right) if left == Some(deciding) || right == Some(deciding) => deciding,
                    (left, right) => left.and(right)?,
                }
            }
            Operator::If { condition, then, otherwise } => {
                operand(if operand(condition)? == 1 { then } else { otherwise })?
            }
            Operator::Cells => 1,
            Operator::Value => here?.value,
            Operator::Kind(kind) => self.facts.program.legend.as_ref()?.kinds[kind].holds(here?.value).into(),
            Operator::Coordinate { axis } => *here?.coordinates.get(axis_of(axis)?)? as i64,
            Operator::Border => self.is_border(here?.coordinates).into(),
            Operator::At(ref cell) => self.is_inside(cell, cell, here?.coordinates)?.into(),
            Operator::Box { ref one, ref other } => self.is_inside(one, other, here?.coordinates)?.into(),
            Operator::AtCell { layer, cell } => match here {
                Some(_) => operand(cell).filter(|&is_here| is_here == 1).and_then(|_| operand(layer))?,
                None => self.look_up(layer, self.facts.resolve(cell))?,
            },
            Operator::ReduceCells { reduction: Reduction::Count, operand, within: None }
                if self.facts.resolve(operand).operator == Operator::Cells =>
            {
                let sizes = Some(self.facts.sizes).filter(|sizes| !sizes.is_empty())?;
                sizes.iter().try_fold(1, |cells, &size| Arithmetic::Multiply.apply(cells, size as i64).ok())?
            }
            _ => return None,
        })
    }

    fn is_border(&self, coordinates: &[usize]) -> bool {
        let wrapped = self.facts.survey.grid.iter().flat_map(|grid| &grid.wrap);
        let wraps = |axis: usize| wrapped.clone().any(|&node| self.value(node, None) == Some(axis as i64));
        let mut axes = coordinates.iter().zip(self.facts.sizes).enumerate();
        axes.any(|(axis, (&at, &size))| (at == 0 || at + 1 == size) && !wraps(axis))
    }

    fn is_inside(&self, corners: &[NodeId], opposite: &[NodeId], coordinates: &[usize]) -> Option<bool> {
        for ((&one, &other), &at) in corners.iter().zip(opposite).zip(coordinates) {
            let (one, other) = (self.value(one, None)?, self.value(other, None)?);
            if !(one.min(other)..=one.max(other)).contains(&(at as i64)) {
                return Some(false);
            }
        }
        Some(true)
    }

    fn look_up(&self, subject: NodeId, cell: &Node) -> Option<i64> {
        let Operator::At(cell) = &cell.operator else { return None };
        let grid = self.facts.grid.filter(|_| self.facts.outside().1 == 0)?;
        let (mut coordinates, mut index) = (Vec::new(), 0);
        for (&node, &size) in cell.iter().zip(&grid.sizes) {
            let at = usize::try_from(self.value(node, None)?).ok().filter(|&at| at < size)?;
            coordinates.push(at);
            index = index * size + at;
        }
        self.value(subject, Some(Here { coordinates: &coordinates, value: grid.values[index] }))
    }
}
