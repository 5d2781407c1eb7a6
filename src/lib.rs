//! A declarative language for grid puzzles.

mod budget;
mod diagnostics;
mod grid;
mod input;
mod ir;
mod limits;
mod lines;
mod number;
mod simd;
mod span;

// Front end.
mod check;
mod spelling;
mod syntax;

// Back end.
mod engine;
mod kernels;
mod options;
mod plan;
mod program;

pub use diagnostics::{Category, Diagnostic, Severity, Sources};
pub use options::Options;
pub use program::{Program, Report};

// Tools.
mod cli;
mod generate;
mod judge;
mod lsp;
mod stress;
mod trace;

#[doc(hidden)]
pub use cli::command_line;

#[cfg(fuzzing)]
pub mod fuzzing;
