//! Every function of three bits, each compiled to a loop of its own.

use crate::simd::vectorized_widely;

pub fn apply(truths: u8, output: &mut [u64], inputs: [&[u64]; 3]) {
    macro_rules! dispatch {
        ($($high:literal)*) => {
            match truths >> 4 {
                $($high => dispatch!(@ $high: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15),)*
                _ => unreachable!(),
            }
        };
        (@ $high:literal: $($low:literal)*) => {
            match truths & 15 {
                $($low => gate::<$low, $high>,)*
                _ => unreachable!(),
            }
        };
    }
    let gate: fn(&mut [u64], [&[u64]; 3]) = dispatch!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    gate(output, inputs);
}

/// `CLEAR` and `SET` are the truth tables of the first two inputs, where the third is clear and set.
fn gate<const CLEAR: u8, const SET: u8>(output: &mut [u64], [first, second, third]: [&[u64]; 3]) {
    vectorized_widely(
        #[inline(always)]
        || {
            let length = output.len();
            let (first, second, third) = (&first[..length], &second[..length], &third[..length]);
            for unit in 0..length {
                let (first, second) = (first[unit], second[unit]);
                output[unit] = pair(CLEAR, first, second) ^ (third[unit] & pair(CLEAR ^ SET, first, second));
            }
        },
    );
}

#[inline(always)]
fn pair(truths: u8, first: u64, second: u64) -> u64 {
    let lower = |truths| match truths {
        0 => 0,
        1 => !(first | second),
        2 => first & !second,
        3 => !second,
        4 => !first & second,
        5 => !first,
        6 => first ^ second,
        _ => !(first & second),
    };
    if truths < 8 { lower(truths) } else { !lower(15 - truths) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_gate_spells_its_own_truth_table() {
        for truths in 0..=255 {
            let mut output = [0; 9];
            super::apply(truths, &mut output, [&[0b1010_1010; 9], &[0b1100_1100; 9], &[0b1111_0000; 9]]);
            assert_eq!(output.map(|word| word as u8), [truths; 9]);
        }
    }
}
