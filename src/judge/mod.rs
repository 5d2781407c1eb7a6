//! What a judge does: finds test cases, and compares answers.

mod answer;
mod cases;

pub use answer::{Answer, Capped};
pub use cases::{Case, find_cases};
