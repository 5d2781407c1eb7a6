//! A second implementation of the language, as plain as it can be and sharing no code with the real one.
//!
//! It takes valid programs only, and panics on others.

mod arithmetic;
mod builtins;
mod cellwise;
mod expression_parser;
mod lexer;
mod loops;
mod machine;
mod parser;
mod reading;
mod search_parser;
mod searches;
mod statement_parser;
mod statements;
mod tree;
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
