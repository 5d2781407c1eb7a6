//! Taking over the terminal, and giving it back however the process ends.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::{cursor, execute, style, terminal};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static WAS_WIPED: AtomicBool = AtomicBool::new(false);

/// While this lives, keys come one at a time and the alternate screen is up.
pub struct Terminal(());

impl Terminal {
    /// Keys come from the controlling terminal if standard input is not one.
    pub fn take() -> io::Result<Self> {
        // A release build aborts on a panic, so no destructor would run.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            leave();
            report_panic(panic);
        }));
        #[cfg(unix)]
        watch_signals()?;
        let taken = Self(());
        enter()?;
        Ok(taken)
    }

    /// Whether the screen has to be drawn again because the process was suspended.
    pub fn was_wiped(&self) -> bool {
        WAS_WIPED.swap(false, Ordering::Relaxed)
    }

    /// What Ctrl-Z does outside raw mode.
    pub fn suspend(&self) {
        #[cfg(unix)]
        let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave();
    }
}

fn enter() -> io::Result<()> {
    let mut output = io::stdout().lock();
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::SeqCst);
    execute!(output, terminal::EnterAlternateScreen, terminal::DisableLineWrap, cursor::Hide)
}

/// Gives whether the terminal was taken. If it has gone away, there is nothing to restore and nobody to tell.
fn leave() -> bool {
    let mut output = io::stdout().lock();
    let was_taken = IS_TAKEN.swap(false, Ordering::SeqCst);
    if was_taken {
        let _ = terminal::disable_raw_mode();
        let reset = style::SetAttribute(style::Attribute::Reset);
        let _ = execute!(output, reset, cursor::Show, terminal::EnableLineWrap, terminal::LeaveAlternateScreen);
        let _ = output.flush();
    }
    was_taken
}

/// Lets each signal do what it would have done, once the terminal is as it was found.
#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2};

    let mut signals =
        signal_hook::iterator::Signals::new([SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGUSR1, SIGUSR2])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            // Holding this keeps the player from drawing on the restored screen.
            let _output = io::stdout().lock();
            let was_taken = leave();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            if was_taken {
                let _ = enter();
                WAS_WIPED.store(true, Ordering::Relaxed);
            }
        }
    })?;
    Ok(())
}
