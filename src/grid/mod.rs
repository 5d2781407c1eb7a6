//! How grids are stored: shapes, bit planes and narrow integer arrays. Nothing here knows the language.

mod legend;
mod numbers;
mod shape;

pub use legend::{Format, Kind, Legend, Palette};
pub(crate) use numbers::with_numbers;
pub use numbers::{Narrow, Numbers, Width};
pub use shape::{Axes, Cell, Shape, TooManyCells, words_per_row};

use crate::budget::Buffer;

/// The cells of a whole grid in reading order, as a reader hands them over.
#[derive(Debug, PartialEq, Eq)]
pub enum Contents {
    /// Plane `i` holds bit `i` of each cell's position in a [`Palette`]. A row takes [`words_per_row`] words, column
    /// `c` is bit `c % 64` of word `c / 64`, and the bits past the last column are zero. No cells means no words.
    Coded(Vec<Buffer<u64>>),
    /// One number a cell, with no gaps between rows.
    Plain(Numbers),
}
