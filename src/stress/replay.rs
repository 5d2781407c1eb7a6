//! The source that plays back an edited tape, and leaves out whatever the edit has made surplus.
//!
//! So lowering a count is enough to drop the last records, and lowering a size to crop the grid.

use crate::budget::Buffer;
use crate::diagnostics::{self, Diagnostic};
use crate::generate::{Cells, Entry, Item, Layout, Tape};
use crate::grid::{Axes, Contents, Shape};
use crate::input::{GridRequest, Part, Pattern, Record, RecordRequest, Request, Source};
use crate::span::Span;

pub struct Replay<'a> {
    rest: std::vec::IntoIter<Entry>,
    /// For each axis, where a grid that is too long loses its surplus. Without one, it is at the end.
    cuts: &'a [usize],
    /// What the program took.
    pub played: Tape,
    position: u64,
}

impl<'a> Replay<'a> {
    pub fn new(tape: Tape, cuts: &'a [usize]) -> Self {
        Self { rest: tape.0.into_iter(), cuts, played: Tape::default(), position: 0 }
    }

    /// Plays the next entry for this place in the program. `take` may change it.
    fn play<T>(&mut self, span: Span, take: impl FnOnce(&mut Entry) -> Option<T>) -> Result<T, Box<Diagnostic>> {
        let unfit = || diagnostics::nothing_to_draw("", span);
        let mut entry = self.rest.find(|entry| entry.span == span).ok_or_else(unfit)?;
        let taken = take(&mut entry).ok_or_else(unfit)?;
        self.position += u64::from(!matches!(entry.item, Item::AtEnd(_)));
        self.played.0.push(entry);
        Ok(taken)
    }
}

/// The grid at smaller sizes, each axis losing one stretch that starts at its cut.
pub fn crop(cells: &Cells, sizes: &[usize], cuts: &[usize]) -> Option<Cells> {
    let mut cropped = cells.clone();
    for (axis, &size) in sizes.iter().enumerate() {
        let (length, surplus) = (cropped.sizes[axis], cropped.sizes[axis].checked_sub(size)?);
        let start = cuts.get(axis).map_or(size, |&cut| cut.min(size));
        let inner: usize = cropped.sizes[axis + 1..].iter().product();
        let mut indices = 0..;
        if surplus > 0 {
            cropped.values.retain(|_| {
                indices.next().is_some_and(|index| !(start..start + surplus).contains(&(index / inner % length)))
            });
        }
        cropped.sizes[axis] = size;
    }
    Some(cropped)
}

impl Source for Replay<'_> {
    fn number(&mut self, request: &Request<'_>) -> Result<i64, Box<Diagnostic>> {
        self.play(request.span, |entry| {
            let ends_list = request.record.is_some_and(|record| record.count == Some(record.index + 1));
            if ends_list && request.place.last && entry.layout == Layout::Space {
                entry.layout = Layout::LineEnd;
            }
            match entry.item {
                Item::Number { value, .. } if request.range.as_ref().is_none_or(|range| range.contains(&value)) => {
                    Some(value)
                }
                _ => None,
            }
        })
    }

    fn word(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        let word = self.play(request.span, |entry| match &entry.item {
            Item::Word(word) if request.choices.is_none_or(|choices| choices.contains(&&word[..])) => {
                Some(Buffer::copied(word))
            }
            _ => None,
        })?;
        Ok(word?)
    }

    fn line(&mut self, request: &Request<'_>) -> Result<Buffer<char>, Box<Diagnostic>> {
        self.word(request)
    }

    /// The text around each hole is in that hole's entry.
    fn pattern(&mut self, pattern: &Pattern, _: Option<Record>) -> Result<(), Box<Diagnostic>> {
        if pattern.parts.iter().any(|(part, _)| matches!(part, Part::Hole(_))) {
            return Ok(());
        }
        self.play(pattern.span, |_| Some(()))
    }

    fn has_record(&mut self, request: &RecordRequest) -> Result<bool, Box<Diagnostic>> {
        self.play(request.span, |entry| match entry.item {
            // No text stands for no records, since blank lines before the first are skipped.
            Item::More(has_more) if has_more || request.index > 0 => Some(has_more),
            _ => None,
        })
    }

    fn grid(&mut self, request: &GridRequest<'_>) -> Result<(Shape, Contents), Box<Diagnostic>> {
        let cuts = self.cuts;
        self.play(request.span, |entry| {
            let Item::Grid(cells) = &mut entry.item else { return None };
            let sizes: Axes<usize> =
                request.sizes.iter().zip(&cells.sizes).map(|((asked, _), &size)| asked.unwrap_or(size)).collect();
            **cells = crop(cells, &sizes, cuts)?;
            Some(cells.deliver(request))
        })?
    }

    fn at_end(&mut self, _: Span) -> Result<bool, Box<Diagnostic>> {
        if let Some(at_end) = self.played.standing_answer() {
            return Ok(at_end);
        }
        let Some(entry) = self.rest.find(|entry| matches!(entry.item, Item::AtEnd(_))) else { return Ok(true) };
        self.played.0.push(entry);
        Ok(self.played.standing_answer() == Some(true))
    }

    fn position(&self) -> u64 {
        self.position
    }
}
