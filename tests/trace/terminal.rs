//! A pseudo-terminal with a command running in it, and the screen that a user would see.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{mem, ptr, thread};

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Terminal {
    child: Child,
    /// The side that a terminal emulator would hold.
    outer: File,
    arriving: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    first_modes: [libc::tcflag_t; 3],
}

fn checked(result: libc::c_int) -> io::Result<()> {
    if result == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn modes(terminal: &File) -> [libc::tcflag_t; 3] {
    // SAFETY: `termios` is plain numbers, and the call only fills it in.
    let settings = unsafe {
        let mut settings: libc::termios = mem::zeroed();
        checked(libc::tcgetattr(terminal.as_raw_fd(), &mut settings)).unwrap();
        settings
    };
    [settings.c_iflag, settings.c_oflag, settings.c_lflag]
}

/// The outer side and the inner.
fn open() -> [File; 2] {
    let (mut outer, mut inner) = (0, 0);
    // SAFETY: the pointers are valid or null, and nothing else owns the two new descriptors.
    let sides = unsafe {
        checked(libc::openpty(&mut outer, &mut inner, ptr::null_mut(), ptr::null_mut(), ptr::null_mut())).unwrap();
        [File::from_raw_fd(outer), File::from_raw_fd(inner)]
    };
    // Unlike the originals, copies are not handed on to the processes of other tests.
    sides.map(|side| side.try_clone().unwrap())
}

fn set_size(terminal: &File, rows: u16, columns: u16) {
    let size = libc::winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 };
    // SAFETY: this request reads one `winsize`.
    checked(unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCSWINSZ, &size) }).unwrap();
}

impl Terminal {
    /// Standard input is the terminal, or a pipe with the given text.
    pub fn start(command: &mut Command, piped: Option<&str>) -> Self {
        let [outer, inner] = open();
        set_size(&outer, 24, 80);
        let side = || Stdio::from(inner.try_clone().unwrap());
        command.env("TERM", "xterm-256color").stdout(side()).stderr(side());
        command.stdin(if piped.is_some() { Stdio::piped() } else { side() });
        // SAFETY: both calls may be made between `fork` and `exec`. They make this the child's controlling terminal.
        unsafe {
            command.pre_exec(|| checked(libc::setsid()).and_then(|()| checked(libc::ioctl(1, libc::TIOCSCTTY as _, 0))))
        };
        let (first_modes, mut child) = (modes(&outer), command.spawn().unwrap());
        if let Some(text) = piped {
            child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        }

        let ((sender, arriving), mut reader) = (mpsc::channel(), outer.try_clone().unwrap());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self { child, outer, arriving, parser: vt100::Parser::default(), first_modes }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.outer.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn signal(&mut self, signal: libc::c_int) -> &mut Self {
        // SAFETY: the call takes only numbers, and the child has not been waited for, so the number is still its own.
        checked(unsafe { libc::kill(self.child.id() as libc::pid_t, signal) }).unwrap();
        self
    }

    pub fn resize(&mut self, rows: u16, columns: u16) -> &mut Self {
        self.parser.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        set_size(&self.outer, rows, columns);
        self
    }

    #[track_caller]
    pub fn wait_until(&mut self, is_ready: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !is_ready(self.screen()) {
            match self.arriving.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) => self.parser.process(&bytes),
                Err(error) => panic!("{error}, and the screen is:\n{}", self.screen().contents()),
            }
        }
        self
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Self {
        self.wait_until(|screen| screen.contents().contains(text))
    }

    #[track_caller]
    pub fn wait_until_restored(&mut self) -> &mut Self {
        self.wait_until(|screen| !screen.alternate_screen() && !screen.hide_cursor());
        assert_eq!(modes(&self.outer), self.first_modes, "the terminal is still in raw mode");
        self
    }

    pub fn wait_until_suspended(&mut self) -> &mut Self {
        let mut status = 0;
        // SAFETY: the call only fills in `status`.
        checked(unsafe { libc::waitpid(self.child.id() as libc::pid_t, &mut status, libc::WUNTRACED) }).unwrap();
        assert!(libc::WIFSTOPPED(status));
        self
    }

    pub fn status(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
