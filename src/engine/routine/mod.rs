//! Work on one cell or one state at a time, as a register program.
//!
//! A loop, a list builder or a search is lowered once to a [`Routine`]. Numbers, truths and points are in registers,
//! and cells and items are read where they are stored. Anything else, and any case that is rare or ends in a fault,
//! is handed back to the engine, so a routine adds speed and no meaning of its own.

mod calls;
mod cells;
mod compiler;
mod expressions;
mod instruction;
mod loops;
mod machine;
#[cfg(feature = "machine-code")]
mod native;
mod statements;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::compiler::Compiler;
pub use self::instruction::Routine;
use super::Engine;
use crate::ir::{Exploration, NodeId, Operator, Statement, StatementKind, VariableId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Loop(usize),
    For(VariableId),
    Items(NodeId),
    List(NodeId),
    Total(NodeId),
    Search(NodeId),
}

/// Those made so far, with `None` for what is better left to the engine.
#[derive(Default)]
pub struct Routines(FxHashMap<Subject, Option<Rc<Routine>>>);

impl<'e> Engine<'e> {
    fn routine(&mut self, subject: Subject, lower: impl FnOnce(&mut Compiler<'e>) -> bool) -> Option<Rc<Routine>> {
        // An observer is told of every statement, which only the engine does.
        if !self.plan.optimized || self.observer.is_some() {
            return None;
        }
        let known = self.routines.0.entry(subject).or_insert_with(|| {
            let mut compiler = Compiler::new(self.plan, self.settings);
            lower(&mut compiler)
                .then(|| Rc::new(compiler.finish(matches!(subject, Subject::Loop(_) | Subject::For(_)))))
        });
        known.clone()
    }

    /// For a `for` or a `repeat`.
    pub(super) fn loop_routine(&mut self, statement: &Statement) -> Option<Rc<Routine>> {
        let subject = if let StatementKind::Loop(inner) = &statement.kind {
            Subject::Loop(inner.id)
        } else if let StatementKind::For { variable, .. } = statement.kind {
            Subject::For(variable)
        } else {
            return None;
        };
        self.routine(subject, |compiler| compiler.whole_loop(statement))
    }

    /// For handing the items of a list builder to a consumer.
    pub(super) fn items_routine(&mut self, id: NodeId) -> Option<Rc<Routine>> {
        if !matches!(self.plan.graph[id].operator, Operator::Each { .. }) {
            return None;
        }
        self.routine(Subject::Items(id), |compiler| compiler.whole_builder(id))
    }

    /// For handing the whole list of a builder of numbers, truths or points to a consumer.
    pub(super) fn list_routine(&mut self, id: NodeId) -> Option<Rc<Routine>> {
        if !self.plan.builds_scalars(id) {
            return None;
        }
        self.routine(Subject::List(id), |compiler| compiler.whole_list(id))
    }

    /// For the count, sum, least or greatest of a list builder.
    pub(super) fn total_routine(&mut self, id: NodeId) -> Option<Rc<Routine>> {
        self.plan.scalar_total(id).filter(|&(_, list)| self.plan.builds_scalars(list))?;
        self.routine(Subject::Total(id), |compiler| compiler.whole_total(id))
    }

    /// For taking and leaving all the states of a search.
    pub(super) fn search_routine(&mut self, id: NodeId, exploration: &Exploration) -> Option<Rc<Routine>> {
        self.routine(Subject::Search(id), |compiler| compiler.whole_search(id, exploration))
    }
}
