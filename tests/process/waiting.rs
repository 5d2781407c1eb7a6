//! Pipes and FIFOs are waited for, and not for longer than `--timeout`.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;
use std::{fs, thread};

use crate::support::{ENDLESS_PRINTING, Folder};

#[test]
fn a_timeout_holds_although_nobody_takes_the_output_or_the_message() {
    let folder = Folder::new();
    for command in [&["run"][..], &["trace", "--output", "out.gif"], &["trace"]] {
        let (_unread, pipe) = io::pipe().unwrap();
        let arguments = [command, &["--timeout", "0.5", "-e", ENDLESS_PRINTING]].concat();
        let process = folder.start_with(&arguments, |command| command.stdout(pipe.try_clone().unwrap()).stderr(pipe));
        assert_eq!(process.end().status.code(), Some(4), "{command:?}");
    }
}

#[test]
fn a_run_that_has_finished_is_not_failed_for_an_input_that_stays_open() {
    let folder = Folder::new();
    for command in ["run", "trace"] {
        let (input, mut open) = io::pipe().unwrap();
        open.write_all(b"7\n").unwrap();
        let arguments = [command, "--strict", "--timeout", "2", "-e", "read a; print a"];
        let ended = folder.start_with(&arguments, |command| command.stdin(input)).end();
        ended.assert_says(0, "7\n");
        assert_eq!(ended.errors, "");
    }
}

#[test]
fn a_fifo_that_nobody_writes_to_runs_out_of_time() {
    let folder = Folder::new().with("p.grid", "read a; print a").with_fifo("fifo");
    let folder = folder.with_fifo("a.in").with("a.out", "1\n").with("b.in", "1\n").with_fifo("b.out");
    for (command, status) in [
        (&["run", "fifo"][..], 4),
        (&["run", "p.grid", "fifo"], 4),
        (&["trace", "fifo"], 4),
        (&["trace", "p.grid", "fifo"], 4),
        (&["test", "fifo", "b.in"], 4),
        (&["test", "p.grid", "a.in"], 5),
        (&["gen", "fifo"], 4),
        (&["stress", "fifo", "--", "true"], 4),
    ] {
        let arguments = [&command[..1], &["--timeout", "0.2"], &command[1..]].concat();
        folder.start(&arguments).end().assert_says(status, "E0802");
    }
    let ended = folder.start(&["test", "--timeout", "0.2", "p.grid", "b.in"]).end();
    assert!(matches!(ended.status.code(), Some(2 | 5)), "{ended:#?}");
}

#[test]
fn a_fifo_that_is_written_in_time_is_read() {
    let folder = Folder::new().with_fifo("p.grid").with_fifo("in");
    let process = folder.start(&["run", "--timeout", "300", "p.grid", "in"]);
    fs::write(folder.path("p.grid"), "read a; print a * 2").unwrap();
    fs::write(folder.path("in"), "21").unwrap();
    process.end().assert_says(0, "42\n");
}

/// Our end, which blocks, and the child's, which does not.
fn non_blocking_pair() -> (UnixStream, OwnedFd) {
    let (ours, theirs) = UnixStream::pair().unwrap();
    theirs.set_nonblocking(true).unwrap();
    (ours, theirs.into())
}

#[test]
fn a_non_blocking_input_is_waited_for() {
    let folder = Folder::new();
    for options in [&[][..], &["--timeout", "300"]] {
        let (mut ours, theirs) = non_blocking_pair();
        let (output, pipe) = io::pipe().unwrap();
        let arguments = [&["run", "-e", "print 1; read a; print a"], options].concat();
        let process = folder.start_with(&arguments, |command| command.stdin(theirs).stdout(pipe));
        // What was printed comes before the run waits, so by now it has found the input empty or is about to.
        let mut lines = BufReader::new(output).lines().map(Result::unwrap);
        assert_eq!(lines.next().unwrap(), "1");
        thread::sleep(Duration::from_millis(100));
        ours.write_all(b"42\n").unwrap();
        drop(ours);
        assert_eq!(lines.collect::<Vec<_>>(), ["42"]);
        process.end().assert_says(0, "");
    }
}

#[test]
fn a_non_blocking_output_is_waited_for() {
    let (mut ours, theirs) = non_blocking_pair();
    let folder = Folder::new();
    let arguments = ["run", "-e", "grid 2000 by 1000 filled 0; print col > 3"];
    let process = folder.start_with(&arguments, |command| command.stdout(theirs));
    ours.read_exact(&mut [0]).unwrap();
    thread::sleep(Duration::from_millis(300));
    assert_eq!(1 + io::copy(&mut ours, &mut io::sink()).unwrap(), 2000 * 1001);
    process.end().assert_says(0, "");
}
