//! The cells of a grid that a frame shows: all of them, or an even lattice if there are too many.

use crate::grid::{Cell, Layer, Shape};

/// An axis is not thinned to fewer cells than this, so that a few layers or rows all stay in view.
const SHORTEST_THINNED: usize = 16;
/// Every grid can be thinned to this many cells.
pub const FEWEST_CELLS: usize = (2 * SHORTEST_THINNED).pow(3);

/// The largest board to show.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub cells: usize,
    /// Rows or columns.
    pub side: usize,
}

/// Whatever its dimensions, a board is a stack of slices.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Board {
    /// The grid's own. Empty when there is no grid.
    pub sizes: Vec<usize>,
    /// The coordinates of the first cell, which are 0 unless the grid has grown.
    pub origin: Vec<i64>,
    /// Slices, rows and columns.
    pub shown: [usize; 3],
    /// How many of the grid's each of those stands for.
    pub strides: [usize; 3],
}

impl Board {
    pub fn new(shape: &Shape, origin: &[i64], largest: Extent) -> Self {
        let sizes = shape.sizes().to_vec();
        let origin = origin.to_vec();
        if shape.cells() == 0 {
            return Self { sizes, origin, shown: [0; 3], strides: [1; 3] };
        }
        let whole = [shape.rows() / shape.height(), shape.height(), shape.width()];
        let mut stride = whole[1].max(whole[2]).div_ceil(largest.side);
        loop {
            let strides = whole.map(|size| stride.min(size / SHORTEST_THINNED).max(1));
            let shown = [0, 1, 2].map(|axis| whole[axis].div_ceil(strides[axis]));
            if shown.iter().product::<usize>() <= largest.cells {
                return Self { sizes, origin, shown, strides };
            }
            stride += stride.div_ceil(64);
        }
    }

    pub fn cells(&self) -> usize {
        self.shown.iter().product()
    }

    pub fn is_scaled(&self) -> bool {
        self.strides.iter().any(|&stride| stride > 1)
    }

    /// Whether to draw it as cubes, which takes a few pixels for each.
    pub fn is_volume(&self) -> bool {
        let [slices, rows, columns] = self.shown;
        self.sizes.len() == 3 && (2..=400).contains(&slices) && rows + columns <= 600
    }

    /// The shown slice that is nearest to one of the grid's, if any is shown.
    pub fn shown_slice(&self, slice: usize) -> Option<usize> {
        self.shown[0].checked_sub(1).map(|last| last.min(slice / self.strides[0]))
    }

    /// Such as `3 × 4`.
    pub fn size_text(&self) -> String {
        self.sizes.iter().map(usize::to_string).collect::<Vec<_>>().join(" × ")
    }

    /// Such as `layer 4`, or `slice (1, 2)` where there are several outer axes.
    pub fn slice_name(&self, slice: usize) -> String {
        let mut rest = slice * self.strides[0];
        let mut coordinates = Vec::new();
        for (size, first) in self.sizes.iter().zip(&self.origin).rev().skip(2) {
            coordinates.insert(0, (first + (rest % size) as i64).to_string());
            rest /= size;
        }
        match &*coordinates {
            [layer] => format!("layer {layer}"),
            _ => format!("slice ({})", coordinates.join(", ")),
        }
    }

    pub fn index(&self, [slice, row, column]: [usize; 3]) -> usize {
        (slice * self.shown[1] + row) * self.shown[2] + column
    }

    pub fn position(&self, index: usize) -> [usize; 3] {
        let [_, rows, columns] = self.shown;
        [index / columns / rows, index / columns % rows, index % columns]
    }

    /// The index of the shown cell that stands for this one, and whether it is that very cell.
    pub fn place(&self, shape: &Shape, cell: Cell) -> (usize, bool) {
        if !self.is_scaled() {
            return (shape.index(cell), true);
        }
        let whole = [cell.row / shape.height(), cell.row % shape.height(), cell.column];
        let is_shown = (0..3).all(|axis| whole[axis].is_multiple_of(self.strides[axis]));
        (self.index([0, 1, 2].map(|axis| whole[axis] / self.strides[axis])), is_shown)
    }

    /// The layer's number in each shown cell.
    pub fn sample(&self, shape: &Shape, layer: &Layer) -> Vec<i64> {
        let ([slices, rows, columns], strides) = (self.shown, self.strides);
        let mut numbers = Vec::with_capacity(self.cells());
        for line in 0..slices * rows {
            let row = line / rows * strides[0] * shape.height() + line % rows * strides[1];
            numbers.extend((0..columns).map(|column| layer.get(shape, Cell { row, column: column * strides[2] })));
        }
        numbers
    }

    /// The shown cells of a region. One too small for the lattice to catch is moved onto it.
    pub fn members(&self, shape: &Shape, region: &Layer) -> Vec<usize> {
        if !self.is_scaled() || region.cells(shape).nth(self.cells() / 64).is_none() {
            return region.cells(shape).map(|cell| self.place(shape, cell).0).collect();
        }
        let truths = self.sample(shape, region);
        (0..truths.len()).filter(|&index| truths[index] != 0).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(sizes: &[usize]) -> [usize; 3] {
        Board::new(&Shape::new(sizes).unwrap(), &vec![0; sizes.len()], Extent { cells: 1 << 20, side: 2048 }).shown
    }

    #[test]
    fn only_what_is_too_large_is_thinned() {
        assert_eq!(shown(&[100, 100, 100]), [100, 100, 100]);
        assert_eq!(shown(&[3000, 2000]), [1, 1000, 667]);
        assert_eq!(shown(&[4, 1000, 1000]), [4, 500, 500]);
        assert_eq!(shown(&[1 << 30]), [1, 1, 2048]);
        assert_eq!(shown(&[5, 0]), [0, 0, 0]);
        assert!(shown(&[4; 12]).iter().product::<usize>() <= 1 << 20);
    }
}
