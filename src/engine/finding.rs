//! `find` and `has`: by a scan, and by an index once a list that stays or only grows has been scanned enough.

use std::hash::Hasher;

use rustc_hash::{FxHashMap, FxHasher};

use super::Outcome;
use super::list::List;
use super::value::Value;
use crate::budget::{self, Buffer, Claim};
use crate::grid::{Narrow, Shape, with_numbers};
use crate::number::INF;

/// A shorter list is scanned sooner than it is hashed.
const LEAST_INDEXED: usize = 48;
/// Indexing an item costs about as much as scanning this many.
const SCANS_PER_INDEX: usize = 8;

#[derive(Debug, Default)]
pub struct ListIndex {
    /// The items looked at since the list was last changed.
    scanned: usize,
    table: Option<Box<Firsts>>,
}

#[derive(Debug, Default)]
struct Firsts {
    /// For each fingerprint, the first position that has it.
    positions: FxHashMap<u64, u32>,
    /// How many items it covers.
    length: usize,
    claim: Claim,
}

impl ListIndex {
    #[inline]
    pub fn forget(&mut self) {
        if self.scanned > 0 {
            *self = Self::default();
        }
    }
}

impl List {
    /// The first position of an item, or `inf`.
    pub fn find(&self, item: &Value, shape: &Shape, is_field: bool) -> Outcome<i64> {
        let mut index = self.index.borrow_mut();
        let mut start = 0;
        if self.len() >= LEAST_INDEXED && (index.table.is_some() || index.scanned > SCANS_PER_INDEX * self.len()) {
            let fingerprint = |item: &Value| {
                let mut hasher = FxHasher::default();
                item.fingerprint(shape, is_field, &mut hasher);
                budget::spend(item.weight(shape)).map(|()| hasher.finish())
            };
            let table = index.table.get_or_insert_default();
            while table.length < self.len() {
                table.claim.add_entry::<u64, u32>()?;
                table.positions.entry(fingerprint(&self.get(table.length))?).or_insert(table.length as u32);
                table.length += 1;
            }
            let Some(&first) = table.positions.get(&fingerprint(item)?) else { return Ok(INF) };
            start = first as usize;
        }
        let found = self.scan(item, start, shape)?;
        index.scanned = index.scanned.saturating_add(found.unwrap_or(self.len()) - start + 1);
        Ok(found.map_or(INF, |position| position as i64))
    }

    fn scan(&self, item: &Value, start: usize, shape: &Shape) -> Outcome<Option<usize>> {
        if let (Some(numbers), Value::Number(_) | Value::Point(_)) = (self.numbers(), item) {
            let parts = item.parts();
            let found = with_numbers!(numbers, all => {
                let mut items = all[start * parts.len()..].chunks_exact(parts.len());
                items.position(|other| other.iter().zip(parts).all(|(other, &part)| other.widen() == part))
            });
            budget::spend(found.unwrap_or(self.len() - start))?;
            return Ok(found.map(|ahead| start + ahead));
        }
        for position in start..self.len() {
            budget::spend(item.weight(shape))?;
            if self.get(position).same(item, shape, false) {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }
}

/// The first position at or after `start` where a text has a piece, in time linear in both.
pub struct PieceFinder<'a> {
    piece: &'a [char],
    /// For each start of the piece, the length of the longest shorter start that it ends in.
    borders: Buffer<u32>,
}

impl<'a> PieceFinder<'a> {
    pub fn new(piece: &'a [char]) -> Outcome<Self> {
        let mut finder = Self { piece, borders: Buffer::zeroed(piece.len())? };
        for (end, &letter) in piece.iter().enumerate().skip(1) {
            finder.borders[end] = finder.matched_after(finder.borders[end - 1] as usize, letter) as u32;
        }
        Ok(finder)
    }

    fn matched_after(&self, mut matched: usize, next: char) -> usize {
        while matched > 0 && self.piece[matched] != next {
            matched = self.borders[matched - 1] as usize;
        }
        if self.piece[matched] == next { matched + 1 } else { 0 }
    }

    pub fn find(&self, text: &[char], start: usize) -> Option<usize> {
        let mut matched = 0;
        let mut end = start;
        while matched < self.piece.len() {
            matched = self.matched_after(matched, *text.get(end)?);
            end += 1;
        }
        Some(end - matched)
    }
}
