//! The reader's tests, and what they share.

mod agreement;
mod damage;
mod doubts;
mod files;
mod lines;
mod lists;
mod rules;
mod streaming;

use std::io::{self, Read};
use std::ops::RangeInclusive;

use super::{Form, GridRequest, Place, Reader, Request, Source};
use crate::diagnostics::Diagnostic;
use crate::grid::{Cell, Contents, Format, Kind, Legend};
use crate::kernels::Threads;
use crate::span::Span;

/// Hands over at most so many bytes at a time, as a pipe may.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

fn legend(format: Format, closed: bool, values: impl IntoIterator<Item = RangeInclusive<i64>>) -> Legend {
    let kinds = values.into_iter().map(|range| Kind { name: "kind".into(), values: vec![range] }).collect();
    Legend { dimensions: 2, format, closed, kinds }
}

fn codes(text: &str) -> Vec<i64> {
    text.chars().map(|character| u32::from(character).into()).collect()
}

fn characters(text: &str) -> Legend {
    legend(Format::Chars, true, codes(text).into_iter().map(|code| code..=code))
}

fn name() -> Request<'static> {
    Request {
        name: "n",
        span: Span::default(),
        range: None,
        choices: None,
        record: None,
        place: Place { first: true, last: true },
    }
}

/// The sizes found and the values in reading order.
type Grid = (Vec<usize>, Vec<i64>);

fn read_grid(reader: &mut Reader<'_>, sizes: &[Option<usize>], legend: &Legend) -> Result<Grid, Box<Diagnostic>> {
    read_form(reader, sizes, legend, Form::Rows)
}

fn read_form(
    reader: &mut Reader<'_>,
    sizes: &[Option<usize>],
    legend: &Legend,
    form: Form,
) -> Result<Grid, Box<Diagnostic>> {
    let sizes: Vec<_> = sizes.iter().map(|&size| (size, Span::default())).collect();
    let palette = legend.palette();
    let (shape, contents) = reader.grid(&GridRequest {
        sizes: &sizes,
        legend,
        form,
        palette: palette.as_ref(),
        threads: &Threads::new(Some(3)),
        span: Span::default(),
    })?;
    let values = match contents {
        Contents::Plain(numbers) => (0..numbers.len()).map(|index| numbers.get(index)).collect(),
        Contents::Coded(planes) => {
            for plane in &planes {
                assert_eq!(plane.len(), shape.words());
                assert!(
                    plane.iter().enumerate().all(|(word, bits)| bits & !shape.word_mask(word % shape.stride()) == 0)
                );
            }
            let code = |cell: Cell| {
                planes.iter().rev().fold(0, |code, plane| code << 1 | plane[shape.word(cell)] >> (cell.column % 64) & 1)
            };
            (0..shape.cells()).map(|index| palette.as_ref().unwrap().0[code(shape.cell(index)) as usize]).collect()
        }
    };
    Ok((shape.sizes().to_vec(), values))
}

/// Sizes are written as in `2 ?`. The result is the sizes found, the cells and the codes of any warnings, or else the
/// code and place of the error. It must be the same however the bytes arrive.
#[track_caller]
fn described(sizes: &str, legend: &Legend, form: Form, input: &[u8]) -> String {
    let sizes: Vec<_> = sizes.split(' ').map(|size| size.parse().ok()).collect();
    let [whole, trickled] = [usize::MAX, 1].map(|piece| {
        let mut reader = Reader::new(Trickle(input, piece));
        let (sizes, values) = match read_form(&mut reader, &sizes, legend, form) {
            Ok(grid) => grid,
            Err(error) => return place(error),
        };
        let warnings: String = reader.finish().unwrap().iter().map(|warning| format!(" {}", warning.code)).collect();
        if legend.format == Format::Chars {
            let cells: String = values.iter().map(|&code| char::from_u32(code as u32).unwrap()).collect();
            format!("{sizes:?} {cells}{warnings}")
        } else {
            format!("{sizes:?} {values:?}{warnings}")
        }
    });
    assert_eq!(whole, trickled);
    whole
}

fn place(error: Box<Diagnostic>) -> String {
    error.excerpt.map_or(error.code.into(), |at| format!("{} {}:{}", error.code, at.line, at.column))
}
