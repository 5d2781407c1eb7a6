//! Running `explore`.

mod encoding;
mod explorer;
mod report;
mod survey;

use std::rc::Rc;

pub use self::explorer::Explorer;
pub use self::survey::{Stop, Survey};
use super::value::Value;
use super::{Engine, Outcome, placed};
use crate::budget::{self, Exhausted};
use crate::diagnostics::Fault;
use crate::ir::{Exploration, Finding, NodeId, Slot};
use crate::kernels::choice;
use crate::kernels::states::Keeping;
use crate::number::INF;
use crate::plan::explorations;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn explore(&mut self, id: NodeId, exploration: &Exploration) -> Outcome<Value> {
        let span = self.plan.graph[id].span;
        let keeping = explorations::keeping(exploration);
        let (mut explorer, outcome) = self.search_states(id, exploration, keeping)?;
        choice::note(explorations::method_name(explorer.frontier.method()));
        let Err(error) = outcome else {
            return Ok(Value::Findings(Rc::new(explorer.findings(&exploration.wanted, &self.world)?)));
        };
        let mut error = placed(error, span);
        if explorer.frontier.taken() == 0 {
            return Err(error);
        }
        if error.is_limit() {
            self.note_spread(&mut error, exploration, &explorer);
        } else if error.is_fault() {
            let mut has_way = keeping >= Keeping::Makers;
            // The moves were not kept, but a search can change nothing, so it will meet the same fault again.
            if !has_way
                && self.explorers.is_empty()
                && let Ok((again, Err(same))) = self.search_states(id, exploration, Keeping::Makers)
                && same.is_fault()
            {
                explorer = again;
                has_way = true;
            }
            self.note_state(&mut error, exploration, &explorer, has_way);
        }
        Err(error)
    }

    /// Whatever happens, the grid is as it was afterwards.
    fn search_states(
        &mut self,
        id: NodeId,
        exploration: &Exploration,
        keeping: Keeping,
    ) -> Outcome<(Explorer, Outcome)> {
        let mut explorer = Explorer::new(self.plan, exploration, keeping, &self.world)?;
        let lanes = &self.cache.remembered(id).lanes;
        if !lanes.is_empty() {
            explorer.frontier.start_with(lanes)?;
        }
        self.explorers.push(explorer);
        let grid = exploration.holds_grid.then(|| self.world.cells.clone());
        let undo = std::mem::take(&mut self.world.undo);
        // A trace shows what a search found, and not each statement that it runs on the way.
        let observer = self.observer.take();
        let outcome = self.block(&exploration.start).and_then(|_| self.expand_states(id, exploration));
        self.explorer().frontier.stop();
        self.observer = observer;
        self.world.undo = undo;
        if let Some(grid) = grid {
            self.world.cells = grid;
            self.cache.touch(Slot::CONTENTS);
        }
        self.settings
            .progress
            .as_ref()
            .filter(|_| self.explorers.len() == 1)
            .inspect(|progress| progress.take_states(0, 0));
        let explorer = self.explorers.pop().expect("it was pushed above");
        self.cache.remembered(id).lanes = explorer.frontier.lanes().unwrap_or_default().to_vec();
        Ok((explorer, outcome))
    }

    fn expand_states(&mut self, id: NodeId, exploration: &Exploration) -> Outcome {
        if let Some(routine) = self.search_routine(id, exploration) {
            return self.run_routine(&routine, None).map(drop);
        }
        while self.take_state(exploration, self.plan.graph[id].span)? {
            let explorer = self.explorers.last().expect("a search is running");
            let cost = explorer.frontier.cost() as i64;
            let mut scalars = Vec::new();
            for (&variable, column) in exploration.state.iter().zip(&explorer.columns) {
                if let Some(width) = column.value_type.width() {
                    scalars.push((variable, Value::from_parts(&explorer.state[column.first..][..width])));
                }
            }
            scalars.into_iter().for_each(|(variable, value)| self.set(variable, value));
            self.set(exploration.cost, Value::Number(cost));
            if exploration.goal.map_or(Ok(false), |goal| self.truth(goal))? {
                if !self.explorer().reach_goal()? {
                    break;
                }
            } else {
                self.block(&exploration.body)?;
            }
        }
        Ok(())
    }

    /// The innermost search.
    #[inline]
    pub(super) fn explorer(&mut self) -> &mut Explorer {
        self.explorers.last_mut().expect("the checker allows `go` only in a search")
    }

    /// Takes the next state, if there is one. It sets the grid, and those of its variables that are not a few numbers.
    #[inline(always)]
    pub(super) fn take_state(&mut self, exploration: &Exploration, span: Span) -> Outcome<bool> {
        if self.explorer().frontier.is_tray_empty() && !self.refill_tray()? {
            return Ok(false);
        }
        let explorer = self.explorer();
        explorer.frontier.take(&mut explorer.state);
        if explorer.frontier.cost() >= INF as u64 {
            return Err(Fault::TotalOverflow("the cost of a state").at(span));
        }
        if explorer.has_tables {
            self.load_tabled(exploration)?;
        }
        if self.settings.max_rounds.is_some() {
            self.count_round()?;
        }
        Ok(true)
    }

    fn refill_tray(&mut self) -> Result<bool, Exhausted> {
        let outermost = &self.explorers[0].frontier;
        self.settings.progress.as_ref().inspect(|progress| progress.take_states(outermost.taken(), outermost.cost()));
        let explorer = self.explorer();
        budget::spend(16 * explorer.frontier.tray.ready)?;
        explorer.frontier.refill(explorer.dearest)
    }

    fn load_tabled(&mut self, exploration: &Exploration) -> Outcome {
        for (place, &variable) in exploration.state.iter().enumerate() {
            let explorer = self.explorers.last_mut().expect("a search is running");
            let column = &mut explorer.columns[place];
            let number = Some(explorer.state[column.first]);
            if column.value_type.width().is_none() && std::mem::replace(&mut column.loaded, number) != number {
                let value = explorer.value(place, &explorer.state, &self.world)?;
                self.set(variable, value);
            }
        }
        let explorer = self.explorers.last().expect("a search is running");
        if let (Some(grids), Some(&number)) = (&explorer.grids, explorer.state.last()) {
            encoding::restore_grid(&mut self.world, grids.get(number as u64))?;
            self.cache.touch(Slot::CONTENTS);
        }
        Ok(())
    }

    pub(super) fn go(&mut self, cost: NodeId, values: &[NodeId], span: Span) -> Outcome {
        let price = self.number(cost)?;
        if price == INF {
            return Ok(());
        }
        refuse_negative_price(price, span)?;
        let mut state = Vec::new();
        for (place, &id) in values.iter().enumerate() {
            let value = self.value(id)?;
            match self.plan.graph[id].value_type.width() {
                Some(_) => state.extend_from_slice(value.parts()),
                None => state.push(self.number_in_state(place, &value)?),
            }
        }
        if self.explorer().grids.is_some() {
            state.push(self.number_of_grid()?);
        }
        Ok(self.explorer().frontier.offer(&state, price as u64)?)
    }

    pub(super) fn number_in_state(&mut self, variable: usize, value: &Value) -> Result<i64, Exhausted> {
        self.explorers.last_mut().expect("a search is running").number_of(variable, value, &self.world)
    }

    pub(super) fn number_of_grid(&mut self) -> Result<i64, Exhausted> {
        self.explorers.last_mut().expect("a search is running").number_of_grid(&self.world)
    }
}

pub fn refuse_negative_price(price: i64, span: Span) -> Outcome {
    if price < 0 { Err(Fault::NegativeCost { what: "cost", value: price }.at(span)) } else { Ok(()) }
}

impl Value {
    /// A member of what a search found.
    pub(super) fn finding(&self, finding: Finding) -> Self {
        let Self::Findings(findings) = self else { unreachable!("only a search has these members") };
        match finding {
            Finding::Found => (findings.cost != INF).into(),
            Finding::Cost => findings.cost.into(),
            Finding::List(wanted) => {
                let found = findings.lists.iter().find(|(list, _)| *list == wanted);
                found.expect("a search keeps each list that the program mentions").1.clone()
            }
        }
    }
}
