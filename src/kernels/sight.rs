//! Summing over neighbours when links have a stride or are rays.

use super::links::Swept;
use super::{Links, Stop, Total};
use crate::budget::{self, Buffer};
use crate::grid::{Canvas, Cell, Encoding, Layer, Word};
use crate::number::LARGEST;

/// For each cell, the sum of the operand at the ends of its links.
pub fn sum_over_links(operand: &Layer, links: &Links) -> Result<Layer, Stop> {
    let shape = &*links.shape;
    let (bounds, _) = operand.interval().union(crate::grid::Interval::of(operand.outside)).summed(shape.cells() + 1);
    let is_small = !bounds.infinite && bounds.summed(links.offsets.len()).0.magnitude() < LARGEST;
    if is_small && !links.are_judged_singly() && !shape.wraps_anywhere() {
        return sweep(operand, links);
    }
    let mut canvas = Canvas::filled(shape, Encoding::Array, 0)?;
    for cell in shape.all_cells() {
        budget::spend(links.offsets.len())?;
        let mut total = Total::default();
        links.follow(cell, &mut Swept::default(), |_, target, _| {
            total.add(target.map_or(operand.outside, |target| operand.get(shape, target)), 1);
            Ok(())
        })?;
        canvas.set(cell, total.sum().ok_or(Stop::Overflow(cell))?)?;
    }
    Ok(canvas.finish())
}

/// A ray from one cell sees the next cell and, if it passes, all that the ray from there sees. So taking the farthest
/// cells first makes each offset one sweep.
fn sweep(operand: &Layer, links: &Links) -> Result<Layer, Stop> {
    let shape = &*links.shape;
    let (mut totals, mut seen) = (Buffer::<i64>::zeroed(shape.cells())?, Buffer::<i64>::zeroed(shape.cells())?);
    for (index, offset) in links.offsets.iter().enumerate() {
        budget::visit(shape.cells())?;
        let mut look = |cell: Cell| {
            let (target, word) = (shape.shifted(cell, offset), Word::of(shape, cell));
            let is_kept = links.kept(index, word.index) & word.bits != 0 && (target.is_some() || links.reaches_outside);
            let next = if is_kept { target.map_or(operand.outside, |target| operand.get(shape, target)) } else { 0 };
            let onwards = target.filter(|&target| links.passes(index, word.index) & word.bits != 0 && target != cell);
            seen[shape.index(cell)] = next + onwards.map_or(0, |target| seen[shape.index(target)]);
            totals[shape.index(cell)] += seen[shape.index(cell)];
        };
        if offset.iter().find(|&&by| by != 0).is_some_and(|&by| by > 0) {
            shape.all_cells().rev().for_each(&mut look);
        } else {
            shape.all_cells().for_each(&mut look);
        }
    }
    Ok(Canvas::draw(shape, Encoding::Array, |cell| totals[shape.index(cell)])?)
}
