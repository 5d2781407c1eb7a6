//! Warning when the steps on a grid with a fixed outside would have gone otherwise on an endless plane.

use rustc_hash::{FxHashMap, FxHashSet};

use super::binding::{Binding, Context};
use super::{Engine, Outcome};
use crate::diagnostics::{Diagnostic, outside_would_change, padding_reached};
use crate::grid::{Cell, Layer, Shape};
use crate::ir::{NodeId, Operator};
use crate::kernels::cellwise::TermId;
use crate::number::INF;
use crate::plan::{Plan, is_stencil};
use crate::span::Span;

/// A sparse step costs far less than a look along a long edge, so the looks are paid for in cells: this many are
/// granted at first, and a few more with each step.
const FIRST_CREDIT: usize = 1 << 16;
const CREDIT_PER_STEP: usize = 64;

#[derive(Default)]
pub struct EdgeWatch {
    /// For each step that has run, its credit if it is still watched.
    steps: FxHashMap<NodeId, Option<usize>>,
}

impl Engine<'_> {
    /// Called before each round of a step, with its rules bound.
    #[inline]
    pub(super) fn watch_edges(&mut self, step: NodeId, binding: &Binding, root: TermId) {
        if !self.world.has_outside {
            return;
        }
        match self.edges.steps.get_mut(&step) {
            None => self.start_watching(step, binding.expression.outside(root)),
            Some(None) => {}
            Some(Some(credit)) => {
                let shape = &*self.world.shape;
                *credit += CREDIT_PER_STEP;
                let Some(left) = credit.checked_sub(edge_length(shape)) else { return };
                *credit = left;
                if !edge_is_clear(shape, &self.world.cells) {
                    self.edges.steps.insert(step, None);
                    self.warn_of_edge(padding_reached, self.plan.graph[step].span);
                }
            }
        }
    }

    /// Whether a pattern on this grid has padding left on every side.
    pub(super) fn has_padding_left(&self) -> bool {
        self.plan.is_padded() && edge_is_clear(&self.world.shape, &self.world.cells)
    }

    /// For steps that run as a wave, when another round follows the one that changes these cells. Tells whether the
    /// padding is still clear.
    pub(super) fn watch_front(&mut self, mut front: impl Iterator<Item = Cell>, span: Span) -> bool {
        let shape = &*self.world.shape;
        let has_reached = front.any(|cell| is_end_column(shape, cell.column) || is_end_row(shape, cell.row));
        if has_reached {
            self.warn_of_edge(padding_reached, span);
        }
        !has_reached
    }

    /// `outside` is what the rules make of the outside, if `cells` is false there.
    #[cold]
    fn start_watching(&mut self, step: NodeId, mut outside: i64) {
        let plan = self.plan;
        let nodes = nodes_under(plan, step);
        // A step that looks at no other cell treats the grid alike whatever lies around it.
        let looks_around = nodes.iter().any(|&id| is_stencil(&plan.graph[id].operator));
        let repeats = plan.usage[step.index()].repeats;
        // An edge that is marked from the start is a wall or a seed, and no pattern's doing.
        let is_watched = looks_around && repeats && self.has_padding_left();
        self.edges.steps.insert(step, is_watched.then_some(FIRST_CREDIT));

        let is_padded = plan.is_padded();
        if !looks_around || !(repeats || is_padded) {
            return;
        }
        // Without padding, `cells ->` is how a program keeps its boundary as it is.
        if is_padded && let Some(&cells) = nodes.iter().find(|&&id| plan.graph[id].operator == Operator::Cells) {
            // The step itself reports whatever goes wrong here.
            outside = self.outside_after_all_cells(step, cells).unwrap_or(outside);
        }
        if outside != INF && outside != self.world.cells.outside {
            self.edges.steps.insert(step, None);
            self.warn_of_edge(outside_would_change, plan.graph[step].span);
        }
    }

    fn outside_after_all_cells(&mut self, step: NodeId, cells: NodeId) -> Outcome<i64> {
        let mut binding = self.binding();
        binding.target = Some((cells, binding.expression.constant(1)));
        let root = self.bind_root(&mut binding, step, Context::default())?;
        Ok(binding.expression.outside(root))
    }

    fn warn_of_edge(&mut self, word: fn(Span, Span) -> Diagnostic, step: Span) {
        let warning = word(step, self.plan.grid_statement().map_or(step, |grid| grid.span));
        if self.warnings.iter().all(|earlier| earlier.code != warning.code) {
            self.warnings.push(warning);
        }
    }
}

fn nodes_under(plan: &Plan, root: NodeId) -> FxHashSet<NodeId> {
    let mut seen = FxHashSet::default();
    let mut waiting = vec![root];
    while let Some(id) = waiting.pop() {
        if seen.insert(id) {
            waiting.extend(plan.graph[id].operator.operands());
        }
    }
    seen
}

fn is_end_column(shape: &Shape, column: usize) -> bool {
    (column == 0 || column + 1 == shape.width()) && !shape.wraps(shape.dimensions() - 1)
}

fn is_end_row(shape: &Shape, row: usize) -> bool {
    (0..shape.dimensions() - 1).any(|axis| {
        let coordinate = shape.coordinate(Cell { row, column: 0 }, axis);
        (coordinate == 0 || coordinate + 1 == shape.sizes()[axis]) && !shape.wraps(axis)
    })
}

/// The cells at the two ends of every axis, with those at corners counted more than once.
fn edge_length(shape: &Shape) -> usize {
    shape.sizes().iter().map(|&size| 2 * shape.cells() / size.max(1)).sum()
}

fn edge_is_clear(shape: &Shape, cells: &Layer) -> bool {
    let Some(last) = shape.width().checked_sub(1) else { return true };
    (0..shape.rows()).all(|row| {
        let is_clear = |column| cells.get(shape, Cell { row, column }) == cells.outside;
        if is_end_row(shape, row) {
            return (0..=last).all(is_clear);
        }
        !is_end_column(shape, 0) || is_clear(0) && is_clear(last)
    })
}
