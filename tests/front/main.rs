//! Tests of all that reads a program: its errors and warnings, their explanations, the formatter and the language server.

mod client;
mod explanations;
mod formatting;
mod guesses;
mod language;
mod limits;
mod lints;
mod mistakes;
mod server;
mod support;
