//! Reading a program with errors one statement at a time, so that each error is found and hides no other.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::layout::{Layout, continues_after};
use super::mistakes::Failure;
use super::parts::{Grammar, Origin, Pair, Parts, Rule, TreeBuilder};
use super::token::{Token, TokenKind};
use super::tree::{Block, Broken, Change, ChangeBody, Definition, ExpressionKind, Name, Statement, StatementKind};
use crate::diagnostics::Problems;
use crate::span::Span;

pub fn recover<'a>(source: &'a str, layout: &Layout<'a>, problems: &mut Problems<'_>) -> Vec<Statement<'a>> {
    Recovery { source, layout, problems, in_indented_block: false }.statements(&layout.tokens)
}

struct Recovery<'a, 'l, 'p, 's> {
    source: &'a str,
    layout: &'l Layout<'a>,
    problems: &'p mut Problems<'s>,
    /// Whether a block has been opened with `:`, so that nothing shows where blocks end.
    in_indented_block: bool,
}

/// A `{ }` of a statement, with the tokens inside it.
struct Braces<'a, 't> {
    span: Span,
    inside: &'t [Token<'a>],
}

impl<'a> Recovery<'a, '_, '_, '_> {
    fn statements(&mut self, tokens: &[Token<'a>]) -> Vec<Statement<'a>> {
        let mut statements = Vec::new();
        for piece in pieces(tokens) {
            if self.problems.gave_up() {
                break;
            }
            statements.push(self.statement(piece));
        }
        statements
    }

    fn statement(&mut self, tokens: &[Token<'a>]) -> Statement<'a> {
        let is_grid = tokens[0].text.eq_ignore_ascii_case("grid");
        let (head, braces) = if is_grid { (tokens.to_vec(), Vec::new()) } else { split_braces(tokens) };
        let parsed = self.parse(Rule::lone_statement, &head, &braces, |builder, pair| builder.statement(pair));
        let mut statement = parsed.unwrap_or_else(|| Statement {
            kind: StatementKind::Broken(Broken {
                names: declared_names(tokens, &head),
                may_be_grid: tokens.iter().any(|token| matches!(token.text, "grid" | "by")) || is_grid,
                blocks: Vec::new(),
            }),
            span: span_of(tokens),
        });
        let mut blocks =
            braces.iter().map(|braces| Block { statements: self.statements(braces.inside), span: braces.span });
        match &mut statement.kind {
            StatementKind::Change(Change { body: ChangeBody::Step(rules), .. }) => {
                for piece in pieces(braces[0].inside) {
                    rules.extend(self.parse(Rule::lone_rule, piece, &[], |builder, pair| builder.rule(pair)));
                }
            }
            StatementKind::Change(Change { body: ChangeBody::Repeat(body), .. })
            | StatementKind::For { body, .. }
            | StatementKind::Suppose(body) => {
                *body = blocks.next().unwrap_or_default();
            }
            StatementKind::Let { value, .. } | StatementKind::Definition(Definition { body: value, .. }) => {
                if let ExpressionKind::Explore(exploration) = &mut *value.kind {
                    exploration.body = blocks.next().unwrap_or_default();
                }
            }
            StatementKind::If { arms, otherwise } => {
                for body in arms.iter_mut().map(|(_, body)| body).chain(otherwise) {
                    *body = blocks.next().unwrap_or_default();
                }
            }
            // After any other word, the braces may hold rules or a legend rather than statements.
            StatementKind::Broken(broken) if head.iter().any(|token| opens_block(token.text)) => {
                broken.blocks.extend(blocks)
            }
            _ => {}
        }
        statement
    }

    fn report(&mut self, tokens: &[Token<'a>], offset: usize, expected: Vec<Rule>, is_rule: bool) {
        let mut tokens = tokens.to_vec();
        let mut at = tokens.partition_point(|token| token.span.end <= offset);
        if let Some(&text) = tokens.get(at).filter(|token| token.kind == TokenKind::Text && token.span.start < offset) {
            let quote = Token { text: "\"", span: Span::new(text.span.start, text.span.start + 1), ..text };
            let inner = self.layout.in_texts.iter().filter(|inner| text.span.range().contains(&inner.span.start));
            let inner =
                inner.filter(|inner| inner.kind != TokenKind::Text || !inner.span.range().contains(&(offset - 1)));
            tokens.splice(at.., [quote].into_iter().chain(inner.copied()));
            at = tokens.partition_point(|token| token.span.end <= offset);
        }
        let ends_in_colon = tokens.last().is_some_and(|last| last.text == ":");
        if !(ends_in_colon && std::mem::replace(&mut self.in_indented_block, true)) {
            Failure { source: self.source, tokens: &tokens, at, expected, is_rule }.report(self.problems);
        }
    }

    /// Parses the tokens' text with nothing inside the braces.
    fn parse<T>(
        &mut self,
        rule: Rule,
        tokens: &[Token<'a>],
        braces: &[Braces<'a, '_>],
        build: impl FnOnce(&mut TreeBuilder<'a, '_, '_>, Pair<'_>) -> T,
    ) -> Option<T> {
        let is_indented_body = self.in_indented_block && matches!(tokens[0].text, "return" | "break");
        if self.problems.gave_up() || is_indented_body || tokens.iter().any(|token| token.kind == TokenKind::Broken) {
            return None;
        }
        let span = span_of(tokens);
        let (mut text, mut origin, mut start) = (String::new(), Origin::default(), span.start);
        for inside in braces
            .iter()
            .map(|braces| braces.span.start + 1..braces.span.end - 1)
            .chain(std::iter::once(span.end..span.end))
        {
            origin.0.push((text.len(), start));
            text += &self.layout.text[start..inside.start];
            start = inside.end;
        }
        match Grammar::parse(rule, &text) {
            Ok(pairs) => {
                let mut builder =
                    TreeBuilder { source: self.source, origin: &origin, height: 0, problems: self.problems };
                Some(build(&mut builder, Parts::new(pairs).required()))
            }
            Err(error) => {
                let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
                let expected = match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => positives,
                    ErrorVariant::CustomError { .. } => Vec::new(),
                };
                self.report(tokens, origin.offset(offset), expected, rule == Rule::lone_rule);
                None
            }
        }
    }
}

fn opens_block(word: &str) -> bool {
    matches!(word, "if" | "else" | "elif" | "for" | "while" | "repeat" | "loop" | "do" | "suppose")
}

fn span_of(tokens: &[Token<'_>]) -> Span {
    tokens[0].span.to(tokens[tokens.len() - 1].span)
}

/// How a token changes the number of open brackets.
pub fn nesting(token: &Token<'_>) -> isize {
    match (token.kind, token.text) {
        (TokenKind::Sign, "(" | "[" | "{") => 1,
        (TokenKind::Sign, ")" | "]" | "}") => -1,
        _ => 0,
    }
}

/// The tokens of each statement. After an unclosed `{`, statements cannot be told apart, so the rest is one piece.
fn pieces<'a, 't>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut rest = tokens;
    std::iter::from_fn(move || {
        rest = &rest[rest.iter().position(|token| !token.ends_statement())?..];
        let mut depth = 0;
        let length = (0..rest.len()).find(|&index| {
            let token = &rest[index];
            depth += nesting(token) + isize::from(token.kind == TokenKind::Broken && token.text == "{");
            depth == 0 && token.ends_statement() && !(token.kind == TokenKind::LineEnd && goes_on(&rest[index + 1..]))
        });
        rest.split_off(..length.unwrap_or(rest.len()))
    })
}

/// Whether a line was meant to go on with the statement before it.
fn goes_on(line: &[Token<'_>]) -> bool {
    match line {
        [first, second, ..] if matches!(first.text, "filled" | "by") => !matches!(second.text, "=" | ":" | "[" | "->"),
        [first, ..] => first.text == "{" || continues_after(first.text) && first.text != "-",
        [] => false,
    }
}

/// Takes out the tokens inside the statement's own braces.
fn split_braces<'a, 't>(tokens: &'t [Token<'a>]) -> (Vec<Token<'a>>, Vec<Braces<'a, 't>>) {
    let (mut head, mut braces) = (Vec::new(), Vec::new());
    let (mut depth, mut opening) = (0, None);
    for (index, token) in tokens.iter().enumerate() {
        depth += nesting(token);
        if let Some(start) = opening.take_if(|_| depth == 0) {
            braces.push(Braces { span: span_of(&tokens[start..=index]), inside: &tokens[start + 1..index] });
        }
        if opening.is_none() {
            head.push(*token);
            opening = (depth == 1 && nesting(token) == 1 && token.text == "{").then_some(index);
        }
    }
    (head, braces)
}

/// The names that a broken statement may declare. Too many is harmless: it only hides errors until the next run.
fn declared_names<'a>(tokens: &[Token<'a>], head: &[Token<'a>]) -> Vec<Name<'a>> {
    let before_colon = tokens.windows(2).filter(|pair| pair[1].text == ":").map(|pair| &pair[0]);
    let before_equals = head.iter().take_while(|token| token.text != "=" || matches!(head[0].text, "grid" | "read"));
    let uses_only = matches!(head[0].text, "print" | "require") && !head.iter().any(|token| token.ends_statement());
    let after_word =
        tokens.windows(2).filter(|pair| matches!(pair[0].text, "let" | "def" | "for" | "read")).map(|pair| &pair[1]);
    let names = before_colon.chain(after_word).chain(before_equals).filter(|token| token.is_name() && !uses_only);
    names.map(|token| Name { text: token.text, span: token.span }).collect()
}
