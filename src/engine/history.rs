//! What a named loop remembers of its rounds.

use super::frame::Frame;
use super::value::Value;
use super::world::World;
use super::{Engine, Outcome};
use crate::budget::{Buffer, Exhausted};
use crate::diagnostics::Fault;
use crate::grid::{Cell, Change, Layer, Numbers, Shape, Width};
use crate::ir::History;
use crate::kernels::regions::Union;
use crate::number::LARGEST;
use crate::span::Span;

/// Only the parts that the program reads are kept up.
pub struct Record {
    pub wanted: History,
    pub rounds: u64,
    pub changes: u128,
    pub stable: bool,
    pub period: u64,
    pub last: Change,
    time: Numbers,
    /// Where the cells of `last` and `time` lie, if either is wanted.
    frame: Option<Frame>,
}

impl Record {
    pub fn new(wanted: History, world: &World) -> Result<Self, Exhausted> {
        let time = Numbers::zeroed(Width::One, if wanted.time.is_some() { world.shape.cells() } else { 0 })?;
        let frame = wanted.last.or(wanted.time).map(|_| world.frame());
        let last = Change::Listed(Buffer::new());
        Ok(Self { wanted, rounds: 0, changes: 0, stable: false, period: 0, last, time, frame })
    }

    /// Moves its cells to where those of a growing grid now lie.
    pub fn follow(&mut self, world: &World) -> Result<(), Exhausted> {
        let Some(frame) = self.frame.as_mut().filter(|frame| !world.is_in(frame)) else { return Ok(()) };
        let from = std::mem::replace(frame, world.frame());
        if self.wanted.time.is_some() {
            self.time = from.carry_numbers(&self.time, frame)?;
        }
        let last = std::mem::replace(&mut self.last, Change::Listed(Buffer::new())).into_words(&from.shape)?;
        self.last = Change::Listed(Buffer::collect(from.carry(&Layer::sparse(last), frame)?.words())?);
        Ok(())
    }

    /// Whether it needs to be told what each round changed.
    pub fn follows_rounds(&self) -> bool {
        let History { last, time, changes, stable, .. } = self.wanted;
        [last, time, changes, stable].iter().any(Option::is_some)
    }

    /// Counts one round.
    pub fn count(&mut self, world: &World, mut change: Change) -> Result<(), Exhausted> {
        let shape = &*world.shape;
        self.last = Change::Listed(Buffer::new());
        self.follow(world)?;
        self.rounds += 1;
        if self.wanted.time.is_some() {
            let words = change.into_words(shape)?;
            self.stamp(shape, words.iter().flat_map(|word| word.cells(shape)))?;
            change = Change::Listed(words);
        }
        if self.wanted.changes.is_some() {
            self.changes += u128::from(change.count(shape)?);
        }
        if self.wanted.last.is_some() {
            self.last = change;
        }
        Ok(())
    }

    /// Notes that the round just counted changed these cells.
    pub fn stamp(&mut self, shape: &Shape, mut cells: impl Iterator<Item = Cell>) -> Result<(), Exhausted> {
        cells.try_for_each(|cell| self.time.set(shape.index(cell), self.rounds as i64))
    }
}

impl Engine<'_> {
    pub(super) fn publish(&mut self, mut record: Record, span: Span) -> Outcome {
        record.follow(&self.world)?;
        let Record { wanted, rounds, changes, stable, period, last, time, .. } = record;
        let changes = i64::try_from(changes).ok().filter(|&changes| changes <= LARGEST);
        let changes = changes.ok_or_else(|| Fault::TotalOverflow("the number of changes").at(span))?;
        let numbers = [
            (wanted.rounds, rounds as i64),
            (wanted.changes, changes),
            (wanted.stable, stable.into()),
            (wanted.period, period as i64),
        ];
        for (variable, number) in numbers {
            variable.inspect(|&variable| self.set(variable, Value::Number(number)));
        }
        if let Some(variable) = wanted.last {
            let mut region = Union::new(&self.world.shape);
            last.into_words(&self.world.shape)?.iter().try_for_each(|&word| region.add_word(word))?;
            self.set(variable, region.finish().into());
        }
        wanted.time.inspect(|&variable| self.set(variable, Layer::array(time).into()));
        Ok(())
    }
}
