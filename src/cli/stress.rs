//! `gridlang stress`

use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use super::console;
use super::generation::Generation;
use super::judging::{self, Judging, abridged, shown_line};
use super::limits::parse_seconds;
use super::program_file::ProgramArgument;
use super::status::{Outcome, Status};
use crate::generate::Example;
use crate::judge::{Answer, Objection};
use crate::stress::{Counterexample, Hindrance, Shrinker, Solution, Supply, Symptom};

const EXAMPLES: &str = "\
Examples:
  gridlang stress cheese.grid -- ./solution
  gridlang stress cheese.grid --save failing.in --range rows=3..100 -- python3 solution.py
  gridlang stress maze.grid --checker \"python3 check.py\" -- ./solution";

/// The lines that the report shows of an input or an answer.
const MOST_LINES: usize = 60;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    program: ProgramArgument,
    /// Try this many inputs
    #[arg(long, value_name = "N", default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    /// Write the failing input to this file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Count it a failure if the solution takes longer than this on one input
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = parse_seconds)]
    time_limit: Duration,
    /// Stop shrinking a failing input after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    shrink_limit: Duration,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    generation: Generation,
    /// The solution and its arguments. It is run directly, with no shell
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { runs, time_limit, generation, judging, .. } = arguments;
    generation.limits.impose();
    let file = arguments.program.load()?;
    let program = generation.limits.compile(&file, false)?;
    let (generator, seed) = (generation.generator(&program)?, generation.seed());
    let solution = Solution { command: arguments.command, time_limit, comparison: judging.comparison() };

    let mut supply = Supply::new(&generator, seed, runs);
    for run in 0..runs {
        console::progress(format_args!("seed {seed}: {run} of {runs} inputs agreed"));
        let example = match supply.input(run) {
            Ok(example) => example,
            Err(error) if run == 0 => return Err(file.report(&error, "generated")),
            Err(_) => {
                console::say(format_args!(
                    "warning: stopped after {run} of {runs} inputs, since too few could be generated"
                ));
                return agreed(run, seed, &supply, &file.text);
            }
        };
        let failure = match solution.judge(&example) {
            Ok(None) => continue,
            Ok(Some(failure)) => failure,
            Err(Hindrance::NoInputFile(error)) => return Err(judging::no_temporary_file(&error)),
            Err(Hindrance::NotStarted(error)) => {
                let executable = Path::new(&solution.command[0]);
                return Err(judging::cannot_start(executable, &error, |command| format!("-- {command}")));
            }
            Err(Hindrance::Checker(failure, printed)) => {
                let status = judging.report(&failure, &format!("input {} with seed {seed}", run + 1));
                console::say(exchange(&example, &printed).trim_end());
                arguments.save.map_or(Ok(()), |path| save(&path, &example.input))?;
                return Err(status);
            }
        };

        console::say(supply.census.describe(&file.text) + "\n");
        let progress = |example: &Example| console::progress(format_args!("shrinking: {} bytes", example.input.len()));
        progress(&example);
        let first = Counterexample { example: Rc::unwrap_or_clone(example), failure };
        let (smallest, finished) =
            Shrinker::new(&generator, &solution, first, arguments.shrink_limit, &progress).shrink();
        let mut text = report(&smallest, time_limit);
        if !finished {
            text += "Shrinking ran out of time, so a smaller input may fail too. `--shrink-limit` allows more.\n";
        }
        _ = writeln!(text, "Found on input {} with seed {seed}.", run + 1);
        // The report comes even if the file cannot be written, and the file even if nobody reads the report.
        let saved = arguments.save.map(|path| save(&path, &smallest.example.input));
        let printed = console::print(text);
        if matches!(&smallest.failure.symptom, Symptom::WrongAnswer(objection) if objection.is_only_of_form()) {
            judging::suggest_tokens();
        }
        return Err(saved
            .unwrap_or(Ok(()))
            .and(printed)
            .err()
            .filter(|&status| status != Status::Success)
            .unwrap_or(Status::TestFailed));
    }
    agreed(runs, seed, &supply, &file.text)
}

fn agreed(runs: u64, seed: u64, supply: &Supply<'_>, source: &str) -> Outcome {
    console::print(format!("{runs} {} agreed (seed {seed})\n", if runs == 1 { "input" } else { "inputs" }))?;
    console::say(supply.census.describe(source));
    let doubts = supply.census.doubts();
    for doubt in &doubts {
        console::say(format_args!("warning: {doubt}"));
    }
    if !doubts.is_empty() {
        console::say("  help: give each `read` the problem's range, or steer with `--range`, `--density` or `--shape`");
    }
    Ok(())
}

fn save(path: &Path, input: &str) -> Outcome {
    fs::write(path, input).map_err(|error| console::cannot("write", path, &error))?;
    console::say(format_args!("saved the failing input to {}", console::shown(path)));
    Ok(())
}

fn report(Counterexample { example, failure }: &Counterexample, time_limit: Duration) -> String {
    let mut text = match failure.symptom {
        Symptom::WrongAnswer(_) => "Wrong answer.\n".into(),
        Symptom::Crash(status) => format!("The solution crashed ({status}).\n"),
        Symptom::TimeOut => format!("The solution timed out: it was stopped after {} s.\n", time_limit.as_secs_f64()),
        Symptom::Flood => "The solution printed far too much output, and was stopped.\n".into(),
    };
    if !failure.read_input {
        text += "It apparently never read its input, which is sent to its standard input.\n";
    }
    text += &exchange(example, &failure.printed);
    match &failure.symptom {
        Symptom::WrongAnswer(Objection::Differs { difference, .. })
            if Answer::new(&example.answer).text().len() > 40 =>
        {
            text += &section("Difference", difference);
        }
        Symptom::WrongAnswer(Objection::Rejected(remarks)) => text += &section("The checker says", &abridged(remarks)),
        _ => {}
    }
    if !failure.errors.trim().is_empty() {
        text += &section("Standard error", &abridged(&failure.errors));
    }
    text + "\n"
}

fn exchange(example: &Example, printed: &Answer) -> String {
    let expected = Answer::new(&example.answer);
    section("Input", &example.input) + &section("Expected", expected.text()) + &section("Got", printed.text())
}

/// The text is not indented, so that it can be copied as it is.
fn section(heading: &str, text: &str) -> String {
    let mut section = format!("\n{heading}:{}\n", if text.is_empty() { " (nothing)" } else { "" });
    section.extend(text.lines().take(MOST_LINES).map(shown_line));
    if let more @ 1.. = text.lines().count().saturating_sub(MOST_LINES) {
        _ = writeln!(section, "… and {more} more lines");
    }
    section
}
