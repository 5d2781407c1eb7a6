//! The rewrite of erosion that spreads: `a -> b when touching(b)`, or `when touching(flood b from S)`.
//!
//! A cell that turns to `b` touches the `b` that turned it, so it is part of that `b` or flood from then on, and only
//! its own neighbours can turn next. All the rounds together are therefore one breadth-first search through `a`, in
//! which cells of `b` that the flood had not reached are free. This needs the seeds and links to stay the same, and
//! the flood to use the links that `touching` does.

use super::{Plan, Slot};
use crate::ir::{Loop, NodeId, Operator, Schedule, StatementKind};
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
        let parts = |id: NodeId| (&plan.graph[id].operator, &*plan.graph[id].operands);
        let is_fixed = |id: NodeId| !plan.facts[id.index()].reads.contains(&Slot::CONTENTS);
        let (Schedule::UntilStable | Schedule::Times(_), [statement]) = (candidate.schedule, &*candidate.body) else {
            return None;
        };
        let StatementKind::Write(next) = statement.kind else { return None };
        let (Operator::If, &[first, written, rest]) = parts(next) else { return None };
        let ((Operator::And, &[eroding, test]), (Operator::Value, _)) = (parts(first), parts(rest)) else {
            return None;
        };
        let (&Operator::Compare(comparison), &[count, bound]) = parts(test) else { return None };
        let is_touching = matches!(
            (comparison, plan.literal(bound)?),
            (Comparison::GreaterOrEqual, 1) | (Comparison::Greater | Comparison::NotEqual, 0)
        );
        let (Operator::Neighbors, &[touched, links]) = parts(count) else { return None };
        let (spreading, flood) = match parts(touched) {
            (Operator::Flood, &[region, seeds, same]) if same == links && is_fixed(seeds) => (region, Some(touched)),
            _ => (touched, None),
        };
        let (&Operator::Kind(old), &Operator::Kind(new)) = (parts(eroding).0, parts(spreading).0) else { return None };
        let (kinds, value) = (&plan.legend.as_ref()?.kinds, plan.literal(plan.graph[written].operands[0])?);
        let are_links_fixed = plan.are_plain(links) && is_fixed(links);
        let is_sound = is_touching && are_links_fixed && kinds[new].holds(value) && !kinds[old].overlaps(&kinds[new]);
        is_sound.then_some(Self { first, eroding, flood, links, value })
    }
}
