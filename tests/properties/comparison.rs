//! Runs one program four ways and compares what happens.

use std::time::Duration;

use gridlang::{Category, Options, Program, Sources};

use super::naive::{self, Stop};

/// Only there to turn a hang into a failure that shows its program.
const PATIENCE: Duration = Duration::from_secs(60);

pub enum Verdict {
    Agree,
    /// The naive evaluator could not finish, or the language leaves the outcome open.
    Undecided,
    Differ(String),
}

pub fn compare(text: &str, input: &str, fuel: u64) -> Verdict {
    let sources = Sources::new("program", text);
    let program = match Program::compile(text) {
        Ok(program) => program,
        Err(errors) => return Verdict::Differ(errors.iter().map(|error| error.render(&sources)).collect()),
    };
    let expected = naive::run(text, input, fuel);
    let category = match expected.end {
        Ok(()) => None,
        Err(Stop::InputError) => Some(Category::Input),
        Err(Stop::Fault | Stop::Endless) => Some(Category::Run),
        Err(Stop::Unspecified | Stop::OutOfFuel) => return Verdict::Undecided,
    };
    let mut interpreted = None;
    for (optimize, is_eager) in [(false, false), (true, false), (true, true)] {
        let mut output = Vec::new();
        let options = Options::default().optimize(optimize).eager_machine_code(is_eager).timeout(PATIENCE);
        let error = program.run(input.as_bytes(), &mut output, &options).err();
        let output = String::from_utf8_lossy(&output);
        let timed_out = error.as_ref().is_some_and(|error| error.code() == "E0802");
        let same_end = error.as_ref().map(|error| error.category()) == category && !timed_out;
        let message = error.as_ref().map(|error| error.render(&sources));
        if is_eager && same_end && message != interpreted {
            return Verdict::Differ(format!("machine code said {message:?}\nand the interpreter {interpreted:?}"));
        }
        interpreted = message;
        if !same_end || output != expected.output && expected.end != Err(Stop::Endless) {
            return Verdict::Differ(format!(
                "with optimize({optimize}) and eager_machine_code({is_eager}), expected {:?} and got {}\n{}",
                expected.end,
                error.map_or("Ok(())".into(), |error| error.render(&sources)),
                first_difference(&expected.output, &output),
            ));
        }
    }
    Verdict::Agree
}

fn first_difference(expected: &str, found: &str) -> String {
    let line = expected.lines().zip(found.lines()).take_while(|(expected, found)| expected == found).count();
    format!(
        "line {}: expected {:?}\nline {0}:    found {:?}",
        line + 1,
        expected.lines().nth(line),
        found.lines().nth(line)
    )
}
