//! Every fixed limit of the language. `docs/limits.md` states them for users.

/// Axes of a grid.
pub const MAX_DIMENSIONS: usize = 12;

/// Cells of a grid, an axis of size 0 counting as 1.
pub const MAX_CELLS: u64 = 1 << 36;

/// Items of a list. A runaway loop reaches this and the next limit in about a second.
pub const MAX_LIST_LENGTH: usize = 1 << 25;

/// Code points of a text.
pub const MAX_TEXT_LENGTH: usize = 1 << 25;

/// Bytes of input held at once: one row, one word, or whatever must be looked at before it is read.
pub const MAX_LINE_BYTES: usize = 1 << 27;

/// Bytes of a `.npy` file before its items. numpy itself loads no more unless told to.
pub const MAX_NPY_HEADER_BYTES: usize = 10_000;

// Limits on a program's text.

/// Bytes of a program.
pub const MAX_PROGRAM_SIZE: usize = 1 << 20;

/// Brackets, blocks, texts and `if`s inside one another.
pub const MAX_NESTING: usize = 256;

/// Operators applied one to the result of another in an expression as written, and `else if`s in a row.
pub const MAX_CHAIN: usize = 2_500;

/// Operators applied one to the result of another once definitions are expanded.
pub const MAX_EXPANDED_DEPTH: usize = 5_000;

/// Names, literals and operators of a program once definitions are expanded.
pub const MAX_EXPANDED_SIZE: usize = 1 << 20;

/// Offsets that a program lists for a neighbourhood. The dimensions bound the built-in ones, at 531,440.
pub const MAX_NEIGHBORHOOD: usize = 1 << 16;

/// Values and ranges of values in a legend.
pub const MAX_LEGEND_SIZE: usize = 4_096;

/// Parts of a point.
pub const MAX_PARTS: usize = 12;

/// Lists inside one another.
pub const MAX_LIST_DEPTH: usize = 16;

/// Errors reported for one program.
pub const MAX_ERRORS: usize = 50;
