//! The built-in names and functions that are not searches.

use super::arithmetic::{INF, reduce};
use super::cellwise::Wholes;
use super::machine::{Machine, Value};
use super::tree::{Expression, Format, Type};
use super::world::{cell_at, lay_out};
use super::{Run, Stop};

const REDUCTIONS: [&str; 7] = ["count", "any", "all", "sum", "product", "min", "max"];

impl Machine {
    pub fn builtin(&mut self, name: &str, operands: &[Expression], result: &Type) -> Run<Value> {
        let is_of_cells = operands.first().is_some_and(|first| !matches!(first.result, Type::List(_) | Type::Text));
        if is_of_cells && (name == "values" || REDUCTIONS.contains(&name)) {
            let numbers = self.guarded_cells(&operands[0], operands.get(1))?;
            if name == "values" {
                return Ok(Value::List(numbers.into_iter().map(Value::Plain).collect()));
            }
            return reduce(name, &numbers).map(Value::Plain).ok_or(Stop::Fault);
        }
        let values = operands.iter().map(|operand| self.value(operand)).collect::<Run<Vec<_>>>()?;
        Ok(match name {
            "eof" => Value::Plain(self.input.is_exhausted() as i64),
            "list" => Value::List(values),
            "text" => {
                Value::Text(values.iter().zip(operands).map(|(value, part)| self.show(value, &part.result)).collect())
            }
            "char" => Value::Text(character(values[0].at(0))?.into()),
            "==" => Value::Plain((values[0] == values[1]) as i64),
            "index" if operands[0].result.is_cellwise() => match self.members(&values[1])[..] {
                [cell] => Value::Plain(values[0].at(cell)),
                _ => return Err(Stop::Fault),
            },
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

    fn of_list(&mut self, name: &str, mut values: Vec<Value>, list_type: &Type) -> Run<Value> {
        if let [Value::Text(left), Value::Text(right)] = &values[..] {
            self.spend(left.len() + right.len())?;
            return Ok(Value::Text(format!("{left}{right}")));
        }
        let mut items = values.remove(0).items();
        let item_type = list_type.item();
        self.spend(items.len() * if item_type.is_cellwise() && name != "index" { self.world.cells() / 4 } else { 1 })?;
        let across = |cell: usize| items.iter().map(|item| item.at(cell)).collect::<Vec<_>>();
        match name {
            "index" => return items.get(values[0].at(0) as usize).cloned().ok_or(Stop::Fault),
            "count" if item_type != Type::Truth => return Ok(Value::Plain(items.len() as i64)),
            "union" => return Ok(self.field(0, |cell| across(cell).contains(&1) as i64)),
            "label" => {
                return Ok(self
                    .field(0, |cell| across(cell).iter().rposition(|&held| held == 1).map_or(0, |at| at as i64 + 1)));
            }
            "paint" => {
                self.spend(items.len() * self.world.cells() / 4)?;
                let strokes: Vec<_> = items.into_iter().map(Value::items).collect();
                let top = |cell| strokes.iter().rfind(|stroke| stroke[0].at(cell) != 0);
                return Ok(self.field(0, |cell| top(cell).map_or(0, |stroke| stroke[1].at(cell))));
            }
            "join" => {
                let texts: Vec<_> = items.iter().map(|item| self.show(item, &item_type)).collect();
                return Ok(Value::Text(texts.join(&self.show(&values[0], &Type::Text))));
            }
            "+" => items.extend(values.remove(0).items()),
            "sort" => items.sort(),
            "reverse" => items.reverse(),
            "take" => items.truncate(usize::try_from(values[0].at(0)).map_err(|_| Stop::Fault)?),
            "distinct" => {
                let mut seen = std::collections::BTreeSet::new();
                items.retain(|item| seen.insert(item.clone()));
            }
            _ if item_type == Type::Field => {
                let cells = self.world.cells();
                let inside: Vec<_> =
                    (0..cells).map(|cell| reduce(name, &across(cell))).collect::<Option<_>>().ok_or(Stop::Fault)?;
                return Ok(self.field(reduce(name, &across(cells)).unwrap_or(INF), |cell| inside[cell]));
            }
            _ => return reduce(name, &across(0)).map(Value::Plain).ok_or(Stop::Fault),
        }
        Ok(Value::List(items))
    }

    fn of_grid(&mut self, name: &str, values: &[Value], result: &Type) -> Run<Value> {
        let world = &self.world;
        let numbers = |from: usize| values[from..].iter().map(|value| value.at(0)).collect::<Vec<_>>();
        let size = || world.sizes.get(values[0].at(0) as usize).ok_or(Stop::Fault);
        Ok(match name {
            "value" => self.field(world.outside.unwrap_or(0), |cell| world.values[cell]),
            "cells" => self.field(0, |_| 1),
            "border" => self.field(1, |cell| world.is_border(cell) as i64),
            "size" => Value::Plain(*size()? as i64),
            "axis" => size().map(|_| self.field(INF, |cell| world.coordinates(cell)[values[0].at(0) as usize]))?,
            "at" => self.one_cell(cell_at(&world.sizes, &numbers(0)).ok_or(Stop::Fault)?)?,
            "box" => {
                let corners = numbers(0);
                let (one, other) = corners.split_at(world.sizes.len());
                self.boxed(&one.iter().zip(other).map(|(&a, &b)| (a.min(b), a.max(b))).collect::<Vec<_>>())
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

    /// The least and greatest coordinate of a region along each axis.
    fn extents(&self, region: &Value) -> Vec<(i64, i64)> {
        let mut extents = vec![(INF, -1); self.world.sizes.len()];
        for cell in self.members(region) {
            for (extent, at) in extents.iter_mut().zip(self.world.coordinates(cell)) {
                *extent = (extent.0.min(at), extent.1.max(at));
            }
        }
        extents
    }

    fn boxed(&self, extents: &[(i64, i64)]) -> Value {
        let within = |(at, &(low, high)): (i64, &(i64, i64))| low <= at && at <= high;
        self.field(0, |cell| self.world.coordinates(cell).into_iter().zip(extents).all(within) as i64)
    }

    fn picture(&self, cropped: Option<&Value>) -> Run<Value> {
        let (sizes, shown) = match cropped.map(|region| self.extents(region)) {
            None => (self.world.sizes.clone(), Value::Plain(1)),
            Some(extents) if extents[0].1 < 0 => return Ok(Value::Text(String::new())),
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

fn character(code_point: i64) -> Run<char> {
    u32::try_from(code_point).ok().and_then(char::from_u32).ok_or(Stop::Fault)
}
