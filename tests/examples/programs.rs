//! The founding programs and the gallery, each on the example input beside it.

use std::path::PathBuf;
use std::process::{Command, Output};

use crate::example::{Example, check_all, files, read};

fn programs() -> Vec<PathBuf> {
    [files("programs", "grid"), files("programs/gallery", "grid")].concat()
}

#[test]
fn every_program_prints_its_example_output() {
    check_all(programs().into_iter().map(|path| Example {
        name: path.display().to_string(),
        program: read(&path),
        input: read(&path.with_extension("in")),
        output: read(&path.with_extension("out")),
        teaches: true,
        ..Example::default()
    }));
}

fn examples_command(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_gridlang")).arg("examples").args(arguments).output().expect("the binary runs")
}

fn printed(arguments: &[&str]) -> String {
    let output = examples_command(arguments);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8_lossy(&output.stdout).replace("\r\n", "\n")
}

#[test]
fn the_examples_command_holds_every_program_and_its_input() {
    let listing = printed(&[]);
    assert_eq!(listing.lines().count(), programs().len());
    for path in programs() {
        let name = path.file_stem().and_then(|name| name.to_str()).expect("a plain name");
        let line = listing.lines().find(|line| line.starts_with(&format!("{name} ")));
        assert!(line.is_some_and(|line| line.ends_with('.')), "{name} has no summary in\n{listing}");
        assert_eq!(printed(&[name]), read(&path));
        assert_eq!(printed(&[name, "--input"]), read(&path.with_extension("in")));
    }
}

#[test]
fn a_misspelled_example_is_wrong_usage_with_a_suggestion() {
    let output = examples_command(&["chese"]);
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(
        String::from_utf8_lossy(&output.stderr),
        "error: there is no example called `chese`; did you mean `cheese`?\n"
    );
    assert_eq!(examples_command(&["--input"]).status.code(), Some(2));
}
