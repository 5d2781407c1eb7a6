//! Drawing one slice as squares.

use super::canvas::{Area, Canvas, Font};
use crate::trace::board::Board;
use crate::trace::look::Look;
use crate::trace::palette::{Color, Paint, Theme, ink_on};
use crate::trace::recording::Cursor;

const LARGEST_CELL: usize = 72;
/// A cell at least this large has a gap around it, and room for a dot or a line.
const DETAILED_CELL: usize = 7;

/// The pixels of one cell. A board that is too large for the room still gets one.
fn cell_size(board: &Board, room: (usize, usize)) -> usize {
    (room.0 / board.shown[2]).min(room.1 / board.shown[1]).clamp(1, LARGEST_CELL)
}

pub fn size(board: &Board, room: (usize, usize)) -> (usize, usize) {
    let cell = cell_size(board, room);
    (board.shown[2] * cell, board.shown[1] * cell)
}

pub fn draw(canvas: &mut Canvas, room: Area, cursor: &Cursor<'_>, slice: usize, theme: Theme, paper: Color) {
    let (frame, board) = (cursor.frame(), &cursor.frame().board);
    let side = cell_size(board, (room.width, room.height));
    let area = room.centered(size(board, (room.width, room.height)));
    let is_detailed = side >= DETAILED_CELL;
    let square = |cell: usize| {
        let [_, row, column] = board.position(cell);
        Area::square(area.left + column * side, area.top + row * side, side - usize::from(is_detailed))
    };
    let center = |cell: usize| {
        let square = square(cell);
        (square.left as f32 + square.width as f32 / 2.0, square.top as f32 + square.width as f32 / 2.0)
    };
    let cells = board.index([slice, 0, 0])..board.index([slice + 1, 0, 0]);
    let colors: Vec<Color> = Paint::all().map(|paint| paint.color(theme)).collect();
    let color = |paint: Paint| colors[usize::from(paint.0)];
    let has_line = is_detailed && !frame.route.is_empty();

    for cell in cells.clone() {
        let look = cursor.look(cell);
        if is_detailed && look.paint() == Paint::VANISHED && !look.has(Look::SHOWS_VALUE) {
            canvas.fill(square(cell), color(cursor.recording.coloring.ground));
            canvas.line(center(cell), center(cell), side as f32 * 0.27, color(Paint::VANISHED));
        } else {
            canvas.fill(square(cell), color(if has_line { look.paint() } else { look.block_paint() }));
        }
    }

    let labels = || cells.clone().filter_map(|cell| Some((cell, cursor.label(cell)?)));
    let mut fonts = [Font::BODY, Font::SMALL].into_iter().filter(|font| font.height() <= side);
    let fits = |font: &Font| labels().all(|(_, label)| label.chars().count() * font.width() + 3 <= side);
    if let Some(font) = fonts.find(fits) {
        for (cell, label) in labels() {
            let place = square(cell).centered((label.chars().count() * font.width(), font.height()));
            canvas.text((place.left, place.top), &label, font, ink_on(color(cursor.look(cell).paint())));
        }
    }

    for (radius, color) in [(0.23, paper), (0.16, color(Paint::FRONT))].into_iter().filter(|_| has_line) {
        for stretch in frame.route.iter().filter(|stretch| cells.contains(&stretch[0])) {
            for (&from, &to) in stretch.iter().zip(stretch.iter().skip(1).chain(stretch.last())) {
                canvas.line(center(from), center(to), side as f32 * radius, color);
            }
        }
    }
}
