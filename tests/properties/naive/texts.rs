//! The built-in functions that only texts have.

use super::arithmetic::INF;
use super::reading::whole_number;
use super::value::Value;
use super::{Run, Stop};

pub fn of_two(name: &str, text: &str, other: &str) -> Run<Value> {
    Ok(match name {
        "+" => Value::Text(format!("{text}{other}")),
        "has" => Value::Plain(text.contains(other) as i64),
        "find" => Value::Plain(text.find(other).map_or(INF, |byte| text[..byte].chars().count() as i64)),
        "split" if other.is_empty() => return Err(Stop::Fault),
        "split" => Value::List(text.split(other).map(|piece| Value::Text(piece.into())).collect()),
        _ => unreachable!("{name} does not take two texts"),
    })
}

pub fn numbers(text: &str) -> Run<Value> {
    let is_digit = |character: char| character.is_ascii_digit();
    let (mut numbers, mut position) = (Vec::new(), 0);
    while let Some(skipped) = text[position..].find(is_digit) {
        let start = position + skipped;
        position = text[start..].find(|character| !is_digit(character)).map_or(text.len(), |length| start + length);
        let is_negative = text[..start].strip_suffix('-').is_some_and(|before| !before.ends_with(is_digit));
        let number = whole_number(&text[start - usize::from(is_negative)..position]).map_err(|_| Stop::Fault)?;
        numbers.push(Value::Plain(number));
    }
    Ok(Value::List(numbers))
}
