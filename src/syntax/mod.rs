//! Program text to a tree. Nothing here knows about types or grids.

mod expressions;
mod format;
mod habits;
mod layout;
mod literals;
mod mistakes;
mod operators;
mod parts;
mod reading;
mod recovery;
mod searches;
mod statements;
mod states;
mod token;
pub mod tree;

use pest::Parser;

pub use self::format::format;
use self::parts::{Grammar, Origin, Parts, Rule, TreeBuilder};
pub use self::recovery::nesting;
pub use self::token::{Token, TokenKind};
use self::tree::Block;
use crate::diagnostics::{Problems, SyntaxProblem};
use crate::limits::MAX_PROGRAM_SIZE;
use crate::span::Span;

/// Stack for one level of nesting in the parser and the tree builder, with room to spare in an unoptimised build.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 128 << 10 } else { 32 << 10 };

#[derive(Debug, Default)]
pub struct Parsed<'a> {
    pub block: Block<'a>,
    pub comments: Vec<Span>,
}

/// Reads as much of a program as it can, and reports the rest.
pub fn parse<'a>(source: &'a str, problems: &mut Problems<'_>) -> Parsed<'a> {
    if source.len() > MAX_PROGRAM_SIZE {
        let start = source.floor_char_boundary(MAX_PROGRAM_SIZE);
        problems.give_up(Span::new(start, start), SyntaxProblem::ProgramTooLarge { size: source.len() });
        return Parsed::default();
    }
    let scanned = token::tokenize(source, problems);
    if let Some(line) = mistakes::start_of_data(&scanned.tokens) {
        problems.give_up(line, SyntaxProblem::DataAsProgram);
        return Parsed::default();
    }
    let comments =
        scanned.tokens.iter().filter(|token| token.kind == TokenKind::Comment).map(|token| token.span).collect();
    let Some(layout) = layout::lay_out(source, scanned, problems) else { return Parsed::default() };
    let statements =
        with_stack_for(&layout, || match problems.is_empty().then(|| Grammar::parse(Rule::program, &layout.text)) {
            Some(Ok(pairs)) => {
                TreeBuilder { source, origin: &Origin::default(), height: 0, problems }.statements(Parts::new(pairs))
            }
            _ => recovery::recover(source, &layout, problems),
        });
    // The top block reaches past the end, so that a name declared by the last statement is in scope somewhere.
    Parsed { block: Block { statements, span: Span::new(0, source.len() + 1) }, comments }
}

fn with_stack_for<T>(layout: &layout::Layout<'_>, work: impl FnOnce() -> T) -> T {
    let stack = (layout.depth + 4) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, work)
}

/// Every token of a program in order, each text followed by the tokens inside its braces.
pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let token::Tokens { mut tokens, in_texts } = token::tokenize(source, &mut Problems::new(source));
    tokens.extend(in_texts);
    tokens.sort_by_key(|token| token.span.start);
    tokens
}
