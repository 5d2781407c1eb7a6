//! How much an attempt at a recording shows, and what the next one gives up if that was too much.

use super::Request;
use super::reel::Reel;
use crate::trace::board::{Extent, FEWEST_CELLS};

/// The frames of the largest board. A smaller one gets more in proportion.
const FRAMES_OF_LARGEST_BOARD: usize = 128;
/// If the differences between frames take more than this, the recording is made again with fewer frames.
const MOST_BYTES: usize = 24 << 20;
/// So few frames are kept whatever they take.
const FEWEST_FRAMES: usize = 8;
/// Once the frames take this much for each cell of the board, they and not the board are what fills the memory.
const FRAME_BYTES_A_CELL: usize = 32;

#[derive(Clone, Copy)]
pub struct Economy {
    pub frames: usize,
    pub largest: Extent,
    /// Whether to mark what a rule changed, which takes a second copy of the grid.
    pub shows_changes: bool,
    /// Whether something has been given up for lack of memory.
    pub is_short_of_memory: bool,
    /// Whether the user chose the number of frames.
    is_chosen: bool,
    /// At least those of the largest board.
    cells: usize,
}

impl Economy {
    pub fn new(request: &Request<'_>, most_cells: usize) -> Self {
        let cells = most_cells.clamp(1, request.largest.cells);
        let affordable = (FRAMES_OF_LARGEST_BOARD * request.largest.cells / cells).min(request.usual_frames);
        Self {
            frames: request.max_frames.unwrap_or(affordable),
            largest: request.largest,
            shows_changes: true,
            is_short_of_memory: false,
            is_chosen: request.max_frames.is_some(),
            cells,
        }
    }

    /// What the differences between frames may take.
    pub fn most_bytes(&self) -> usize {
        if self.is_chosen || self.frames <= FEWEST_FRAMES { usize::MAX } else { MOST_BYTES }
    }

    /// For another attempt, unless the one that made this reel went well or nothing more can be given up.
    pub fn after(mut self, reel: &Reel<'_>) -> Option<Self> {
        let fewer_frames = (reel.frames.len().min(self.frames) * 2 / 3).max(FEWEST_FRAMES);
        if !reel.lacks_memory {
            return reel.is_full().then_some(Self { frames: fewer_frames, ..self });
        }
        self.is_short_of_memory = true;
        let are_frames_at_fault = reel.frames.len() > FEWEST_FRAMES && reel.bytes() > FRAME_BYTES_A_CELL * self.cells;
        if are_frames_at_fault && fewer_frames < self.frames {
            self.frames = fewer_frames;
        } else if self.cells > FEWEST_CELLS {
            self.cells = (self.cells / 4).max(FEWEST_CELLS);
            self.largest.cells = self.cells;
        } else if self.shows_changes {
            self.shows_changes = false;
        } else {
            return None;
        }
        Some(self)
    }
}
