//! Expressions, loosest first, each given its type as it is built.

use super::arithmetic::{Binary, INF};
use super::lexer::Token;
use super::parser::Parser;
use super::tree::{Clause, Expression, Items, Operator, Type, builtin, node, number};

const COMPARISONS: [(&str, Binary); 6] = [
    ("==", Binary::Equal),
    ("!=", Binary::Unequal),
    ("<", Binary::Less),
    ("<=", Binary::AtMost),
    (">", Binary::Greater),
    (">=", Binary::AtLeast),
];

/// An operator whose result is `plain`, or the field or region of that if any operand is one.
pub fn cellwise(operator: Operator, operands: Vec<Expression>, plain: Type) -> Expression {
    let result = match plain {
        Type::Number if operands.iter().any(|operand| operand.result.is_cellwise()) => Type::Field,
        Type::Truth if operands.iter().any(|operand| operand.result.is_cellwise()) => Type::Region,
        other => other,
    };
    node(operator, operands, result)
}

fn arithmetic(operator: Binary, left: Expression, right: Expression) -> Expression {
    if matches!(left.result, Type::List(_) | Type::Text) {
        let result = left.result.join(&right.result);
        return builtin("+", vec![left, right], result);
    }
    cellwise(Operator::Binary(operator), vec![left, right], Type::Number)
}

fn choice(condition: Expression, yes: Expression, no: Expression) -> Expression {
    let result = yes.result.join(&no.result);
    let side = |side: Expression| if result == Type::Text { builtin("text", vec![side], Type::Text) } else { side };
    cellwise(Operator::If, vec![condition, side(yes), side(no)], result.clone())
}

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

    fn operator(&mut self, table: &[(&str, Binary)]) -> Option<Binary> {
        table.iter().find(|(symbol, _)| self.eat(symbol)).map(|&(_, operator)| operator)
    }

    fn comparison(&mut self) -> Expression {
        let mut left = self.sum();
        let mut tests = Vec::new();
        while let Some(operator) = self.operator(&COMPARISONS) {
            let right = self.sum();
            tests.push(if left.result == Type::Text {
                let same = builtin("==", vec![left, right.clone()], Type::Truth);
                node(Operator::Binary(operator), vec![same, number(1)], Type::Truth)
            } else {
                cellwise(Operator::Binary(operator), vec![left, right.clone()], Type::Truth)
            });
            left = right;
        }
        tests.into_iter().reduce(|all, test| cellwise(Operator::And, vec![all, test], Type::Truth)).unwrap_or(left)
    }

    fn chain(&mut self, table: &[(&str, Binary)], inner: fn(&mut Self) -> Expression) -> Expression {
        let mut left = inner(self);
        while let Some(operator) = self.operator(table) {
            left = arithmetic(operator, left, inner(self));
        }
        left
    }

    fn sum(&mut self) -> Expression {
        self.chain(&[("+", Binary::Add), ("-", Binary::Subtract)], |parser| {
            parser.chain(&[("*", Binary::Multiply), ("/", Binary::Divide), ("%", Binary::Remainder)], Self::signed)
        })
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
                let mut indices = self.separated("]", Self::expression);
                if subject.result.is_cellwise() && indices[0].result != Type::Region {
                    indices = vec![builtin("at", indices, Type::Region)];
                }
                let result = if subject.result == Type::Region { Type::Truth } else { subject.result.item() };
                subject = builtin("index", vec![subject, indices.remove(0)], result);
            } else if self.eat(".") {
                subject = member(subject, &self.word());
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
            "(" => self.separated(")", Self::expression).remove(0),
            "\"" => builtin("text", self.separated("\"", Self::primary), Type::Text),
            "[" => self.comprehension("]", false).unwrap_or_else(|| {
                let items = self.separated("]", Self::expression);
                let item = items.first().map_or(Type::Unknown, |item| item.result.clone());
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
        match name {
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

    fn call(&mut self, name: &str) -> Expression {
        let defined = self.look_up(&format!("{name}("));
        let mut within = false;
        let arguments = match self.comprehension(")", name == "paint" && defined.is_none()) {
            Some(list) => vec![list],
            None => self.separated(")", |parser| {
                within |= parser.eat("in");
                parser.expression()
            }),
        };
        if let Some(binding) = defined {
            return self.expand(binding, arguments);
        }
        let first = arguments[0].result.clone();
        let result = match name {
            "abs" => return cellwise(Operator::Abs, arguments, Type::Number),
            "next" => return node(Operator::Next, arguments, spread(&first)),
            "min" | "max" if arguments.len() > 1 && !within => {
                let operator = if name == "min" { Binary::Min } else { Binary::Max };
                return arguments.into_iter().reduce(|a, b| arithmetic(operator, a, b)).expect("two arguments");
            }
            "sum" | "product" | "min" | "max" => first.item(),
            "count" | "size" => Type::Number,
            "any" | "all" => Type::Truth,
            "axis" | "label" | "paint" => Type::Field,
            "at" | "box" | "first" | "union" | "bounds" => Type::Region,
            "peek" => spread(&first),
            "values" => Type::Number.list(),
            "sort" | "reverse" | "distinct" | "take" => first,
            "join" | "char" => Type::Text,
            "crop" => Type::Picture,
            _ => panic!("unknown function {name}"),
        };
        builtin(name, arguments, result)
    }

    /// Parses the clauses before the item, which uses their names. For `paint`, an item is a region and its number.
    fn comprehension(&mut self, close: &str, paints: bool) -> Option<Expression> {
        let (start, clauses_start) = (self.position, self.find("for ) ]"));
        if !self.tokens[clauses_start].is_one_of("for") {
            return None;
        }
        let names = self.scope.len();
        let mut painted = None;
        self.position = clauses_start;
        let clauses = self.separated(close, |parser| {
            if parser.eat("if") {
                return Clause::If(parser.expression());
            }
            parser.expect("for");
            let (slot, items) = parser.iteration();
            painted = Some(node(Operator::Variable(slot), vec![], Type::Region));
            Clause::For(slot, items)
        });
        let end = std::mem::replace(&mut self.position, start);
        let mut item = self.expression();
        if paints {
            item = builtin("list", vec![painted?, item], Type::Unknown);
        }
        self.position = end;
        self.scope.truncate(names);
        let result = item.result.clone().list();
        Some(node(Operator::Comprehension(clauses), vec![item], result))
    }

    /// `NAME in ITEMS`, which declares the name.
    pub fn iteration(&mut self) -> (usize, Items) {
        let name = self.word();
        self.expect("in");
        let first = self.expression();
        let slot_type = first.result.item();
        let items = if self.eat("to") { Items::Range(first, self.expression()) } else { Items::Of(first) };
        (self.declare(name, slot_type), items)
    }
}

fn spread(plain: &Type) -> Type {
    if matches!(plain, Type::Truth | Type::Region) { Type::Region } else { Type::Field }
}

/// Routes and histories are kept as lists of their members.
fn member(subject: Expression, name: &str) -> Expression {
    let (index, result) = match name {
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
        _ => panic!("unknown member {name}"),
    };
    builtin("index", vec![subject, number(index)], result)
}
