//! Makes `--timeout` hold while a run is waiting, when the engine cannot look at the clock.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{process, thread};

use super::program_file::ProgramFile;
use crate::budget::Exhausted;
use crate::diagnostics::Diagnostic;

/// The time that a run gets, after its own deadline, to stop in good order and say where it was.
const GRACE: Duration = Duration::from_secs(1);
const PIECE_BYTES: usize = 64 << 10;

/// Ends the process if it outlasts the timeout, as it would when nobody takes its output.
pub fn enforce(timeout: Duration, file: ProgramFile) {
    // Without a thread to spare, the engine's own deadline still holds.
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(timeout + GRACE);
        let diagnostic: Box<Diagnostic> = Exhausted::Time.into();
        // The run may be stuck holding the console, so this goes around it.
        let _ = io::Write::write_all(&mut io::stderr(), file.render(&diagnostic, "", false).as_bytes());
        process::exit(super::status::Status::of(&diagnostic) as i32);
    });
}

/// Input that fails, and does not block, once the time is up. Another thread does the waiting.
pub struct TimedInput {
    pieces: Receiver<io::Result<Vec<u8>>>,
    piece: Cursor<Vec<u8>>,
    timeout: Duration,
    /// Set by the first read, so that it never comes before the engine's.
    deadline: Option<Instant>,
}

impl TimedInput {
    pub fn new(mut input: impl Read + Send + 'static, timeout: Duration) -> io::Result<Self> {
        let (sender, pieces) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; PIECE_BYTES];
            loop {
                let piece = input.read(&mut buffer).map(|length| buffer[..length].to_vec());
                if piece.as_ref().is_ok_and(Vec::is_empty) || sender.send(piece).is_err() {
                    return;
                }
            }
        })?;
        Ok(Self { pieces, piece: Cursor::default(), timeout, deadline: None })
    }
}

impl Read for TimedInput {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64 {
            let deadline = *self.deadline.get_or_insert_with(|| Instant::now() + self.timeout);
            match self.pieces.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(piece) => self.piece = Cursor::new(piece?),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            }
        }
        self.piece.read(buffer)
    }
}
