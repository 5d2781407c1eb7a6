//! Offers in order of their cost, and at equal cost in the order made.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::budget::{Buffer, Claim, Exhausted};
use crate::number::INF;

/// A move that costs less than this goes into a bucket, and any other into the heap.
pub const BUCKETS: usize = 256;

pub struct Queue {
    /// The cost of the offers being taken. `inf` stands for anything past the largest number.
    pub level: u64,
    /// The words of an offer: its key, and with 2 also the state that made it.
    stride: usize,
    current: Buffer<u64>,
    position: usize,
    /// If every move that is not free costs this, `next` holds all the later offers.
    uniform: Option<u64>,
    pub next: Buffer<u64>,
    /// By cost, modulo their number.
    buckets: Vec<Buffer<u64>>,
    occupied: [u64; BUCKETS / 64],
    /// The room of the last level, for the next bucket that is filled. An empty bucket has none of its own.
    spare: Buffer<u64>,
    /// Cost, order of arrival, key and maker.
    heap: BinaryHeap<Reverse<[u64; 4]>>,
    arrivals: u64,
    heap_claim: Claim,
}

impl Queue {
    pub fn new(uniform: Option<u64>, has_makers: bool) -> Self {
        Self {
            level: 0,
            stride: if has_makers { 2 } else { 1 },
            current: Buffer::new(),
            position: 0,
            uniform,
            next: Buffer::new(),
            buckets: Vec::new(),
            occupied: [0; BUCKETS / 64],
            spare: Buffer::new(),
            heap: BinaryHeap::new(),
            arrivals: 0,
            heap_claim: Claim::default(),
        }
    }

    /// Which of its parts have been used.
    pub fn method(&self) -> super::Method {
        if self.arrivals > 0 {
            super::Method::Dijkstra
        } else if self.uniform.is_some() {
            super::Method::BreadthFirst
        } else {
            super::Method::Buckets
        }
    }

    #[inline(always)]
    pub fn push(&mut self, key: u64, maker: u64, price: u64) -> Result<(), Exhausted> {
        let list = if price == 0 {
            &mut self.current
        } else if self.uniform.is_some() {
            &mut self.next
        } else if price < BUCKETS as u64 {
            if self.buckets.is_empty() {
                self.buckets.resize_with(BUCKETS, Buffer::new);
            }
            let bucket = (self.level + price) as usize % BUCKETS;
            if self.buckets[bucket].is_empty() {
                self.occupied[bucket / 64] |= 1 << (bucket % 64);
                self.buckets[bucket] = std::mem::take(&mut self.spare);
            }
            &mut self.buckets[bucket]
        } else {
            return self.push_far(key, maker, price);
        };
        list.push(key)?;
        if self.stride == 2 { list.push(maker) } else { Ok(()) }
    }

    fn push_far(&mut self, key: u64, maker: u64, price: u64) -> Result<(), Exhausted> {
        if self.heap.len() == self.heap.capacity() {
            let more = self.heap.len().max(16);
            let bytes = more * size_of::<[u64; 4]>();
            self.heap_claim.add(bytes)?;
            self.heap.try_reserve_exact(more).map_err(|_| Exhausted::Memory(bytes))?;
        }
        self.arrivals += 1;
        self.heap.push(Reverse([self.level + price, self.arrivals, key, maker]));
        Ok(())
    }

    /// The next offer of the present level: its key and its maker.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(u64, u64)> {
        let offer = self.current.get(self.position..self.position + self.stride)?;
        self.position += self.stride;
        Some((offer[0], offer[offer.len() - 1]))
    }

    /// Takes as many offers of the present level as fit, and counts them. The queue must keep no makers.
    pub fn pop_into(&mut self, keys: &mut [u64]) -> usize {
        let count = keys.len().min(self.current.len() - self.position);
        keys[..count].copy_from_slice(&self.current[self.position..][..count]);
        self.position += count;
        count
    }

    /// Goes on to the next level that has offers, if there is one.
    pub fn advance(&mut self) -> Result<bool, Exhausted> {
        self.current.clear();
        self.position = 0;
        if let Some(price) = self.uniform {
            std::mem::swap(&mut self.current, &mut self.next);
            self.level = (self.level + price).min(INF as u64);
            return Ok(!self.current.is_empty());
        }
        let near = self.nearest_bucket();
        let far = self.heap.peek().map(|offer| offer.0[0]);
        let Some(level) = near.into_iter().chain(far).min() else { return Ok(false) };
        self.level = level.min(INF as u64);
        // What is in the heap was offered from further back than anything in a bucket.
        while let Some(&Reverse([_, _, key, maker])) = self.heap.peek().filter(|offer| offer.0[0] == level) {
            self.heap.pop();
            self.current.extend_from_slice(&[key, maker][..self.stride])?;
        }
        if near == Some(level) {
            let bucket = level as usize % BUCKETS;
            self.occupied[bucket / 64] &= !(1 << (bucket % 64));
            let offers = std::mem::take(&mut self.buckets[bucket]);
            if self.current.is_empty() {
                self.spare = std::mem::replace(&mut self.current, offers);
            } else {
                self.current.extend_from_slice(&offers)?;
            }
        }
        Ok(true)
    }

    fn nearest_bucket(&self) -> Option<u64> {
        let mut ahead = 1;
        while ahead < BUCKETS as u64 {
            let bucket = (self.level + ahead) as usize % BUCKETS;
            let onwards = self.occupied[bucket / 64] >> (bucket % 64);
            if onwards != 0 {
                return Some(self.level + ahead + u64::from(onwards.trailing_zeros()));
            }
            ahead += 64 - bucket as u64 % 64;
        }
        None
    }

    pub fn len(&self) -> usize {
        let lists = self.buckets.iter().chain([&self.current, &self.next]);
        (lists.map(|list| list.len()).sum::<usize>() - self.position) / self.stride + self.heap.len()
    }

    pub fn for_each_key(&mut self, mut visit: impl FnMut(&mut u64) -> Result<(), Exhausted>) -> Result<(), Exhausted> {
        let later = self.buckets.iter_mut().chain([&mut self.next]).map(|list| &mut list[..]);
        for list in later.chain([&mut self.current[self.position..]]) {
            list.iter_mut().step_by(self.stride).try_for_each(&mut visit)?;
        }
        let mut far = std::mem::take(&mut self.heap).into_vec();
        let outcome = far.iter_mut().try_for_each(|offer| visit(&mut offer.0[2]));
        self.heap = far.into();
        outcome
    }

    /// Drops offers from the buckets, and then from the heap. Each gets a test of its own, and shows it its keys in
    /// the order that they would be taken.
    pub fn prune<Test>(&mut self, mut new_test: impl FnMut() -> Result<Test, Exhausted>) -> Result<(), Exhausted>
    where
        Test: FnMut(u64) -> Result<bool, Exhausted>,
    {
        let mut keeps = new_test()?;
        for ahead in 0..self.buckets.len() {
            let bucket = &mut self.buckets[(self.level as usize % BUCKETS + ahead) % BUCKETS];
            let mut kept = Buffer::new();
            for offer in bucket.chunks_exact(self.stride) {
                if keeps(offer[0])? {
                    kept.extend_from_slice(offer)?;
                }
            }
            *bucket = kept;
        }
        keeps = new_test()?;
        let mut far = std::mem::take(&mut self.heap).into_vec();
        far.sort_unstable_by_key(|offer| offer.0);
        let mut outcome = Ok(());
        far.retain(|offer| keeps(offer.0[2]).inspect_err(|&why| outcome = Err(why)).unwrap_or(true));
        self.heap = far.into();
        outcome
    }
}
