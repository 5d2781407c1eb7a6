//! The instructions that have a number for each cell.

use std::ops::Range;

use super::bank::Bank;
use super::lookups::{self, Gather};
use super::{Job, Position, View};
use crate::grid::{Axes, Cell, Narrow, Shape, with_numbers};
use crate::kernels::cellwise::kernel::{Instruction, Operation};
use crate::number::{Arithmetic, Comparison, INF};
use crate::simd::vectorized;

pub fn execute<T: Narrow>(
    job: &Job<'_>,
    instruction: &Instruction,
    positions: &[Position],
    bits: &mut Bank<'_, u64>,
    lanes: &mut Bank<'_, T>,
) {
    let Instruction { operation, inputs, outputs } = instruction;
    let offset = |shift: usize| &*job.kernel.offsets[shift];
    match *operation {
        Operation::Within { input, shift, low, high } => {
            within(job.shape, &job.views[input], offset(shift), positions, low..=high, bits.split(outputs[0]).0);
        }
        Operation::Compare(comparison) => {
            compare(comparison, lanes.get(inputs[0]), lanes.get(inputs[1]), bits.split(outputs[0]).0);
        }
        _ => {
            let (output, others) = lanes.split(outputs[0]);
            let input = |input: usize| others.get(inputs[input]);
            match *operation {
                Operation::LoadLanes(input, shift) => {
                    load(job.shape, &job.views[input], offset(shift), positions, output)
                }
                Operation::Coordinate(axis, shift) => coordinate(job.shape, axis, offset(shift), positions, output),
                Operation::Lookup(ref entries) => {
                    lookup(entries, &inputs.iter().map(|&bit| bits.get(bit)).collect::<Vec<_>>(), output)
                }
                Operation::Arithmetic(operator) => arithmetic(operator, input(0), input(1), output),
                Operation::Halve { times, remainder: true } => {
                    zip(input(0), input(0), output, |number, _| T::truncate(number.finite() & ((1 << times) - 1)));
                }
                Operation::Halve { times, .. } => {
                    zip(input(0), input(0), output, |number, _| T::truncate(number.finite() >> times))
                }
                Operation::Divide(division) => division.apply(input(0), output),
                Operation::Checked(operator) => checked(operator, input(0), input(1), output, bits.split(outputs[1]).0),
                Operation::Map(mapping) => {
                    lookups::map(&job.kernel.mappings[mapping], input(0), output, bits.split(outputs[1]).0)
                }
                Operation::Gather { input: slot, shift, ref aim, ref palette } => {
                    let gather =
                        Gather { shape: job.shape, view: &job.views[slot], palette, aim, offset: offset(shift) };
                    let numbers: Axes<&[T]> = (0..inputs.len()).map(input).collect();
                    gather.run(positions, &numbers, output, bits.split(outputs[1]).0)
                }
                _ => select(bits.get(inputs[0]), input(1), input(2), output),
            }
        }
    }
}

/// Fills the target from the start of the source.
#[inline]
pub fn convert<S: Narrow, T: Narrow>(source: &[S], target: &mut [T]) {
    let source = &source[..target.len()];
    if size_of::<S>() == size_of::<T>() {
        return target.copy_from_slice(bytemuck::cast_slice(source));
    }
    zip(source, source, target, |number, _| T::narrow(number.widen()));
}

/// Reports each stretch of the lanes of some words of a row that the offset leads to cells from, with the
/// first of those cells.
#[inline(always)]
pub fn stretches(
    shape: &Shape,
    offset: &[i64],
    position: Position,
    words: usize,
    mut report: impl FnMut(Range<usize>, Cell),
) {
    let Some(row) = shape.shifted_row(position.row, offset) else { return };
    let (last, width, first) = (offset.len() - 1, shape.width() as i64, position.place as i64 * 64);
    let by = if shape.wraps(last) { offset[last].rem_euclid(width) } else { offset[last].clamp(-width, width) };
    for by in [Some(by), shape.wraps(last).then_some(by - width)].into_iter().flatten() {
        let (start, end) = (first.max(-by), (first + 64 * words as i64).min(width).min(width - by));
        if start < end {
            report((start - first) as usize..(end - first) as usize, Cell { row, column: (start + by) as usize });
        }
    }
}

/// Shows the stretches of a batch's lanes a row at a time, and makes the lanes that lead off the grid 0.
#[inline(always)]
fn fill_stretches<T: Narrow>(
    shape: &Shape,
    offset: &[i64],
    positions: &[Position],
    mut output: &mut [T],
    mut fill: impl FnMut(&mut [T], Cell),
) {
    let lanes_per_word = output.len() / positions.len();
    for words in positions.chunk_by(|one, next| one.row == next.row && one.place + 1 == next.place) {
        let lanes = output.split_off_mut(..words.len() * lanes_per_word).unwrap_or_default();
        // On a wrapped row the second stretch starts where the first ends.
        let mut filled = 0;
        stretches(shape, offset, words[0], words.len(), |stretch, cell| {
            lanes[filled..stretch.start].fill(T::truncate(0));
            filled = stretch.end;
            fill(&mut lanes[stretch], cell);
        });
        lanes[filled..].fill(T::truncate(0));
    }
}

fn load<T: Narrow>(shape: &Shape, view: &View<'_>, offset: &[i64], positions: &[Position], output: &mut [T]) {
    fill_stretches(shape, offset, positions, output, |lanes, cell| match view {
        View::Numbers(numbers) => with_numbers!(numbers, items => convert(&items[shape.index(cell)..], lanes)),
        View::Spots(spots) => spots.copy_row(cell, lanes),
        _ => unreachable!("only fields that are not coded are loaded as lanes"),
    });
}

fn coordinate<T: Narrow>(shape: &Shape, axis: usize, offset: &[i64], positions: &[Position], output: &mut [T]) {
    let step = i64::from(axis + 1 == shape.dimensions());
    fill_stretches(shape, offset, positions, output, |lanes, cell| {
        let first = shape.coordinate(cell, axis) as i64;
        lanes.iter_mut().zip(0..).for_each(|(lane, along)| *lane = T::truncate(first + along * step));
    });
}

fn within(
    shape: &Shape,
    view: &View<'_>,
    offset: &[i64],
    positions: &[Position],
    bounds: std::ops::RangeInclusive<i64>,
    output: &mut [u64],
) {
    /// The bounds in the field's own width, where `inf` is just the largest number. They are crossed if nothing fits.
    fn narrowed<T: Narrow>(low: i64, high: i64) -> (T, T) {
        let top = T::narrow(INF).finite();
        if low > high || high < -top - 1 || (low >= top && high != INF) {
            return (T::truncate(1), T::truncate(0));
        }
        (T::truncate(low.clamp(-top - 1, top)), T::truncate(if high == INF { top } else { high.min(top - 1) }))
    }
    #[inline(always)]
    fn test<T: Narrow>(items: &[T], (low, high): (T, T)) -> u64 {
        pack(items, items, |item, _| low <= item && item <= high)
    }
    let (low, high) = bounds.into_inner();
    output.fill(0);
    match view {
        View::Numbers(numbers) => with_numbers!(numbers, items => vectorized(#[inline(always)] || {
            let bounds = narrowed(low, high);
            for (output, &position) in output.iter_mut().zip(positions) {
                stretches(shape, offset, position, 1, #[inline(always)] |stretch, cell| {
                    *output |= test(&items[shape.index(cell)..][..stretch.len()], bounds) << stretch.start;
                });
            }
        })),
        View::Spots(spots) => {
            for (output, &position) in output.iter_mut().zip(positions) {
                stretches(shape, offset, position, 1, |stretch, cell| {
                    let numbers = &mut [0; 64][..stretch.len()];
                    spots.copy_row(cell, numbers);
                    *output |= test(numbers, (low, high)) << stretch.start;
                });
            }
        }
        _ => unreachable!("only fields that are not coded are compared in place"),
    }
}

/// A bit for each of up to 64 pairs.
#[inline(always)]
fn pack<T: Copy>(left: &[T], right: &[T], test: impl Fn(T, T) -> bool) -> u64 {
    let mut flags = [0u8; 64];
    match (<&[T; 64]>::try_from(left), <&[T; 64]>::try_from(right)) {
        (Ok(left), Ok(right)) => (0..64).for_each(|lane| flags[lane] = test(left[lane], right[lane]).into()),
        _ => flags
            .iter_mut()
            .zip(left.iter().zip(right))
            .for_each(|(flag, (&left, &right))| *flag = test(left, right).into()),
    }
    // The product gathers the low bit of each byte into the top one.
    let eights = flags.as_chunks::<8>().0.iter().rev();
    eights.fold(0, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56)
}

/// Eight bytes, each 0 or 1, for the bits of one.
#[inline(always)]
fn unpack(byte: u8) -> u64 {
    const SPREAD: [u64; 256] = {
        let (mut table, mut index) = ([0; 256], 0);
        while index < 256 * 8 {
            table[index / 8] |= ((index as u64 / 8) >> (index % 8) & 1) << (index % 8 * 8);
            index += 1;
        }
        table
    };
    SPREAD[usize::from(byte)]
}

/// For each cell of a word, the number that its bits in these words spell.
#[inline(always)]
fn spell(words: impl Iterator<Item = u64>) -> [u8; 64] {
    let mut eights = [0u64; 8];
    for (place, word) in words.enumerate() {
        eights.iter_mut().zip(word.to_le_bytes()).for_each(|(eight, byte)| *eight |= unpack(byte) << place);
    }
    bytemuck::cast(eights.map(u64::to_le_bytes))
}

fn compare<T: Narrow>(comparison: Comparison, left: &[T], right: &[T], output: &mut [u64]) {
    let (left, right, negated) = match comparison {
        Comparison::Equal | Comparison::Less => (left, right, false),
        Comparison::NotEqual | Comparison::GreaterOrEqual => (left, right, true),
        Comparison::Greater => (right, left, false),
        Comparison::LessOrEqual => (right, left, true),
    };
    let (lanes, equality) = (left.len() / output.len(), matches!(comparison, Comparison::Equal | Comparison::NotEqual));
    vectorized(
        #[inline(always)]
        || {
            for (output, (left, right)) in
                output.iter_mut().zip(left.chunks_exact(lanes).zip(right.chunks_exact(lanes)))
            {
                let bits = if equality { pack(left, right, |a, b| a == b) } else { pack(left, right, |a, b| a < b) };
                *output = if negated { !bits } else { bits };
            }
        },
    );
}

fn lookup<T: Narrow>(entries: &[i64], bits: &[&[u64]], output: &mut [T]) {
    let Some(first) = bits.first() else { return output.fill(T::narrow(entries[0])) };
    let mut table = [T::truncate(0); 256];
    convert(entries, &mut table[..entries.len()]);
    // A count is its own index, which saves a lookup a cell. Its entries that never occur were made 0.
    let counting = entries.iter().zip(0..).all(|(&entry, index)| entry == index);
    let lanes = output.len() / first.len();
    vectorized(
        #[inline(always)]
        || {
            for (unit, output) in output.chunks_exact_mut(lanes).enumerate() {
                let cells = output.iter_mut().zip(spell(bits.iter().map(|bits| bits[unit])));
                if counting {
                    cells.for_each(|(lane, index)| *lane = T::truncate(index.into()));
                } else {
                    cells.for_each(|(lane, index)| *lane = table[usize::from(index)]);
                }
            }
        },
    );
}

fn select<T: Narrow>(condition: &[u64], then: &[T], otherwise: &[T], output: &mut [T]) {
    let lanes = output.len() / condition.len();
    let sides = then.chunks_exact(lanes).zip(otherwise.chunks_exact(lanes));
    vectorized(
        #[inline(always)]
        || {
            for ((output, &bits), (then, otherwise)) in output.chunks_exact_mut(lanes).zip(condition).zip(sides) {
                let flags = spell([bits].into_iter());
                for ((output, &flag), (&then, &otherwise)) in
                    output.iter_mut().zip(&flags).zip(then.iter().zip(otherwise))
                {
                    *output = if flag != 0 { then } else { otherwise };
                }
            }
        },
    );
}

fn arithmetic<T: Narrow>(operator: Arithmetic, left: &[T], right: &[T], output: &mut [T]) {
    // Lanes that a guard will discard may hold anything, so even these must wrap rather than overflow.
    match operator {
        Arithmetic::Add => zip(left, right, output, |a, b| T::truncate(a.finite().wrapping_add(b.finite()))),
        Arithmetic::Subtract => zip(left, right, output, |a, b| T::truncate(a.finite().wrapping_sub(b.finite()))),
        Arithmetic::Multiply => zip(left, right, output, |a, b| T::truncate(a.finite().wrapping_mul(b.finite()))),
        Arithmetic::Min => zip(left, right, output, T::min),
        Arithmetic::Max => zip(left, right, output, T::max),
        Arithmetic::BitAnd => zip(left, right, output, |a, b| T::truncate(a.finite() & b.finite())),
        Arithmetic::BitXor => zip(left, right, output, |a, b| T::truncate(a.finite() ^ b.finite())),
        Arithmetic::BitOr => zip(left, right, output, |a, b| T::truncate(a.finite() | b.finite())),
        Arithmetic::ShiftLeft => zip(left, right, output, |a, b| T::truncate(a.finite() << b.finite().clamp(0, 63))),
        Arithmetic::ShiftRight => zip(left, right, output, |a, b| T::truncate(a.finite() >> b.finite().clamp(0, 63))),
        Arithmetic::Gcd => zip(left, right, output, |a, b| {
            T::truncate(gcd(a.finite().unsigned_abs(), b.finite().unsigned_abs()) as i64)
        }),
        Arithmetic::Divide | Arithmetic::Remainder | Arithmetic::Power => unreachable!("these are always checked"),
    }
}

/// By halving and subtracting, which is quicker than dividing.
#[inline(always)]
fn gcd(one: u64, other: u64) -> u64 {
    if one == 0 || other == 0 {
        return one | other;
    }
    let mut odd = one >> one.trailing_zeros();
    let mut rest = other;
    while rest != 0 {
        rest >>= rest.trailing_zeros();
        (odd, rest) = (odd.min(rest), odd.abs_diff(rest));
    }
    odd << (one | other).trailing_zeros()
}

#[inline(always)]
fn zip<S: Copy, T>(left: &[S], right: &[S], output: &mut [T], function: impl Fn(S, S) -> T) {
    vectorized(
        #[inline(always)]
        || {
            output
                .iter_mut()
                .zip(left.iter().zip(right))
                .for_each(|(output, (&left, &right))| *output = function(left, right))
        },
    );
}

fn checked<T: Narrow>(operator: Arithmetic, left: &[T], right: &[T], output: &mut [T], faults: &mut [u64]) {
    let lanes = output.len() / faults.len();
    faults.fill(0);
    for (lane, (output, (left, right))) in output.iter_mut().zip(left.iter().zip(right)).enumerate() {
        // A discarded lane may hold `i64::MIN`, which is no number and which Rust cannot divide by -1.
        match operator.apply(left.widen().max(-INF), right.widen()) {
            Ok(result) => *output = T::narrow(result),
            Err(_) => faults[lane / lanes] |= 1 << (lane % lanes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Width;

    fn agrees_with_the_definition<T: Narrow>(width: Width) {
        use Arithmetic::*;
        let magnitudes = [0, 1, 2, 3, 6, 7, 12, 62, 63, 64, 65, 126, 360, 32_766, 1 << 30, 3 << 40, INF - 1];
        let numbers = magnitudes.into_iter().flat_map(|magnitude| [magnitude, -magnitude]);
        let numbers: Vec<i64> = numbers.filter(|&number| Width::of(number) <= width).collect();
        let pairs =
            numbers.iter().flat_map(|&left| numbers.iter().map(move |&right| (T::narrow(left), T::narrow(right))));
        let (left, right): (Vec<T>, Vec<T>) = pairs.unzip();
        for operator in [Add, Subtract, Multiply, Min, Max, Gcd, BitAnd, BitXor, BitOr, ShiftLeft, ShiftRight] {
            let mut output = left.clone();
            arithmetic(operator, &left, &right, &mut output);
            for lane in 0..output.len() {
                let [left, right] = [left[lane], right[lane]].map(T::widen);
                if let Some(expected) = operator.apply(left, right).ok().filter(|&result| Width::of(result) <= width) {
                    assert_eq!(output[lane].widen(), expected, "{left} {operator:?} {right} in {width:?}");
                }
            }
        }
    }

    #[test]
    fn lanes_of_each_width_compute_what_single_numbers_do() {
        agrees_with_the_definition::<i8>(Width::One);
        agrees_with_the_definition::<i16>(Width::Two);
        agrees_with_the_definition::<i32>(Width::Four);
        agrees_with_the_definition::<i64>(Width::Eight);
    }
}
