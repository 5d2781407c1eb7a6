//! One slice of a frame, as lines that fit a terminal's window.

use crossterm::style::{self, Stylize};
use unicode_width::UnicodeWidthStr;

use crate::trace::palette::{Color, Paint, Theme, channels, ink_on};
use crate::trace::recording::Cursor;
use crate::trace::text::Panels;

#[derive(Clone, Copy)]
pub enum Colors {
    Indexed,
    True,
}

impl Colors {
    pub fn of_environment() -> Option<Self> {
        if anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never {
            return None;
        }
        let has_all = anstyle_query::truecolor();
        Some(if has_all { Self::True } else { Self::Indexed })
    }

    fn nearest(self, color: Color) -> style::Color {
        let [r, g, b] = channels(color);
        let step = |channel: u8| if channel < 75 { channel / 48 } else { (channel - 35) / 40 };
        let (darkest, brightest) = (r.min(g).min(b), r.max(g).max(b));
        match self {
            Self::True => style::Color::Rgb { r, g, b },
            // The 24 greys are much finer than the 6 × 6 × 6 cube.
            Self::Indexed if brightest - darkest < 32 => {
                style::Color::AnsiValue(232 + (g.saturating_sub(3) / 10).min(23))
            }
            Self::Indexed => style::Color::AnsiValue(16 + 36 * step(r) + 6 * step(g) + step(b)),
        }
    }

    /// Every cell is filled, so the dark theme's colours suit any terminal's background.
    pub fn of(self, paint: Paint) -> style::Color {
        self.nearest(paint.color(Theme::Dark))
    }
}

/// Also gives how many rows and columns each one shown stands for.
pub fn lines(
    cursor: &Cursor<'_>,
    slice: usize,
    colors: Option<Colors>,
    (width, height): (usize, usize),
) -> (Vec<String>, usize) {
    let [slices, rows, columns] = cursor.frame().board.shown;
    if slices == 0 {
        return (Vec::new(), 1);
    }
    let Some(colors) = colors else {
        let mut stride = rows.div_ceil(height).max(columns.div_ceil(width));
        loop {
            let lines: Vec<String> = Panels::new(cursor, slice..slice + 1, stride).rows(slice).collect();
            if lines[0].width() <= width || stride >= columns {
                return (lines, stride);
            }
            stride += 1;
        }
    };
    if rows <= height && 2 * columns <= width {
        return (labelled(cursor, slice, colors, width / columns), 1);
    }
    let stride = rows.div_ceil(2 * height).max(columns.div_ceil(width));
    let color = |row, column| colors.of(cursor.look(cursor.frame().board.index([slice, row, column])).block_paint());
    let half_blocks = |row: usize| {
        let pair = |column| match '▀'.with(color(row, column)) {
            upper if row + stride < rows => upper.on(color(row + stride, column)).to_string(),
            upper => upper.to_string(),
        };
        (0..columns).step_by(stride).map(pair).collect()
    };
    ((0..rows).step_by(2 * stride).map(half_blocks).collect(), stride)
}

/// A line a row. The labels are written only if all of them fit.
fn labelled(cursor: &Cursor<'_>, slice: usize, colors: Colors, room: usize) -> Vec<String> {
    let board = &cursor.frame().board;
    let cells = board.index([slice, 0, 0])..board.index([slice + 1, 0, 0]);
    // Room is made for the numbers still to come, so that the board keeps its width while a wave spreads.
    let has_numbers = cursor.frame().number_name.is_some() && cursor.frame().regions.is_empty();
    let number_width = |cell| Some(cursor.number(cell).filter(|_| has_numbers)?.to_string().len());
    let widths = cells.clone().map(|cell| number_width(cell).max(cursor.label(cell).map(|label| label.width())));
    let needed = (widths.flatten().max().unwrap_or(0) + 1).max(2);
    let width = if needed <= room { needed } else { 2 };
    let block = |cell: usize| {
        let paint = cursor.look(cell).block_paint();
        let label = cursor.label(cell).filter(|_| needed <= room).unwrap_or_default();
        let text = " ".repeat(width - label.width()) + &label;
        text.with(colors.nearest(ink_on(paint.color(Theme::Dark)))).on(colors.of(paint)).to_string()
    };
    cells.step_by(board.shown[2]).map(|first| (first..first + board.shown[2]).map(block).collect()).collect()
}
