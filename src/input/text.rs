//! A moving window on the input that knows its line and column.
//!
//! It holds one line at most, except while something looks ahead, and reads only when asked for a byte that it lacks.

use std::io::Read;
use std::ops::Range;

use super::decoder::Decoder;
use super::token::{NO_BREAK_SPACE, is_line_end};
use crate::budget::{self, Buffer};
use crate::diagnostics::{self, Diagnostic, Excerpt, InputLine};
use crate::limits::MAX_LINE_BYTES;

/// Readable bytes past the end of the text, so that the last cells of a row can be loaded a block at a time.
pub const SLACK: usize = 128;
/// Most inputs are tiny, and each page touched adds to the start-up time.
const FIRST_CAPACITY: usize = 4 << 10;
/// Large enough to hide the cost of a system call, small enough to stay in the cache.
const USUAL_CAPACITY: usize = 64 << 10;

#[derive(Clone, Copy)]
struct Cursor {
    offset: usize,
    /// From 1.
    line: usize,
    /// Where the line starts, or as much of it as is still held.
    line_start: usize,
    /// The characters of the line that are no longer held.
    hidden: usize,
    /// The line before ended in a carriage return, so a line feed here belongs to that.
    after_return: bool,
}

impl Cursor {
    /// The first byte that an excerpt at this place could show.
    fn context_start(&self) -> usize {
        self.line_start.max(self.offset.saturating_sub(InputLine::CONTEXT_BYTES))
    }

    fn forget(&mut self, dropped: &[u8]) {
        if let Some(lost) = dropped.get(self.line_start..) {
            self.hidden += InputLine::columns(lost);
        }
        self.line_start = self.line_start.saturating_sub(dropped.len());
        self.offset -= dropped.len();
    }
}

/// The last number, word or row. Most are never shown, so it is copied only when the window is about to lose it.
enum Recent {
    Held { start: Cursor, length: usize },
    Saved(Option<Excerpt>),
}

pub struct Text<'a> {
    decoder: Decoder<'a>,
    buffer: Buffer<u8>,
    end: usize,
    ended: bool,
    /// The bytes that came before the buffer.
    dropped: u64,
    cursor: Cursor,
    /// Where the cursor returns to after looking ahead.
    pinned: Option<Cursor>,
    recent: Recent,
}

impl<'a> Text<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        Self {
            decoder: Decoder::new(input),
            buffer: Buffer::new(),
            end: 0,
            ended: false,
            dropped: 0,
            cursor: Cursor { offset: 0, line: 1, line_start: 0, hidden: 0, after_return: false },
            pinned: None,
            recent: Recent::Saved(None),
        }
    }

    pub fn position(&self) -> u64 {
        self.dropped + self.cursor.offset as u64
    }

    pub fn line_number(&self) -> usize {
        self.cursor.line
    }

    /// What has arrived and is not yet used.
    #[inline]
    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.cursor.offset..self.end]
    }

    /// [`Self::ahead`] and at least [`SLACK`] meaningless bytes.
    pub fn ahead_with_slack(&self) -> &[u8] {
        &self.buffer[self.cursor.offset..]
    }

    #[inline]
    pub fn peek(&mut self, distance: usize) -> Result<Option<u8>, Box<Diagnostic>> {
        while self.cursor.offset + distance >= self.end {
            if !self.fill()? {
                return Ok(None);
            }
        }
        Ok(Some(self.buffer[self.cursor.offset + distance]))
    }

    /// The bytes of the blank at this distance, or 0 if there is none.
    #[inline]
    pub fn blank_at(&mut self, distance: usize) -> Result<usize, Box<Diagnostic>> {
        let [lead, tail] = NO_BREAK_SPACE;
        Ok(match self.peek(distance)? {
            Some(b' ' | b'\t') => 1,
            Some(byte) if byte == lead && self.peek(distance + 1)? == Some(tail) => 2,
            _ => 0,
        })
    }

    /// Moves along the line.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.cursor.offset += length;
    }

    /// Moves past a number, word or row, and remembers it.
    #[inline]
    pub fn take(&mut self, length: usize) {
        self.recent = Recent::Held { start: self.cursor, length };
        self.advance(length);
    }

    /// Moves past the line end that the cursor stands on, if the input has not ended there.
    #[inline]
    pub fn end_line(&mut self) {
        if let Some(&byte) = self.ahead().first() {
            self.pass_lines(1, 1);
            self.cursor.after_return = byte == b'\r';
        }
    }

    /// Moves past whole lines.
    #[inline]
    pub fn pass_lines(&mut self, lines: usize, length: usize) {
        let offset = self.cursor.offset + length;
        self.cursor =
            Cursor { offset, line: self.cursor.line + lines, line_start: offset, hidden: 0, after_return: false };
    }

    /// Finishes a CRLF. This waits until the next line is wanted, because it must wait for a byte.
    #[inline]
    pub fn start_line(&mut self) -> Result<(), Box<Diagnostic>> {
        if self.cursor.after_return {
            let feed = self.peek(0)? == Some(b'\n');
            self.pass_lines(0, usize::from(feed));
        }
        Ok(())
    }

    /// Brings the rest of the line into [`Self::ahead`] and gives its length, or `None` if the input has ended.
    pub fn line(&mut self) -> Result<Option<usize>, Box<Diagnostic>> {
        self.start_line()?;
        let mut searched = 0;
        loop {
            if let Some(found) = memchr::memchr2(b'\n', b'\r', &self.ahead()[searched..]) {
                return Ok(Some(searched + found));
            }
            searched = self.ahead().len();
            if !self.fill()? {
                return Ok((searched > 0).then_some(searched));
            }
        }
    }

    /// Runs `look`, and then goes back to where it began.
    pub fn look_ahead<T>(&mut self, look: impl FnOnce(&mut Self) -> T) -> T {
        self.pinned = Some(self.cursor);
        let seen = look(self);
        self.cursor = self.pinned.take().unwrap_or(self.cursor);
        seen
    }

    /// Shows bytes ahead of the cursor, with the rest of their line.
    #[cold]
    pub fn excerpt(&mut self, mark: Range<usize>) -> Excerpt {
        let reach = mark.start..mark.start + InputLine::CONTEXT_BYTES;
        // A failure to read more only shortens what is shown.
        let _ = reach.into_iter().find(|&at| !matches!(self.peek(at), Ok(Some(byte)) if !is_line_end(byte)));
        self.excerpt_at(&self.cursor, mark)
    }

    /// Shows what was last taken.
    pub fn recent(&self) -> Option<Excerpt> {
        match &self.recent {
            Recent::Held { start, length } => Some(self.excerpt_at(start, 0..*length)),
            Recent::Saved(excerpt) => excerpt.clone(),
        }
    }

    fn excerpt_at(&self, cursor: &Cursor, mark: Range<usize>) -> Excerpt {
        let bytes = &self.buffer[cursor.line_start..self.end];
        let start = cursor.offset - cursor.line_start;
        InputLine { number: cursor.line, hidden: cursor.hidden, bytes }.excerpt(start + mark.start..start + mark.end)
    }

    /// Reads once more, and tells whether anything came.
    #[cold]
    fn fill(&mut self) -> Result<bool, Box<Diagnostic>> {
        if self.ended {
            return Ok(false);
        }
        let capacity = self.buffer.len().saturating_sub(SLACK);
        let was_full = self.end == capacity;
        self.drop_used();
        if self.end > MAX_LINE_BYTES {
            let excerpt = self.excerpt_at(&self.pinned.unwrap_or(self.cursor), 0..1);
            return Err(diagnostics::line_too_long(excerpt, self.pinned.is_some()));
        }
        if was_full && capacity < USUAL_CAPACITY || self.end > capacity / 2 {
            let wanted = if capacity == 0 { FIRST_CAPACITY } else { USUAL_CAPACITY.max(2 * capacity) };
            let length = wanted.min(MAX_LINE_BYTES + USUAL_CAPACITY) + SLACK;
            self.buffer.grow_to(length)?;
            self.buffer.resize(length, 0)?;
        }
        let room = self.end..(self.buffer.len() - SLACK).min(self.end + USUAL_CAPACITY);
        let length =
            self.decoder.read(&mut self.buffer[room]).map_err(|error| diagnostics::unreadable_input(&error))?;
        // A slow source spends time without giving many bytes.
        budget::spend(length.max(FIRST_CAPACITY))?;
        self.end += length;
        self.ended = length == 0;
        Ok(!self.ended)
    }

    fn drop_used(&mut self) {
        let mut used = self.pinned.unwrap_or(self.cursor).context_start();
        if let Recent::Held { start, .. } = &self.recent {
            if used <= start.context_start() + InputLine::CONTEXT_BYTES {
                used = used.min(start.context_start());
            } else {
                self.recent = Recent::Saved(self.recent());
            }
        }
        if used == 0 {
            return;
        }
        let dropped = &self.buffer[..used];
        self.cursor.forget(dropped);
        if let Some(pinned) = &mut self.pinned {
            pinned.forget(dropped);
        }
        if let Recent::Held { start, .. } = &mut self.recent {
            start.forget(dropped);
        }
        self.buffer.copy_within(used..self.end, 0);
        self.end -= used;
        self.dropped += used as u64;
    }
}
