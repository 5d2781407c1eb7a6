//! A child process and whatever it starts, ended together.

use std::io;
use std::process::{Child, Command, ExitStatus};

/// Dropping it ends the processes.
pub struct ProcessGroup(Child);

impl ProcessGroup {
    /// Takes the command, so that its ends of the pipes are closed once the child has them.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        system::spawn(&mut command).map(Self)
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        system::end_group(&mut self.0);
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[cfg(unix)]
mod system {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::Once;
    use std::sync::atomic::{AtomicI32, Ordering::SeqCst};

    const IDLE: i32 = 0;
    const STARTING: i32 = -1;

    /// The group that is running. Being a group of its own, it does not get the terminal's Ctrl-C.
    static GROUP: AtomicI32 = AtomicI32::new(IDLE);
    /// A signal that came while the group was starting and had no number yet.
    static POSTPONED: AtomicI32 = AtomicI32::new(0);

    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        static HANDLERS: Once = Once::new();
        HANDLERS.call_once(|| [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT].into_iter().for_each(handle));
        GROUP.store(STARTING, SeqCst);
        let child = command.process_group(0).spawn();
        GROUP.store(child.as_ref().map_or(IDLE, |child| child.id() as i32), SeqCst);
        if let signal @ 1.. = POSTPONED.load(SeqCst) {
            end_with_group(signal);
        }
        child
    }

    pub fn end_group(child: &mut Child) {
        kill(child.id() as i32);
        GROUP.store(IDLE, SeqCst);
    }

    fn kill(group: i32) {
        // SAFETY: sending a signal touches no memory, and the group is one that this process started.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }

    /// A signal that was being ignored, as under `nohup`, stays so.
    fn handle(signal: libc::c_int) {
        // SAFETY: the handler only uses atomics and calls that are safe in a signal handler.
        unsafe {
            if libc::signal(signal, end_with_group as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }

    extern "C" fn end_with_group(signal: libc::c_int) {
        POSTPONED.store(signal, SeqCst);
        match GROUP.load(SeqCst) {
            STARTING => return,
            IDLE => {}
            group => kill(group),
        }
        // SAFETY: both calls are safe in a signal handler, and end this process as the signal would have.
        unsafe {
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::io;
    use std::process::{Child, Command};

    /// The child shares the console, and so gets its Ctrl-C.
    pub fn spawn(command: &mut Command) -> io::Result<Child> {
        command.spawn()
    }

    pub fn end_group(child: &mut Child) {
        if child.try_wait().is_ok_and(|status| status.is_none()) {
            let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
        }
    }
}
