//! Assignments of every shape.

use super::arithmetic::Binary;
use super::operators::{arithmetic, indexed, part_from_last};
use super::parser::Parser;
use super::tree::{Change, Index, Names, Statement, builtin, variable};
use super::types::Type;

const AMENDMENTS: [(&str, Binary); 2] = [("+=", Binary::Add), ("-=", Binary::Subtract)];

impl Parser {
    pub fn assignment(&mut self) -> Statement {
        if self.sees_second(",") {
            let slots: Vec<_> = self.words().iter().map(|name| self.variable_named(name).0).collect();
            self.expect("=");
            let value = self.expression();
            return Statement::Bind(Names { last_is_point: value.result.parts() > slots.len(), slots }, value);
        }
        if self.look_up("value").is_none() && self.eat("value") {
            return self.write();
        }
        Statement::Assign(self.change())
    }

    fn write(&mut self) -> Statement {
        self.writes += 1;
        self.expect("index[");
        let place = self.separated("]", Self::expression);
        let Some(operator) = self.operator(&AMENDMENTS) else {
            self.expect("=");
            return Statement::Write(place, self.written());
        };
        let former = indexed(builtin("value", vec![], Type::Field), place.clone());
        Statement::Write(place, arithmetic(operator, former, self.expression()))
    }

    pub fn change(&mut self) -> Change {
        let name = self.word();
        let (slot, declared) = self.variable_named(&name);
        let (indices, target_type) = self.indices(&declared);
        let mut former_slot = None;
        let value = if let Some(operator) = self.operator(&AMENDMENTS) {
            let former = *former_slot.insert(self.new_slot());
            arithmetic(operator, variable(former, target_type.clone()), self.expression())
        } else {
            self.expect("=");
            self.expression()
        };
        match (&declared, &value.result) {
            (Type::List(_), _) => {
                let implied = indices.iter().fold(value.result.clone(), |inner, _| inner.list());
                if depth(&declared) >= indices.len() {
                    self.list_types
                        .insert(slot, declared.join(&implied).join(self.list_types.get(&slot).unwrap_or(&declared)));
                }
            }
            (Type::Search(kept, _), Type::Search(assigned, _)) => {
                self.ask(*assigned, self.reaches.get(kept).copied().unwrap_or_default());
            }
            _ => {}
        }
        Change { slot, indices, former_slot, target_type, value }
    }

    /// The indices after a target's name, and the type that they lead to.
    fn indices(&mut self, declared: &Type) -> (Vec<Index>, Type) {
        let (mut indices, mut reached) = (Vec::new(), declared.clone());
        loop {
            if self.eat(".") {
                indices.push(Index::Item(part_from_last(&reached, &self.word())));
                reached = Type::Number;
            } else if !self.eat("index[") {
                return (indices, reached);
            } else if reached.is_cellwise() {
                indices.push(Index::Cell(self.separated("]", Self::expression)));
                reached = reached.in_one_cell();
            } else {
                indices.push(Index::Item(self.separated("]", Self::expression).remove(0)));
                reached = reached.item();
            }
        }
    }
}

/// How many lists lie inside one another.
fn depth(nested: &Type) -> usize {
    if let Type::List(item) = nested { 1 + depth(item) } else { 0 }
}
