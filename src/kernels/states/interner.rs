//! Numbering strings of bytes, so that a value of any size can be one part of a state.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::budget::{self, Buffer, Exhausted};

#[derive(Default)]
pub struct Interner {
    bytes: Buffer<u8>,
    /// Where each string ends.
    ends: Buffer<usize>,
    /// Half of a string's hash above one more than its number, or 0 for a free slot.
    slots: Buffer<u64>,
}

impl Interner {
    /// Strings are numbered from 0 as they first come.
    pub fn number(&mut self, string: &[u8]) -> Result<u64, Exhausted> {
        budget::spend(string.len())?;
        if self.ends.len() * 2 >= self.slots.len() {
            self.grow()?;
        }
        let hash = FxBuildHasher.hash_one(string).wrapping_mul(super::marks::SCATTER) >> 32;
        let mut place = hash as usize & (self.slots.len() - 1);
        while self.slots[place] != 0 {
            let number = (self.slots[place] & u64::from(u32::MAX)) - 1;
            if self.slots[place] >> 32 == hash && self.get(number) == string {
                return Ok(number);
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.bytes.extend_from_slice(string)?;
        self.ends.push(self.bytes.len())?;
        self.slots[place] = hash << 32 | self.ends.len() as u64;
        Ok(self.ends.len() as u64 - 1)
    }

    pub fn get(&self, number: u64) -> &[u8] {
        let start = if number == 0 { 0 } else { self.ends[number as usize - 1] };
        &self.bytes[start..self.ends[number as usize]]
    }

    #[cold]
    fn grow(&mut self) -> Result<(), Exhausted> {
        let size = (self.slots.len() * 2).max(16);
        if size as u64 > 1 << 32 {
            return Err(Exhausted::Memory(size.saturating_mul(8)));
        }
        let mut slots = Buffer::<u64>::zeroed(size)?;
        for &slot in self.slots.iter().filter(|&&slot| slot != 0) {
            let mut place = (slot >> 32) as usize & (size - 1);
            while slots[place] != 0 {
                place = (place + 1) & (size - 1);
            }
            slots[place] = slot;
        }
        self.slots = slots;
        Ok(())
    }
}

/// Seven bits a byte, with the sign in the lowest, so that a small number takes one.
#[inline]
pub fn write_number(bytes: &mut Buffer<u8>, number: i64) -> Result<(), Exhausted> {
    let mut rest = (number << 1 ^ number >> 63) as u64;
    bytes.reserve(10)?;
    while rest >= 0x80 {
        bytes.push_reserved(rest as u8 | 0x80);
        rest >>= 7;
    }
    bytes.push_reserved(rest as u8);
    Ok(())
}

#[inline]
pub fn read_number(bytes: &mut &[u8]) -> i64 {
    let mut folded = 0;
    for shift in (0..64).step_by(7) {
        let byte = bytes[0];
        *bytes = &bytes[1..];
        folded |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    (folded >> 1) as i64 ^ -((folded & 1) as i64)
}
