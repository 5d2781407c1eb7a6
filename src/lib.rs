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
//!
//! # Features
//!
//! Both are on by default. With neither, the library uses no file, terminal, thread, clock or environment variable, and
//! compiles for `wasm32-unknown-unknown`.
//!
//! | feature | adds |
//! | --- | --- |
//! | `host` | threads and the system's clock |
//! | `machine-code` | Cranelift, which compiles the loops and searches that run long |
//! | `cli` | the `gridlang` command, which a library's user does not need |

#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "host"),
    deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)
)]
// Parts of the core serve only the command. The default build still finds what nothing uses.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod budget;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod diagnostics;
mod editor;
mod engine;
mod examples;
mod explain;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod generate;
mod grid;
mod input;
mod intents;
mod ir;
#[cfg(feature = "cli")]
mod judge;
mod kernels;
mod keywords;
mod limits;
mod lines;
#[cfg(feature = "cli")]
mod lsp;
mod number;
mod options;
mod plan;
#[cfg(feature = "playground")]
#[doc(hidden)]
pub mod playground;
mod program;
mod simd;
mod span;
mod spelling;
#[cfg(feature = "cli")]
mod stress;
mod syntax;
mod trace;

pub use budget::Cancellation;
pub use budget::clock::set_clock;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Allocator, command_line};
pub use diagnostics::{Category, Diagnostic, Position, Severity, Sources};
pub use options::Options;
pub use program::{Program, Report};
