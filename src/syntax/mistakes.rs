//! A statement that does not parse: where it stops making sense, and what could have stood there.

use super::layout::continues_after;
use super::parts::Rule;
use super::recovery::nesting;
use super::token::{Token, TokenKind};
use crate::diagnostics::{Problems, SyntaxProblem};
use crate::keywords;
use crate::span::Span;

/// The rules that are one fixed word or sign, in the order in which a message lists them.
const SPELLED: [(Rule, &str); 26] = [
    (Rule::ARROW, "->"),
    (Rule::EQUALS, "="),
    (Rule::THEN, "then"),
    (Rule::ELSE, "else"),
    (Rule::FROM, "from"),
    (Rule::TO, "to"),
    (Rule::BY, "by"),
    (Rule::IN, "in"),
    (Rule::OF, "of"),
    (Rule::FOR, "for"),
    (Rule::WHEN, "when"),
    (Rule::UNTIL, "until"),
    (Rule::TIMES, "times"),
    (Rule::FILLED, "filled"),
    (Rule::PADDED, "padded"),
    (Rule::THROUGH, "through"),
    (Rule::COST, "cost"),
    (Rule::TOLL, "toll"),
    (Rule::VIA, "via"),
    (Rule::WHERE, "where"),
    (Rule::STRIDE, "stride"),
    (Rule::PAST, "past"),
    (Rule::COMMA, ","),
    (Rule::OPEN_BRACE, "{"),
    (Rule::CLOSE_PARENTHESIS, ")"),
    (Rule::CLOSE_BRACKET, "]"),
];

/// The first line, if the whole text seems to be a puzzle's input: rows, and no trace of a statement.
pub fn start_of_data(tokens: &[Token<'_>]) -> Option<Span> {
    let lines = tokens.split(|token| matches!(token.kind, TokenKind::LineEnd | TokenKind::Comment));
    let mut lines = lines.filter(|line| !line.is_empty());
    let first = lines.next()?;
    let is_row = first.windows(2).all(|pair| pair[0].span.end == pair[1].span.start);
    let is_code = |token: &Token<'_>| keywords::starts_statement(token.text) || matches!(token.text, "=" | "(");
    ((is_row || first[0].kind == TokenKind::Number) && lines.next().is_some() && !tokens.iter().any(is_code))
        .then(|| first[0].span.to(first[first.len() - 1].span))
}

pub struct Failure<'a, 't> {
    pub source: &'a str,
    /// The statement, without the insides of its blocks.
    pub tokens: &'t [Token<'a>],
    /// The first token that the parser could not take; one past the last if it wanted more.
    pub at: usize,
    pub expected: Vec<Rule>,
    pub is_rule: bool,
}

impl<'a> Failure<'a, '_> {
    pub fn report(&self, problems: &mut Problems<'_>) {
        if let Some((span, habit)) = self.habit() {
            return problems.report(span, habit);
        }
        let words: Vec<String> = self.expected_words().iter().map(|word| format!("`{word}`")).collect();
        let expected = match self.expected_thing() {
            Some(thing) => vec![thing],
            // A long list of what may follow a complete value teaches less than the statement's form does.
            None if words.len() > 4 => Vec::new(),
            None => words
                .iter()
                .map(String::as_str)
                .chain(self.expects(Rule::EOI).then_some("the end of the statement"))
                .collect(),
        };
        let search = self.before().iter().rev().map(|token| token.text).find(|word| keywords::starts_search(word));
        let in_search = [Rule::operand, Rule::FROM, Rule::VIA, Rule::link, Rule::neighborhood]
            .into_iter()
            .any(|rule| self.expects(rule));
        let construct = match search
            .filter(|_| in_search || self.text(0) != ")" && matches!(self.statement_word(), "print" | "let" | "def"))
        {
            Some(search) => search,
            None if self.expects(Rule::THEN) => "then",
            None if self.has_before("\"") => "\"",
            None if self.wants_value()
                && !matches!(self.text(-1), "," | "=" | "->")
                && continues_after(self.text(-1)) =>
            {
                "+"
            }
            None if self.open_bracket().is_some()
                && !matches!(self.statement_word(), "neighbors" | "slide" | "read") =>
            {
                "("
            }
            None if self.is_rule => "->",
            None if self.has_before("explore") => "explore",
            None => self.statement_word(),
        };
        problems.report(self.span(0), SyntaxProblem::Unexpected { expected: &expected, construct });
    }

    fn expected_thing(&self) -> Option<&'static str> {
        let things = [
            (Rule::neighborhood, "a neighbourhood"),
            (Rule::format, "`chars`, `digits` or `numbers`"),
            (Rule::form, "`list`, `rle`, `cells`, `image` or `npy`"),
            (Rule::side, "`left` or `right`"),
            (Rule::BLANK, "`blank`"),
            (Rule::axis, "an axis"),
            (Rule::axis_name, "an axis"),
            (Rule::dimensions, "a size"),
            (Rule::unknown_size, "a size"),
        ];
        match things.into_iter().find(|&(rule, _)| self.expects(rule)) {
            Some((_, thing)) => Some(thing),
            None if self.at == 0 => Some(if self.is_rule { "a rule" } else { "a statement" }),
            None if self.text(-1) == ":" && self.at == 2 => Some("`erode`, `step` or `repeat`"),
            None if self.wants_value() => Some("a value"),
            None => self.wants_name().then_some("a name"),
        }
    }

    pub fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    pub fn wants_value(&self) -> bool {
        [Rule::fallback, Rule::postfix, Rule::operand, Rule::link, Rule::items, Rule::times]
            .into_iter()
            .any(|rule| self.expects(rule))
            || self.expects(Rule::number) && self.expects(Rule::text)
    }

    pub fn wants_name(&self) -> bool {
        !self.wants_value()
            && [Rule::name, Rule::signature, Rule::kind, Rule::read_target, Rule::read_name, Rule::target]
                .into_iter()
                .any(|rule| self.expects(rule))
    }

    pub fn expected_words(&self) -> Vec<&'static str> {
        SPELLED.into_iter().filter(|&(rule, _)| self.expects(rule)).map(|(_, word)| word).collect()
    }

    /// The word that says which statement this is, or nothing for an assignment.
    pub fn statement_word(&self) -> &'a str {
        let is_named = self.tokens.get(1).is_some_and(|second| second.text == ":") && self.tokens[0].is_name();
        let word = self.tokens.get(if is_named { 2 } else { 0 }).map_or("", |token| token.text);
        if keywords::starts_statement(word) && !self.is_rule { word } else { "" }
    }

    /// The token so far from the one that the parser stopped at.
    pub fn token(&self, offset: isize) -> Option<&Token<'a>> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    pub fn text(&self, offset: isize) -> &'a str {
        self.token(offset).map_or("", |token| token.text)
    }

    pub fn span(&self, offset: isize) -> Span {
        self.token(offset).map_or(Span::new(self.whole().end, self.whole().end), |token| token.span)
    }

    pub fn whole(&self) -> Span {
        self.tokens[0].span.to(self.tokens[self.tokens.len() - 1].span)
    }

    pub fn before(&self) -> &[Token<'a>] {
        &self.tokens[..self.at]
    }

    pub fn has(&self, text: &str) -> bool {
        self.tokens.iter().any(|token| token.text == text)
    }

    pub fn has_before(&self, text: &str) -> bool {
        self.before().iter().any(|token| token.text == text)
    }

    pub fn starts_value(&self, offset: isize) -> bool {
        self.token(offset).is_some_and(|token| {
            token.is_name() || matches!(token.kind, TokenKind::Number | TokenKind::Character | TokenKind::Text)
        })
    }

    /// The index of the innermost bracket that is open where the parser stopped.
    pub fn open_bracket(&self) -> Option<usize> {
        let mut depth = 0;
        self.before().iter().rposition(|token| {
            depth += nesting(token);
            depth > 0
        })
    }
}
