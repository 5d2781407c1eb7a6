//! Writing a rule's few cells in place.

use smallvec::SmallVec;

use super::tallies::unless_fault;
use super::{Engine, Outcome};
use crate::grid::{Body, Layer};
use crate::ir::{NodeId, Operator, Slot, VariableId};
use crate::kernels::overwrite::{Edit, overwrite};
use crate::kernels::{choice, regions};
use crate::plan::{Operation, Overwrite};

type Edits = SmallVec<[Edit; 4]>;

impl Engine<'_> {
    /// Writes the variable, or without one the grid. False, with nothing changed, where the general way must do it: it
    /// alone can tell whether a fault is met.
    pub(super) fn overwrite(&mut self, id: NodeId, variable: Option<VariableId>) -> Outcome<bool> {
        let Some(rule) = self.plan.patterns.overwrites.get(&id) else { return Ok(false) };
        let Some(edits) = unless_fault(self.prepare_overwrite(id, rule))?.flatten() else { return Ok(false) };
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

    /// Lists the cells to write. `None` if the region is dense, or reaches outside.
    fn prepare_overwrite(&mut self, id: NodeId, rule: &Overwrite) -> Outcome<Option<Edits>> {
        if let Operator::Box { .. } = self.plan.graph[rule.region].operator {
            let extent = self.box_extent(rule.region)?;
            regions::list_words(&self.world.shape, &extent, &mut self.cache.remembered(id).written)?;
        } else {
            let Layer { body: Body::Words(words), outside: 0 } = self.layer(rule.region)? else { return Ok(None) };
            let written = &mut self.cache.remembered(id).written;
            written.clear();
            written.extend_from_slice(&words)?;
        }
        let mut edits = Edits::new();
        for &operation in &rule.operations {
            edits.push(match operation {
                Operation::Set(number) => Edit::Set(self.number(number)?),
                Operation::Before(operator, right) => Edit::Before(operator, self.number(right)?),
                Operation::After(left, operator) => Edit::After(self.number(left)?, operator),
            });
        }
        Ok(Some(edits))
    }
}
