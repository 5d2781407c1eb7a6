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
mod window;

pub use decoder::{decode_bytes, decode_text};
pub use reader::Reader;
pub use row::spaces_are_cells;
#[cfg(fuzzing)]
pub use shortcuts::Shortcuts;
pub use source::{GridRequest, Place, Request, Source};
pub use store::Store;
pub use token::parse_number;

#[cfg(test)]
mod tests;
