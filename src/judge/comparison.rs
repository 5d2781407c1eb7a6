//! Decides whether an output is right.

use super::Answer;
use super::checker::{Checker, CheckerFailure, Question};

pub enum Comparison {
    Lines,
    Tokens,
    Checker(Checker),
}

/// Why an output is not right.
pub enum Objection {
    Differs {
        /// Where, in a few lines.
        difference: String,
        /// Whether comparing tokens would accept it.
        only_in_form: bool,
    },
    /// With what the checker printed.
    Rejected(String),
}

impl Comparison {
    pub fn objection(
        &self,
        question: Question<'_>,
        output: &[u8],
        expected: &[u8],
    ) -> Result<Option<Objection>, CheckerFailure> {
        if let Self::Checker(checker) = self {
            return Ok(checker.objection(question, output, expected)?.map(Objection::Rejected));
        }
        let output = Answer::new(output);
        let expected = Answer::new(expected);
        if output == expected {
            return Ok(None);
        }
        let token_difference = output.token_difference(&expected);
        if matches!(self, Self::Tokens) {
            return Ok(token_difference.map(|difference| Objection::Differs { difference, only_in_form: false }));
        }
        let difference = output.difference(&expected);
        Ok(Some(Objection::Differs { difference, only_in_form: token_difference.is_none() }))
    }
}

impl Objection {
    pub fn is_only_of_form(&self) -> bool {
        matches!(self, Self::Differs { only_in_form: true, .. })
    }
}
