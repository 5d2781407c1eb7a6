//! Orders in which every cell comes after those that its offsets lead to, in lines of cells that need not wait for each
//! other.
//!
//! The outer axes are taken slice by slice. Of a slice's two axes, one is *major* and the other *minor*.

use super::line::{LANES, Line};
use crate::grid::{Axes, Cell, Shape};
use crate::kernels::choice::Fact;

#[derive(Clone, Debug)]
pub struct Order {
    /// For each axis, whether it is taken from its end.
    is_falling: Axes<bool>,
    /// Whether the major axis is that of the columns.
    is_transposed: bool,
    /// With 0, lines lie along the minor axis. Otherwise each cell of a line is one further along the major axis than
    /// the last, and this many back along the minor one.
    skew: usize,
}

/// Whether an axis must be taken from its end for these moves along it to lead to earlier cells, if either way does.
fn direction(moves: impl Iterator<Item = i64> + Clone) -> Option<bool> {
    let is_falling = moves.clone().any(|by| by > 0);
    let is_rising = moves.clone().any(|by| by < 0);
    if is_falling && is_rising { None } else { Some(is_falling) }
}

impl Order {
    /// The orders worth trying. If cells also gather from places that only the run knows, those are whole rows from the
    /// top and from the bottom.
    pub fn all(dimensions: usize, offsets: &[&[i64]], gathers: bool) -> Vec<Self> {
        if dimensions < 2 {
            return Vec::new();
        }
        if !gathers {
            let both =
                [false, true].into_iter().filter_map(|is_transposed| Self::new(dimensions, offsets, is_transposed));
            return both.min_by_key(|order| order.skew).into_iter().collect();
        }
        let with_move = |by: i64| {
            let mut offset = Axes::from_elem(0, dimensions);
            offset[dimensions - 2] = by;
            Self::new(dimensions, &[offsets, &[&offset]].concat(), false).filter(Self::goes_by_rows)
        };
        [-1, 1].into_iter().filter_map(with_move).collect()
    }

    fn new(dimensions: usize, offsets: &[&[i64]], is_transposed: bool) -> Option<Self> {
        let mut is_falling = Axes::from_elem(false, dimensions);
        let mut within = offsets.to_vec();
        for axis in 0..dimensions - 2 {
            is_falling[axis] = direction(within.iter().map(|offset| offset[axis]))?;
            within.retain(|offset| offset[axis] == 0);
        }
        let (major, minor) = axes(dimensions, is_transposed);
        is_falling[major] = direction(within.iter().map(|offset| offset[major]))?;
        let level = within.iter().filter(|offset| offset[major] == 0).map(|offset| offset[minor]);
        if level.clone().any(|by| by == 0) {
            return None;
        }
        is_falling[minor] = direction(level.clone())?;
        if level.count() == 0 {
            return Some(Self { is_falling, is_transposed, skew: 0 });
        }
        let mut skew = 1;
        for offset in within.iter().filter(|offset| offset[major] != 0) {
            let ahead = if is_falling[minor] { -offset[minor] } else { offset[minor] };
            skew = skew.max(ahead / offset[major].abs() + 1);
        }
        Some(Self { is_falling, is_transposed, skew: usize::try_from(skew).unwrap_or(usize::MAX) })
    }

    /// False of any fact that is not about an order.
    pub fn holds(&self, fact: Fact) -> bool {
        match fact {
            Fact::ReadsOneSide => self.skew == 0,
            Fact::ReadsOneCorner => self.skew > 0,
            _ => false,
        }
    }

    /// Whether it finishes each row before it starts another.
    pub(super) fn goes_by_rows(&self) -> bool {
        self.skew == 0 && !self.is_transposed
    }

    /// The most cells that could be computed together.
    pub(super) fn breadth(&self, shape: &Shape) -> usize {
        let (major, minor) = axes(shape.dimensions(), self.is_transposed);
        let sizes = shape.sizes();
        sizes[minor].checked_div(self.skew).map_or(sizes[minor], |lanes| lanes.min(sizes[major]))
    }

    /// Stops at the first error. The breadth must not be 0.
    pub(super) fn each_line<Error>(
        &self,
        shape: &Shape,
        mut visit: impl FnMut(Line) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (major, minor) = axes(shape.dimensions(), self.is_transposed);
        let majors = shape.sizes()[major];
        let minors = shape.sizes()[minor];
        let skew = self.skew;
        let placed = |axis: usize, at: usize| if self.is_falling[axis] { shape.sizes()[axis] - 1 - at } else { at };
        let signed = |axis: usize, by: isize| if self.is_falling[axis] { -by } else { by };
        let mut step = if skew == 0 { [0, 1] } else { [signed(major, 1), signed(minor, -(skew as isize))] };
        if self.is_transposed {
            step.reverse();
        }
        for slice in 0..shape.rows() / shape.height() {
            let first_row = self.first_row(shape, slice);
            let line = |on_major: usize, on_minor: usize, length: usize| {
                let (row, column) = if self.is_transposed { (on_minor, on_major) } else { (on_major, on_minor) };
                Line { first: Cell { row: first_row + row, column }, step, length }
            };
            if skew == 0 {
                for along in 0..majors {
                    for start in (0..minors).step_by(LANES) {
                        visit(line(placed(major, along), start, LANES.min(minors - start)))?;
                    }
                }
                continue;
            }
            // A band is narrow enough for the cells around its line to stay in cache.
            for band in (0..majors).step_by(LANES) {
                let lanes = LANES.min(majors - band);
                for time in 0..minors + skew * (lanes - 1) {
                    let first = if time < minors { 0 } else { (time - minors) / skew + 1 };
                    let end = lanes.min(time / skew + 1);
                    visit(line(placed(major, band + first), placed(minor, time - skew * first), end - first))?;
                }
            }
        }
        Ok(())
    }

    /// Where the slice starts that is taken after so many others.
    fn first_row(&self, shape: &Shape, mut earlier: usize) -> usize {
        let mut row = 0;
        let mut scale = shape.height();
        for axis in (0..shape.dimensions() - 2).rev() {
            let size = shape.sizes()[axis];
            row += scale * if self.is_falling[axis] { size - 1 - earlier % size } else { earlier % size };
            earlier /= size;
            scale *= size;
        }
        row
    }
}

/// The major axis and the minor one.
fn axes(dimensions: usize, is_transposed: bool) -> (usize, usize) {
    if is_transposed { (dimensions - 1, dimensions - 2) } else { (dimensions - 2, dimensions - 1) }
}
