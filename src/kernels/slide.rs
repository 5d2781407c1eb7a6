//! Sliding values along lines of cells.
//!
//! Swapping again and again comes to this: within each stretch of a line that holds only moving and free cells, the
//! moving values go to the front and the free ones behind them, each in their old order. Only the stretches that hold
//! a moving cell are looked at.

use smallvec::SmallVec;

use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Canvas, Cell, Layer, Shape};

/// The lines that an offset leads along.
struct Lines<'a> {
    shape: &'a Shape,
    /// Each axis that the offset moves along, and by how much.
    moves: SmallVec<[(usize, i64); 4]>,
    rows: isize,
    columns: isize,
}

impl<'a> Lines<'a> {
    fn new(shape: &'a Shape, offset: &[i64]) -> Self {
        let moves = offset.iter().copied().enumerate().filter(|&(_, by)| by != 0).collect();
        Self { shape, moves, rows: shape.rows_moved(offset) as isize, columns: offset[offset.len() - 1] as isize }
    }

    /// How many cells of its line are ahead of a cell, and how many behind.
    #[inline]
    fn room(&self, cell: Cell) -> (usize, usize) {
        let mut ahead = usize::MAX;
        let mut behind = usize::MAX;
        for &(axis, by) in &self.moves {
            let is_flat_row = axis == 0 && self.shape.dimensions() == 2;
            let mut before = if is_flat_row { cell.row } else { self.shape.coordinate(cell, axis) };
            let mut after = self.shape.sizes()[axis] - 1 - before;
            if by < 0 {
                std::mem::swap(&mut before, &mut after);
            }
            if by.abs() > 1 {
                before /= by.unsigned_abs() as usize;
                after /= by.unsigned_abs() as usize;
            }
            ahead = ahead.min(after);
            behind = behind.min(before);
        }
        (ahead, behind)
    }

    /// One step forwards for 1, and backwards for -1. It may leave the grid, if it is then not used.
    #[inline]
    fn step(&self, cell: Cell, direction: isize) -> Cell {
        Cell {
            row: cell.row.wrapping_add_signed(direction * self.rows),
            column: cell.column.wrapping_add_signed(direction * self.columns),
        }
    }
}

/// Moves the values in `moving` by the offset for as long as the cell ahead is free, and gives `None` if that changes
/// nothing. The offset is not zero, and is along no axis that wraps.
pub fn slide(
    grid: &Layer,
    shape: &Shape,
    moving: Layer,
    free: &Layer,
    offset: &[i64],
) -> Result<Option<Layer>, Exhausted> {
    if !shape.can_move_by(offset) {
        return Ok(None);
    }
    budget::visit(shape.cells())?;
    let lines = Lines::new(shape, offset);
    let free = free.to_plane(shape)?;
    let mut waiting = moving.into_bits(shape)?;
    let holds = |plane: &[u64], cell: Cell| plane[shape.word(cell)] >> (cell.column % 64) & 1 == 1;
    let mut canvas = None;
    let mut overtaken = Buffer::new();

    // In this order, the first moving cell that is met in a stretch is its foremost.
    let is_onwards = lines.moves[0].1 > 0;
    for nth in 0..waiting.len() {
        let index = if is_onwards { waiting.len() - 1 - nth } else { nth };
        while waiting[index] != 0 {
            let bit = if is_onwards { waiting[index].ilog2() } else { waiting[index].trailing_zeros() };
            let mut cell = shape.cell_in_word(index, bit);
            let (ahead, behind) = lines.room(cell);
            let mut length = behind + 1;
            while length <= behind + ahead && holds(free.bits(), lines.step(cell, 1)) {
                cell = lines.step(cell, 1);
                length += 1;
            }

            let mut place = cell;
            let mut put = |value: i64| -> Result<(), Exhausted> {
                if value != grid.get(shape, place) {
                    match &mut canvas {
                        Some(canvas) => canvas,
                        None => canvas.insert(Canvas::copy_of(shape, grid)?),
                    }
                    .set(place, value)?;
                }
                place = lines.step(place, -1);
                Ok(())
            };
            // The free cells behind the last moving one stay where they are.
            let mut displaced = 0;
            let mut passed = 0;
            while passed < length {
                if holds(&waiting, cell) {
                    waiting[shape.word(cell)] &= !(1 << (cell.column % 64));
                    put(grid.get(shape, cell))?;
                    displaced = overtaken.len();
                } else if holds(free.bits(), cell) {
                    overtaken.push(grid.get(shape, cell))?;
                } else {
                    break;
                }
                cell = lines.step(cell, -1);
                passed += 1;
            }
            overtaken[..displaced].iter().try_for_each(|&value| put(value))?;
            overtaken.clear();
            budget::spend(passed)?;
        }
    }
    Ok(canvas.map(|canvas| canvas.finish().with_outside(grid.outside)))
}
