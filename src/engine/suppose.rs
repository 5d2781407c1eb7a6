//! Running a block and then putting the grid's values back, at the cost of what it changed.

use super::statements::Flow;
use super::{Engine, Outcome};
use crate::budget::{Buffer, Exhausted};
use crate::grid::{Cell, Layer, Patch, Shadow, Word};
use crate::ir::{Slot, Statement};
use crate::span::Span;

/// What the cells held before they were written one at a time, while some `suppose` needs to know.
#[derive(Default)]
pub struct Undo {
    pub depth: usize,
    pub writes: Buffer<(Cell, i64)>,
}

/// Words that cover every cell where a layer differs from its shadow, if its journal tells.
fn changed_words(before: &Shadow, now: &Layer) -> Result<Option<Buffer<Word>>, Exhausted> {
    let Some(lists) = now.changes_since(before.version()).filter(|_| now.is_dense() && before.layer().is_dense())
    else {
        return Ok(None);
    };
    let mut words = Buffer::new();
    lists.into_iter().try_for_each(|list| words.extend_from_slice(list))?;
    Word::normalize(&mut words);
    Ok(Some(words))
}

impl Engine<'_> {
    

    /// Gives the mark to undo back to.
    #[inline]
    pub(super) fn start_logging(&mut self) -> usize {
        self.world.undo.depth += 1;
        self.world.undo.writes.len()
    }

    #[inline]
    pub(super) fn undo_to(&mut self, mark: usize) -> Result<(), Exhausted> {
        let world = &mut self.world;
        world.undo.depth -= 1;
        for &(cell, value) in world.undo.writes[mark..].iter().rev() {
            world.cells.set(&world.shape, cell, value)?;
        }
        world.undo.writes.truncate(mark);
        self.cache.touch(Slot::CONTENTS);
        Ok(())
    }

    /// Brings this statement's own copy of the grid up to date.
    pub(super) fn start_supposing(&mut self, span: Span) -> Outcome {
        match self.shadows.get_mut(&span) {
            Some(shadow) => drop(shadow.catch_up(&self.world.shape, &self.world.cells)?),
            None => drop(self.shadows.insert(span, Shadow::new(&self.world.cells))),
        }
        Ok(())
    }

    pub(super) fn stop_supposing(&mut self, span: Span) -> Outcome {
        let before = &self.shadows[&span];
        let shape = &*self.world.shape;
        let cells = &mut self.world.cells;
        if let Some(words) = changed_words(before, cells)? {
            let mut patch = Patch::default();
            patch.copy(shape, cells, &words, before.layer())?;
            patch.apply(shape, cells)?;
        } else {
            *cells = before.layer().clone();
        }
        self.cache.touch(Slot::CONTENTS);
        Ok(())
    }

    pub(super) fn suppose(&mut self, body: &[Statement], span: Span) -> Outcome<Flow> {
        self.start_supposing(span)?;
        let flow = self.block(body)?;
        self.stop_supposing(span)?;
        Ok(flow)
    }
}
