//! A run's output, gathered into large writes in a place where an abrupt end can still find it.

use std::io::{self, Read, Write};

use super::console::Output;
use super::ending::{self, LooseEnds, MOST_HELD_BYTES};

/// A piece this large is worth a write of its own.
const LEAST_UNHELD_BYTES: usize = MOST_HELD_BYTES / 2;

/// The run hands over each `print` and flushes. That makes it safe from loss, and [`Self::release`] writes it.
pub struct HeldOutput {
    output: Output,
    /// Whether a person is waiting for each `print`.
    is_interactive: bool,
}

impl HeldOutput {
    pub fn new(is_interactive: bool) -> Self {
        #[cfg(unix)]
        super::signals::catch();
        Self { output: Output::new(), is_interactive }
    }

    pub fn release(&mut self) -> io::Result<()> {
        ending::change(|ends| write_held(ends, &mut self.output))
    }
}

/// What cannot be written stays held, so that the next attempt meets the error too.
fn write_held(ends: &mut LooseEnds, output: &mut Output) -> io::Result<()> {
    while ends.output_length > 0 {
        match output.write(&ends.output[..ends.output_length]) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(written) => {
                ends.output.copy_within(written..ends.output_length, 0);
                ends.output_length -= written;
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    output.flush()
}

impl Write for HeldOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        ending::change(|ends| {
            if bytes.len() >= LEAST_UNHELD_BYTES {
                write_held(ends, &mut self.output)?;
                return self.output.write_all(bytes).map(|()| bytes.len());
            }
            if ends.output_length + bytes.len() > MOST_HELD_BYTES {
                write_held(ends, &mut self.output)?;
            }
            ends.output[ends.output_length..][..bytes.len()].copy_from_slice(bytes);
            ends.output_length += bytes.len();
            Ok(bytes.len())
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.is_interactive { self.release() } else { Ok(()) }
    }
}

/// Input that may keep the run waiting. Held output is written first, since whoever sends the input may be waiting
/// for that.
pub struct AfterOutput<R> {
    input: R,
    output: Output,
}

impl<R> AfterOutput<R> {
    pub fn new(input: R) -> Self {
        Self { input, output: Output::new() }
    }
}

impl<R: Read> Read for AfterOutput<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A failure is not the input's, and the output's owner will meet it again.
        let _ = ending::change(|ends| write_held(ends, &mut self.output));
        self.input.read(buffer)
    }
}
