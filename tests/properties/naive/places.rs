//! From coordinates to cells.

use super::arithmetic::INF;
use super::machine::Machine;
use super::solving::SPOILT;
use super::tree::{Expression, Operator, covers};
use super::types::Type;
use super::value::Value;
use super::world::Extents;
use super::{Run, Stop};

/// The points in a row of numbers.
pub fn places(numbers: &[i64], dimensions: usize) -> impl Iterator<Item = &[i64]> {
    numbers.chunks(dimensions)
}

pub fn between(corner: &[i64], opposite: &[i64]) -> Extents {
    corner.iter().zip(opposite).map(|(&one, &other)| (one.min(other), one.max(other))).collect()
}

impl Machine {
    pub fn cell_at(&self, place: &[i64]) -> Run<usize> {
        self.world.locate(place).ok_or(Stop::Fault)
    }

    /// What `X[...]` reads: a cell, or the outside.
    pub fn cell_to_read(&self, place: &[i64]) -> Run<usize> {
        match self.cell_at(place) {
            Err(Stop::Fault) if self.world.outside.is_some() => {
                let is_beyond_the_edge = !place.contains(&INF) && self.world.cells() > 0;
                if is_beyond_the_edge { Ok(self.world.cells()) } else { Err(Stop::Unspecified) }
            }
            found => found,
        }
    }

    pub fn only_cell(&self, region: &Value) -> Run<usize> {
        match self.members(region)[..] {
            [cell] => Ok(cell),
            _ => Err(Stop::Fault),
        }
    }

    /// `X[...]`. What is stored is read in that cell alone, and anything else is worked out in all.
    pub fn read_cell(&mut self, subject: &Expression, place: &[Expression]) -> Run<i64> {
        let cell = if place[0].result == Type::Region {
            let region = self.value(&place[0])?;
            self.only_cell(&region)?
        } else {
            let place = self.numbers(place)?;
            self.cell_to_read(&place)?
        };
        match &subject.operator {
            Operator::Variable(slot) => {
                Some(self.variables[*slot].at(cell)).filter(|&read| read != SPOILT).ok_or(Stop::Fault)
            }
            Operator::Kind(ranges) => Ok(covers(ranges, self.world.value(cell)) as i64),
            Operator::Builtin(name) if name == "value" => Ok(self.world.value(cell)),
            _ => Ok(self.value(subject)?.at(cell)),
        }
    }

    /// The region of an `at` or a `box`.
    pub fn placed(&mut self, name: &str, numbers: &[i64]) -> Run<Value> {
        let dimensions = self.world.sizes.len();
        if name == "at" {
            let mut held = vec![0; self.world.cells()];
            for place in places(numbers, dimensions) {
                held[self.cell_at(place)?] = 1;
            }
            return Ok(self.field(0, |cell| held[cell]));
        }
        let extents = between(&numbers[..dimensions], &numbers[dimensions..]);
        let window = self.world.extents();
        let overreaches = |axis: usize| {
            !self.world.wraps[axis] && (extents[axis].0 < window[axis].0 || extents[axis].1 > window[axis].1)
        };
        if self.world.growth.is_some() && (0..dimensions).any(overreaches) {
            return Err(Stop::Fault);
        }
        Ok(self.boxed(&extents))
    }

    pub fn boxed(&self, extents: &[(i64, i64)]) -> Value {
        let within = |(at, &(low, high)): (i64, &(i64, i64))| low <= at && at <= high;
        self.field(0, |cell| self.world.coordinates(cell).into_iter().zip(extents).all(within) as i64)
    }
}
