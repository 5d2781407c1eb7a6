//! Running `read`.

use super::list::List;
use super::value::Value;
use super::{Engine, Outcome};
use crate::diagnostics::TooLong;
use crate::input::{Place, Record, Request};
use crate::ir::{PatternPiece, ReadTarget, Records, Slot, Unit};
use crate::limits::MAX_LIST_LENGTH;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn read(
        &mut self,
        records: Records,
        targets: &[ReadTarget],
        pattern: Option<&[PatternPiece]>,
        span: Span,
    ) -> Outcome {
        if pattern.is_some() || records == Records::UntilBlank {
            return Err(super::unfinished(span));
        }
        let Records::Counted(count) = records else {
            for index in 0..targets.len() {
                let value = self.read_one(targets, index, None)?;
                self.set(targets[index].variable, value);
            }
            return Ok(());
        };
        let count = usize::try_from(self.amount(count, "a count", Some(0), span)?).unwrap_or(usize::MAX);
        if count > MAX_LIST_LENGTH {
            return Err(TooLong::List.into());
        }
        // A range may use the names before it, so each list is in its variable as it grows.
        targets.iter().for_each(|target| self.set(target.variable, List::new().into()));
        for record in 0..count {
            for (index, target) in targets.iter().enumerate() {
                let item = self.read_one(targets, index, Some(Record { index: record, count: Some(count) }))?;
                self.variables[target.variable.index()].list_mut()?.push(item)?;
                self.cache.touch(Slot::of(target.variable));
            }
        }
        Ok(())
    }

    fn read_one(&mut self, targets: &[ReadTarget], index: usize, record: Option<Record>) -> Outcome<Value> {
        let target = &targets[index];
        let range = target.range.map(|(low, high)| Outcome::Ok(self.number(low)?..=self.number(high)?)).transpose()?;
        let (name, place) = (
            &self.plan.variables[target.variable.index()].name,
            Place { first: index == 0, last: index + 1 == targets.len() },
        );
        let request = Request { name, span: target.span, range, choices: None, record, place };
        self.cache.touch(Slot::INPUT);
        match target.unit {
            Unit::Number => self.source.number(&request).map(Value::Number),
            Unit::Word => Value::new_text(self.source.word(&request)?),
            Unit::Line | Unit::Text => Err(super::unfinished(target.span)),
        }
    }
}
