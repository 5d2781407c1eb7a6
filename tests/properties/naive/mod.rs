//! A second implementation of the language, as plain as it can be and sharing no code with the real one.
//!
//! It takes valid programs only, and panics on others.

mod arithmetic;
mod assigning;
mod assignment_parser;
mod builder_parser;
mod builtins;
mod call_parser;
mod cellwise;
mod changing;
mod explore_parser;
mod exploring;
mod expression_parser;
mod grid_parser;
mod growing;
mod lexer;
mod lists;
mod lookups;
mod loops;
mod machine;
mod making;
mod nested_lists;
mod operators;
mod parser;
mod patterns;
mod places;
mod points;
mod read_parser;
mod reading;
mod records;
mod reshaping;
mod search_parser;
mod searches;
mod solving;
mod statement_parser;
mod statements;
mod texts;
mod tree;
mod types;
mod value;
mod world;

/// Why a run ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    InputError,
    Fault,
    /// A loop came back to an earlier state. How much it prints before that is noticed is left open.
    Endless,
    /// The language allows more than one outcome from here on.
    Unspecified,
    /// The run needs more work than it was allowed.
    OutOfFuel,
}

type Run<T> = Result<T, Stop>;

pub struct Outcome {
    pub output: String,
    pub end: Result<(), Stop>,
}

/// Runs a program, spending about one unit of `fuel` on each cell or link that it looks at.
pub fn run(program: &str, input: &str, fuel: u64) -> Outcome {
    let (statements, slots) = parser::parse(program);
    let mut machine = machine::Machine::new(slots, input, fuel);
    let end = machine.block(&statements).map(drop);
    Outcome { output: machine.output, end }
}
