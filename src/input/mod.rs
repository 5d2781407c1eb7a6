//! Input bytes to numbers, words and grids.

mod source;

pub use source::{GridRequest, Place, Request, Source};
