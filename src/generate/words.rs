//! How the inventor chooses words and lines.

use super::demand::Limits;
use super::inventor::{Cue, Inventor};
use super::numbers::MOST_RECORDS;
use super::script::Change;
use super::survey::{Role, Site};
use super::tape::{Entry, Item};
use crate::diagnostics::{self, Diagnostic};
use crate::input::Request;

const USUAL_LETTERS: Limits = (b'a' as i64, b'f' as i64);
/// Of a wider range of letters, an arranged word uses only the first so many.
const MOST_LETTERS: usize = 4096;

impl Inventor<'_> {
    /// The word, and whether it is a sentinel.
    pub(super) fn invent_word(
        &mut self,
        site: &Site,
        request: &Request<'_>,
    ) -> Result<(Vec<char>, bool), Box<Diagnostic>> {
        let cue = self.cue(request.span);
        let closing = self.closing_word(site);
        if let (Cue::New, Some(word)) = (&cue, &closing)
            && self.loop_is_over(site.span, site.starts_case)
        {
            return Ok((word.clone(), true));
        }
        let is_allowed = |word: &[char]| request.choices.is_none_or(|choices| choices.contains(&word));
        let is_listed = request.choices.is_some() || self.has_vocabulary(site);
        match cue {
            Cue::Follow(Entry { item: Item::Word(word), is_sentinel, .. }, Change::None) if is_allowed(&word) => {
                self.weigh(word.len(), request.span)?;
                Ok((word, is_sentinel))
            }
            Cue::Follow(Entry { item: Item::Word(word), .. }, Change::Edited)
                if !is_listed && !site.wording.holds_numbers =>
            {
                self.weigh(word.len(), request.span)?;
                Ok((self.completed_word(site, word), false))
            }
            _ => match self.listed_word(site, request, closing.as_deref())? {
                Some(word) => Ok((word, false)),
                None => Ok((self.spelt_word(site, request)?, false)),
            },
        }
    }

    fn has_vocabulary(&self, site: &Site) -> bool {
        !site.wording.words.is_empty() && self.generator.settings.range(&site.name).is_none()
    }

    /// One of the words that the `read` allows, or that the program looks for.
    fn listed_word(
        &mut self,
        site: &Site,
        request: &Request<'_>,
        closing: Option<&[char]>,
    ) -> Result<Option<Vec<char>>, Box<Diagnostic>> {
        let mut words: Vec<&[char]> = match request.choices {
            Some(choices) => choices.to_vec(),
            None if self.has_vocabulary(site) => site.wording.words.iter().map(Vec::as_slice).collect(),
            None => return Ok(None),
        };
        words.retain(|&word| Some(word) != closing);
        if request.choices.is_some() && words.is_empty() {
            return Err(diagnostics::nothing_to_draw(request.name, request.span));
        }
        // A word that is only compared with some may be any other.
        let others = usize::from(request.choices.is_none() && !site.wording.has_only_these || words.is_empty());
        Ok(words.get(self.random.below(words.len() + others)).map(|word| word.to_vec()))
    }

    fn spelt_word(&mut self, site: &Site, request: &Request<'_>) -> Result<Vec<char>, Box<Diagnostic>> {
        let is_steered = self.generator.settings.word_letters(&site.name).is_some();
        let length = self.word_length(site, request);
        self.weigh(length, request.span)?;
        if !is_steered && (site.wording.holds_numbers || site.wording.separator.is_some()) {
            return Ok(self.joined_pieces(site, length));
        }
        let mut word: Vec<char> = (0..length).filter_map(|_| self.letter(site)).collect();
        if let Some((order, _)) = self.order_of(site) {
            order.arrange_word(&mut word, &self.all_letters(site), &mut self.random);
            word = self.completed_word(site, word);
        }
        Ok(word)
    }

    /// So many numbers, each after a letter if the program looks at letters; or so many short words.
    fn joined_pieces(&mut self, site: &Site, count: usize) -> Vec<char> {
        let wording = &site.wording;
        let mut pieces = Vec::new();
        for _ in 0..count {
            let mut piece = Vec::new();
            if wording.holds_numbers {
                if !wording.letters.is_empty() {
                    piece.push(*self.random.pick(&wording.letters));
                }
                let limits = self.usual_limits(Role::Plain);
                piece.extend(self.draw(Role::Plain, limits).to_string().chars());
            } else {
                for _ in 0..self.random.between(1, 3) {
                    piece.extend(self.letter(site));
                }
            }
            pieces.push(piece);
        }
        match &wording.separator {
            Some(separator) => pieces.join(&separator[..]),
            None => pieces.join(if site.may_hold_blanks { &' ' } else { &',' }),
        }
    }

    fn word_length(&mut self, site: &Site, request: &Request<'_>) -> usize {
        let is_row = site.wording.is_cells || self.plan.reach % 3 != 2;
        let previous = self.tape.0.iter().rev().map(|entry| &entry.item).find(|item| !matches!(item, Item::More(_)));
        let is_first_line = site.may_hold_blanks && request.record.is_some_and(|record| record.index == 0);
        let length = match (self.generator.settings.word_lengths(&site.name), previous) {
            (_, Some(Item::Word(word)))
                if site.wording.is_cells && request.record.is_some_and(|record| record.index > 0) =>
            {
                word.len() as i64
            }
            (Some(lengths), _) => self.draw(Role::Count, lengths),
            // A fixed number of lines is often a square.
            _ if is_first_line
                && let Some(count) = request.record.and_then(|record| record.count)
                && self.random.chance(70) =>
            {
                count as i64
            }
            // Words in a list are often the rows of something, and a number before a word is often its length.
            (_, Some(Item::Word(word))) if request.record.is_some() && is_row && !is_first_line => word.len() as i64,
            (_, Some(&Item::Number { value: value @ 1..=MOST_RECORDS, .. })) if self.random.chance(50) => value,
            _ => self.draw(Role::Count, (1, 8 + self.plan.stretch)),
        };
        usize::try_from(length).unwrap_or(usize::MAX)
    }

    /// The word at an allowed length, with a letter for each NUL.
    fn completed_word(&mut self, site: &Site, mut word: Vec<char>) -> Vec<char> {
        if let Some((least, most)) = self.generator.settings.word_lengths(&site.name) {
            word.resize((word.len() as i64).clamp(least, most) as usize, '\0');
        }
        word.into_iter().filter_map(|letter| if letter == '\0' { self.letter(site) } else { Some(letter) }).collect()
    }

    fn letter(&mut self, site: &Site) -> Option<char> {
        let letters = &site.wording.letters;
        let code = match (self.generator.settings.word_letters(&site.name), &self.generator.alphabet) {
            (Some((least, most)), _) => self.random.between(least, most),
            (_, Some(alphabet)) if site.wording.is_cells => alphabet.draw(&mut self.random),
            _ if letters.len() > 1 || letters.len() == 1 && self.random.chance(50) => {
                return Some(*self.random.pick(letters));
            }
            _ if let &[letter] = &letters[..]
                && let Some(other) = counterpart(letter) =>
            {
                return Some(other);
            }
            _ => self.random.between(USUAL_LETTERS.0, USUAL_LETTERS.1),
        };
        char::from_u32(code as u32)
    }

    fn all_letters(&self, site: &Site) -> Vec<char> {
        let range = self.generator.settings.word_letters(&site.name);
        if range.is_none() && site.wording.letters.len() > 1 {
            return site.wording.letters.clone();
        }
        let (least, most) = range.unwrap_or(USUAL_LETTERS);
        (least..=most).filter_map(|letter| char::from_u32(letter as u32)).take(MOST_LETTERS).collect()
    }
}

/// What the other letters most likely are, where the program looks for only one.
fn counterpart(letter: char) -> Option<char> {
    const PAIRS: [[char; 2]; 7] = [['<', '>'], ['(', ')'], ['[', ']'], ['L', 'R'], ['0', '1'], ['+', '-'], ['#', '.']];
    let pair = PAIRS.iter().find(|pair| pair.contains(&letter))?;
    pair.iter().copied().find(|&other| other != letter)
}
