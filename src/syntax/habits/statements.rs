//! Mistakes in the shape of a statement.

use super::Guess;
use crate::diagnostics::Habit;
use crate::keywords::{self, WordClass};
use crate::span::Span;
use crate::spelling::closest;
use crate::syntax::mistakes::Failure;
use crate::syntax::parts::Rule;
use crate::syntax::token::{Token, TokenKind};

/// How other languages name what `read` takes.
const TYPE_WORDS: [&str; 8] = ["int", "integer", "long", "number", "char", "str", "string", "text"];

impl<'a> Failure<'a, '_> {
    pub(super) fn line_end(&self) -> Guess<'a> {
        let line_end = self.before().iter().chain(self.token(0)).position(|token| token.kind == TokenKind::LineEnd)?;
        let next = self.tokens[line_end..].iter().find(|token| token.kind != TokenKind::LineEnd)?;
        let gap = Span::new(self.tokens[line_end.checked_sub(1)?].span.end, next.span.start);
        (self.tokens[0].text != "grid" || !self.has_before("{")).then_some((next.span, Habit::EarlyLineEnd(gap)))
    }

    pub(super) fn first_word(&self) -> Guess<'a> {
        let (first, second) = (self.tokens[0], self.tokens.get(1).map_or("", |token| token.text));
        if self.source[first.span.start..].starts_with("-- ") {
            return Some((first.span.to(self.tokens[1].span), Habit::LineComment));
        }
        if self.is_rule {
            let is_statement = keywords::starts_statement(first.text) && self.at == 0 && first.text != "neighbors";
            return (is_statement
                || first.text == "if" && self.text(0) == "{"
                || second == "=" && !self.has("->") && !self.has(">"))
            .then_some((first.span, Habit::StatementInStep));
        }
        let habit = match first.text {
            "neighbors" if matches!(second, "=" | ":") => {
                return Some((self.tokens[1].span, Habit::DeclarationWithSign(first.text)));
            }
            word if keywords::is_reserved(word) && word != "grid" && second == "=" => Habit::Reserved,
            _ if second == ":" && self.at == 2 => {
                return self.here(Habit::Misspelt(closest(self.text(0), ["erode", "step", "repeat"])?));
            }
            _ if matches!(second, "=" | ":") && first.text != "grid" => return None,
            "while" | "do" | "loop" | "return" | "exit" | "pass" | "end" | "endif" | "done" | "import" | "using"
            | "use" | "include" | "fn" | "func" | "function" | "void" | "class" | "struct" | "main" | "switch"
            | "match" | "cin" | "scanf" | "input" | "cout" | "printf" | "println" | "puts" | "echo" | "console"
            | "System"
                if self.at <= 1 =>
            {
                Habit::Foreign
            }
            "int" if second == "main" => return Some((self.tokens[1].span, Habit::Foreign)),
            "var" | "const" | "val" | "auto" | "int" | "long" | "bool" | "char" | "string"
                if self.token(0).is_some_and(|next| next.is_name()) =>
            {
                let last = self.tokens.iter().take_while(|token| token.is_name()).count().max(2) - 2;
                return Some((first.span.to(self.tokens[last].span), Habit::TypedDeclaration));
            }
            "let" if second == "mut" && self.at == 2 => {
                return Some((first.span.to(self.span(-1)), Habit::TypedDeclaration));
            }
            "elif" | "elseif" | "elsif" => Habit::Spelling("else if"),
            "for" if self.has("times") && !self.has("in") => Habit::Spelling("repeat"),
            "read" if self.text(0) == "grid" => return self.here(Habit::GridAsValue),
            "read" if self.text(0) == ":" => return self.here(Habit::TypeInRead),
            "read" if self.starts_value(0) && TYPE_WORDS.contains(&self.text(-1)) => {
                return Some((self.span(-1), Habit::TypeInRead));
            }
            "grid" if second == "[" && self.has("=") => Habit::CellAssignment,
            "grid" if second == "=" => Habit::GridAsValue,
            word if self.at <= 1
                && first.is_name()
                && !keywords::starts_statement(word)
                && !matches!(second, "+" | "-" | "." | "," | "->") =>
            {
                Habit::Misspelt(closest(word, keywords::words(|class| class == WordClass::Statement))?)
            }
            _ => return None,
        };
        Some((first.span, habit))
    }

    pub(super) fn in_grid(&self) -> Guess<'a> {
        if self.tokens[0].text != "grid" {
            return None;
        }
        if !self.has_before("{") {
            let opens_legend = |three: &&[Token<'_>]| matches!(three[0].text, "(" | "[") && three[2].text == ":";
            if let Some(legend) = self.tokens.windows(3).find(opens_legend) {
                return Some((legend[0].span, Habit::LegendBrackets));
            }
            return match self.text(0) {
                "," | "x" | "X" if !self.has_before("(") => self.here(Habit::SizeSeparator),
                "," => Some((self.tokens[0].span, Habit::GridAsValue)),
                "char" | "characters" | "letters" | "text" | "strings" if self.text(-1) == "of" => {
                    self.here(Habit::Spelling("chars"))
                }
                "int" | "ints" | "integers" if self.text(-1) == "of" => self.here(Habit::Spelling("numbers")),
                _ => None,
            };
        }
        let found = self.token(0).filter(|_| !self.has_before("}"))?;
        match (self.text(-1), found.text, self.text(1)) {
            (_, "=", _) => self.here(Habit::Spelling(":")),
            (_, text, _) if found.kind == TokenKind::Text && text.chars().count() == 3 => {
                self.here(Habit::TextAsCharacter)
            }
            (_, ".", ".") => Some((found.span.to(self.span(1)), Habit::Spelling("to"))),
            (previous, "-", _) if previous.starts_with('\'') => self.here(Habit::Spelling("to")),
            (":", "_" | "*" | "else" | "other" | "otherwise", _) => self.here(Habit::DefaultKind),
            (_, "or", _) => self.here(Habit::Spelling("|")),
            (_, ";", _) => self.here(Habit::Spelling(",")),
            (_, _, ":") if found.is_name() && self.expects(Rule::COMMA) => self.here(Habit::MissingComma),
            _ => self.here(Habit::LegendEntry),
        }
    }

    pub(super) fn in_change(&self) -> Guess<'a> {
        let found = self.text(0);
        if self.is_rule {
            return match found {
                "=" if self.text(1) == ">" => Some((self.span(0).to(self.span(1)), Habit::Spelling("->"))),
                "else" | "otherwise" if self.text(1) == "->" => self.here(Habit::DefaultRule),
                "->" if self.text(-1) == "otherwise" => Some((self.span(-1), Habit::DefaultRule)),
                "to" | "becomes" | "=" | ":" if !self.has("->") => self.here(Habit::Spelling("->")),
                "if" | "where" if self.has_before("->") && !self.has_before("when") && !self.wants_value() => {
                    self.here(Habit::Spelling("when"))
                }
                "," if self.has_before("->") && self.open_bracket().is_none() => self.here(Habit::CommaBetweenRules),
                _ => None,
            };
        }
        match (self.statement_word(), found) {
            ("erode", "->" | "into") => self.here(Habit::Spelling("to")),
            ("erode", "if" | "where") if self.expects(Rule::WHEN) => self.here(Habit::Spelling("when")),
            ("erode", _)
                if self.tokens[self.tokens.len() - 1].text == "times"
                    && self.has_before("when")
                    && !self.has_before(",") =>
            {
                self.here(Habit::ErodeCount)
            }
            ("step" | "repeat", _) if self.text(-1) == "}" && (found == "until" || self.has("times")) => {
                self.here(Habit::LateSchedule)
            }
            ("step" | "repeat", "{") if self.text(-1) == "forever" => Some((self.span(-1), Habit::Foreign)),
            ("step" | "repeat", "{") if self.expects(Rule::TIMES) && !self.wants_value() => {
                let word = self.tokens.iter().position(|token| matches!(token.text, "step" | "repeat"))?;
                Some((self.tokens[word + 1].span.to(self.span(-1)), Habit::MissingTimes))
            }
            ("step" | "repeat", _) if self.text(-1) == "while" => Some((self.span(-1), Habit::Foreign)),
            _ => Some((
                self.tokens
                    .iter()
                    .find(|token| token.text == "->" && self.at <= 1 || token.span == self.span(0) && found == "->")?
                    .span,
                Habit::RuleOutsideStep,
            )),
        }
    }

    pub(super) fn in_statement(&self) -> Guess<'a> {
        let (word, found) = (self.statement_word(), self.text(0));
        let at_top = self.open_bracket().is_none();
        let in_head = !self.has_before("=");

        let input_call = self.tokens.windows(2).find(|pair| (pair[0].text, pair[1].text) == ("input", "("));
        match (word, found) {
            ("" | "let", ",") if let Some(call) = input_call => Some((call[0].span, Habit::Foreign)),
            ("def", ":" | "{") if in_head && at_top => self.here(Habit::FunctionBody),
            ("def", "{") if self.text(-1) == "=" => self.here(Habit::FunctionBody),
            ("def", ")") if in_head && self.text(-1) == "(" => {
                Some((self.span(-1).to(self.span(0)), Habit::NoParameters))
            }
            ("let" | "def", ":") if in_head => self.here(Habit::TypeAnnotation),
            ("let", "") if self.at == 2 => Some((self.span(-1), Habit::MissingValue)),
            ("let", ",") if at_top => self.here(Habit::SeveralVariables),
            ("", ",") if at_top && self.has("=") => self.here(Habit::SeveralVariables),

            ("for", _) if self.at <= 2 => self.here(Habit::CountingFor),
            ("if", "elif" | "elseif" | "elsif") => self.here(Habit::Spelling("else if")),
            ("if" | "for" | "repeat" | "step", ":") if at_top => self.here(Habit::ColonBlock),
            ("if" | "for" | "repeat", _)
                if self.expects(Rule::OPEN_BRACE)
                    && (keywords::starts_statement(found) || matches!(found, "then" | "do" | "")) =>
            {
                self.here(Habit::MissingBlock)
            }
            ("print", "," | ")")
                if self.open_bracket() == Some(1)
                    && self.tokens[self.tokens.len() - 1].text == ")"
                    && !self.has("=")
                    && (found == "," || self.at == 2) =>
            {
                Some((self.tokens[1].span, Habit::PrintCall { closing: self.tokens[self.tokens.len() - 1].span }))
            }
            ("read", _) if self.token(0).is_some_and(|found| found.is_name()) && self.expects(Rule::COMMA) => {
                self.here(Habit::MissingComma)
            }
            ("", _)
                if self.at <= 1
                    && !self.is_rule
                    && self.starts_value(-(self.at as isize))
                    && !["=", "+=", "-="].into_iter().any(|sign| self.has(sign))
                    && !(self.at == 1 && self.starts_value(0)) =>
            {
                Some((self.whole(), Habit::BareExpression))
            }
            _ => None,
        }
    }
}
