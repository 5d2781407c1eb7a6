//! Calls, and the type that each built-in function gives.

use super::arithmetic::Binary;
use super::operators::{arithmetic, cellwise};
use super::parser::Parser;
use super::tree::{Expression, Lookup, Operator, builtin, node};
use super::types::Type;

impl Parser {
    pub fn call(&mut self, name: &str) -> Expression {
        let defined = self.look_up(&format!("{name}("));
        let mut within = false;
        let arguments = match self.comprehension(")", name == "paint" && defined.is_none()) {
            Some(list) => vec![list],
            None => self.separated(")", |parser| {
                within |= parser.eat("in");
                parser.expression_or_range()
            }),
        };
        match defined {
            Some(binding) => self.expand(binding, arguments),
            None if ["min", "max"].contains(&name) && arguments.len() > 1 && !within => extreme(name, arguments),
            None => self.built_in_call(name, arguments),
        }
    }

    fn built_in_call(&self, name: &str, arguments: Vec<Expression>) -> Expression {
        let first = arguments[0].result.clone();
        let looks_up = arguments[1..].iter().any(|argument| argument.result == Type::Field);
        let result = match name {
            "abs" | "sign" if first.is_point() => first,
            "abs" => return cellwise(Operator::Abs, arguments, Type::Number),
            "sign" => return cellwise(Operator::Sign, arguments, Type::Number),
            "gcd" => return cellwise(Operator::Binary(Binary::Gcd), arguments, Type::Number),
            "next" => return node(Operator::Next, arguments, first.spread()),
            "peek" if looks_up => return node(Operator::Lookup(Lookup::Peek), arguments, first.spread()),
            "has" if looks_up => return node(Operator::Lookup(Lookup::Has), arguments, Type::Region),
            "find" if looks_up => return node(Operator::Lookup(Lookup::Find), arguments, Type::Field),
            "sum" | "product" | "min" | "max" | "first" | "last" => first.item(),
            "count" | "size" | "find" => Type::Number,
            "any" | "all" | "has" | "inside" => Type::Truth,
            "axis" | "label" | "paint" => Type::Field,
            "at" | "box" | "union" | "bounds" => Type::Region,
            "peek" => first.spread(),
            "values" | "indices" | "numbers" => Type::Number.list(),
            "sort" | "reverse" | "distinct" | "take" | "drop" => first,
            "join" | "char" => Type::Text,
            "crop" => Type::Picture,
            "turn_left" | "turn_right" | "direction" => Type::Point(2),
            "point" => Type::Point(self.dimensions),
            "points" => Type::Point(self.dimensions).list(),
            "subsets" => first.list(),
            "zip" => Type::Point(arguments.iter().map(|list| list.result.item().parts()).sum()).list(),
            "split" => Type::Text.list(),
            _ => panic!("unknown function {name}"),
        };
        builtin(name, arguments, result)
    }
}

/// `min` or `max` of several arguments.
fn extreme(name: &str, arguments: Vec<Expression>) -> Expression {
    let first = arguments[0].result.clone();
    if first.is_point() {
        return builtin(name, vec![builtin("list", arguments, first.clone().list())], first);
    }
    let operator = if name == "min" { Binary::Min } else { Binary::Max };
    arguments.into_iter().reduce(|left, right| arithmetic(operator, left, right)).expect("two arguments")
}
