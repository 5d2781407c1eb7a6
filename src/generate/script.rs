//! An earlier input with some changes, for the inventor to follow as far as it fits.

use std::collections::VecDeque;

use super::alphabet::Alphabet;
use super::random::Random;
use super::tape::{Cells, Entry, Item, Tape};
use crate::span::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    None,
    /// The item has been edited, and may have strayed from its limits.
    Edited,
    /// The item is to be drawn anew.
    Dropped,
}

#[derive(Clone, Default)]
pub struct Script(VecDeque<(Entry, Change)>);

impl Script {
    pub fn new(tape: &Tape) -> Self {
        Self(tape.0.iter().map(|entry| (entry.clone(), Change::None)).collect())
    }

    /// The next item. If the program has gone another way, the rest is of no use.
    pub fn next(&mut self, span: Span) -> Option<(Entry, Change)> {
        let next = self.0.pop_front().filter(|(entry, _)| entry.span == span);
        if next.is_none() {
            self.0.clear();
        }
        next
    }

    pub fn drop_item(&mut self, entry: usize) {
        self.0[entry].1 = Change::Dropped;
    }

    fn edit(&mut self, entry: usize) -> &mut Item {
        self.0[entry].1 = Change::Edited;
        &mut self.0[entry].0.item
    }

    /// Makes one random change to some of these entries, which come from one place in the program.
    /// It touches about `breadth` numbers or cells at most. `hint` is an amount by which a number may be off.
    pub fn vary(
        &mut self,
        entries: &[usize],
        breadth: usize,
        hint: i64,
        alphabet: Option<&Alphabet>,
        random: &mut Random,
    ) {
        let entry = *random.pick(entries);
        let breadth = 1 << random.below(breadth.max(1).ilog2() as usize + 1);
        match (&self.0[entry].0.item, alphabet) {
            (Item::Number { .. }, _) => self.vary_numbers(entries, breadth, hint, random),
            (Item::Word(word), _) if word.is_empty() || random.chance(20) => self.drop_item(entry),
            _ => match (self.edit(entry), alphabet) {
                (Item::Word(word), _) => vary_word(word, breadth, hint, random),
                (Item::Grid(cells), Some(alphabet)) if !cells.values.is_empty() => {
                    vary_cells(cells, breadth, alphabet, random);
                }
                _ => {}
            },
        }
    }

    fn vary_numbers(&mut self, entries: &[usize], breadth: usize, hint: i64, random: &mut Random) {
        let way = random.below(8);
        let sign = *random.pick(&[-1, 1]);
        for _ in 0..if way == 0 { 1 } else { breadth.min(entries.len()) } {
            let entry = *random.pick(entries);
            let other = *random.pick(entries);
            let (Item::Number { value, .. }, Item::Number { value: theirs, .. }) =
                (self.0[entry].0.item.clone(), self.0[other].0.item.clone())
            else {
                return;
            };
            match way {
                0 => self.set_number(entry, value.saturating_add(sign * hint)),
                1 => self.set_number(entry, value.saturating_add(sign)),
                2 => self.set_number(entry, if sign < 0 { value / 2 } else { value.saturating_mul(2) }),
                3 => self.set_number(entry, if sign < 0 { value / 64 } else { value.saturating_mul(64) }),
                4 => self.set_number(entry, theirs),
                5 => {
                    self.set_number(entry, theirs);
                    self.set_number(other, value);
                }
                _ => self.drop_item(entry),
            }
        }
    }

    fn set_number(&mut self, entry: usize, number: i64) {
        if let Item::Number { value, .. } = self.edit(entry) {
            *value = number;
        }
    }
}

/// A NUL stands for a letter that the inventor is to choose.
fn vary_word(word: &mut Vec<char>, breadth: usize, hint: i64, random: &mut Random) {
    let amount = (hint as usize).min(word.len() + 64);
    let way = random.below(6);
    for _ in 0..breadth.min(word.len()) {
        let place = random.below(word.len());
        let other = random.below(word.len());
        match way {
            0 => return word.truncate(word.len().saturating_sub(amount).max(1)),
            1 => return drop(word.splice(place..place, vec!['\0'; amount])),
            2 => word.swap(place, other),
            3 => word[place] = word[other],
            _ => word[place] = '\0',
        }
    }
}

fn vary_cells(cells: &mut Cells, breadth: usize, alphabet: &Alphabet, random: &mut Random) {
    let width = cells.width();
    let values = &mut cells.values;
    let count = values.len();
    let breadth = breadth.min(count);
    let paint = if random.chance(50) { alphabet.draw(random) } else { *random.pick(values) };
    let start = random.below(count);
    match random.below(6) {
        0 => (0..breadth).for_each(|_| values.swap(random.below(count), random.below(count))),
        1 => (0..breadth).for_each(|_| values[random.below(count)] = paint),
        2 => {
            let stride = *random.pick(&[1, width]);
            let length = if stride == 1 { breadth.min(width - start % width) } else { breadth };
            values[start..].iter_mut().step_by(stride).take(length).for_each(|value| *value = paint);
        }
        // The next two choose a value first, so that a kind with one cell gets as many turns as any other.
        3 => {
            let chosen = cells_holding(values, alphabet.draw(random), random);
            chosen.into_iter().take(breadth).for_each(|cell| values.swap(cell, random.below(count)));
        }
        4 => {
            let old = if random.chance(50) { alphabet.draw(random) } else { values[start] };
            cells_holding(values, old, random).into_iter().take(breadth).for_each(|cell| values[cell] = paint);
        }
        _ => (0..breadth).for_each(|_| values[random.below(count)] = *random.pick(values)),
    }
}

/// In a random order.
fn cells_holding(values: &[i64], value: i64, random: &mut Random) -> Vec<usize> {
    let mut cells: Vec<usize> = (0..values.len()).filter(|&cell| values[cell] == value).collect();
    random.shuffle(&mut cells);
    cells
}
