//! The distance between two cells of a flat grid, by Hadlock's method.
//!
//! A way's length is the distance as the crow would walk it, plus two for each move away from the goal. So moves
//! towards the goal are free, and a whole tile can be flooded with them at once. The search ends at the first level of
//! detours that reaches the goal, which on open ground leaves most of the grid untouched.

use super::tiles::{LEFT_COLUMN, RIGHT_COLUMN, Tiles};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Cell, Layer, Shape, Word};
use crate::number::INF;
use crate::simd::vectorized;

const UP: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;
const DOWN: usize = 3;

struct Maze<'a> {
    tiles: Tiles<'a>,
    /// The cells not yet reached.
    open: Buffer<u64>,
    goal: Word,
    goal_cell: Cell,
}

pub fn distance(shape: &Shape, through: &Layer, start: Cell, goal: Cell) -> Result<i64, Exhausted> {
    let tiles = Tiles::new(shape);
    let mut maze = Maze { tiles, open: tiles.of(through)?, goal: tiles.locate(goal), goal_cell: goal };
    let start = tiles.locate(start);
    maze.open[start.index] |= start.bits;
    vectorized(
        #[inline(always)]
        || maze.search(start),
    )
}

/// The cells one move away in the same tile, and those in the tile that way.
#[inline(always)]
fn moved(bits: u64, direction: usize) -> (u64, u64) {
    match direction {
        UP => (bits >> 8, bits << 56),
        LEFT => ((bits & !LEFT_COLUMN) >> 1, (bits & LEFT_COLUMN) << 7),
        RIGHT => ((bits & !RIGHT_COLUMN) << 1, (bits & RIGHT_COLUMN) >> 7),
        _ => (bits << 8, bits >> 56),
    }
}

impl Maze<'_> {
    #[inline(always)]
    fn beside(&self, index: usize, direction: usize) -> usize {
        [index - self.tiles.pitch, index - 1, index + 1, index + self.tiles.pitch][direction]
    }

    fn crow_distance(&self, cell: Word) -> i64 {
        let apart = |cell: Cell| cell.row.abs_diff(self.goal_cell.row) + cell.column.abs_diff(self.goal_cell.column);
        self.tiles.cells(cell).map(apart).sum::<usize>() as i64
    }

    /// For each direction, the cells of a tile from which it leads towards the goal.
    #[inline(always)]
    fn towards(&self, index: usize) -> [u64; 4] {
        let (top, left) = (((index - 1) / self.tiles.pitch - 1) * 8, (index - 1) % self.tiles.pitch * 8);
        let rows_before = |row: usize| ((1u128 << (8 * row.saturating_sub(top).min(8))) - 1) as u64;
        let columns_before = |column: usize| ((1 << column.saturating_sub(left).min(8)) - 1) * LEFT_COLUMN;
        let Cell { row, column } = self.goal_cell;
        [!rows_before(row + 1), !columns_before(column + 1), columns_before(column), rows_before(row)]
    }

    #[inline(always)]
    fn search(&mut self, start: Word) -> Result<i64, Exhausted> {
        let mut waiting = Buffer::<u64>::zeroed(self.open.len())?;
        let (mut now, mut later) = (Buffer::collect([start])?, Buffer::<usize>::new());
        let mut length = self.crow_distance(start);
        while !now.is_empty() {
            if let [cell] = &mut *now
                && cell.bits.is_power_of_two()
            {
                length -= self.crow_distance(*cell);
                length += self.follow_corridor(cell)?;
                length += self.crow_distance(*cell);
            }
            while let Some(Word { index, bits }) = now.pop() {
                let (open, mut bits) = (self.open[index], bits & self.open[index]);
                if bits == 0 {
                    continue;
                }
                budget::visit(64)?;
                let towards = self.towards(index);
                // Each direction builds on the one before, so a diagonal is crossed in half the passes.
                let closer = |bits: u64| (0..4).fold(bits, |all, way| all | moved(all & towards[way], way).0 & open);
                while closer(bits) != bits {
                    bits = closer(bits);
                }
                if index == self.goal.index && bits & self.goal.bits != 0 {
                    return Ok(length);
                }
                self.open[index] ^= bits;
                now.reserve(4)?;
                later.reserve(5)?;
                let mut postpone = |index: usize, bits: u64| {
                    if bits != 0 && waiting[index] == 0 {
                        later.push_reserved(index);
                    }
                    waiting[index] |= bits;
                };
                postpone(index, (0..4).fold(0, |all, way| all | moved(bits, way).0) & self.open[index]);
                for (way, towards) in towards.into_iter().enumerate() {
                    let index = self.beside(index, way);
                    let entered = moved(bits, way).1 & self.open[index];
                    if entered != 0 && moved(towards, way).1 != 0 {
                        now.push_reserved(Word { index, bits: entered });
                    } else {
                        postpone(index, entered);
                    }
                }
            }
            for &index in later.iter() {
                let bits = std::mem::take(&mut waiting[index]) & self.open[index];
                if bits != 0 {
                    now.push(Word { index, bits })?;
                }
            }
            later.clear();
            length += 2;
        }
        Ok(INF)
    }

    /// Moves a lone cell on for as long as it has just one way to go, and counts the moves. It stays open at the end.
    #[inline(always)]
    fn follow_corridor(&mut self, cell: &mut Word) -> Result<i64, Exhausted> {
        let mut moves = 0;
        while *cell != self.goal {
            budget::visit(8)?;
            let exits: [Word; 4] = std::array::from_fn(
                #[inline(always)]
                |way| {
                    let (same, next) = moved(cell.bits, way);
                    let index = if same != 0 { cell.index } else { self.beside(cell.index, way) };
                    Word { index, bits: (same | next) & self.open[index] }
                },
            );
            let (index, bits) = (cell.index, cell.bits);
            let (end, passed) = match exits.map(|exit| exit.bits != 0) {
                [true, false, false, false] => self.run::<UP>(exits[UP]),
                [false, true, false, false] => self.run::<LEFT>(exits[LEFT]),
                [false, false, true, false] => self.run::<RIGHT>(exits[RIGHT]),
                [false, false, false, true] => self.run::<DOWN>(exits[DOWN]),
                _ => break,
            };
            self.open[index] ^= bits;
            (*cell, moves) = (end, moves + 1 + passed);
        }
        Ok(moves)
    }

    /// Goes straight on from a cell until the goal, a side opening or a wall. Gives the last cell and the moves made.
    #[inline(always)]
    fn run<const WAY: usize>(&mut self, cell: Word) -> (Word, i64) {
        let (across, rising) = (WAY == LEFT || WAY == RIGHT, WAY == RIGHT || WAY == DOWN);
        let (sides, place) = (if across { [UP, DOWN] } else { [LEFT, RIGHT] }, cell.bits.trailing_zeros());
        let line = if across { 0xff << (place & 56) } else { LEFT_COLUMN << (place & 7) };
        let mut moves = 0;
        let mut ahead = line & if rising { cell.bits.wrapping_neg() } else { cell.bits | (cell.bits - 1) };
        let mut index = cell.index;
        loop {
            let open = self.open[index];
            // The cells that have an open neighbour one way are the open cells moved the other way.
            let opens = |way: usize| moved(open, 3 - way).0 | moved(self.open[self.beside(index, way)], 3 - way).1;
            let goal = if index == self.goal.index { self.goal.bits } else { 0 };
            let stops = ahead & (opens(sides[0]) | opens(sides[1]) | !opens(WAY) | goal);
            if stops == 0 {
                self.open[index] ^= ahead;
                moves += i64::from(ahead.count_ones());
                // The next tile is entered at its edge, so all of its line lies ahead.
                ahead = line;
                index = self.beside(index, WAY);
                continue;
            }
            let stop = 1 << if rising { stops.trailing_zeros() } else { stops.ilog2() };
            let passed = ahead & if rising { stop - 1 } else { !(stop | (stop - 1)) };
            self.open[index] ^= passed;
            return (Word { index, bits: stop }, moves + i64::from(passed.count_ones()));
        }
    }
}
