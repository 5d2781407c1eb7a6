//! Writing a rule's few cells in place.

use std::rc::Rc;

use smallvec::SmallVec;

use super::tallies::unless_fault;
use super::value::Value;
use super::{Engine, Outcome};
use crate::grid::{Body, Layer};
use crate::ir::{NodeId, Operator, Slot, VariableId};
use crate::kernels::choice::Fact;
use crate::kernels::overwrite::{Edit, overwrite};
use crate::kernels::{choice, regions};
use crate::plan::{Operation, Overwrite};

type Edits = SmallVec<[Edit; 4]>;

impl Engine<'_> {
    /// Writes the variable, or without one the grid. False, with nothing changed, where the general way must do it: it
    /// alone can tell whether a fault is met.
    pub(super) fn overwrite(&mut self, id: NodeId, variable: Option<VariableId>) -> Outcome<bool> {
        let Some(rule) = self.plan.patterns.overwrites.get(&id) else { return Ok(false) };
        if variable.is_none() && unless_fault(self.drain(id, rule))? == Some(true) {
            return Ok(true);
        }
        let mut edits = Edits::new();
        if unless_fault(self.prepare_overwrite(id, rule, &mut edits))? != Some(true) {
            return Ok(false);
        }
        if variable.is_none()
            && self.legend().closed
            && !matches!(*edits, [Edit::Set(set)] if self.legend().allows(set))
        {
            return Ok(false);
        }
        let target: &mut Layer = match variable {
            Some(variable) => self.variables[variable.index()].layer_mut(),
            None => &mut self.world.cells,
        };
        if !overwrite(&self.world.shape, target, &mut self.cache.remembered(id).written, &edits)? {
            return Ok(false);
        }
        self.cache.touch(variable.map_or(Slot::CONTENTS, Slot::of));
        choice::note("in place");
        Ok(true)
    }

    /// For a rule that gives a flood of the grid's one stored kind the other value.
    #[inline]
    fn drain(&mut self, id: NodeId, rule: &Overwrite) -> Outcome<bool> {
        let plan = self.plan;
        let (&Operator::Flood { region, seeds, links }, &[Operation::Set(number)]) =
            (&plan.graph[rule.region].operator, &*rule.operations)
        else {
            return Ok(false);
        };
        let Operator::Kind(kind) = plan.graph[region].operator else { return Ok(false) };
        let Some(Value::Links(links)) = self.cache.current(links, &plan.usage[links.index()].reads) else {
            return Ok(false);
        };
        let reaches_outside = self.world.has_outside && self.legend().kinds[kind].holds(self.world.cells.outside);
        if !links.holds(Fact::FourNeighbors) || !plan.is_stored_region(region) || reaches_outside || self.is_watched() {
            return Ok(false);
        }
        let number = self.number(number)?;
        let seeds = self.layer(seeds)?;
        let Body::Words(seeds) = &seeds.body else { return Ok(false) };
        let plane = match &mut self.world.cells.body {
            Body::Plane(plane) if number == 0 => plane,
            Body::Coded(coded) if coded.palette.code(number) == Some(0) => &mut Rc::make_mut(coded).planes[0],
            Body::Plane(_) | Body::Words(_) | Body::Coded(_) | Body::Array(_) | Body::Spots(_) => return Ok(false),
        };
        // The general way warns of a flood with no start.
        let is_done =
            !seeds.is_empty() && self.cache.remembered(id).drain.run(plane, self.world.shape.stride(), seeds)?;
        self.cache.touch(Slot::CONTENTS);
        Ok(is_done)
    }

    /// Lists the cells to write, and the edits. False if the region is dense, or reaches outside.
    fn prepare_overwrite(&mut self, id: NodeId, rule: &Overwrite, edits: &mut Edits) -> Outcome<bool> {
        if let Some(area) = &rule.area {
            let Some(extent) = &self.area_extent(area)? else { return Ok(false) };
            regions::list_words(&self.world.shape, extent, &mut self.cache.remembered(id).written)?;
        } else {
            let Layer { body: Body::Words(words), outside: 0 } = &self.layer(rule.region)? else { return Ok(false) };
            let written = &mut self.cache.remembered(id).written;
            written.clear();
            written.extend(words.iter().copied())?;
        }
        for &operation in &rule.operations {
            edits.push(match operation {
                Operation::Set(number) => Edit::Set(self.number(number)?),
                Operation::Before(operator, right) => Edit::Before(operator, self.number(right)?),
                Operation::After(left, operator) => Edit::After(self.number(left)?, operator),
            });
        }
        Ok(true)
    }
}
