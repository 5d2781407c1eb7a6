//! Printing values.

use std::io::Write;

use super::Outcome;
use super::value::{Picture, Value};
use crate::budget;
use crate::diagnostics::{Fault, cannot_write};
use crate::grid::{Body, Cell, Format, Layer, Shape};
use crate::ir::Type;
use crate::kernels::regions::{Extent, rows_of};
use crate::kernels::unpack::{SLACK, unpack};
use crate::number::INF;
use crate::span::Span;

/// Output is handed over in pieces of about this many bytes, which stay in cache.
const CHUNK: usize = 1 << 16;

pub struct Output<'a> {
    writer: &'a mut dyn Write,
    /// Only the first `length` bytes are output. The rest are kept so that they need not be cleared again.
    bytes: Vec<u8>,
    length: usize,
}

/// How one cell is shown.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Region,
    Cells(Format),
}

impl Style {
    /// `None` if it cannot be shown as one character.
    fn symbol(self, value: i64) -> Option<char> {
        match self {
            Self::Region => Some(if value != 0 { '#' } else { '.' }),
            Self::Cells(Format::Chars) => {
                char::from_u32(value.try_into().ok()?).filter(|symbol| !matches!(symbol, '\n' | '\r'))
            }
            Self::Cells(Format::Digits) => char::from_digit(value.try_into().ok()?, 10),
            Self::Cells(Format::Numbers) => None,
        }
    }
}

/// Gives the text of a number, truth or text, or of a list of those with the separator between its items.
pub fn spell(value: &Value, value_type: Type, separator: &[char], emit: &mut dyn FnMut(&[char]) -> Outcome) -> Outcome {
    match value {
        Value::Text(text) => {
            budget::spend(text.len())?;
            emit(text)
        }
        Value::List(list) => list.iter().enumerate().try_for_each(|(index, item)| {
            budget::spend(16 + separator.len())?;
            emit(if index > 0 { separator } else { &[] })?;
            spell(&item, value_type, separator, emit)
        }),
        Value::Point(parts) => parts.iter().enumerate().try_for_each(|(index, &part)| {
            emit(if index > 0 { &[' '] } else { &[] })?;
            spell(&Value::Number(part), Type::Number, separator, emit)
        }),
        Value::Number(_)
        | Value::Layer(_)
        | Value::Picture(_)
        | Value::Route(_)
        | Value::Links(_)
        | Value::Findings(_)
        | Value::Spoilt(_) => {
            let mut digits = itoa::Buffer::new();
            let word = if value_type.element() == Type::Truth {
                ["false", "true"][value.number() as usize]
            } else {
                number_text(value.number(), &mut digits)
            };
            let mut characters = [' '; 20];
            characters.iter_mut().zip(word.chars()).for_each(|(slot, character)| *slot = character);
            emit(&characters[..word.len()])
        }
    }
}

fn number_text(number: i64, digits: &mut itoa::Buffer) -> &str {
    if number == INF { "inf" } else { digits.format(number) }
}

impl<'a> Output<'a> {
    pub fn new(writer: &'a mut dyn Write) -> Self {
        Self { writer, bytes: Vec::new(), length: 0 }
    }

    pub fn flush(&mut self) -> Outcome {
        self.hand_over()?;
        self.writer.flush().map_err(|error| cannot_write(&error))
    }

    fn hand_over(&mut self) -> Outcome {
        self.writer.write_all(&self.bytes[..std::mem::take(&mut self.length)]).map_err(|error| cannot_write(&error))
    }

    /// Room for this many more bytes, which count once `length` has been moved past them.
    #[inline]
    fn room(&mut self, bytes: usize) -> Outcome<&mut [u8]> {
        if self.length >= CHUNK {
            self.hand_over()?;
        }
        if self.bytes.len() < self.length + bytes {
            self.bytes.resize((self.length + bytes).next_multiple_of(512), 0);
        }
        Ok(&mut self.bytes[self.length..][..bytes])
    }

    #[inline]
    pub fn character(&mut self, character: char) -> Outcome {
        self.length += character.encode_utf8(self.room(4)?).len();
        Ok(())
    }

    /// A whole line.
    pub fn numbers(&mut self, numbers: &[i64]) -> Outcome {
        let mut digits = itoa::Buffer::new();
        for (index, &number) in numbers.iter().enumerate() {
            if index > 0 {
                self.character(' ')?;
            }
            let text = number_text(number, &mut digits).as_bytes();
            self.room(text.len())?.copy_from_slice(text);
            self.length += text.len();
        }
        self.character('\n')
    }

    pub fn scalar(&mut self, value: &Value, value_type: Type) -> Outcome {
        spell(value, value_type, &[' '], &mut |piece| piece.iter().try_for_each(|&character| self.character(character)))
    }

    /// A list of lists, a line for each of the innermost.
    pub fn lines(&mut self, value: &Value, value_type: Type) -> Outcome {
        match value_type.item().filter(|item| item.depth() > 0) {
            Some(item_type) => value.list().iter().try_for_each(|item| self.lines(&item, item_type)),
            None => {
                budget::spend(16)?;
                self.scalar(value, value_type)?;
                self.character('\n')
            }
        }
    }

    pub fn layer(&mut self, layer: &Layer, shape: &Shape, is_region: bool) -> Outcome {
        let style = if is_region { Style::Region } else { Style::Cells(Format::Numbers) };
        self.rows(layer, shape, &shape.sizes().iter().map(|&size| 0..size).collect(), style)
    }

    /// Nothing of a picture is printed unless all of it can be.
    pub fn picture(&mut self, picture: &Picture, format: Format, span: Span) -> Outcome {
        let Picture { shape, origin, cells, extent: Some(extent) } = picture else { return Ok(()) };
        let (style, bounds) = (Style::Cells(format), cells.interval());
        let is_printable = |value: i64| format == Format::Numbers || style.symbol(value).is_some();
        let is_surely_printable = match &cells.body {
            Body::Coded(coded) => coded.palette.0.iter().copied().all(is_printable),
            Body::Plane(_) | Body::Words(_) | Body::Array(_) | Body::Spots(_) => {
                format == Format::Numbers
                    || (bounds.high.saturating_sub(bounds.low) < 256 && (bounds.low..=bounds.high).all(is_printable))
            }
        };
        for row in rows_of(shape, extent).take_while(|_| !is_surely_printable) {
            budget::spend(shape.width() + 1)?;
            let mut row = extent[extent.len() - 1].clone().map(|column| Cell { row, column });
            if let Some(cell) = row.find(|&cell| !is_printable(cells.get(shape, cell))) {
                let point = shape.point(cell, origin);
                return Err(Fault::Unprintable { value: cells.get(shape, cell), format }.in_cell(span, &point));
            }
        }
        self.rows(cells, shape, extent, style)
    }

    fn rows(&mut self, layer: &Layer, shape: &Shape, extent: &Extent, style: Style) -> Outcome {
        let (columns, height) = (&extent[extent.len() - 1], extent.iter().rev().nth(1).map_or(1, |rows| rows.len()));
        let byte = |value: i64| style.symbol(value).filter(char::is_ascii).map(|symbol| symbol as u8);
        let two_symbols = match &layer.body {
            Body::Plane(_) => byte(0).zip(byte(1)),
            Body::Coded(coded) => {
                if let [clear, set] = *coded.palette.0 {
                    byte(clear).zip(byte(set))
                } else {
                    None
                }
            }
            Body::Words(_) | Body::Array(_) | Body::Spots(_) => None,
        };
        for (nth, row) in rows_of(shape, extent).enumerate() {
            budget::visit(columns.len().max(1))?;
            if nth > 0 && nth % height == 0 {
                self.character('\n')?;
            }
            if let Some(symbols) = two_symbols {
                for first in columns.clone().step_by(CHUNK) {
                    let (words, length) = (
                        &layer.planes()[0].bits()[row * shape.stride()..][..shape.stride()],
                        CHUNK.min(columns.end - first),
                    );
                    unpack(words, first, symbols.into(), self.room(length + SLACK)?);
                    self.length += length;
                }
            } else {
                columns.clone().try_for_each(|column| {
                    self.cell(layer.get(shape, Cell { row, column }), style, column == columns.start)
                })?;
            }
            self.character('\n')?;
        }
        Ok(())
    }

    #[inline]
    fn cell(&mut self, value: i64, style: Style, is_first: bool) -> Outcome {
        if let Some(symbol) = style.symbol(value) {
            return self.character(symbol);
        }
        if !is_first {
            self.character(' ')?;
        }
        let mut digits = itoa::Buffer::new();
        let text = number_text(value, &mut digits).as_bytes();
        self.room(text.len())?.copy_from_slice(text);
        self.length += text.len();
        Ok(())
    }
}
