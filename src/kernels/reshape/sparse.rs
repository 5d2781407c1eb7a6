//! Moving a sparse layer, at the cost of its own cells.

use std::rc::Rc;

use super::{Along, Reshaping, Way};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Body, Cell, Layer, Spots, Word};
use crate::kernels::regions::Union;

type Visit<'a> = &'a mut dyn FnMut(Cell) -> Result<(), Exhausted>;

pub fn region(reshaping: Reshaping<'_>, words: &[Word]) -> Result<Layer, Exhausted> {
    let mut region = Union::new(reshaping.to);
    // Cells that are next to each other mostly stay so, and are added together.
    let mut open = Word { index: 0, bits: 0 };
    for cell in words.iter().flat_map(|word| word.cells(reshaping.from)) {
        each_target(reshaping, cell, &mut |target| {
            let word = Word::of(reshaping.to, target);
            if open.bits != 0 && open.index != word.index {
                region.add_word(open)?;
                open.bits = 0;
            }
            open = Word { bits: open.bits | word.bits, ..word };
            Ok(())
        })?;
    }
    if open.bits != 0 {
        region.add_word(open)?;
    }
    Ok(region.finish())
}

pub fn field(reshaping: Reshaping<'_>, spots: &Spots) -> Result<Layer, Exhausted> {
    let mut cells = Buffer::new();
    for &(cell, number) in spots.cells.iter() {
        each_target(reshaping, cell, &mut |target| cells.push((target, number)))?;
    }
    budget::visit(cells.len())?;
    cells.sort_unstable();
    Ok(Body::Spots(Rc::new(Spots { background: spots.background, cells })).into())
}

fn each_target(reshaping: Reshaping<'_>, cell: Cell, visit: Visit<'_>) -> Result<(), Exhausted> {
    let Reshaping { from, way, .. } = reshaping;
    budget::spend(16)?;
    match way {
        Way::Along(axes) => descend(reshaping, axes, &from.coordinates(cell), 0, visit),
        Way::Transpose => {
            let slice = cell.row / from.height();
            visit(Cell { row: slice * from.width() + cell.column, column: cell.row % from.height() })
        }
    }
}

/// Goes through the places along each remaining axis, given the row that the earlier ones have led to.
fn descend(
    reshaping: Reshaping<'_>,
    axes: &[Along],
    coordinates: &[usize],
    row: usize,
    visit: Visit<'_>,
) -> Result<(), Exhausted> {
    let axis = coordinates.len() - axes.len();
    let size = reshaping.to.sizes()[axis];
    for place in axes[0].targets(coordinates[axis], reshaping.from.sizes()[axis], size) {
        budget::spend(1)?;
        match axes {
            [_] => visit(Cell { row, column: place })?,
            _ => descend(reshaping, &axes[1..], coordinates, row * size + place, visit)?,
        }
    }
    Ok(())
}
