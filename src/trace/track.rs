//! The difference between two planes of cells, in few bytes.
//!
//! It is a list of runs, each three LEB128 numbers: cells to skip, cells in the run, and the bits to flip in those.
//! Flipping twice changes nothing, so the same bytes lead forwards and backwards. `page/recording.js` reads them too.

use crate::budget::{Exhausted, ask_process, growth};

/// Three numbers of ten bytes.
const LONGEST_RUN_BYTES: usize = 30;

/// Makes `plane` equal to `next`, and gives the difference. A plane never shrinks: its spare cells are left alone.
pub fn advance(plane: &mut Vec<u64>, next: &[u64]) -> Result<Vec<u8>, Exhausted> {
    let more = next.len().saturating_sub(plane.len());
    ask_process(more * size_of::<u64>())?;
    plane.reserve_exact(more);
    plane.resize(plane.len() + more, 0);
    let (mut bytes, mut index, mut written) = (Vec::new(), 0, 0);
    while let Some(same) = plane[index..].iter().zip(&next[index..]).position(|(old, new)| old != new) {
        index += same;
        let flips = plane[index] ^ next[index];
        let length = plane[index..].iter().zip(&next[index..]).take_while(|&(old, new)| old ^ new == flips).count();
        plane[index..index + length].copy_from_slice(&next[index..index + length]);
        if let more @ 1.. = growth(bytes.len(), bytes.capacity(), LONGEST_RUN_BYTES) {
            ask_process(more)?;
            bytes.reserve_exact(more);
        }
        for number in [(index - written) as u64, length as u64, flips] {
            write(&mut bytes, number);
        }
        index += length;
        written = index;
    }
    bytes.shrink_to_fit();
    Ok(bytes)
}

pub fn apply(plane: &mut [u64], mut bytes: &[u8]) {
    let mut index = 0;
    while !bytes.is_empty() {
        let [skip, length, flips] = [(); 3].map(|()| read(&mut bytes));
        index += skip as usize;
        plane[index..][..length as usize].iter_mut().for_each(|cell| *cell ^= flips);
        index += length as usize;
    }
}

fn write(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn read(bytes: &mut &[u8]) -> u64 {
    let (digits, rest) = bytes.split_at(bytes.iter().take_while(|&&byte| byte >= 0x80).count() + 1);
    *bytes = rest;
    digits.iter().rev().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_leads_both_ways() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let mut plane = || (0..300).map(|_| [0, 0, 0, 1, 128, u64::MAX][random.usize(..6)]).collect::<Vec<u64>>();
            let (before, after) = (plane(), plane());
            let mut moving = before.clone();
            let difference = advance(&mut moving, &after).unwrap();
            assert_eq!(moving, after);
            apply(&mut moving, &difference);
            assert_eq!(moving, before);
        }
    }

    #[test]
    fn its_size_follows_the_change() {
        let mut next = vec![5; 1_000_000];
        let mut plane = next.clone();
        next[500_000..500_100].fill(4);
        assert_eq!(advance(&mut plane, &next).unwrap().len(), 5);
    }
}
