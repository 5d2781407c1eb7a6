//! Moving a dense layer a row at a time. Neither shape is without cells.

use super::Along;
use crate::budget::{self, Exhausted};
use crate::grid::{Shape, set_bits};

pub fn move_items<T: Copy>(
    from: &Shape,
    to: &Shape,
    axes: &[Along],
    source: &[T],
    target: &mut [T],
) -> Result<(), Exhausted> {
    let along = axes[axes.len() - 1];
    each_row(from, to, axes, |source_row, target_row| {
        let source = &source[source_row * from.width()..][..from.width()];
        let target = &mut target[target_row * to.width()..][..to.width()];
        match along {
            Along::Shift(by) => {
                let Overlap { source: first, target: place, length } = Overlap::new(by, source.len(), target.len());
                target[place..][..length].copy_from_slice(&source[first..][..length]);
            }
            Along::Mirror => target.iter_mut().zip(source.iter().rev()).for_each(|(place, &item)| *place = item),
            Along::Tile => target.chunks_exact_mut(source.len()).for_each(|copy| copy.copy_from_slice(source)),
            Along::Stretch => {
                let copies = target.chunks_exact_mut(to.width() / from.width());
                copies.zip(source).for_each(|(copies, &item)| copies.fill(item));
            }
        }
    })
}

pub fn move_bits(
    from: &Shape,
    to: &Shape,
    axes: &[Along],
    source: &[u64],
    target: &mut [u64],
) -> Result<(), Exhausted> {
    let along = axes[axes.len() - 1];
    let width = from.width();
    each_row(from, to, axes, |source_row, target_row| {
        let source = &source[source_row * from.stride()..][..from.stride()];
        let target = &mut target[target_row * to.stride()..][..to.stride()];
        match along {
            Along::Shift(by) => copy_bits(source, target, Overlap::new(by, width, to.width())),
            Along::Mirror => {
                for (word, done) in target.iter_mut().zip((0..width).step_by(64)) {
                    let length = (width - done).min(64);
                    *word = bits_from(source, width - done - length).reverse_bits() >> (64 - length);
                }
            }
            Along::Tile => {
                for place in (0..to.width()).step_by(width) {
                    copy_bits(source, target, Overlap { source: 0, target: place, length: width });
                }
            }
            Along::Stretch => {
                let copies = to.width() / width;
                for (place, &word) in source.iter().enumerate() {
                    for bit in set_bits(word) {
                        write_bits(target, (64 * place + bit) * copies, copies, |_| !0);
                    }
                }
            }
        }
    })
}

/// Gives each row of the new shape that comes from one of the old, after that one.
fn each_row(from: &Shape, to: &Shape, axes: &[Along], mut visit: impl FnMut(usize, usize)) -> Result<(), Exhausted> {
    let Some(inner) = axes.len().checked_sub(2) else {
        visit(0, 0);
        return Ok(());
    };
    'slices: for slice in 0..to.rows() / to.height() {
        let mut rest = slice;
        let mut first_row = 0;
        let mut scale = from.height();
        for axis in (0..inner).rev() {
            let size = to.sizes()[axis];
            let Some(place) = axes[axis].source(rest % size, from.sizes()[axis], size) else { continue 'slices };
            first_row += scale * place;
            scale *= from.sizes()[axis];
            rest /= size;
        }
        let old_height = from.height();
        let height = to.height();
        for row in 0..height {
            budget::spend(to.stride())?;
            if let Some(source) = axes[inner].source(row, old_height, height) {
                visit(first_row + source, slice * height + row);
            }
        }
    }
    Ok(())
}

/// A run of cells in one row, and where it goes in another.
#[derive(Clone, Copy)]
struct Overlap {
    source: usize,
    target: usize,
    length: usize,
}

impl Overlap {
    /// What is left of a row when it is shifted into one of another length.
    #[inline]
    fn new(by: i64, from: usize, to: usize) -> Self {
        let source = ((-by).max(0) as usize).min(from);
        let target = (by.max(0) as usize).min(to);
        Self { source, target, length: (from - source).min(to - target) }
    }
}

/// The 64 bits from one place on, with zeros past the end.
#[inline]
fn bits_from(words: &[u64], first: usize) -> u64 {
    let above = words.get(first / 64 + 1).copied().unwrap_or(0);
    ((u128::from(above) << 64 | u128::from(words[first / 64])) >> (first % 64)) as u64
}

#[inline]
fn copy_bits(source: &[u64], target: &mut [u64], mut run: Overlap) {
    if run.source.is_multiple_of(64) && run.target.is_multiple_of(64) && run.length >= 64 {
        let words = run.length / 64;
        target[run.target / 64..][..words].copy_from_slice(&source[run.source / 64..][..words]);
        run = Overlap { source: run.source + 64 * words, target: run.target + 64 * words, length: run.length % 64 };
    }
    write_bits(target, run.target, run.length, |done| bits_from(source, run.source + done));
}

/// `bits` gives what follows so many of the run's bits.
#[inline]
fn write_bits(target: &mut [u64], first: usize, length: usize, bits: impl Fn(usize) -> u64) {
    let mut done = 0;
    while done < length {
        let place = first + done;
        let count = (64 - place % 64).min(length - done);
        let mask = !0 >> (64 - count) << (place % 64);
        let word = &mut target[place / 64];
        *word = *word & !mask | bits(done) << (place % 64) & mask;
        done += count;
    }
}
