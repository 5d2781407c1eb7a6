//! Building a dense layer one cell at a time.

use smallvec::SmallVec;

use super::{Body, Cell, Contents, Layer, Numbers, Palette, Plane, Shape};
use crate::budget::{self, Buffer, Exhausted};

/// How a dense layer stores its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Encoding {
    Region,
    Coded(Palette),
    Array,
}

impl Encoding {
    pub fn of(layer: &Layer) -> Self {
        match &layer.body {
            Body::Plane(_) | Body::Words(_) => Self::Region,
            Body::Coded(coded) => Self::Coded(coded.palette.clone()),
            Body::Array(_) | Body::Spots(_) => Self::Array,
        }
    }

    pub fn planes(&self) -> usize {
        match self {
            Self::Region => 1,
            Self::Coded(palette) => palette.planes(),
            Self::Array => 0,
        }
    }

    /// The bits that the planes hold for a value, which must be one that the encoding has.
    #[inline]
    pub fn code(&self, value: i64) -> usize {
        match self {
            Self::Coded(palette) => palette.code(value).unwrap_or(0),
            _ => value as usize,
        }
    }

    pub fn layer(&self, planes: impl IntoIterator<Item = Buffer<u64>>) -> Layer {
        match self {
            Self::Coded(palette) => Layer::coded(planes, palette),
            _ => Layer::dense(planes.into_iter().next().expect("a region has one plane")),
        }
    }
}

pub struct Canvas<'a> {
    shape: &'a Shape,
    encoding: Encoding,
    planes: SmallVec<[Buffer<u64>; 3]>,
    numbers: Numbers,
}

impl<'a> Canvas<'a> {
    pub fn filled(shape: &'a Shape, encoding: Encoding, value: i64) -> Result<Self, Exhausted> {
        budget::visit(shape.cells())?;
        let code = encoding.code(value);
        let plane = |bit: usize| if code >> bit & 1 == 1 { Plane::full(shape) } else { Buffer::zeroed(shape.words()) };
        let planes = (0..encoding.planes()).map(plane).collect::<Result<_, _>>()?;
        let numbers = Numbers::filled(value, if encoding == Encoding::Array { shape.cells() } else { 0 })?;
        Ok(Self { shape, encoding, planes, numbers })
    }

    /// It starts as a dense layer is.
    pub fn copy_of(shape: &'a Shape, layer: &Layer) -> Result<Self, Exhausted> {
        let mut planes = SmallVec::new();
        for plane in layer.planes() {
            planes.push(Buffer::copied(plane.bits())?);
        }
        let numbers = match &layer.body {
            Body::Array(array) => array.numbers().converted(array.numbers().width())?,
            _ => Numbers::new(),
        };
        Ok(Self { shape, encoding: Encoding::of(layer), planes, numbers })
    }

    /// A layer that holds what `value` gives for each cell, asked in reading order.
    pub fn draw(shape: &'a Shape, encoding: Encoding, mut value: impl FnMut(Cell) -> i64) -> Result<Layer, Exhausted> {
        let mut canvas = Self::filled(shape, encoding, 0)?;
        for cell in shape.all_cells() {
            budget::spend(1)?;
            canvas.set(cell, value(cell))?;
        }
        Ok(canvas.finish())
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, value: i64) -> Result<(), Exhausted> {
        if self.planes.is_empty() {
            return self.numbers.set(self.shape.index(cell), value);
        }
        let (word, bit, code) = (self.shape.word(cell), cell.column % 64, self.encoding.code(value) as u64);
        for (place, plane) in self.planes.iter_mut().enumerate() {
            plane[word] = plane[word] & !(1 << bit) | (code >> place & 1) << bit;
        }
        Ok(())
    }

    pub fn into_contents(self) -> Contents {
        if self.planes.is_empty() { Contents::Plain(self.numbers) } else { Contents::Coded(self.planes.into_vec()) }
    }

    pub fn finish(self) -> Layer {
        if self.planes.is_empty() { Layer::array(self.numbers) } else { self.encoding.layer(self.planes) }
    }
}
