//! The built-in functions whose first argument is a list, a text or a point.

use super::arithmetic::{INF, reduce};
use super::builtins::character;
use super::machine::Machine;
use super::types::Type;
use super::value::{Value, spliced};
use super::{Run, Stop, texts};

impl Machine {
    pub fn of_list(&mut self, name: &str, mut values: Vec<Value>, list_type: &Type) -> Run<Value> {
        match &values[..] {
            [Value::Text(text), Value::Text(other)] => {
                self.spend(text.len() + other.len())?;
                return texts::of_two(name, text, other);
            }
            [Value::Text(text)] if name == "numbers" => return texts::numbers(text),
            _ if name == "zip" => return zip(&values.into_iter().map(Value::items).collect::<Vec<_>>()),
            _ => {}
        }
        let mut items = values.remove(0).items();
        let item_type = list_type.item();
        self.spend(match name {
            "index" | "first" | "last" | "+" => items.len() / 16,
            _ if item_type.is_cellwise() => items.len() * (self.world.cells() / 4),
            _ => items.len(),
        })?;
        let across = |cell: usize| items.iter().map(|item| item.at(cell)).collect::<Vec<_>>();
        match name {
            "index" => return items.get(values[0].at(0) as usize).cloned().ok_or(Stop::Fault),
            "first" => return items.first().cloned().ok_or(Stop::Fault),
            "last" => return items.pop().ok_or(Stop::Fault),
            "has" => return Ok(Value::Plain(items.contains(&values[0]) as i64)),
            "find" => {
                return Ok(Value::Plain(items.iter().position(|item| *item == values[0]).map_or(INF, |at| at as i64)));
            }
            "indices" => return Ok(Value::List((0..items.len() as i64).map(Value::Plain).collect())),
            "subsets" => {
                return Ok(Value::List(self.subsets(&items, values[0].at(0))?.into_iter().map(Value::List).collect()));
            }
            "min" if item_type.is_point() => return items.into_iter().min().ok_or(Stop::Fault),
            "max" if item_type.is_point() => return items.into_iter().max().ok_or(Stop::Fault),
            "sum" if item_type.is_point() => return sum_of_points(&items, item_type.parts()),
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
            "drop" => {
                let count = usize::try_from(values[0].at(0)).map_err(|_| Stop::Fault)?;
                items.drain(..count.min(items.len()));
            }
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
        if *list_type == Type::Text {
            return items.iter().map(|item| character(item.at(0))).collect::<Run<_>>().map(Value::Text);
        }
        Ok(Value::List(items))
    }

    /// Every choice of `count` items, in dictionary order of positions.
    pub fn subsets<T: Clone>(&mut self, items: &[T], count: i64) -> Run<Vec<Vec<T>>> {
        if count <= 0 {
            return if count == 0 { Ok(vec![vec![]]) } else { Err(Stop::Fault) };
        }
        let mut choices = Vec::new();
        for first in (0..items.len()).filter(|first| items.len() - first >= count as usize) {
            for rest in self.subsets(&items[first + 1..], count - 1)? {
                self.spend(count as usize)?;
                choices.push([&items[first..=first], &rest].concat());
            }
        }
        Ok(choices)
    }
}

fn zip(lists: &[Vec<Value>]) -> Run<Value> {
    if lists.iter().any(|list| list.len() != lists[0].len()) {
        return Err(Stop::Fault);
    }
    let across = |index: usize| spliced(&lists.iter().map(|list| list[index].clone()).collect::<Vec<_>>());
    Ok(Value::List((0..lists[0].len()).map(|index| Value::point(&across(index))).collect()))
}

fn sum_of_points(points: &[Value], parts: usize) -> Run<Value> {
    let total = |part: usize| reduce("sum", &points.iter().map(|point| point.parts()[part]).collect::<Vec<_>>());
    Ok(Value::point(&(0..parts).map(total).collect::<Option<Vec<_>>>().ok_or(Stop::Fault)?))
}
