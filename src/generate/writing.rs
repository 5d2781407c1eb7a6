//! A tape as text.

use std::collections::VecDeque;
use std::fmt::Write;
use std::rc::Rc;

use super::tape::{Cells, Item, Layout, Tape};
use crate::budget;
use crate::grid::{Format, Legend};
use crate::input::{Form, Hole, Part, Pattern};

/// The longest that a cell's text can be.
const CELL_BYTES: usize = 32;
/// Golly keeps its lines within this.
const RLE_LINE: usize = 70;

/// What stands around each hole of a pattern, in order. If there is no hole, the error is the whole line.
pub fn layouts_of(pattern: &Pattern) -> Result<VecDeque<Layout>, String> {
    let mut texts = vec![String::new()];
    let mut previous = None;
    for (part, _) in &pattern.parts {
        let last = texts.len() - 1;
        match part {
            Part::Literal(literal) => texts[last] += literal,
            Part::Blanks => texts[last].push(' '),
            Part::Hole(hole) => {
                // Two numbers would run into one.
                if *hole == Hole::Number && previous == Some(&Part::Hole(Hole::Number)) {
                    texts[last].push(' ');
                }
                texts.push(String::new());
            }
        }
        previous = Some(part);
    }
    let mut before = texts.remove(0);
    let Some(end) = texts.last_mut() else { return Err(before) };
    end.push('\n');
    Ok(texts.into_iter().map(|after| Layout::Between(Rc::new([std::mem::take(&mut before), after]))).collect())
}

impl Tape {
    pub fn text(&self, legend: Option<&Legend>) -> String {
        let mut text = String::new();
        let mut needs_blank_line = false;
        for entry in &self.0 {
            match entry.item {
                Item::AtEnd(_) | Item::More(true) => continue,
                Item::More(false) => {
                    if text.pop().is_some() {
                        text.push('\n');
                    }
                    needs_blank_line = true;
                    continue;
                }
                _ if std::mem::take(&mut needs_blank_line) => text.push('\n'),
                _ => {}
            }
            let (before, after) = match &entry.layout {
                Layout::Space => ("", " "),
                Layout::LineEnd => ("", "\n"),
                Layout::Between(texts) => (texts[0].as_str(), texts[1].as_str()),
            };
            match (&entry.item, legend) {
                (Item::Number { value, .. }, _) => _ = write!(text, "{before}{value}{after}"),
                (Item::Word(word), _) => text.extend(before.chars().chain(word.iter().copied()).chain(after.chars())),
                (Item::Literal(line), _) => text.extend([line, after]),
                (Item::Grid(cells), Some(legend)) => {
                    cells.write(legend, &mut text);
                    needs_blank_line = cells.form != Form::List && cells.open.iter().rev().nth(1) == Some(&true);
                }
                _ => {}
            }
        }
        text
    }
}

impl Cells {
    fn write(&self, legend: &Legend, text: &mut String) {
        match self.form {
            Form::Rows | Form::UntilBlank => self.write_rows(legend.format, text),
            Form::List => {
                write_list(&self.values, &self.sizes, legend.format, text);
                text.push('\n');
            }
            Form::Rle => self.write_rle(legend, text),
            Form::Cells => {
                for row in self.rows() {
                    text.extend(row.iter().map(|&value| if state(legend, value) == 0 { '.' } else { 'O' }));
                    text.push('\n');
                }
            }
            Form::Image => {
                _ = writeln!(text, "P2\n{} {}\n255", self.width(), self.sizes[0]);
                self.write_rows(Format::Numbers, text);
            }
            Form::Npy => unreachable!("a program that reads this form is refused"),
        }
    }

    fn rows(&self) -> impl Iterator<Item = &[i64]> {
        self.values.chunks(self.width().max(1))
    }

    fn write_rows(&self, format: Format, text: &mut String) {
        let height = self.sizes.iter().rev().nth(1).copied().unwrap_or(1);
        let parts_slices = self.open.iter().rev().skip(1).any(|&open| open);
        for (index, row) in self.rows().enumerate() {
            if parts_slices && index > 0 && index % height == 0 {
                text.push('\n');
            }
            for (column, &value) in row.iter().enumerate() {
                make_room(text);
                match format {
                    Format::Chars => text.extend(char::from_u32(value as u32)),
                    Format::Numbers if column > 0 => _ = write!(text, " {value}"),
                    _ => _ = write!(text, "{value}"),
                }
            }
            text.push('\n');
        }
    }

    fn write_rle(&self, legend: &Legend, text: &mut String) {
        _ = writeln!(text, "x = {}, y = {}", self.width(), self.sizes[0]);
        let has_two_states = self.values.iter().all(|&value| state(legend, value) < 2);
        let mut line_start = text.len();
        let mut push = |run: &str| {
            make_room(text);
            if text.len() - line_start + run.len() > RLE_LINE {
                text.push('\n');
                line_start = text.len();
            }
            text.push_str(run);
        };
        for (index, row) in self.rows().enumerate() {
            if index > 0 {
                push("$");
            }
            for run in row.chunk_by(|left, right| left == right) {
                let symbol = rle_symbol(state(legend, run[0]), has_two_states);
                push(&if run.len() == 1 { symbol } else { format!("{}{symbol}", run.len()) });
            }
        }
        push("!");
        text.push('\n');
    }
}

/// As JSON, with no blanks.
fn write_list(values: &[i64], sizes: &[usize], format: Format, text: &mut String) {
    let Some((&length, inner)) = sizes.split_first() else {
        make_room(text);
        match char::from_u32(values[0] as u32).filter(|_| format == Format::Chars) {
            Some(special @ ('"' | '\\')) => _ = write!(text, "\"\\{special}\""),
            Some(letter) => _ = write!(text, "\"{letter}\""),
            None => _ = write!(text, "{}", values[0]),
        }
        return;
    };
    let stride: usize = inner.iter().product();
    text.push('[');
    for index in 0..length {
        if index > 0 {
            text.push(',');
        }
        write_list(&values[index * stride..][..stride], inner, format, text);
    }
    text.push(']');
}

/// In a Life file, the place of the value's kind, or the value if there are no kinds.
fn state(legend: &Legend, value: i64) -> usize {
    legend.kinds.iter().position(|kind| kind.first_value() == value).unwrap_or(value as usize)
}

fn rle_symbol(state: usize, has_two_states: bool) -> String {
    const LETTERS: usize = 24;
    if has_two_states {
        return ["b", "o"][state].into();
    }
    let Some(rank) = state.checked_sub(1) else { return ".".into() };
    let letter = char::from(b'A' + (rank % LETTERS) as u8);
    if rank < LETTERS { letter.into() } else { format!("{}{letter}", char::from(b'o' + (rank / LETTERS) as u8)) }
}

fn make_room(text: &mut String) {
    text.reserve_exact(budget::growth(text.len(), text.capacity(), CELL_BYTES));
}
