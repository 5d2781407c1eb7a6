//! Transposing each slice of a dense layer, in blocks that stay in the cache. The shape is not without cells.

use crate::budget::{self, Exhausted};
use crate::grid::Shape;

const BLOCK: usize = 64;

pub fn items<T: Copy>(from: &Shape, source: &[T], target: &mut [T]) -> Result<(), Exhausted> {
    let height = from.height();
    let width = from.width();
    for (source, target) in source.chunks_exact(height * width).zip(target.chunks_exact_mut(height * width)) {
        for top in (0..height).step_by(BLOCK) {
            let rows = top..height.min(top + BLOCK);
            budget::spend(rows.len() * width)?;
            for (column, target) in target.chunks_exact_mut(height).enumerate() {
                rows.clone().for_each(|row| target[row] = source[row * width + column]);
            }
        }
    }
    Ok(())
}

pub fn bits(from: &Shape, to: &Shape, source: &[u64], target: &mut [u64]) -> Result<(), Exhausted> {
    let sources = source.chunks_exact(from.height() * from.stride());
    for (source, target) in sources.zip(target.chunks_exact_mut(to.height() * to.stride())) {
        for (target_place, source_rows) in source.chunks(BLOCK * from.stride()).enumerate() {
            budget::spend(source_rows.len())?;
            for (source_place, target_rows) in target.chunks_mut(BLOCK * to.stride()).enumerate() {
                let mut block = [0; BLOCK];
                for (word, row) in block.iter_mut().zip(source_rows.chunks_exact(from.stride())) {
                    *word = row[source_place];
                }
                transpose_block(&mut block);
                for (word, row) in block.into_iter().zip(target_rows.chunks_exact_mut(to.stride())) {
                    row[target_place] = word;
                }
            }
        }
    }
    Ok(())
}

/// Swaps the two quarters that are off the diagonal, then does so within each quarter, and so on.
fn transpose_block(block: &mut [u64; BLOCK]) {
    let mut low_halves = u64::from(u32::MAX);
    for half in [32, 16, 8, 4, 2, 1] {
        for square in block.chunks_exact_mut(2 * half) {
            let (upper, lower) = square.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let unequal = (*upper >> half ^ *lower) & low_halves;
                *upper ^= unequal << half;
                *lower ^= unequal;
            }
        }
        low_halves ^= low_halves << (half / 2);
    }
}
