//! Compares a user's solution with a program on generated inputs, and shrinks the first input where they differ.

mod replay;
mod shrink;
mod solution;

pub use shrink::{Counterexample, Shrinker};
pub use solution::{Hindrance, Solution, Symptom};
