//! What a variable can hold.

use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// A number, or a truth as 0 or 1.
    Plain(i64),
    /// A field or region: each cell, then the outside.
    Cells(Rc<Vec<i64>>),
    /// A list, the parts of a point, or the members of a route, search or history.
    List(Vec<Value>),
    /// A text or a picture.
    Text(String),
}

impl Value {
    pub fn at(&self, cell: usize) -> i64 {
        match self {
            Self::Plain(number) => *number,
            Self::Cells(cells) => cells[cell],
            other => unreachable!("{other:?} has no cells"),
        }
    }

    pub fn items(self) -> Vec<Value> {
        match self {
            Self::List(items) => items,
            Self::Text(text) => text.chars().map(|character| Self::Plain(character as i64)).collect(),
            other => unreachable!("{other:?} has no items"),
        }
    }

    /// About how much work it is to copy and compare.
    pub fn size(&self) -> usize {
        match self {
            Self::Plain(_) => 1,
            Self::Cells(cells) => cells.len() / 4,
            Self::List(items) => items.iter().map(Self::size).sum(),
            Self::Text(text) => text.len() / 4,
        }
    }

    pub fn point(parts: &[i64]) -> Self {
        Self::List(parts.iter().copied().map(Self::Plain).collect())
    }

    /// A number alone, or the parts of a point.
    pub fn parts(&self) -> Vec<i64> {
        match self {
            Self::List(parts) => spliced(parts),
            number => vec![number.at(0)],
        }
    }
}

/// The numbers and the parts of the points, in one row.
pub fn spliced(values: &[Value]) -> Vec<i64> {
    values.iter().flat_map(Value::parts).collect()
}
