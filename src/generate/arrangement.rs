//! Ways to draw many values so that a common guarantee holds of them all: none repeated, in pairs, rising or falling.

use rustc_hash::{FxHashMap, FxHashSet};

use super::alphabet::Alphabet;
use super::demand::Limits;
use super::inventor::Inventor;
use super::random::Random;
use super::survey::Site;
use super::tape::Item;
use crate::input::Request;

/// The random values that are tried before an unused one is searched for.
const TRIES: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Distinct,
    /// Each value twice or not at all.
    Paired,
    /// Each number from this one on, once.
    Numbered(i64),
    /// `gap` is the least difference between neighbours.
    Rising {
        gap: i64,
    },
    Falling {
        gap: i64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The records made of these sites' numbers, or the letters of one site's word.
    Sites(Vec<usize>),
    /// The cells that hold this class of the alphabet.
    Cells(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub subject: Subject,
    pub order: Order,
}

impl Subject {
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sites(ours), Self::Sites(theirs)) => ours.iter().any(|site| theirs.contains(site)),
            _ => self == other,
        }
    }
}

/// What one site has been given in its list, or in the rounds of its loop.
#[derive(Clone, Default)]
pub struct Series {
    /// Their places on the tape.
    pub entries: Vec<usize>,
    /// For distinct records, by their earlier numbers: the numbers of this site that can start no new record.
    spent: FxHashMap<Vec<i64>, FxHashSet<i64>>,
    /// How many numbers it last had to choose from.
    choices: u64,
    /// For rising or falling numbers, whether they are to be close together.
    is_crowded: bool,
}

impl Inventor<'_> {
    /// The order of the site's values, and the sites that share in it.
    pub(super) fn order_of(&self, site: &Site) -> Option<(Order, Vec<usize>)> {
        self.arrangements.iter().find_map(|arrangement| match &arrangement.subject {
            Subject::Sites(sites) if sites.contains(&site.index) => Some((arrangement.order, sites.clone())),
            _ => None,
        })
    }

    /// How many numbers the site is likely to be given in all.
    pub(super) fn series_length(&self, site: &Site, request: &Request<'_>) -> i64 {
        if let Some(count) = request.record.and_then(|record| record.count) {
            return count as i64;
        }
        let counter = site.counted_by.last().map(|&counter| self.generator.survey.sites[counter].variable);
        let drawn = self.series[site.index].entries.len() as i64;
        let to_come = self.rounds_left.last().map_or(0, |&(_, rounds)| rounds);
        counter.and_then(|counter| self.numbers[counter.index()]).unwrap_or(drawn + 1 + to_come)
    }

    /// The next number of a site that has an order.
    pub(super) fn arranged_number(&mut self, site: &Site, request: &Request<'_>, (least, most): Limits) -> Option<i64> {
        let (order, sites) = self.order_of(site)?;
        let drawn = self.series[site.index].entries.len() as i64;
        let to_come = (self.series_length(site, request) - drawn - 1).max(0);
        let previous = self.latest_number(site.index);
        if drawn == 0 {
            self.series[site.index].is_crowded = self.random.chance(25);
        }
        let is_crowded = self.series[site.index].is_crowded && drawn > 0;
        let longest_step = if is_crowded { self.random.between(0, 2) } else { i64::MAX };
        let mut rise = |previous: Option<i64>, (least, most): Limits, gap: i64| {
            let low = previous.map_or(least, |previous| previous.saturating_add(gap).clamp(least, most));
            let room = most.saturating_sub(low).saturating_sub(gap * to_come).clamp(0, i64::MAX / 4);
            // Steps of this size share the room evenly. The second draw rounds a fraction up or down.
            let step = (self.random.between(0, 2 * room) + self.random.between(0, to_come + 1)) / (to_come + 2);
            low + step.min(room).min(longest_step)
        };
        match order {
            Order::Rising { gap } => Some(rise(previous, (least, most), gap)),
            Order::Falling { gap } => Some(-rise(previous.map(|number| -number), (-most, -least), gap)),
            Order::Distinct => self.unspent_number(site, &sites, (least, most)),
            Order::Paired | Order::Numbered(_) => None,
        }
    }

    fn unspent_number(&mut self, site: &Site, sites: &[usize], (least, most): Limits) -> Option<i64> {
        let earlier = self.record_before(site.index, sites);
        let spent = self.series[site.index].spent.get(&earlier);
        let is_free = |number: &i64| spent.is_none_or(|spent| !spent.contains(number));
        let start = self.random.between(least, most);
        let guesses = (0..TRIES).map(|_| self.random.between(least, most));
        guesses.chain(start..=most).chain(least..start).find(is_free)
    }

    /// Notes the number that a site of distinct records has been given, before it is on the tape.
    pub(super) fn spend(&mut self, site: &Site, number: i64, (least, most): Limits) {
        let Some((Order::Distinct, sites)) = self.order_of(site) else { return };
        self.series[site.index].choices = most.abs_diff(least).saturating_add(1);
        if sites.last() != Some(&site.index) {
            return;
        }
        let mut record = self.record_before(site.index, &sites);
        record.push(number);
        // A row is spent once all of its columns are.
        for &site in sites.iter().rev() {
            let Some(last) = record.pop() else { return };
            let series = &mut self.series[site];
            let spent = series.spent.entry(record.clone()).or_default();
            spent.insert(last);
            if (spent.len() as u64) < series.choices {
                return;
            }
        }
    }

    fn record_before(&self, site: usize, sites: &[usize]) -> Vec<i64> {
        sites.iter().take_while(|&&other| other != site).filter_map(|&other| self.latest_number(other)).collect()
    }

    fn latest_number(&self, site: usize) -> Option<i64> {
        match self.tape.0[*self.series[site].entries.last()?].item {
            Item::Number { value, .. } => Some(value),
            _ => None,
        }
    }
}

impl Order {
    /// The word may come out shorter, if there are too few letters.
    pub fn arrange_word(self, word: &mut Vec<char>, letters: &[char], random: &mut Random) {
        let copies = self.copies();
        if !matches!(self, Self::Rising { gap: 0 } | Self::Falling { gap: 0 }) {
            let mut letters = letters.to_vec();
            random.shuffle(&mut letters);
            letters.truncate((word.len() / copies).max(1));
            *word = letters.repeat(copies);
            random.shuffle(word);
        }
        match self {
            Self::Rising { .. } => word.sort_unstable(),
            Self::Falling { .. } => word.sort_unstable_by(|left, right| right.cmp(left)),
            Self::Distinct | Self::Paired | Self::Numbered(_) => {}
        }
    }

    /// Deals the class's values out to the cells that hold it. Those that get none become something else.
    pub fn arrange_cells(self, values: &mut [i64], class: usize, alphabet: &Alphabet, random: &mut Random) {
        if let Self::Numbered(first) = self {
            values.iter_mut().zip(first..).for_each(|(value, number)| *value = number);
            return random.shuffle(values);
        }
        let mut cells: Vec<usize> = (0..values.len()).filter(|&cell| alphabet.holds(class, values[cell])).collect();
        random.shuffle(&mut cells);
        let wanted = cells.len() / self.copies();
        let mut deck = alphabet.some_values(class, wanted + 1, random);
        let filler = alphabet.filler(class);
        if deck.len() < wanted || self == Self::Paired {
            deck.retain(|&value| value != filler);
        }
        deck.truncate(wanted);
        if deck.len() < wanted && random.chance(50) {
            deck.truncate(1 + random.below(deck.len().max(1)));
        }
        let dealt = deck.repeat(self.copies()).into_iter().chain(std::iter::repeat(filler));
        cells.into_iter().zip(dealt).for_each(|(cell, value)| values[cell] = value);
    }

    fn copies(self) -> usize {
        if self == Self::Paired { 2 } else { 1 }
    }
}
