//! Regions that are a box, whether written with `box` or as comparisons of coordinates with numbers.

use super::Plan;
use crate::ir::{NodeId, Operator, Type};
use crate::number::Comparison;

#[derive(Clone, Debug)]
pub enum Area {
    /// The coordinates of one corner and then those of the other.
    Box {
        corners: Vec<NodeId>,
    },
    Limits(Vec<Limit>),
}

/// A coordinate, on the left, compared with a number.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub axis: usize,
    pub comparison: Comparison,
    pub number: NodeId,
}

impl Area {
    pub(super) fn of_box(plan: &Plan, region: NodeId) -> Option<Self> {
        let Operator::Box { one, other } = &plan.graph[region].operator else { return None };
        Some(Self::Box { corners: one.iter().chain(other.iter()).copied().collect() })
    }

    /// The numbers that settle where it lies.
    pub fn numbers(&self) -> Vec<NodeId> {
        match self {
            Self::Box { corners } => corners.clone(),
            Self::Limits(limits) => limits.iter().map(|limit| limit.number).collect(),
        }
    }
}

impl Limit {
    pub(super) fn of(plan: &Plan, region: NodeId) -> Option<Self> {
        let Operator::Compare { comparison, left, right } = plan.graph[region].operator else { return None };
        let oriented = |coordinate: NodeId, comparison: Comparison, number: NodeId| {
            let Operator::Coordinate { axis } = plan.graph[coordinate].operator else { return None };
            let axis = usize::try_from(plan.literal(axis)?).ok()?;
            let applies = axis < plan.legend.as_ref()?.dimensions && plan.graph[number].value_type == Type::Number;
            applies.then_some(Self { axis, comparison, number })
        };
        // On an endless plane the coordinates of the slack are `inf`.
        if comparison == Comparison::NotEqual || plan.is_growing {
            return None;
        }
        oriented(left, comparison, right).or_else(|| oriented(right, comparison.mirrored(), left))
    }
}
