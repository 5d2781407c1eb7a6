//! The bytes of the input that are at hand: a buffer that is read into, or a stretch of a large file mapped in place.

use std::io::{ErrorKind, Read};

use super::decoding::{CONTROL_Z, Decoder};
#[cfg(feature = "host")]
use super::mapping::{MappedFile, Piece};
use crate::budget::{self, Buffer, Exhausted};
use crate::diagnostics::{self, Diagnostic};
use crate::limits::MAX_LINE_BYTES;

/// Readable bytes past the end of the text, so that the last cells of a row can be loaded a block at a time.
const SLACK: usize = 128;
/// Most inputs are tiny, and each page touched adds to the start-up time.
const FIRST_CAPACITY: usize = 4 << 10;
/// Large enough to hide the cost of a system call, small enough to stay in the cache.
const USUAL_CAPACITY: usize = 64 << 10;

pub struct Window<'a> {
    decoder: Decoder<'a>,
    /// The file that the decoder reads, if that is known.
    #[cfg(feature = "host")]
    file: Option<MappedFile<'a>>,
    /// While there is one, it stands in for the buffer.
    #[cfg(feature = "host")]
    piece: Option<Piece>,
    buffer: Buffer<u8>,
    length: usize,
    /// A Ctrl-Z comes just after the text, and joins it only if more follows.
    holds_control_z: bool,
    timed_out: bool,
}

impl<'a> Window<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self {
            decoder: Decoder::new(input),
            #[cfg(feature = "host")]
            file: None,
            #[cfg(feature = "host")]
            piece: None,
            buffer: Buffer::new(),
            length: 0,
            holds_control_z: false,
            timed_out: false,
        }
    }

    #[inline]
    pub fn text(&self) -> &[u8] {
        &self.with_slack()[..self.length]
    }

    /// The text and, if there is any, at least [`SLACK`] meaningless bytes.
    #[inline]
    pub fn with_slack(&self) -> &[u8] {
        #[cfg(feature = "host")]
        if let Some(piece) = &self.piece {
            return piece.bytes();
        }
        &self.buffer
    }

    fn is_mapped(&self) -> bool {
        !std::ptr::eq(self.with_slack(), &*self.buffer)
    }

    /// Whether the last wait for input outlasted the run's time.
    pub fn has_timed_out(&self) -> bool {
        self.timed_out
    }

    /// Makes a final Ctrl-Z part of the text, as a binary form needs. Tells whether there was one.
    pub fn release_control_z(&mut self) -> bool {
        self.length += usize::from(self.holds_control_z);
        std::mem::take(&mut self.holds_control_z)
    }

    /// Drops bytes from the front, and adds those that come next. Tells whether any came.
    pub fn slide(&mut self, dropped: usize) -> Result<bool, Box<Diagnostic>> {
        let was_full = self.is_mapped() || self.length + SLACK >= self.with_slack().len();
        if dropped > 0 && !self.is_mapped() {
            self.buffer.copy_within(dropped..self.length, 0);
        }
        self.length -= dropped;
        #[cfg(feature = "host")]
        if was_full && self.slide_mapped(dropped)? {
            return Ok(true);
        }
        let capacity = self.buffer.len().saturating_sub(SLACK);
        if was_full && capacity < USUAL_CAPACITY || self.length > capacity / 2 {
            let wanted = if self.buffer.is_empty() { FIRST_CAPACITY } else { USUAL_CAPACITY.max(2 * capacity) };
            let size = wanted.min(MAX_LINE_BYTES + USUAL_CAPACITY) + SLACK;
            self.buffer.grow_to(size)?;
            self.buffer.resize(size, 0)?;
        }
        self.read_more()
    }

    fn read_more(&mut self) -> Result<bool, Box<Diagnostic>> {
        let start = self.length + usize::from(self.holds_control_z);
        let end = (self.buffer.len() - SLACK).min(start + USUAL_CAPACITY);
        self.buffer[self.length] = CONTROL_Z;
        let read = loop {
            match self.decoder.read(&mut self.buffer[start..end]) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                read => break read,
            }
        };
        // A read may have waited for any time, or failed because the time was up, so each is followed by the clock.
        let clock = budget::spend(usize::MAX);
        self.timed_out =
            clock == Err(Exhausted::Time) || read.as_ref().is_err_and(|error| error.kind() == ErrorKind::TimedOut);
        clock?;
        let fresh = read.map_err(|error| diagnostics::unreadable_input(&error))?;
        if fresh == 0 {
            #[cfg(feature = "host")]
            if self.file.as_mut().is_some_and(MappedFile::ended_early) {
                return Err(diagnostics::input_was_shortened());
            }
            return Ok(false);
        }
        self.holds_control_z = self.buffer[start + fresh - 1] == CONTROL_Z;
        self.length = start + fresh - usize::from(self.holds_control_z);
        Ok(true)
    }

    /// Fails if the file has lost bytes that the text seems to have.
    pub fn check_whole(&self) -> Result<(), Box<Diagnostic>> {
        #[cfg(feature = "host")]
        if let (Some(file), Some(piece)) = (&self.file, &self.piece)
            && file.has_lost(piece)
        {
            return Err(diagnostics::input_was_shortened());
        }
        Ok(())
    }
}

#[cfg(feature = "host")]
impl<'a> Window<'a> {
    pub fn of_file(file: &'a std::fs::File) -> Self {
        Self { file: Some(MappedFile::new(file)), ..Self::new(file) }
    }

    /// Maps the next piece, and tells whether there was one. Either way the last piece is given up.
    fn slide_mapped(&mut self, dropped: usize) -> Result<bool, Box<Diagnostic>> {
        let next = match &mut self.file {
            Some(file) if self.decoder.passes_bytes_through() && !self.holds_control_z => {
                file.next_piece(self.length, SLACK)?
            }
            _ => None,
        };
        if let (Some(piece), None) = (&self.piece, &next) {
            self.buffer = Buffer::copied(&piece.bytes()[dropped..])?;
        }
        self.check_whole()?;
        self.piece = next;
        if let Some(piece) = &self.piece {
            self.length = piece.bytes().len() - SLACK;
        }
        Ok(self.piece.is_some())
    }
}
