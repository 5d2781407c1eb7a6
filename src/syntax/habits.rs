//! Recognises known mistakes from the tokens around the place where a statement stops making sense.

use super::mistakes::{Failure, STATEMENT_WORDS};
use super::parts::Rule;
use super::token::{RESERVED, TokenKind};
use crate::diagnostics::Habit;
use crate::span::Span;
use crate::spelling::closest;

type Guess<'a> = Option<(Span, Habit<'a>)>;

/// Signs of other languages, longest first, with gridlang's spelling where it is certain.
const SIGNS: [(&str, Option<&str>); 19] = [
    ("===", Some("==")),
    ("!==", Some("!=")),
    ("..=", Some("to")),
    ("&&", Some("and")),
    ("||", Some("or")),
    ("<>", Some("!=")),
    ("=<", Some("<=")),
    (":=", Some("=")),
    ("//", None),
    ("<<", None),
    (">>", None),
    ("!=", Some("!=")),
    ("!", Some("not")),
    ("~", Some("not")),
    ("^", None),
    ("&", None),
    ("|", None),
    ("\\", None),
    ("=>", Some(">=")),
];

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

    fn line_end(&self) -> Guess<'a> {
        let line_end = self.before().iter().chain(self.token(0)).position(|token| token.kind == TokenKind::LineEnd)?;
        let next = self.tokens[line_end..].iter().find(|token| token.kind != TokenKind::LineEnd)?;
        let gap = Span::new(self.tokens[line_end.checked_sub(1)?].span.end, next.span.start);
        (self.tokens[0].text != "grid" || !self.has_before("{")).then_some((next.span, Habit::EarlyLineEnd(gap)))
    }

    fn first_word(&self) -> Guess<'a> {
        let (first, second) = (self.tokens[0], self.tokens.get(1).map_or("", |token| token.text));
        if self.is_rule {
            let is_statement = STATEMENT_WORDS.contains(&first.text) && self.at == 0 && first.text != "neighbors";
            return (is_statement
                || first.text == "if" && self.text(0) == "{"
                || second == "=" && !self.has("->") && !self.has(">"))
            .then_some((first.span, Habit::StatementInStep));
        }
        let habit = match first.text {
            word if RESERVED.contains(&word) && word != "grid" && second == "=" => Habit::Reserved,
            _ if second == ":" && self.at == 2 => {
                return self.here(Habit::Misspelt(closest(self.text(0), ["erode", "step", "repeat"])?));
            }
            _ if matches!(second, "=" | ":") && first.text != "grid" => return None,
            "while" | "do" | "loop" | "continue" | "return" | "exit" | "pass" | "end" | "endif" | "done" | "import"
            | "using" | "use" | "include" | "fn" | "func" | "function" | "void" | "class" | "struct" | "main"
            | "switch" | "match" | "cin" | "scanf" | "input" | "cout" | "printf" | "println" | "puts" | "echo"
            | "console" | "System"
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
            "grid" if second == "[" && self.has("=") => Habit::CellAssignment,
            "grid" if second == "=" => Habit::GridAsValue,
            word if self.at <= 1
                && first.is_name()
                && !STATEMENT_WORDS.contains(&word)
                && !matches!(second, "+" | "-" | "." | "," | "->") =>
            {
                Habit::Misspelt(closest(word, STATEMENT_WORDS)?)
            }
            _ => return None,
        };
        Some((first.span, habit))
    }

    fn lone_token(&self) -> Guess<'a> {
        let found = self.token(0)?;
        let first = found.text.chars().next()?;
        match found.kind {
            TokenKind::Sign if !first.is_ascii_graphic() => self.here(Habit::OddCharacter(plain_form(first))),
            TokenKind::Number
                if found
                    .text
                    .split('_')
                    .any(|digits| digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit())) =>
            {
                self.here(Habit::OddNumber)
            }
            TokenKind::Number if self.text(-1) == "." && self.text(-2) != "." => {
                Some((self.span(-1).to(found.span), Habit::Fraction))
            }
            TokenKind::Text if matches!(self.text(-1), "f" | "r") && self.span(-1).end == found.span.start => {
                Some((self.span(-1), Habit::TextPrefix))
            }
            TokenKind::Word if !found.is_name() && self.wants_name() && self.at > 0 => self.here(Habit::Reserved),
            _ => None,
        }
    }

    fn in_grid(&self) -> Guess<'a> {
        if self.tokens[0].text != "grid" {
            return None;
        }
        if !self.has_before("{") {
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
            (_, "or", _) => self.here(Habit::Spelling("|")),
            (_, ";", _) => self.here(Habit::Spelling(",")),
            (_, _, ":") if found.is_name() && self.expects(Rule::COMMA) => self.here(Habit::MissingComma),
            _ => self.here(Habit::LegendEntry),
        }
    }

    fn in_change(&self) -> Guess<'a> {
        let found = self.text(0);
        if self.is_rule {
            return match found {
                "=" if self.text(1) == ">" => Some((self.span(0).to(self.span(1)), Habit::Spelling("->"))),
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

    fn sign(&self) -> Guess<'a> {
        let glued = |offset: isize, sign: &str| {
            let start = self.token(offset)?.span.start;
            let span = Span::new(start, start + sign.len());
            (self.source[start..].starts_with(sign) && span.end > self.span(0).start).then_some(span)
        };
        let near = |sign: &str| glued(-1, sign).or_else(|| glued(0, sign));
        if self.tokens[0].is_name() && self.at > 0 && self.open_bracket().is_none() && !self.has_before("=") {
            for (sign, operator) in
                [("+=", '+'), ("-=", '-'), ("*=", '*'), ("/=", '/'), ("%=", '%'), ("++", '+'), ("--", '-')]
            {
                let Some(span) = glued(0, sign) else { continue };
                let operand = self
                    .token(2)
                    .map(|first| first.span.to(self.whole()).end)
                    .map(|end| Span::new(self.span(2).start, end));
                return Some((span, Habit::Update { name: self.tokens[0].span.to(self.span(-1)), operator, operand }));
            }
        }
        if let Some(dots) = near("..").filter(|_| near("..=").is_none()) {
            return Some((dots, Habit::CountingFor));
        }
        let (span, sign, ours) = SIGNS.iter().find_map(|&(sign, ours)| Some((near(sign)?, sign, ours)))?;
        (ours != Some(sign)).then_some((span, ours.map_or(Habit::Foreign, Habit::Spelling)))
    }

    fn in_search(&self) -> Guess<'a> {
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
            (_, "components", _) if self.starts_value(0) => {
                Some((self.span(-1), Habit::SearchAsCall("components of R")))
            }
            (_, "distance", _) if self.starts_value(0) || self.text(0) == "to" => {
                Some((self.span(-1), Habit::SearchAsCall("distance from S to T through R")))
            }
            _ => {
                let flood = in_flood_region?;
                let from = self.tokens[self.at..].iter().position(|token| token.text == "from");
                match from {
                    None if self.tokens.get(flood + 1)?.text == "(" => {
                        Some((self.tokens[flood].span, Habit::SearchAsCall("flood R from S")))
                    }
                    Some(from @ 2..) if super::layout::continues_after(self.text(0)) && self.at > flood + 1 => self
                        .here(Habit::CompoundOperand(
                            self.tokens[flood + 1].span.to(self.tokens[self.at + from - 1].span),
                        )),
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

    fn in_statement(&self) -> Guess<'a> {
        let (word, found) = (self.statement_word(), self.text(0));
        let at_top = self.open_bracket().is_none();
        let in_head = !self.has_before("=");
        let is_last = self.at + 1 >= self.tokens.len();
        match (word, found) {
            ("def", ":" | "{") if in_head && at_top => self.here(Habit::FunctionBody),
            ("def", "{") if self.text(-1) == "=" => self.here(Habit::FunctionBody),
            ("def", ")") if in_head && self.text(-1) == "(" => {
                Some((self.span(-1).to(self.span(0)), Habit::NoParameters))
            }
            ("let" | "def", ":") if in_head => self.here(Habit::TypeAnnotation),
            ("let", "") if self.at == 2 => Some((self.span(-1), Habit::MissingValue)),
            ("let", ",") if at_top => self.here(Habit::SeveralVariables),
            ("", ",") if self.at == 1 && self.has("=") => self.here(Habit::SeveralVariables),
            ("", "," | "[") if in_head && self.tokens[1].text == "[" && self.has("=") => {
                Some((self.whole(), Habit::CellAssignment))
            }
            ("for", _) if self.at <= 2 => self.here(Habit::CountingFor),
            ("if", "elif" | "elseif" | "elsif") => self.here(Habit::Spelling("else if")),
            ("if" | "for" | "repeat" | "step", ":") if at_top => self.here(Habit::ColonBlock),
            ("if" | "for" | "repeat", _)
                if self.expects(Rule::OPEN_BRACE)
                    && (STATEMENT_WORDS.contains(&found) || matches!(found, "then" | "do" | "")) =>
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
                    && !self.has("=")
                    && !(self.at == 1 && self.starts_value(0) && !is_last) =>
            {
                Some((self.whole(), Habit::BareExpression))
            }
            _ => None,
        }
    }

    fn in_expression(&self) -> Guess<'a> {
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
            "(" | "[" if follows_name && self.span(-1).end < self.span(0).start => {
                Some((Span::new(self.span(-1).end, self.span(0).start), Habit::SpaceBeforeBracket))
            }
            _ if previous == "lambda" => Some((self.span(-1), Habit::Foreign)),
            _ if matches!(
                previous,
                "neighbors" | "count" | "sum" | "max" | "min" | "touching" | "crop" | "perimeter"
            ) && self.at > 1
                && (found == "of" || self.starts_value(0) || previous == "neighbors") =>
            {
                Some((self.span(-1), Habit::CallWithoutParentheses(previous)))
            }
            "?" => self.here(Habit::Ternary),
            "if" if self.tokens[self.at..].iter().any(|token| token.text == "else") => self.here(Habit::Ternary),
            "=" if in_call && follows_name && self.text(-2) == "," => self.here(Habit::NamedArgument),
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
            "," if bracket.is_some_and(|(bracket, _)| bracket == "(")
                && !self.has_before("for")
                && !self.has_before("in") =>
            {
                let named = self.tokens[self.at..].iter().find(|token| token.text == "=" && in_call);
                named.map_or(self.here(Habit::Tuple), |equals| Some((equals.span, Habit::NamedArgument)))
            }
            _ => {
                let clauses = ["through", "cost", "toll", "via", "where", "stride", "past"]
                    .into_iter()
                    .filter(|_| self.has_before("from") || self.has_before("of"));
                let words = self
                    .expected_words()
                    .into_iter()
                    .chain(clauses)
                    .chain(["and", "or", "otherwise"].into_iter().filter(|_| self.expects(Rule::and)));
                let misspelt = self.token(0).filter(|token| token.is_name()).and_then(|_| closest(found, words));
                match misspelt {
                    Some(word) => self.here(Habit::Misspelt(word)),
                    None if self.expects(Rule::ELSE) && self.has_before("then") => self.here(Habit::MissingElse),
                    None if self.expects(Rule::COMMA) && self.starts_value(0) && !self.starts_value(1) => {
                        self.here(Habit::MissingComma)
                    }
                    None => None,
                }
            }
        }
    }
}

/// What a character that was pasted from formatted text stands for.
fn plain_form(character: char) -> Option<&'static str> {
    Some(match character {
        '−' | '–' | '—' => "-",
        '×' | '·' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '→' => "->",
        '∞' => "inf",
        '，' => ",",
        '：' => ":",
        '；' => ";",
        '（' => "(",
        '）' => ")",
        _ if character.is_whitespace() => " ",
        _ => return None,
    })
}
