//! `explore`, `go` and the members of a search.

use super::parser::Parser;
use super::tree::{Clause, Explore, Expression, Items, Names, Operator, Reach, Statement};
use super::tree::{builtin, node, number, variable};
use super::types::Type;

/// The built-in `cost` is in scope under a name that no program can write, so that the program's own hides it.
pub const COST: &str = "the state's cost";

impl Parser {
    pub fn explore(&mut self) -> Expression {
        let outer = self.scope.len();
        let (mut clauses, mut slots, mut variables) = (Vec::new(), Vec::new(), Vec::new());
        while !self.sees("until {") {
            let name = self.word();
            let (items, item_type) = if self.eat("in") {
                self.items()
            } else {
                self.expect("=");
                let only = self.expression();
                let item_type = only.result.clone();
                (Items::Of(builtin("list", vec![only], item_type.clone().list())), item_type)
            };
            let slot = self.declare(name.clone(), item_type);
            clauses.push(Clause::For(Names { slots: vec![slot], last_is_point: false }, items));
            slots.push(slot);
            variables.push((name.clone(), self.variable_named(&name).1));
            self.eat(",");
        }
        let state = slots.iter().map(|&slot| variable(slot, Type::Unknown)).collect();
        let starts = node(Operator::Comprehension(clauses), vec![builtin("list", state, Type::Unknown)], Type::Unknown);
        let cost_slot = self.declare(COST.into(), Type::Number);
        let goal = self.eat("until").then(|| self.expression());
        let writes = self.writes;
        let body = self.block();
        self.scope.truncate(outer);
        let reach = self.reaches.get(&cost_slot).copied().unwrap_or_default();
        let explore = Explore { starts, slots, cost_slot, goal, body, changes_grid: self.writes > writes, reach };
        node(Operator::Explore(Box::new(explore)), vec![], Type::Search(cost_slot, variables))
    }

    pub fn go(&mut self) -> Statement {
        let mut changes = Vec::new();
        while !self.sees("when cost ; }") {
            changes.push(self.change());
            self.eat(",");
        }
        let condition = self.eat("when").then(|| self.expression());
        let cost = if self.eat("cost") { self.expression() } else { number(1) };
        Statement::Go { changes, condition, cost }
    }

    pub fn ask(&mut self, search: usize, reach: Reach) {
        let known = self.reaches.entry(search).or_default();
        *known = reach.max(*known);
    }

    /// `.path.x` and its like. Each is kept as a list with one list for each variable, and a last one for the cost.
    pub fn states(&mut self, subject: Expression, name: &str) -> Expression {
        let Type::Search(search, variables) = subject.result.clone() else { panic!("unknown member {name}") };
        let (index, reach) = match name {
            "path" => (2, Reach::FirstGoal),
            "best" => (3, Reach::CostOfFirstGoal),
            "goals" => (4, Reach::Everywhere),
            "seen" => (5, Reach::Everywhere),
            _ => panic!("unknown member {name}"),
        };
        self.ask(search, reach);
        self.expect(".");
        let wanted = self.word();
        let column = variables.iter().position(|(known, _)| *known == wanted).unwrap_or(variables.len());
        let item = variables.get(column).map_or(Type::Number, |(_, declared)| declared.clone());
        let columns = builtin("index", vec![subject, number(index)], Type::Unknown.list());
        builtin("index", vec![columns, number(column as i64)], item.list())
    }
}
