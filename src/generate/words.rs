//! How the inventor chooses words.

use super::demand::Limits;
use super::inventor::{Cue, Inventor};
use super::numbers::MOST_RECORDS;
use super::script::Change;
use super::survey::{Role, Site};
use super::tape::{Entry, Item};
use crate::diagnostics::Diagnostic;
use crate::input::Request;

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
        if matches!(cue, Cue::New)
            && let Some(word) = self.closing_word(request)
        {
            return Ok((word, true));
        }
        let letters = self.generator.settings.word_letters(&site.name).unwrap_or((b'a'.into(), b'f'.into()));
        let lengths = self.generator.settings.word_lengths(&site.name);
        match cue {
            Cue::Follow(Entry { item: Item::Word(word), is_sentinel, .. }, Change::None) => {
                self.weigh(word.len(), request.span)?;
                Ok((word, is_sentinel))
            }
            Cue::Follow(Entry { item: Item::Word(word), .. }, Change::Edited) => {
                self.weigh(word.len(), request.span)?;
                Ok((self.completed_word(word, lengths, letters), false))
            }
            _ => {
                let length = self.word_length(request, lengths);
                self.weigh(length, request.span)?;
                let mut word: Vec<char> = (0..length).filter_map(|_| self.letter(letters)).collect();
                if let Some((order, _)) = self.order_of(site) {
                    let all = (letters.0..=letters.1).filter_map(|letter| char::from_u32(letter as u32));
                    order.arrange_word(&mut word, &all.take(MOST_LETTERS).collect::<Vec<_>>(), &mut self.random);
                    word = self.completed_word(word, lengths, letters);
                }
                Ok((word, false))
            }
        }
    }

    fn word_length(&mut self, request: &Request<'_>, lengths: Option<Limits>) -> usize {
        let length = match (lengths, self.tape.0.last().map(|entry| &entry.item)) {
            (Some(lengths), _) => self.draw(Role::Count, lengths),
            // Words in a list are often the rows of something, and a number before a word is often its length.
            (_, Some(Item::Word(word))) if request.record.is_some() && self.plan.reach % 3 != 2 => word.len() as i64,
            (_, Some(&Item::Number { value: value @ 1..=MOST_RECORDS, .. })) if self.random.chance(50) => value,
            _ => self.draw(Role::Count, (1, 8 + self.plan.stretch)),
        };
        usize::try_from(length).unwrap_or(usize::MAX)
    }

    /// The word at an allowed length, with a letter for each NUL.
    fn completed_word(&mut self, mut word: Vec<char>, lengths: Option<Limits>, letters: Limits) -> Vec<char> {
        if let Some((least, most)) = lengths {
            word.resize((word.len() as i64).clamp(least, most) as usize, '\0');
        }
        word.into_iter().filter_map(|letter| if letter == '\0' { self.letter(letters) } else { Some(letter) }).collect()
    }

    fn letter(&mut self, (least, most): Limits) -> Option<char> {
        char::from_u32(self.random.between(least, most) as u32)
    }
}
