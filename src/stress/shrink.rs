//! Makes a failing input smaller, for as long as it stays valid and still fails.
//!
//! Every edit drops something or brings it nearer to its simplest, so shrinking always comes to an end.

use std::hash::BuildHasher;
use std::ops::Range;
use std::time::Duration;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::replay::{Replay, crop};
use super::solution::{Failure, Solution};
use crate::generate::{Cells, Example, Generator, Item, Role, Site, Tape};
use crate::grid::Axes;
use crate::judge::Stopwatch;

/// Up to this many ways to cut several axes at once are all tried. Beyond it, the axes are cut at the same place.
const MOST_COMBINATIONS: usize = 216;

pub struct Counterexample {
    pub example: Example,
    pub failure: Failure,
}

pub struct Shrinker<'a> {
    generator: &'a Generator<'a>,
    solution: &'a Solution,
    /// It is told of each smaller input.
    progress: &'a dyn Fn(&Example),
    stopwatch: Stopwatch,
    time_limit: Duration,
    best: Counterexample,
    /// Hashes of the inputs that the solution has been given.
    tried: FxHashSet<u64>,
    improved: bool,
}

/// The whole, its half, its quarter and so on down to 1.
fn halves(whole: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(whole), |&part| Some(part / 2)).take_while(|&part| part > 0)
}

impl<'a> Shrinker<'a> {
    pub fn new(
        generator: &'a Generator<'a>,
        solution: &'a Solution,
        best: Counterexample,
        time_limit: Duration,
        progress: &'a dyn Fn(&Example),
    ) -> Self {
        let tried = FxHashSet::from_iter([FxBuildHasher.hash_one(&best.example.input)]);
        Self { generator, solution, progress, stopwatch: Stopwatch::start(), time_limit, best, tried, improved: true }
    }

    /// The smallest counterexample found, and whether every single change to it was tried in time.
    pub fn shrink(mut self) -> (Counterexample, bool) {
        while std::mem::take(&mut self.improved) {
            // Dropping comes first and is repeated, because it leaves less to simplify.
            self.each_entry(Self::drop_records);
            self.each_entry(Self::drop_slabs);
            self.each_entry(Self::drop_column);
            self.each_entry(Self::lower_number);
            if !self.improved {
                self.each_entry(Self::simplify_cells);
                self.each_entry(Self::simplify_word);
            }
        }
        let finished = self.has_time();
        (self.best, finished)
    }

    fn has_time(&self) -> bool {
        self.stopwatch.elapsed() < self.time_limit
    }

    fn tape(&self) -> &Tape {
        &self.best.example.tape
    }

    /// Applies an edit at each entry for as long as it succeeds there.
    fn each_entry(&mut self, edit: fn(&mut Self, usize) -> bool) {
        let mut index = 0;
        while index < self.tape().0.len() && self.has_time() {
            index += usize::from(!edit(self, index));
        }
    }

    /// Keeps the edited tape if it is valid and still fails. `cuts` is as for [`Replay`].
    fn attempt(&mut self, cuts: &[usize], edit: impl FnOnce(&mut Tape) -> Option<()>) -> bool {
        let smaller = self.has_time().then(|| self.tape().clone()).and_then(|mut tape| {
            edit(&mut tape)?;
            let (rounds, mut replay) = (self.best.example.rounds, Replay::new(tape, cuts));
            self.generator.run(&mut replay, rounds).ok()?;
            let example = self.generator.verify(replay.played, rounds).ok()?;
            self.tried.insert(FxBuildHasher.hash_one(&example.input)).then_some(())?;
            Some(Counterexample { failure: self.solution.judge(&example).ok()??, example })
        });
        let Some(smaller) = smaller else { return false };
        (self.progress)(&smaller.example);
        (self.best, self.improved) = (smaller, true);
        true
    }

    fn site(&self, index: usize) -> Option<&'a Site> {
        self.generator.survey.site_at(self.tape().0[index].span)
    }

    /// Drops cases or records from this entry on, with the number that counts them.
    fn drop_records(&mut self, start: usize) -> bool {
        let (entries, survey) = (&self.tape().0, &self.generator.survey);
        let counted_by = match self.site(start) {
            Some(site) if survey.sites[site.leader].span != site.span => return false,
            Some(site) => &site.counted_by[..],
            None if matches!(entries[start].item, Item::Grid(_)) => &survey.grid_counted_by,
            None => &[],
        };
        let is_counter = |index: &usize| counted_by.iter().any(|&site| survey.sites[site].span == entries[*index].span);
        let is_alike = |index: &usize| entries[*index].span == entries[start].span;
        let is_more = |index: usize| matches!(entries[index].item, Item::More(_));
        if is_more(start) {
            return self.drop_open_records(start);
        }
        // Each record of a `[?]` has an entry that announces it, and goes with that.
        if start > 0 && entries[start - 1].item == Item::More(true) {
            return false;
        }
        let counter = (0..start).rfind(is_counter);
        let mut ends: Vec<usize> =
            (start + 1..entries.len()).take_while(|index| !is_counter(index)).filter(is_alike).collect();
        // Without a count, the last of these is the sentinel, and an input of no cases is rarely what a judge allows.
        if counter.is_none() && !(0..start).any(|index| is_alike(&index)) {
            ends.pop();
        }
        halves(ends.len()).any(|records| {
            self.attempt(&[], |tape| {
                tape.0.drain(start..ends[records - 1]);
                counter.map_or(Some(()), |counter| lower(&mut tape.0[counter].item, records))
            })
        })
    }

    /// Drops records of a `[?]`, from the one that this entry announces.
    fn drop_open_records(&mut self, start: usize) -> bool {
        let entries = &self.tape().0;
        let is_alike = |index: &usize| entries[*index].span == entries[start].span;
        let is_more = |index: &usize| entries[*index].item == Item::More(true);
        let earlier = (0..start).rev().filter(is_alike).take_while(is_more).count();
        let later = (start..entries.len()).filter(is_alike).take_while(is_more).count();
        let ends: Vec<usize> = (start + 1..entries.len()).filter(is_alike).take(later).collect();
        let fewest = self.generator.record_counts().map_or(1, |(least, _)| least as usize);
        halves(later.min((earlier + later).saturating_sub(fewest))).any(|records| {
            self.attempt(&[], |tape| {
                tape.0.drain(start..ends[records - 1]);
                Some(())
            })
        })
    }

    /// Drops rows, columns or slices: those that this number counts, or those of this grid's `?` axes.
    fn drop_slabs(&mut self, index: usize) -> bool {
        let settings = &self.generator.settings;
        let groups: Vec<(u16, usize, usize)> =
            match (&self.tape().0[index].item, self.site(index).map(|site| site.role)) {
                (&Item::Number { value, simplest }, Some(Role::Size { axes })) if value > simplest && simplest >= 0 => {
                    vec![(axes, value as usize, simplest as usize)]
                }
                (Item::Grid(cells), _) => {
                    let least = |axis: usize| {
                        settings.open_size_range(cells.sizes.len() - 1 - axis).map_or(1, |range| range.0 as usize)
                    };
                    (0..cells.sizes.len())
                        .filter(|&axis| cells.open[axis])
                        .map(|axis| (1 << axis, cells.sizes[axis], least(axis)))
                        .collect()
                }
                _ => Vec::new(),
            };
        groups.into_iter().any(|(axes, size, least)| {
            halves(size.saturating_sub(least)).any(|length| {
                cuts(axes, size, length).any(|cuts| self.has_time() && self.drop_slab(index, axes, &cuts, length))
            })
        })
    }

    fn drop_slab(&mut self, index: usize, axes: u16, cuts: &[usize], length: usize) -> bool {
        let survey = &self.generator.survey;
        self.attempt(cuts, |tape| {
            let span = tape.0[index].span;
            match &mut tape.0[index].item {
                Item::Grid(cells) => {
                    let mut sizes = cells.sizes.clone();
                    sizes[axes.ilog2() as usize] -= length;
                    **cells = crop(cells, &sizes, cuts)?;
                }
                number => lower(number, length)?,
            }
            // The coordinates of the same case move with the cells that they name.
            let is_first = !tape.0[..index].iter().any(|entry| entry.span == span);
            let (before, after) = tape.0.split_at_mut(index + 1);
            let before = before.iter_mut().filter(|_| is_first);
            for entry in before.chain(after.iter_mut().take_while(|entry| entry.span != span)) {
                if let Some(Role::Coordinate { axis, origin } | Role::NearCoordinate { axis, origin }) =
                    survey.site_at(entry.span).map(|site| site.role)
                    && let Item::Number { value, simplest } = &mut entry.item
                    && axes >> axis & 1 == 1
                    && let cut = origin.saturating_add(cuts[axis] as i64)
                    && *value >= cut
                {
                    *value = (*value - length as i64).max(cut - 1).max(*simplest);
                }
            }
            Some(())
        })
    }

    fn lower_number(&mut self, index: usize) -> bool {
        let Item::Number { value, simplest } = self.tape().0[index].item else { return false };
        // Those are lowered by `drop_slabs`, which keeps the coordinates on the grid.
        if matches!(self.site(index).map(|site| site.role), Some(Role::Size { .. })) {
            return false;
        }
        let gap = usize::try_from(value.abs_diff(simplest)).unwrap_or(usize::MAX);
        halves(gap).any(|amount| self.attempt(&[], |tape| lower(&mut tape.0[index].item, amount)))
    }

    /// Turns stretches of cells into the first kind, and then single cells into anything simpler.
    fn simplify_cells(&mut self, index: usize) -> bool {
        let (Some(cells), Some(alphabet)) = (self.cells(index), &self.generator.alphabet) else { return false };
        let count = cells.values.len();
        let mut changed = false;
        for length in halves(count) {
            for start in (0..count).step_by(length) {
                changed |= self.set_cells(index, start..count.min(start + length), alphabet.simplest());
            }
        }
        for cell in (0..count).filter(|_| !changed) {
            while let Some(&value) = self.cells(index).and_then(|cells| cells.values.get(cell))
                && alphabet
                    .simpler_than(value)
                    .into_iter()
                    .any(|simpler| self.set_cells(index, cell..cell + 1, simpler))
            {}
        }
        changed
    }

    fn cells(&self, index: usize) -> Option<&Cells> {
        self.tape().0.get(index)?.item.cells()
    }

    fn set_cells(&mut self, index: usize, stretch: Range<usize>, value: i64) -> bool {
        let now = self.cells(index).and_then(|cells| cells.values.get(stretch.clone()));
        now.is_some_and(|now| now.iter().any(|&other| other != value))
            && self.attempt(&[], |tape| {
                let Item::Grid(cells) = &mut tape.0[index].item else { return None };
                cells.values[stretch].fill(value);
                Some(())
            })
    }

    /// Takes an earlier word of those that the program names, or else drops letters and lowers each to the word's least.
    fn simplify_word(&mut self, index: usize) -> bool {
        let Item::Word(word) = self.tape().0[index].item.clone() else { return false };
        let known = self.site(index).map_or(&[][..], |site| &site.wording.words);
        if let Some(place) = known.iter().position(|known| *known == word) {
            return known[..place].iter().any(|earlier| self.set_word(index, earlier.clone()));
        }
        let lengths = self.site(index).and_then(|site| self.generator.settings.word_lengths(&site.name));
        let shortest = lengths.map_or(1, |(least, _)| least as usize);
        let shorter = halves(word.len().saturating_sub(shortest)).flat_map(|length| {
            let word = &word;
            (0..=word.len() - length)
                .step_by(length)
                .map(move |start| [&word[..start], &word[start + length..]].concat())
        });
        let least = word.iter().copied().filter(|&letter| letter != ' ').min().unwrap_or_default();
        let lower =
            (0..word.len()).filter(|&at| word[at] != least).map(|at| [&word[..at], &[least], &word[at + 1..]].concat());
        shorter.chain(lower).any(|simpler| self.set_word(index, simpler))
    }

    fn set_word(&mut self, index: usize, word: Vec<char>) -> bool {
        self.attempt(&[], |tape| {
            tape.0[index].item = Item::Word(word);
            Some(())
        })
    }

    /// Drops one column from all the words or lines of a list, which may have to stay of one length.
    fn drop_column(&mut self, start: usize) -> bool {
        let entries = &self.tape().0;
        let span = entries[start].span;
        let Item::Word(first) = &entries[start].item else { return false };
        let Some(site) = self.site(start).filter(|site| site.is_list) else { return false };
        let shortest = self.generator.settings.word_lengths(&site.name).map_or(1, |(least, _)| least as usize);
        let width = first.len();
        if width <= shortest || entries[..start].iter().any(|entry| entry.span == span) {
            return false;
        }
        (0..width).rev().any(|column| {
            self.attempt(&[], |tape| {
                for entry in tape.0.iter_mut().filter(|entry| entry.span == span) {
                    let Item::Word(word) = &mut entry.item else { return None };
                    if word.len() != width {
                        return None;
                    }
                    word.remove(column);
                }
                Some(())
            })
        })
    }
}

/// Brings a number nearer to its simplest, if it is that far away.
fn lower(item: &mut Item, amount: usize) -> Option<()> {
    let Item::Number { value, simplest } = item else { return None };
    let amount = Some(amount as u64).filter(|&amount| amount <= value.abs_diff(*simplest))?;
    *value = if value > simplest { value.wrapping_sub_unsigned(amount) } else { value.wrapping_add_unsigned(amount) };
    Some(())
}

/// The places where each of these axes, all of one size, could lose a stretch of this length.
fn cuts(axes: u16, size: usize, length: usize) -> impl Iterator<Item = Axes<usize>> {
    let places = size.div_ceil(length);
    let combinations = places.checked_pow(axes.count_ones()).filter(|&count| count <= MOST_COMBINATIONS);
    (0..combinations.unwrap_or(places)).rev().map(move |mut choice| {
        let mut place = |axis: u32| {
            let place = choice % places;
            choice /= if combinations.is_some() && axes >> axis & 1 == 1 { places } else { 1 };
            (place * length).min(size - length)
        };
        (0..=axes.ilog2()).map(&mut place).collect()
    })
}
