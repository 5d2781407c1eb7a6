//! Comparing a loop's state, the grid and the variables that it assigns, from one round to another.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::frame::Frame;
use super::value::Value;
use super::window::Bounds;
use super::{Engine, Outcome};
use crate::budget::{self, Buffer};
use crate::grid::{Change, Difference, Shadow, Stamp};
use crate::ir::{Type, VariableId};
use crate::kernels::regions;
use crate::plan::LoopPlan;

/// The state as it was when the round began. Catching up costs what the round changed.
pub struct Tracker {
    grid: Option<Shadow>,
    variables: Vec<Tracked>,
    grown: usize,
    view: Option<Box<View>>,
}

/// Where the cells lay, for a loop in which that can change.
struct View {
    frame: Frame,
    bounds: Bounds,
}

enum Tracked {
    Layer(Box<Shadow>),
    /// A list has its own copy too, kept in step through the journal from this stamp on.
    List(Value, Stamp),
    Plain(Value),
}

/// The state at one moment, the grid last.
pub struct Snapshot {
    /// Each with the word of a layer, or the item of a list, where it last differed. That one most likely still does.
    values: Buffer<(Value, usize)>,
    grown: usize,
    view: Option<Box<View>>,
}

impl Snapshot {
    pub fn frame(&self) -> Option<&Frame> {
        self.view.as_ref().map(|view| &view.frame)
    }

    pub fn bounds(&self) -> Option<&Bounds> {
        self.view.as_ref().map(|view| &view.bounds)
    }
}

impl Tracked {
    fn new(value: &Value) -> Self {
        #[expect(clippy::wildcard_enum_match_arm, reason = "a copy serves any value")]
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
            grown: self.total_length(&plan.effects.grown),
            view: self.view(plan),
        }
    }

    fn view(&self, plan: &LoopPlan) -> Option<Box<View>> {
        plan.moves_cells.then(|| Box::new(View { frame: self.world.frame(), bounds: self.world.bounds() }))
    }

    /// Moves what the tracker holds to where a growing grid's cells now lie.
    fn carry_tracker(&self, plan: &LoopPlan, tracker: &mut Tracker, from: &Frame) -> Outcome {
        let now = self.world.frame();
        for (tracked, variable) in tracker.variables.iter_mut().zip(&plan.effects.assigned) {
            match tracked {
                _ if !self.plan.variables[variable.index()].value_type.holds_cells() => {}
                Tracked::Layer(shadow) => **shadow = Shadow::new(&from.carry(shadow.layer(), &now)?),
                Tracked::List(value, _) | Tracked::Plain(value) => {
                    *tracked = Tracked::Plain(self.carried(value.clone(), from)?);
                }
            }
        }
        if let Some(shadow) = &mut tracker.grid {
            *shadow = Shadow::new(&from.carry(shadow.layer(), &now)?);
        }
        Ok(())
    }

    fn total_length(&self, variables: &[VariableId]) -> usize {
        variables.iter().map(|variable| self.variables[variable.index()].length()).sum()
    }

    /// The cells, items and characters that a snapshot may cause to be copied.
    pub(super) fn state_size(&self, plan: &LoopPlan) -> usize {
        64 * self.world.shape.words() + self.total_length(&plan.effects.assigned)
    }

    /// Which cells of the grid changed since the last time, and whether anything else did.
    pub(super) fn catch_up(&self, plan: &LoopPlan, tracker: &mut Tracker) -> Outcome<(Change, bool)> {
        let Some(mut view) = tracker.view.take() else { return self.compare_with(plan, tracker) };
        let bounds = self.world.bounds();
        let is_resized = view.bounds != bounds;
        if is_resized && self.world.window.is_none() {
            // Only a named loop asks which cells changed, and it cannot reshape.
            *tracker = self.tracker(plan);
            return Ok((Change::Listed(Buffer::new()), true));
        }
        if !self.world.is_in(&view.frame) {
            if self.world.window.is_some() {
                self.carry_tracker(plan, tracker, &view.frame)?;
            }
            view.frame = self.world.frame();
        }
        view.bounds = bounds;
        tracker.view = Some(view);
        let outside = self.world.cells.outside;
        let is_outside_changed = tracker.grid.as_ref().is_some_and(|shadow| shadow.layer().outside != outside);
        let (mut change, changed) = self.compare_with(plan, tracker)?;
        if is_outside_changed && plan.counts_changes && self.world.has_slack() {
            let mut words = change.into_words(&self.world.shape)?;
            regions::clip(&self.world.shape, &mut words, &self.world.extent());
            change = Change::Listed(words);
        }
        Ok((change, changed || is_resized || is_outside_changed))
    }

    fn compare_with(&self, plan: &LoopPlan, tracker: &mut Tracker) -> Outcome<(Change, bool)> {
        let (shape, outside) = (&*self.world.shape, self.world.has_outside);
        let grown = self.total_length(&plan.effects.grown);
        let mut changed = std::mem::replace(&mut tracker.grown, grown) != grown;
        for (tracked, variable) in tracker.variables.iter_mut().zip(&plan.effects.assigned) {
            let now = &self.variables[variable.index()];
            match tracked {
                // A loop that starts again may find that `solve` has spoilt the variable since.
                Tracked::Layer(_) if matches!(now, Value::Spoilt(_)) => *tracked = Tracked::new(now),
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
                    budget::spend(now.weight(shape))?;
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
        let values = Buffer::collect(self.state(plan).map(|value| (value, 0)))?;
        Ok(Snapshot { values, grown: self.total_length(&plan.effects.grown), view: self.view(plan) })
    }

    pub(super) fn is_back_at(&self, plan: &LoopPlan, snapshot: &mut Snapshot) -> Outcome<bool> {
        // Numbers are the quickest to compare, and a counter usually settles the question.
        let variables = plan.effects.assigned.iter().map(|variable| &self.variables[variable.index()]);
        let mut pairs = variables.zip(snapshot.values.iter());
        if pairs.any(|pair| matches!(pair, (Value::Number(now), (Value::Number(then), _)) if now != then))
            || snapshot.grown != self.total_length(&plan.effects.grown)
        {
            return Ok(false);
        }
        if let Some(view) = &mut snapshot.view {
            if view.bounds != self.world.bounds() {
                return Ok(false);
            }
            if self.world.window.is_some() && !self.world.is_in(&view.frame) {
                for (value, witness) in snapshot.values.iter_mut() {
                    *value = self.carried(value.clone(), &view.frame)?;
                    *witness = 0;
                }
                view.frame = self.world.frame();
            }
        }
        for (now, (then, witness)) in self.state(plan).zip(snapshot.values.iter_mut()) {
            if self.differs(&now, then, witness)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Looks from the witness onwards first, and moves it to the difference.
    fn differs(&self, now: &Value, then: &Value, witness: &mut usize) -> Outcome<bool> {
        let (shape, outside) = (&*self.world.shape, self.world.has_outside);
        match (now, then) {
            (Value::Layer(now), Value::Layer(then)) => {
                let difference = Difference::new(shape, now, then);
                let found = difference.next_from(*witness).or_else(|| difference.next_from(0));
                *witness = found.map_or(0, |word| word.index);
                Ok(found.is_some() || (outside && now.outside != then.outside))
            }
            _ if now.length() != then.length() => Ok(true),
            (Value::List(now), Value::List(then)) if !Rc::ptr_eq(now, then) => {
                for index in (*witness..now.len()).chain(0..*witness) {
                    let item = now.get(index);
                    budget::spend(item.weight(shape))?;
                    if !item.same(&then.get(index), shape, outside) {
                        *witness = index;
                        return Ok(true);
                    }
                }
                Ok(false)
            }
            _ => Ok(!now.same(then, shape, outside)),
        }
    }

    pub(super) fn fingerprint(&self, plan: &LoopPlan) -> Outcome<u64> {
        let (shape, mut hasher) = (&*self.world.shape, FxHasher::default());
        self.total_length(&plan.effects.grown).hash(&mut hasher);
        for variable in &plan.effects.assigned {
            budget::spend(self.variables[variable.index()].weight(shape))?;
            let is_field = self.plan.variables[variable.index()].value_type.element() == Type::Field;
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
