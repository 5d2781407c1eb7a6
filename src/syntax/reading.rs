//! `read` statements from the parser's pairs.

use super::parts::{Pair, Parts, Rule, TreeBuilder};
use super::tree::{ExpressionKind, ReadTarget, StatementKind};
use crate::ir::{PatternPiece, Unit};

impl<'a> TreeBuilder<'a, '_, '_> {
    pub fn read(&mut self, mut parts: Parts<'_>) -> StatementKind<'a> {
        let Some(pattern) = parts.optional(Rule::pattern) else {
            return StatementKind::Read { targets: parts.map(|pair| self.read_target(pair)).collect(), pattern: None };
        };
        let mut targets = Vec::new();
        let mut pieces = Vec::new();
        for piece in Parts::of(pattern) {
            let span = self.exact_span(&piece);
            let text = match piece.as_rule() {
                Rule::field => {
                    pieces.push(PatternPiece::Field { target: targets.len(), span });
                    targets.push(self.read_target(piece));
                    continue;
                }
                Rule::escape => super::literals::unescape(piece.as_str()),
                _ => piece.as_str(),
            };
            pieces.push(PatternPiece::Literal { text: text.to_owned(), span });
        }
        StatementKind::Read { targets, pattern: Some(pieces) }
    }

    fn read_target(&mut self, pair: Pair<'_>) -> ReadTarget<'a> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let unit =
            match parts.optional(Rule::unit).or_else(|| parts.optional(Rule::field_unit)).map(|unit| unit.as_str()) {
                None => Unit::Number,
                Some("word") => Unit::Word,
                Some("line") => Unit::Line,
                Some(_) => Unit::Text,
            };
        let mut named = Parts::of(parts.required());
        let name = self.name(&named.required());
        let count = named.next().map(|count| self.size(Parts::of(count).required()));
        let allowed = parts.next().map(Parts::of).map(|mut ends| {
            let first = self.next(&mut ends);
            let Some(last) = self.next_if_any(&mut ends) else { return first };
            let span = first.span.to(last.span);
            self.node(ExpressionKind::Range { first, last, is_falling: false }, span)
        });
        ReadTarget { name, unit, count, allowed, span }
    }
}
