//! How lists are stored.

use super::Outcome;
use super::value::Value;
use crate::budget::{self, Buffer, Claim, Exhausted};
use crate::diagnostics::TooLong;
use crate::grid::{Body, Journal, Layer, Numbers, Word};
use crate::kernels::components::Parts;
use crate::limits::MAX_LIST_LENGTH;

const SHARED_VALUE_BYTES: usize = 64;

#[derive(Debug)]
pub struct List {
    items: Items,
    /// The places written by [`Self::edit`], each as a word's index, so that a loop need not compare whole lists.
    pub journal: Journal,
    /// For the items that take memory even if they hold no buffer.
    claim: Claim,
}

#[derive(Debug)]
enum Items {
    /// Numbers or truths. Every empty list starts as one of these.
    Numbers(Numbers),
    Components(Parts),
    Values(Buffer<Value>),
}

impl List {
    pub fn new() -> Self {
        Self { items: Items::Numbers(Numbers::new()), journal: Journal::new(), claim: Claim::default() }
    }

    pub fn of_components(parts: Parts) -> Self {
        Self { items: Items::Components(parts), journal: Journal::new(), claim: Claim::default() }
    }

    pub fn collect(items: impl IntoIterator<Item = Value>) -> Outcome<Self> {
        let mut list = Self::new();
        items.into_iter().try_for_each(|item| list.push(item))?;
        Ok(list)
    }

    pub fn duplicate(&self) -> Result<Self, Exhausted> {
        budget::spend(self.len())?;
        let items = match &self.items {
            Items::Numbers(numbers) => Items::Numbers(numbers.converted(numbers.width())?),
            _ => Items::Values(Buffer::collect(self.iter())?),
        };
        Ok(Self { items, journal: self.journal.duplicate()?, claim: Claim::default() })
    }

    #[inline]
    pub fn len(&self) -> usize {
        match &self.items {
            Items::Numbers(numbers) => numbers.len(),
            Items::Components(parts) => parts.len(),
            Items::Values(values) => values.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> Value {
        match &self.items {
            Items::Numbers(numbers) => Value::Number(numbers.get(index)),
            Items::Components(parts) => parts.get(index).into(),
            Items::Values(values) => values[index].clone(),
        }
    }

    /// The numbers of a list of numbers, or the parts of one point after another's.
    pub fn flat_numbers(&self) -> impl Iterator<Item = i64> {
        self.iter().flat_map(|item| crate::grid::Axes::<i64>::from_slice(item.parts()))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> {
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
        self.put(index, item)?;
        Ok(self.journal.record(&[Word { index, bits: 1 }], self.len())?)
    }

    #[inline]
    fn put(&mut self, index: usize, item: Value) -> Outcome {
        budget::spend(1)?;
        if index >= MAX_LIST_LENGTH {
            return Err(TooLong::List.into());
        }
        let is_new = index == self.len();
        match (&mut self.items, item) {
            (Items::Numbers(numbers), Value::Number(number)) if is_new => numbers.push(number)?,
            (Items::Numbers(numbers), Value::Number(number)) => numbers.set(index, number)?,
            (Items::Values(values), item) if is_new => {
                if matches!(item, Value::Text(_) | Value::Layer(Layer { body: Body::Spots(_), .. })) {
                    self.claim.add(SHARED_VALUE_BYTES)?;
                }
                values.push(item)?;
            }
            (Items::Values(values), item) => values[index] = item,
            (_, item) => {
                self.items = Items::Values(Buffer::collect(self.iter())?);
                return self.put(index, item);
            }
        }
        Ok(())
    }
}
