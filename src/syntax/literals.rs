//! The values of numbers, characters and texts.

use super::parts::{Pair, Parts, Rule, TreeBuilder};
use super::tree::TextPart;
use crate::diagnostics::SyntaxProblem;
use crate::number::LARGEST;

impl<'a> TreeBuilder<'a, '_, '_> {
    pub fn number(&mut self, pair: &Pair<'_>) -> i64 {
        let mut digits = pair.as_str().bytes().filter(u8::is_ascii_digit).map(|digit| i64::from(digit - b'0'));
        let magnitude = digits.try_fold(0_i64, |number, digit| number.checked_mul(10)?.checked_add(digit));
        let magnitude = magnitude.filter(|&magnitude| magnitude <= LARGEST).unwrap_or_else(|| {
            self.problems.report(self.span(pair), SyntaxProblem::NumberTooLarge);
            LARGEST
        });
        if pair.as_rule() == Rule::negative_number { -magnitude } else { magnitude }
    }

    pub fn text(&mut self, pair: Pair<'_>) -> Vec<TextPart<'a>> {
        let mut parts = Vec::new();
        for piece in Parts::of(pair) {
            let written = match piece.as_rule() {
                Rule::hole => {
                    parts.push(TextPart::Hole(self.only_part(piece)));
                    continue;
                }
                Rule::escape => unescape(piece.as_str()),
                _ => piece.as_str(),
            };
            match parts.last_mut() {
                Some(TextPart::Literal(text)) => text.push_str(written),
                _ => parts.push(TextPart::Literal(written.to_owned())),
            }
        }
        parts
    }
}

pub fn character(literal: &str) -> char {
    let inside = &literal[1..literal.len() - 1];
    let written = if inside.starts_with('\\') { unescape(inside) } else { inside };
    written.chars().next().expect("the grammar requires one character")
}

pub fn unescape(escape: &str) -> &str {
    match escape {
        "\\n" => "\n",
        "\\t" => "\t",
        _ => &escape[1..],
    }
}
