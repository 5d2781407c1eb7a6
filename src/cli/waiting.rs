//! Files that can keep the process waiting: pipes, FIFOs and terminals. They are waited for, up to `--timeout`.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Write};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const PIECE_BYTES: usize = 64 << 10;

static TIMEOUT: OnceLock<Duration> = OnceLock::new();

/// From now on, reading a file from [`open`] or [`standard_input`] fails with `TimedOut` once it has taken this long.
pub fn limit(timeout: Duration) {
    TIMEOUT.get_or_init(|| timeout);
}

pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    let kind = fs::metadata(path)?.file_type();
    match TIMEOUT.get() {
        // Even opening a FIFO waits, for a writer.
        Some(&timeout) if !kind.is_file() && !kind.is_dir() => {
            let path = path.to_owned();
            Ok(Box::new(TimedInput::new(move || File::open(path).map(Waiting), timeout)?))
        }
        _ => Ok(Box::new(Waiting(File::open(path)?))),
    }
}

/// The bytes of an ordinary file come with no spare capacity, which would count as memory.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path.is_file() {
        return fs::read(path);
    }
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn standard_input() -> io::Result<Box<dyn Read + Send>> {
    let input = Waiting(io::stdin());
    Ok(match TIMEOUT.get() {
        Some(&timeout) => Box::new(TimedInput::new(|| Ok(input), timeout)?),
        None => Box::new(input),
    })
}

/// Blocks even if the file is non-blocking. That flag is shared with other processes, so it is not ours to clear.
pub struct Waiting<T>(pub T);

#[cfg(unix)]
impl<T: std::os::fd::AsFd> Waiting<T> {
    fn retry(
        &mut self,
        event: libc::c_short,
        mut attempt: impl FnMut(&mut T) -> io::Result<usize>,
    ) -> io::Result<usize> {
        use std::os::fd::AsRawFd;

        loop {
            match attempt(&mut self.0) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                    let mut wanted = libc::pollfd { fd: self.0.as_fd().as_raw_fd(), events: event, revents: 0 };
                    // SAFETY: it is given one structure. However it ends, the next attempt tells how things are.
                    unsafe { libc::poll(&raw mut wanted, 1, -1) };
                }
                result => return result,
            }
        }
    }
}

#[cfg(unix)]
impl<T: Read + std::os::fd::AsFd> Read for Waiting<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.retry(libc::POLLIN, |file| file.read(buffer))
    }
}

#[cfg(unix)]
impl<T: Write + std::os::fd::AsFd> Write for Waiting<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.retry(libc::POLLOUT, |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.retry(libc::POLLOUT, |file| file.flush().map(|()| 0)).map(drop)
    }
}

#[cfg(not(unix))]
impl<T: Read> Read for Waiting<T> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

#[cfg(not(unix))]
impl<T: Write> Write for Waiting<T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Input that fails, and does not block, once the time is up. Another thread does the opening and the waiting.
struct TimedInput {
    pieces: Receiver<io::Result<Vec<u8>>>,
    piece: Cursor<Vec<u8>>,
    timeout: Duration,
    /// Set by the first read, so that it never comes before the engine's.
    deadline: Option<Instant>,
}

impl TimedInput {
    fn new<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static, timeout: Duration) -> io::Result<Self> {
        let (sender, pieces) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || {
            let mut input = match open() {
                Ok(input) => input,
                Err(error) => return drop(sender.send(Err(error))),
            };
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
