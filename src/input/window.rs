//! The bytes of the input that are at hand: a buffer that is read into, or a stretch of a large file mapped in place.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use memmap2::{Mmap, MmapOptions};

use super::decoder::Decoder;
use crate::budget::{self, Buffer};
use crate::diagnostics::{self, Diagnostic};
use crate::limits::MAX_LINE_BYTES;

/// Readable bytes past the end of the text, so that the last cells of a row can be loaded a block at a time.
const SLACK: usize = 128;
/// Most inputs are tiny, and each page touched adds to the start-up time.
const FIRST_CAPACITY: usize = 4 << 10;
/// Large enough to hide the cost of a system call, small enough to stay in the cache.
const USUAL_CAPACITY: usize = 64 << 10;
/// Less than this is copied faster than it is mapped.
const LEAST_MAPPED: u64 = 256 << 10;
/// Mapped pages count as the process's memory, so a file is mapped a piece at a time.
const MOST_MAPPED: u64 = 8 << 20;

pub struct Window<'a> {
    decoder: Decoder<'a>,
    /// The file that the decoder reads, if that is known.
    file: Option<&'a File>,
    buffer: Buffer<u8>,
    /// While there is one, it stands in for the buffer.
    mapped: Option<Mmap>,
    length: usize,
}

impl<'a> Window<'a> {
    pub fn new(input: impl Read + 'a, file: Option<&'a File>) -> Self {
        Self { decoder: Decoder::new(input), file, buffer: Buffer::new(), mapped: None, length: 0 }
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.with_slack()[..self.length]
    }

    /// The text and, if there is any, at least [`SLACK`] meaningless bytes.
    #[inline]
    pub fn with_slack(&self) -> &[u8] {
        self.mapped.as_deref().unwrap_or(&self.buffer)
    }

    /// Drops bytes from the front, and adds those that come next. Tells whether any came.
    pub fn slide(&mut self, dropped: usize) -> Result<bool, Box<Diagnostic>> {
        let (was_full, kept) = (self.length + SLACK >= self.with_slack().len(), dropped..self.length);
        self.length = kept.len();
        if was_full && let Some(mapped) = self.map_more() {
            self.length = mapped.len() - SLACK;
            self.mapped = Some(mapped);
            return Ok(true);
        }
        match self.mapped.take() {
            Some(mapped) => {
                self.buffer = Buffer::copied(&mapped[dropped..]).inspect_err(|_| self.mapped = Some(mapped))?
            }
            None if dropped > 0 => self.buffer.copy_within(kept, 0),
            None => {}
        }
        let capacity = self.buffer.len().saturating_sub(SLACK);
        if was_full && capacity < USUAL_CAPACITY || self.length > capacity / 2 {
            let wanted = if self.buffer.is_empty() { FIRST_CAPACITY } else { USUAL_CAPACITY.max(2 * capacity) };
            let size = wanted.min(MAX_LINE_BYTES + USUAL_CAPACITY) + SLACK;
            self.buffer.grow_to(size)?;
            self.buffer.resize(size, 0)?;
        }
        let room = self.length..(self.buffer.len() - SLACK).min(self.length + USUAL_CAPACITY);
        let read = self.decoder.read(&mut self.buffer[room]);
        // A read may have waited for any time, or failed because the time was up, so each is followed by the clock.
        budget::spend(usize::MAX)?;
        let fresh = read.map_err(|error| diagnostics::unreadable_input(&error))?;
        self.length += fresh;
        Ok(fresh > 0)
    }

    /// Maps the text that is kept, what follows it and the slack, and moves the file on to where that text ends.
    /// So the start and the end of a file, with their marks, always go through the decoder.
    fn map_more(&self) -> Option<Mmap> {
        let mut file = self.file.filter(|_| self.decoder.passes_bytes_through())?;
        let position = file.stream_position().ok()?;
        let left = file.metadata().ok().filter(|about| about.is_file())?.len().checked_sub(position + SLACK as u64)?;
        let fresh = Some(left.min(MOST_MAPPED)).filter(|&fresh| fresh >= LEAST_MAPPED)?;
        let mut options = MmapOptions::new();
        options.offset(position.checked_sub(self.length as u64)?).len(self.length + fresh as usize + SLACK);
        // SAFETY: the bytes are only read, and no unsafe code relies on what they are. Should another process cut the
        // file short meanwhile, the system ends this one, which is why only the command line maps files.
        let mapped = unsafe { options.map(file) }.ok()?;
        file.seek(SeekFrom::Start(position + fresh)).ok().map(|_| mapped)
    }
}
