//! Ctrl-C and its like end the process, losing nothing and leaving nothing.

use std::fs;
use std::io::{self, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};

use crate::support::{ENDLESS_PRINTING, Folder, wait_until};

/// Tests that were started in the background would otherwise pass on that they ignore Ctrl-C.
fn treating(command: &mut Command, signal: libc::c_int, action: libc::sighandler_t) -> &mut Command {
    // SAFETY: `signal` may be called between a fork and an exec.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        })
    }
}

/// Waits until the process has computed for far longer than starting takes.
#[cfg(target_os = "linux")]
fn wait_until_busy(process: &crate::support::Process) {
    wait_until(|| {
        let fields = fs::read_to_string(format!("/proc/{}/stat", process.id())).unwrap();
        let ticks_of_user_time: u32 = fields.split(' ').nth(13).unwrap().parse().unwrap();
        ticks_of_user_time >= 30
    });
}

#[test]
#[cfg(target_os = "linux")]
fn what_was_printed_is_written() {
    let folder = Folder::new();
    let program = "print 1; print 2; let n = 0; repeat { n = n + 1; if n < 0 { break } }; print n";
    for (command, signal) in [(&["run"][..], SIGINT), (&["run"], SIGTERM), (&["trace", "--output", "a.gif"], SIGINT)] {
        let arguments = [command, &["-e", program]].concat();
        let process = folder.start_with(&arguments, |command| treating(command, signal, SIG_DFL));
        wait_until_busy(&process);
        process.send(signal);
        let ended = process.end();
        assert_eq!((ended.status.signal(), &*ended.output, &*ended.errors), (Some(signal), "1\n2\n", ""));
    }
}

#[test]
fn no_line_is_lost_or_repeated_while_output_flows() {
    let folder = Folder::new();
    let (mut output, pipe) = io::pipe().unwrap();
    let arguments = ["run", "-e", ENDLESS_PRINTING];
    let process = folder.start_with(&arguments, |command| treating(command.stdout(pipe), SIGINT, SIG_DFL));
    let mut bytes = vec![0; 100_000];
    output.read_exact(&mut bytes).unwrap();
    process.send(SIGINT);
    output.read_to_end(&mut bytes).unwrap();
    assert_eq!(process.end().status.signal(), Some(SIGINT));
    let text = String::from_utf8(bytes).unwrap();
    let expected: String = (0..text.lines().count()).map(|number| format!("{number}\n")).collect();
    assert!(expected.starts_with(&text));
}

#[test]
fn output_that_nobody_takes_does_not_keep_the_process() {
    let folder = Folder::new();
    let (mut unread, pipe) = io::pipe().unwrap();
    let arguments = ["run", "-e", ENDLESS_PRINTING];
    let process = folder.start_with(&arguments, |command| treating(command.stdout(pipe), SIGINT, SIG_DFL));
    unread.read_exact(&mut [0]).unwrap();
    process.send(SIGINT);
    assert_eq!(process.end().status.signal(), Some(SIGINT));
}

#[test]
fn a_signal_that_was_being_ignored_still_is() {
    let folder = Folder::new();
    let (mut output, pipe) = io::pipe().unwrap();
    let arguments = ["run", "-e", "for i in 1 to 100_000 { print i }"];
    let process = folder.start_with(&arguments, |command| treating(command.stdout(pipe), SIGHUP, SIG_IGN));
    output.read_exact(&mut [0]).unwrap();
    process.send(SIGHUP);
    io::copy(&mut output, &mut io::sink()).unwrap();
    process.end().assert_says(0, "");
}

#[test]
fn a_picture_that_is_being_written_leaves_no_file_and_spares_the_old_one() {
    let folder = Folder::new().with("out.gif", "old");
    let program = "grid 1 by 1 filled 0; for i in 1 to 20_000 { print i }";
    let arguments = ["trace", "-e", program, "--max-frames", "20000", "--output", "out.gif"];
    let process = folder.start_with(&arguments, |command| treating(command, SIGINT, SIG_DFL));
    wait_until(|| folder.names().len() > 1);
    process.send(SIGINT);
    assert_eq!(process.end().status.signal(), Some(SIGINT));
    assert_eq!(folder.names(), ["out.gif"]);
    assert_eq!(fs::read_to_string(folder.path("out.gif")).unwrap(), "old");
}
