//! A child process and whatever it starts, which stop, go on and end together with this process.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// What a signal has to see to. It is locked while a child starts and while this process is stopped.
struct Charges {
    /// Being a group of its own, it does not get the terminal's Ctrl-C and Ctrl-Z.
    group: Option<u32>,
    folder: Option<PathBuf>,
    time_stopped: Duration,
}

fn charges() -> MutexGuard<'static, Charges> {
    static CHARGES: Mutex<Charges> = Mutex::new(Charges { group: None, folder: None, time_stopped: Duration::ZERO });
    CHARGES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Measures time, apart from that between Ctrl-Z and `fg`.
pub struct Stopwatch {
    start: Instant,
    time_stopped_before: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        let charges = charges();
        Self { start: Instant::now(), time_stopped_before: charges.time_stopped }
    }

    pub fn elapsed(&self) -> Duration {
        let charges = charges();
        self.start.elapsed().saturating_sub(charges.time_stopped - self.time_stopped_before)
    }
}

/// Dropping it ends the processes. There is one at a time.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    /// Takes the command, so that its ends of the pipes are closed once the child has them.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        system::watch_signals()?;
        let mut charges = charges();
        let child = system::spawn(&mut command)?;
        charges.group = Some(child.id());
        Ok(Self(child))
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        system::end_group(&mut self.0);
        charges().group = None;
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A folder for a child's files, which is removed even if a signal ends this process. There is one at a time.
pub struct ScratchFolder(TempDir);

impl ScratchFolder {
    pub fn new() -> io::Result<Self> {
        system::watch_signals()?;
        let mut charges = charges();
        let folder = TempDir::with_prefix("gridlang-")?;
        charges.folder = Some(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> io::Result<PathBuf> {
        let _no_removal_meanwhile = charges();
        let path = self.0.path().join(name);
        std::fs::write(&path, contents)?;
        Ok(path)
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        if let Some(folder) = charges().folder.take() {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}

#[cfg(unix)]
mod system {
    use std::ffi::c_int;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
    use std::time::Instant;
    use std::{fs, io, mem, ptr, thread};

    use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    use super::charges;

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.process_group(0).spawn()
    }

    pub fn end_group(child: &mut Child) {
        send(Some(child.id()), SIGKILL);
    }

    pub fn watch_signals() -> io::Result<()> {
        static IS_WATCHING: AtomicBool = AtomicBool::new(false);
        if IS_WATCHING.swap(true, Relaxed) {
            return Ok(());
        }
        let wanted = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP].into_iter().filter(|&signal| !is_ignored(signal));
        let mut signals = Signals::new(wanted)?;
        thread::Builder::new().spawn(move || signals.forever().for_each(obey)).map(drop)
    }

    /// Does to the group what the signal does to this process.
    fn obey(signal: c_int) {
        let mut charges = charges();
        if signal == SIGTSTP {
            let stopped_at = Instant::now();
            send(charges.group, SIGSTOP);
            let _ = emulate_default_handler(signal);
            send(charges.group, SIGCONT);
            charges.time_stopped += stopped_at.elapsed();
            return;
        }
        send(charges.group, SIGKILL);
        if let Some(folder) = &charges.folder {
            let _ = fs::remove_dir_all(folder);
        }
        let _ = emulate_default_handler(signal);
    }

    fn send(group: Option<u32>, signal: c_int) {
        if let Some(group) = group {
            // SAFETY: sending a signal touches no memory, and the group is one that this process started.
            unsafe { libc::killpg(group as libc::pid_t, signal) };
        }
    }

    /// As under `nohup`. Such a signal stays ignored, which signal-hook has no way to ask about.
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{Child, Command};

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn end_group(child: &mut Child) {
        if child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
        }
    }

    /// The child shares the console, and so gets its Ctrl-C.
    pub fn watch_signals() -> io::Result<()> {
        Ok(())
    }
}
