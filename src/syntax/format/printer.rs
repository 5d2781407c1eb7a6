//! Writes an outline with canonical spaces, indentation and line ends.

use super::Shapes;
use super::outline::{Body, Entry, Piece};
use crate::syntax::recovery::nesting;
use crate::syntax::token::{Token, TokenKind};

/// Lines are joined as long as they fit in this many characters. A longer one keeps the breaks that it was given.
const WIDTH: usize = 100;
const INDENT: &str = "  ";

pub fn print(body: &Body<'_>, shapes: &Shapes) -> String {
    let mut printer = Printer { output: String::new(), shapes };
    printer.entries(&body.entries, 0);
    printer.output
}

struct Printer<'s> {
    output: String,
    shapes: &'s Shapes,
}

impl Printer<'_> {
    fn entries(&mut self, entries: &[Entry<'_>], level: usize) {
        for entry in entries {
            if entry.follows_blank_line {
                self.output.push('\n');
            }
            self.output += &INDENT.repeat(level);
            match self.one_line(entry, true).filter(|line| fits(level, line)) {
                Some(line) => self.output += &line,
                None => entry.pieces.iter().for_each(|piece| self.piece(piece, level)),
            }
            self.end_line(entry.comment);
        }
    }

    /// The entry without line ends, if no comment is in the way and each block holds at most one plain statement.
    fn one_line(&self, entry: &Entry<'_>, may_have_blocks: bool) -> Option<String> {
        let pieces = entry.pieces.iter().map(|piece| match piece {
            Piece::Run(tokens) => self.joined(tokens),
            Piece::Block(body) if !may_have_blocks || body.comment.is_some() => None,
            Piece::Block(body) => match body.entries.as_slice() {
                [] => Some("{}".to_owned()),
                [only] if only.comment.is_none() => Some(format!("{{ {} }}", self.one_line(only, false)?)),
                _ => None,
            },
        });
        Some(pieces.collect::<Option<Vec<String>>>()?.join(" "))
    }

    fn joined(&self, tokens: &[Token<'_>]) -> Option<String> {
        let mut line = String::new();
        let mut previous = None;
        for token in tokens.iter().filter(|token| token.kind != TokenKind::LineEnd) {
            if token.kind == TokenKind::Comment {
                return None;
            }
            line += previous.replace(token).map_or("", |previous| self.space(previous, token));
            line += token.text;
        }
        Some(line)
    }

    fn piece(&mut self, piece: &Piece<'_>, level: usize) {
        match piece {
            Piece::Run(tokens) => match self.joined(tokens).filter(|line| fits(level, line)) {
                Some(line) => {
                    self.separate();
                    self.output += &line;
                }
                None => self.broken(tokens, level),
            },
            Piece::Block(body) => {
                self.separate();
                self.output.push('{');
                self.end_line(body.comment);
                self.entries(&body.entries, level + 1);
                self.output += &INDENT.repeat(level);
                self.output.push('}');
            }
        }
    }

    /// Writes tokens with the line ends that they were given.
    fn broken(&mut self, tokens: &[Token<'_>], level: usize) {
        let mut previous: Option<&Token<'_>> = None;
        // The indentation of the line that each open bracket stands on.
        let mut open: Vec<usize> = Vec::new();
        let (mut indent, mut starts_line) = (level, false);
        for token in tokens {
            if token.kind == TokenKind::LineEnd {
                starts_line = true;
                continue;
            }
            if std::mem::take(&mut starts_line) {
                let is_level = nesting(token) < 0 || previous.is_none();
                indent = open.last().copied().unwrap_or(level) + usize::from(!is_level);
                self.output.push('\n');
                self.output += &INDENT.repeat(indent);
            } else if token.kind == TokenKind::Comment {
                self.output += INDENT;
            } else {
                match previous {
                    Some(previous) => self.output += self.space(previous, token),
                    None => self.separate(),
                }
            }
            self.output += token.text.trim_end();
            match nesting(token) {
                1 => open.push(indent),
                -1 => drop(open.pop()),
                _ => {}
            }
            previous = Some(token).filter(|token| token.kind != TokenKind::Comment).or(previous);
        }
    }

    fn space(&self, left: &Token<'_>, right: &Token<'_>) -> &'static str {
        let is_tight = matches!(left.text, "(" | "[" | ".")
            || matches!(right.text, ")" | "]" | "," | ":" | ".")
            || self.shapes.negations.contains(&left.span.start)
            || self.shapes.attached.contains(&right.span.start);
        if is_tight { "" } else { " " }
    }

    /// A space, unless the line has nothing on it yet.
    fn separate(&mut self) {
        if self.output.ends_with(|last| !matches!(last, ' ' | '\n')) {
            self.output.push(' ');
        }
    }

    fn end_line(&mut self, comment: Option<&str>) {
        if let Some(comment) = comment {
            if self.output.ends_with(|last| !matches!(last, ' ' | '\n')) {
                self.output += INDENT;
            }
            self.output += comment;
        }
        self.output.push('\n');
    }
}

fn fits(level: usize, line: &str) -> bool {
    level * INDENT.len() + line.chars().count() <= WIDTH
}
