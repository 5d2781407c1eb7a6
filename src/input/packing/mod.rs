//! The fast path for rows whose cells are one byte each, side by side (`#..#`) or one separator apart (`0 1 1 0`).
//!
//! It takes rows 64 cells at a time, and stops before the first that is in any way unusual.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod bands;
mod block;
mod target;

use std::ops::Range;

use super::row::RowRules;
use super::shortcuts::Shortcuts;
use super::store::{Room, Store};
use super::text::Text;
use super::token::trimmed;
use crate::budget::{self, Exhausted};
use crate::kernels::Threads;
pub use block::{Block, Portable};
use target::{Bytes, Row, Target};

/// The text of a first batch, so that the room cleared for it is still in the cache when it is written.
const BATCH_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Packed {
    pub rows: usize,
    /// The bytes of the last row's line, without its line end.
    pub last_row: Range<usize>,
    next_line: usize,
}

/// The fast path through one grid.
pub struct Packer<'a> {
    pub shortcuts: Shortcuts,
    threads: &'a Threads,
    /// The bytes packed since a batch last stopped early. A batch is no larger, which bounds the work that threads
    /// waste on the rows after an unusual one.
    streak: usize,
}

/// Rows that are all expected to look alike.
#[derive(Clone, Copy)]
struct Batch<'a> {
    /// What has arrived, and then the slack.
    text: &'a [u8],
    arrived: usize,
    width: usize,
    /// What stands between two cells.
    separator: Option<u8>,
    /// Whether a space before a row is an indent, and not a cell.
    indents: bool,
    vectors: bool,
    most: usize,
}

impl<'a> Packer<'a> {
    pub fn new(shortcuts: Shortcuts, threads: &'a Threads) -> Self {
        Self { shortcuts, threads, streak: 0 }
    }

    /// Stores at most `most` rows from the cursor on, where the first line has `length` bytes.
    pub fn pack(
        &mut self,
        text: &Text<'_>,
        length: usize,
        rules: &RowRules<'_>,
        width: usize,
        most: usize,
        store: &mut Store,
    ) -> Result<Packed, Exhausted> {
        let (line, after) = text.ahead().split_at(length);
        let row = if rules.spaces { line } else { &line[trimmed(line)] };
        let separator = match row {
            _ if width == 0 || !self.shortcuts.fast_paths => return Ok(Packed::default()),
            _ if row.len() == width => None,
            [_, separator, ..] if row.len().div_ceil(2) == width && rules.parts_cells(*separator) => Some(*separator),
            _ => return Ok(Packed::default()),
        };
        let (arrived, pitch) = (text.ahead().len(), length + 1 + usize::from(after.starts_with(b"\r\n")));
        let most = store.prepare(width, most.min((arrived.min(self.streak.max(BATCH_BYTES)) / pitch).max(1)))?;

        let (indents, vectors) = (!rules.spaces, self.shortcuts.vectors);
        let batch = Batch { text: text.ahead_with_slack(), arrived, width, separator, indents, vectors, most };
        let packed = match store.room() {
            Room::Planes { planes, start, palette } => {
                let bands = bands::Bands { batch, pitch, palette, rules, threads: self.threads };
                match planes {
                    [first] => bands.pack::<1, 2>([&mut first[start..]]),
                    [first, second] => bands.pack::<2, 4>([first, second].map(|plane| &mut plane[start..])),
                    [first, second, third] => {
                        bands.pack::<3, 8>([first, second, third].map(|plane| &mut plane[start..]))
                    }
                    _ => Packed::default(),
                }
            }
            Room::Bytes(bytes) => batch.run(Bytes::new(bytes, rules, width)),
            Room::Wide => Packed::default(),
        };
        self.streak = if packed.rows == most { self.streak.saturating_add(packed.next_line) } else { 0 };
        store.keep(packed.rows);
        budget::spend(packed.next_line)?;
        Ok(packed)
    }
}

impl Batch<'_> {
    fn run(self, target: impl Target) -> Packed {
        if self.vectors {
            #[cfg(target_arch = "x86_64")]
            if crate::simd::has_avx2() {
                // SAFETY: `has_avx2` has checked the feature that the function enables.
                return unsafe { avx2::pack(self, target) };
            }
        }
        self.pack::<Portable>(target)
    }

    #[inline(always)]
    fn pack<B: Block>(self, target: impl Target) -> Packed {
        if self.separator.is_some() { self.pack_rows::<B, 2>(target) } else { self.pack_rows::<B, 1>(target) }
    }

    /// `STEP` is the distance in bytes from one cell to the next.
    #[inline(always)]
    fn pack_rows<B: Block, const STEP: usize>(self, mut target: impl Target) -> Packed {
        let arrived = &self.text[..self.arrived];
        let length = (self.width - 1) * STEP + 1;
        let last_block = (self.width - 1) / 64;
        let last_cells = u64::MAX >> (63 - (self.width - 1) % 64);
        let (mut packed, mut line_start) = (Packed::default(), 0);
        while packed.rows < self.most {
            let mut start = line_start;
            while self.indents && arrived.get(start) == Some(&b' ') {
                start += 1;
            }
            let Some((line_end, next_line)) = self.line_end(arrived, start + length) else { break };
            let blocks = &self.text[start..].as_chunks().0.as_chunks::<STEP>().0[..last_block + 1];
            let mut row = target.row(packed.rows, last_block + 1);
            let mut valid = B::repeat(u8::MAX);
            for (block, bytes) in blocks[..last_block].iter().enumerate() {
                let (cells, parted) = self.load::<B, STEP>(bytes);
                valid = valid.and(row.put(block, cells, u64::MAX)).and(parted);
            }
            let (cells, parted) = self.load::<B, STEP>(&blocks[last_block]);
            let valid_at_end = row.put(last_block, cells, last_cells).mask() & (parted.mask() | !(last_cells >> 1));
            if valid.mask() & (valid_at_end | !last_cells) != u64::MAX {
                break;
            }
            packed = Packed { rows: packed.rows + 1, last_row: line_start..line_end, next_line };
            line_start = next_line;
        }
        packed
    }

    /// One block of cells, and which of them have what they should have after them.
    #[inline(always)]
    fn load<B: Block, const STEP: usize>(&self, bytes: &[[u8; 64]; STEP]) -> (B, B) {
        if STEP == 1 {
            return (B::load(&bytes[0]), B::repeat(u8::MAX));
        }
        let (cells, separators) = B::load(&bytes[0]).unzip(B::load(&bytes[STEP - 1]));
        (cells, separators.equal(B::repeat(self.separator.unwrap_or(0))))
    }

    /// Where the line ends and the next one starts, if only blanks or one separator follow the cell before `at`.
    #[inline(always)]
    fn line_end(&self, arrived: &[u8], mut at: usize) -> Option<(usize, usize)> {
        let next = *arrived.get(at)?;
        if next == b'\n' {
            return Some((at, at + 1));
        }
        at += usize::from(Some(next) == self.separator);
        loop {
            match *arrived.get(at)? {
                b' ' => at += 1,
                b'\n' => return Some((at, at + 1)),
                b'\r' => return Some((at, at + 1 + usize::from(arrived.get(at + 1) == Some(&b'\n')))),
                _ => return None,
            }
        }
    }
}
