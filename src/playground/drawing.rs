//! Finding where each cell of a grid is written in the input, so that painting it can change just that text.

use std::ops::Range;

use serde_json::{Value, json};

use super::places::Places;
use crate::Program;
use crate::budget::Buffer;
use crate::diagnostics::{Diagnostic, Excerpt};
use crate::grid::{Contents, Format, Shape, words_per_row};
use crate::input::{Form, GridRequest, Pattern, Reader, Record, RecordRequest, Request, Source, parse_cell};
use crate::span::Span;
use crate::trace::{coloring, page};

/// Of all the grids that are offered for painting.
const MOST_CELLS: usize = 100_000;
const MOST_GRIDS: usize = 100;
const MOST_INPUT_BYTES: usize = 1 << 20;

/// A reader that notes the grids which pass through it.
pub struct GridFinder<'a> {
    reader: Reader<'a>,
    grids: Vec<FoundGrid>,
    /// Of every grid read, noted or not.
    cells: usize,
}

struct FoundGrid {
    sizes: Vec<usize>,
    values: Vec<i64>,
    bytes: Range<usize>,
}

impl<'a> GridFinder<'a> {
    pub fn new(reader: Reader<'a>) -> Self {
        Self { reader, grids: Vec::new(), cells: 0 }
    }

    /// Null for a program without a grid.
    pub fn drawing(&self, program: &Program, input: &[u8]) -> Value {
        let Some(legend) = &program.checked().legend else { return Value::Null };
        let is_too_large = self.cells > MOST_CELLS || input.len() > MOST_INPUT_BYTES;
        let text = if input.len() > MOST_INPUT_BYTES { "" } else { str::from_utf8(input).unwrap_or_default() };
        let places = Places::new(text);
        let mut grids = Vec::new();
        for grid in &self.grids {
            let Some(cells) = grid.locate(text, legend.format) else { break };
            let ends = cells.iter().flat_map(|cell| [places.unit(cell.start), places.unit(cell.end)]);
            let values = grid.values.iter().map(i64::to_string);
            grids.push(
                json!({ "sizes": grid.sizes, "ends": ends.collect::<Value>(), "values": values.collect::<Value>() }),
            );
        }
        json!({
            "coloring": page::describe_coloring(&coloring(program.checked())),
            "isClosed": legend.closed,
            "hasDigits": legend.format == Format::Digits,
            "isTooLarge": is_too_large,
            "grids": grids,
        })
    }
}

impl FoundGrid {
    /// The bytes of each cell, unless the text does not spell them out one by one.
    fn locate(&self, text: &str, format: Format) -> Option<Vec<Range<usize>>> {
        let text = text.get(..self.bytes.end)?;
        // A nested list may come after other words, as in `grid = array([[`.
        let bracket = || Some(self.bytes.start + text.get(self.bytes.start..)?.find(['[', '{'])?);
        self.locate_from(self.bytes.start, text, format).or_else(|| self.locate_from(bracket()?, text, format))
    }

    fn locate_from(&self, mut place: usize, text: &str, format: Format) -> Option<Vec<Range<usize>>> {
        let width = *self.sizes.last()?;
        let mut cells = Vec::with_capacity(self.values.len());
        for (index, &value) in self.values.iter().enumerate() {
            // Where the line before has not been left yet, its end is not that of a row whose last spaces are missing.
            let is_line_start = text.get(..place)?.is_empty() || text[..place].ends_with('\n');
            if index % width == 0 && !is_line_start && text[place..].starts_with('\n') {
                place += 1;
            }
            loop {
                let rest = &text[place..];
                if let Some(length) = spelling(rest, value, format) {
                    cells.push(place..place + length);
                    place += length;
                    break;
                }
                let between =
                    rest.chars().next().filter(|&next| next.is_whitespace() || ",;[](){}\"'".contains(next))?;
                place += between.len_utf8();
            }
        }
        Some(cells)
    }
}

/// The length of the value at the start of the text, if it is there.
fn spelling(text: &str, value: i64, format: Format) -> Option<usize> {
    let first = text.chars().next();
    if format == Format::Chars {
        if value == i64::from(b' ') && matches!(first, None | Some('\n')) {
            return Some(0);
        }
        return first.filter(|&first| i64::from(u32::from(first)) == value).map(char::len_utf8);
    }
    let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
    if format == Format::Numbers && length > 0 && parse_cell(&text.as_bytes()[..length]) == Some(value) {
        return Some(length);
    }
    (first?.to_digit(10).map(i64::from) == Some(value)).then_some(1)
}

fn values(shape: &Shape, contents: &Contents, request: &GridRequest<'_>) -> Vec<i64> {
    let value = |index: usize| match (contents, request.palette) {
        (Contents::Plain(numbers), _) => numbers.get(index),
        (Contents::Coded(planes), palette) => {
            let column = index % shape.width();
            let word = index / shape.width() * words_per_row(shape.width()) + column / 64;
            let code = planes.iter().rev().fold(0, |code, plane| code << 1 | plane[word] >> (column % 64) & 1);
            palette.expect("only a request with a palette is coded").0[code as usize]
        }
    };
    (0..shape.cells()).map(value).collect()
}

impl Source for GridFinder<'_> {
    fn grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        let start = self.position() as usize;
        let (shape, contents) = self.reader.grid(request)?;
        self.cells = self.cells.saturating_add(shape.cells());
        let is_spelt_out = matches!(request.form, Form::Rows | Form::UntilBlank | Form::List);
        if is_spelt_out && shape.cells() > 0 && self.cells <= MOST_CELLS && self.grids.len() < MOST_GRIDS {
            let values = values(&shape, &contents, request);
            self.grids.push(FoundGrid {
                sizes: shape.sizes().to_vec(),
                values,
                bytes: start..self.position() as usize,
            });
        }
        Ok((shape, contents))
    }

    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        self.reader.number(request)
    }

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        self.reader.word(request)
    }

    fn line(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        self.reader.line(request)
    }

    fn pattern(&mut self, pattern: &Pattern, record: Option<Record>) -> Result<(), Box<Diagnostic>> {
        self.reader.pattern(pattern, record)
    }

    fn has_record(&mut self, request: &RecordRequest) -> Result<bool, Box<Diagnostic>> {
        self.reader.has_record(request)
    }

    fn at_end(&mut self, span: Span) -> Result<bool, Box<Diagnostic>> {
        self.reader.at_end(span)
    }

    fn position(&self) -> u64 {
        self.reader.position()
    }

    fn last_read(&self) -> Option<Excerpt> {
        self.reader.last_read()
    }

    fn finish(&mut self) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
        self.reader.finish()
    }

    fn explain(&mut self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        self.reader.explain(error)
    }
}
