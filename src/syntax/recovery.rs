//! Reading a program with errors one statement at a time, so that each error is found and hides no other.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::layout::Layout;
use super::mistakes::{self, Failure};
use super::parts::{Grammar, Pair, Parts, Rule, TreeBuilder};
use super::token::{Token, TokenKind};
use super::tree::{Block, Broken, Change, ChangeBody, Name, Statement, StatementKind};
use crate::diagnostics::Problems;
use crate::span::Span;

pub fn recover<'a>(source: &'a str, layout: &Layout<'a>, problems: &mut Problems<'_>) -> Vec<Statement<'a>> {
    Recovery { source, layout, problems }.statements(&layout.tokens)
}

struct Recovery<'a, 'l, 'p, 's> {
    source: &'a str,
    layout: &'l Layout<'a>,
    problems: &'p mut Problems<'s>,
}

/// A `{ }` of a statement, with the tokens inside it.
struct Braces<'a, 't> {
    span: Span,
    inside: &'t [Token<'a>],
}

impl<'a> Recovery<'a, '_, '_, '_> {
    fn statements(&mut self, tokens: &[Token<'a>]) -> Vec<Statement<'a>> {
        pieces(tokens).map_while(|piece| (!self.problems.gave_up()).then(|| self.statement(piece))).collect()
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
            StatementKind::Change(Change { body: ChangeBody::Repeat(body), .. }) | StatementKind::For { body, .. } => {
                *body = blocks.next().unwrap_or_default();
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

    /// Parses the tokens' text with nothing inside the braces.
    fn parse<T>(
        &mut self,
        rule: Rule,
        tokens: &[Token<'a>],
        braces: &[Braces<'a, '_>],
        build: impl FnOnce(&mut TreeBuilder<'a, '_, '_>, Pair<'_>) -> T,
    ) -> Option<T> {
        if self.problems.gave_up() || tokens.iter().any(|token| token.kind == TokenKind::Broken) {
            return None;
        }
        let span = span_of(tokens);
        let mut text = self.layout.text[span.range()].to_owned();
        for Braces { span: inner, .. } in braces {
            let inside = inner.start + 1 - span.start..inner.end - 1 - span.start;
            text.replace_range(inside.clone(), &" ".repeat(inside.len()));
        }
        match Grammar::parse(rule, &text) {
            Ok(pairs) => {
                let mut builder =
                    TreeBuilder { source: self.source, origin: span.start, height: 0, problems: self.problems };
                Some(build(&mut builder, Parts::new(pairs).required()))
            }
            Err(error) => {
                let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
                let expected = match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => positives,
                    ErrorVariant::CustomError { .. } => Vec::new(),
                };
                let failure =
                    Failure { tokens, offset: span.start + offset, expected, is_rule: rule == Rule::lone_rule };
                mistakes::report(self.source, self.layout, failure, self.problems);
                None
            }
        }
    }
}

fn opens_block(word: &str) -> bool {
    matches!(word, "if" | "else" | "elif" | "for" | "while" | "repeat" | "loop" | "do")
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
    let mut depth = 0;
    let ends_piece = move |token: &Token<'_>| {
        depth += nesting(token) + isize::from(token.kind == TokenKind::Broken && token.text == "{");
        depth == 0 && token.ends_statement()
    };
    tokens.split(ends_piece).filter(|piece| !piece.is_empty())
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
    let names = before_colon.chain(before_equals).filter(|token| token.is_name() && !uses_only);
    names.map(|token| Name { text: token.text, span: token.span }).collect()
}
