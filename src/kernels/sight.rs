//! The sum, least or greatest over neighbours when links have a stride or are rays.

use super::links::Swept;
use super::{Fold, Links, Stop, Total};
use crate::budget::{self, Buffer};
use crate::grid::{Canvas, Cell, Encoding, Layer, Word};
use crate::number::{INF, LARGEST};

/// Less than every number.
const NO_NUMBER: i64 = i64::MIN;

/// For each cell, the fold of the operand at the ends of its links.
pub fn fold_over_links(fold: Fold, operand: &Layer, links: &Links) -> Result<Layer, Stop> {
    let shape = &*links.shape;
    let (bounds, _) = operand.interval().union(crate::grid::Interval::of(operand.outside)).summed(shape.cells() + 1);
    let is_small = !bounds.infinite && bounds.summed(links.offsets.len()).0.magnitude() < LARGEST;
    if (is_small || fold != Fold::Sum) && !links.are_judged_singly() && !shape.wraps_anywhere() {
        return match fold {
            Fold::Sum => sweep(operand, links, 0, |one, other| one + other),
            Fold::Min => sweep(operand, links, INF, i64::min),
            Fold::Max => sweep(operand, links, NO_NUMBER, i64::max),
        };
    }
    let mut canvas = Canvas::filled(shape, Encoding::Array, 0)?;
    for cell in shape.all_cells() {
        budget::spend(links.offsets.len())?;
        let mut total = Total::default();
        links.follow(cell, &mut Swept::default(), |_, target, _| {
            total.add(target.map_or(operand.outside, |target| operand.get(shape, target)), 1);
            Ok(())
        })?;
        canvas.set(cell, total.folded(fold).ok_or(Stop::Overflow(cell))?)?;
    }
    Ok(canvas.finish())
}

/// A ray from one cell sees the next cell and, if it passes, all that the ray from there sees. So taking the farthest
/// cells first makes each offset one sweep.
fn sweep(operand: &Layer, links: &Links, neutral: i64, join: impl Fn(i64, i64) -> i64) -> Result<Layer, Stop> {
    let shape = &*links.shape;
    let mut totals = Buffer::filled(neutral, shape.cells())?;
    let mut seen = Buffer::<i64>::zeroed(shape.cells())?;
    for (index, offset) in links.offsets.iter().enumerate() {
        budget::visit(shape.cells())?;
        let mut look = |cell: Cell| {
            let (target, word) = (shape.shifted(cell, offset), Word::of(shape, cell));
            let is_kept = links.kept(index, word.index) & word.bits != 0 && (target.is_some() || links.reaches_outside);
            let next =
                if is_kept { target.map_or(operand.outside, |target| operand.get(shape, target)) } else { neutral };
            let onwards = target.filter(|&target| links.passes(index, word.index) & word.bits != 0 && target != cell);
            seen[shape.index(cell)] = join(next, onwards.map_or(neutral, |target| seen[shape.index(target)]));
            totals[shape.index(cell)] = join(totals[shape.index(cell)], seen[shape.index(cell)]);
        };
        if offset.iter().find(|&&by| by != 0).is_some_and(|&by| by > 0) {
            shape.all_cells().rev().for_each(&mut look);
        } else {
            shape.all_cells().for_each(&mut look);
        }
    }
    Ok(Canvas::draw(shape, Encoding::Array, |cell| match totals[shape.index(cell)] {
        NO_NUMBER => INF,
        total => total,
    })?)
}
