//! Compares a user's solution with a program on generated inputs, and shrinks the first input where they differ.

mod census;
mod replay;
mod shrink;
mod solution;
mod steering;
mod supply;

pub use shrink::{Counterexample, Shrinker};
pub use solution::{Hindrance, Solution, Symptom};
pub use supply::Supply;
