//! Searches, their clauses and neighbourhoods.

use super::arithmetic::Binary;
use super::lexer::Token;
use super::operators::as_region;
use super::parser::Parser;
use super::tree::{Clauses, Expression, Neighborhood, Operator, node, number};
use super::types::Type;

impl Parser {
    pub fn search(&mut self) -> Option<Expression> {
        let is_call = self.sees("neighbors touching perimeter around") && self.sees_second("call(")
            || self.sees("neighbors") && self.sees_second(".");
        let is_way = self.sees("distance bottleneck route") && self.sees_second("from");
        if !(is_call || is_way || self.sees("flood") || self.sees("components") && self.sees_second("of")) {
            return None;
        }
        let mut name = self.word();
        if self.eat(".") {
            name = self.word();
        } else if is_call && self.look_up(&format!("{name}(")).is_some() {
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
            "around" => Type::Point(self.dimensions).list(),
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
                "from" => clauses.from = Some(as_region(self.operand())),
                "to" => clauses.to = Some(as_region(self.operand())),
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
            Token::Word(word) if self.is_neighborhood(&word) && !self.sees("call( index[") => Neighborhood::Named(word),
            _ => {
                self.position -= 1;
                Neighborhood::Listed(self.postfix())
            }
        }
    }

    pub fn is_neighborhood(&self, name: &str) -> bool {
        ["orthogonal", "surrounding", "diagonal", "knight", "axial"].contains(&name)
            || self.look_up(&format!("via {name}")).is_some()
    }

    /// A neighbourhood as a list.
    pub fn offsets_of(&self, name: &str) -> Expression {
        let clauses = Clauses { via: Some(Neighborhood::Named(name.into())), ..Clauses::default() };
        let offset = if self.dimensions == 1 { Type::Number } else { Type::Point(self.dimensions.max(2)) };
        node(Operator::Search("offsets".into(), Box::new(clauses)), vec![], offset.list())
    }
}
