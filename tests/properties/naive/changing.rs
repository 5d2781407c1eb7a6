//! The statements that change cells.

use super::arithmetic::INF;
use super::cellwise::Wholes;
use super::machine::Machine;
use super::tree::{Expression, Rule};
use super::{Run, Stop};

impl Machine {
    pub fn write(&mut self, place: &[Expression], value: &Expression) -> Run<()> {
        let place = self.numbers(place)?;
        self.grow_over_cell(&place)?;
        let cell = self.cell_at(&place)?;
        let value = self.number(value)?;
        self.world.values[cell] = self.writable(value)?;
        self.fit_window()
    }

    fn writable(&self, value: i64) -> Run<i64> {
        self.world.can_hold(value).then_some(value).ok_or(Stop::Fault)
    }

    pub fn step(&mut self, rules: &[Rule]) -> Run<()> {
        let mut wholes = self.grow_over_rules(rules)?;
        if self.world.values.is_empty() {
            for rule in rules {
                [&rule.region, &rule.value]
                    .into_iter()
                    .chain(&rule.condition)
                    .try_for_each(|part| self.in_no_cell(part))?;
            }
        }
        let cells = self.world.cells();
        let values = (0..cells).map(|cell| self.decide(rules, cell, &mut wholes)).collect::<Run<_>>()?;
        if self.world.growth.is_some() {
            self.world.outside = Some(self.decide(rules, cells, &mut wholes)?);
        }
        self.world.values = values;
        self.fit_window()
    }

    fn decide(&mut self, rules: &[Rule], cell: usize, wholes: &mut Wholes) -> Run<i64> {
        for rule in rules {
            let mut judge = |part: &Expression| self.in_cell(part, cell, None, wholes);
            if judge(&rule.region)? != 0 && rule.condition.as_ref().map_or(Ok(1), &mut judge)? != 0 {
                let value = judge(&rule.value)?;
                return self.writable(value);
            }
        }
        Ok(self.world.value(cell))
    }

    pub fn slide(&mut self, moving: &Expression, offset: &Expression, through: &Expression) -> Run<()> {
        let (moving, offset, through) = (self.value(moving)?, self.value(offset)?.parts(), self.value(through)?);
        let wraps = offset.iter().zip(&self.world.wraps).any(|(&part, &wraps)| part != 0 && wraps);
        if wraps || offset.iter().all(|&part| part == 0) || offset.contains(&INF) {
            return Err(Stop::Fault);
        }
        let mut free: Vec<_> =
            (0..self.world.cells()).map(|cell| through.at(cell) != 0 && moving.at(cell) == 0).collect();
        let mut movers = self.members(&moving);
        let lead = |&cell: &usize| {
            self.world.coordinates(cell).iter().zip(&offset).map(|(at, part)| -at * part.signum()).sum::<i64>()
        };
        movers.sort_by_cached_key(lead);
        for mut cell in movers {
            while let Some(ahead) = self.world.shifted(cell, &offset, 1).filter(|&ahead| free[ahead]) {
                self.spend(1)?;
                self.world.values.swap(cell, ahead);
                free.swap(cell, ahead);
                cell = ahead;
            }
        }
        self.fit_window()
    }
}
