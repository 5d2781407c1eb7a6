//! A `require` restated as bounds: on a number, or on how many cells pass a test.

use super::evaluate::{Facts, Here};
use crate::ir::{Node, NodeId, Operator, Reduction};
use crate::number::{Comparison, LARGEST};

/// The least and the most, both included.
pub type Limits = (i64, i64);

pub const ANY: Limits = (-LARGEST, LARGEST);

pub fn overlap(ours: Limits, theirs: Limits) -> Limits {
    (ours.0.max(theirs.0), ours.1.min(theirs.1))
}

/// The limits with each end that nobody states taken from the usual ones, moved to fit the end that is stated.
pub fn completed((least, most): Limits, usual: Limits) -> Limits {
    let width = usual.1.saturating_sub(usual.0);
    let low = match least {
        _ if least > ANY.0 => least,
        _ if most >= usual.0 => usual.0,
        _ => most.saturating_sub(width).max(least),
    };
    match most {
        _ if most < ANY.1 => (low, most),
        _ if low <= usual.1 => (low, usual.1),
        _ => (low, low.saturating_add(width).min(most)),
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Test {
    Kind(usize),
    /// The region has this truth at the cell, which lies within the other region if there is one.
    Is {
        region: NodeId,
        truth: bool,
        within: Option<NodeId>,
    },
    /// A field's value at the cell is outside the limits.
    Beyond {
        field: NodeId,
        limits: Limits,
        within: NodeId,
    },
}

/// So many cells must pass the test.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    pub test: Test,
    pub limits: Limits,
}

impl Test {
    pub fn passes(self, facts: &Facts<'_>, here: Here<'_>) -> bool {
        let value = |node: NodeId| facts.evaluate(node, Some(here));
        match self {
            Self::Kind(kind) => {
                facts.program.legend.as_ref().is_some_and(|legend| legend.kinds[kind].holds(here.value))
            }
            Self::Is { region, truth, within } => {
                value(region) == Some(truth.into()) && within.is_none_or(|within| value(within) == Some(1))
            }
            Self::Beyond { field, limits: (least, most), within } => {
                value(field).is_some_and(|value| value < least || value > most) && value(within) == Some(1)
            }
        }
    }
}

/// If the condition compares something that `is_subject` with a known number: that node, and the limits on it.
pub fn limits_on<'a>(
    facts: &Facts<'a>,
    condition: NodeId,
    is_subject: impl Fn(&Node) -> bool,
) -> Option<(&'a Node, Limits)> {
    let node = facts.resolve(condition);
    let Operator::Compare { comparison, left, right } = node.operator else { return None };
    [0, 1].into_iter().find_map(|side| {
        let subject = Some(facts.resolve([left, right][side])).filter(|&subject| is_subject(subject))?;
        let other = facts.evaluate([right, left][side], None)?;
        let holds = |subject: i64| if side == 0 { comparison.holds(subject, 0) } else { comparison.holds(0, subject) };
        let gap = i64::from(!holds(0));
        let least = if holds(-1) { i64::MIN } else { other.saturating_add(gap) };
        let most = if holds(1) { i64::MAX } else { other.saturating_sub(gap) };
        let is_some = comparison == Comparison::NotEqual && other == 0 && is_count(subject);
        Some((subject, (if is_some { 1 } else { least }, most)))
    })
}

/// The limits that the program requires of every cell's value, as far as they are plain.
pub fn cell_limits(facts: &Facts<'_>) -> Limits {
    let is_value = |node: &Node| node.operator == Operator::Value;
    let is_whole = |within: NodeId| facts.resolve(within).operator == Operator::Cells;
    let demands = facts.survey.grid_conditions.iter().map(|&part| Demand::of(facts, part));
    let limits = demands.filter(|demand| demand.limits == (0, 0)).flat_map(|demand| match demand.test {
        Test::Beyond { field, limits, within } if is_value(facts.resolve(field)) && is_whole(within) => vec![limits],
        Test::Is { region, truth: false, within } if within.is_none_or(is_whole) => {
            facts.parts(region).into_iter().filter_map(|part| Some(limits_on(facts, part, is_value)?.1)).collect()
        }
        _ => Vec::new(),
    });
    limits.fold(ANY, overlap)
}

fn is_count(node: &Node) -> bool {
    matches!(node.operator, Operator::ReduceCells { reduction: Reduction::Count, .. })
}

impl Demand {
    /// One part of a `require` on the grid.
    pub fn of(facts: &Facts<'_>, condition: NodeId) -> Self {
        let (mut node, mut holds) = (facts.resolve(condition), true);
        while let Operator::Not(operand) = node.operator {
            node = facts.resolve(operand);
            holds = !holds;
        }
        let some = |wanted: bool| if wanted { (1, i64::MAX) } else { (0, 0) };
        let total = limits_on(facts, condition, |node| matches!(node.operator, Operator::ReduceCells { .. }));
        let (test, limits) = match (&node.operator, total) {
            (&Operator::ReduceCells { reduction: Reduction::Any, operand: region, within }, _) => {
                (Test::Is { region, truth: true, within }, some(holds))
            }
            (&Operator::ReduceCells { reduction: Reduction::All, operand: region, within }, _) => {
                (Test::Is { region, truth: false, within }, some(!holds))
            }
            (_, Some((subject, limits)))
                if let Operator::ReduceCells { reduction: Reduction::Count, operand: region, within } =
                    subject.operator =>
            {
                (Test::Is { region, truth: true, within }, limits)
            }
            (_, Some((subject, (least, most))))
                if let Operator::ReduceCells { operand: field, within: Some(within), .. } = subject.operator
                    && let Some(limits) = extreme_limits(subject, least, most) =>
            {
                (Test::Beyond { field, limits, within }, some(false))
            }
            // What is left is about single cells, or is beyond the evaluator and so passes nowhere.
            _ => (Test::Is { region: condition, truth: false, within: None }, some(false)),
        };
        Self { test, limits }
    }

    /// How far a count is from meeting the demand.
    pub fn shortfall(&self, count: i64) -> i64 {
        self.limits.0.saturating_sub(count).max(count.saturating_sub(self.limits.1)).max(0)
    }
}

/// What limits on a field's `min` or `max` mean for each of its cells.
fn extreme_limits(subject: &Node, least: i64, most: i64) -> Option<Limits> {
    match subject.operator {
        Operator::ReduceCells { reduction: Reduction::Min, .. } => Some((least, i64::MAX)),
        Operator::ReduceCells { reduction: Reduction::Max, .. } => Some((i64::MIN, most)),
        _ => None,
    }
}
