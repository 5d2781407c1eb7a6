//! Operators and functions on points.

use super::arithmetic::{Binary, INF};
use super::machine::Machine;
use super::tree::Expression;
use super::value::Value;
use super::world::Offsets;
use super::{Run, Stop};

pub const FUNCTIONS: [&str; 5] = ["abs", "sign", "turn_left", "turn_right", "direction"];

impl Machine {
    /// A number on either side goes with each part.
    pub fn partwise(&mut self, binary: Binary, operands: &[Expression]) -> Run<Value> {
        let (left, right) = (self.value(&operands[0])?.parts(), self.value(&operands[1])?.parts());
        let part = |index: usize| binary.apply(left[index % left.len()], right[index % right.len()]).ok_or(Stop::Fault);
        Ok(Value::point(&(0..left.len().max(right.len())).map(part).collect::<Run<Vec<_>>>()?))
    }

    pub fn around(&mut self, point: &[i64], offsets: &Offsets) -> Run<Value> {
        self.spend(offsets.len())?;
        let mut found = Vec::new();
        for offset in offsets {
            let place = point.iter().zip(offset).map(|(&at, &part)| Binary::Add.apply(at, part));
            let place: Vec<_> = place.collect::<Option<_>>().ok_or(Stop::Unspecified)?;
            found.extend(self.world.locate(&place).map(|cell| Value::point(&self.world.coordinates(cell))));
        }
        Ok(Value::List(found))
    }
}

pub fn function(name: &str, argument: Value) -> Run<Value> {
    let parts = match argument {
        Value::Text(_) => Value::List(argument.items()).parts(),
        _ => argument.parts(),
    };
    let negated = |part: i64| if part == INF { Err(Stop::Fault) } else { Ok(-part) };
    Ok(Value::point(&match (name, &parts[..]) {
        ("abs", _) => parts.iter().map(|part| part.abs()).collect(),
        ("sign", _) => parts.iter().map(|part| part.signum()).collect(),
        ("turn_left", &[row, col]) => vec![negated(col)?, row],
        ("turn_right", &[row, col]) => vec![col, negated(row)?],
        ("direction", &[letter]) => match u8::try_from(letter) {
            Ok(b'^' | b'U' | b'N') => vec![-1, 0],
            Ok(b'v' | b'D' | b'S') => vec![1, 0],
            Ok(b'<' | b'L' | b'W') => vec![0, -1],
            Ok(b'>' | b'R' | b'E') => vec![0, 1],
            _ => return Err(Stop::Fault),
        },
        _ => return Err(Stop::Fault),
    }))
}
