//! Kept values. One stands until something that its node reads is written, which is all that sharing and hoisting
//! need, and means that nothing is computed before it is asked for.

use std::sync::Arc;

use super::remembered::Remembered;
use super::value::Value;
use crate::grid::Offsets;
use crate::ir::NodeId;
use crate::ir::Slot;
use crate::kernels::cellwise::{Evaluator, Mapping};
use crate::plan::Plan;

pub struct Cache {
    clock: u64,
    /// For each slot, when it was last written.
    written: Vec<u64>,
    entries: Vec<Entry>,
}

#[derive(Default)]
pub struct Entry {
    /// It may be out of date, and then serves to be brought up to date.
    pub value: Option<Value>,
    computed: u64,
    pub evaluator: Option<Box<Evaluator>>,
    pub remembered: Option<Box<Remembered>>,
    /// A built-in neighbourhood, which never changes.
    pub offsets: Option<Offsets>,
    /// What a lookup made of its list, and when.
    mapping: Option<(Arc<Mapping>, u64)>,
}

impl Cache {
    pub fn new(plan: &Plan) -> Self {
        let entries = plan.graph.nodes.iter().map(|_| Entry::default()).collect();
        Self { clock: 0, written: vec![0; Slot::count(plan.variables.len())], entries }
    }

    #[inline]
    pub fn touch(&mut self, slot: Slot) {
        self.clock += 1;
        self.written[slot.0 as usize] = self.clock;
    }

    #[inline]
    pub fn current(&self, id: NodeId, reads: &[Slot]) -> Option<&Value> {
        let entry = &self.entries[id.index()];
        entry.value.as_ref().filter(|_| reads.iter().all(|slot| self.written[slot.0 as usize] <= entry.computed))
    }

    pub fn now(&self) -> u64 {
        self.clock
    }

    #[inline]
    pub fn is_unwritten_since(&self, time: u64, slots: &[Slot]) -> bool {
        slots.iter().all(|slot| self.written[slot.0 as usize] <= time)
    }

    #[inline]
    pub fn entry(&mut self, id: NodeId) -> &mut Entry {
        &mut self.entries[id.index()]
    }

    #[inline]
    pub fn keep(&mut self, id: NodeId, value: &Value) {
        let entry = &mut self.entries[id.index()];
        entry.computed = self.clock;
        if let (Some(Value::Number(old)), &Value::Number(new)) = (&mut entry.value, value) {
            *old = new;
        } else {
            entry.value = Some(value.clone());
        }
    }

    /// `reads` are those of the lookup's list.
    pub fn current_mapping(&self, id: NodeId, reads: &[Slot]) -> Option<Arc<Mapping>> {
        let (mapping, made) = self.entries[id.index()].mapping.as_ref()?;
        reads.iter().all(|slot| self.written[slot.0 as usize] <= *made).then(|| mapping.clone())
    }

    pub fn keep_mapping(&mut self, id: NodeId, mapping: Arc<Mapping>) {
        self.entries[id.index()].mapping = Some((mapping, self.clock));
    }

    /// Drops all that was made for the grid's shape. Evaluators stay, since the next grid may be of the same shape.
    pub fn forget_grid(&mut self, plan: &Plan) {
        self.touch(Slot::SHAPE);
        self.touch(Slot::CONTENTS);
        for (entry, usage) in self.entries.iter_mut().zip(&plan.usage) {
            if usage.reads.contains(&Slot::SHAPE) {
                (entry.value, entry.remembered) = (None, None);
            }
        }
    }
}
