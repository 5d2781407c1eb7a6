//! A declarative language for grid puzzles: floods, components, shortest paths and cellular rules.
//!
//! Compile a [`Program`] once, and run it on any reader and writer:
//!
//! ```
//! use std::time::Duration;
//!
//! use gridlang::{Options, Program, Sources};
//!
//! let source = "
//!     grid ? by ? { sea: '.', land: '#' }
//!     print count(components of land)
//! ";
//! let program = Program::compile(source).expect("a valid program");
//!
//! // With both limits set, it is safe to run a stranger's program.
//! let options = Options::default().max_memory(128 << 20).timeout(Duration::from_secs(2));
//! let mut output = Vec::new();
//! program.run("##.#\n...#\n#...\n".as_bytes(), &mut output, &options).expect("a valid input");
//! assert_eq!(output, b"3\n");
//!
//! // Every mistake is a `Diagnostic`, which renders with the text that it is about.
//! let error = program.run("##.#\n..?#\n".as_bytes(), &mut output, &options).unwrap_err();
//! assert!(error.to_string().starts_with(error.code()));
//! let message = error.render(&Sources::new("islands.grid", source).input_name("map.txt"));
//! assert!(message.contains("map.txt:2:3"));
//! ```
//!
//! The language is described in `docs/language.md`, and the limits of a run in `docs/limits.md`.

#![warn(missing_docs)]

mod budget;
mod check;
mod cli;
mod diagnostics;
mod engine;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod generate;
mod grid;
mod input;
mod ir;
mod judge;
mod kernels;
mod limits;
mod lines;
mod lsp;
mod number;
mod options;
mod plan;
mod program;
mod simd;
mod span;
mod spelling;
mod stress;
mod syntax;
mod trace;

#[doc(hidden)]
pub use cli::command_line;
pub use diagnostics::{Category, Diagnostic, Severity, Sources};
pub use options::Options;
pub use program::{Program, Report};
