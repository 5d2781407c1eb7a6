//! The facts that a program's text settles before there is any input, and the algorithms that those leave.

use super::Plan;
use crate::grid::Offsets;
use crate::ir::{Builtin, Measure, NodeId, Operator, Way};
use crate::kernels::choice::{Algorithm, Fact, candidates};
use crate::kernels::search::MAX_BUCKETED_COST;
use crate::number::{Arithmetic, INF};

/// Past this, a built-in neighbourhood is too large to list for the sake of a plan.
const MAX_LISTED_DIMENSIONS: usize = 6;

/// A line for the algorithm that will run, or for each that may. `id` is the operator, or the links of an erosion.
pub fn forecast<Method>(plan: &Plan, id: NodeId, table: &'static [Algorithm<Method>]) -> Vec<String> {
    offer(table, |fact| plan.knows(id, fact))
}

/// `knows` gives `None` where a fact waits for the data.
pub fn offer<Method>(table: &'static [Algorithm<Method>], knows: impl Fn(Fact) -> Option<bool>) -> Vec<String> {
    let mut lines = Vec::new();
    for (algorithm, open) in candidates(table, knows) {
        let Algorithm { name, summary, proviso, .. } = algorithm;
        let conditions: Vec<&str> = open.iter().map(|fact| fact.wording()).chain(*proviso).collect();
        let opening = if lines.is_empty() { "the data decides:" } else { "else" };
        if !conditions.is_empty() {
            lines.push(format!("{opening} `{name}` ({summary}) if {}", conditions.join(" and ")));
            continue;
        }
        let line = format!("`{name}` ({summary})");
        lines.push(if lines.is_empty() { line } else { format!("{opening} {line}") });
        break;
    }
    lines
}

/// Whether all hold, if that is known.
fn all<const N: usize>(facts: [Option<bool>; N]) -> Option<bool> {
    if facts.contains(&Some(false)) {
        return Some(false);
    }
    if facts.contains(&None) { None } else { Some(true) }
}

impl Plan {
    /// `None` where it waits for the data.
    fn knows(&self, id: NodeId, fact: Fact) -> Option<bool> {
        let links = || self.links_of(id);
        let way = || if let Operator::Search(way) = self.graph[id].operator { Some(way) } else { None };
        match fact {
            Fact::Repeats => Some(self.optimized && self.usage[id.index()].repeats),
            Fact::Steps => self.has_steps(links()?),
            Fact::FixedLinks => {
                let clauses = self.graph.clauses(links()?);
                let has_no_rays = self.is_everywhere(clauses.past, 0) == Some(true);
                all([self.is_everywhere(clauses.stride, 1), has_no_rays.then_some(true)])
            }
            Fact::FourNeighbors => {
                all([Some(self.is_flat()), self.has_uniform(links()?, |offsets| offsets.is_flat_ring(false))])
            }
            Fact::FourOrEightNeighbors => {
                let is_ring = |offsets: &Offsets| offsets.is_flat_ring(false) || offsets.is_flat_ring(true);
                all([Some(self.is_flat()), self.has_uniform(links()?, is_ring)])
            }
            Fact::NearLinks => all([Some(!self.wraps()), self.has_uniform(links()?, Offsets::are_near)]),
            Fact::ReadsOneSide | Fact::ReadsOneCorner => Some(false),
            Fact::CountsMoves => {
                let Way { measure, cost, links, .. } = way()?;
                let cost = self.literal(cost).map(|cost| cost == 1);
                // A toll on no link at all is none.
                let is_free = self.literal(self.graph.clauses(links).toll) == Some(0);
                all([Some(measure != Measure::Bottleneck), cost, is_free.then_some(true)])
            }
            Fact::CheapMoves => {
                let Way { cost, links, .. } = way()?;
                let dearest = self.literal(cost)?.saturating_add(self.literal(self.graph.clauses(links).toll)?);
                (dearest <= MAX_BUCKETED_COST as i64).then_some(true)
            }
            Fact::BetweenTwoCells => {
                let Way { measure, from, to, .. } = way()?;
                let is_cell = |id: NodeId| matches!(self.graph[id].operator, Operator::At(_)).then_some(true);
                match to {
                    Some(to) if self.optimized || measure == Measure::Route => all([is_cell(from), is_cell(to)]),
                    _ => Some(false),
                }
            }
            Fact::WantedOnDemand => (!self.may_judge_on_demand(id)).then_some(false),
            Fact::DenseRegion | Fact::SafeClauses | Fact::FourRows => None,
            Fact::Rewrites => Some(self.optimized),
            Fact::OverKey | Fact::SumsBox | Fact::StoredOperands | Fact::SumsWholeField | Fact::CountsRegion => {
                Some(self.patterns.questions.get(&id)?.facts.contains(&fact))
            }
        }
    }

    /// The links that a node follows, or is.
    fn links_of(&self, id: NodeId) -> Option<NodeId> {
        let mut nodes = self.graph[id].operator.operands().into_iter().chain([id]);
        nodes.find(|&node| matches!(self.graph[node].operator, Operator::Links(_)))
    }

    /// Whether the engine will find that a clause is this one number in all cells. It never looks at cells for that.
    fn is_everywhere(&self, clause: NodeId, number: i64) -> Option<bool> {
        if self.reads_cells(clause) {
            return Some(false);
        }
        self.literal(clause).map(|literal| literal == number)
    }

    /// Whether it is plain that a node is no constant.
    fn reads_cells(&self, mut id: NodeId) -> bool {
        loop {
            #[expect(clippy::wildcard_enum_match_arm, reason = "of any other, nothing is claimed")]
            match self.graph[id].operator {
                Operator::Kind(_) | Operator::Value | Operator::Coordinate { .. } | Operator::Next(_) => return true,
                Operator::Not(operand) => id = operand,
                Operator::Compare { left, right, .. } => {
                    id = if self.graph[left].value_type.is_cellwise() { left } else { right };
                }
                _ => return false,
            }
        }
    }

    pub(super) fn has_steps(&self, links: NodeId) -> Option<bool> {
        let clauses = self.graph.clauses(links);
        let has_no_rays = self.unless_unlinked(links, self.is_everywhere(clauses.past, 0));
        all([self.is_everywhere(clauses.stride, 1), has_no_rays])
    }

    /// Whether every cell has a link for each offset, and the offsets pass a test.
    fn has_uniform(&self, links: NodeId, test: impl Fn(&Offsets) -> bool) -> Option<bool> {
        let keeps_all = self.unless_unlinked(links, self.is_everywhere(self.graph.clauses(links).keep, 1));
        all([self.has_steps(links), keeps_all, self.offsets(links).map(|offsets| test(&offsets))])
    }

    /// A clause makes no difference to a neighbourhood that has no offsets, as `diagonal` on a line has none.
    fn unless_unlinked(&self, links: NodeId, is_absent: Option<bool>) -> Option<bool> {
        let may_be_empty = self.offsets(links).is_none_or(|offsets| offsets.len() == 0);
        if is_absent == Some(false) && may_be_empty { None } else { is_absent }
    }

    /// A neighbourhood that is built in or written as literals.
    pub(super) fn offsets(&self, links: NodeId) -> Option<Offsets> {
        let dimensions = self.legend.as_ref()?.dimensions;
        let operator = &self.graph[self.graph.clauses(links).offsets].operator;
        if let Operator::Offsets(builtin) = *operator {
            return (dimensions <= MAX_LISTED_DIMENSIONS).then(|| built_in(builtin, dimensions));
        }
        let Operator::List(items) = operator else { return None };
        let mut numbers = Vec::new();
        for item in items {
            let parts = if let Operator::Point(parts) = &self.graph[*item].operator {
                parts
            } else {
                std::slice::from_ref(item)
            };
            for &part in parts {
                numbers.push(self.written_number(part)?);
            }
        }
        Some(Offsets::new(dimensions, numbers))
    }

    /// A finite literal, its negative, or one operator on two literals, as each part of `up + left` is.
    pub(super) fn written_number(&self, id: NodeId) -> Option<i64> {
        let operator = &self.graph[id].operator;
        let number = if let Operator::Negate(magnitude) = *operator {
            Arithmetic::Subtract.apply(0, self.literal(magnitude)?).ok()
        } else if let Operator::Arithmetic { operator, left, right } = *operator {
            operator.apply(self.literal(left)?, self.literal(right)?).ok()
        } else {
            self.literal(id)
        };
        number.filter(|&number| number != INF)
    }
}

pub fn built_in(builtin: Builtin, dimensions: usize) -> Offsets {
    let length = |offset: &[i64]| offset.iter().map(|by| by.abs()).sum::<i64>();
    match builtin {
        Builtin::Orthogonal => Offsets::within(dimensions, 1, 1, |_| true),
        Builtin::FacesAndEdges => Offsets::within(dimensions, 1, 2, |_| true),
        Builtin::Surrounding => Offsets::within(dimensions, 1, dimensions, |_| true),
        Builtin::Diagonal => Offsets::within(dimensions, 1, dimensions, |offset| length(offset) > 1),
        Builtin::Knight => Offsets::within(dimensions, 2, 2, |offset| length(offset) == 3),
        Builtin::Axial => Offsets::within(dimensions, 1, 2, |offset| offset.iter().sum::<i64>().abs() < 2),
    }
}
