//! How grids are stored: shapes, bit planes and narrow integer arrays. Nothing here knows the language.

mod array;
mod canvas;
mod difference;
mod interval;
mod journal;
mod layer;
mod legend;
#[cfg(feature = "machine-code")]
mod lending;
mod mover;
mod numbers;
mod offsets;
mod patch;
mod plane;
mod poking;
mod shadow;
mod shape;
mod surroundings;
mod words;

pub use array::Array;
pub use canvas::{Canvas, Encoding};
pub use difference::Difference;
pub use interval::Interval;
pub use journal::{Journal, Stamp, Version};
pub use layer::{Body, Coded, Layer, Spots};
pub use legend::{Format, Kind, Legend, Palette};
#[cfg(feature = "machine-code")]
pub use lending::Loan;
pub use mover::{Arrival, Mover};
pub(crate) use numbers::with_numbers;
pub use numbers::{Narrow, Numbers, Width};
pub use offsets::Offsets;
pub use patch::Patch;
pub use plane::Plane;
pub use shadow::{Change, Shadow};
pub use shape::{Axes, Cell, Shape, words_per_row};
pub use surroundings::Surroundings;
pub use words::{Word, WordList, set_bits};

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
