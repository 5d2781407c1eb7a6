//! A grid's extent, and the arithmetic of its coordinates.
//!
//! Whatever its dimensions, a grid is stored as a sequence of *rows* that run along the last axis. The other axes are
//! its *outer* axes, and a row's number counts through them in reading order.

use smallvec::SmallVec;

use crate::limits::MAX_CELLS;

/// One item an axis, outermost first.
pub type Axes<T> = SmallVec<[T; 4]>;

/// The words that a row takes in a bit plane. At least one clear bit ends each row, so that a shift by one column or
/// a run of set bits never crosses into the next.
pub fn words_per_row(width: usize) -> usize {
    width / 64 + 1
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    pub row: usize,
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyCells;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    sizes: Axes<usize>,
    /// Bit `k` is set if axis `k` joins its ends.
    wrapped: u16,
    rows: usize,
    width: usize,
    stride: usize,
    /// 2^64 / stride, rounded up, since multiplying by it is several times quicker than dividing. 0 for a stride of 1.
    reciprocal: u64,
}

impl Shape {
    /// There must be at least one size.
    pub fn new(sizes: &[usize]) -> Result<Self, TooManyCells> {
        let extent = sizes.iter().try_fold(1usize, |cells, &size| cells.checked_mul(size.max(1)));
        extent.filter(|&cells| cells as u64 <= MAX_CELLS).ok_or(TooManyCells)?;
        let (outer, width) = (&sizes[..sizes.len() - 1], sizes[sizes.len() - 1]);
        let (rows, stride) = (outer.iter().product(), words_per_row(width));
        Ok(Self {
            sizes: sizes.into(),
            wrapped: 0,
            rows,
            width,
            stride,
            reciprocal: (u64::MAX / stride as u64).wrapping_add(1),
        })
    }

    /// A grid of other sizes that wraps as this one does.
    pub fn resized(&self, sizes: &[usize]) -> Result<Self, TooManyCells> {
        Ok(Self { wrapped: self.wrapped, ..Self::new(sizes)? })
    }

    pub fn wrap(&mut self, axis: usize) {
        self.wrapped |= 1 << axis;
    }

    #[inline]
    pub fn wraps(&self, axis: usize) -> bool {
        self.wrapped >> axis & 1 == 1
    }

    pub fn wraps_anywhere(&self) -> bool {
        self.wrapped != 0
    }

    #[inline]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    #[inline]
    pub fn dimensions(&self) -> usize {
        self.sizes.len()
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows of one slice.
    pub fn height(&self) -> usize {
        self.sizes.iter().rev().nth(1).copied().unwrap_or(1)
    }

    #[inline]
    pub fn cells(&self) -> usize {
        self.rows * self.width
    }

    /// The words of one row of a bit plane.
    #[inline]
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// The words of a bit plane.
    #[inline]
    pub fn words(&self) -> usize {
        if self.width == 0 { 0 } else { self.rows * self.stride }
    }

    /// The bits that are cells in the word at this place in a row.
    #[inline]
    pub fn word_mask(&self, place: usize) -> u64 {
        if place + 1 < self.stride { !0 } else { (1 << (self.width % 64)) - 1 }
    }

    /// The cell's position in reading order.
    #[inline]
    pub fn index(&self, cell: Cell) -> usize {
        cell.row * self.width + cell.column
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        Cell { row: index / self.width, column: index % self.width }
    }

    /// The word of a bit plane that holds the cell.
    #[inline]
    pub fn word(&self, cell: Cell) -> usize {
        cell.row * self.stride + cell.column / 64
    }

    /// A word's row, and its place in that row.
    #[inline(always)]
    pub fn split(&self, word: usize) -> (usize, usize) {
        // The product is exact while both the word and the stride are below 2^32.
        let row = match self.reciprocal {
            0 => word,
            reciprocal if reciprocal >> 32 != 0 && word as u64 >> 32 == 0 => {
                ((u128::from(reciprocal) * word as u128) >> 64) as usize
            }
            _ => word / self.stride,
        };
        (row, word - row * self.stride)
    }

    /// The cell at one bit of a word.
    #[inline]
    pub fn cell_in_word(&self, word: usize, bit: u32) -> Cell {
        let (row, place) = self.split(word);
        Cell { row, column: place * 64 + bit as usize }
    }

    /// How many rows an offset moves by, where it stays on the grid and wraps nowhere.
    pub fn rows_moved(&self, offset: &[i64]) -> i64 {
        offset.iter().zip(&self.sizes).take(offset.len() - 1).fold(0, |rows, (&by, &size)| rows * size as i64 + by)
    }

    /// Every cell, in reading order.
    #[inline]
    pub fn all_cells(&self) -> impl DoubleEndedIterator<Item = Cell> + use<> {
        let (rows, width) = (if self.width == 0 { 0 } else { self.rows }, self.width);
        (0..rows).flat_map(move |row| (0..width).map(move |column| Cell { row, column }))
    }

    /// Whether the offset leads from any cell to a cell.
    pub fn can_move_by(&self, offset: &[i64]) -> bool {
        let fits = |axis: usize| self.wraps(axis) || offset[axis].unsigned_abs() < self.sizes[axis] as u64;
        self.cells() > 0 && (0..self.sizes.len()).all(fits)
    }

    pub fn coordinates(&self, cell: Cell) -> Axes<usize> {
        let mut coordinates = self.sizes.clone();
        let mut rest = cell.row;
        let last = coordinates.len() - 1;
        for coordinate in coordinates[..last].iter_mut().rev() {
            (rest, *coordinate) = (rest / *coordinate, rest % *coordinate);
        }
        coordinates[last] = cell.column;
        coordinates
    }

    /// A cell's coordinates, where the first cell has those of `origin`.
    pub fn point(&self, cell: Cell, origin: &[i64]) -> Axes<i64> {
        if self.sizes.len() == 2 {
            return Axes::from_buf_and_len([cell.row as i64 + origin[0], cell.column as i64 + origin[1], 0, 0], 2);
        }
        self.coordinates(cell).iter().zip(origin).map(|(&place, first)| place as i64 + first).collect()
    }

    #[inline]
    pub fn coordinate(&self, cell: Cell, axis: usize) -> usize {
        let last = self.sizes.len() - 1;
        if axis == last {
            return cell.column;
        }
        cell.row / self.sizes[axis + 1..last].iter().product::<usize>() % self.sizes[axis]
    }

    /// Where a move along one axis ends, if within the grid.
    #[inline]
    pub fn step(&self, axis: usize, from: usize, by: i64) -> Option<usize> {
        let size = self.sizes[axis];
        let to = (from as i64).wrapping_add(by);
        if (to as u64) < size as u64 {
            Some(to as usize)
        } else if self.wraps(axis) {
            Some((from + by.rem_euclid(size as i64) as usize) % size)
        } else {
            None
        }
    }

    /// A move along one axis that ends where `times` moves of `by` would, and cannot overflow.
    pub fn scaled_move(&self, axis: usize, by: i64, times: i64) -> i64 {
        let (whole, size) = (i128::from(by) * i128::from(times), self.sizes[axis] as i128);
        (if self.wraps(axis) { whole % size } else { whole.clamp(-size, size) }) as i64
    }

    /// The row that an offset leads to, its last number being ignored.
    #[inline]
    pub fn shifted_row(&self, row: usize, offset: &[i64]) -> Option<usize> {
        let last = self.sizes.len() - 1;
        if last == 1 {
            return self.step(0, row, offset[0]);
        }
        let (mut rest, mut scale, mut shifted) = (row, 1, 0);
        for axis in (0..last).rev() {
            let size = self.sizes[axis];
            shifted += scale * self.step(axis, rest % size, offset[axis])?;
            rest /= size;
            scale *= size;
        }
        Some(shifted)
    }

    #[inline]
    pub fn shifted(&self, cell: Cell, offset: &[i64]) -> Option<Cell> {
        let last = self.sizes.len() - 1;
        let column = self.step(last, cell.column, offset[last])?;
        Some(Cell { row: self.shifted_row(cell.row, offset)?, column })
    }
}
