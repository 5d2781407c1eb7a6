//! One round of a step on a growing grid, which also decides the outside and may write beyond the window.

use smallvec::SmallVec;

use super::binding::Context;
use super::window::{Pace, include};
use super::{Engine, Outcome};
use crate::budget::{self, Buffer};
use crate::diagnostics::Fault;
use crate::grid::{Layer, Word};
use crate::ir::{NodeId, Operator};
use crate::kernels::regions;
use crate::number::INF;
use crate::plan::Growth;

/// An `at` or a `box` with the coordinates of one point after another's.
type Place = (NodeId, Buffer<i64>);

impl Engine<'_> {
    pub(super) fn write_growing(&mut self, id: NodeId, growth: &Growth) -> Outcome {
        let places = self.places(id, growth)?;
        if !places.is_empty() {
            self.grow_over(&places)?;
            if self.plan.usage[id.index()].sees_slack {
                self.drop_slack()?;
            }
        }
        let mut binding = self.binding();
        for place in &places {
            let term = binding.expression.input(self.region_of(place)?);
            binding.places.push((place.0, term));
        }
        let root = self.bind_root(&mut binding, id, Context::default())?;
        let outside = binding.expression.outside(root);
        let is_writable = outside != INF && self.legend().allows(outside);
        let unchanged = self.bind_value(&mut binding);
        let root = if is_writable {
            self.confined(&mut binding, root, Some(unchanged))?
        } else {
            // A fault in a cell is the easier to understand, so the window gets its turn first.
            let window = self.bind_window(&mut binding)?;
            window.map_or(root, |window| binding.expression.choose(window, root, unchanged))
        };
        let before = (outside == self.world.cells.outside).then(|| self.world.cells.version());
        self.write_bound(id, binding, root)?;
        if !is_writable {
            return Err(Fault::UnwritableOutside.at(self.plan.graph[id].span));
        }
        self.world.cells.outside = outside;
        self.follow_changes(before.as_ref())
    }

    /// Works out the coordinates of the rules that may write anywhere.
    fn places(&mut self, mut rules: NodeId, growth: &Growth) -> Outcome<SmallVec<[Place; 2]>> {
        let graph = &self.plan.graph;
        let mut places = SmallVec::new();
        while !growth.places.is_empty()
            && let Operator::If { condition, otherwise, .. } = graph[rules].operator
        {
            let head = if let Operator::And { left, .. } = graph[condition].operator { left } else { condition };
            rules = otherwise;
            if !growth.places.contains(&head) {
                continue;
            }
            let mut coordinates = Buffer::new();
            for operand in graph[head].operator.operands() {
                let value = self.value(operand)?;
                if matches!(graph[head].operator, Operator::AtPoints(_)) {
                    value.list().flat_numbers().try_for_each(|number| coordinates.push(number))?;
                } else {
                    coordinates.push(value.number())?;
                }
            }
            budget::spend(coordinates.len())?;
            if coordinates.contains(&INF) {
                return Err(Fault::BadAmount { what: "a coordinate", value: INF, least: None }.at(graph[head].span));
            }
            places.push((head, coordinates));
        }
        Ok(places)
    }

    fn grow_over(&mut self, places: &[Place]) -> Outcome {
        let shape = &*self.world.shape;
        let mut bounds = self.world.bounds();
        for point in places.iter().flat_map(|(_, coordinates)| coordinates.chunks_exact(shape.dimensions())) {
            include(&mut bounds, point, shape);
        }
        self.move_window(bounds, Pace::Sparse)
    }

    fn region_of(&self, (id, coordinates): &Place) -> Outcome<Layer> {
        let node = &self.plan.graph[*id];
        let shape = &*self.world.shape;
        if let Operator::Box { .. } = node.operator {
            let (one, other) = coordinates.split_at(shape.dimensions());
            return Ok(regions::filled_box(shape, &self.world.extent_between(one, other))?);
        }
        let mut words = Buffer::new();
        for point in coordinates.chunks_exact(shape.dimensions()) {
            let cell = self.world.cell(point, node.span)?;
            words.push(Word::of(shape, cell))?;
        }
        Ok(Layer::sparse(words))
    }
}
