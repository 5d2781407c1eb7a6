//! Looking into a list, a text, a field or a region, differently in each cell.

use super::arithmetic::INF;
use super::cellwise::{Move, Wholes};
use super::machine::Machine;
use super::tree::{Lookup, Node};
use super::types::Type;
use super::value::Value;
use super::{Run, Stop};

/// What a field or region of this type holds where nothing is.
fn nothing(result: &Type) -> i64 {
    if *result == Type::Region { 0 } else { INF }
}

impl Machine {
    pub fn look_up(
        &mut self,
        lookup: Lookup,
        expression: &Node,
        cell: usize,
        link: Option<&Move>,
        wholes: &mut Wholes,
    ) -> Run<i64> {
        let (subject, indices) = expression.operands.split_first().expect("something to look into");
        let is_outside = cell == self.world.cells();
        if lookup == Lookup::Cell && is_outside {
            return Ok(0);
        }
        let indices = indices.iter().map(|index| self.in_cell(index, cell, link, wholes)).collect::<Run<Vec<_>>>()?;
        if lookup == Lookup::Peek {
            return self.peek_from(subject, &indices, cell, wholes);
        }
        if lookup == Lookup::Cell {
            let there = self.cell_to_read(&indices)?;
            return self.elsewhere(subject, cell, there, wholes);
        }
        let items = match self.whole(subject, cell, wholes)? {
            Value::List(items) => items.iter().map(|item| item.at(0)).collect::<Vec<_>>(),
            text => Value::List(text.clone().items()).parts(),
        };
        self.spend(items.len() / 16)?;
        let position = || items.iter().position(|&item| item == indices[0]);
        match lookup {
            Lookup::Has => Ok(position().is_some() as i64),
            Lookup::Find => Ok(position().map_or(INF, |position| position as i64)),
            _ => {
                let in_place_of_a_fault = is_outside.then(|| nothing(&expression.result));
                items.get(indices[0] as usize).copied().or(in_place_of_a_fault).ok_or(Stop::Fault)
            }
        }
    }

    pub fn peek_from(&mut self, subject: &Node, offset: &[i64], cell: usize, wholes: &mut Wholes) -> Run<i64> {
        if !subject.is_recurrent {
            self.whole(subject, cell, wholes)?;
        }
        let outside = self.world.cells();
        let inside = if cell == outside { None } else { self.world.shifted(cell, offset, 1) };
        match inside.or(self.world.outside.map(|_| outside)) {
            Some(there) if !offset.contains(&INF) => self.elsewhere(subject, cell, there, wholes),
            _ => Ok(nothing(&subject.result.spread())),
        }
    }

    /// The subject in another cell. It is worked out in all of them, unless a `solve` is waiting for it.
    fn elsewhere(&mut self, subject: &Node, cell: usize, there: usize, wholes: &mut Wholes) -> Run<i64> {
        if subject.is_recurrent {
            return self.in_cell(subject, there, None, wholes);
        }
        Ok(self.whole(subject, cell, wholes)?.at(there))
    }
}
