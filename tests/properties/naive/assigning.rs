//! Giving values to variables and to pieces of them.

use std::rc::Rc;

use super::machine::Machine;
use super::solving::SPOILT;
use super::tree::{Change, Index, Names};
use super::value::Value;
use super::{Run, Stop};

impl Machine {
    pub fn bind(&mut self, names: &Names, value: Value) -> Run<()> {
        if let [only] = names.slots[..] {
            self.variables[only] = value;
            return Ok(());
        }
        let mut parts = value.items();
        if names.last_is_point {
            let rest = parts.split_off(names.slots.len() - 1);
            parts.push(Value::List(rest));
        }
        if parts.len() != names.slots.len() {
            return Err(Stop::Fault);
        }
        for (&slot, part) in names.slots.iter().zip(parts) {
            self.variables[slot] = part;
        }
        Ok(())
    }

    /// What the change makes of `whole`. No variable is assigned yet, so that several changes can be made at once.
    pub fn changed(&mut self, change: &Change, whole: Value) -> Run<Value> {
        self.changed_within(change, &change.indices, whole)
    }

    fn changed_within(&mut self, change: &Change, indices: &[Index], whole: Value) -> Run<Value> {
        match (indices.split_first(), whole) {
            (None, Value::Cells(cells)) if change.former_slot.is_some() && cells.contains(&SPOILT) => Err(Stop::Fault),
            (None, former) => {
                if let Some(slot) = change.former_slot {
                    self.variables[slot] = former;
                }
                self.value_as(&change.target_type, &change.value)
            }
            (Some((Index::Item(index), rest)), Value::List(mut items)) => {
                self.spend(items.len() / 16)?;
                let item = items.get_mut(self.number(index)? as usize).ok_or(Stop::Fault)?;
                *item = self.changed_within(change, rest, item.clone())?;
                Ok(Value::List(items))
            }
            (Some((Index::Cell(_), _)), Value::Cells(cells)) if cells.contains(&SPOILT) => Err(Stop::Unspecified),
            (Some((Index::Cell(place), rest)), Value::Cells(mut cells)) => {
                self.spend(cells.len() / 16)?;
                let place = self.numbers(place)?;
                let cell = self.cell_at(&place)?;
                Rc::make_mut(&mut cells)[cell] = self.changed_within(change, rest, Value::Plain(cells[cell]))?.at(0);
                Ok(Value::Cells(cells))
            }
            (_, other) => unreachable!("{other:?} has no such piece"),
        }
    }
}
