//! Making and measuring regions. A sparse one costs its own words, not the grid's.

use std::ops::Range;

use super::Links;
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Axes, Layer, Shape, Word};
use crate::simd::vectorized;

/// The coordinates that a box spans along each axis.
pub type Extent = Axes<Range<usize>>;

/// The rows of a box, in order.
#[inline]
pub fn rows_of<'a>(shape: &'a Shape, extent: &'a Extent) -> impl Iterator<Item = usize> + 'a {
    // A slice's rows are next to each other, so only the axes before those take any dividing.
    let (slices, within) = match &extent[..extent.len() - 1] {
        [slices @ .., within] => (slices, within.clone()),
        [] => (&[][..], 0..1),
    };
    let count = if within.is_empty() { 0 } else { slices.iter().map(Range::len).product() };
    (0..count).flat_map(move |mut rest: usize| {
        let mut first = 0;
        let mut scale = shape.height();
        for (range, size) in slices.iter().zip(shape.sizes()).rev() {
            first += scale * (range.start + rest % range.len());
            rest /= range.len();
            scale *= size;
        }
        first + within.start..first + within.end
    })
}

/// The words of one row that a range of columns, which is not empty, lies in.
#[inline(always)]
fn words_in_row(shape: &Shape, row: usize, columns: &Range<usize>) -> impl Iterator<Item = Word> + use<> {
    let first = row * shape.stride() + columns.start / 64;
    let last = row * shape.stride() + (columns.end - 1) / 64;
    let head = !0 << (columns.start % 64);
    let tail = !0 >> (63 - (columns.end - 1) % 64);
    (first..last + 1).map(move |index| Word {
        index,
        bits: (if index == first { head } else { !0 }) & (if index == last { tail } else { !0 }),
    })
}

#[inline]
pub fn words_of<'a>(shape: &'a Shape, extent: &'a Extent) -> impl Iterator<Item = Word> + 'a {
    let columns = &extent[extent.len() - 1];
    let rows = rows_of(shape, extent).take_while(|_| !columns.is_empty());
    rows.flat_map(move |row| words_in_row(shape, row, columns))
}

/// Makes the list that of a box's words.
pub fn list_words(shape: &Shape, extent: &Extent, words: &mut Buffer<Word>) -> Result<(), Exhausted> {
    let (columns, outer) = extent.split_last().expect("a grid has an axis");
    words.clear();
    if columns.is_empty() {
        return Ok(());
    }
    let places = columns.end.div_ceil(64) - columns.start / 64;
    words.reserve(places * outer.iter().map(Range::len).product::<usize>())?;
    if let ([rows], 1) = (outer, places) {
        let Word { index, bits } = words_in_row(shape, 0, columns).next().expect("it has one");
        return words.extend(rows.clone().map(|row| Word { index: index + row * shape.stride(), bits }));
    }
    rows_of(shape, extent).for_each(|row| words_in_row(shape, row, columns).for_each(|word| words.push_reserved(word)));
    Ok(())
}

/// The bits of these columns in the word at one place in a row.
#[inline]
pub fn column_bits(columns: &Range<usize>, place: usize) -> u64 {
    let before = |column: usize| ((1u128 << column.saturating_sub(place * 64).min(64)) - 1) as u64;
    before(columns.end) & !before(columns.start)
}

pub fn filled_box(shape: &Shape, extent: &Extent) -> Result<Layer, Exhausted> {
    let mut union = Union::new(shape);
    words_of(shape, extent).try_for_each(|word| union.add_word(word))?;
    Ok(union.finish())
}

/// Keeps only the cells that are in a box.
pub fn clip(shape: &Shape, words: &mut Buffer<Word>, extent: &Extent) {
    let last = extent.len() - 1;
    for word in words.iter_mut() {
        let first = shape.cell_in_word(word.index, 0);
        let is_row_kept = (0..last).all(|axis| extent[axis].contains(&shape.coordinate(first, axis)));
        word.bits &= if is_row_kept { column_bits(&extent[last], first.column / 64) } else { 0 };
    }
    words.retain(|word| word.bits != 0);
}

pub fn border(shape: &Shape) -> Result<Layer, Exhausted> {
    let mut plane = Buffer::<u64>::zeroed(shape.words())?;
    budget::visit(shape.cells())?;
    for axis in (0..shape.dimensions()).filter(|&axis| !shape.wraps(axis) && shape.cells() > 0) {
        for end in [0, shape.sizes()[axis] - 1] {
            let mut side: Extent = shape.sizes().iter().map(|&size| 0..size).collect();
            side[axis] = end..end + 1;
            words_of(shape, &side).for_each(|word| plane[word.index] |= word.bits);
        }
    }
    Ok(Layer::dense(plane).with_outside(1))
}

/// The smallest box around a region, if it has any cell.
pub fn extent(shape: &Shape, region: &Layer) -> Result<Option<Extent>, Exhausted> {
    budget::visit(region.stored_words() * 64)?;
    let mut extent: Option<Extent> = None;
    let mut include = |first: Word, last: Word| {
        let low = shape.coordinates(shape.cell_in_word(first.index, first.bits.trailing_zeros()));
        let extent = extent.get_or_insert_with(|| low.iter().map(|&at| at..at + 1).collect());
        extent.iter_mut().zip(low).for_each(|(range, at)| *range = range.start.min(at)..range.end.max(at + 1));
        let columns = &mut extent[shape.dimensions() - 1];
        columns.end = columns.end.max(shape.cell_in_word(last.index, last.bits.ilog2()).column + 1);
    };
    if let [plane] = region.planes() {
        for (row, words) in plane.bits().chunks_exact(shape.stride()).enumerate() {
            let mut set = words
                .iter()
                .enumerate()
                .map(|(place, &bits)| Word { index: row * shape.stride() + place, bits })
                .filter(|word| word.bits != 0);
            if let Some(first) = set.next() {
                include(first, set.rfind(|_| true).unwrap_or(first));
            }
        }
    } else {
        region.words().for_each(|word| include(word, word));
    }
    Ok(extent)
}

/// The links from the region to anything else, those that would leave the grid included.
pub fn perimeter(region: &Layer, links: &Links) -> Result<u64, Exhausted> {
    budget::visit(region.stored_words() * 64)?;
    let (mut cells, mut inner) = (0, 0);
    vectorized(
        #[inline(always)]
        || {
            for word in region.words() {
                budget::spend(links.most_arrivals())?;
                cells += u64::from(word.bits.count_ones());
                links.spread(word, |arrival| {
                    inner += u64::from((arrival.word.bits & region.word(arrival.word.index)).count_ones())
                });
            }
            Ok(cells * links.offsets.len() as u64 - inner)
        },
    )
}

/// A region being put together. It is a list of words until a plane would be smaller.
pub struct Union<'a> {
    shape: &'a Shape,
    words: Buffer<Word>,
    plane: Buffer<u64>,
}

impl<'a> Union<'a> {
    pub fn new(shape: &'a Shape) -> Self {
        Self { shape, words: Buffer::new(), plane: Buffer::new() }
    }

    pub fn add(&mut self, region: &Layer) -> Result<(), Exhausted> {
        budget::spend(region.stored_words())?;
        region.words().try_for_each(|word| self.add_word(word))
    }

    #[inline]
    pub fn add_word(&mut self, word: Word) -> Result<(), Exhausted> {
        budget::visit(64)?;
        if !self.plane.is_empty() {
            self.plane[word.index] |= word.bits;
            return Ok(());
        }
        self.words.push(word)?;
        if self.words.len() > self.shape.words() / 8 + 16 {
            self.plane = Buffer::zeroed(self.shape.words())?;
            self.words.iter().for_each(|word| self.plane[word.index] |= word.bits);
        }
        Ok(())
    }

    pub fn finish(self) -> Layer {
        if self.plane.is_empty() { Layer::sparse(self.words) } else { Layer::dense(self.plane) }
    }
}
