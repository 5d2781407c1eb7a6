//! Matches a line against a pattern, in time linear in the line.
//!
//! A word or text grows a character at a time until the rest matches, and everything else has one way to match. So each
//! part is tried at ever later places, and a place inside what it has already scanned can only lead to an end that has
//! already failed. Refusing those places lets each part look at each byte once.

use std::ops::Range;

use super::pattern::{Hole, Part, Pattern};
use super::token::{blank_length, skip_blanks};
use crate::budget::{self, Exhausted};

/// The furthest that any attempt got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mismatch {
    /// One past the last part if the line goes on after the pattern.
    pub part: usize,
    /// The first byte of the line that does not fit.
    pub at: usize,
    /// The bytes of a literal that did.
    matched: usize,
}

#[derive(Clone, Default)]
struct Attempt {
    bytes: Range<usize>,
    /// The part fails from any place before this.
    scanned: usize,
}

/// It is kept from line to line, for its memory.
#[derive(Default)]
pub struct Matcher {
    attempts: Vec<Attempt>,
}

impl Matcher {
    /// The line must be valid UTF-8, with no blanks at its ends.
    pub fn run(&mut self, pattern: &Pattern, line: &[u8]) -> Result<Result<(), Mismatch>, Exhausted> {
        let parts = &pattern.parts;
        self.attempts.clear();
        self.attempts.resize(parts.len(), Attempt::default());
        let mut furthest = Mismatch::default();
        let mut index = 0;
        let mut at = 0;
        loop {
            let outcome = match parts.get(index) {
                Some((part, _)) => self.attempts[index].start(part, line, at)?,
                None if at == line.len() => return Ok(Ok(())),
                None => Err(0),
            };
            match outcome {
                Ok(end) => at = end,
                Err(matched) => {
                    // After a word or text, the place to show is where that could grow no more.
                    let follows_growth = index > 0 && grows(&parts[index - 1].0);
                    let progress = (index, matched).cmp(&(furthest.part, furthest.matched));
                    if progress.is_gt() || progress.is_eq() && follows_growth {
                        furthest = Mismatch { part: index, at: at + matched, matched };
                    }
                    let grown = (0..index).rev().find(|&earlier| self.attempts[earlier].grow(&parts[earlier].0, line));
                    let Some(grown) = grown else { return Ok(Err(furthest)) };
                    index = grown;
                    at = self.attempts[grown].bytes.end;
                }
            }
            index += 1;
        }
    }

    /// What a part took in the last match.
    pub fn bytes(&self, part: usize) -> Range<usize> {
        self.attempts[part].bytes.clone()
    }
}

fn grows(part: &Part) -> bool {
    matches!(part, Part::Hole(Hole::Word | Hole::Text))
}

impl Attempt {
    /// Where the part ends if it starts here, or else how many bytes fit.
    fn start(&mut self, part: &Part, line: &[u8], at: usize) -> Result<Result<usize, usize>, Exhausted> {
        if at < self.scanned {
            budget::spend(1)?;
            return Ok(Err(0));
        }
        self.bytes = at..at;
        let outcome = match part {
            Part::Literal(literal) => {
                let same = literal.bytes().zip(&line[at..]).take_while(|(ours, theirs)| ours == *theirs).count();
                self.bytes.end += same;
                if same == literal.len() { Ok(()) } else { Err(literal.floor_char_boundary(same)) }
            }
            Part::Blanks => {
                self.scanned = skip_blanks(line, at);
                self.bytes.end = self.scanned;
                if self.bytes.is_empty() { Err(0) } else { Ok(()) }
            }
            Part::Hole(Hole::Number) => {
                let start = skip_blanks(line, at);
                let first_digit = start + usize::from(matches!(line.get(start), Some(b'-' | b'+')));
                let digits = line[first_digit..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                self.bytes = start..first_digit + digits;
                self.scanned = if digits == 0 { start } else { self.bytes.end };
                if digits == 0 { Err(0) } else { Ok(()) }
            }
            Part::Hole(Hole::Word | Hole::Text) => self.grow(part, line).then_some(()).ok_or(0),
        };
        budget::spend(1 + self.bytes.end - at)?;
        Ok(outcome.map(|()| self.bytes.end))
    }

    /// Gives a word or text one more character, if there is one for it.
    fn grow(&mut self, part: &Part, line: &[u8]) -> bool {
        if !grows(part) {
            return false;
        }
        let rest = &line[self.bytes.end..];
        let Some(first) = rest.first() else { return false };
        if *part == Part::Hole(Hole::Word) && blank_length(rest) > 0 {
            return false;
        }
        self.bytes.end = line.len().min(self.bytes.end + first.leading_ones().max(1) as usize);
        self.scanned = self.bytes.end;
        true
    }
}
