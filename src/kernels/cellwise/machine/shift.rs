//! Loading a plane as it looks from an offset away.

use std::cell::Cell;
use std::ops::Range;

use super::{Batch, Position};
use crate::grid::{Shape, Word};
use crate::simd::vectorized;

/// The plane is dense, or else a list of words.
pub fn load(
    shape: &Shape,
    plane: Result<&[u64], &[Word]>,
    offset: &[i64],
    batch: &Batch<'_>,
    positions: &[Position],
    output: &mut [u64],
) {
    match (plane, batch) {
        (Ok(plane), Batch::Run(run)) => load_run(shape, plane, offset, run.clone(), output),
        (Ok(plane), Batch::Scattered(words)) if is_flat(shape, offset) => {
            gather_flat(shape, |index| plane.get(index).copied().unwrap_or(0), offset, words, output);
        }
        (Ok(plane), _) => gather(shape, |index| plane[index], offset, positions.iter().copied(), output),
        (Err(list), Batch::Run(run)) if is_flat(shape, offset) => scatter_flat(shape, list, offset, run.start, output),
        (Err(list), Batch::Run(run)) => {
            gather(shape, cursor(list), offset, run.clone().map(|index| Position::of(shape, index)), output);
        }
        (Err(list), Batch::Scattered(words)) if is_flat(shape, offset) => {
            gather_flat(shape, cursor(list), offset, words, output);
        }
        (Err(list), _) => gather(shape, cursor(list), offset, positions.iter().copied(), output),
    }
}

/// Looks up words in a sorted list, quickly if each is near the one before.
fn cursor(list: &[Word]) -> impl Fn(usize) -> u64 {
    let last = Cell::new(0usize);
    move |index| {
        let near = last.get().saturating_sub(2);
        let window = &list[near..list.len().min(near + 6)];
        let place = match window {
            [first, .., end] if (first.index..=end.index).contains(&index) => {
                near + window.iter().filter(|word| word.index < index).count()
            }
            _ => list.partition_point(|word| word.index < index),
        };
        last.set(place);
        list.get(place).filter(|word| word.index == index).map_or(0, |word| word.bits)
    }
}

/// A flat offset's distance in words, and in bits beyond those.
fn flat_distance(shape: &Shape, offset: &[i64]) -> (i64, u32) {
    let by = offset[offset.len() - 1];
    (shape.rows_moved(offset) * shape.stride() as i64 + (by >> 6), (by & 63) as u32)
}

#[inline(always)]
fn gather_flat(shape: &Shape, fetch: impl Fn(usize) -> u64, offset: &[i64], words: &[Word], output: &mut [u64]) {
    let (distance, bits) = flat_distance(shape, offset);
    let places = output.iter_mut().zip(words.iter().map(|word| word.index.wrapping_add(distance as usize)));
    if bits == 0 {
        places.for_each(|(output, index)| *output = fetch(index));
    } else {
        places.for_each(|(output, index)| *output = funnel(fetch(index), fetch(index.wrapping_add(1)), bits));
    }
}

/// The run of words from `start`, in time that follows the part of the list which it sees.
fn scatter_flat(shape: &Shape, list: &[Word], offset: &[i64], start: usize, output: &mut [u64]) {
    let (distance, bits) = flat_distance(shape, offset);
    let (first, length) = (start as i64 + distance, output.len());
    output.fill(0);
    for word in &list[list.partition_point(|word| (word.index as i64) < first)..] {
        let unit = (word.index as i64 - first) as usize;
        if unit > length {
            break;
        }
        for (unit, part) in [(unit, word.bits >> bits), (unit.wrapping_sub(1), funnel(0, word.bits, bits))] {
            output.get_mut(unit).into_iter().for_each(|output| *output |= part);
        }
    }
}

/// Whether the offset is one distance in a plane's string of bits for every cell, and leaves the string or meets a
/// row's spare bits wherever it leaves the grid.
pub fn is_flat(shape: &Shape, offset: &[i64]) -> bool {
    let last = offset.len() - 1;
    let fits = |axis: usize| match axis {
        _ if axis == last => offset[last].unsigned_abs() <= (shape.stride() * 64 - shape.width()) as u64,
        _ => axis == 0,
    };
    shape.can_move_by(offset) && (0..=last).all(|axis| offset[axis] == 0 || (fits(axis) && !shape.wraps(axis)))
}

/// The words that a load would only copy, if it moves the whole run by whole rows.
#[inline]
pub fn unshifted<'a>(shape: &Shape, plane: &'a [u64], offset: &[i64], run: Range<usize>) -> Option<&'a [u64]> {
    if offset[offset.len() - 1] != 0 {
        return None;
    }
    let (_, source) = pieces(shape, offset, run.clone()).next().filter(|(piece, _)| *piece == run)?;
    Some(&plane[source?..][..run.len()])
}

/// Marks the cells from which the offset stays on the grid.
pub fn inside(shape: &Shape, offset: &[i64], batch: &Batch<'_>, positions: &[Position], output: &mut [u64]) {
    let columns = Columns::new(shape, offset);
    let row_of_cells = |place: usize| columns.read(|place| shape.word_mask(place), place) & shape.word_mask(place);
    let Batch::Run(run) = batch else {
        for (output, position) in output.iter_mut().zip(positions) {
            *output = shape.shifted_row(position.row, offset).map_or(0, |_| row_of_cells(position.place));
        }
        return;
    };
    let stride = shape.stride();
    for (piece, source) in pieces(shape, offset, run.clone()) {
        let output = &mut output[piece.start - run.start..piece.end - run.start];
        output.fill(if source.is_some() { !0 } else { 0 });
        for place in columns.edges().chain([stride - 1]).filter(|_| source.is_some()) {
            let (first, bits) = ((place + stride - piece.start % stride) % stride, row_of_cells(place));
            output.iter_mut().skip(first).step_by(stride).for_each(|word| *word = bits);
        }
    }
}

#[inline(always)]
fn gather(
    shape: &Shape,
    fetch: impl Fn(usize) -> u64,
    offset: &[i64],
    positions: impl Iterator<Item = Position>,
    output: &mut [u64],
) {
    let columns = Columns::new(shape, offset);
    for (output, position) in output.iter_mut().zip(positions) {
        let row = shape.shifted_row(position.row, offset);
        *output = row.map_or(0, |row| columns.read(|place| fetch(row * shape.stride() + place), position.place));
    }
}

/// Consecutive words of a dense plane, seen from an offset. The bits past a row's last column are arbitrary unless the
/// offset stays in its column.
///
/// Rows are shifted as one long string of bits. Each ends in a clear bit, so a shift by one column is then already
/// right; after a longer one, or on a wrapped row, the words at the row's ends are done again.
pub fn load_run(shape: &Shape, plane: &[u64], offset: &[i64], run: Range<usize>, output: &mut [u64]) {
    let (stride, columns) = (shape.stride(), Columns::new(shape, offset));
    let spare_bits = (stride * 64 - shape.width()) as u64;
    let is_exact = columns.wrapped_by.is_none() && columns.by.unsigned_abs() <= spare_bits;
    for (piece, source) in pieces(shape, offset, run.clone()) {
        let output = &mut output[piece.start - run.start..piece.end - run.start];
        let Some(source) = source else {
            output.fill(0);
            continue;
        };
        shift_string(plane, source as i64 + (columns.by >> 6), (columns.by & 63) as u32, output);
        for place in columns.edges().take_while(|_| !is_exact) {
            for unit in ((place + stride - piece.start % stride) % stride..output.len()).step_by(stride) {
                output[unit] = columns.read(|other| plane[source + unit - place + other], place);
            }
        }
    }
}

/// Fills the output with the bits from bit `bits` of word `start` on, and zeros where the plane has none.
fn shift_string(plane: &[u64], start: i64, bits: u32, output: &mut [u64]) {
    let fetch = |index: i64| plane.get(index as usize).copied().unwrap_or(0);
    let length = output.len() as i64;
    let first = (-start).clamp(0, length);
    let end = (plane.len() as i64 - 1 - start).clamp(first, length);
    for unit in (0..first).chain(end..length) {
        output[unit as usize] = funnel(fetch(start + unit), fetch(start + unit + 1), bits);
    }
    if first == end {
        return;
    }
    let (output, source) = (&mut output[first as usize..end as usize], &plane[(start + first) as usize..]);
    if bits == 0 {
        return output.copy_from_slice(&source[..output.len()]);
    }
    vectorized(
        #[inline(always)]
        || {
            let pairs = source.iter().zip(&source[1..]);
            output.iter_mut().zip(pairs).for_each(|(output, (low, high))| *output = low >> bits | high << (64 - bits));
        },
    );
}

#[inline(always)]
fn funnel(low: u64, high: u64, bits: u32) -> u64 {
    ((u128::from(high) << 64 | u128::from(low)) >> (bits & 63)) as u64
}

/// Cuts a run into pieces whose rows all move alike, each with the word that its first word's row moves to, if any.
fn pieces<'a>(
    shape: &'a Shape,
    offset: &'a [i64],
    mut run: Range<usize>,
) -> impl Iterator<Item = (Range<usize>, Option<usize>)> + 'a {
    let (stride, height) = (shape.stride(), shape.height());
    let stays = offset[..offset.len() - 1].iter().all(|&by| by == 0);
    std::iter::from_fn(move || {
        if run.is_empty() || stays {
            let whole = std::mem::take(&mut run);
            return (!whole.is_empty()).then_some((whole.clone(), Some(whole.start)));
        }
        let (row, down) = (run.start / stride, offset[offset.len() - 2]);
        let (target, level) = (shape.shifted_row(row, offset), row % height);
        let alike = match shape.step(offset.len() - 2, level, down) {
            Some(target_level) => height - level.max(target_level),
            None if down < 0 => down.unsigned_abs().min(height as u64) as usize - level,
            None => height - level,
        };
        let piece = run.start..run.end.min((row + alike) * stride);
        run.start = piece.end;
        Some((piece.clone(), target.map(|target| target * stride + piece.start % stride)))
    })
}

/// An offset's move along the row.
struct Columns {
    by: i64,
    /// On a wrapped row, the same move the other way round.
    wrapped_by: Option<i64>,
    stride: usize,
}

impl Columns {
    #[inline]
    fn new(shape: &Shape, offset: &[i64]) -> Self {
        let (last, width, stride) = (offset.len() - 1, shape.width() as i64, shape.stride());
        if !shape.wraps(last) || offset[last] % width == 0 {
            let by = if shape.wraps(last) { 0 } else { offset[last].clamp(-width, width) };
            return Self { by, wrapped_by: None, stride };
        }
        let right = offset[last].rem_euclid(width);
        let (by, other) = if right <= width / 2 { (right, right - width) } else { (right - width, right) };
        Self { by, wrapped_by: Some(other), stride }
    }

    /// One word of a shifted row, given the row's own words.
    #[inline(always)]
    fn read(&self, fetch: impl Fn(usize) -> u64, place: usize) -> u64 {
        if self.by == 0 {
            return fetch(place);
        }
        let word = |place: i64| if (place as usize) < self.stride { fetch(place as usize) } else { 0 };
        let moved = |by: i64| funnel(word(place as i64 + (by >> 6)), word(place as i64 + (by >> 6) + 1), by as u32);
        moved(self.by) | self.wrapped_by.map_or(0, moved)
    }

    /// The places in a row of the words that may reach past its ends.
    fn edges(&self) -> Range<usize> {
        let words = self.by.unsigned_abs().div_ceil(64) as usize;
        if self.by > 0 { self.stride.saturating_sub(words + 1)..self.stride } else { 0..words.min(self.stride) }
    }
}
