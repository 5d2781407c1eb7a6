//! A whole picture: the board, a caption with the legend and the output beside it, and the program's line below.

use super::canvas::{Area, Canvas, Font};
use super::{Style, flat, volume};
use crate::trace::board::Board;
use crate::trace::palette::{Color, Paint, Theme};
use crate::trace::recording::{Cursor, Frame, Key, Recording};

const MARGIN: usize = 28;
const BOARD_ROOM: (usize, usize) = (760, 560);
const VOLUME_ROOM: (usize, usize) = (840, 840);
const LEAST_BOARD_AREA: (usize, usize) = (480, 420);
const PANEL_WIDTH: usize = 330;
/// Above and below the program's line.
const SOURCE_PADDING: usize = 10;
const MOST_SOURCE_LINES: usize = 3;
const SWATCH: usize = 22;

struct Inks {
    paper: Color,
    strip: Color,
    text: Color,
    faint: Color,
}

/// Where things go. It is the same for all the frames of an animation.
pub struct Layout {
    style: Style,
    inks: Inks,
    board: Area,
    /// For the program's line, beside its number.
    source: Area,
    pub width: usize,
    pub height: usize,
}

impl Style {
    fn shows_volume(self, board: &Board) -> bool {
        self.slice.is_none() && board.is_volume()
    }
}

impl Layout {
    pub fn new(recording: &Recording, frames: &[Frame], style: Style) -> Self {
        let boards = frames.iter().map(|frame| &frame.board).filter(|board| board.cells() > 0);
        let sizes = boards.map(|board| match style.shows_volume(board) {
            true => volume::size(board, VOLUME_ROOM),
            false => flat::size(board, BOARD_ROOM),
        });
        let (width, height) = sizes.fold(LEAST_BOARD_AREA, |most, size| (most.0.max(size.0), most.1.max(size.1)));
        let inks = match style.theme {
            Theme::Light => Inks { paper: 0xffffff, strip: 0xf3f5f8, text: 0x1a202b, faint: 0x5b6676 },
            Theme::Dark => Inks { paper: 0x151a22, strip: 0x202733, text: 0xe9edf3, faint: 0x9ba6b6 },
        };
        let (whole_width, left) = (
            width + PANEL_WIDTH + 3 * MARGIN,
            MARGIN + (recording.lines.len().to_string().len() + 2) * Font::BODY.width(),
        );
        let source_width = whole_width - left - MARGIN;
        let lines_of = |frame: &Frame| {
            wrapped(recording.lines[frame.line].trim(), source_width / Font::BODY.width(), MOST_SOURCE_LINES).len()
        };
        let source_height = frames.iter().map(lines_of).fold(1, usize::max) * Font::BODY.height();
        let source =
            Area { left, top: height + 2 * MARGIN + SOURCE_PADDING, width: source_width, height: source_height };
        Self {
            style,
            inks,
            board: Area { left: MARGIN, top: MARGIN, width, height },
            source,
            width: whole_width,
            height: source.top + source.height + SOURCE_PADDING + recording.notes.len() * Font::BODY.height(),
        }
    }

    pub fn draw(&self, cursor: &Cursor<'_>) -> Canvas {
        let (frame, inks, theme) = (cursor.frame(), &self.inks, self.style.theme);
        let mut canvas = Canvas::new(self.width, self.height, inks.paper);
        let mut slice_name = String::new();
        if self.style.shows_volume(&frame.board) {
            volume::draw(&mut canvas, self.board, cursor, theme, inks.paper);
        } else if let Some(slice) = frame.board.shown_slice(self.style.slice.unwrap_or(0)) {
            flat::draw(&mut canvas, self.board, cursor, slice, theme, inks.paper);
            slice_name = if frame.board.shown[0] > 1 { frame.board.slice_name(slice) } else { slice_name };
        }

        let panel = Area { left: self.board.width + 2 * MARGIN, width: PANEL_WIDTH, ..self.board };
        let mut pen = Pen { canvas: &mut canvas, area: panel };
        pen.write(&frame.title, Font::TITLE, inks.text, 2);
        pen.write(&frame.detail, Font::BODY, inks.text, 5);
        pen.write(&frame.context, Font::BODY, inks.faint, 2);
        pen.write(&slice_name, Font::BODY, inks.faint, 1);
        pen.skip(20);
        frame.legend.iter().for_each(|key| pen.key(key, cursor.recording.coloring.ground, theme, inks.text));
        pen.skip(14);
        let room = (pen.area.height / Font::BODY.height()).saturating_sub(1);
        let output = cursor.output(room);
        let heading = if cursor.output(room + 1).len() > room { "End of the output" } else { "Output" };
        pen.write(if output.is_empty() { "" } else { heading }, Font::BODY, inks.faint, 1);
        output.iter().for_each(|line| pen.write(&format!("{line} "), Font::BODY, inks.text, 1));

        let top = self.board.height + 2 * MARGIN;
        canvas.fill(Area { left: 0, top, width: self.width, height: self.height - top }, inks.strip);
        canvas.text((MARGIN, self.source.top), &(frame.line + 1).to_string(), Font::BODY, inks.faint);
        Pen { canvas: &mut canvas, area: self.source }.write(
            cursor.source_line(),
            Font::BODY,
            inks.text,
            MOST_SOURCE_LINES,
        );
        let mut pen = Pen { canvas: &mut canvas, area: Area { height: self.height - top, ..self.source } };
        pen.skip(self.source.height + 6);
        cursor.recording.notes.iter().for_each(|note| pen.write(note, Font::SMALL, inks.faint, 1));
        canvas
    }
}

/// Writes down an area, which shrinks as it goes. What does not fit is left out.
struct Pen<'a> {
    canvas: &'a mut Canvas,
    area: Area,
}

impl Pen<'_> {
    fn skip(&mut self, height: usize) {
        self.area.top += height;
        self.area.height = self.area.height.saturating_sub(height);
    }

    fn write(&mut self, text: &str, font: Font, color: Color, most_lines: usize) {
        for line in wrapped(text, self.area.width / font.width(), most_lines) {
            if self.area.height >= font.height() {
                self.canvas.text((self.area.left, self.area.top), &line, font, color);
            }
            self.skip(font.height());
        }
    }

    fn key(&mut self, key: &Key, ground: Paint, theme: Theme, color: Color) {
        if self.area.height < Font::BODY.height() {
            return;
        }
        let Area { left, top, width, .. } = self.area;
        for (index, &paint) in key.paints.iter().enumerate() {
            let start = SWATCH * index / key.paints.len();
            let fill = if paint == Paint::VANISHED { ground } else { paint };
            self.canvas
                .fill(Area { left: left + start, top, width: SWATCH - start, height: SWATCH }, fill.color(theme));
        }
        if key.paints == [Paint::VANISHED] {
            let center = ((left + SWATCH / 2) as f32, (top + SWATCH / 2) as f32);
            self.canvas.line(center, center, 6.5, Paint::VANISHED.color(theme));
        }
        let area = Area { left: left + SWATCH + 12, width: width - SWATCH - 12, ..self.area };
        Pen { canvas: self.canvas, area }.write(&key.label, Font::BODY, color, 1);
        self.skip(Font::BODY.height() + 6);
    }
}

/// Breaks at spaces where it can, and ends with dots if there is more.
fn wrapped(text: &str, columns: usize, most_lines: usize) -> Vec<String> {
    let (characters, mut lines): (Vec<char>, _) = (text.chars().collect(), Vec::new());
    let mut rest = &characters[..];
    while !rest.is_empty() {
        if rest.len() <= columns {
            lines.push(rest.iter().collect());
            break;
        }
        if lines.len() + 1 == most_lines {
            lines.push(rest[..columns - 3].iter().chain(&['…']).collect());
            break;
        }
        let length =
            rest[..=columns].iter().rposition(|&character| character == ' ').map_or(columns, |space| space + 1);
        lines.push(rest[..length].iter().collect());
        rest = &rest[length..];
    }
    lines
}
