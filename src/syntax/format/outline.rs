//! A program's tokens, grouped into statements and blocks.

use super::Shapes;
use crate::syntax::recovery::nesting;
use crate::syntax::token::{Token, TokenKind};

/// A statement, a rule, or a comment on a line of its own.
#[derive(Default)]
pub struct Entry<'a> {
    pub follows_blank_line: bool,
    pub pieces: Vec<Piece<'a>>,
    pub comment: Option<&'a str>,
}

pub enum Piece<'a> {
    /// Tokens, with the comments and the line ends among them.
    Run(Vec<Token<'a>>),
    Block(Body<'a>),
}

#[derive(Default)]
pub struct Body<'a> {
    /// The comment on the line of the `{`.
    pub comment: Option<&'a str>,
    pub entries: Vec<Entry<'a>>,
}

/// `prepared` is the text that the grammar reads, where only the line ends that end a statement are left.
pub fn outline<'a>(tokens: &[Token<'a>], prepared: &str, shapes: &Shapes) -> Body<'a> {
    Outliner { tokens, prepared, shapes }.body(false)
}

struct Outliner<'a, 't> {
    tokens: &'t [Token<'a>],
    prepared: &'t str,
    shapes: &'t Shapes,
}

impl<'a> Outliner<'a, '_> {
    fn body(&mut self, is_block: bool) -> Body<'a> {
        let mut body = Body::default();
        let mut line_ends = 0;
        while let Some(&token) = self.tokens.first() {
            let follows_blank_line = line_ends > 1 && !body.entries.is_empty();
            if !matches!(token.kind, TokenKind::LineEnd | TokenKind::Comment) && !matches!(token.text, ";" | "}") {
                body.entries.push(Entry { follows_blank_line, pieces: self.pieces(), comment: None });
                line_ends = 0;
                continue;
            }
            self.tokens = &self.tokens[1..];
            match token.kind {
                TokenKind::LineEnd => line_ends += 1,
                TokenKind::Comment => {
                    let comment = Some(token.text.trim_end());
                    match body.entries.last_mut() {
                        Some(last) if line_ends == 0 => last.comment = comment,
                        None if line_ends == 0 && is_block => body.comment = comment,
                        _ => body.entries.push(Entry { follows_blank_line, pieces: Vec::new(), comment }),
                    }
                    line_ends = 0;
                }
                _ if token.text == "}" => break,
                _ => {}
            }
        }
        body
    }

    fn pieces(&mut self) -> Vec<Piece<'a>> {
        let (mut pieces, mut run) = (Vec::new(), Vec::new());
        let mut depth = 0;
        while let Some((&token, rest)) = self.tokens.split_first().filter(|_| depth > 0 || !self.at_statement_end()) {
            self.tokens = rest;
            if self.shapes.blocks.contains(&token.span.start) {
                pieces.extend([Piece::Run(std::mem::take(&mut run)), Piece::Block(self.body(true))]);
            } else {
                depth += nesting(&token);
                run.push(token);
            }
        }
        pieces.extend((!run.is_empty()).then_some(Piece::Run(run)));
        pieces
    }

    fn at_statement_end(&self) -> bool {
        match self.tokens.iter().find(|token| token.kind != TokenKind::Comment) {
            Some(token) if token.kind == TokenKind::LineEnd => !self.prepared[token.span.range()].starts_with(' '),
            next => next.is_none_or(|token| matches!(token.text, ";" | "}")),
        }
    }
}
