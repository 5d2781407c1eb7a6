//! Searches, their clauses and neighbourhoods.

use super::arithmetic::Binary;
use super::lexer::Token;
use super::parser::Parser;
use super::tree::{Clauses, Expression, Neighborhood, Operator, Type, node, number};

impl Parser {
    pub fn search(&mut self) -> Option<Expression> {
        let is_call = self.sees("neighbors touching perimeter") && self.sees_second("call(");
        let is_way = self.sees("distance bottleneck route") && self.sees_second("from");
        if !(is_call || is_way || self.sees("flood") || self.sees("components") && self.sees_second("of")) {
            return None;
        }
        let name = self.word();
        if is_call && self.look_up(&format!("{name}(")).is_some() {
            self.position -= 1;
            return None;
        }
        self.eat("of call(");
        let operands = match (is_call, is_way) {
            (true, _) => vec![self.expression()],
            (_, true) => vec![],
            _ => vec![self.operand()],
        };
        let clauses = self.clauses(is_way);
        if is_call {
            self.expect(")");
        }
        let result = match name.as_str() {
            "components" => Type::Region.list(),
            "flood" => Type::Region,
            "route" => Type::Route,
            "perimeter" => Type::Number,
            _ if clauses.to.is_some() => Type::Number,
            _ => Type::Field,
        };
        let touching = name == "touching";
        let search = node(Operator::Search(name, Box::new(clauses)), operands, result);
        Some(if touching {
            node(Operator::Binary(Binary::AtLeast), vec![search, number(1)], Type::Region)
        } else {
            search
        })
    }

    fn operand(&mut self) -> Expression {
        self.negated(Self::postfix)
    }

    fn clauses(&mut self, is_way: bool) -> Clauses {
        let mut clauses = Clauses::default();
        while self.sees("from via where stride past") || is_way && self.sees("to through cost toll") {
            match self.word().as_str() {
                "from" => clauses.from = Some(self.operand()),
                "to" => clauses.to = Some(self.operand()),
                "through" => clauses.through = Some(self.operand()),
                "cost" => clauses.cost = Some(self.operand()),
                "toll" => clauses.toll = Some(self.operand()),
                "stride" => clauses.stride = Some(self.operand()),
                "past" => clauses.past = Some(self.disjunction()),
                "where" => clauses.condition = Some(self.disjunction()),
                _ => clauses.via = Some(self.neighborhood()),
            }
        }
        clauses
    }

    pub fn neighborhood(&mut self) -> Neighborhood {
        match self.take() {
            Token::Number(count) => Neighborhood::Count(count as usize),
            Token::Word(word) if word != "[" => Neighborhood::Named(word),
            _ => Neighborhood::Listed(self.separated("]", Self::offset)),
        }
    }

    pub fn offset(&mut self) -> Vec<Expression> {
        self.expect("(");
        self.separated(")", Self::expression)
    }
}
