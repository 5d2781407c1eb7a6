//! The warning about a search that starts from a kind which no cell has.

use super::Engine;
use crate::diagnostics::no_start;
use crate::grid::Layer;
use crate::ir::{NodeId, Operator, Way};

impl Engine<'_> {
    pub(super) fn warn_of_no_start(&mut self, search: NodeId, from: NodeId, starts: &Layer) {
        let (Operator::Kind(kind), Some(legend)) = (&self.plan.graph[from].operator, &self.plan.legend) else { return };
        let kind = &legend.kinds[*kind];
        let span = self.plan.graph[search].span;
        // A spread from fires or monsters may rightly have none, but a way to somewhere needs its start.
        let has_target = matches!(self.plan.graph[search].operator, Operator::Search(Way { to: Some(_), .. }));
        if !has_target && !matches!(kind.name.as_str(), "start" | "source") {
            return;
        }
        let is_warned = self.warnings.iter().any(|warning| warning.labels[0].span == span);
        if !is_warned && starts.cells(&self.world.shape).next().is_none() {
            self.warnings.push(no_start(span, &kind.name));
        }
    }
}
