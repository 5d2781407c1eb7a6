//! `gridlang stress`

use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use super::console;
use super::generation::{Generation, seeds};
use super::limits::parse_seconds;
use super::program_file::ProgramArgument;
use super::status::{Outcome, Status};
use crate::diagnostics::printable;
use crate::generate::{Example, Reach};
use crate::judge::Answer;
use crate::stress::{Counterexample, Shrinker, Solution, Symptom};

const EXAMPLES: &str = "\
Examples:
  gridlang stress cheese.grid -- ./solution
  gridlang stress cheese.grid --save failing.in --range rows=3..100 -- python3 solution.py";

/// The lines, and the characters of each, that the report shows of an input or an answer.
const MOST_LINES: usize = 60;
const MOST_COLUMNS: usize = 200;
/// The lines that it shows at each end of the solution's standard error.
const ERROR_LINES: usize = 6;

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
    generation: Generation,
    /// The solution and its arguments. It is run directly, with no shell
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

pub fn run(arguments: Arguments) -> Outcome {
    let Arguments { runs, time_limit, generation, .. } = arguments;
    let file = arguments.program.load()?;
    let program = file.compile(false)?;
    let (generator, seed) = (generation.generator(&program)?, generation.seed());
    let solution = Solution { command: arguments.command, time_limit };

    for (run, input_seed) in (0..runs).zip(seeds(seed)) {
        console::progress(format_args!("seed {seed}: {run} of {runs} inputs agreed"));
        let example =
            generator.generate(input_seed, reach(run, runs)).map_err(|error| file.report(&error, "generated"))?;
        let Some(failure) = solution.judge(&example).map_err(|error| cannot_start(&solution, &error))? else {
            continue;
        };

        let progress = |example: &Example| console::progress(format_args!("shrinking: {} bytes", example.input.len()));
        progress(&example);
        let deadline = Instant::now() + arguments.shrink_limit;
        let (smallest, finished) =
            Shrinker::new(&generator, &solution, Counterexample { example, failure }, deadline, &progress).shrink();
        let mut text = report(&smallest, time_limit);
        if !finished {
            text += "Shrinking ran out of time, so a smaller input may fail too. `--shrink-limit` allows more.\n";
        }
        _ = writeln!(text, "Found on input {} with seed {seed}.", run + 1);
        // The report comes even if the file cannot be written, and the file even if nobody reads the report.
        let saved = arguments.save.map(|path| save(&path, &smallest.example.input));
        let printed = console::print(text);
        return Err(saved
            .unwrap_or(Ok(()))
            .and(printed)
            .err()
            .filter(|&status| status != Status::Success)
            .unwrap_or(Status::TestFailed));
    }
    console::print(format!("{runs} {} agreed (seed {seed})\n", if runs == 1 { "input" } else { "inputs" }))
}

/// Inputs grow through the runs, and only the last tenth ranges freely.
fn reach(run: u64, runs: u64) -> Reach {
    if run >= runs - runs / 10 {
        return Reach::Moderate;
    }
    // However many runs there are, the first few hundred cover the small sizes.
    let progress = run.saturating_mul(100) / runs.min(500);
    Reach::Within((1 + progress / 2).min(8 + progress / 8).min(40) as i64)
}

fn save(path: &Path, input: &str) -> Outcome {
    fs::write(path, input).map_err(|error| console::cannot("write", path, &error))?;
    console::say(format_args!("saved the failing input to {}", console::shown(path)));
    Ok(())
}

fn cannot_start(solution: &Solution, error: &io::Error) -> Status {
    let path = Path::new(&solution.command[0]);
    let status = console::cannot("start", path, error);
    let name = console::shown(path);
    let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    console::say(match error.kind() {
        io::ErrorKind::NotFound if name.contains(' ') => {
            "  help: no shell is used, so give the command and its arguments as separate words".into()
        }
        _ if extension == "py" => format!("  help: name the interpreter: `-- python3 {name}`"),
        _ if matches!(extension, "c" | "cc" | "cpp" | "rs" | "go" | "java" | "kt") => {
            "  help: this is source code: compile it, and give the command that runs the result".to_owned()
        }
        io::ErrorKind::NotFound if path.is_file() && path.components().count() == 1 => {
            format!("  help: a file in this folder is written `./{name}`")
        }
        _ => "  help: the command must be a compiled program or an interpreter, and no shell is used".to_owned(),
    });
    status
}

fn report(Counterexample { example, failure }: &Counterexample, time_limit: Duration) -> String {
    let expected = Answer::new(&example.answer);
    let mut text = match failure.symptom {
        Symptom::WrongAnswer => "Wrong answer.\n".into(),
        Symptom::Crash(status) => format!("The solution crashed ({status}).\n"),
        Symptom::TimeOut => format!("The solution timed out: it was stopped after {} s.\n", time_limit.as_secs_f64()),
        Symptom::Flood => "The solution printed far too much output, and was stopped.\n".into(),
    };
    if !failure.read_input {
        text += "It never read its input, which is sent to its standard input.\n";
    }
    text += &section("Input", &example.input);
    text += &section("Expected", expected.text());
    text += &section("Got", failure.printed.text());
    if failure.symptom == Symptom::WrongAnswer && expected.text().len() > 40 {
        text += &section("Difference", &failure.printed.difference(&expected));
    }
    if !failure.errors.trim().is_empty() {
        // Some languages describe a crash before its stack trace, and some after.
        let mut lines: Vec<&str> = failure.errors.trim().lines().collect();
        if lines.len() > 2 * ERROR_LINES + 1 {
            lines.splice(ERROR_LINES..lines.len() - ERROR_LINES, ["…"]);
        }
        text += &section("Standard error", &lines.join("\n"));
    }
    text + "\n"
}

/// The text is not indented, so that it can be copied as it is.
fn section(heading: &str, text: &str) -> String {
    let mut section = format!("\n{heading}:{}\n", if text.is_empty() { " (nothing)" } else { "" });
    for line in text.lines().take(MOST_LINES) {
        let shown = printable(&line.chars().take(MOST_COLUMNS).collect::<String>().replace('\t', " "));
        _ = writeln!(section, "{shown}{}", if line.chars().nth(MOST_COLUMNS).is_some() { "…" } else { "" });
    }
    if let more @ 1.. = text.lines().count().saturating_sub(MOST_LINES) {
        _ = writeln!(section, "… and {more} more lines");
    }
    section
}
