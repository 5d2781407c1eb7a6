//! Matches the patterns of the table of intents against tokens, which need not parse.
//!
//! A pattern is items parted by spaces. An item is a word or sign (`bar` for `|`), or a hole. `a|b` is either, and `a?`
//! may be missing. `^` first and `$` last are a statement's ends. A digit tells holes of one sort apart, and a hole that
//! stands twice holds the same text.
//!
//! | hole | holds |
//! | --- | --- |
//! | `$name`, `$literal`, `$quoted`, `$search` | a name, a number or character, a text, a search's word |
//! | `$kind`, `$cell` | a name, which the caller holds to be a kind of cell, or the nearest loop's one cell |
//! | `$character` | a character |
//! | `$term`, `$not` | an operand with its calls, indices and members; the same, perhaps after `not` |
//! | `$sum`, `$expression` | terms joined by arithmetic; by any operators |
//! | `$all` | anything whose brackets pair up |
//! | `$block`, `$empty` | `{ ... }`; `()` |
//!
//! In a replacement, `$term` is that hole's text, `@term` the same in parentheses if it needs them, `'quoted` a text as a
//! character, and `$3` what the third item matched.

use crate::diagnostics::operand;
use crate::keywords;
use crate::span::Span;
use crate::syntax::{Token, TokenKind, nesting};

/// Steps for one pattern at one place. Several `$all` could otherwise take a power of the statement's length.
const EFFORT: usize = 2_000;

/// The words and signs that no `$expression` holds outside brackets, and those that no `$sum` does either.
const ENDS_EXPRESSION: [&str; 15] =
    [",", "=", "+=", "-=", "->", ":", "?", "{", "for", "when", "until", "print", "let", "def", "require"];
const ENDS_SUM: [&str; 17] = [
    "==",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
    "and",
    "or",
    "not",
    "if",
    "then",
    "else",
    "otherwise",
    "in",
    "to",
    "where",
    "is",
];

pub struct Match<'a> {
    pub span: Span,
    /// Each item of the pattern, with the text that it matched.
    parts: Vec<(&'static str, &'a str)>,
}

/// Every match among the tokens, from left to right.
pub fn matches<'a>(pattern: &[&'static str], source: &'a str, tokens: &[Token<'a>]) -> Vec<Match<'a>> {
    let is_anchored = pattern[0] == "^";
    let items = &pattern[usize::from(is_anchored)..];
    let mut found = Vec::new();
    for start in 0..tokens.len() {
        let previous = start.checked_sub(1).map(|before| &tokens[before]);
        let may_start = if is_anchored {
            previous.is_none_or(|previous| previous.ends_statement() || previous.text == "{")
        } else {
            previous.is_none_or(|previous| may_follow(previous, &tokens[start], items[0]))
        };
        let mut matcher = Matcher { source, tokens, parts: Vec::new(), effort: EFFORT };
        if may_start && let Some(end) = matcher.rest(items, start).filter(|&end| end > start) {
            found.push(Match { span: tokens[start].span.to(tokens[end - 1].span), parts: matcher.parts });
        }
    }
    found
}

/// Whether a match may start at the token: a hole does not start in the middle of what it could hold.
fn may_follow(previous: &Token<'_>, token: &Token<'_>, item: &str) -> bool {
    let is_boundary = previous.ends_statement()
        || matches!(previous.text, "(" | "[" | "go")
        || ENDS_EXPRESSION.contains(&previous.text);
    match sort(item) {
        _ if previous.text == "." => false,
        "$expression" => is_boundary,
        "$sum" => is_boundary || ENDS_SUM.contains(&previous.text) && previous.text != "to",
        "$term" => !(is_attached(previous, token) && (is_word(previous) || nesting(previous) < 0)),
        _ => true,
    }
}

fn sort(item: &str) -> &str {
    item.trim_end_matches(|last: char| last.is_ascii_digit())
}

fn is_word(token: &Token<'_>) -> bool {
    token.is_name() || matches!(token.text, "grid" | "neighbors" | "true" | "false")
}

fn is_attached(left: &Token<'_>, right: &Token<'_>) -> bool {
    left.span.end == right.span.start
}

struct Matcher<'a, 't> {
    source: &'a str,
    tokens: &'t [Token<'a>],
    parts: Vec<(&'static str, &'a str)>,
    effort: usize,
}

impl<'a> Matcher<'a, '_> {
    /// Where the items end, if they match from `at`.
    fn rest(&mut self, items: &[&'static str], at: usize) -> Option<usize> {
        self.effort = self.effort.checked_sub(1)?;
        let Some((&item, later)) = items.split_first() else { return Some(at) };
        if item == "$" {
            return self.tokens.get(at).is_none_or(|next| next.ends_statement() || next.text == "}").then_some(at);
        }
        let required = item.strip_suffix('?').filter(|required| !required.is_empty());
        let item = required.unwrap_or(item);
        let mut ends: Vec<usize> = item.split('|').flat_map(|choice| self.ends(choice, at)).collect();
        ends.extend(required.map(|_| at));
        for end in ends {
            let text = if end == at { "" } else { self.text(at, end) };
            if item.starts_with('$') && self.parts.iter().any(|&(known, held)| known == item && held != text) {
                continue;
            }
            self.parts.push((item, text));
            if let Some(end) = self.rest(later, end) {
                return Some(end);
            }
            self.parts.pop();
        }
        None
    }

    fn text(&self, start: usize, end: usize) -> &'a str {
        &self.source[self.tokens[start].span.to(self.tokens[end - 1].span).range()]
    }

    /// Where one item could end, the farthest first.
    fn ends(&self, item: &str, at: usize) -> Vec<usize> {
        let Some(first) = self.tokens.get(at) else { return Vec::new() };
        let one = |holds: bool| if holds { vec![at + 1] } else { Vec::new() };
        match if item.starts_with('$') { sort(item) } else { item } {
            "$name" | "$kind" | "$cell" => one(first.is_name()),
            "$character" => one(first.kind == TokenKind::Character),
            "$literal" => one(matches!(first.kind, TokenKind::Number | TokenKind::Character)),
            "$quoted" => one(first.kind == TokenKind::Text),
            "$search" => one(keywords::starts_search(first.text)),
            "$not" if first.text == "not" && at + 1 < self.tokens.len() => self.term(at + 1),
            "$term" | "$not" => self.term(at),
            "$sum" => self.run(at, &[&ENDS_EXPRESSION, &ENDS_SUM]),
            "$expression" => self.run(at, &[&ENDS_EXPRESSION]),
            "$all" => self.run(at, &[]),
            "$block" => self.after_group(at).filter(|_| first.text == "{").into_iter().collect(),
            "$empty" => self.after_group(at).filter(|&end| first.text == "(" && end == at + 2).into_iter().collect(),
            "bar" => one(first.text == "|"),
            // Another language's sign may be two tokens.
            _ if at + 1 < self.tokens.len() && self.text(at, at + 2) == item => vec![at + 2],
            _ => one(first.text == item),
        }
    }

    /// The end of a token, or of all that it opens.
    fn after_group(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let length = self.tokens.get(at..)?.iter().position(|token| {
            depth += nesting(token);
            depth <= 0
        })?;
        (depth == 0).then_some(at + length + 1)
    }

    fn term(&self, at: usize) -> Vec<usize> {
        let text = |at: usize| self.tokens.get(at).map_or("", |token| token.text);
        let start = at + usize::from(text(at) == "-");
        let is_operand = |token: &Token<'_>| match token.kind {
            TokenKind::Word => is_word(token),
            TokenKind::Number | TokenKind::Character | TokenKind::Text => true,
            _ => matches!(token.text, "(" | "["),
        };
        // The brackets of a call or an index are no term of their own.
        if at > 0
            && text(at) != "-"
            && self.tokens[at - 1].is_name()
            && is_attached(&self.tokens[at - 1], &self.tokens[at])
        {
            return Vec::new();
        }
        let mut ends = Vec::new();
        let mut next = self.after_group(start).filter(|_| is_operand(&self.tokens[start]));
        while let Some(end) = next {
            ends.insert(0, end);
            next = match text(end) {
                "(" | "[" if is_attached(&self.tokens[end - 1], &self.tokens[end]) => self.after_group(end),
                "." if self.tokens.get(end + 1).is_some_and(is_word) => Some(end + 2),
                _ => None,
            };
        }
        ends
    }

    fn run(&self, at: usize, stops: &[&[&str]]) -> Vec<usize> {
        let goes_on =
            |token: &Token<'_>| !token.ends_statement() && !stops.iter().any(|list| list.contains(&token.text));
        let next = |&end: &usize| self.after_group(end).filter(|_| goes_on(&self.tokens[end]));
        let mut ends: Vec<usize> = std::iter::successors(next(&at), next).collect();
        ends.reverse();
        ends
    }
}

impl Match<'_> {
    pub fn hole(&self, name: &str) -> Option<&str> {
        self.parts.iter().find(|(item, _)| *item == name).map(|&(_, text)| text)
    }

    pub fn first_item(&self) -> &str {
        self.parts[0].1
    }

    /// The replacement with its holes filled.
    pub fn filled(&self, replacement: &str) -> String {
        let mut filled = String::new();
        let mut rest = replacement;
        while let Some(start) = rest.find(['$', '@', '\'']) {
            let (mark, after) = rest[start..].split_at(1);
            let name = after.split(|letter: char| !letter.is_ascii_alphanumeric()).next().unwrap_or_default();
            let part = match name.parse::<usize>() {
                Ok(position) if mark == "$" => self.parts.get(position - 1),
                _ => self.parts.iter().find(|(item, _)| item.strip_prefix('$') == Some(name)),
            };
            filled += &rest[..start];
            filled += &match (mark, part) {
                ("@", Some((_, text))) => operand(text),
                ("'", Some((_, text))) => text.replace('"', "'"),
                (_, Some((_, text))) => (*text).to_owned(),
                (_, None) => format!("{mark}{name}"),
            };
            rest = &after[name.len()..];
        }
        (filled + rest).trim_end().to_owned()
    }
}
