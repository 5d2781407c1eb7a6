//! Something in every cell: a region, whose cells hold 0 or 1, or a field.

use std::rc::Rc;

use smallvec::SmallVec;

use super::{Array, Cell, Interval, Narrow, Numbers, Palette, Plane, Shape, Word, WordList};
use crate::budget::{self, Buffer, Exhausted};

/// Cloning one is cheap: the cells are shared until one of the clones is changed.
#[derive(Clone, Debug)]
pub struct Layer {
    pub body: Body,
    /// The value far beyond the edge. It matters only to a grid that has an outside.
    pub outside: i64,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// A dense region.
    Plane(Rc<Plane>),
    /// A sparse region.
    Words(WordList),
    /// A field of few values.
    Coded(Rc<Coded>),
    /// A dense field.
    Array(Rc<Array>),
    /// A sparse field.
    Spots(Rc<Spots>),
}

/// Plane `i` holds bit `i` of each cell's code in the palette.
#[derive(Clone, Debug)]
pub struct Coded {
    pub planes: SmallVec<[Rc<Plane>; 3]>,
    pub palette: Palette,
}

#[derive(Debug)]
pub struct Spots {
    pub background: i64,
    /// The cells that differ from the background, in order.
    pub cells: Buffer<(Cell, i64)>,
}

impl Spots {
    /// Fills the target with the numbers along a row, from one cell on.
    pub fn copy_row<T: Narrow>(&self, first: Cell, target: &mut [T]) {
        target.fill(T::narrow(self.background));
        let end = Cell { column: first.column + target.len(), ..first };
        let onwards = self.cells[self.cells.partition_point(|spot| spot.0 < first)..].iter();
        for (cell, number) in onwards.take_while(|spot| spot.0 < end) {
            target[cell.column - first.column] = T::narrow(*number);
        }
    }
}

impl From<Body> for Layer {
    fn from(body: Body) -> Self {
        Self { body, outside: 0 }
    }
}

impl Layer {
    pub fn dense(bits: Buffer<u64>) -> Self {
        Body::Plane(Plane::new(bits)).into()
    }

    pub fn sparse(words: Buffer<Word>) -> Self {
        Body::Words(WordList::new(words)).into()
    }

    pub fn empty() -> Self {
        Body::Words(WordList::Empty).into()
    }

    pub fn one_cell(shape: &Shape, cell: Cell) -> Self {
        Body::Words(WordList::One(Word::of(shape, cell))).into()
    }

    pub fn array(numbers: Numbers) -> Self {
        Body::Array(Array::new(numbers)).into()
    }

    pub fn uniform(background: i64) -> Self {
        Body::Spots(Rc::new(Spots { background, cells: Buffer::new() })).into()
    }

    pub fn coded(planes: impl IntoIterator<Item = Buffer<u64>>, palette: &Palette) -> Self {
        let planes = planes.into_iter().map(Plane::new).collect();
        Body::Coded(Rc::new(Coded { planes, palette: palette.clone() })).into()
    }

    pub fn with_outside(self, outside: i64) -> Self {
        Self { outside, ..self }
    }

    #[inline(always)]
    pub fn get(&self, shape: &Shape, cell: Cell) -> i64 {
        let bit = |bits: u64| (bits >> (cell.column % 64) & 1) as usize;
        match &self.body {
            Body::Plane(plane) => bit(plane.bits()[shape.word(cell)]) as i64,
            Body::Words(words) => bit(Word::find(words, shape.word(cell))) as i64,
            Body::Coded(coded) => {
                let planes = coded.planes.iter().rev();
                coded.palette.0[planes.fold(0, |code, plane| code << 1 | bit(plane.bits()[shape.word(cell)]))]
            }
            Body::Array(array) => array.numbers().get(shape.index(cell)),
            Body::Spots(spots) => {
                let found = spots.cells.binary_search_by_key(&cell, |spot| spot.0);
                found.map_or(spots.background, |found| spots.cells[found].1)
            }
        }
    }

    pub fn interval(&self) -> Interval {
        match &self.body {
            Body::Plane(_) | Body::Words(_) => Interval::TRUTH,
            Body::Coded(coded) => Interval::spanning(coded.palette.0.iter().copied()),
            Body::Array(array) => array.interval(),
            Body::Spots(spots) => Interval::spanning(spots.cells.iter().map(|spot| spot.1).chain([spots.background])),
        }
    }

    pub fn is_dense(&self) -> bool {
        !matches!(self.body, Body::Words(_) | Body::Spots(_))
    }

    /// The planes of a dense region or a coded field.
    pub fn planes(&self) -> &[Rc<Plane>] {
        match &self.body {
            Body::Plane(plane) => std::slice::from_ref(plane),
            Body::Coded(coded) => &coded.planes,
            _ => &[],
        }
    }

    /// Whether the two are known to have the same cells without looking at them.
    pub fn shares_cells_with(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Body::Plane(ours), Body::Plane(theirs)) => Rc::ptr_eq(ours, theirs),
            (Body::Coded(ours), Body::Coded(theirs)) => Rc::ptr_eq(ours, theirs),
            (Body::Array(ours), Body::Array(theirs)) => Rc::ptr_eq(ours, theirs),
            (Body::Spots(ours), Body::Spots(theirs)) => Rc::ptr_eq(ours, theirs),
            _ => false,
        }
    }

    /// Whether keeping this layer would force another's next change to copy all its cells.
    pub fn is_borrowed(&self) -> bool {
        match &self.body {
            Body::Plane(plane) => Rc::strong_count(plane) > 1,
            Body::Coded(coded) => Rc::strong_count(coded) > 1,
            Body::Array(array) => Rc::strong_count(array) > 1,
            Body::Words(_) | Body::Spots(_) => false,
        }
    }
}

/// What only regions can do.
impl Layer {
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        match &self.body {
            Body::Words(words) => Word::find(words, index),
            _ => self.planes()[0].bits()[index],
        }
    }

    /// The words that are not empty, in order.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        let (sparse, dense): (&[Word], &[u64]) = match &self.body {
            Body::Words(words) => (words, &[]),
            _ => (&[], self.planes()[0].bits()),
        };
        let dense = dense.iter().enumerate().filter(|(_, bits)| **bits != 0).map(|(index, &bits)| Word { index, bits });
        sparse.iter().copied().chain(dense)
    }

    /// The words that [`Self::words`] looks at.
    pub fn stored_words(&self) -> usize {
        match &self.body {
            Body::Words(words) => words.len(),
            _ => self.planes()[0].bits().len(),
        }
    }

    pub fn cells<'a>(&'a self, shape: &'a Shape) -> impl Iterator<Item = Cell> + 'a {
        self.words().flat_map(|word| word.cells(shape))
    }

    pub fn first_cell(&self, shape: &Shape) -> Result<Option<Cell>, Exhausted> {
        let first = match &self.body {
            Body::Words(words) => words.first().copied(),
            _ => self.planes()[0].first_word()?,
        };
        Ok(first.map(|word| shape.cell_in_word(word.index, word.bits.trailing_zeros())))
    }

    #[inline]
    pub fn count(&self) -> Result<u64, Exhausted> {
        match &self.body {
            Body::Words(words) => budget::visit(words.len() * 64).map(|()| Word::count(words)),
            _ => self.planes()[0].count(),
        }
    }

    pub fn to_plane(&self, shape: &Shape) -> Result<Rc<Plane>, Exhausted> {
        match &self.body {
            Body::Words(words) => Ok(Plane::new(words.to_plane(shape)?)),
            _ => Ok(self.planes()[0].clone()),
        }
    }

    /// The words of a dense plane that the caller may change, copied only if they are shared.
    pub fn into_bits(self, shape: &Shape) -> Result<Buffer<u64>, Exhausted> {
        let plane = self.to_plane(shape)?;
        drop(self);
        Rc::try_unwrap(plane).map_or_else(|shared| Buffer::copied(shared.bits()), |plane| Ok(plane.into_bits()))
    }
}
