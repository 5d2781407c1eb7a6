//! Running a block and then putting the grid's values back, at the cost of what it changed.

use super::frame::Frame;
use super::statements::Flow;
use super::window::Bounds;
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

/// How things stood when a `suppose` last started.
pub struct Supposition {
    cells: Shadow,
    frame: Frame,
    /// The used box of a growing grid.
    used: Option<Bounds>,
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
        let world = &self.world;
        let used = world.window.as_ref().map(|window| window.used.clone());
        if let Some(known) = self.suppositions.get_mut(&span).filter(|known| world.is_in(&known.frame)) {
            known.cells.catch_up(&world.shape, &world.cells)?;
            known.used = used;
        } else {
            self.suppositions
                .insert(span, Supposition { cells: Shadow::new(&world.cells), frame: world.frame(), used });
        }
        Ok(())
    }

    pub(super) fn stop_supposing(&mut self, span: Span) -> Outcome {
        let Supposition { cells: before, frame, used } = &self.suppositions[&span];
        let world = &mut self.world;
        if !world.is_in(frame) {
            world.cells = frame.carry(before.layer(), &world.frame())?;
        } else if let Some(words) = changed_words(before, &world.cells)? {
            let mut patch = Patch::default();
            patch.copy(&world.shape, &world.cells, &words, before.layer())?;
            patch.apply(&world.shape, &mut world.cells)?;
            world.cells.outside = before.layer().outside;
        } else {
            world.cells = before.layer().clone();
        }
        self.cache.touch(Slot::CONTENTS);
        used.clone().map_or(Ok(()), |used| self.put_window_back(used, span))
    }

    pub(super) fn suppose(&mut self, body: &[Statement], span: Span) -> Outcome<Flow> {
        self.start_supposing(span)?;
        let flow = self.block(body)?;
        self.stop_supposing(span)?;
        Ok(flow)
    }
}
