//! What a program's text tells about a `solve`.

use rustc_hash::FxHashSet;

use super::Plan;
use super::forecast::offer;
use crate::grid::Axes;
use crate::ir::{NodeId, Operator, Slot, VariableId};
use crate::kernels::choice::{Fact, tables};
use crate::kernels::recurrence::Order;

/// The expression of a `solve`, taken apart.
#[derive(Default)]
pub struct RecurrenceParts {
    /// The nodes that depend on the name.
    recurrent: Vec<NodeId>,
    /// Their other operands, which are evaluated first.
    pub givens: Vec<NodeId>,
}

impl Plan {
    pub fn reads_variable(&self, id: NodeId, variable: VariableId) -> bool {
        self.usage[id.index()].reads.binary_search(&Slot::of(variable)).is_ok()
    }

    pub(super) fn recurrence_parts(&self, variable: VariableId, root: NodeId) -> RecurrenceParts {
        let mut parts = RecurrenceParts::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if !seen.insert(id) {
                continue;
            }
            if self.reads_variable(id, variable) {
                parts.recurrent.push(id);
                pending.extend(self.graph[id].operator.operands().into_iter().rev());
            } else {
                parts.givens.push(id);
            }
        }
        parts
    }

    /// A line for the method that will run, or for each that may.
    pub(super) fn solving(&self, parts: &RecurrenceParts) -> Vec<String> {
        let orders = if self.optimized { self.orders(parts) } else { Some(Vec::new()) };
        offer(tables::SOLVING, |fact: Fact| {
            let holds = orders.as_ref()?.iter().any(|order| order.holds(fact));
            // Which axes wrap is not looked into.
            if holds && self.wraps() { None } else { Some(holds) }
        })
    }

    /// `None` if they wait for the data.
    fn orders(&self, parts: &RecurrenceParts) -> Option<Vec<Order>> {
        let mut offsets: Vec<Axes<i64>> = Vec::new();
        let mut gathers = false;
        for &id in &parts.recurrent {
            #[expect(clippy::wildcard_enum_match_arm, reason = "the rest stay in their cell")]
            match self.graph[id].operator {
                Operator::If { condition, .. } if !self.graph[condition].value_type.is_cellwise() => return None,
                Operator::Peek { ref offset, .. } => {
                    offsets.push(offset.iter().map(|&by| self.written_number(by)).collect::<Option<_>>()?);
                }
                Operator::Gather { .. } | Operator::PeekBy { .. } => gathers = true,
                Operator::Neighbors { links, .. } | Operator::NeighborsExtreme { links, .. } => {
                    if !self.has_steps(links)? {
                        return Some(Vec::new());
                    }
                    offsets.extend(self.offsets(links)?.iter().map(Axes::from_slice));
                }
                _ => {}
            }
        }
        let offsets: Vec<&[i64]> = offsets.iter().map(|offset| &offset[..]).collect();
        Some(Order::all(self.legend.as_ref()?.dimensions, &offsets, gathers))
    }
}
