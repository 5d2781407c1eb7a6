//! The rounds of all loops, and states of all searches, after which a run is taken to be endless.
//!
//! Unlike a time, they are the same on every machine.

use super::tape::{Item, Tape};
use crate::ir::{Operator, Program};
use crate::number::LARGEST;

const LEAST_ROUNDS: u64 = 4096;
/// The rounds that each number, letter or cell of an input may take.
const ROUNDS_PER_ITEM: u64 = 16;
/// A larger count of rounds is meant to be cut short by a cycle.
const LONGEST_COUNT: u64 = 1 << 24;
/// A search over states or subsets may have far more of those than the input has cells.
const LEAST_SEARCH_ROUNDS: u64 = 1 << 19;
const SEARCH_FACTOR: u64 = 16;
/// A search keeps its states, so patience with one grows no further than this.
const MOST_SEARCH_ROUNDS: u64 = 1 << 23;

#[derive(Clone, Copy)]
pub struct Patience {
    /// What the program itself could reasonably ask for.
    rounds: u64,
    searches: bool,
}

impl Patience {
    pub fn of(program: &Program, parameters: &[i64]) -> Self {
        let operators = || program.graph.nodes.iter().map(|node| &node.operator);
        let constants = operators().filter_map(|operator| match *operator {
            Operator::Number(number) => Some(number),
            Operator::Parameter(index) => Some(parameters[index]),
            _ => None,
        });
        let largest = constants.filter(|number| (0..=LARGEST).contains(number)).max().unwrap_or(0);
        let searches = operators().any(|operator| matches!(operator, Operator::Explore(_) | Operator::Subsets { .. }));
        if searches {
            return Self {
                rounds: (LEAST_SEARCH_ROUNDS + 8 * LONGEST_COUNT.min(largest as u64)).min(MOST_SEARCH_ROUNDS),
                searches,
            };
        }
        Self { rounds: LEAST_ROUNDS + 8 * LONGEST_COUNT.min(largest as u64), searches }
    }

    pub fn least(self) -> u64 {
        self.rounds
    }

    pub fn grow(&mut self) {
        self.rounds *= 4;
        if self.searches {
            self.rounds = self.rounds.min(MOST_SEARCH_ROUNDS);
        }
    }

    /// With what this input could reasonably ask for. Any number in it may be a count of rounds.
    pub fn rounds_for(self, tape: &Tape) -> u64 {
        let share = |item: &Item| match item {
            Item::Number { value, .. } => value.unsigned_abs().min(LONGEST_COUNT) * 2 + ROUNDS_PER_ITEM,
            _ => item.parts() as u64 * ROUNDS_PER_ITEM,
        };
        let factor = if self.searches { SEARCH_FACTOR } else { 1 };
        let shares: u64 = tape.0.iter().map(|entry| share(&entry.item)).sum();
        self.rounds + (factor * shares).min(4 * LONGEST_COUNT).next_power_of_two()
    }
}
