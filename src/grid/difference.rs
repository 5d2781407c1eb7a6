//! Where two layers of one shape differ.

use super::{Body, Encoding, Layer, Narrow, Numbers, Shape, Word};
use crate::budget::{self, Buffer, Exhausted};
use crate::simd::vectorized;

/// Words that are compared in one sweep before looking at any of them singly.
const SWEEP: usize = 16;

pub struct Difference<'a> {
    shape: &'a Shape,
    layers: [&'a Layer; 2],
    /// Whether the layers are planes that mean the same.
    planar: bool,
}

impl<'a> Difference<'a> {
    pub fn new(shape: &'a Shape, first: &'a Layer, second: &'a Layer) -> Self {
        let planar = !first.planes().is_empty()
            && first.planes().len() == second.planes().len()
            && Encoding::of(first) == Encoding::of(second);
        Self { shape, layers: [first, second], planar }
    }

    /// The cells of one word that differ.
    #[inline]
    pub fn at(&self, index: usize) -> u64 {
        let ([first, second], shape) = (self.layers, self.shape);
        if self.planar {
            let planes = first.planes().iter().zip(second.planes());
            return planes.fold(0, |bits, (ours, theirs)| bits | ours.bits()[index] ^ theirs.bits()[index]);
        }
        let word = Word { index, bits: shape.word_mask(shape.split(index).1) };
        match (&first.body, &second.body) {
            (Body::Plane(_) | Body::Words(_), _) => return first.word(index) ^ second.word(index),
            (Body::Array(ours), Body::Array(theirs)) => {
                let (start, length) = (shape.index(shape.cell_in_word(index, 0)), word.bits.count_ones() as usize);
                match (ours.numbers(), theirs.numbers()) {
                    (Numbers::One(ours), Numbers::One(theirs)) => {
                        return unequal(&ours[start..][..length], &theirs[start..]);
                    }
                    (Numbers::Two(ours), Numbers::Two(theirs)) => {
                        return unequal(&ours[start..][..length], &theirs[start..]);
                    }
                    (Numbers::Four(ours), Numbers::Four(theirs)) => {
                        return unequal(&ours[start..][..length], &theirs[start..]);
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        let differing = word.cells(shape).filter(|&cell| first.get(shape, cell) != second.get(shape, cell));
        differing.fold(0, |bits, cell| bits | 1 << (cell.column % 64))
    }

    /// The first word at or after `start` with a difference.
    pub fn next_from(&self, mut start: usize) -> Option<Word> {
        let [first, second] = self.layers;
        if first.shares_cells_with(second) {
            return None;
        }
        let words = self.shape.words();
        while start < words {
            let end = self.next_candidate(start).unwrap_or(words);
            start = end + 1;
            let bits = if end < words { self.at(end) } else { 0 };
            if bits != 0 {
                return Some(Word { index: end, bits });
            }
        }
        None
    }

    /// Skips words that are quickly seen to be equal.
    #[inline]
    fn next_candidate(&self, start: usize) -> Option<usize> {
        let [first, second] = self.layers;
        if let (Body::Words(ours), Body::Words(theirs)) = (&first.body, &second.body) {
            let next =
                |words: &[Word]| words.get(words.partition_point(|word| word.index < start)).map(|word| word.index);
            return next(ours).into_iter().chain(next(theirs)).min();
        }
        let mut start = start;
        while self.planar && start.is_multiple_of(SWEEP) && start + SWEEP <= self.shape.words() {
            let differs = first.planes().iter().zip(second.planes()).any(|(ours, theirs)| {
                let pairs = ours.bits()[start..start + SWEEP].iter().zip(&theirs.bits()[start..start + SWEEP]);
                pairs.fold(0, |bits, (ours, theirs)| bits | ours ^ theirs) != 0
            });
            if differs {
                break;
            }
            start += SWEEP;
        }
        Some(start)
    }

    pub fn words(&self) -> impl Iterator<Item = Word> {
        std::iter::successors(self.next_from(0), |word| self.next_from(word.index + 1))
    }

    /// The words that differ, unless there are more than `limit`.
    pub fn up_to(&self, limit: usize) -> Result<Option<Buffer<Word>>, Exhausted> {
        let (true, [ours], [theirs]) = (self.planar, self.layers[0].planes(), self.layers[1].planes()) else {
            let words = Buffer::collect(self.words().take(limit.saturating_add(1)))?;
            return Ok((words.len() <= limit).then_some(words));
        };
        // Counting is many times quicker than listing, and usually shows that there is no need to list.
        let pairs = || ours.bits().chunks(8 * SWEEP).zip(theirs.bits().chunks(8 * SWEEP));
        let mut unequal = 0;
        let is_few = vectorized(
            #[inline(always)]
            || {
                for (ours, theirs) in pairs() {
                    unequal += ours.iter().zip(theirs).map(|(ours, theirs)| usize::from(ours != theirs)).sum::<usize>();
                    if unequal > limit {
                        return false;
                    }
                }
                true
            },
        );
        if !is_few {
            return Ok(None);
        }
        let (mut words, mut listed) = (Buffer::filled(Word { index: 0, bits: 0 }, unequal + 1)?, 0);
        for (index, (ours, theirs)) in ours.bits().iter().zip(theirs.bits()).enumerate() {
            words[listed] = Word { index, bits: ours ^ theirs };
            listed += usize::from(ours != theirs);
        }
        words.truncate(listed);
        Ok(Some(words))
    }

    /// The cells that differ.
    pub fn count(&self) -> Result<u64, Exhausted> {
        budget::visit(self.shape.cells())?;
        if let (true, [ours], [theirs]) = (self.planar, self.layers[0].planes(), self.layers[1].planes()) {
            let pairs = ours.bits().iter().zip(theirs.bits());
            return Ok(vectorized(
                #[inline(always)]
                || pairs.map(|(ours, theirs)| u64::from((ours ^ theirs).count_ones())).sum(),
            ));
        }
        Ok(self.words().map(|word| u64::from(word.bits.count_ones())).sum())
    }
}

fn unequal<T: Narrow>(ours: &[T], theirs: &[T]) -> u64 {
    if *ours == theirs[..ours.len()] {
        return 0;
    }
    ours.iter().zip(theirs).enumerate().fold(0, |bits, (bit, (ours, theirs))| bits | u64::from(ours != theirs) << bit)
}
