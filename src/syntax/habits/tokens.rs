//! Mistakes in one word, number or sign.

use super::Guess;
use crate::diagnostics::Habit;
use crate::span::Span;
use crate::syntax::mistakes::Failure;
use crate::syntax::token::TokenKind;

/// Signs of other languages, longest first, with gridlang's spelling where it is certain.
const SIGNS: [(&str, Option<&str>); 14] = [
    ("===", Some("==")),
    ("!==", Some("!=")),
    ("..=", Some("to")),
    ("&&", Some("and")),
    ("||", Some("or")),
    ("<>", Some("!=")),
    ("=<", Some("<=")),
    (":=", Some("=")),
    ("//", None),
    ("!=", Some("!=")),
    ("!", Some("not")),
    ("~", Some("not")),
    ("\\", None),
    ("=>", Some(">=")),
];

impl<'a> Failure<'a, '_> {
    pub(super) fn lone_token(&self) -> Guess<'a> {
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
            TokenKind::Word if !found.is_name() && self.wants_name() && self.at > 0 && self.text(-1) != "." => {
                self.here(Habit::Reserved)
            }
            _ => None,
        }
    }

    pub(super) fn sign(&self) -> Guess<'a> {
        let glued = |offset: isize, sign: &str| {
            let start = self.token(offset)?.span.start;
            let span = Span::new(start, start + sign.len());
            (self.source[start..].starts_with(sign) && span.end > self.span(0).start).then_some(span)
        };
        let near = |sign: &str| glued(-1, sign).or_else(|| glued(0, sign));
        if self.tokens[0].is_name() && self.at > 0 && self.open_bracket().is_none() && !self.has_before("=") {
            for (sign, operator) in [("*=", '*'), ("/=", '/'), ("%=", '%'), ("++", '+'), ("--", '-')] {
                let Some(span) = glued(0, sign) else { continue };
                let operand = self
                    .token(2)
                    .map(|first| first.span.to(self.whole()).end)
                    .map(|end| Span::new(self.span(2).start, end));
                return Some((span, Habit::Update { name: self.tokens[0].span.to(self.span(-1)), operator, operand }));
            }
        }
        if let Some(dots) = near("..").filter(|_| near("..=").is_none()) {
            return Some((
                dots,
                if self.statement_word() == "read" { Habit::Spelling("to") } else { Habit::CountingFor },
            ));
        }
        let (span, sign, ours) = SIGNS.iter().find_map(|&(sign, ours)| Some((near(sign)?, sign, ours)))?;
        (ours != Some(sign)).then_some((span, ours.map_or(Habit::Foreign, Habit::Spelling)))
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
