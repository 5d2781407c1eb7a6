//! The reader's tests, and what they share.

mod agreement;
mod lines;
mod rules;
mod streaming;

use std::io::{self, Read};
use std::ops::RangeInclusive;

use super::{GridRequest, Place, Reader, Request, Source};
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
    let sizes: Vec<_> = sizes.iter().map(|&size| (size, Span::default())).collect();
    let palette = legend.palette();
    let (shape, contents) = reader.grid(&GridRequest {
        sizes: &sizes,
        legend,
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
