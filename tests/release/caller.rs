//! A caller that uses every public item of release 1.0, with its types written out so that a changed one fails to compile.

use std::error::Error;
use std::fmt::{Debug, Display};
use std::io::{self, Write};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use gridlang::{Category, Diagnostic, Options, Program, Report, Severity, Sources};

const ISLANDS: &str = "grid ? by ? { sea: '.', land: '#' }\nprint count(components of land)\n";

fn run(source: &str, input: &str, options: &Options) -> (String, Result<Report, Box<Diagnostic>>) {
    let mut output = Vec::new();
    let outcome = Program::compile(source).unwrap().run(input.as_bytes(), &mut output, options);
    (String::from_utf8(output).unwrap(), outcome)
}

fn kind(diagnostic: &Diagnostic) -> (&str, Category, Severity) {
    (diagnostic.code(), diagnostic.category(), diagnostic.severity())
}

#[test]
fn a_program_runs_with_every_option() {
    fn shareable<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Debug>(value: T) -> T {
        value
    }
    fn plain<T: Copy + Eq>(value: T) -> T {
        value
    }
    fn error<T: Error + Display + Clone + 'static>(value: T) -> T {
        value
    }

    let compiled: Result<Program, Vec<Diagnostic>> = Program::compile(ISLANDS);
    let program = shareable(compiled.unwrap());
    let warnings: &[Diagnostic] = program.warnings();
    assert!(warnings.is_empty());
    let plan: String = program.plan();
    assert!(!plan.is_empty());

    let options = shareable(Options::default())
        .threads(2_usize)
        .optimize(false)
        .max_memory(64_usize << 20)
        .timeout(Duration::from_secs(600))
        .profile(true);
    let mut output = Vec::new();
    let report: Report = shareable(program.run(&b"##.#\n...#\n#...\n"[..], &mut output, &options.clone()).unwrap());
    assert_eq!(output, b"3\n");
    let profile: Option<&str> = report.profile();
    assert!(profile.is_some_and(|table| !table.is_empty()));
    assert!(run(ISLANDS, "#\n", &Options::default().threads(0)).1.unwrap().profile().is_none());

    let diagnostic = error(shareable(Program::compile("print nothing").unwrap_err().remove(0)));
    assert_eq!(shareable(plain(diagnostic.category())), Category::Program);
    assert_eq!(shareable(plain(diagnostic.severity())), Severity::Error);
    shareable(Sources::new("", ""));
}

#[test]
fn each_kind_of_diagnostic_keeps_its_code() {
    struct Full;
    impl Write for Full {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::StorageFull.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let options = Options::default();

    let errors = Program::compile("print nothing").unwrap_err();
    assert_eq!(kind(&errors[0]), ("E0201", Category::Program, Severity::Error));
    let unused = Program::compile("let x = 1; print 2").unwrap();
    assert_eq!(kind(&unused.warnings()[0]), ("W0506", Category::Program, Severity::Warning));

    let report = run("read a; print a", "1 2", &options).1.unwrap();
    let warnings: &[Diagnostic] = report.warnings();
    assert_eq!(kind(&warnings[0]), ("W0601", Category::Input, Severity::Warning));
    assert_eq!(
        kind(&run("read a; print a", "x", &options).1.unwrap_err()),
        ("E0602", Category::Input, Severity::Error)
    );

    let (printed, outcome) = run("read a; print a; print 1 / a", "0", &options);
    assert_eq!(printed, "0\n");
    assert_eq!(kind(&outcome.unwrap_err()), ("E0702", Category::Run, Severity::Error));

    let large = "grid 20000 by 20000 filled 0; print count(components of ((row + col) % 3 == 0))";
    assert_eq!(run(large, "", &options.clone().max_memory(1 << 20)).1.unwrap_err().code(), "E0801");
    let endless = "let n = 0; for i in 0 to inf { n = n + 1 }";
    assert_eq!(run(endless, "", &options.clone().timeout(Duration::from_millis(10))).1.unwrap_err().code(), "E0802");

    let unwritten = Program::compile("print 1").unwrap().run(io::empty(), Full, &options).unwrap_err();
    assert_eq!(kind(&unwritten), ("E0806", Category::Io, Severity::Error));
}

#[test]
fn a_diagnostic_renders_with_its_sources() {
    let error = run(ISLANDS, "##.#\n..?#\n", &Options::default()).1.unwrap_err();
    let message: &str = error.message();
    assert_eq!(error.to_string(), format!("{}: {message}", error.code()));

    let sources: Sources<'_> = Sources::new("islands.grid", ISLANDS);
    let plain: String = error.render(&sources);
    assert!(plain.contains("input:2:3") && plain.ends_with('\n') && !plain.contains('\x1b'), "{plain}");
    assert!(error.render(&sources.input_name("map.txt")).contains("map.txt:2:3"));
    assert!(error.render(&sources.color(true)).contains('\x1b'));
}
