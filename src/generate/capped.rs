//! An output that cannot fill the memory.

use std::io::{self, Write};

use crate::budget::growth;

/// Collects an output, and refuses more than any right answer could need.
pub struct Capped {
    pub bytes: Vec<u8>,
    pub overflowed: bool,
    most: usize,
}

impl Capped {
    pub fn new(most: usize) -> Self {
        Self { bytes: Vec::new(), overflowed: false, most }
    }

    /// Leaves ample room for other line ends and for trailing blanks.
    pub fn for_answer(expected: &[u8]) -> Self {
        Self::new(4 * expected.len() + (16 << 20))
    }
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(self.most - self.bytes.len());
        self.bytes.reserve_exact(growth(self.bytes.len(), self.bytes.capacity(), taken));
        self.bytes.extend_from_slice(&bytes[..taken]);
        self.overflowed |= taken < bytes.len();
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
