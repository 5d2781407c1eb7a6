//! Compares a user's solution with a program on generated inputs, and shrinks the first input where they differ.

mod process_group;
mod replay;
mod shrink;
mod solution;

pub use shrink::{Counterexample, Shrinker};
pub use solution::{Solution, Symptom};
