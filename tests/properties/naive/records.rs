//! The `read` statement.

use super::machine::Machine;
use super::reading::whole_number;
use super::tree::{Layout, Piece, Read, Records};
use super::value::Value;
use super::{Run, Stop, patterns};

impl Machine {
    pub fn read(&mut self, read: &Read) -> Run<()> {
        let mut records = Vec::new();
        match &read.records {
            Records::One => return self.record_of(read).map(drop),
            Records::Counted(count) => {
                for _ in 0..self.count(count)? {
                    records.push(self.record_of(read)?);
                }
            }
            Records::UntilBlank => {
                self.input.skip_blank_lines();
                while !self.input.ends_paragraph() {
                    records.push(self.record_of(read)?);
                }
            }
        }
        for (column, target) in read.targets.iter().enumerate() {
            self.variables[target.slot] = Value::List(records.iter().map(|record| record[column].clone()).collect());
        }
        Ok(())
    }

    /// Reads each target once, into its variable too, where the checks find it.
    fn record_of(&mut self, read: &Read) -> Run<Vec<Value>> {
        let matched = match &read.layout {
            None => Vec::new(),
            Some(Layout::Line) => vec![self.input.next_line()?],
            Some(Layout::Pattern(pieces)) => {
                patterns::holes(pieces, self.input.next_line()?.trim()).ok_or(Stop::InputError)?
            }
        };
        let mut record = Vec::new();
        for (column, target) in read.targets.iter().enumerate() {
            let may_be_cut_short = read.layout.is_none() && matches!(read.records, Records::UntilBlank);
            if may_be_cut_short && self.input.ends_paragraph() {
                return Err(Stop::InputError);
            }
            let value = match (matched.get(column), target.piece) {
                (Some(text), Piece::Number) => Value::Plain(whole_number(text.trim())?),
                (Some(text), _) => Value::Text(text.clone()),
                (None, Piece::Number) => Value::Plain(self.input.number()?),
                (None, _) => Value::Text(self.input.word()?),
            };
            self.variables[target.slot] = value.clone();
            if !target.allowed.as_ref().map_or(Ok(true), |allowed| self.holds(allowed))? {
                return Err(Stop::InputError);
            }
            record.push(value);
        }
        Ok(record)
    }
}
