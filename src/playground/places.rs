//! Places in a text as JavaScript counts them, in UTF-16 units.

use serde_json::{Value, json};

use crate::span::Span;

pub struct Places {
    /// For each byte and for the end, the units before its character.
    units: Vec<usize>,
}

impl Places {
    pub fn new(text: &str) -> Self {
        let mut units = Vec::with_capacity(text.len() + 1);
        let mut count = 0;
        for character in text.chars() {
            units.extend(std::iter::repeat_n(count, character.len_utf8()));
            count += character.len_utf16();
        }
        units.push(count);
        Self { units }
    }

    pub fn unit(&self, byte: usize) -> usize {
        self.units[byte.min(self.units.len() - 1)]
    }

    /// It is always at a character or at the end.
    pub fn byte(&self, unit: usize) -> usize {
        self.units.partition_point(|&before| before < unit).min(self.units.len() - 1)
    }

    pub fn range(&self, span: Span) -> Value {
        json!([self.unit(span.start), self.unit(span.end)])
    }
}
