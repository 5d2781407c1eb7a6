//! Where a traced program prints.

use std::io::{self, BufRead, BufReader, Seek, Write};

use tempfile::SpooledTempFile;

use super::console;
use super::held_output::HeldOutput;
use super::status::{Outcome, Status};

const PIECE_BYTES: usize = 64 << 10;

pub enum Answers {
    Now(HeldOutput),
    /// Text frames come first, so then the answers wait here.
    Later(SpooledTempFile),
}

impl Answers {
    /// Called when the run has ended.
    pub fn release(&mut self) -> io::Result<()> {
        match self {
            Self::Now(output) => unless_closed(output.release(), ()),
            Self::Later(_) => Ok(()),
        }
    }

    /// Prints those that have waited for the frames.
    pub fn print_kept(self, print: &dyn Fn(&[u8]) -> Outcome) -> Outcome {
        let Self::Later(mut kept) = self else { return Ok(()) };
        let lost = |error| console::fail(Status::Usage, format_args!("cannot read the output back: {error}"));
        print(b"--- output\n")?;
        kept.rewind().map_err(lost)?;
        let mut kept = BufReader::with_capacity(PIECE_BYTES, kept);
        loop {
            let piece = kept.fill_buf().map_err(lost)?;
            if piece.is_empty() {
                return Ok(());
            }
            print(piece)?;
            let length = piece.len();
            kept.consume(length);
        }
    }
}

impl Write for Answers {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Now(output) => unless_closed(output.write(bytes), bytes.len()),
            Self::Later(kept) => kept.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Now(output) => unless_closed(output.flush(), ()),
            Self::Later(_) => Ok(()),
        }
    }
}

/// A reader that has gone away is no reason to give up the frames.
fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(instead),
        result => result,
    }
}
