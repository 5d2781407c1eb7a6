//! Keeping what passes through a run: its input, to be read again, and its output, to be shown.

use std::cell::{Cell, RefCell};
use std::io::{self, Read, Write};

use crate::diagnostics::printable;

/// A reader that keeps a copy of all that it hands over.
pub struct Copying<'a> {
    pub input: &'a mut dyn Read,
    pub copy: &'a mut dyn Write,
}

impl Read for Copying<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        let copied = self.copy.write_all(&buffer[..length]);
        copied.map_err(|error| io::Error::other(format!("it could not be kept for making the frames: {error}")))?;
        Ok(length)
    }
}

/// The output since it was last taken, up to a number of bytes.
pub struct Transcript {
    /// What each taking may have, even when the spare bytes are used up.
    share: usize,
    spare: Cell<usize>,
    /// With the number of bytes that did not fit.
    pending: RefCell<(Vec<u8>, usize)>,
}

impl Transcript {
    pub fn new(share: usize, spare: usize) -> Self {
        Self { share, spare: Cell::new(spare), pending: RefCell::default() }
    }

    pub fn discard(&self) {
        self.pending.take();
    }

    pub fn take_lines(&self) -> Vec<String> {
        let (bytes, left_out) = self.pending.take();
        self.spare.set(self.spare.get().saturating_sub(bytes.len()));
        let mut lines: Vec<String> = String::from_utf8_lossy(&bytes).split_terminator('\n').map(visible).collect();
        if left_out > 0 {
            lines.push("… (the rest is left out here)".into());
        }
        lines
    }
}

/// A line of the user's that cannot steer a terminal, and whose tabs are still blank.
pub fn visible(line: &str) -> String {
    printable(&line.replace('\t', "    "))
}

impl Write for &Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (kept, left_out) = &mut *self.pending.borrow_mut();
        let (fitting, rest) = bytes.split_at(bytes.len().min(self.share.max(self.spare.get()) - kept.len()));
        kept.extend_from_slice(fitting);
        *left_out += rest.len();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
