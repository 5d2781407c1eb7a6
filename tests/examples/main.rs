//! Programs with known results: the cases under `tests/cases`, the programs under `programs`, and the documentation.

mod cases;
mod documentation;
mod example;
mod programs;
