//! Showing an `explore`: a front that spreads over the cells of its states, and the grids along its path.

use super::Recorder;
use super::scene::{Scene, counted};
use super::wave::Wave;
use crate::budget::Buffer;
use crate::engine::{Inspector, Stop, Survey};
use crate::grid::{Difference, Layer};
use crate::span::Span;

/// The bytes that a front takes for each cell of the board, and for each state.
const CELL_BYTES: usize = 48;
const STATE_BYTES: usize = 16;

impl Recorder<'_> {
    /// It takes at most `frames` frames.
    pub(super) fn show_exploration(
        &mut self,
        mut scene: Scene,
        survey: &Survey,
        span: Span,
        frames: usize,
        milliseconds: u32,
        run: &Inspector<'_, '_>,
    ) {
        let boards = survey.path.iter().filter(|stop| stop.cells.is_some()).count();
        let title = scene.frame.title.clone();
        if !survey.visits.is_empty() && frames > boards {
            if !self.reel.affords(scene.looks.len() * CELL_BYTES + survey.visits.len() * STATE_BYTES) {
                return;
            }
            let wave = Wave::of_states(&mut scene, run.shape(), survey, frames - boards, result(survey));
            self.play(scene, &wave, span, milliseconds);
        } else if boards == 0 {
            scene.frame.detail = result(survey);
            self.add(scene, span, milliseconds);
        }

        let pace = (milliseconds * 10 / boards.max(1) as u32).clamp(60, 700);
        let mut before = None;
        for (moves, stop) in survey.path.iter().enumerate() {
            let Some(cells) = &stop.cells else { continue };
            let Some(mut scene) = self.board(survey, stop, before.replace(cells), run) else { return };
            scene.frame.title = title.clone();
            scene.frame.detail = format!("move {moves} of {}, at cost {}", survey.path.len() - 1, stop.cost);
            self.add(scene, span, pace);
            // The search leaves the grid as it found it, which is not what this frame shows.
            self.is_up_to_date = false;
        }
    }

    /// The grid of one state, with what differs from the one shown before it.
    fn board(
        &mut self,
        survey: &Survey,
        stop: &Stop,
        before: Option<&Layer>,
        run: &Inspector<'_, '_>,
    ) -> Option<Scene> {
        let shape = run.shape();
        let cells = stop.cells.as_ref()?;
        let mut scene = self.scene_of(cells, run)?;
        if let Some(before) = before {
            let changed = Buffer::collect(Difference::new(shape, before, cells).words()).ok()?;
            scene.show_changes(self.script.kinds, shape, &Layer::sparse(changed));
        }
        if let (Some(name), Some(cell)) = (&survey.position, stop.cell) {
            scene.mark(shape, name, cell);
        }
        Some(scene)
    }
}

fn result(survey: &Survey) -> String {
    let taken = counted(survey.taken, "state");
    match survey.path.last() {
        Some(goal) => format!("a goal at cost {}, {taken} taken", goal.cost),
        None => format!("all {taken} taken, none a goal"),
    }
}
