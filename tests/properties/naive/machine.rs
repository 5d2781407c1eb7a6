//! The state of a run, and expressions as whole values.

use std::rc::Rc;

use super::arithmetic::{INF, show};
use super::cellwise::Wholes;
use super::exploring::Departure;
use super::reading::Input;
use super::solving::{SPOILT, Solving};
use super::tree::{Clause, Expression, Items, Node, Operator, covers};
use super::types::Type;
use super::value::{Value, spliced};
use super::world::{World, lay_out};
use super::{Run, Stop};

pub struct Machine {
    pub variables: Vec<Value>,
    /// Values that running loops keep. They change with the grid's shape, as variables do.
    pub held: Vec<Value>,
    /// The state that each running `explore` is leaving, the innermost last.
    pub departures: Vec<Departure>,
    pub solving: Solving,
    pub world: World,
    pub input: Input,
    pub output: String,
    fuel: u64,
}

impl Machine {
    pub fn new(slots: usize, input: &str, fuel: u64) -> Self {
        let variables = vec![Value::Plain(0); slots];
        Self {
            variables,
            held: Vec::new(),
            departures: Vec::new(),
            solving: Solving::default(),
            world: World::default(),
            input: Input::new(input),
            output: String::new(),
            fuel,
        }
    }

    pub fn spend(&mut self, work: usize) -> Run<()> {
        self.fuel = self.fuel.checked_sub(work as u64).ok_or(Stop::OutOfFuel)?;
        Ok(())
    }

    /// Where nothing lies outside, every field is 0 there, so that equal fields compare equal.
    pub fn field(&self, outside: i64, cell: impl FnMut(usize) -> i64) -> Value {
        let outside = if self.world.outside.is_some() { outside } else { 0 };
        Value::Cells(Rc::new((0..self.world.cells()).map(cell).chain([outside]).collect()))
    }

    pub fn one_cell(&mut self, only: usize) -> Run<Value> {
        self.spend(self.world.cells() / 4)?;
        Ok(self.field(0, |cell| (cell == only) as i64))
    }

    pub fn members(&self, region: &Value) -> Vec<usize> {
        (0..self.world.cells()).filter(|&cell| region.at(cell) != 0).collect()
    }

    pub fn number(&mut self, expression: &Node) -> Run<i64> {
        Ok(self.value(expression)?.at(0))
    }

    pub fn values(&mut self, expressions: &[Expression]) -> Run<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    /// The numbers, with the parts of any points among them.
    pub fn numbers(&mut self, expressions: &[Expression]) -> Run<Vec<i64>> {
        Ok(spliced(&self.values(expressions)?))
    }

    pub fn count(&mut self, expression: &Node) -> Run<usize> {
        Some(self.number(expression)?)
            .filter(|count| (0..INF).contains(count))
            .map(|count| count as usize)
            .ok_or(Stop::Fault)
    }

    pub fn spend_on_cells(&mut self, sizes: &[usize]) -> Run<usize> {
        self.spend(sizes.iter().fold(1, |cells, &size| size.max(1).saturating_mul(cells)))?;
        Ok(sizes.iter().product())
    }

    pub fn holds(&mut self, expression: &Node) -> Run<bool> {
        Ok(self.number(expression)? != 0)
    }

    /// The value as a variable of this type stores it.
    pub fn value_as(&mut self, wanted: &Type, expression: &Node) -> Run<Value> {
        Ok(match self.value(expression)? {
            Value::Plain(number) if wanted.is_cellwise() => self.field(number, |_| number),
            other => other,
        })
    }

    pub fn value(&mut self, expression: &Node) -> Run<Value> {
        let operands = &expression.operands;
        self.spend(1 + if expression.result.is_cellwise() { self.world.cells() / 4 } else { 0 })?;
        match &expression.operator {
            Operator::Text(text) => Ok(Value::Text(text.clone())),
            Operator::Variable(slot) => {
                match &self.variables[*slot] {
                    Value::List(items) => self.spend(items.len() / 16)?,
                    Value::Cells(cells) if cells.contains(&SPOILT) => return Err(Stop::Fault),
                    _ => {}
                }
                Ok(self.variables[*slot].clone())
            }
            Operator::Kind(ranges) => {
                let outside = self.world.outside.is_some_and(|value| covers(ranges, value));
                Ok(self.field(outside as i64, |cell| covers(ranges, self.world.values[cell]) as i64))
            }
            Operator::Builtin(name) => self.builtin(name, operands, &expression.result),
            Operator::Search(name, clauses) => self.search(name, operands.first(), clauses),
            Operator::Partwise(binary) => self.partwise(*binary, operands),
            Operator::Explore(explore) => self.explore(explore),
            Operator::Comprehension(clauses) => self.comprehension(clauses, &operands[0]).map(Value::List),
            _ if expression.result.is_cellwise() => self.every_cell(expression),
            Operator::If => {
                let side = if self.holds(&operands[0])? { 1 } else { 2 };
                self.value(&operands[side])
            }
            _ => self.in_cell(expression, usize::MAX, None, &mut Wholes::new()).map(Value::Plain),
        }
    }

    fn comprehension(&mut self, clauses: &[Clause], item: &Node) -> Run<Vec<Value>> {
        match clauses.split_first() {
            None => Ok(vec![self.value(item)?]),
            Some((Clause::If(condition), rest)) if self.holds(condition)? => self.comprehension(rest, item),
            Some((Clause::If(_), _)) => Ok(vec![]),
            Some((Clause::For(names, items), rest)) => {
                let mut list = Vec::new();
                for value in self.items(items, false)? {
                    self.bind(names, value)?;
                    list.extend(self.comprehension(rest, item)?);
                }
                Ok(list)
            }
        }
    }

    pub fn items(&mut self, items: &Items, may_be_endless: bool) -> Run<Box<dyn Iterator<Item = Value>>> {
        let list = match items {
            Items::Range(first, last) => {
                return match (self.number(first)?, self.number(last)?) {
                    (INF, _) => Err(Stop::Unspecified),
                    (_, INF) if !may_be_endless => Err(Stop::Fault),
                    (first, last) => Ok(Box::new((first..=last).map(Value::Plain))),
                };
            }
            Items::Falling(first, last) => {
                return match (self.number(first)?, self.number(last)?) {
                    (INF, _) => Err(Stop::Fault),
                    (first, last) => Ok(Box::new((last..=first).rev().map(Value::Plain))),
                };
            }
            Items::Of(region) if region.result == Type::Region => {
                let region = self.value(region)?;
                self.members(&region).into_iter().map(|cell| self.one_cell(cell)).collect::<Run<_>>()?
            }
            Items::Of(list) => self.value(list)?.items(),
        };
        Ok(Box::new(list.into_iter()))
    }

    /// A value as it prints. A field, a region or a list of lists ends its own lines.
    pub fn show(&self, value: &Value, shown: &Type) -> String {
        let cells = 0..self.world.cells();
        match value {
            Value::Plain(truth) if *shown == Type::Truth => (*truth != 0).to_string(),
            Value::Plain(number) => show(*number),
            Value::Text(text) => text.clone(),
            Value::List(lists) if shown.is_list_of_lists() => {
                let line_end = if shown.item().is_list_of_lists() { "" } else { "\n" };
                lists.iter().map(|list| self.show(list, &shown.item()) + line_end).collect()
            }
            Value::List(items) => items.iter().map(|item| self.show(item, &shown.item())).collect::<Vec<_>>().join(" "),
            Value::Cells(region) if *shown == Type::Region => {
                let marks: Vec<_> = cells.map(|cell| if region[cell] != 0 { "#" } else { "." }.to_owned()).collect();
                lay_out(&self.world.sizes, &marks, "")
            }
            Value::Cells(field) => {
                lay_out(&self.world.sizes, &cells.map(|cell| show(field[cell])).collect::<Vec<_>>(), " ")
            }
        }
    }
}
