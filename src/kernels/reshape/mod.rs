//! Moving the cells of a layer to another shape: shifting, mirroring, tiling, stretching and transposing.

mod rows;
mod sparse;
mod transposing;

use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Axes, Body, Canvas, Encoding, Layer, Numbers, Plane, Shape, Width, with_numbers};

/// What happens to the cells along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    /// Each moves by this much. Those that leave are lost, and the places left over take the outside value.
    Shift(i64),
    Mirror,
    /// The whole is repeated until it fills the new size.
    Tile,
    /// Each is repeated as often as fills the new size.
    Stretch,
}

/// A way from one shape to another.
#[derive(Clone, Copy)]
pub struct Reshaping<'a> {
    pub from: &'a Shape,
    pub to: &'a Shape,
    pub way: Way<'a>,
}

#[derive(Clone, Copy)]
pub enum Way<'a> {
    /// One for each axis.
    Along(&'a [Along]),
    /// The last two axes trade places.
    Transpose,
}

impl Reshaping<'_> {
    pub fn layer(self, layer: &Layer) -> Result<Layer, Exhausted> {
        let filling = self.has_new_cells().then_some(layer.outside);
        let moved = match &layer.body {
            Body::Words(words) if filling.is_none_or(|filling| filling == 0) => sparse::region(self, words)?,
            Body::Spots(spots) if filling.is_none_or(|filling| filling == spots.background) => {
                sparse::field(self, spots)?
            }
            Body::Array(array) => Layer::array(self.numbers(array.numbers(), filling.unwrap_or(0))?),
            Body::Words(_) | Body::Plane(_) => {
                Layer::dense(self.plane(layer.to_plane(self.from)?.bits(), filling == Some(1))?)
            }
            Body::Coded(coded) if let Some(code) = filling.map_or(Some(0), |filling| coded.palette.code(filling)) => {
                let mut planes = Axes::new();
                for (place, plane) in coded.planes.iter().enumerate() {
                    planes.push(self.plane(plane.bits(), code >> place & 1 == 1)?);
                }
                Layer::coded(planes, &coded.palette)
            }
            Body::Coded(_) | Body::Spots(_) => {
                let array = Canvas::draw(self.from, Encoding::Array, |cell| layer.get(self.from, cell))?;
                return self.layer(&array.with_outside(layer.outside));
            }
        };
        Ok(moved.with_outside(layer.outside))
    }

    /// `filling` is for the cells that come from none.
    pub fn numbers(self, numbers: &Numbers, filling: i64) -> Result<Numbers, Exhausted> {
        budget::visit(self.to.cells())?;
        let mut moved = Numbers::zeroed(numbers.width().max(Width::of(filling)), self.to.cells())?;
        let widened;
        let mut source = numbers;
        if moved.width() > numbers.width() {
            widened = numbers.converted(moved.width())?;
            source = &widened;
        }
        with_numbers!(&mut moved, target => {
            if filling != 0 {
                target.fill(crate::grid::Narrow::narrow(filling));
            }
            self.items(with_numbers!(source, source => bytemuck::cast_slice(source)), target)?;
        });
        Ok(moved)
    }

    fn items<T: Copy>(self, source: &[T], target: &mut [T]) -> Result<(), Exhausted> {
        if source.is_empty() || target.is_empty() {
            return Ok(());
        }
        match self.way {
            Way::Along(axes) => rows::move_items(self.from, self.to, axes, source, target),
            Way::Transpose => transposing::items(self.from, source, target),
        }
    }

    fn plane(self, source: &[u64], is_filled: bool) -> Result<Buffer<u64>, Exhausted> {
        budget::visit(self.to.cells())?;
        let mut target = if is_filled { Plane::full(self.to)? } else { Buffer::zeroed(self.to.words())? };
        if source.is_empty() || target.is_empty() {
            return Ok(target);
        }
        match self.way {
            Way::Along(axes) => rows::move_bits(self.from, self.to, axes, source, &mut target)?,
            Way::Transpose => transposing::bits(self.from, self.to, source, &mut target)?,
        }
        Ok(target)
    }

    /// Whether some cells of the new shape come from none of the old.
    fn has_new_cells(self) -> bool {
        let Way::Along(axes) = self.way else { return false };
        axes.iter()
            .zip(self.from.sizes())
            .zip(self.to.sizes())
            .any(|((&along, &from), &to)| matches!(along, Along::Shift(by) if by > 0 || from as i64 + by < to as i64))
    }
}

impl Along {
    /// Where the cell at one place comes from, given the axis's size before and after.
    #[inline]
    fn source(self, place: usize, from: usize, to: usize) -> Option<usize> {
        match self {
            Self::Shift(by) => usize::try_from(place as i64 - by).ok().filter(|&source| source < from),
            Self::Mirror => Some(from - 1 - place),
            Self::Tile => Some(place % from),
            Self::Stretch => Some(place / (to / from)),
        }
    }

    /// The places that the cell at one place goes to.
    #[inline]
    fn targets(self, place: usize, from: usize, to: usize) -> impl Iterator<Item = usize> {
        let (first, end, step) = match self {
            Self::Shift(by) => match usize::try_from(place as i64 + by) {
                Ok(target) => (target, to.min(target + 1), 1),
                Err(_) => (0, 0, 1),
            },
            Self::Mirror => (from - 1 - place, from - place, 1),
            Self::Tile => (place, to, from),
            Self::Stretch => (place * (to / from), (place + 1) * (to / from), 1),
        };
        (first..end).step_by(step)
    }
}
