//! Every function of three bits, as a loop compiled for it alone.
//!
//! Functions that differ only in the order of their inputs share a loop, so 80 serve all 256 and the build is shorter.

use crate::simd::vectorized_widely;

type Loop = fn(&mut [u64], [&[u64]; 3]);
/// Which input goes to each of a loop's three places.
type Order = [u8; 3];

const ORDERS: [Order; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

macro_rules! loops {
    ($($truths:literal)*) => { [$(($truths, gate::<$truths>)),*] };
}

/// The least truth table of each family, with its loop.
static LOOPS: [(u8, Loop); 80] = loops! {
    0x00 0x01 0x02 0x03 0x06 0x07 0x08 0x09 0x0a 0x0b 0x0e 0x0f 0x16 0x17 0x18 0x19 0x1a 0x1b 0x1e 0x1f
    0x28 0x29 0x2a 0x2b 0x2c 0x2d 0x2e 0x2f 0x3c 0x3d 0x3e 0x3f 0x68 0x69 0x6a 0x6b 0x6e 0x6f 0x7e 0x7f
    0x80 0x81 0x82 0x83 0x86 0x87 0x88 0x89 0x8a 0x8b 0x8e 0x8f 0x96 0x97 0x98 0x99 0x9a 0x9b 0x9e 0x9f
    0xa8 0xa9 0xaa 0xab 0xac 0xad 0xae 0xaf 0xbc 0xbd 0xbe 0xbf 0xe8 0xe9 0xea 0xeb 0xee 0xef 0xfe 0xff
};

/// For each truth table, its place in [`LOOPS`] and the order in which that loop takes the inputs.
static CHOICES: [(u8, Order); 256] = {
    let mut choices = [(u8::MAX, ORDERS[0]); 256];
    let mut pair = 0;
    while pair < LOOPS.len() * ORDERS.len() {
        let place = pair / ORDERS.len();
        let order = ORDERS[pair % ORDERS.len()];
        choices[reordered(LOOPS[place].0, order) as usize] = (place as u8, order);
        pair += 1;
    }
    choices
};

/// The function that a table computes when it is given the inputs in this order.
const fn reordered(truths: u8, order: Order) -> u8 {
    let mut result = 0;
    let mut inputs = 0;
    while inputs < 8 {
        let entry = (inputs >> order[0] & 1) | (inputs >> order[1] & 1) << 1 | (inputs >> order[2] & 1) << 2;
        result |= (truths >> entry & 1) << inputs;
        inputs += 1;
    }
    result
}

#[inline]
pub fn apply(truths: u8, output: &mut [u64], inputs: [&[u64]; 3]) {
    let (place, order) = CHOICES[usize::from(truths)];
    let (_, gate) = LOOPS[usize::from(place)];
    gate(output, order.map(|input| inputs[usize::from(input)]));
}

fn gate<const TRUTHS: u8>(output: &mut [u64], [first, second, third]: [&[u64]; 3]) {
    vectorized_widely(
        #[inline(always)]
        || {
            // The tables of the first two inputs, where the third is clear and where it is set.
            let (clear, set) = (TRUTHS & 15, TRUTHS >> 4);
            let length = output.len();
            let (first, second, third) = (&first[..length], &second[..length], &third[..length]);
            for unit in 0..length {
                let (first, second) = (first[unit], second[unit]);
                output[unit] = pair(clear, first, second) ^ (third[unit] & pair(clear ^ set, first, second));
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
