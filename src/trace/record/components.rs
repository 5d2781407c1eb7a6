//! Showing components in distinct colours.

use super::scene::{Scene, counted};
use crate::grid::Shape;
use crate::kernels::components::Parts;
use crate::number::INF;
use crate::trace::board::Board;
use crate::trace::look::Look;
use crate::trace::palette::Paint;
use crate::trace::recording::Key;

pub fn show(scene: &mut Scene, shape: &Shape, parts: &Parts) {
    scene.recede(|_| Paint::FADED);
    let board = scene.frame.board.clone();
    let (mut numbers, mut cells, mut largest) = (vec![INF; board.cells()], Vec::new(), 0);
    for index in 0..parts.len() {
        let (part, mut size) = (parts.get(index), 0u64);
        cells.clear();
        let places = part.cells(shape).inspect(|_| size += 1).map(|cell| board.place(shape, cell));
        cells.extend(places.filter(|&(_, is_shown)| is_shown).map(|(cell, _)| cell));
        largest = largest.max(size);

        // There are few colours, so take care at least that components which touch have different ones.
        let beside = cells.iter().flat_map(|&cell| neighbors(&board, cell));
        let taken = beside.fold(0u128, |taken, cell| taken | 1 << scene.looks[cell].paint().0);
        let mut choices = (0..usize::from(Paint::COMPONENTS.count)).map(|step| Paint::COMPONENTS.nth(index + step));
        let paint = choices.find(|paint| taken >> paint.0 & 1 == 0).unwrap_or(Paint::COMPONENTS.nth(index));
        for &cell in &cells {
            (scene.looks[cell], numbers[cell]) = (Look::new(paint, Look::SOLID | Look::SHOWS_NUMBER), index as i64 + 1);
        }
    }
    scene.set_numbers("component", &numbers);
    scene.drop_unused_keys();
    scene.frame.title = counted(parts.len() as u64, "component");
    if parts.len() > 0 {
        scene.frame.detail = format!("the largest has {}", counted(largest, "cell"));
        let paints = (0..parts.len().min(4)).map(|index| Paint::COMPONENTS.nth(index)).collect();
        scene.frame.legend.push(Key { paints, label: "components".into(), mark: "0-9".into() });
    }
}

/// The cells around one in its slice, and those directly above and below it.
fn neighbors(board: &Board, cell: usize) -> impl Iterator<Item = usize> {
    let ([_, rows, columns], cells) = (board.shown, board.cells());
    let steps = [1, columns - 1, columns, columns + 1, rows * columns];
    steps.into_iter().flat_map(move |step| [cell + step, cell.wrapping_sub(step)]).filter(move |&other| other < cells)
}
