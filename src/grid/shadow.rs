//! A layer as it last was, for telling exactly what has changed since.

use super::{Difference, Layer, Patch, Shape, Version, Word};
use crate::budget::{self, Buffer, Exhausted};

#[derive(Debug)]
pub struct Shadow {
    copy: Layer,
    version: Version,
    patch: Patch,
}

/// The cells that differ between two states of a layer.
#[derive(Debug)]
pub enum Change {
    /// In any order, and no cell twice.
    Listed(Buffer<Word>),
    /// Too many to be worth listing: the layer before and after.
    Between(Layer, Layer),
}

impl Shadow {
    pub fn new(layer: &Layer) -> Self {
        Self { copy: layer.clone(), version: layer.version(), patch: Patch::default() }
    }

    pub fn layer(&self) -> &Layer {
        &self.copy
    }

    /// Of the layer that it follows, when it last caught up.
    pub fn version(&self) -> &Version {
        &self.version
    }

    /// Catches up with the layer. While that is changed in place, the shadow keeps its own cells and repeats each
    /// change, since sharing the layer's would make every change a copy of them all.
    pub fn catch_up(&mut self, shape: &Shape, now: &Layer) -> Result<Change, Exhausted> {
        let version = std::mem::replace(&mut self.version, now.version());
        let Some(lists) = now.changes_since(&version).filter(|_| now.is_dense()) else {
            return Ok(Change::Between(std::mem::replace(&mut self.copy, now.clone()), now.clone()));
        };
        self.copy.outside = now.outside;
        if let ([flips], true) = (&*lists, now.is_one_flip_after(&version)) {
            budget::visit(flips.len() * 64)?;
            self.patch.clear();
            self.patch.flip(0, flips.iter().copied())?;
            self.patch.apply(shape, &mut self.copy)?;
            return Ok(Change::Listed(Buffer::copied(flips)?));
        }
        let mut words = Buffer::new();
        lists.into_iter().try_for_each(|list| words.extend_from_slice(list))?;
        budget::visit(words.len() * 64)?;
        Word::normalize(&mut words);
        let difference = Difference::new(shape, &self.copy, now);
        words.iter_mut().for_each(|word| word.bits = difference.at(word.index));
        words.retain(|word| word.bits != 0);
        self.patch.clear();
        self.patch.copy(shape, &self.copy, &words, now)?;
        self.patch.apply(shape, &mut self.copy)?;
        Ok(Change::Listed(words))
    }
}

impl Change {
    pub fn is_empty(&self, shape: &Shape) -> bool {
        match self {
            Self::Listed(words) => words.is_empty(),
            Self::Between(before, after) => Difference::new(shape, before, after).next_from(0).is_none(),
        }
    }

    pub fn count(&self, shape: &Shape) -> Result<u64, Exhausted> {
        match self {
            Self::Listed(words) => Ok(Word::count(words)),
            Self::Between(before, after) => Difference::new(shape, before, after).count(),
        }
    }

    pub fn into_words(self, shape: &Shape) -> Result<Buffer<Word>, Exhausted> {
        match self {
            Self::Listed(words) => Ok(words),
            Self::Between(before, after) => {
                if after.is_dense() && !before.shares_cells_with(&after) {
                    budget::visit(shape.cells())?;
                }
                Buffer::collect(Difference::new(shape, &before, &after).words())
            }
        }
    }
}
