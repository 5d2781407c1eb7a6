//! Records of which cells changed, so that whatever was computed from a layer can catch up at the cost of the change.

use std::cell::Cell;

use smallvec::SmallVec;

use super::{Body, Layer, Word, WordList};
use crate::budget::{Buffer, Exhausted};

/// Names one state of one plane or array. Copies share the stamps of their common past, and never a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp(u64);

impl Stamp {
    fn fresh() -> Self {
        thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
        LAST.set(LAST.get() + 1);
        Self(LAST.get())
    }
}

#[derive(Debug)]
pub struct Journal {
    stamp: Stamp,
    /// Each earlier state that is still remembered, with where the changes after it start.
    earlier: Buffer<(Stamp, usize)>,
    changes: Buffer<Word>,
    /// Whether anyone has asked for its stamp since it last forgot its past.
    is_watched: Cell<bool>,
}

impl Journal {
    pub fn new() -> Self {
        Self { stamp: Stamp::fresh(), earlier: Buffer::new(), changes: Buffer::new(), is_watched: Cell::new(false) }
    }

    pub fn duplicate(&self) -> Result<Self, Exhausted> {
        if self.is_dormant() {
            return Ok(Self::new());
        }
        let earlier = Buffer::copied(&self.earlier)?;
        Ok(Self { stamp: self.stamp(), earlier, changes: Buffer::copied(&self.changes)?, is_watched: Cell::new(true) })
    }

    /// Whether nobody holds a stamp that it could answer for, so that changes need not be recorded.
    #[inline]
    pub fn is_dormant(&self) -> bool {
        !self.is_watched.get() && self.earlier.is_empty()
    }

    /// Whether changes may go unrecorded from here on. If `may_forget` allows, its readers are made to start afresh.
    #[cfg(feature = "machine-code")]
    pub fn falls_dormant(&mut self, may_forget: bool) -> bool {
        if may_forget && !self.is_dormant() {
            *self = Self::new();
        }
        self.is_dormant()
    }

    /// The past is forgotten once it is a fair share of the `words` of the whole layer. A reader that is further behind
    /// starts afresh, which costs no more than a constant times the changes that it missed.
    #[inline]
    pub fn record(&mut self, changes: &[Word], words: usize) -> Result<(), Exhausted> {
        if self.is_dormant() {
            return Ok(());
        }
        if self.changes.len() > words / 2 + 256 {
            self.earlier.clear();
            self.changes.clear();
            if !self.is_watched.replace(false) {
                self.stamp = Stamp::fresh();
                return Ok(());
            }
        }
        self.earlier.push((self.stamp, self.changes.len()))?;
        self.stamp = Stamp::fresh();
        self.changes.extend_from_slice(changes)
    }

    pub fn stamp(&self) -> Stamp {
        self.is_watched.set(true);
        self.stamp
    }

    pub fn since(&self, stamp: Stamp) -> Option<&[Word]> {
        if stamp == self.stamp {
            return Some(&[]);
        }
        let latest = self.earlier.last().filter(|latest| latest.0 == stamp);
        let entry =
            latest.or_else(|| Some(&self.earlier[self.earlier.binary_search_by_key(&stamp, |entry| entry.0).ok()?]));
        Some(&self.changes[entry?.1..])
    }
}

/// A layer's state at one time. It does not keep the cells alive, so the layer can still be changed in place.
#[derive(Clone, Debug)]
pub enum Version {
    Stamps(SmallVec<[Stamp; 3]>),
    Words(WordList),
    /// Sparse fields never change, so the layer itself can be kept.
    Spots(Layer),
}

impl Layer {
    fn journals(&self) -> SmallVec<[&Journal; 3]> {
        match &self.body {
            Body::Plane(plane) => [&plane.journal].into_iter().collect(),
            Body::Coded(coded) => coded.planes.iter().map(|plane| &plane.journal).collect(),
            Body::Array(array) => [&array.journal].into_iter().collect(),
            Body::Words(_) | Body::Spots(_) => SmallVec::new(),
        }
    }

    pub fn version(&self) -> Version {
        match &self.body {
            Body::Words(words) => Version::Words(words.clone()),
            Body::Spots(_) => Version::Spots(self.clone()),
            _ => Version::Stamps(self.journals().iter().map(|journal| journal.stamp()).collect()),
        }
    }

    /// Whether it is a single plane that was changed just once since, so that the list of changes is exact.
    pub fn is_one_flip_after(&self, version: &Version) -> bool {
        let (Version::Stamps(stamps), [plane]) = (version, self.planes()) else { return false };
        plane.journal.earlier.last().is_some_and(|latest| **stamps == [latest.0])
    }

    /// Lists that together cover every cell that differs from an earlier version, if that is known.
    pub fn changes_since<'a>(&'a self, version: &'a Version) -> Option<SmallVec<[&'a [Word]; 3]>> {
        match (version, &self.body) {
            (Version::Words(before), Body::Words(now)) if before == now => Some(SmallVec::new()),
            (Version::Words(before), Body::Words(now)) => Some([&**before, &**now].into_iter().collect()),
            (Version::Spots(before), _) => before.shares_cells_with(self).then(SmallVec::new),
            (Version::Stamps(stamps), _) => {
                let journals = self.journals();
                let lists = journals.iter().zip(stamps).map(|(journal, &stamp)| journal.since(stamp));
                if journals.len() == stamps.len() { lists.collect() } else { None }
            }
            (Version::Words(_), _) => None,
        }
    }
}
