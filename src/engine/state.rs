//! Comparing a loop's state, the grid and the variables that it assigns, from one round to another.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::value::Value;
use super::{Engine, Outcome};
use crate::budget::{self, Buffer};
use crate::grid::{Change, Difference, Shadow, Stamp};
use crate::ir::{Item, Type};
use crate::plan::LoopPlan;

/// The state as it was when the round began. Catching up costs what the round changed.
pub struct Tracker {
    grid: Option<Shadow>,
    variables: Vec<Tracked>,
}

enum Tracked {
    Layer(Box<Shadow>),
    /// A list has its own copy too, kept in step through the journal from this stamp on.
    List(Value, Stamp),
    Plain(Value),
}

/// The state at one moment, the grid last.
pub struct Snapshot {
    /// Each with, if it is a layer, the word where it last differed. That one most likely still does.
    values: Buffer<(Value, usize)>,
}

impl Tracked {
    fn new(value: &Value) -> Self {
        match value {
            Value::Layer(layer) => Self::Layer(Box::new(Shadow::new(layer))),
            Value::List(list) => Self::List(value.clone(), list.journal.stamp()),
            _ => Self::Plain(value.clone()),
        }
    }
}

impl Engine<'_> {
    pub(super) fn tracker(&self, plan: &LoopPlan) -> Tracker {
        let variables = plan.effects.assigned.iter().map(|variable| Tracked::new(&self.variables[variable.index()]));
        Tracker {
            grid: plan.effects.changes_grid().then(|| Shadow::new(&self.world.cells)),
            variables: variables.collect(),
        }
    }

    /// What changed in the grid since the last time, and whether any variable changed.
    pub(super) fn catch_up(&self, plan: &LoopPlan, tracker: &mut Tracker) -> Outcome<(Change, bool)> {
        let (shape, outside) = (&*self.world.shape, self.world.has_outside);
        let mut changed = false;
        for (tracked, variable) in tracker.variables.iter_mut().zip(&plan.effects.assigned) {
            let now = &self.variables[variable.index()];
            match tracked {
                Tracked::Layer(shadow) => {
                    changed |= outside && shadow.layer().outside != now.layer().outside;
                    changed |= !shadow.catch_up(shape, now.layer())?.is_empty(shape);
                }
                Tracked::List(copy, stamp) if let Some(edits) = now.list().journal.since(*stamp) => {
                    for edit in edits {
                        let item = now.list().get(edit.index);
                        if edit.index >= copy.list().len() || !copy.list().get(edit.index).same(&item, shape, outside) {
                            copy.list_mut()?.edit(edit.index, item)?;
                            changed = true;
                        }
                    }
                    *stamp = now.list().journal.stamp();
                }
                Tracked::List(before, _) | Tracked::Plain(before) => {
                    changed = changed || !before.same(now, shape, outside);
                    *tracked = Tracked::new(now);
                }
            }
        }
        let change = tracker.grid.as_mut().map(|shadow| shadow.catch_up(shape, &self.world.cells)).transpose()?;
        Ok((change.unwrap_or(Change::Listed(Buffer::new())), changed))
    }

    fn state(&self, plan: &LoopPlan) -> impl Iterator<Item = Value> {
        let variables = plan.effects.assigned.iter().map(|variable| self.variables[variable.index()].clone());
        variables.chain(plan.effects.changes_grid().then(|| self.world.cells.clone().into()))
    }

    pub(super) fn snapshot(&self, plan: &LoopPlan) -> Outcome<Snapshot> {
        Ok(Snapshot { values: Buffer::collect(self.state(plan).map(|value| (value, 0)))? })
    }

    pub(super) fn is_back_at(&self, plan: &LoopPlan, snapshot: &mut Snapshot) -> bool {
        let (shape, outside) = (&*self.world.shape, self.world.has_outside);
        let counted =
            plan.effects.assigned.iter().map(|variable| &self.variables[variable.index()]).zip(snapshot.values.iter());
        if counted.into_iter().any(|pair| matches!(pair, (Value::Number(now), (Value::Number(then), _)) if now != then))
        {
            return false;
        }
        self.state(plan).zip(snapshot.values.iter_mut()).all(|(now, (then, witness))| {
            let (Value::Layer(now), Value::Layer(then)) = (&now, &*then) else { return now.same(then, shape, outside) };
            let difference = Difference::new(shape, now, then);
            let found = difference.next_from(*witness).or_else(|| difference.next_from(0));
            *witness = found.map_or(0, |word| word.index);
            found.is_none() && (!outside || now.outside == then.outside)
        })
    }

    pub(super) fn fingerprint(&self, plan: &LoopPlan) -> Outcome<u64> {
        let (shape, mut hasher) = (&*self.world.shape, FxHasher::default());
        for variable in &plan.effects.assigned {
            let is_field =
                matches!(self.plan.variables[variable.index()].value_type, Type::Field | Type::List(Item::Field));
            self.variables[variable.index()].fingerprint(shape, is_field, &mut hasher);
        }
        if plan.effects.changes_grid() {
            budget::visit(shape.cells())?;
            match self.world.cells.planes() {
                [] => Value::from(self.world.cells.clone()).fingerprint(shape, true, &mut hasher),
                planes => planes.iter().for_each(|plane| plane.bits().hash(&mut hasher)),
            }
        }
        Ok(hasher.finish())
    }
}
