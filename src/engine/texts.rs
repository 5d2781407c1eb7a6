//! Making texts.

use super::output::spell;
use super::value::{Text, Value};
use super::{Engine, Outcome};
use crate::budget::Buffer;
use crate::diagnostics::{Fault, TooLong};
use crate::ir::{NodeId, Type};
use crate::limits::MAX_TEXT_LENGTH;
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
