//! Running `read`, and reading a grid.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::list::List;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget::{self, Buffer};
use crate::diagnostics::TooLong;
use crate::grid::{Contents, Encoding, Layer, Shape};
use crate::input::{Form, GridRequest, Hole, Pattern, Place, Record, RecordRequest, Request};
use crate::ir::{self, GridStatement, PatternPiece, ReadTarget, Records, Slot, Unit};
use crate::limits::MAX_LIST_LENGTH;
use crate::span::Span;

impl Engine<'_> {
    pub(super) fn read(
        &mut self,
        records: Records,
        targets: &[ReadTarget],
        pieces: Option<&[PatternPiece]>,
        span: Span,
    ) -> Outcome {
        let pattern = pieces.map(|pieces| {
            self.patterns.entry(span).or_insert_with(|| Rc::new(pattern_of(pieces, targets, span))).clone()
        });
        let count = match records {
            Records::One => return self.read_record(targets, pattern.as_deref(), None),
            Records::Counted(count) => {
                Some(usize::try_from(self.amount(count, "a count", Some(0), span)?).unwrap_or(usize::MAX))
            }
            Records::UntilBlank => None,
        };
        if count.is_some_and(|count| count > MAX_LIST_LENGTH) {
            return Err(TooLong::List.into());
        }
        // A range may use the names before it, so each list is in its variable as it grows.
        targets.iter().for_each(|target| self.set(target.variable, List::new().into()));
        let starts_with_number = pattern.is_none() && targets[0].unit == Unit::Number;
        for index in 0..count.unwrap_or(usize::MAX) {
            if count.is_none() && !self.source.has_record(&RecordRequest { span, index, starts_with_number })? {
                break;
            }
            self.read_record(targets, pattern.as_deref(), Some(Record { index, count }))?;
        }
        self.cache.touch(Slot::INPUT);
        Ok(())
    }

    #[inline]
    fn read_record(&mut self, targets: &[ReadTarget], pattern: Option<&Pattern>, record: Option<Record>) -> Outcome {
        if let Some(pattern) = pattern {
            self.source.pattern(pattern, record)?;
            self.cache.touch(Slot::INPUT);
        }
        for (index, target) in targets.iter().enumerate() {
            let value = self.read_one(target, Place { first: index == 0, last: index + 1 == targets.len() }, record)?;
            if record.is_some() {
                self.variables[target.variable.index()].list_mut()?.push(value)?;
                self.cache.touch(Slot::of(target.variable));
            } else {
                self.set(target.variable, value);
            }
        }
        Ok(())
    }

    /// For a routine, which keeps the variable and the ends of the range itself.
    #[inline]
    pub(super) fn read_number(
        &mut self,
        target: &ReadTarget,
        range: Option<RangeInclusive<i64>>,
        place: Place,
    ) -> Outcome<i64> {
        let name = &self.plan.variables[target.variable.index()].name;
        self.cache.touch(Slot::INPUT);
        self.source.number(&Request { name, span: target.span, range, choices: None, record: None, place })
    }

    #[inline]
    fn read_one(&mut self, target: &ReadTarget, place: Place, record: Option<Record>) -> Outcome<Value> {
        let range = target.range.map(|(low, high)| Outcome::Ok(self.number(low)?..=self.number(high)?)).transpose()?;
        let name = &self.plan.variables[target.variable.index()].name;
        let request = Request { name, span: target.span, range, choices: None, record, place };
        let value = match (target.unit, target.choices) {
            (Unit::Number, _) => Value::Number(self.source.number(&request)?),
            (Unit::Word, None) => Value::new_text(self.source.word(&request)?)?,
            (Unit::Word, Some(choices)) => {
                let texts = Buffer::collect(self.value(choices)?.list().iter())?;
                let choices = Buffer::collect(texts.iter().map(Value::text))?;
                Value::new_text(self.source.word(&Request { choices: Some(&choices), ..request })?)?
            }
            (Unit::Line | Unit::Text, _) => Value::new_text(self.source.line(&request)?)?,
        };
        self.cache.touch(Slot::INPUT);
        Ok(value)
    }

    pub(super) fn read_grid(
        &mut self,
        statement: &GridStatement,
        sizes: &[(Option<usize>, Span)],
        span: Span,
    ) -> Outcome<(Shape, Layer)> {
        let encoding = &self.plan.encoding;
        let palette = if let Encoding::Coded(palette) = encoding { Some(palette) } else { None };
        let form = form_of(statement);
        let request = GridRequest { sizes, legend: self.legend(), form, palette, threads: self.threads, span };
        let (shape, contents) = self.source.grid(&request)?;
        self.cache.touch(Slot::INPUT);
        budget::visit(shape.cells())?;
        Ok(match contents {
            Contents::Coded(planes) => (shape, encoding.layer(planes)),
            Contents::Plain(numbers) => (shape, Layer::array(numbers)),
        })
    }
}

fn pattern_of(pieces: &[PatternPiece], targets: &[ReadTarget], span: Span) -> Pattern {
    let mut pattern = Pattern::new(span);
    for piece in pieces {
        match piece {
            PatternPiece::Literal { text, span } => pattern.push_text(text, *span),
            PatternPiece::Field { target, span } => {
                let hole = match targets[*target].unit {
                    Unit::Number => Hole::Number,
                    Unit::Word => Hole::Word,
                    Unit::Line | Unit::Text => Hole::Text,
                };
                pattern.push_hole(hole, *span);
            }
        }
    }
    pattern
}

fn form_of(statement: &GridStatement) -> Form {
    match statement.form {
        None if statement.until_blank => Form::UntilBlank,
        None => Form::Rows,
        Some(ir::Form::List) => Form::List,
        Some(ir::Form::Rle) => Form::Rle,
        Some(ir::Form::Cells) => Form::Cells,
        Some(ir::Form::Image) => Form::Image,
        Some(ir::Form::Npy) => Form::Npy,
    }
}
