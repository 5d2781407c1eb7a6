//! Binding the lookups that differ from cell to cell. What they look into is evaluated whole.

use std::sync::Arc;

use super::binding::{Binding, Context};
use super::{Engine, Outcome};
use crate::budget::{self, Buffer};
use crate::ir::{NodeId, Operator, Type};
use crate::kernels::cellwise::{Aim, Mapping, TermId};
use crate::number::INF;

/// What a field or a region holds where there is nothing to find.
pub fn nothing(value_type: Type) -> i64 {
    if matches!(value_type, Type::Region | Type::Truth) { 0 } else { INF }
}

impl Engine<'_> {
    /// For a `Lookup` or a `FindEach`.
    pub(super) fn bind_mapped(
        &mut self,
        binding: &mut Binding,
        id: NodeId,
        [list, key]: [NodeId; 2],
        context: Context,
    ) -> Outcome<TermId> {
        let mapping = self.mapping(id, list)?;
        let key = self.bind(binding, key, context)?;
        Ok(binding.at(id).mapped(mapping, key, nothing(self.plan.graph[id].value_type)))
    }

    /// For a `Gather` or a `PeekBy`.
    pub(super) fn bind_gathered(
        &mut self,
        binding: &mut Binding,
        id: NodeId,
        operand: NodeId,
        numbers: &[NodeId],
        context: Context,
    ) -> Outcome<TermId> {
        let layer = self.layer(operand)?;
        let numbers = numbers.iter().map(|&number| self.bind(binding, number, context)).collect::<Outcome<_>>()?;
        let aim = self.aim(id, layer.outside);
        Ok(binding.at(id).gathered(layer, aim, numbers))
    }

    /// In a loop it is made once for as long as the list stays, so a small region costs its cells and not the list.
    pub(super) fn mapping(&mut self, id: NodeId, list: NodeId) -> Outcome<Arc<Mapping>> {
        let plan = self.plan;
        if let Some(mapping) = self.cache.current_mapping(id, &plan.usage[list.index()].reads) {
            return Ok(mapping);
        }
        let list = self.value(list)?;
        budget::spend(list.length())?;
        let items = Buffer::collect(list.list().iter().map(|item| item.number()))?;
        let mapping = Arc::new(match matches!(plan.graph[id].operator, Operator::FindEach { .. }) {
            true => Mapping::positions(&items)?,
            false => Mapping::items(items),
        });
        if plan.usage[id.index()].repeats {
            self.cache.keep_mapping(id, mapping.clone());
        }
        Ok(mapping)
    }

    /// For a `Gather` or a `PeekBy` whose operand has this outside value.
    pub(super) fn aim(&self, id: NodeId, outside: i64) -> Aim {
        let node = &self.plan.graph[id];
        let beyond = self.world.has_outside.then_some(outside);
        if let Operator::Gather { .. } = node.operator {
            return Aim::Coordinates { first: self.world.frame().origin, beyond };
        }
        let nothing = nothing(node.value_type);
        Aim::Offset { nothing, beyond: beyond.unwrap_or(nothing) }
    }
}
