//! The engine's promises about cost, limits and plans.

mod embedding;
mod growth;
mod limits;
mod machine_code;
mod plans;
mod recurrences;
mod states;
mod wide_rows;
mod window;
