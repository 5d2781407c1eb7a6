//! Statements that move the grid's cells about, and with them those of every stored field and region.

use std::rc::Rc;

use super::machine::Machine;
use super::tree::{Expression, Reshaping};
use super::value::Value;
use super::world::{cell_at, coordinates};
use super::{Run, Stop};

impl Machine {
    pub fn reshape(&mut self, reshaping: &Reshaping) -> Run<()> {
        let before = self.world.sizes.clone();
        let last = before.len() - 1;
        match reshaping {
            Reshaping::Tile(counts) => {
                let (sizes, _) = self.multiplied(counts)?;
                self.reshape_axes(sizes, |axis, place| place[axis] % before[axis] as i64)
            }
            Reshaping::Stretch(counts) => {
                let (sizes, counts) = self.multiplied(counts)?;
                self.reshape_axes(sizes, |axis, place| place[axis] / counts[axis] as i64)
            }
            Reshaping::Flip(axes) => {
                let mut axes = self.numbers(axes)?;
                axes.sort();
                axes.dedup();
                axes.into_iter().try_for_each(|axis| self.flip(axis as usize))
            }
            Reshaping::Transpose => self.transpose(),
            Reshaping::RotateRight => self.transpose().and_then(|()| self.flip(last)),
            Reshaping::RotateLeft => self.transpose().and_then(|()| self.flip(last - 1)),
        }
    }

    /// The sizes multiplied by the counts, and the counts.
    fn multiplied(&mut self, counts: &[Expression]) -> Run<(Vec<usize>, Vec<usize>)> {
        let counts = counts.iter().map(|count| self.count(count)).collect::<Run<Vec<_>>>()?;
        if counts.contains(&0) {
            return Err(Stop::Fault);
        }
        Ok((self.world.sizes.iter().zip(&counts).map(|(size, &count)| size.saturating_mul(count)).collect(), counts))
    }

    fn flip(&mut self, flipped: usize) -> Run<()> {
        let end = *self.world.sizes.get(flipped).ok_or(Stop::Fault)? as i64 - 1;
        let sizes = self.world.sizes.clone();
        self.reshape_axes(sizes, |axis, place| if axis == flipped { end - place[axis] } else { place[axis] })
    }

    fn transpose(&mut self) -> Run<()> {
        let dimensions = self.world.sizes.len();
        let mut axes: Vec<_> = (0..dimensions).collect();
        axes.swap(dimensions - 2, dimensions - 1);
        let sizes = axes.iter().map(|&axis| self.world.sizes[axis]).collect();
        self.reshape_axes(sizes, |axis, place| place[axes[axis]])
    }

    /// Gives the grid new sizes. `source` tells where along an axis a new cell's value comes from, perhaps the outside.
    pub fn reshape_axes(&mut self, sizes: Vec<usize>, source: impl Fn(usize, &[i64]) -> i64) -> Run<()> {
        let cells = self.spend_on_cells(&sizes)?;
        let outside = self.world.cells();
        let original = |cell| {
            let place = coordinates(&sizes, cell);
            let before: Vec<_> = (0..sizes.len()).map(|axis| source(axis, &place)).collect();
            cell_at(&self.world.sizes, &before).unwrap_or(outside)
        };
        let originals: Vec<_> = (0..cells).map(original).collect();
        self.variables.iter_mut().chain(&mut self.held).for_each(|stored| move_cells(stored, &originals, outside));
        self.world.values = originals.iter().map(|&cell| self.world.value(cell)).collect();
        self.world.sizes = sizes;
        Ok(())
    }
}

fn move_cells(value: &mut Value, originals: &[usize], outside: usize) {
    match value {
        // A field of another length is out of scope, left over from an earlier grid.
        Value::Cells(cells) if cells.len() == outside + 1 => {
            *cells = Rc::new(originals.iter().chain([&outside]).map(|&cell| cells[cell]).collect());
        }
        Value::List(items) => items.iter_mut().for_each(|item| move_cells(item, originals, outside)),
        _ => {}
    }
}
