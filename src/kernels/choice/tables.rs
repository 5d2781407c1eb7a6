//! Each operator's algorithms, best first. The last needs nothing.

use super::Algorithm;
use super::Fact::{self, *};

const fn algorithm<Method>(
    method: Method,
    name: &'static str,
    needs: &'static [Fact],
    summary: &'static str,
) -> Algorithm<Method> {
    Algorithm { method, name, summary, needs, proviso: None }
}

impl<Method> Algorithm<Method> {
    const fn provided(mut self, proviso: &'static str) -> Self {
        self.proviso = Some(proviso);
        self
    }
}

#[derive(Clone, Copy)]
pub enum Searching {
    Nearby,
    Detours,
    Tiles,
    Words,
    Buckets,
    Dijkstra,
}

pub const SEARCHING: &[Algorithm<Searching>] = &[
    algorithm(Searching::Nearby, "small search", &[Repeats, Steps], "lays out no grid")
        .provided("it reaches few cells"),
    algorithm(
        Searching::Detours,
        "detour BFS",
        &[CountsMoves, FourNeighbors, BetweenTwoCells],
        "by detours from the target's direction, on tiles of 8 by 8 cells",
    ),
    algorithm(Searching::Tiles, "tile BFS", &[CountsMoves, FourOrEightNeighbors, FourRows], "8 by 8 cells at a time"),
    algorithm(Searching::Words, "word BFS", &[CountsMoves, Steps], "64 cells of a row at a time"),
    algorithm(Searching::Buckets, "buckets", &[CheapMoves], "cell by cell, with a bucket for each distance"),
    algorithm(Searching::Dijkstra, "Dijkstra", &[], "cell by cell, with a radix heap"),
];

#[derive(Clone, Copy)]
pub enum Solving {
    Rows,
    Diagonals,
    DepthFirst,
}

pub const SOLVING: &[Algorithm<Solving>] = &[
    algorithm(Solving::Rows, "row sweep", &[ReadsOneSide], "a whole row or column at a time")
        .provided("the grid is not thin and no cell faults or gathers from a row to come"),
    algorithm(Solving::Diagonals, "diagonal sweep", &[ReadsOneCorner], "a diagonal of cells at a time")
        .provided("the grid is not thin and no cell faults"),
    algorithm(Solving::DepthFirst, "depth first", &[], "cell by cell, each after those that it reads"),
];

#[derive(Clone, Copy)]
pub enum Flooding {
    Extended,
    Small,
    Runs,
    Cells,
}

pub const FLOODING: &[Algorithm<Flooding>] = &[
    algorithm(Flooding::Extended, "extension", &[Repeats, Steps], "adds only what it gains")
        .provided("the last was large and has lost no cell"),
    algorithm(Flooding::Small, "small flood", &[Repeats, Steps], "lays out no grid").provided("it reaches few cells"),
    algorithm(Flooding::Runs, "run fill", &[Steps], "fills whole runs, 64 cells at a time"),
    algorithm(Flooding::Cells, "cell fill", &[], "cell by cell along the links"),
];

#[derive(Clone, Copy)]
pub enum Counting {
    Joined,
    Slabs,
    Runs,
}

pub const COUNTING_COMPONENTS: &[Algorithm<Counting>] = &[
    algorithm(Counting::Joined, "joined count", &[Repeats, Steps, DenseRegion], "joins only the new cells")
        .provided("it has only gained cells of late"),
    algorithm(
        Counting::Slabs,
        "slab count",
        &[DenseRegion, NearLinks],
        "runs less unions, with no labels and two slabs of the grid at a time",
    ),
    algorithm(Counting::Runs, "run count", &[], "runs less unions, with no labels"),
];

#[derive(Clone, Copy)]
pub enum Judging {
    OnDemand,
    InAdvance,
    Singly,
}

pub const JUDGING_LINKS: &[Algorithm<Judging>] = &[
    algorithm(Judging::OnDemand, "on demand", &[WantedOnDemand, SafeClauses], "only those that the search meets"),
    algorithm(Judging::InAdvance, "link planes", &[FixedLinks], "all judged in advance, a bit plane a direction"),
    algorithm(Judging::Singly, "link by link", &[], "each judged as it is followed"),
];

#[derive(Clone, Copy)]
pub enum Eroding {
    Wave,
    Rounds,
}

/// For a loop that the planner has shown to be a spreading erosion.
pub const ERODING: &[Algorithm<Eroding>] = &[
    algorithm(Eroding::Wave, "wave", &[FourOrEightNeighbors], "all rounds are one BFS")
        .provided("rounds are several and the outside feeds only the border"),
    algorithm(Eroding::Rounds, "rounds", &[], "one after another"),
];

#[derive(Clone, Copy)]
pub enum Totalling {
    Table,
    Stored,
    KeptSum,
    Bits,
    Sparse,
    Sweep,
}

/// For any reduction of cells but a product.
pub const TOTALLING: &[Algorithm<Totalling>] = &[
    algorithm(Totalling::Table, "groups", &[OverKey], "one pass finds the answer for every key")
        .provided("it is asked often of a field that stays"),
    algorithm(Totalling::Table, "summed area", &[SumsBox], "one pass makes a table, and a box costs its corners")
        .provided("it is asked often of a finite field that stays"),
    algorithm(Totalling::Stored, "stored cells", &[StoredOperands], "reads only the cells asked about")
        .provided("they are a box's or a sparse region's, and any field is an array"),
    algorithm(Totalling::KeptSum, "kept sum", &[SumsWholeField], "adjusted as cells change")
        .provided("the field is a finite array"),
    algorithm(Totalling::Bits, "bit count", &[CountsRegion], "64 cells at a time"),
    algorithm(Totalling::Sparse, "sparse", &[Rewrites], "visits only the cells that can matter")
        .provided("those are few"),
    algorithm(Totalling::Sweep, "sweep", &[], "one fused pass that stores nothing"),
];
