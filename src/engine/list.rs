//! How lists are stored.

use std::cell::RefCell;
use std::ops::Range;

use super::Outcome;
use super::finding::ListIndex;
use super::value::Value;
use crate::budget::{self, Buffer, Claim, Exhausted};
use crate::diagnostics::TooLong;
use crate::grid::{Axes, Body, Journal, Layer, Numbers, Word, with_numbers};
use crate::kernels::components::Parts;
use crate::limits::MAX_LIST_LENGTH;

const SHARED_VALUE_BYTES: usize = 64;

#[derive(Debug)]
pub struct List {
    items: Items,
    /// The places written by [`Self::edit`], each as a word's index, so that a loop need not compare whole lists.
    pub journal: Journal,
    pub(super) index: RefCell<ListIndex>,
    /// For the items that take memory even if they hold no buffer.
    claim: Claim,
}

#[derive(Debug)]
enum Items {
    /// Numbers, truths or points: so many numbers an item. Every empty list starts as one of these.
    Flat {
        width: usize,
        length: usize,
        numbers: Numbers,
    },
    Components(Parts),
    Values(Buffer<Value>),
}

impl List {
    fn of(items: Items) -> Self {
        Self { items, journal: Journal::new(), index: RefCell::default(), claim: Claim::default() }
    }

    pub fn new() -> Self {
        Self::of(Items::Flat { width: 1, length: 0, numbers: Numbers::new() })
    }

    pub fn of_numbers(numbers: Numbers) -> Self {
        Self::of_parts(numbers, 1)
    }

    /// Of points, each of so many of the numbers.
    pub fn of_parts(numbers: Numbers, width: usize) -> Self {
        Self::of(Items::Flat { width, length: numbers.len() / width, numbers })
    }

    /// Empties a list of numbers or points that nobody else has seen, and keeps its room.
    pub fn clear(&mut self) {
        if let Items::Flat { length, numbers, .. } = &mut self.items {
            *length = 0;
            with_numbers!(numbers, items => items.clear());
            self.index.get_mut().forget();
        }
    }

    /// Some items of one list and then some of another, and so on, if all are numbers, truths or points.
    pub fn of_pieces(pieces: &[(&Self, Range<usize>)]) -> Outcome<Option<Self>> {
        let length: usize = pieces.iter().map(|(_, places)| places.len()).sum();
        if length > MAX_LIST_LENGTH {
            return Err(TooLong::List.into());
        }
        let mut joined = Numbers::new();
        let mut parts = 1;
        for (list, places) in pieces.iter().filter(|(_, places)| !places.is_empty()) {
            let Items::Flat { width, ref numbers, .. } = list.items else { return Ok(None) };
            parts = width;
            budget::spend(places.len())?;
            joined.widen_to(numbers.width())?;
            with_numbers!(&mut joined, joined => joined.grow_to(length * width))?;
            joined.extend_from(numbers, places.start * width..places.end * width)?;
        }
        Ok(Some(Self::of_parts(joined, parts)))
    }

    /// Keeps the first so many items of a list of numbers, truths or points that others may have seen.
    pub fn truncate(&mut self, most: usize) {
        if let Items::Flat { width, length, numbers } = &mut self.items
            && most < *length
        {
            *length = most;
            with_numbers!(numbers, items => items.truncate(most * *width));
            self.index.get_mut().forget();
            self.journal = Journal::new();
        }
    }

    pub fn of_components(parts: Parts) -> Self {
        Self::of(Items::Components(parts))
    }

    pub fn collect(items: impl IntoIterator<Item = Value>) -> Outcome<Self> {
        let mut list = Self::new();
        items.into_iter().try_for_each(|item| list.push(item))?;
        Ok(list)
    }

    pub fn duplicate(&self) -> Result<Self, Exhausted> {
        budget::spend(self.len())?;
        let items = match self.items {
            Items::Flat { width, length, ref numbers } => {
                Items::Flat { width, length, numbers: numbers.converted(numbers.width())? }
            }
            Items::Components(_) | Items::Values(_) => Items::Values(Buffer::collect(self.iter())?),
        };
        Ok(Self { journal: self.journal.duplicate()?, ..Self::of(items) })
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.items {
            Items::Flat { length, .. } => *length,
            Items::Components(parts) => parts.len(),
            Items::Values(values) => values.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Value {
        match self.items {
            Items::Flat { width: 1, ref numbers, .. } => Value::Number(numbers.get(index)),
            Items::Flat { width, ref numbers, .. } => {
                let mut parts = Axes::new();
                (0..width).for_each(|part| parts.push(numbers.get(index * width + part)));
                Value::Point(parts)
            }
            Items::Components(ref parts) => parts.get(index).into(),
            Items::Values(ref values) => values[index].clone(),
        }
    }

    /// The numbers of a list of numbers or truths, or the parts of one point after another's.
    #[inline]
    pub fn numbers(&self) -> Option<&Numbers> {
        if let Items::Flat { numbers, .. } = &self.items { Some(numbers) } else { None }
    }

    /// The numbers, or the items, to change without its knowing. `None` if its changes are being recorded.
    #[cfg(feature = "machine-code")]
    pub fn lend(&mut self, may_forget: bool) -> Option<(Option<&mut Numbers>, &mut [Value])> {
        if !self.journal.falls_dormant(may_forget) {
            return None;
        }
        self.index.get_mut().forget();
        match &mut self.items {
            Items::Flat { numbers, .. } => Some((Some(numbers), &mut [])),
            Items::Values(values) => Some((None, values)),
            Items::Components(_) => None,
        }
    }

    /// The start of its numbers, and how many items they have room for. `None` if its changes are being recorded.
    #[cfg(feature = "machine-code")]
    pub fn lend_room(&mut self) -> Option<(*mut u8, usize)> {
        let (Items::Flat { width, numbers, .. }, true) = (&mut self.items, self.journal.is_dormant()) else {
            return None;
        };
        let (start, room) = with_numbers!(numbers, items => { let (start, room) = items.room(); (start.cast(), room) });
        Some((start, (room / *width).min(MAX_LIST_LENGTH)))
    }

    /// Takes in the items that have been written to its room.
    ///
    /// # Safety
    /// All the numbers of so many items must have been written, within the room that was lent.
    #[cfg(feature = "machine-code")]
    pub unsafe fn take_in(&mut self, items: usize) {
        if let Items::Flat { width, length, numbers } = &mut self.items {
            *length = items;
            // SAFETY: the caller has written them.
            unsafe { with_numbers!(numbers, numbers => numbers.set_length(items * *width)) };
        }
    }

    pub fn flat_numbers(&self) -> impl Iterator<Item = i64> {
        self.numbers().into_iter().flat_map(|numbers| (0..numbers.len()).map(|place| numbers.get(place)))
    }

    /// The items, if they are stored as they are.
    #[inline]
    pub fn values(&self) -> Option<&[Value]> {
        if let Items::Values(values) = &self.items { Some(values) } else { None }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index))
    }

    /// Adds to a list that is still being built.
    #[inline]
    pub fn push(&mut self, item: Value) -> Outcome {
        self.put(self.len(), item)
    }

    /// Adds items to a list that others may have seen.
    pub fn append(&mut self, more: &Self) -> Outcome {
        if self.len() + more.len() > MAX_LIST_LENGTH {
            return Err(TooLong::List.into());
        }
        if more.len() < self.len().max(2) {
            return more.iter().try_for_each(|item| self.edit(self.len(), item));
        }
        // Recording this many changes would cost more than the fresh copy that a new journal forces on its readers.
        self.journal = Journal::new();
        more.iter().try_for_each(|item| self.push(item))
    }

    /// Sets an item, or adds one just past the end, in a list that others may have seen.
    pub fn edit(&mut self, index: usize, item: Value) -> Outcome {
        if let Value::Number(_) | Value::Point(_) = item {
            return self.edit_parts(index, item.parts());
        }
        self.note_edit(index)?;
        self.put(index, item)
    }

    /// As [`Self::edit`], for a number or a point.
    #[inline]
    pub fn edit_parts(&mut self, index: usize, parts: &[i64]) -> Outcome {
        self.note_edit(index)?;
        self.put_parts(index, parts)
    }

    /// Lends an item to `change`, without making a copy of what it holds.
    pub fn change_item(&mut self, index: usize, change: impl FnOnce(&mut Value) -> Outcome) -> Outcome {
        self.note_edit(index)?;
        if let Items::Values(values) = &mut self.items {
            return change(&mut values[index]);
        }
        let mut item = self.get(index);
        change(&mut item)?;
        self.put(index, item)
    }

    #[inline]
    fn note_edit(&mut self, index: usize) -> Result<(), Exhausted> {
        if index < self.len() {
            self.index.get_mut().forget();
        }
        self.journal.record(&[Word { index, bits: 1 }], self.len())
    }

    #[inline]
    fn put_parts(&mut self, index: usize, parts: &[i64]) -> Outcome {
        let Items::Flat { width, length, numbers } = &mut self.items else {
            unreachable!("a list's items are of one type")
        };
        if index < *length {
            return Ok((index * parts.len()..).zip(parts).try_for_each(|(place, &part)| numbers.set(place, part))?);
        }
        if index >= MAX_LIST_LENGTH {
            return Err(TooLong::List.into());
        }
        parts.iter().try_for_each(|&part| numbers.push(part))?;
        *width = parts.len();
        *length += 1;
        Ok(())
    }

    #[inline]
    fn put(&mut self, index: usize, item: Value) -> Outcome {
        budget::spend(1)?;
        if let Value::Number(_) | Value::Point(_) = item {
            return self.put_parts(index, item.parts());
        }
        if index >= MAX_LIST_LENGTH {
            return Err(TooLong::List.into());
        }
        let Items::Values(values) = &mut self.items else {
            self.items = Items::Values(Buffer::collect(self.iter())?);
            return self.put(index, item);
        };
        if index < values.len() {
            values[index] = item;
            return Ok(());
        }
        if let Value::List(_) = item {
            self.claim.add(size_of::<Self>())?;
        } else if matches!(item, Value::Text(_) | Value::Layer(Layer { body: Body::Spots(_), .. })) {
            self.claim.add(SHARED_VALUE_BYTES)?;
        }
        Ok(values.push(item)?)
    }
}
