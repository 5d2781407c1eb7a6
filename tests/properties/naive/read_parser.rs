//! The `read` statement.

use super::arithmetic::Binary;
use super::lexer::Token;
use super::operators::compared;
use super::parser::Parser;
use super::tree::{Layout, Operator, Piece, Read, Records, Target, builtin, node, variable};
use super::types::Type;

impl Parser {
    pub fn read(&mut self) -> Read {
        let mut read = Read { targets: Vec::new(), records: Records::One, layout: None };
        if self.eat("\"") {
            read.layout = Some(Layout::Pattern(self.pattern(&mut read)));
            return read;
        }
        if self.eat_before_name("line") {
            read.layout = Some(Layout::Line);
            self.target(&mut read, Piece::Text);
            return read;
        }
        let mut covered = 0;
        while read.targets.is_empty() || self.eat(",") {
            let piece = if self.eat_before_name("word") { Piece::Word } else { Piece::Number };
            self.target(&mut read, piece);
            if self.eat("in") {
                self.allowed(&mut read.targets[covered..]);
                covered = read.targets.len();
            }
        }
        read
    }

    fn eat_before_name(&mut self, word: &str) -> bool {
        !self.sees_second(", ; } ) in index[") && self.eat(word)
    }

    fn target(&mut self, read: &mut Read, piece: Piece) {
        let name = self.word();
        let mut declared = if piece == Piece::Number { Type::Number } else { Type::Text };
        if self.eat("index[") {
            read.records = if self.eat("?") { Records::UntilBlank } else { Records::Counted(self.expression()) };
            self.expect("]");
            declared = declared.list();
        }
        read.targets.push(Target { slot: self.declare(name, declared), piece, allowed: None });
    }

    /// A range is for the numbers among these targets, and a list for the words.
    fn allowed(&mut self, targets: &mut [Target]) {
        let first = self.expression();
        let last = self.eat("to").then(|| self.expression());
        for target in targets.iter_mut().filter(|target| (target.piece == Piece::Number) == last.is_some()) {
            target.allowed = Some(match &last {
                None => builtin("has", vec![first.clone(), variable(target.slot, Type::Text)], Type::Truth),
                Some(last) => {
                    let read = variable(target.slot, Type::Number);
                    let above = compared(Binary::AtMost, first.clone(), read.clone());
                    node(Operator::And, vec![above, compared(Binary::AtMost, read, last.clone())], Type::Truth)
                }
            });
        }
    }

    fn pattern(&mut self, read: &mut Read) -> Vec<Piece> {
        let mut pieces = Vec::new();
        while !self.eat("\"") {
            pieces.push(match self.take() {
                Token::Piece(blank) if blank.trim().is_empty() => Piece::Blanks,
                Token::Piece(literal) => Piece::Literal(literal.chars().next().expect("one character")),
                _ => self.hole(read),
            });
        }
        pieces.dedup_by(|one, other| *one == Piece::Blanks && *other == Piece::Blanks);
        pieces.pop_if(|last| *last == Piece::Blanks);
        pieces.into_iter().skip_while(|piece| *piece == Piece::Blanks).collect()
    }

    fn hole(&mut self, read: &mut Read) -> Piece {
        let piece = if self.eat_before_name("word") {
            Piece::Word
        } else if self.eat_before_name("text") {
            Piece::Text
        } else {
            Piece::Number
        };
        let earlier = read.targets.len();
        self.target(read, piece);
        if self.eat("in") {
            self.allowed(&mut read.targets[earlier..]);
        }
        self.expect(")");
        piece
    }
}
