//! Mistakes inside an expression.

use super::Guess;
use crate::diagnostics::Habit;
use crate::keywords::{self, WordClass};
use crate::span::Span;
use crate::spelling::closest;
use crate::syntax::mistakes::Failure;
use crate::syntax::parts::Rule;
use crate::syntax::recovery::nesting;
use crate::syntax::token::TokenKind;

/// What Python's functions call their first named arguments.
const ARGUMENT_NAMES: [&str; 6] = ["axis", "key", "reverse", "end", "sep", "default"];
/// Words that relate two regions in English.
const PREPOSITIONS: [&str; 12] =
    ["on", "not", "near", "touching", "beside", "next", "adjacent", "inside", "within", "without", "except", "but"];

impl<'a> Failure<'a, '_> {
    pub(super) fn in_search(&self) -> Guess<'a> {
        let flood = self.before().iter().rposition(|token| token.text == "flood");
        let in_flood_region =
            flood.filter(|&flood| !self.tokens[flood..self.at].iter().any(|token| token.text == "from"));
        let takes_operand =
            |word: &str| matches!(word, "of" | "flood" | "from" | "to" | "through" | "cost" | "toll" | "stride");
        match (self.text(-2), self.text(-1), self.text(0)) {
            (_, word, "flood") | (word, "components", "of") | (word, "distance" | "bottleneck" | "route", "from")
                if takes_operand(word) =>
            {
                Some((self.span(if self.text(0) == "flood" { 0 } else { -1 }), Habit::NestedSearch))
            }
            (_, word, _)
                if self.token(0).is_some_and(|next| next.kind == TokenKind::Word)
                    && let Some(meant) = self.misspelt_search(word) =>
            {
                Some((self.span(-1), Habit::Misspelt(meant)))
            }
            (_, "components", "in") => self.here(Habit::Spelling("of")),
            (_, "shortest", "path" | "way") | (_, "largest" | "biggest", "component") => {
                Some((self.span(-1).to(self.span(0)), Habit::Foreign))
            }
            (_, "components", _) if self.starts_value(0) => {
                Some((self.span(-1), Habit::SearchAsCall("components of wall")))
            }
            (_, "distance", _) if self.starts_value(0) || self.text(0) == "to" => {
                Some((self.span(-1), Habit::SearchAsCall("distance from start to goal through not wall")))
            }
            _ => {
                let flood = in_flood_region?;
                let from = self.tokens[self.at..].iter().position(|token| token.text == "from");
                match from {
                    None if self.tokens.get(flood + 1)?.text == "(" => {
                        Some((self.tokens[flood].span, Habit::SearchAsCall("flood open from border")))
                    }
                    Some(from @ 2..) if crate::syntax::layout::continues_after(self.text(0)) && self.at > flood + 1 => {
                        self.here(Habit::CompoundOperand(
                            self.tokens[flood + 1].span.to(self.tokens[self.at + from - 1].span),
                        ))
                    }
                    _ => None,
                }
            }
        }
    }

    fn misspelt_search(&self, word: &str) -> Option<&'static str> {
        let searches: &[&str] = match self.text(0) {
            "of" => &["components"],
            "from" => &["distance", "bottleneck", "route"],
            _ if self.has("from") => &["flood"],
            _ => &[],
        };
        closest(word, searches.iter().copied())
    }

    /// The search that a word with something after it seems meant to go on with.
    fn search_before_clause(&self) -> Option<&'a str> {
        let is_word = self.token(0).is_some_and(|token| token.is_name()) || self.text(0) == "to";
        (is_word && (self.starts_value(1) || self.text(1) == "not")).then_some(())?;
        let mut depth = 0;
        let level = self.before().iter().rev().map_while(|token| {
            depth += nesting(token);
            (depth <= 0).then_some((depth, token.text))
        });
        let words = level.filter(|&(depth, _)| depth == 0).map(|(_, word)| word);
        let mut operand = words.take_while(|&word| !matches!(word, "," | "=" | "otherwise"));
        operand.find(|word| matches!(*word, "of" | "from"))?;
        operand.find(|word| keywords::starts_search(word))
    }

    pub(super) fn in_expression(&self) -> Guess<'a> {
        let (previous, found) = (self.text(-1), self.text(0));
        let bracket = self.open_bracket().map(|at| (self.tokens[at].text, self.tokens[at - at.min(1)]));
        let in_call =
            bracket.is_some_and(|(bracket, before)| bracket == "(" && (before.is_name() || before.text == "print"));
        let follows_name = self.token(-1).is_some_and(|token| token.is_name() || token.text == "neighbors");
        if self.wants_value() {
            return match found {
                "if" | "not" => self.here(Habit::LooseOperand),
                "{" if matches!(previous, "=" | "(" | "print") => self.here(Habit::Braces),
                ":" if bracket.is_some_and(|(bracket, _)| bracket == "[") => self.here(Habit::Slice),
                _ => None,
            };
        }
        match found {
            "(" if self.statement_word() == "read" && bracket.is_none() || matches!(previous, "go" | "explore") => None,
            "(" | "[" if follows_name && self.span(-1).end < self.span(0).start => {
                Some((Span::new(self.span(-1).end, self.span(0).start), Habit::SpaceBeforeBracket))
            }
            _ if previous == "lambda" || previous == "no" && self.starts_value(0) => {
                Some((self.span(-1), Habit::Foreign))
            }
            "of" if matches!(previous, "number" | "size" | "length" | "area") => {
                Some((self.span(-1).to(self.span(0)), Habit::CountInWords))
            }
            "where" | "when" if bracket.is_some() && self.expects(Rule::FOR) && self.has_before("for") => {
                self.here(Habit::Spelling("if"))
            }
            _ if matches!(
                previous,
                "neighbors" | "count" | "sum" | "max" | "min" | "touching" | "crop" | "perimeter"
            ) && self.at > 1
                && (found == "of" || self.starts_value(0) || previous == "neighbors") =>
            {
                Some((self.span(-1), Habit::CallWithoutParentheses(previous)))
            }
            "?" if self.text(1) == "by" => None,
            "=" if previous == "end" && self.has_before("print") => self.here(Habit::LineWithoutEnd),
            "?" => self.here(Habit::Ternary),
            "if" if self.tokens[self.at..].iter().any(|token| token.text == "else") => self.here(Habit::Ternary),
            "=" if in_call && follows_name && (self.text(-2) == "," || ARGUMENT_NAMES.contains(&previous)) => {
                self.here(Habit::NamedArgument)
            }
            "=" if self.at > 1 && !self.expects(Rule::EQUALS) => self.here(Habit::AssignmentAsTest),
            "in" => self.here(Habit::Membership),
            "not" if self.text(1) == "in" => Some((self.span(0).to(self.span(1)), Habit::Membership)),
            "is" if self.text(1) != "not" => self.here(Habit::Spelling("==")),
            "thru" => self.here(Habit::Spelling("through")),
            "mod" => self.here(Habit::Spelling("%")),
            "div" => self.here(Habit::Spelling("/")),
            "xor" => self.here(Habit::Foreign),
            ":" if bracket.is_some_and(|(bracket, _)| bracket == "[") => self.here(Habit::Slice),
            "to" if !self.has_before("flood")
                && !self.has_before("components")
                && (bracket.is_some() || self.has_before("=")) =>
            {
                self.here(Habit::BareRange)
            }
            "," if self.has_before("print")
                && let Some(end) =
                    self.tokens[self.at..].windows(2).find(|pair| pair[0].text == "end" && pair[1].text == "=") =>
            {
                Some((end[1].span, Habit::LineWithoutEnd))
            }
            "," if in_call && let Some(equals) = self.tokens[self.at..].iter().find(|token| token.text == "=") => {
                Some((equals.span, Habit::NamedArgument))
            }

            _ => {
                let clauses = keywords::words(|class| matches!(class, WordClass::Clause(_)))
                    .filter(|_| self.has_before("from") || self.has_before("of"));
                let has_more = self.token(1).is_some();
                let words = self
                    .expected_words()
                    .into_iter()
                    .chain(clauses)
                    .chain(["and", "or", "otherwise"].into_iter().filter(|_| self.expects(Rule::and) && has_more));
                let misspelt = self.token(0).filter(|token| token.is_name()).and_then(|_| closest(found, words));
                match misspelt {
                    Some(word) => self.here(Habit::Misspelt(word)),
                    None if self.expects(Rule::ELSE) && self.has_before("then") => self.here(Habit::MissingElse),
                    None if let Some(search) = self.search_before_clause() => self.here(Habit::UnknownClause(search)),
                    None if PREPOSITIONS.contains(&found) && self.expects(Rule::and) && has_more => {
                        self.here(Habit::Preposition)
                    }
                    None if self.expects(Rule::COMMA)
                        && self.starts_value(0)
                        && (!self.starts_value(1) || previous.starts_with('"')) =>
                    {
                        self.here(Habit::MissingComma)
                    }
                    None => None,
                }
            }
        }
    }
}
