//! What a Rust caller can learn from a diagnostic, and how it stops a run.

use std::io::{self, Read, Write};
use std::time::Duration;

use gridlang::{Cancellation, Category, Options, Position, Program};

fn line_and_column(position: Option<Position>) -> Option<(usize, usize)> {
    position.map(|position| (position.line, position.column))
}

#[test]
fn a_diagnostic_tells_its_place_and_its_help() {
    let source = "let 치즈 = [1]\r\nprint 치즈, cuont(치즈)";
    let error = &Program::compile(source).unwrap_err()[0];
    assert_eq!(&source[error.span().unwrap()], "cuont");
    assert_eq!(line_and_column(error.position(source)), Some((2, 11)));
    assert_eq!(error.input_position(), None);
    assert!(error.help().unwrap().contains("count"));
    // Another text gives a meaningless place, but no panic.
    assert!(error.position("").is_some() && error.position(&"😀".repeat(20)).is_some());

    let source = "read a\nread b\nprint a + b";
    let error = Program::compile(source).unwrap().run(&b"1\n\n  x"[..], io::sink(), &Options::default()).unwrap_err();
    assert_eq!(line_and_column(error.input_position()), Some((3, 3)));
    assert_eq!(error.position(source).unwrap().line, 2);
}

/// Cancels when the run first reads or writes, so that it is surely under way.
struct Trigger(Cancellation);

impl Write for Trigger {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.cancel();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Trigger {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.cancel();
        bytes.fill(b' ');
        Ok(bytes.len())
    }
}

#[test]
fn endless_runs_can_be_cancelled() {
    let fills_the_buffer = "for i in 1 to 100000 { print i }";
    let life = "grid 2000 by 2000 filled 0; step { at(0, 0) -> 1 }
        for i in 0 to inf { step { cells -> (value + neighbors(value == 1) + i) % 2 } }; print sum(value)";
    let sources = [
        "for i in 0 to inf { print i }".to_owned(),
        "read a; print a".to_owned(),
        format!("{fills_the_buffer}; print sum([i % 7 for i in 1 to 10 ** 17])"),
        format!("{fills_the_buffer}; {life}"),
    ];
    for source in sources {
        let cancellation = Cancellation::new();
        // The timeout only turns a hang into a failure.
        let options = Options::default().cancellation(&cancellation).timeout(Duration::from_secs(120));
        let program = Program::compile(&source).unwrap();
        let error = program.run(Trigger(cancellation.clone()), Trigger(cancellation), &options).unwrap_err();
        assert_eq!((error.code(), error.category()), ("E0807", Category::Run), "{source}");
    }
}

#[test]
fn a_cancellation_stops_only_the_runs_that_were_given_it() {
    let program = Program::compile("print sum([i % 7 for i in 1 to 200000])").unwrap();
    let cancellation = Cancellation::new();
    let options = Options::default().cancellation(&cancellation);
    assert!(program.run(io::empty(), io::sink(), &options).is_ok());

    cancellation.cancel();
    let mut output = Vec::new();
    assert_eq!(program.run(io::empty(), &mut output, &options).unwrap_err().code(), "E0807");
    assert!(output.is_empty());
    assert!(program.run(io::empty(), io::sink(), &Options::default().timeout(Duration::MAX)).is_ok());
}
