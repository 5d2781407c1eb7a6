//! Input bytes to numbers, words and grids.

mod decoder;
mod layout;
mod packing;
mod plain_numbers;
mod reader;
mod row;
mod rows;
mod shortcuts;
mod source;
mod store;
mod text;
mod token;

pub use decoder::{decode_bytes, decode_text};
pub use reader::Reader;
pub use row::spaces_are_cells;
pub use source::{GridRequest, Place, Request, Source};

#[cfg(test)]
mod tests;
