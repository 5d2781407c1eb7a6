//! The built-in names and functions that are not searches.

use super::arithmetic::{INF, reduce};
use super::cellwise::Wholes;
use super::machine::Machine;
use super::tree::{Expression, Format};
use super::types::Type;
use super::value::{Value, spliced};
use super::world::{Extents, lay_out};
use super::{Run, Stop, points};

const REDUCTIONS: [&str; 7] = ["count", "any", "all", "sum", "product", "min", "max"];

impl Machine {
    pub fn builtin(&mut self, name: &str, operands: &[Expression], result: &Type) -> Run<Value> {
        let is_of_cells = operands.first().is_some_and(|first| !first.result.has_items());
        if name == "cell" {
            return self.read_cell(&operands[0], &operands[1..]).map(Value::Plain);
        }
        if is_of_cells && (name == "values" || REDUCTIONS.contains(&name)) {
            let numbers = self.guarded_cells(&operands[0], operands.get(1))?;
            if name == "values" {
                return Ok(Value::List(numbers.into_iter().map(Value::Plain).collect()));
            }
            return reduce(name, &numbers).map(Value::Plain).ok_or(Stop::Fault);
        }
        let values = self.values(operands)?;
        Ok(match name {
            "eof" => Value::Plain(self.input.is_exhausted() as i64),
            "list" => Value::List(values),
            "text" => {
                Value::Text(values.iter().zip(operands).map(|(value, part)| self.show(value, &part.result)).collect())
            }
            "char" => Value::Text(character(values[0].at(0))?.into()),
            "order" => Value::Plain(values[0].cmp(&values[1]) as i64),
            "parts" => Value::point(&spliced(&values)),
            "at" | "box" => self.placed(name, &spliced(&values))?,
            "inside" if self.world.cells() == 0 && self.world.wraps.contains(&true) => return Err(Stop::Unspecified),
            "inside" => Value::Plain(self.world.locate(&spliced(&values)).is_some() as i64),
            _ if points::FUNCTIONS.contains(&name) => points::function(name, values[0].clone())?,
            _ if is_of_cells && name != "index" || values.is_empty() => self.of_grid(name, &values, result)?,
            _ => self.of_list(name, values, &operands[0].result)?,
        })
    }

    /// The numbers of `X in R`.
    fn guarded_cells(&mut self, subject: &Expression, within: Option<&Expression>) -> Run<Vec<i64>> {
        let within = within.map_or(Ok(Value::Plain(1)), |region| self.value(region))?;
        if self.world.cells() == 0 {
            self.in_no_cell(subject)?;
        }
        let mut wholes = Wholes::new();
        self.members(&within).into_iter().map(|cell| self.in_cell(subject, cell, None, &mut wholes)).collect()
    }

    fn of_grid(&mut self, name: &str, values: &[Value], result: &Type) -> Run<Value> {
        let world = &self.world;
        let numbers = |from: usize| spliced(&values[from..]);
        let sizes = world.growth.as_ref().map_or(&world.sizes, |growth| &growth.sizes_as_read);
        let size = || sizes.get(values[0].at(0) as usize).ok_or(Stop::Fault);
        Ok(match name {
            "value" => self.field(world.outside.unwrap_or(0), |cell| world.values[cell]),
            "cells" => self.field(world.growth.is_some() as i64, |_| 1),
            "border" => self.field(1, |cell| world.is_border(cell) as i64),
            "size" => Value::Plain(*size()? as i64),
            "axis" => size().map(|_| self.field(INF, |cell| world.coordinates(cell)[values[0].at(0) as usize]))?,
            "point" => Value::point(&world.coordinates(self.only_cell(&values[0])?)),
            "points" => Value::List(
                self.members(&values[0]).into_iter().map(|cell| Value::point(&world.coordinates(cell))).collect(),
            ),
            "subsets" => {
                let choices = self.subsets(&self.members(&values[0]), values[1].at(0))?;
                self.spend(choices.len() * self.world.cells() / 4)?;
                Value::List(choices.iter().map(|chosen| self.field(0, |cell| chosen.contains(&cell) as i64)).collect())
            }
            "first" => self.one_cell(self.members(&values[0]).first().copied().unwrap_or(usize::MAX))?,
            "bounds" => self.boxed(&self.extents(&values[0])),
            "peek" if numbers(1).contains(&INF) => return Err(Stop::Unspecified),
            "peek" => {
                let nothing = if *result == Type::Region { 0 } else { INF };
                let beyond = if world.outside.is_some() { values[0].at(world.cells()) } else { nothing };
                let offset = numbers(1);
                self.field(beyond, |cell| world.shifted(cell, &offset, 1).map_or(beyond, |there| values[0].at(there)))
            }
            "crop" => self.picture(values.first())?,
            _ => unreachable!("unknown built-in {name}"),
        })
    }

    fn extents(&self, region: &Value) -> Extents {
        let mut extents = vec![(INF, -INF); self.world.sizes.len()];
        for cell in self.members(region) {
            for (extent, at) in extents.iter_mut().zip(self.world.coordinates(cell)) {
                *extent = (extent.0.min(at), extent.1.max(at));
            }
        }
        extents
    }

    fn picture(&self, cropped: Option<&Value>) -> Run<Value> {
        let (sizes, shown) = match cropped.map(|region| self.extents(region)) {
            None => (self.world.sizes.clone(), Value::Plain(1)),
            Some(extents) if extents[0].0 == INF => return Ok(Value::Text(String::new())),
            Some(extents) => {
                (extents.iter().map(|(low, high)| (high - low + 1) as usize).collect(), self.boxed(&extents))
            }
        };
        let draw = |cell: usize| match (self.world.format, self.world.values[cell]) {
            (Format::Chars, value) if character(value)?.is_control() => Err(Stop::Unspecified),
            (Format::Chars, value) => Ok(character(value)?.to_string()),
            (Format::Digits, value) if !(0..=9).contains(&value) => Err(Stop::Fault),
            (_, value) => Ok(value.to_string()),
        };
        let cells = self.members(&shown).into_iter().map(draw).collect::<Run<Vec<_>>>()?;
        Ok(Value::Text(lay_out(&sizes, &cells, if self.world.format == Format::Numbers { " " } else { "" })))
    }
}

pub fn character(code_point: i64) -> Run<char> {
    u32::try_from(code_point).ok().and_then(char::from_u32).ok_or(Stop::Fault)
}
