//! Taking a small flood out of the very plane that it floods. A cleared cell needs no mark, so nothing else is laid out.

use std::rc::Rc;

use super::fill_runs;
use crate::budget::{self, Buffer, Exhausted};
use crate::grid::{Plane, Word};

/// Past a step for so many of the plane's words, and these few more, a flood of the whole grid is quicker.
const WORDS_PER_STEP: usize = 4;
const LEAST_STEPS: usize = 16;

#[derive(Default)]
pub struct Drain {
    pending: Buffer<Word>,
    cleared: Buffer<Word>,
}

impl Drain {
    /// Floods by four neighbours. False, with the plane as it was, if the flood is large.
    #[inline]
    pub fn run(&mut self, plane: &mut Rc<Plane>, stride: usize, seeds: &[Word]) -> Result<bool, Exhausted> {
        let Self { pending, cleared } = self;
        pending.clear();
        cleared.clear();
        seeds.iter().try_for_each(|&seed| pending.push(seed))?;
        let mut is_small = true;
        Plane::edit(plane, |words| {
            let most_steps = LEAST_STEPS + words.len() / WORDS_PER_STEP;
            while let Some(Word { index, bits }) = pending.pop() {
                let open = words[index];
                if bits & open == 0 {
                    continue;
                }
                if cleared.len() == most_steps {
                    cleared.iter().for_each(|word| words[word.index] |= word.bits);
                    is_small = false;
                    break;
                }
                let gained = fill_runs(bits & open, open, open);
                words[index] ^= gained;
                cleared.push(Word { index, bits: gained })?;
                for arrival in super::arrivals_by_four(index, gained, stride) {
                    if words.get(arrival.index).is_some_and(|word| arrival.bits & word != 0) {
                        pending.push(arrival)?;
                    }
                }
            }
            budget::visit(64 * cleared.len())?;
            Ok(if is_small { &cleared[..] } else { &[] })
        })?;
        Ok(is_small)
    }
}

#[cfg(test)]
mod tests {
    use super::Drain;
    use crate::budget::Buffer;
    use crate::grid::{Plane, Word, words_per_row};

    #[test]
    fn it_clears_just_the_flood_or_else_nothing() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut outcomes = [0; 2];
        for (height, width) in
            [1, 2, 63, 64, 65].into_iter().flat_map(|height| [1, 2, 63, 64, 65].map(|width| (height, width)))
        {
            for percent in [30, 55, 90] {
                let stride = words_per_row(width);
                let word = |row: usize, col: usize| Word { index: row * stride + col / 64, bits: 1 << (col % 64) };
                let mut words = vec![0; height * stride];
                for cell in (0..height * width).filter(|_| random.u8(..100) < percent) {
                    let Word { index, bits } = word(cell / width, cell % width);
                    words[index] |= bits;
                }
                let start = (random.usize(..height), random.usize(..width));
                let mut plane = Plane::new(Buffer::copied(&words).unwrap());
                plane.count().unwrap();
                let is_done = Drain::default().run(&mut plane, stride, &[word(start.0, start.1)]).unwrap();
                outcomes[usize::from(is_done)] += 1;
                let mut pending = if is_done { vec![start] } else { Vec::new() };
                while let Some((row, col)) = pending.pop() {
                    if row < height && col < width && words[word(row, col).index] & word(row, col).bits != 0 {
                        words[word(row, col).index] ^= word(row, col).bits;
                        pending.extend([
                            (row.wrapping_sub(1), col),
                            (row + 1, col),
                            (row, col.wrapping_sub(1)),
                            (row, col + 1),
                        ]);
                    }
                }
                assert_eq!(plane.bits(), words);
                assert_eq!(plane.count().unwrap(), words.iter().map(|word| u64::from(word.count_ones())).sum::<u64>());
            }
        }
        assert!(outcomes.iter().all(|&count| count > 3), "{outcomes:?}");
    }
}
