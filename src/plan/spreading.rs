//! The rewrite of erosion that spreads: `a -> b when touching(b)`, or `when touching(flood b from S)`.
//!
//! A cell that turns to `b` touches the `b` that turned it, so it is part of that `b` or flood from then on, and only
//! its own neighbours can turn next. All the rounds together are therefore one breadth-first search through `a`, in
//! which cells of `b` that the flood had not reached are free. This needs the seeds and links to stay the same, and
//! the flood to use the links that `touching` does.

use super::Plan;
use crate::ir::{Loop, NodeId, Operator, Schedule, Slot, StatementKind};
use crate::number::Comparison;

#[derive(Clone, Copy, Debug)]
pub struct Spreading {
    /// The region that the first round changes.
    pub first: NodeId,
    /// The kind that erodes.
    pub eroding: NodeId,
    pub flood: Option<NodeId>,
    pub links: NodeId,
    pub value: i64,
}

impl Spreading {
    pub(super) fn recognize(plan: &Plan, candidate: &Loop) -> Option<Self> {
        let operator = |id: NodeId| &plan.graph[id].operator;
        let is_fixed = |id: NodeId| !plan.usage[id.index()].reads.contains(&Slot::CONTENTS);
        let (Schedule::UntilStable | Schedule::Times(_), [statement]) = (candidate.schedule, &*candidate.body) else {
            return None;
        };
        let StatementKind::Write(next) = statement.kind else { return None };
        let &Operator::If { condition: first, then: written, otherwise: rest } = operator(next) else { return None };
        let (&Operator::And { left: eroding, right: test }, Operator::Value) = (operator(first), operator(rest)) else {
            return None;
        };
        let &Operator::Writable(written) = operator(written) else { return None };
        let &Operator::Compare { comparison, left: count, right: bound } = operator(test) else { return None };
        let is_touching = matches!(
            (comparison, plan.literal(bound)?),
            (Comparison::GreaterOrEqual, 1) | (Comparison::Greater | Comparison::NotEqual, 0)
        );
        let &Operator::Neighbors { operand: touched, links } = operator(count) else { return None };
        let mut spreading = touched;
        let mut flood = None;
        if let &Operator::Flood { region, seeds, links: same } = operator(touched)
            && same == links
            && is_fixed(seeds)
        {
            spreading = region;
            flood = Some(touched);
        }
        let (&Operator::Kind(old), &Operator::Kind(new)) = (operator(eroding), operator(spreading)) else {
            return None;
        };
        let kinds = &plan.legend.as_ref()?.kinds;
        let value = plan.literal(written)?;
        let are_links_fixed = plan.are_plain(links) && is_fixed(links);
        let is_sound = is_touching && are_links_fixed && kinds[new].holds(value) && !kinds[old].overlaps(&kinds[new]);
        is_sound.then_some(Self { first, eroding, flood, links, value })
    }
}
