//! Input bytes to numbers, words and grids.

mod decoding;
mod doubts;
mod forms;
mod layout;
#[cfg(feature = "host")]
mod mapping;
mod matching;
mod packing;
mod pattern;
mod plain_numbers;
mod reader;
mod row;
mod rows;
mod shortcuts;
mod source;
mod spacing;
mod spelling;
mod store;
mod text;
mod token;
mod window;

pub use decoding::{decode_bytes, decode_text};
pub use pattern::{Hole, Part, Pattern};
pub use reader::Reader;
pub use row::spaces_are_cells;
#[cfg(fuzzing)]
pub use shortcuts::Shortcuts;
pub use source::{Form, GridRequest, Place, Record, RecordRequest, Request, Source};
#[cfg(feature = "playground")]
pub use spelling::parse_cell;
pub use store::Store;
pub use token::parse_number;

#[cfg(test)]
mod tests;
