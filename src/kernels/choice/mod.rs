//! The one place that chooses algorithms.
//!
//! Each operator has a table of them, best first, and [`candidates`] reads it. A run gives it the facts of the data.
//! `gridlang plan` gives it those that the program's text settles, and prints every algorithm that is left.

pub mod tables;

use std::cell::Cell;

pub struct Algorithm<Method> {
    pub method: Method,
    /// What plans and profiles call it.
    pub name: &'static str,
    pub summary: &'static str,
    needs: &'static [Fact],
    /// A condition that only trying it can settle. It gives way to the next algorithm where that fails.
    pub proviso: Option<&'static str>,
}

/// Something that an algorithm needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// Rewrites are on, and the operator is inside a loop or a list builder.
    Repeats,
    Rewrites,
    /// A search in a loop wants the links, and those judged in advance are out of date and not yet worth their price.
    WantedOnDemand,
    /// The clauses depend on the cell, no link can fault, and no toll is negative.
    SafeClauses,
    /// Each link is one offset long.
    Steps,
    /// Links do not vary in length, nor do rays depend on where they start.
    FixedLinks,
    /// A flat grid's every cell is linked to its four neighbours.
    FourNeighbors,
    /// The same, or to its eight.
    FourOrEightNeighbors,
    /// Links are the same everywhere, join each row's runs and move by at most one column.
    NearLinks,
    /// Rewrites are on, and a recurrence reads only rows, or only columns, on one side of its cell.
    ReadsOneSide,
    /// The same, but it also reads its own row or column in one direction.
    ReadsOneCorner,
    /// The grid has rows enough to fill half a tile.
    FourRows,
    CountsMoves,
    CheapMoves,
    BetweenTwoCells,
    DenseRegion,
    /// A total is over the cells where a field equals a number.
    OverKey,
    /// It sums or counts within a box.
    SumsBox,
    /// It reads nothing but stored layers, within a box or one of them.
    StoredOperands,
    SumsWholeField,
    CountsRegion,
}

impl Fact {
    /// To follow "if".
    pub fn wording(self) -> &'static str {
        match self {
            Self::Repeats => "it is in a loop",
            Self::Rewrites => "rewrites are on",
            Self::WantedOnDemand => "a small search wants them",
            Self::SafeClauses => "no link can fault",
            Self::OverKey => "it picks cells by a key",
            Self::SumsBox => "it sums a box",
            Self::StoredOperands => "its operands are stored",
            Self::SumsWholeField => "it sums a whole field",
            Self::CountsRegion => "it counts a region",
            Self::Steps => "every link is a single step",
            Self::FixedLinks => "the stride is 1 and no ray depends on its start",
            Self::FourNeighbors => "every cell has the 4 usual links",
            Self::FourOrEightNeighbors => "every cell has the 4 or 8 usual links",
            Self::NearLinks => "every cell has the same short links",
            Self::ReadsOneSide => "cells read only rows or columns on one side",
            Self::ReadsOneCorner => "all offsets point one way",
            Self::FourRows => "the grid is stored in 4 rows or more",
            Self::CountsMoves => "every move costs 1",
            Self::CheapMoves => "no move costs over 255",
            Self::BetweenTwoCells => "it goes from one cell to one cell",
            Self::DenseRegion => "the region is stored whole",
        }
    }
}

/// The algorithms that the facts do not rule out, best first, each with its needs of which `knows` could not tell.
pub fn candidates<Method>(
    table: &'static [Algorithm<Method>],
    knows: impl Fn(Fact) -> Option<bool>,
) -> impl Iterator<Item = (&'static Algorithm<Method>, Vec<Fact>)> {
    table.iter().filter_map(move |algorithm| {
        let mut open = Vec::new();
        for &fact in algorithm.needs {
            match knows(fact) {
                Some(true) => {}
                Some(false) => return None,
                None => open.push(fact),
            }
        }
        Some((algorithm, open))
    })
}

/// Gives the result of the first candidate that does not give up, and notes that it ran.
#[inline]
pub fn run<Method: Copy, T, Error>(
    table: &'static [Algorithm<Method>],
    holds: impl Fn(Fact) -> bool,
    mut attempt: impl FnMut(Method) -> Result<Option<T>, Error>,
) -> Result<T, Error> {
    for (algorithm, _) in candidates(table, |fact| Some(holds(fact))) {
        if let Some(outcome) = attempt(algorithm.method).transpose() {
            note(algorithm.name);
            return outcome;
        }
    }
    unreachable!("a table's last algorithm needs nothing and never gives up")
}

thread_local!(static NOTED: Cell<&'static str> = const { Cell::new("") });

/// Names, for the profile, the algorithm of the innermost operator or statement that is being measured. The last name
/// that is given counts.
#[inline]
pub fn note(name: &'static str) {
    NOTED.with(|noted| noted.set(name));
}

/// Notes a name, and gives the one that it replaces.
pub fn exchange_note(name: &'static str) -> &'static str {
    NOTED.replace(name)
}
