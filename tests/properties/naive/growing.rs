//! The window of a growing grid. The grid is copied whenever the window moves.

use super::arithmetic::INF;
use super::cellwise::Wholes;
use super::machine::Machine;
use super::places::{between, places};
use super::tree::{Operator, Rule};
use super::value::spliced;
use super::world::{Extents, Growth};
use super::{Run, Stop};

impl Machine {
    pub fn start_growing(&mut self) -> Run<()> {
        let world = &mut self.world;
        if !world.can_hold(world.value(world.cells())) {
            return Err(Stop::Fault);
        }
        if world.cells() == 0 {
            return Err(Stop::Unspecified);
        }
        let margin = world.neighborhoods[""].iter().flatten().map(|part| part.abs()).fold(1, i64::max);
        world.growth = Some(Growth { sizes_as_read: world.sizes.clone(), used: world.extents(), margin });
        self.fit_window()
    }

    pub fn fit_window(&mut self) -> Run<()> {
        let Some(mut growth) = self.world.growth.clone() else { return Ok(()) };
        self.spend(self.world.cells() / 4)?;
        let world = &self.world;
        for cell in (0..world.cells()).filter(|&cell| Some(world.values[cell]) != world.outside) {
            for (extent, at) in growth.used.iter_mut().zip(world.coordinates(cell)) {
                *extent = (extent.0.min(at), extent.1.max(at));
            }
        }
        let with_margin =
            |&(low, high): &(i64, i64)| (low.saturating_sub(growth.margin), high.saturating_add(growth.margin));
        let wanted = growth.used.iter().map(with_margin).collect();
        self.world.growth = Some(growth);
        self.move_window(&wanted)
    }

    /// Axes that wrap stay as they are.
    pub fn move_window(&mut self, wanted: &Extents) -> Run<()> {
        let before = self.world.extents();
        let after: Extents =
            (0..before.len()).map(|axis| if self.world.wraps[axis] { before[axis] } else { wanted[axis] }).collect();
        if after != before {
            let sizes = after.iter().map(|&(low, high)| (high.abs_diff(low) as usize).saturating_add(1)).collect();
            self.reshape_axes(sizes, |axis, place| place[axis] + after[axis].0 - before[axis].0)?;
            self.world.origin = after.iter().map(|extent| extent.0).collect();
        }
        Ok(())
    }

    fn grow_over(&mut self, extents: &Extents) -> Run<()> {
        if extents.iter().any(|extent| extent.1 == INF) {
            return Err(Stop::Fault);
        }
        let both = |(one, other): (&(i64, i64), (i64, i64))| (one.0.min(other.0), one.1.max(other.1));
        self.move_window(&extents.iter().zip(self.world.extents()).map(both).collect())
    }

    pub fn grow_over_cell(&mut self, place: &[i64]) -> Run<()> {
        if self.world.growth.is_none() {
            return Ok(());
        }
        self.grow_over(&between(place, place))
    }

    /// Makes room for the rules whose region is just an `at` or a `box`, and gives those regions.
    pub fn grow_over_rules(&mut self, rules: &[Rule]) -> Run<Wholes> {
        let mut reaching = Vec::new();
        for rule in rules {
            if let Operator::Builtin(name) = &rule.region.operator
                && (name == "at" || name == "box")
                && self.world.growth.is_some()
            {
                reaching.push((&*rule.region, name, self.values(&rule.region.operands)?));
            }
        }
        for (_, _, operands) in &reaching {
            for place in places(&spliced(operands), self.world.sizes.len()) {
                self.grow_over_cell(place)?;
            }
        }
        let mut wholes = Wholes::new();
        for (region, name, operands) in reaching {
            wholes.push((region, self.placed(name, &spliced(&operands))?));
        }
        Ok(wholes)
    }
}
