//! Recognises known mistakes from the tokens around the place where a statement stops making sense.

mod expressions;
mod statements;
mod tokens;

use super::mistakes::Failure;
use crate::diagnostics::Habit;
use crate::span::Span;

type Guess<'a> = Option<(Span, Habit<'a>)>;

impl<'a> Failure<'a, '_> {
    pub fn habit(&self) -> Guess<'a> {
        let guesses = [
            Self::line_end,
            Self::first_word,
            Self::lone_token,
            Self::in_grid,
            Self::in_change,
            Self::sign,
            Self::in_search,
            Self::in_statement,
            Self::in_expression,
        ];
        guesses.iter().find_map(|guess| guess(self))
    }

    fn here(&self, habit: Habit<'a>) -> Guess<'a> {
        Some((self.span(0), habit))
    }
}
