//! What a statement that does not parse has most likely got wrong.

use super::layout::Layout;
use super::parts::Rule;
use super::token::Token;
use crate::diagnostics::{Problems, SyntaxProblem};
use crate::span::Span;

pub struct Failure<'a, 't> {
    pub tokens: &'t [Token<'a>],
    /// The furthest that the parser got.
    pub offset: usize,
    pub expected: Vec<Rule>,
    pub is_rule: bool,
}

pub fn report(_source: &str, _layout: &Layout<'_>, failure: Failure<'_, '_>, problems: &mut Problems<'_>) {
    let found = failure.tokens.iter().find(|token| token.span.end > failure.offset);
    let span = found.map_or(Span::new(failure.offset, failure.offset), |token| token.span);
    problems.report(span, SyntaxProblem::Unexpected { expected: &[], form: "" });
}
