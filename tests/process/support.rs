//! Starts the binary in a scratch folder, and sees how it ends.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// Only a process that hangs takes this long, however busy the machine is.
const PATIENCE: Duration = Duration::from_secs(600);

pub const ENDLESS_PRINTING: &str = "for i in 0 to inf { print i }";

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn with(self, name: &str, contents: &str) -> Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn with_fifo(self, name: &str) -> Self {
        assert!(Command::new("mkfifo").arg(self.path(name)).status().unwrap().success());
        self
    }

    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn start(&self, arguments: &[&str]) -> Process {
        self.start_with(arguments, |command| command)
    }

    /// Unless `adjust` says otherwise, the input is empty and both outputs are kept.
    pub fn start_with(&self, arguments: &[&str], adjust: impl FnOnce(&mut Command) -> &mut Command) -> Process {
        let output = tempfile::tempfile().unwrap();
        let errors = tempfile::tempfile().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_gridlang"));
        command.args(arguments).current_dir(&self.0).env("NO_COLOR", "1").stdin(Stdio::null());
        command.stdout(output.try_clone().unwrap()).stderr(errors.try_clone().unwrap());
        Process { child: Some(adjust(&mut command).spawn().unwrap()), output, errors }
    }
}

pub struct Process {
    /// Until it has ended.
    child: Option<Child>,
    output: File,
    errors: File,
}

#[derive(Debug)]
pub struct Ended {
    pub status: ExitStatus,
    /// Its start, if it is long.
    pub output: String,
    pub errors: String,
    #[cfg(target_os = "linux")]
    pub peak_kib: usize,
}

impl Process {
    pub fn id(&self) -> libc::pid_t {
        self.child.as_ref().unwrap().id() as libc::pid_t
    }

    pub fn send(&self, signal: libc::c_int) {
        // SAFETY: it touches no memory, and the process is a child that has not been waited for.
        assert_eq!(unsafe { libc::kill(self.id(), signal) }, 0);
    }

    pub fn end(mut self) -> Ended {
        let mut status = 0;
        // SAFETY: all zeros is a valid structure.
        let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
        // SAFETY: it only writes to the two places that it is given.
        wait_until(|| unsafe { libc::wait4(self.id(), &raw mut status, libc::WNOHANG, &raw mut usage) } != 0);
        self.child = None;
        Ended {
            status: ExitStatus::from_raw(status),
            output: start_of(&self.output),
            errors: start_of(&self.errors),
            #[cfg(target_os = "linux")]
            peak_kib: usage.ru_maxrss as usize,
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

impl Ended {
    #[track_caller]
    pub fn assert_says(&self, status: i32, text: &str) {
        let is_said = self.errors.contains(text) || self.output.contains(text);
        assert!(self.status.code() == Some(status) && is_said, "{self:#?}");
    }
}

fn start_of(mut file: &File) -> String {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.take(4 << 10).read_to_end(&mut bytes)).unwrap();
    String::from_utf8_lossy(&bytes).into_owned()
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(5));
    }
}
