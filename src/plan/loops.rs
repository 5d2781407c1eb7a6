//! What each loop changes, which is what its rounds must be compared by.

use rustc_hash::FxHashMap;

use super::{Plan, Slot, Spreading};
use crate::ir::{Graph, Operator, Statement, StatementKind, VariableId};
use crate::span::Span;

#[derive(Debug)]
pub struct LoopPlan {
    pub effects: Effects,
    /// Whether it is inside another loop.
    pub nested: bool,
    pub spreading: Option<Spreading>,
}

/// What running a block may do.
#[derive(Debug, Default)]
pub struct Effects {
    /// Variables from outside the block that it assigns, other than those in `grown`.
    pub assigned: Vec<VariableId>,
    /// Lists and texts from outside the block that it only adds to, so that their lengths tell whether they changed.
    pub grown: Vec<VariableId>,
    declared: Vec<VariableId>,
    changes_cells: bool,
    makes_grid: bool,
    reads: bool,
    prints: bool,
}

impl Effects {
    pub fn of(graph: &Graph, block: &[Statement]) -> Self {
        let mut effects = Self::default();
        effects.add(graph, block);
        effects.declared.sort_unstable();
        for variables in [&mut effects.assigned, &mut effects.grown] {
            variables.sort_unstable();
            variables.dedup();
            variables.retain(|variable| effects.declared.binary_search(variable).is_err());
        }
        effects.grown.retain(|variable| effects.assigned.binary_search(variable).is_err());
        effects
    }

    fn add(&mut self, graph: &Graph, block: &[Statement]) {
        for statement in block {
            match &statement.kind {
                StatementKind::Read { targets, .. } => {
                    self.reads = true;
                    self.declared.extend(targets.iter().map(|target| target.variable));
                }
                StatementKind::Grid(grid) => {
                    (self.makes_grid, self.reads) = (true, self.reads || grid.filled.is_none())
                }
                StatementKind::Let { variable, .. } | StatementKind::For { variable, .. } => {
                    self.declared.push(*variable)
                }
                StatementKind::Assign { variable, value } if graph[*value].operator == Operator::Append => {
                    self.grown.push(*variable)
                }
                StatementKind::Assign { variable, .. } | StatementKind::SetItem { variable, .. } => {
                    self.assigned.push(*variable)
                }
                StatementKind::Loop(inner) => self.declared.extend(inner.history.variables()),
                StatementKind::Print(_) => self.prints = true,
                StatementKind::Write(_) | StatementKind::Slide { .. } => self.changes_cells = true,
                _ => {}
            }
            statement.blocks().for_each(|block| self.add(graph, block));
        }
    }

    /// Whether it changes a grid that outlives it.
    pub fn changes_grid(&self) -> bool {
        self.changes_cells && !self.makes_grid
    }

    pub fn makes_grid(&self) -> bool {
        self.makes_grid
    }

    pub fn prints(&self) -> bool {
        self.prints
    }

    /// Whether it neither reads nor prints, so that its rounds may be skipped.
    pub fn is_silent(&self) -> bool {
        !self.reads && !self.prints
    }

    pub fn writes(&self, slot: Slot) -> bool {
        match (slot, slot.variable()) {
            (_, Some(variable)) => {
                [&self.assigned, &self.grown, &self.declared].iter().any(|list| list.binary_search(&variable).is_ok())
            }
            (Slot::CONTENTS, _) => self.changes_cells || self.makes_grid,
            (Slot::SHAPE, _) => self.makes_grid,
            _ => self.reads,
        }
    }
}

pub fn analyze(plan: &Plan) -> FxHashMap<Span, LoopPlan> {
    fn visit(plan: &Plan, block: &[Statement], nested: bool, loops: &mut FxHashMap<Span, LoopPlan>) {
        for statement in block {
            if let StatementKind::Loop(inner) = &statement.kind {
                let spreading = plan.optimized.then(|| Spreading::recognize(plan, inner)).flatten();
                loops.insert(
                    statement.span,
                    LoopPlan { effects: Effects::of(&plan.graph, &inner.body), nested, spreading },
                );
            }
            let nested = nested || matches!(statement.kind, StatementKind::Loop(_) | StatementKind::For { .. });
            statement.blocks().for_each(|block| visit(plan, block, nested, loops));
        }
    }
    let mut loops = FxHashMap::default();
    visit(plan, &plan.body, false, &mut loops);
    loops
}
