//! Choosing how the grid is stored.

use super::is_stencil;
use crate::grid::{Encoding, Legend};
use crate::ir::{Graph, Operator};

/// A closed legend of few values becomes bit planes. With two values, the kind that searches and stencils use most
/// gets the set bits, so that it *is* the plane and needs no copy.
pub fn encoding(legend: Option<&Legend>, graph: &Graph) -> Encoding {
    let Some((legend, mut palette)) = legend.and_then(|legend| Some((legend, legend.palette()?))) else {
        return Encoding::Array;
    };
    let demand = |value: i64| -> usize {
        let is_kind = |id: &&_| matches!(graph[**id].operator, Operator::Kind(kind) if legend.kinds[kind].holds(value));
        let weight = |operator: &Operator| {
            if operator.is_pointwise() {
                0
            } else if is_stencil(operator) || matches!(operator, Operator::ReduceCells { .. }) {
                1
            } else {
                2
            }
        };
        let uses = |operator: &Operator| operator.operands().iter().filter(is_kind).count();
        graph.nodes.iter().map(|node| weight(&node.operator) * uses(&node.operator)).sum()
    };
    if let [first, second] = *palette.0
        && demand(first) > demand(second)
    {
        palette.0.swap(0, 1);
    }
    Encoding::Coded(palette)
}
