//! Expressions, loosest first, each given its type as it is built.

use super::arithmetic::{Binary, INF};
use super::explore_parser::COST;
use super::lexer::Token;
use super::operators::{arithmetic, cellwise, choice, compared, indexed, part_from_last};
use super::parser::Parser;
use super::tree::{Expression, Operator, builtin, node, number};
use super::types::Type;

/// The operators between comparisons and the sign, loosest first.
const LEVELS: [&[(&str, Binary)]; 6] = [
    &[("|", Binary::BitOr)],
    &[("^", Binary::BitXor)],
    &[("&", Binary::BitAnd)],
    &[("<<", Binary::ShiftLeft), (">>", Binary::ShiftRight)],
    &[("+", Binary::Add), ("-", Binary::Subtract)],
    &[("*", Binary::Multiply), ("/", Binary::Divide), ("%", Binary::Remainder)],
];

const COMPARISONS: [(&str, Binary); 6] = [
    ("==", Binary::Equal),
    ("!=", Binary::Unequal),
    ("<", Binary::Less),
    ("<=", Binary::AtMost),
    (">", Binary::Greater),
    (">=", Binary::AtLeast),
];

impl Parser {
    pub fn expression(&mut self) -> Expression {
        let mut left = self.disjunction();
        while self.eat("otherwise") {
            let right = self.disjunction();
            left = if left.result == Type::Text {
                left
            } else if right.result == Type::Text {
                choice(
                    cellwise(Operator::Binary(Binary::Equal), vec![left.clone(), number(INF)], Type::Truth),
                    right,
                    left,
                )
            } else {
                cellwise(Operator::Otherwise, vec![left, right], Type::Number)
            };
        }
        left
    }

    pub fn disjunction(&mut self) -> Expression {
        let mut left = self.conjunction();
        while self.eat("or") {
            left = cellwise(Operator::Or, vec![left, self.conjunction()], Type::Truth);
        }
        left
    }

    fn conjunction(&mut self) -> Expression {
        let mut left = self.negated(Self::comparison);
        while self.eat("and") {
            left = cellwise(Operator::And, vec![left, self.negated(Self::comparison)], Type::Truth);
        }
        left
    }

    pub fn negated(&mut self, inner: fn(&mut Self) -> Expression) -> Expression {
        if self.eat("not") { cellwise(Operator::Not, vec![self.negated(inner)], Type::Truth) } else { inner(self) }
    }

    pub fn operator(&mut self, table: &[(&str, Binary)]) -> Option<Binary> {
        table.iter().find(|(symbol, _)| self.eat(symbol)).map(|&(_, operator)| operator)
    }

    fn comparison(&mut self) -> Expression {
        let mut left = self.chain(0);
        let mut tests = Vec::new();
        while let Some(operator) = self.operator(&COMPARISONS) {
            let right = self.chain(0);
            tests.push(compared(operator, left, right.clone()));
            left = right;
        }
        tests.into_iter().reduce(|all, test| cellwise(Operator::And, vec![all, test], Type::Truth)).unwrap_or(left)
    }

    fn chain(&mut self, level: usize) -> Expression {
        let Some(table) = LEVELS.get(level) else { return self.signed() };
        let mut left = self.chain(level + 1);
        while let Some(operator) = self.operator(table) {
            left = arithmetic(operator, left, self.chain(level + 1));
        }
        left
    }

    fn signed(&mut self) -> Expression {
        if self.eat("-") {
            return arithmetic(Binary::Subtract, number(0), self.signed());
        }
        let base = self.postfix();
        if self.eat("**") { arithmetic(Binary::Power, base, self.signed()) } else { base }
    }

    pub fn postfix(&mut self) -> Expression {
        let mut subject = self.search().unwrap_or_else(|| self.primary());
        loop {
            if self.eat("index[") {
                subject = indexed(subject, self.separated("]", Self::expression));
            } else if self.eat(".") {
                subject = self.member(subject);
            } else {
                return subject;
            }
        }
    }

    fn primary(&mut self) -> Expression {
        let word = match self.take() {
            Token::Number(value) | Token::Character(value) => return number(value),
            Token::Piece(piece) => return node(Operator::Text(piece), vec![], Type::Text),
            Token::Word(word) => word,
        };
        match word.as_str() {
            "(" => {
                let mut parts = self.separated(")", Self::expression);
                let length = parts.iter().map(|part| part.result.parts()).sum();
                if parts.len() == 1 { parts.remove(0) } else { builtin("parts", parts, Type::Point(length)) }
            }
            "\"" => builtin("text", self.separated("\"", Self::primary), Type::Text),
            "[" => self.comprehension("]", false).unwrap_or_else(|| {
                let items = self.separated("]", Self::expression);
                let item = items.iter().fold(Type::Unknown, |known, item| known.join(&item.result));
                builtin("list", items, item.list())
            }),
            "if" => {
                let condition = self.expression();
                self.expect("then");
                let yes = self.expression();
                self.expect("else");
                choice(condition, yes, self.expression())
            }
            _ if self.eat("call(") => self.call(&word),
            _ => match self.look_up(&word) {
                Some(binding) => self.expand(binding, vec![]),
                None => self.built_in_name(&word),
            },
        }
    }

    pub fn axis(&mut self, name: &str) -> Expression {
        let from_last = match name {
            "col" | "width" => 1,
            "row" | "height" => 2,
            "layer" | "depth" => 3,
            _ => {
                self.expect("call(");
                return self.separated(")", Self::expression).remove(0);
            }
        };
        number(self.dimensions as i64 - from_last)
    }

    fn built_in_name(&mut self, name: &str) -> Expression {
        let direction = |row, col| builtin("parts", vec![number(row), number(col)], Type::Point(2));
        match name {
            _ if self.is_neighborhood(name) => self.offsets_of(name),
            "explore" => self.explore(),
            "cost" => self.expand(self.look_up(COST).expect("an explore around `cost`"), vec![]),
            "up" => direction(-1, 0),
            "down" => direction(1, 0),
            "left" => direction(0, -1),
            "right" => direction(0, 1),
            "inf" => number(INF),
            "true" | "false" => node(Operator::Constant((name == "true") as i64), vec![], Type::Truth),
            "value" => builtin(name, vec![], Type::Field),
            "cells" | "border" => builtin(name, vec![], Type::Region),
            "eof" => builtin(name, vec![], Type::Truth),
            "grid" => builtin("crop", vec![], Type::Picture),
            "layer" | "row" | "col" => builtin("axis", vec![self.axis(name)], Type::Field),
            "depth" | "height" | "width" => builtin("size", vec![self.axis(name)], Type::Number),
            "move" => {
                self.expect(".");
                match self.word().as_str() {
                    "index" => node(Operator::MoveIndex, vec![], Type::Field),
                    part => node(Operator::MoveOffset, vec![self.axis(part)], Type::Field),
                }
            }
            _ => panic!("unknown name {name}"),
        }
    }

    /// Routes, searches and histories are kept as lists of their members.
    fn member(&mut self, subject: Expression) -> Expression {
        let name = self.word();
        let (index, result) = match name.as_str() {
            "row" | "col" | "layer" => {
                let part = part_from_last(&subject.result, &name);
                return indexed(subject, vec![part]);
            }
            "found" => (0, Type::Truth),
            "cost" => (1, Type::Number),
            "cells" => (2, Type::Region.list()),
            "moves" => (3, Type::Number.list()),
            "rounds" => (0, Type::Number),
            "last" => (1, Type::Region),
            "time" => (2, Type::Field),
            "stable" => (3, Type::Truth),
            "period" => (4, Type::Number),
            "changes" => (5, Type::Number),
            _ => return self.states(subject, &name),
        };
        builtin("index", vec![subject, number(index)], result)
    }
}
