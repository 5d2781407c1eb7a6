//! A large file, mapped into memory a piece at a time, and watched for being shortened meanwhile.

#[cfg(unix)]
mod guard;

use std::fs::File;
use std::io::{Seek, SeekFrom};

use memmap2::{Mmap, MmapOptions};

use crate::budget::{Claim, Exhausted};

/// Less than this is copied faster than it is mapped.
const LEAST_MAPPED: u64 = 256 << 10;
/// Mapped pages count as the process's memory, so a file is mapped a piece at a time.
const MOST_MAPPED: u64 = 8 << 20;

pub struct MappedFile<'a> {
    file: &'a File,
    /// The greatest length that the file was seen to have.
    length: u64,
}

pub struct Piece {
    /// Dropped before the map, whose addresses may then be given to another.
    #[cfg(unix)]
    guard: guard::Guard,
    map: Mmap,
    /// Where it ends in the file.
    end: u64,
    _kept: Claim,
}

impl<'a> MappedFile<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, length: 0 }
    }

    /// Maps the last `kept` bytes that were read, what follows them, and `slack` more, and moves the file on to where
    /// that slack begins. So the start and the end of a file, with their marks, are always read and not mapped.
    pub fn next_piece(&mut self, kept: usize, slack: usize) -> Result<Option<Piece>, Exhausted> {
        let Some((position, fresh)) = self.next_stretch(slack) else { return Ok(None) };
        let mut claim = Claim::default();
        claim.add(kept)?;
        Ok(self.map(position, kept, fresh, slack, claim))
    }

    /// Where the file stands, and how much to map from there.
    fn next_stretch(&mut self, slack: usize) -> Option<(u64, u64)> {
        let length = self.current_length()?;
        self.length = self.length.max(length);
        let position = self.file.stream_position().ok()?;
        let left = length.checked_sub(position + slack as u64)?;
        (left >= LEAST_MAPPED).then_some((position, left.min(MOST_MAPPED)))
    }

    fn map(&mut self, position: u64, kept: usize, fresh: u64, slack: usize, claim: Claim) -> Option<Piece> {
        let mut options = MmapOptions::new();
        options.offset(position.checked_sub(kept as u64)?).len(kept + fresh as usize + slack);
        // SAFETY: the bytes are only read, and no unsafe code relies on what they are. Should another process cut the
        // file short meanwhile, the guard puts zeros in their place. Windows lets nobody shorten a mapped file.
        let map = unsafe { options.map(self.file) }.ok()?;
        #[cfg(unix)]
        let guard = guard::Guard::over(&map)?;
        self.file.seek(SeekFrom::Start(position + fresh)).ok()?;
        Some(Piece {
            #[cfg(unix)]
            guard,
            map,
            end: position + fresh,
            _kept: claim,
        })
    }

    fn current_length(&self) -> Option<u64> {
        self.file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len())
    }

    /// Whether some of the piece's bytes are gone, and may have been read as zeros.
    pub fn has_lost(&self, piece: &Piece) -> bool {
        #[cfg(unix)]
        if piece.guard.has_caught() {
            return true;
        }
        self.current_length().is_some_and(|length| length < piece.end)
    }

    /// Whether the end that a read has just met comes before the one that the file had.
    pub fn ended_early(&mut self) -> bool {
        self.length > 0 && self.file.stream_position().is_ok_and(|position| position < self.length)
    }
}

impl Piece {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.map
    }
}
