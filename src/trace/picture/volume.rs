//! Drawing a volume as cubes, seen from above one corner. Layer 0 is on top.

use super::canvas::{Area, Canvas};
use crate::trace::board::Board;
use crate::trace::look::Look;
use crate::trace::palette::{Color, Paint, Theme, faces, mix};
use crate::trace::recording::Cursor;

/// A cube is twice this wide. The least is 2, and each is even so that the faces meet on whole pixels.
const LARGEST_UNIT: usize = 56;
const OUTLINED_UNIT: usize = 8;

/// The length of a cube's upright edges.
fn rise(unit: usize) -> usize {
    unit + unit / 6
}

fn size_at(board: &Board, unit: usize) -> (usize, usize) {
    let [slices, rows, columns] = board.shown;
    ((rows + columns) * unit, (rows + columns) * unit / 2 + slices * rise(unit))
}

fn unit(board: &Board, room: (usize, usize)) -> usize {
    let fits = |&unit: &usize| size_at(board, unit).0 <= room.0 && size_at(board, unit).1 <= room.1;
    (2..=LARGEST_UNIT).rev().step_by(2).find(fits).unwrap_or(2)
}

pub fn size(board: &Board, room: (usize, usize)) -> (usize, usize) {
    size_at(board, unit(board, room))
}

/// Each pixel of one cube: its place, its face as [`faces`] orders them, and whether it is on that face's rim.
fn cube(unit: usize) -> Vec<(usize, usize, usize, bool)> {
    let face = |x: usize, y: usize| {
        let inset = (x < 2 * unit).then(|| if x < unit { unit - 1 - x } else { x - unit }.div_ceil(2))?;
        let side = unit - inset;
        (inset..side + rise(unit)).contains(&y).then_some(if y < side { 0 } else { 1 + usize::from(x >= unit) })
    };
    let places = (0..unit + rise(unit)).flat_map(|y| (0..2 * unit).map(move |x| (x, y)));
    let is_rim = |x, y| unit >= OUTLINED_UNIT && (face(x + 1, y) != face(x, y) || face(x, y + 1) != face(x, y));
    places.filter_map(|(x, y)| Some((x, y, face(x, y)?, is_rim(x, y)))).collect()
}

pub fn draw(canvas: &mut Canvas, room: Area, cursor: &Cursor<'_>, theme: Theme, paper: Color) {
    let board = &cursor.frame().board;
    let ([slices, rows, columns], unit) = (board.shown, unit(board, (room.width, room.height)));
    let area = room.centered(size_at(board, unit));

    // The floor and the two far walls, one column of pixels at a time.
    let ground = cursor.recording.coloring.ground.color(theme);
    let wall = slices * rise(unit);
    for x in 0..area.width {
        let (top, bottom) = (x.abs_diff(rows * unit) / 2, area.height - x.abs_diff(columns * unit) / 2);
        let strip = |top, height| Area { left: area.left + x, top: area.top + top, width: 1, height };
        canvas.fill(strip(top, wall), mix(ground, paper, if x < rows * unit { 0.25 } else { 0.55 }));
        canvas.fill(strip(top + wall, bottom.saturating_sub(top + wall)), ground);
    }

    let shades: Vec<[[Color; 2]; 3]> =
        Paint::all().map(|paint| faces(paint.color(theme)).map(|face| [face, mix(face, 0, 0.18)])).collect();
    let is_solid = |position: [usize; 3]| {
        (0..3).all(|axis| position[axis] < board.shown[axis]) && cursor.look(board.index(position)).has(Look::SOLID)
    };
    let cube = cube(unit);
    for slice in (0..slices).rev() {
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let in_front = [[slice.wrapping_sub(1), row, column], [slice, row + 1, column], [slice, row, column + 1]];
            if !is_solid([slice, row, column]) || in_front.into_iter().all(is_solid) {
                continue;
            }
            let shades = shades[usize::from(cursor.look(board.index([slice, row, column])).block_paint().0)];
            let left = area.left + (rows - 1 - row + column) * unit;
            let top = area.top + (row + column) * unit / 2 + slice * rise(unit);
            for &(x, y, face, is_rim) in &cube {
                canvas.pixels[(top + y) * canvas.width + left + x] = shades[face][usize::from(is_rim)];
            }
        }
    }
}
