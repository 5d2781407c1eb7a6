//! Making texts.

use super::finding::PieceFinder;
use super::list::List;
use super::output::spell;
use super::value::{Text, Value};
use super::{Engine, Outcome};
use crate::budget::Buffer;
use crate::diagnostics::{Fault, TooLong};
use crate::ir::{NodeId, Type};
use crate::limits::MAX_TEXT_LENGTH;
use crate::number::LARGEST;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn format(&mut self, parts: &[NodeId]) -> Outcome<Value> {
        let mut text = Text::new();
        for &part in parts {
            extend_text(&mut text, &self.value(part)?, self.plan.graph[part].value_type, &[' '])?;
        }
        Value::new_text(text)
    }

    pub(super) fn join(&mut self, list: NodeId, separator: NodeId) -> Outcome<Value> {
        let items = self.value(list)?;
        let mut text = Text::new();
        extend_text(&mut text, &items, self.plan.graph[list].value_type, self.value(separator)?.text())?;
        Value::new_text(text)
    }
}

pub fn split(text: &[char], separator: &[char], span: Span) -> Outcome<Value> {
    if separator.is_empty() {
        return Err(Fault::EmptySeparator.at(span));
    }
    let finder = PieceFinder::new(separator)?;
    let mut pieces = List::new();
    let mut start = 0;
    while start <= text.len() {
        let end = finder.find(text, start).unwrap_or(text.len());
        pieces.push(Value::new_text(Buffer::copied(&text[start..end])?)?)?;
        start = end + separator.len();
    }
    Ok(pieces.into())
}

/// The whole numbers in a text.
pub fn numbers_in(text: &[char], span: Span) -> Outcome<Value> {
    let mut numbers = List::new();
    let mut start = 0;
    for run in text.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let mut digits = run.iter().map(|&digit| digit as i64 - '0' as i64);
            let magnitude = digits.try_fold(0i64, |number, digit| number.checked_mul(10)?.checked_add(digit));
            let magnitude = magnitude.filter(|&magnitude| magnitude <= LARGEST);
            let magnitude = magnitude.ok_or_else(|| Fault::TotalOverflow("a number in the text").at(span))?;
            let is_negative = match text[..start] {
                [.., before, '-'] => !before.is_ascii_digit(),
                ref before => before == ['-'],
            };
            numbers.push(Value::Number(if is_negative { -magnitude } else { magnitude }))?;
        }
        start += run.len();
    }
    Ok(numbers.into())
}

pub fn literal(text: &str) -> Outcome<Value> {
    Value::new_text(Buffer::collect(text.chars())?)
}

pub fn character(code: i64, span: Span) -> Outcome<Value> {
    let character = u32::try_from(code).ok().and_then(char::from_u32);
    Value::new_text(Buffer::copied(&[character.ok_or_else(|| Fault::NotCharacter(code).at(span))?])?)
}

/// Adds a value as it would print, with the separator between the items of a list.
pub fn extend_text(text: &mut Text, value: &Value, value_type: Type, separator: &[char]) -> Outcome {
    spell(value, value_type, separator, &mut |piece| {
        if text.len() + piece.len() > MAX_TEXT_LENGTH {
            return Err(TooLong::Text.into());
        }
        Ok(text.extend_from_slice(piece)?)
    })
}
