//! A place in the input that knows its line and column.
//!
//! It holds one line at most, except while something looks ahead, and reads only when asked for a byte that it lacks.

use std::ops::Range;

use super::token::{NO_BREAK_SPACE, is_line_end, trimmed};
use super::window::Window;

use crate::diagnostics::{self, Diagnostic, Excerpt, InputLine};
use crate::limits::MAX_LINE_BYTES;

const OPENING_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub struct Cursor {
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

    fn excerpt(&self, text: &[u8], mark: Range<usize>) -> Excerpt {
        let (line, start) = (&text[self.line_start..], self.offset - self.line_start);
        InputLine { number: self.line, hidden: self.hidden, bytes: line }.excerpt(start + mark.start..start + mark.end)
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
struct Recent {
    start: Cursor,
    length: usize,
    /// Whether `start` points into the saved bytes, and no longer into the window.
    is_saved: bool,
}

pub struct Text<'a> {
    window: Window<'a>,
    ended: bool,
    /// The bytes that came before the window.
    dropped: u64,
    cursor: Cursor,
    /// Where the cursor returns to after looking ahead.
    pinned: Option<Cursor>,
    recent: Option<Recent>,
    saved: Vec<u8>,
    /// The first bytes of the input, once the window has dropped any.
    opening: Vec<u8>,
}

impl<'a> Text<'a> {
    pub fn new(window: Window<'a>) -> Self {
        Self {
            window,
            ended: false,
            dropped: 0,
            cursor: Cursor { offset: 0, line: 1, line_start: 0, hidden: 0, after_return: false },
            pinned: None,
            recent: None,
            saved: Vec::new(),
            opening: Vec::new(),
        }
    }

    pub fn position(&self) -> u64 {
        self.dropped + self.cursor.offset as u64
    }

    /// The start of the first line, which tells what kind of file this is.
    pub fn opening(&self) -> &[u8] {
        let start = if self.dropped == 0 { self.window.text() } else { &self.opening };
        start[..start.len().min(OPENING_BYTES)].split(|&byte| is_line_end(byte)).next().unwrap_or_default()
    }

    pub fn line_number(&self) -> usize {
        self.cursor.line
    }

    /// What has arrived and is not yet used.
    #[inline]
    pub fn ahead(&self) -> &[u8] {
        &self.window.text()[self.cursor.offset..]
    }

    /// [`Self::ahead`] and the window's slack.
    pub fn ahead_with_slack(&self) -> &[u8] {
        &self.window.with_slack()[self.cursor.offset..]
    }

    #[inline]
    pub fn peek(&mut self, distance: usize) -> Result<Option<u8>, Box<Diagnostic>> {
        loop {
            let byte = self.window.text().get(self.cursor.offset + distance).copied();
            if byte.is_some() || !self.fill()? {
                return Ok(byte);
            }
        }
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
        self.take_from(self.cursor, length);
    }

    /// As [`Self::take`], given the cursor. Reading all of that back just after a move would stall the processor.
    #[inline(always)]
    pub fn take_from(&mut self, start: Cursor, length: usize) {
        self.recent = Some(Recent { start, length, is_saved: false });
        self.cursor.offset = start.offset + length;
    }

    /// Moves past a space or a line feed, and gives the cursor.
    #[inline(always)]
    pub fn pass_gap(&mut self, ends_line: bool) -> Cursor {
        let offset = self.cursor.offset + 1;
        let mut cursor = Cursor { offset, ..self.cursor };
        if ends_line {
            cursor = Cursor { offset, line: cursor.line + 1, line_start: offset, hidden: 0, after_return: false };
        }
        self.cursor = cursor;
        cursor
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

    /// Whether the input is known to have ended, with only blanks and line ends unread.
    pub fn is_used_up(&self) -> bool {
        self.ended && self.ahead().split(|&byte| is_line_end(byte)).all(|line| trimmed(line).is_empty())
    }

    pub fn has_timed_out(&self) -> bool {
        self.window.has_timed_out()
    }

    /// Fails if the file was shortened under what has been read.
    pub fn check_whole(&self) -> Result<(), Box<Diagnostic>> {
        self.window.check_whole()
    }

    /// Brings bytes into [`Self::ahead`] until it has `wanted`, and tells whether the input has so many.
    pub fn has_bytes(&mut self, wanted: usize) -> Result<bool, Box<Diagnostic>> {
        while self.ahead().len() < wanted {
            if !self.fill()? && !self.window.release_control_z() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Moves to the end of the input.
    pub fn skip_rest(&mut self) -> Result<(), Box<Diagnostic>> {
        while self.has_bytes(1)? {
            self.pass_lines(0, self.ahead().len());
        }
        Ok(())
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
        self.cursor.excerpt(self.window.text(), mark)
    }

    /// Shows the character that starts at this distance.
    pub fn excerpt_of_character(&mut self, distance: usize) -> Excerpt {
        let length = self.ahead().get(distance).map_or(0, |first| first.leading_ones().clamp(1, 4));
        self.excerpt(distance..distance + length as usize)
    }

    /// Shows what was last taken.
    pub fn recent(&self) -> Option<Excerpt> {
        let Recent { start, length, is_saved } = self.recent.as_ref()?;
        Some(start.excerpt(if *is_saved { &self.saved } else { self.window.text() }, 0..*length))
    }

    /// Reads once more, and tells whether anything came.
    #[cold]
    fn fill(&mut self) -> Result<bool, Box<Diagnostic>> {
        if self.ended {
            return Ok(false);
        }
        let earliest = self.pinned.unwrap_or(self.cursor);
        if self.window.text().len() - earliest.offset > MAX_LINE_BYTES {
            return Err(diagnostics::line_too_long(earliest.excerpt(self.window.text(), 0..1), self.pinned.is_some()));
        }
        let used = self.forget_used();
        self.ended = !self.window.slide(used)?;
        Ok(!self.ended)
    }

    /// Makes every place count from the first byte that is still needed, and gives the bytes before that.
    fn forget_used(&mut self) -> usize {
        let text = self.window.text();
        let mut used = self.pinned.unwrap_or(self.cursor).context_start();
        if let Some(Recent { start, is_saved: is_saved @ false, .. }) = &mut self.recent {
            let context = start.context_start()..start.offset + InputLine::CONTEXT_BYTES;
            *is_saved = used >= context.end;
            if *is_saved {
                text[context.clone()].clone_into(&mut self.saved);
            } else {
                used = used.min(context.start);
            }
            start.forget(&text[..if *is_saved { context.start } else { used }]);
        }

        for cursor in self.pinned.iter_mut().chain([&mut self.cursor]) {
            cursor.forget(&text[..used]);
        }
        if self.dropped == 0 && used > 0 {
            self.opening = text[..text.len().min(OPENING_BYTES)].to_vec();
        }
        self.dropped += used as u64;
        used
    }
}
