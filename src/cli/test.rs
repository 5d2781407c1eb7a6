//! `gridlang test`

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::console;
use super::limits::Limits;
use super::program_file::ProgramFile;
use super::status::{Outcome, Status};
use crate::diagnostics::Diagnostic;
use crate::judge::{Answer, Capped, Case, find_cases};
use crate::{Options, Program};

const EXAMPLES: &str = "\
Each NAME.in is compared with the NAME.out or NAME.ans beside it. Line ends and trailing blanks do not count.

Examples:
  gridlang test islands.grid cases/
  gridlang test islands.grid sample-1.in sample-2.in --timeout 1";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The program's file
    program: PathBuf,
    /// Input files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail a case that gets a warning, such as that about input left over
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    limits: Limits,
}

struct Tester {
    file: ProgramFile,
    program: Program,
    options: Options,
    strict: bool,
}

struct Verdict {
    passed: bool,
    time: Duration,
    details: String,
}

pub fn run(arguments: Arguments) -> Outcome {
    let file = ProgramFile::open(&arguments.program)?;
    let program = file.compile(arguments.strict)?;
    let tester = Tester { file, program, options: arguments.limits.options(), strict: arguments.strict };
    let cases = find_cases(&arguments.paths).map_err(|error| {
        let path = error.path().unwrap_or(Path::new("")).to_owned();
        console::cannot("read", &path, &error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()))
    })?;

    let (mut passed, mut failed) = (0, 0);
    // A reader that stops early must not hide a failure that was already found.
    let print = |text: String, failed: usize| {
        console::print(text).map_err(|status| if failed > 0 { Status::TestFailed } else { status })
    };
    for Case { input, answer } in &cases {
        let name = console::shown(input);
        let Some(answer) = answer else {
            print(format!("skip  {name}  (no .out or .ans beside it)\n"), failed)?;
            continue;
        };
        let verdict = tester.judge(input, answer)?;
        *(if verdict.passed { &mut passed } else { &mut failed }) += 1;
        let word = if verdict.passed { "ok  " } else { "FAIL" };
        let details: String = verdict.details.lines().flat_map(|line| ["      ", line, "\n"]).collect();
        print(format!("{word}  {name}  {:.1} ms\n{details}", verdict.time.as_secs_f64() * 1e3), failed)?;
    }
    if passed + failed == 0 {
        return Err(console::fail(
            Status::Usage,
            "found no case: a case is a NAME.in with a NAME.out or NAME.ans beside it",
        ));
    }
    let skipped = match cases.len() - passed - failed {
        0 => String::new(),
        skipped => format!(", {skipped} skipped"),
    };
    print(format!("{passed} passed, {failed} failed{skipped}\n"), failed)?;
    if failed > 0 { Err(Status::TestFailed) } else { Ok(()) }
}

impl Tester {
    fn judge(&self, input: &Path, answer: &Path) -> Outcome<Verdict> {
        let expected = Answer::new(&fs::read(answer).map_err(|error| console::cannot("read", answer, &error))?);
        let opened = File::open(input).map_err(|error| console::cannot("read", input, &error))?;
        let mut output = Capped::for_answer(&expected);
        let start = Instant::now();
        let result = self.program.run(opened, &mut output, &self.options);
        let time = start.elapsed();

        let render = |diagnostic: &Diagnostic| self.file.render(diagnostic, &input.to_string_lossy(), false);
        let difference = Answer::new(&output.bytes).difference(&expected);
        let (passed, details) = match result {
            _ if output.overflowed => (false, difference + "the run was stopped, its output being far too long"),
            Err(error) => (false, render(&error)),
            Ok(report) => {
                let passed = difference.is_empty() && (report.warnings().is_empty() || !self.strict);
                (passed, report.warnings().iter().map(render).chain([difference]).collect())
            }
        };
        Ok(Verdict { passed, time, details })
    }
}
