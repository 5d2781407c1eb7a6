//! Changing variables, whole or in part, in place where nothing else holds them.

use smallvec::SmallVec;

use super::builders::place;
use super::texts::extend_text;
use super::value::Value;
use super::{Engine, Outcome};
use crate::grid::{Cell, Shape};
use crate::ir::{Access, NodeId, Operator, Slot, VariableId};
use crate::plan::is_fused;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn assign(&mut self, variable: VariableId, id: NodeId, span: Span) -> Outcome {
        if matches!(self.plan.graph[id].operator, Operator::Append(_)) {
            return self.set_item(variable, &[], id, span);
        }
        let node = &self.plan.graph[id];
        if let Operator::Take { list, count } = node.operator
            && self.plan.optimized
            && self.plan.graph[list].operator == Operator::Variable(variable)
            && matches!(&self.variables[variable.index()], Value::List(list) if list.numbers().is_some())
        {
            let count = self.count(count, node.span)?;
            self.cache.touch(Slot::of(variable));
            self.variables[variable.index()].list_mut()?.truncate(count);
            return Ok(());
        }
        if self.plan.optimized && is_fused(self.plan, id) && matches!(self.variables[variable.index()], Value::Layer(_))
        {
            return self.measured("map", span, |engine| engine.assign_cellwise(variable, id));
        }
        self.value(id).map(|value| self.set(variable, value))
    }

    pub(super) fn set_item(&mut self, variable: VariableId, path: &[Access], value: NodeId, span: Span) -> Outcome {
        let mut indices = SmallVec::<[i64; 4]>::new();
        let mut cell = None;
        for access in path {
            match access {
                Access::Index(index) => indices.push(self.number(*index)?),
                Access::Cell(coordinates) => {
                    let coordinates = self.numbers(coordinates)?;
                    cell = Some(self.world.cell(&coordinates, span)?);
                }
            }
        }
        let graph = &self.plan.graph;
        let Operator::Append(parts) = &graph[value].operator else {
            let value = self.value(value)?;
            return self.store(variable, &indices, cell, value, span);
        };
        // A part may read the variable, so all are evaluated before it changes.
        let values = self.values(parts)?;
        self.cache.touch(Slot::of(variable));
        change(&mut self.variables[variable.index()], &indices, span, &mut |target| {
            for (&part, value) in parts.iter().zip(&values) {
                if let Value::Text(_) = target {
                    extend_text(target.text_mut()?, value, graph[part].value_type, &[' '])?;
                } else {
                    target.list_mut()?.append(value.list())?;
                }
            }
            Ok(())
        })
    }

    /// Sets an item within items, or a cell of one.
    pub(super) fn store(
        &mut self,
        variable: VariableId,
        indices: &[i64],
        cell: Option<Cell>,
        value: Value,
        span: Span,
    ) -> Outcome {
        if let Value::Spoilt(_) = self.variables[variable.index()] {
            self.variable(variable, span)?;
        }
        self.cache.touch(Slot::of(variable));
        let shape: &Shape = &self.world.shape;
        change(&mut self.variables[variable.index()], indices, span, &mut |target| {
            match (cell, target) {
                (Some(cell), Value::Layer(layer)) => layer.set(shape, cell, value.number())?,
                (_, target) => *target = value.clone(),
            }
            Ok(())
        })
    }
}

/// Lends what lies at the end of some indices to `work`.
pub fn change(whole: &mut Value, indices: &[i64], span: Span, work: &mut dyn FnMut(&mut Value) -> Outcome) -> Outcome {
    let Some((&index, inner)) = indices.split_first() else { return work(whole) };
    let place = place(index, whole.length(), span)?;
    let Value::Point(parts) = whole else {
        return whole.list_mut()?.change_item(place, |item| change(item, inner, span, work));
    };
    let mut part = Value::Number(parts[place]);
    work(&mut part)?;
    parts[place] = part.number();
    Ok(())
}
