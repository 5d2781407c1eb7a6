//! Taking states cheapest first.
//!
//! No cost is stored for any state. If all moves cost the same, a state's first offer is its best, and it is marked
//! then. Otherwise every offer waits, and the first to come up marks its state.

use super::marks::Marks;
use super::packing::{Lane, Packing};
use super::queue::Queue;
use super::trail::{Keeping, NOBODY, Trail};
use super::tray::{MOST_OFFERS, MOST_READY, Tray};
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::set_bits;

/// Up to this many offers may wait before any that are bound to lose are weeded out.
const PATIENCE: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    BreadthFirst,
    Buckets,
    Dijkstra,
}

pub struct Frontier {
    /// `None` until the first offer.
    packing: Option<Packing>,
    /// For each number of a state, the size of the axis that it may be a coordinate of.
    likely: Vec<Option<usize>>,
    marks: Marks,
    marks_offers: bool,
    /// What every move costs, if that is known.
    uniform: Option<u64>,
    queue: Queue,
    keeping: Keeping,
    pub trail: Trail,
    pub tray: Box<Tray>,
    /// How many states were taken before those on the tray.
    taken_earlier: u64,
    /// States that the caller wants to read later, each with its cost.
    pinned: Buffer<(u64, u64)>,
    /// The offers that may still be made before the queue is measured, and the length at which it is weeded.
    offers_to_go: usize,
    longest_queue: usize,
}

impl Frontier {
    /// `uniform` is what every move costs, if that is known. First states are offered for nothing all the same.
    pub fn new(likely: Vec<Option<usize>>, uniform: Option<u64>, keeping: Keeping) -> Result<Self, Exhausted> {
        Ok(Self {
            packing: None,
            likely,
            marks: Marks::new(Some(0), 0)?,
            marks_offers: uniform.is_some() && keeping != Keeping::AllMakers,
            uniform,
            queue: Queue::new(uniform, keeping >= Keeping::Makers),
            keeping,
            trail: Trail::default(),
            tray: Tray::new(),
            taken_earlier: 0,
            pinned: Buffer::new(),
            offers_to_go: PATIENCE,
            longest_queue: PATIENCE,
        })
    }

    /// Starts with the lanes that an earlier search of the same kind came to need.
    pub fn start_with(&mut self, lanes: &[Lane]) -> Result<(), Exhausted> {
        let packing = Packing::of(lanes.to_vec());
        self.marks = Marks::new(packing.bits(), 0)?;
        self.pack_by(packing);
        Ok(())
    }

    fn pack_by(&mut self, packing: Packing) {
        self.tray.room = 0;
        if let Packing::Lanes(lanes) = &packing
            && let Some(shown) = self.tray.lanes.get_mut(..lanes.len())
        {
            shown.copy_from_slice(lanes);
            self.tray.room = MOST_OFFERS;
        }
        self.packing = Some(packing);
    }

    pub fn method(&self) -> Method {
        self.queue.method()
    }

    /// The cost of the last state taken.
    #[inline]
    pub fn cost(&self) -> u64 {
        self.tray.cost
    }

    /// How many states have been taken.
    pub fn taken(&self) -> u64 {
        self.taken_earlier + self.tray.taken as u64
    }

    /// Offers a state at `price` more than the last one taken.
    #[inline(always)]
    pub fn offer(&mut self, state: &[i64], price: u64) -> Result<(), Exhausted> {
        let packed = match &mut self.packing {
            Some(packing) => packing.pack(state)?,
            None => None,
        };
        let key = match packed {
            Some(key) => key,
            None => self.widen_for(state)?,
        };
        if self.tray.offered == MOST_OFFERS {
            self.file_offers()?;
        }
        let tray = &mut *self.tray;
        tray.offers[tray.offered] = key;
        tray.prices[tray.offered] = price;
        tray.makers[tray.offered] = tray.taken;
        tray.offered += 1;
        Ok(())
    }

    /// Moves the offers that may win from the tray to the queue.
    fn file_offers(&mut self) -> Result<(), Exhausted> {
        let tray = &mut *self.tray;
        let count = std::mem::take(&mut tray.offered);
        // The first states are offered before any is ready, and for nothing.
        let uniform = self.uniform.filter(|_| tray.ready > 0);
        let mut kept = 0;
        if let Marks::Bitmap(words) = &mut self.marks
            && uniform.is_some()
            && self.marks_offers
        {
            if self.keeping < Keeping::Makers {
                kept = keep_new(words, &mut tray.offers[..count], |_, _| {});
                return self.queue.next.extend_from_slice(&tray.offers[..kept]);
            }
            kept = keep_new(words, &mut tray.offers[..count], |to, from| tray.makers[to] = tray.makers[from]);
        } else {
            for place in 0..count {
                let key = tray.offers[place];
                let price = uniform.unwrap_or(tray.prices[place]);
                let may_win = if self.marks_offers {
                    self.marks.insert(key)?
                } else {
                    !self.marks.contains(key) || (price == 0 && self.keeping == Keeping::AllMakers)
                };
                tray.offers[kept] = key;
                tray.prices[kept] = price;
                tray.makers[kept] = tray.makers[place];
                kept += usize::from(may_win);
            }
        }
        for place in 0..kept {
            let maker = (self.taken_earlier + tray.makers[place] as u64).wrapping_sub(1);
            self.queue.push(tray.offers[place], maker, uniform.unwrap_or(tray.prices[place]))?;
        }
        self.offers_to_go = self.offers_to_go.saturating_sub(kept);
        if self.offers_to_go == 0 && !self.marks_offers {
            self.weed()?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn is_tray_empty(&self) -> bool {
        self.tray.taken == self.tray.ready
    }

    /// Writes the next state on the tray, which must have one.
    #[inline(always)]
    pub fn take(&mut self, state: &mut [i64]) {
        self.tray.taken += 1;
        self.unpack(self.present(), state);
    }

    /// Puts the next states on an empty tray, unless none is left that costs at most `dearest`.
    pub fn refill(&mut self, dearest: u64) -> Result<bool, Exhausted> {
        self.file_offers()?;
        let mut ready = 0;
        if self.marks_offers && self.keeping == Keeping::Nothing {
            ready = self.queue.pop_into(&mut self.tray.keys);
        }
        while ready < MOST_READY {
            let Some((key, maker)) = self.queue.pop() else {
                if ready > 0 {
                    break;
                }
                if self.queue.advance()? && self.queue.level <= dearest {
                    continue;
                }
                return Ok(false);
            };
            if !self.marks_offers && !self.marks.insert(key)? {
                if self.keeping == Keeping::AllMakers {
                    self.trail.add_tie(key, maker as u32, self.queue.level)?;
                }
                continue;
            }
            if self.keeping != Keeping::Nothing {
                self.trail.add(self.keeping, key, maker as u32, self.queue.level)?;
            }
            self.tray.keys[ready] = key;
            ready += 1;
        }
        self.taken_earlier = self.taken();
        self.tray.taken = 0;
        self.tray.ready = ready;
        self.tray.cost = self.queue.level;
        Ok(true)
    }

    /// Once the search has ended, cuts from the trail the states that were left on the tray.
    pub fn stop(&mut self) {
        let taken = self.taken() as usize;
        self.trail.keys.truncate(taken);
    }

    /// How a state becomes its key, if that is by lanes.
    pub fn lanes(&self) -> Option<&[Lane]> {
        if let Some(Packing::Lanes(lanes)) = &self.packing { Some(lanes) } else { None }
    }

    #[inline(always)]
    pub fn unpack(&self, key: u64, state: &mut [i64]) {
        if let Some(packing) = &self.packing {
            packing.unpack(key, state);
        }
    }

    /// The key of the last state taken.
    #[inline(always)]
    pub fn present(&self) -> u64 {
        self.tray.keys[self.tray.taken.saturating_sub(1)]
    }

    /// Remembers the last state taken.
    pub fn pin(&mut self) -> Result<(), Exhausted> {
        self.pinned.push((self.present(), self.cost()))
    }

    /// The keys and costs of the states pinned.
    pub fn pinned(&self) -> &[(u64, u64)] {
        &self.pinned
    }

    /// The number in the trail of the last state taken.
    pub fn latest(&self) -> u32 {
        u32::try_from(self.taken().wrapping_sub(1)).unwrap_or(NOBODY)
    }

    /// The keys of up to about `most` of the states met, evenly spread.
    pub fn sample(&self, most: u64) -> impl Iterator<Item = u64> {
        // An odd stride does not fall in step with a lane, whose range is a power of two.
        self.marks.keys().step_by((self.taken() / most) as usize | 1).take(2 * most as usize)
    }

    /// Makes room for a state that does not fit, gives every state that is held its new key, and gives this one's.
    #[cold]
    fn widen_for(&mut self, state: &[i64]) -> Result<u64, Exhausted> {
        self.file_offers()?;
        let Some(Packing::Lanes(old)) = &self.packing else {
            self.pack_by(Packing::of(state.iter().map(|&low| Lane { low, ..Lane::default() }).collect()));
            return Ok(0);
        };
        let mut lanes = old.clone();
        let mut held = 0;
        for (place, lane) in lanes.iter_mut().enumerate().filter(|(place, lane)| !lane.holds(state[*place])) {
            let mut least = i64::MAX;
            let mut greatest = i64::MIN;
            let mut include = |key: u64| {
                least = least.min(lane.get(key));
                greatest = greatest.max(lane.get(key));
                budget::spend(1)
            };
            // A lane that reaches past a word's own bits rises with the keys in the word.
            let rises = lane.shift + u64::from(lane.mask.count_ones()) >= 6;
            for [position, bits] in self.marks.words() {
                held += u64::from(bits.count_ones());
                let ends = bits & bits.wrapping_neg() | 1 << bits.ilog2();
                set_bits(if rises { ends } else { bits }).try_for_each(|bit| include(position * 64 + bit as u64))?;
            }
            self.queue.for_each_key(|key| include(*key))?;
            *lane = lane.widened(state[place], least, greatest, self.likely[place]);
        }
        let mut packing = Packing::of(lanes);
        let mut marks = Marks::new(packing.bits(), held)?;
        let mut numbers = state.to_vec();
        let keeps_words = packing.keeps_words_of(old);
        let mut rekey = |key: &mut u64| {
            numbers.iter_mut().zip(old).for_each(|(number, lane)| *number = lane.get(*key));
            *key = packing.pack(&numbers)?.expect("a wider lane holds all that the old one had");
            budget::spend(4)
        };
        for [position, bits] in self.marks.words() {
            for bit in set_bits(if keeps_words { 1 } else { bits }) {
                let mut key = position * 64 + bit as u64;
                rekey(&mut key)?;
                marks.add(key / 64, if keeps_words { bits } else { 1 << (key % 64) })?;
            }
        }
        self.queue.for_each_key(&mut rekey)?;
        self.trail.keys.iter_mut().chain(self.pinned.iter_mut().map(|(key, _)| key)).try_for_each(&mut rekey)?;
        self.trail.index_peers();
        self.tray.keys[..self.tray.ready].iter_mut().try_for_each(&mut rekey)?;
        let key = packing.pack(state)?.expect("the lanes were widened for it");
        self.marks = marks;
        self.pack_by(packing);
        Ok(key)
    }

    /// Keeps the queue in proportion to the states, however many moves each of them has.
    #[cold]
    fn weed(&mut self) -> Result<(), Exhausted> {
        self.offers_to_go = PATIENCE;
        if self.queue.len() < self.longest_queue || self.keeping == Keeping::AllMakers {
            return Ok(());
        }
        let bits = self.packing.as_ref().and_then(Packing::bits);
        let marks = &self.marks;
        self.queue.prune(|| {
            let mut waiting = Marks::new(bits, 0)?;
            Ok(move |key| Ok(!marks.contains(key) && waiting.insert(key)?))
        })?;
        self.longest_queue = 4 * self.queue.len();
        Ok(())
    }
}

/// Marks the keys in a bitmap, moves those that were new to the front, and counts them. `follow` is told of each move.
#[inline(always)]
fn keep_new(words: &mut [u64], keys: &mut [u64], mut follow: impl FnMut(usize, usize)) -> usize {
    // Whether a key is new cannot be predicted, so nothing here branches on it. Nor does an address depend on it in the
    // first loop, where that would make each read of the bitmap wait for the one before.
    let mut are_new = [0; MOST_OFFERS];
    for (&key, is_new) in keys.iter().zip(&mut are_new) {
        let word = &mut words[(key / 64) as usize];
        *is_new = (!*word >> (key % 64) & 1) as u8;
        *word |= 1 << (key % 64);
    }
    let mut kept = 0;
    for (place, is_new) in (0..keys.len()).zip(are_new) {
        keys[kept] = keys[place];
        follow(kept, place);
        kept += usize::from(is_new);
    }
    kept
}
