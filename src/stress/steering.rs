//! Looks for inputs near rare and extreme answers, where a solution's limits and special cases lie.
//!
//! It keeps one input for each kind of answer seen so far, and varies those. Only the program runs on the variations, so
//! several can be tried for each one that the solution gets.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::generate::{Example, Generator, Random};
use crate::input::parse_number;

/// No other use of the seed has this stream.
const STREAM: u64 = u64::MAX;
/// The variations that are tried for one run, and the bytes of input that they may have together.
const MOST_TRIES: usize = 12;
const MOST_BYTES: usize = 1 << 13;
/// Once this many variations in a row have shown no new kind of answer, fewer are tried.
const PATIENCE: usize = 600;
const FEWER_TRIES: usize = 4;
/// The part of an answer that is looked at.
const LINES: usize = 8;
const TOKENS: usize = 4;
/// Up to this size each number is a kind of its own.
const EXACT: u64 = 32;

/// A token's line, and its position in that.
type Column = (usize, usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Rounded.
    Number(i64),
    Word {
        length: i64,
        initial: u8,
    },
}

struct Niche {
    example: Rc<Example>,
    visits: u64,
}

pub struct Steering<'a> {
    generator: &'a Generator<'a>,
    random: Random,
    niches: BTreeMap<Column, BTreeMap<Kind, Niche>>,
    /// Hashes of the inputs that the solution has been given.
    tried: FxHashSet<u64>,
    tries_without_news: usize,
}

impl<'a> Steering<'a> {
    pub fn new(generator: &'a Generator<'a>, seed: u64) -> Self {
        let random = Random::new(seed, STREAM);
        Self { generator, random, niches: BTreeMap::new(), tried: FxHashSet::default(), tries_without_news: 0 }
    }

    /// Takes in an input that was drawn afresh.
    pub fn learn(&mut self, example: &Rc<Example>) {
        self.tried.insert(FxBuildHasher.hash_one(&example.input));
        if self.generator.settings.allows_variations() {
            self.file(example);
        }
    }

    /// A new input, at best with a new kind of answer, and else with the answer furthest from that of the one that it was
    /// made from. A small change that makes the answer leap has crossed a limit.
    pub fn variation(&mut self) -> Option<Rc<Example>> {
        let mut parent = self.parent()?;
        let mut best: Option<(u64, Rc<Example>)> = None;
        let most_tries = if self.tries_without_news > PATIENCE { FEWER_TRIES } else { MOST_TRIES };
        for _ in 0..(MOST_BYTES / parent.input.len().max(1)).clamp(1, most_tries) {
            let Some(child) = self.generator.vary(&parent, &mut self.random).map(Rc::new) else { continue };
            if self.tried.contains(&FxBuildHasher.hash_one(&child.input)) {
                continue;
            }
            self.tries_without_news += 1;
            let is_news = self.file(&child);
            let interest = if is_news { u64::MAX } else { leap(&parent.answer, &child.answer) };
            if interest == 0 {
                // Changes that do nothing alone may add up.
                parent = child.clone();
            }
            if best.as_ref().is_none_or(|(known, _)| interest >= *known) {
                best = Some((interest, child));
            }
            if is_news {
                break;
            }
        }
        let (_, example) = best?;
        self.tried.insert(FxBuildHasher.hash_one(&example.input));
        Some(example)
    }

    /// An input with one of the greatest answers, one of the least, or a rare one.
    fn parent(&mut self) -> Option<Rc<Example>> {
        let column = self.niches.values().nth(self.random.below(self.niches.len().max(1)))?;
        let numbers = || column.iter().filter(|(kind, _)| matches!(kind, Kind::Number(_))).map(|(_, niche)| niche);
        let mut ranked: Vec<&Niche> = numbers().collect();
        if ranked.is_empty() {
            ranked.extend(column.values());
        }
        match self.random.below(10) {
            0 => {}
            1..=6 => ranked.reverse(),
            _ => {
                ranked = column.values().collect();
                ranked.sort_by_key(|niche| niche.visits);
            }
        }
        let mut place = 0;
        while place + 1 < ranked.len() && self.random.chance(30) {
            place += 1;
        }
        Some(ranked[place].example.clone())
    }

    /// Whether its answer is of a new kind.
    fn file(&mut self, example: &Rc<Example>) -> bool {
        let mut is_news = false;
        for (column, kind) in kinds(&example.answer, self.generator.survey.has_cases) {
            let column = self.niches.entry(column).or_default();
            let niche = column.entry(kind).or_insert_with(|| Niche { example: example.clone(), visits: 0 });
            is_news |= niche.visits == 0;
            niche.visits += 1;
            // A small input has few variations, and they are small too.
            if self.random.chance(if example.input.len() < niche.example.input.len() { 10 } else { 50 }) {
                niche.example = example.clone();
            }
        }
        if is_news {
            self.tries_without_news = 0;
        }
        is_news
    }
}

/// How far apart two answers are where they first differ: 0 if nowhere, and 1 if not in a number.
fn leap(before: &[u8], after: &[u8]) -> u64 {
    let mut pairs = before.split(u8::is_ascii_whitespace).zip(after.split(u8::is_ascii_whitespace));
    let Some((old, new)) = pairs.find(|(old, new)| old != new) else { return u64::from(before != after) };
    parse_number(old).zip(parse_number(new)).map_or(1, |(old, new)| old.abs_diff(new))
}

/// Where there are many cases, one line is taken to mean what another does.
fn kinds(answer: &[u8], has_cases: bool) -> Vec<(Column, Kind)> {
    let mut kinds = Vec::new();
    for (line, text) in answer.split(|&byte| byte == b'\n').take(LINES).enumerate() {
        let tokens = text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty());
        for (position, token) in tokens.take(TOKENS).enumerate() {
            let word = || Kind::Word { length: rounded(token.len() as i64), initial: token[0] };
            let kind = parse_number(token).map_or_else(word, |number| Kind::Number(rounded(number)));
            kinds.push(((if has_cases { 0 } else { line }, position), kind));
        }
    }
    kinds
}

/// A large number keeps its four leading bits.
fn rounded(number: i64) -> i64 {
    if number.unsigned_abs() <= EXACT {
        return number;
    }
    let dropped = number.unsigned_abs().ilog2() - 3;
    number >> dropped << dropped
}
