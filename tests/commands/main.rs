//! The `gridlang` binary, run as a user would run it.

mod color;
mod generate;
mod input_errors;
mod run;
mod saved_files;
mod set;
mod stress;
mod support;
mod test;
mod tools;
