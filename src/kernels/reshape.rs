//! Moving cells about: padding, tiling and sliding.

use super::regions::{Extent, rows_of};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Canvas, Cell, Encoding, Layer, Shape};

/// The layer in the middle of a larger shape, with `value` all round it.
pub fn pad(layer: &Layer, shape: &Shape, padded: &Shape, value: i64) -> Result<Layer, Exhausted> {
    let mut canvas = Canvas::filled(padded, Encoding::of(layer), value)?;
    let margin = (padded.width() - shape.width()) / 2;
    place(&mut canvas, padded, layer, shape, &shape.sizes().iter().map(|size| margin..margin + size).collect())?;
    Ok(canvas.finish())
}

/// The layer repeated to fill a shape whose sizes are multiples of its own.
pub fn tile(layer: &Layer, shape: &Shape, tiled: &Shape) -> Result<Layer, Exhausted> {
    let mut canvas = Canvas::filled(tiled, Encoding::of(layer), 0)?;
    for copy in 0..tiled.cells().checked_div(shape.cells()).unwrap_or(0) {
        let mut rest = copy;
        let spans = shape.sizes().iter().zip(tiled.sizes()).map(|(&size, &whole)| {
            let start = rest % (whole / size) * size;
            rest /= whole / size;
            start..start + size
        });
        place(&mut canvas, tiled, layer, shape, &spans.collect())?;
    }
    Ok(canvas.finish().with_outside(layer.outside))
}

/// Copies a whole layer into a box of a canvas.
fn place(
    canvas: &mut Canvas<'_>,
    whole: &Shape,
    layer: &Layer,
    shape: &Shape,
    extent: &Extent,
) -> Result<(), Exhausted> {
    let columns = &extent[extent.len() - 1];
    for (source_row, row) in rows_of(whole, extent).take_while(|_| !columns.is_empty()).enumerate() {
        budget::spend(columns.len())?;
        for (source_column, column) in columns.clone().enumerate() {
            canvas.set(Cell { row, column }, layer.get(shape, Cell { row: source_row, column: source_column }))?;
        }
    }
    Ok(())
}

/// Moves the values in `moving` by the offset for as long as the cell ahead is free. The offset is not zero, and is
/// along no axis that wraps.
///
/// Swapping again and again comes to this: within each stretch of a line that holds only moving and free cells, the
/// moving values go to the front and the free ones behind them, each in their old order.
pub fn slide(grid: &Layer, shape: &Shape, moving: &Layer, free: &Layer, offset: &[i64]) -> Result<Layer, Exhausted> {
    let (moving, free) = (Layer::dense(moving.clone().into_bits(shape)?), Layer::dense(free.clone().into_bits(shape)?));
    let backwards: Vec<i64> = offset.iter().map(|by| -by).collect();
    let mut canvas = Canvas::filled(shape, Encoding::of(grid), 0)?;
    let mut overtaken = Buffer::new();
    for foremost in shape.all_cells().filter(|&cell| shape.shifted(cell, offset).is_none()) {
        let line = || std::iter::successors(Some(foremost), |&cell| shape.shifted(cell, &backwards));
        let mut places = line();
        let mut put = |value: i64| places.next().map_or(Ok(()), |place| canvas.set(place, value));
        for cell in line() {
            budget::spend(1)?;
            let value = grid.get(shape, cell);
            if moving.get(shape, cell) != 0 {
                put(value)?;
            } else if free.get(shape, cell) != 0 {
                overtaken.push(value)?;
            } else {
                overtaken.iter().try_for_each(|&value| put(value))?;
                overtaken.clear();
                put(value)?;
            }
        }
        overtaken.iter().try_for_each(|&value| put(value))?;
        overtaken.clear();
    }
    Ok(canvas.finish().with_outside(grid.outside))
}
