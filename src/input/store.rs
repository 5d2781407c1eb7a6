//! A grid's cells as they arrive. Memory follows the rows that came, never the rows that a header promised.

use bytemuck::{Pod, Zeroable};

use crate::budget::{Budget, Buffer, Exhausted};
use crate::grid::{Contents, Narrow, Numbers, Palette, Width, with_numbers, words_per_row};

/// Once a row has come, this much is reserved at once. Until it is written, it is only address space.
const FIRST_STEP_BYTES: usize = 64 << 20;
/// How much the room grows in each later step towards a promised size.
const GROWTH: usize = 8;
/// Items after the last row of numbers, so that its last cells can be written a block at a time.
const SLACK: usize = 64;

pub struct Store {
    contents: Contents,
    palette: Option<Palette>,
    promised_rows: Option<usize>,
    /// The items of one row in each buffer.
    stride: usize,
    rows: usize,
    /// The rows that the buffers have capacity for.
    capacity: usize,
}

/// The storage of the rows to come, for a fast path to write in.
pub enum Room<'a> {
    Planes {
        planes: &'a mut [Buffer<u64>],
        start: usize,
        palette: &'a Palette,
    },
    Bytes(&'a mut [u8]),
    /// Some value so far did not fit a byte.
    Wide,
}

impl Store {
    pub fn new(palette: Option<&Palette>, promised_rows: Option<usize>) -> Self {
        let contents = match palette {
            Some(palette) => Contents::Coded((0..palette.planes()).map(|_| Buffer::new()).collect()),
            None => Contents::Plain(Numbers::new()),
        };
        Self { contents, palette: palette.cloned(), promised_rows, stride: 0, rows: 0, capacity: 0 }
    }

    /// Makes room for at least one and at most `wanted` more rows, and says for how many.
    pub fn prepare(&mut self, width: usize, wanted: usize) -> Result<usize, Exhausted> {
        self.stride = if self.palette.is_some() { words_per_row(width) } else { width };
        if self.rows == self.capacity {
            self.capacity += self.next_step(width);
        }
        let rows = wanted.min(self.capacity - self.rows);
        let (length, capacity) = ((self.rows + rows) * self.stride, self.capacity * self.stride);
        match &mut self.contents {
            Contents::Coded(planes) => planes.iter_mut().try_for_each(|plane| lengthen(plane, length, capacity))?,
            Contents::Plain(numbers) => {
                with_numbers!(numbers, items => lengthen(items, length + SLACK, capacity + SLACK))?;
            }
        }
        Ok(rows)
    }

    /// The rows to add to the capacity.
    fn next_step(&self, width: usize) -> usize {
        let item_bytes = match &self.contents {
            Contents::Coded(planes) => planes.len() * size_of::<u64>(),
            Contents::Plain(numbers) => with_numbers!(numbers, items => bytes_per_item(items)),
        };
        let row_bytes = self.stride.saturating_mul(item_bytes);
        let first_step = FIRST_STEP_BYTES / row_bytes;
        let step = match self.promised_rows {
            Some(promised) => first_step.max(self.rows.saturating_mul(GROWTH)).min(promised - self.rows),
            // Most grids are square.
            None if self.rows == 0 => first_step.min(width),
            None => self.rows,
        };
        // A step that the run cannot afford may be more than the input will need.
        step.min(Budget::current().bytes / 2 / row_bytes).max(1)
    }

    pub fn room(&mut self) -> Room<'_> {
        let start = self.rows * self.stride;
        match (&mut self.contents, &self.palette) {
            (Contents::Coded(planes), Some(palette)) => Room::Planes { planes, start, palette },
            (Contents::Plain(Numbers::One(bytes)), _) => Room::Bytes(bytemuck::cast_slice_mut(&mut bytes[start..])),
            _ => Room::Wide,
        }
    }

    /// Keeps rows that were written in the room.
    pub fn keep(&mut self, rows: usize) {
        self.rows += rows;
    }

    /// Adds a row of values, which must be in the palette if there is one.
    pub fn push(&mut self, values: &[i64]) -> Result<(), Exhausted> {
        if values.is_empty() {
            return Ok(());
        }
        if let Contents::Plain(numbers) = &mut self.contents {
            let (least, most) = values.iter().fold((0, 0), |(least, most), &value| (value.min(least), value.max(most)));
            let width = Width::of(least).max(Width::of(most));
            if width > numbers.width() {
                numbers.widen_to(width)?;
                self.capacity = self.rows;
            }
        }
        self.prepare(values.len(), 1)?;
        let start = self.rows * self.stride;
        match &mut self.contents {
            Contents::Coded(planes) => {
                let palette = self.palette.as_ref().map_or(&[][..], |palette| &palette.0);
                values.chunks(64).zip(start..).for_each(|(values, word)| encode(values, palette, planes, word));
            }
            Contents::Plain(numbers) => with_numbers!(numbers, items => {
                items[start..].iter_mut().zip(values).for_each(|(item, &value)| *item = Narrow::narrow(value));
            }),
        }
        self.rows += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<Contents, Exhausted> {
        let (length, capacity) = (self.rows * self.stride, self.capacity * self.stride);
        match &mut self.contents {
            Contents::Coded(planes) => planes.iter_mut().try_for_each(|plane| trim(plane, length, capacity))?,
            Contents::Plain(numbers) => with_numbers!(numbers, items => trim(items, length, capacity))?,
        }
        Ok(self.contents)
    }
}

fn bytes_per_item<T>(_: &[T]) -> usize {
    size_of::<T>()
}

fn lengthen<T: Pod>(buffer: &mut Buffer<T>, length: usize, capacity: usize) -> Result<(), Exhausted> {
    if buffer.is_empty() {
        *buffer = Buffer::zeroed(capacity)?;
    } else if buffer.len() < length {
        buffer.grow_to(capacity)?;
        buffer.resize(length, Zeroable::zeroed())?;
    }
    Ok(())
}

/// Cuts a buffer to its rows, and gives back a guess that was far too large.
fn trim<T: Pod>(buffer: &mut Buffer<T>, length: usize, capacity: usize) -> Result<(), Exhausted> {
    buffer.truncate(length);
    if capacity / 4 > length {
        *buffer = Buffer::copied(buffer)?;
    }
    Ok(())
}

/// Writes up to 64 cells into one word of each plane.
fn encode(values: &[i64], palette: &[i64], planes: &mut [Buffer<u64>], word: usize) {
    planes.iter_mut().for_each(|plane| plane[word] = 0);
    for (code, &known) in palette.iter().enumerate().skip(1) {
        let cells = values.iter().rev().fold(0, |cells, &value| cells << 1 | u64::from(value == known));
        for (_, plane) in planes.iter_mut().enumerate().filter(|(bit, _)| code >> bit & 1 == 1) {
            plane[word] |= cells;
        }
    }
}
