//! What an expression evaluates to.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use super::Outcome;
use super::list::List;
use super::solving::Spoilt;
use crate::budget::{self, Buffer, Exhausted};
use crate::diagnostics::TooLong;
use crate::grid::{Axes, Difference, Layer, Shape};
use crate::ir::StateList;
use crate::kernels::Links;
use crate::kernels::regions::Extent;
use crate::limits::MAX_TEXT_LENGTH;

/// Types are checked beforehand, so a truth is just the number 0 or 1, and a region just a layer of those.
#[derive(Clone, Debug)]
pub enum Value {
    Number(i64),
    Point(Axes<i64>),
    Layer(Layer),
    /// Only a variable holds one, and only `solve` puts it there.
    Spoilt(Rc<Spoilt>),
    List(Rc<List>),
    Text(Rc<Text>),
    Picture(Rc<Picture>),
    Route(Rc<Route>),
    Links(Rc<Links>),
    Findings(Rc<Findings>),
}

pub type Text = Buffer<char>;

#[derive(Debug)]
pub struct Picture {
    pub shape: Rc<Shape>,
    /// The coordinates of the first cell.
    pub origin: Axes<i64>,
    pub cells: Layer,
    /// `None` for no rows at all.
    pub extent: Option<Extent>,
}

#[derive(Debug)]
pub struct Route {
    pub cost: i64,
    pub cells: Value,
    pub moves: Value,
}

/// What an `explore` found.
#[derive(Debug)]
pub struct Findings {
    pub cost: i64,
    /// Those that the program mentions.
    pub lists: Vec<(StateList, Value)>,
}

const CHECKED: &str = "types are checked before the run";

impl Value {
    #[inline]
    pub fn number(&self) -> i64 {
        let Self::Number(number) = self else { unreachable!("{CHECKED}") };
        *number
    }

    /// A number, or with several parts a point.
    #[inline]
    pub fn from_parts(parts: &[i64]) -> Self {
        if let &[number] = parts { Self::Number(number) } else { Self::Point(Axes::from_slice(parts)) }
    }

    /// The parts of a point, or a number as the only one.
    #[inline]
    pub fn parts(&self) -> &[i64] {
        if let Self::Number(number) = self {
            return std::slice::from_ref(number);
        }
        let Self::Point(parts) = self else { unreachable!("{CHECKED}") };
        parts
    }

    #[inline]
    pub fn layer(&self) -> &Layer {
        let Self::Layer(layer) = self else { unreachable!("{CHECKED}") };
        layer
    }

    #[inline]
    pub fn layer_mut(&mut self) -> &mut Layer {
        let Self::Layer(layer) = self else { unreachable!("{CHECKED}") };
        layer
    }

    pub fn into_layer(self) -> Layer {
        let Self::Layer(layer) = self else { unreachable!("{CHECKED}") };
        layer
    }

    #[inline]
    pub fn list(&self) -> &List {
        let Self::List(list) = self else { unreachable!("{CHECKED}") };
        list
    }

    pub fn text(&self) -> &[char] {
        let Self::Text(text) = self else { unreachable!("{CHECKED}") };
        text
    }

    pub fn new_text(text: Text) -> Outcome<Self> {
        if text.len() > MAX_TEXT_LENGTH {
            return Err(TooLong::Text.into());
        }
        budget::spend(text.len())?;
        Ok(Self::Text(Rc::new(text)))
    }

    /// The list to change, which is copied first if anything else holds it.
    pub fn list_mut(&mut self) -> Result<&mut List, Exhausted> {
        let Self::List(list) = self else { unreachable!("{CHECKED}") };
        if Rc::get_mut(list).is_none() {
            *list = Rc::new(list.duplicate()?);
        }
        Ok(Rc::get_mut(list).expect("a fresh copy has one owner"))
    }

    /// The text to change, which is copied first if anything else holds it.
    pub fn text_mut(&mut self) -> Result<&mut Text, Exhausted> {
        let Self::Text(text) = self else { unreachable!("{CHECKED}") };
        if Rc::get_mut(text).is_none() {
            budget::spend(text.len())?;
            *text = Rc::new(Buffer::copied(text)?);
        }
        Ok(Rc::get_mut(text).expect("a fresh copy has one owner"))
    }

    /// The items of a list or the characters of a text, and 0 for anything else.
    pub fn length(&self) -> usize {
        match self {
            Self::List(list) => list.len(),
            Self::Text(text) => text.len(),
            Self::Point(parts) => parts.len(),
            Self::Number(_)
            | Self::Layer(_)
            | Self::Picture(_)
            | Self::Route(_)
            | Self::Links(_)
            | Self::Spoilt(_)
            | Self::Findings(_) => 0,
        }
    }

    /// An item of a list, a code point of a text or a part of a point, which it must have.
    #[inline]
    pub fn get(&self, place: usize) -> Self {
        if let Self::Point(parts) = self {
            return Self::Number(parts[place]);
        }
        if let Self::Text(text) = self { Self::Number(text[place] as i64) } else { self.list().get(place) }
    }

    /// About the work of comparing it with another, for [`budget::spend`].
    pub fn weight(&self, shape: &Shape) -> usize {
        if let Self::List(list) = self
            && let Some(items) = list.values()
        {
            // Lists that share their items can be far heavier than they are large, so the first stands for all.
            return items.first().map_or(0, |first| first.weight(shape)).saturating_mul(items.len()).saturating_add(16);
        }
        16 + if let Self::Layer(_) = self { shape.words() } else { self.length() }
    }

    /// Whether two values of one type are the same. `outside` tells whether layers' outside values count.
    pub fn same(&self, other: &Self, shape: &Shape, outside: bool) -> bool {
        let same_cells = |one, other| Difference::new(shape, one, other).next_from(0).is_none();
        match (self, other) {
            (Self::Number(one), Self::Number(other)) => one == other,
            (Self::Point(one), Self::Point(other)) => one == other,
            (Self::Text(one), Self::Text(other)) => one == other,
            (Self::Spoilt(one), Self::Spoilt(other)) => one.same(other, shape),
            (Self::Layer(one), Self::Layer(other)) => {
                (!outside || one.outside == other.outside) && same_cells(one, other)
            }
            (Self::List(one), Self::List(other)) => {
                let same_items = || one.iter().zip(other.iter()).all(|(one, other)| one.same(&other, shape, outside));
                Rc::ptr_eq(one, other) || (one.len() == other.len() && same_items())
            }
            (Self::Findings(one), Self::Findings(other)) => {
                let mut lists = one.lists.iter().zip(&other.lists);
                one.cost == other.cost && lists.all(|(one, other)| one.1.same(&other.1, shape, outside))
            }
            (Self::Route(one), Self::Route(other)) => {
                one.cost == other.cost
                    && one.moves.same(&other.moves, shape, outside)
                    && one.cells.same(&other.cells, shape, outside)
            }
            _ => false,
        }
    }

    /// Values that are the same have the same fingerprint, however they are stored. `is_field` tells what its layers are.
    pub fn fingerprint(&self, shape: &Shape, is_field: bool, hasher: &mut impl Hasher) {
        match self {
            Self::Number(number) => number.hash(hasher),
            Self::Text(text) => text.hash(hasher),
            Self::Point(parts) => parts.hash(hasher),
            Self::Layer(field) if is_field => shape.all_cells().for_each(|cell| field.get(shape, cell).hash(hasher)),
            Self::Layer(region) => region.words().for_each(|word| (word.index, word.bits).hash(hasher)),
            Self::List(list) => {
                list.len().hash(hasher);
                list.iter().for_each(|item| item.fingerprint(shape, is_field, hasher));
            }
            Self::Findings(findings) => findings.cost.hash(hasher),
            Self::Route(route) => route.cells.fingerprint(shape, false, hasher),
            Self::Spoilt(_) | Self::Picture(_) | Self::Links(_) => {}
        }
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Number(truth.into())
    }
}

impl From<Layer> for Value {
    fn from(layer: Layer) -> Self {
        Self::Layer(layer)
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(Rc::new(list))
    }
}
