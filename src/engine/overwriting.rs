//! Writing a rule's few cells in place.

use smallvec::SmallVec;

use super::tallies::unless_fault;
use super::{Engine, Outcome};
use crate::grid::{Body, Layer};
use crate::ir::{NodeId, Slot, VariableId};
use crate::kernels::overwrite::{Edit, overwrite};
use crate::kernels::{choice, regions};
use crate::plan::{Operation, Overwrite};

type Edits = SmallVec<[Edit; 4]>;

impl Engine<'_> {
    /// Writes the variable, or without one the grid. False, with nothing changed, where the general way must do it: it
    /// alone can tell whether a fault is met.
    pub(super) fn overwrite(&mut self, id: NodeId, variable: Option<VariableId>) -> Outcome<bool> {
        let Some(rule) = self.plan.patterns.overwrites.get(&id) else { return Ok(false) };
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
