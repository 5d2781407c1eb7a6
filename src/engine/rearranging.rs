//! Lists made from the items of others.

use std::hash::Hasher;

use rustc_hash::FxHasher;

use super::Outcome;
use super::list::List;
use super::value::Value;
use crate::budget::{self, Buffer};
use crate::grid::Shape;
use crate::ir::Type;

impl List {
    pub fn followed_by(&self, other: &Self) -> Outcome<Self> {
        if let Some(both) = Self::of_pieces(&[(self, 0..self.len()), (other, 0..other.len())])? {
            return Ok(both);
        }
        let mut both = self.duplicate()?;
        both.append(other)?;
        Ok(both)
    }

    pub fn sorted(&self) -> Outcome<Self> {
        if let Some(Value::Text(_)) = self.iter().next() {
            let mut texts = Buffer::collect(self.iter())?;
            // A sort cannot be interrupted. Comparing a text that is listed many times only once bounds its time by the
            // memory that the texts take.
            texts.sort_unstable_by_key(|text| text.text().as_ptr());
            let mut copies = Buffer::collect(texts.chunk_by(|one, other| std::ptr::eq(one.text(), other.text())))?;
            copies.sort_unstable_by(|one, other| one[0].text().cmp(other[0].text()));
            return Self::collect(copies.iter().copied().flatten().cloned());
        }
        if let Some(Value::Point(first)) = self.iter().next() {
            let numbers = Buffer::collect(self.flat_numbers())?;
            let mut points = Buffer::collect(numbers.chunks_exact(first.len()))?;
            points.sort_unstable();
            return Self::collect(points.iter().map(|parts| Value::from_parts(parts)));
        }
        let mut numbers = Buffer::collect(self.iter().map(|item| item.number()))?;
        numbers.sort_unstable();
        Self::collect(numbers.iter().copied().map(Value::Number))
    }

    pub fn distinct(&self, shape: &Shape, list_type: Type) -> Outcome<Self> {
        let mut prints = Buffer::with_capacity(self.len())?;
        for (index, item) in self.iter().enumerate() {
            budget::spend(item.weight(shape))?;
            let mut hasher = FxHasher::default();
            item.fingerprint(shape, list_type.element() == Type::Field, &mut hasher);
            prints.push((hasher.finish(), index))?;
        }
        prints.sort_unstable();
        let mut firsts = Buffer::<usize>::new();
        for alike in prints.chunk_by(|one, other| one.0 == other.0) {
            let start = firsts.len();
            for &(_, index) in alike {
                budget::spend(self.get(index).weight(shape))?;
                if !firsts[start..].iter().any(|&first| self.get(first).same(&self.get(index), shape, false)) {
                    firsts.push(index)?;
                }
            }
        }
        firsts.sort_unstable();
        Self::collect(firsts.iter().map(|&index| self.get(index)))
    }
}

/// For a list or a text.
impl Value {
    pub fn reversed(&self) -> Outcome<Self> {
        if let Self::Text(text) = self {
            return Self::new_text(Buffer::collect(text.iter().rev().copied())?);
        }
        Ok(List::collect(self.list().iter().rev())?.into())
    }

    /// The items from `start` up to `end`, as far as it has them.
    pub fn slice(&self, start: usize, end: usize) -> Outcome<Self> {
        let places = start.min(self.length())..end.min(self.length());
        if let Self::Text(text) = self {
            return Self::new_text(Buffer::copied(&text[places])?);
        }
        if let Some(piece) = List::of_pieces(&[(self.list(), places.clone())])? {
            return Ok(piece.into());
        }
        Ok(List::collect(places.map(|place| self.list().get(place)))?.into())
    }
}
