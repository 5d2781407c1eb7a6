//! The `grid` statement.

use super::machine::Machine;
use super::tree::{Expression, Grid};
use super::value::Value;
use super::world::{World, cell_at, coordinates};
use super::{Run, Stop};

impl Machine {
    pub fn grid(&mut self, grid: &Grid) -> Run<()> {
        let sizes = grid.sizes.iter().map(|size| size.as_ref().map(|size| self.count(size)).transpose());
        let sizes = sizes.collect::<Run<Vec<_>>>()?;
        self.world = World {
            origin: vec![0; sizes.len()],
            wraps: vec![false; sizes.len()],
            format: grid.format,
            closed_legend: grid.closed.then(|| grid.legend.clone()),
            ..World::default()
        };
        match &grid.filled {
            None => (self.world.sizes, self.world.values) = self.input.grid(grid, &sizes)?,
            Some(filling) => self.fill(sizes.into_iter().flatten().collect(), filling)?,
        }
        let orthogonal = self.world.built_in_offsets("orthogonal");
        self.world.neighborhoods.insert(String::new(), orthogonal);
        if let Some(outside) = &grid.outside {
            let outside = self.number(outside)?;
            if let Some(padding) = &grid.padding {
                let padding = self.count(padding)?;
                self.pad(padding, outside)?;
            }
            self.world.outside = Some(outside);
        }
        for axis in self.numbers(&grid.wrap)? {
            *self.world.wraps.get_mut(axis as usize).ok_or(Stop::Fault)? = true;
        }
        for (name, neighborhood) in &grid.neighborhoods {
            let offsets = self.offsets(neighborhood)?;
            self.world.neighborhoods.insert(name.clone(), offsets);
        }
        if grid.is_growing {
            self.start_growing()?;
        }
        Ok(())
    }

    fn fill(&mut self, sizes: Vec<usize>, filling: &Expression) -> Run<()> {
        let cells = self.spend_on_cells(&sizes)?;
        let values = match self.value(filling)? {
            Value::Plain(value) => vec![value; cells],
            list => list.items().iter().map(|item| item.at(0)).collect(),
        };
        if values.len() != cells || !values.iter().all(|&value| self.world.can_hold(value)) {
            return Err(Stop::Fault);
        }
        (self.world.sizes, self.world.values) = (sizes, values);
        Ok(())
    }

    fn pad(&mut self, padding: usize, outside: i64) -> Run<()> {
        if !self.world.can_hold(outside) {
            return Err(if padding == 0 { Stop::Unspecified } else { Stop::Fault });
        }
        let sizes: Vec<_> = self.world.sizes.iter().map(|size| size.saturating_add(2 * padding)).collect();
        let cells = self.spend_on_cells(&sizes)?;
        let value = |cell| {
            let before: Vec<_> = coordinates(&sizes, cell).iter().map(|at| at - padding as i64).collect();
            cell_at(&self.world.sizes, &before).map_or(outside, |cell| self.world.values[cell])
        };
        self.world.values = (0..cells).map(value).collect();
        self.world.sizes = sizes;
        Ok(())
    }
}
