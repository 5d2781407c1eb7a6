//! `gridlang test`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::judging::{self, Judging, abridged};
use super::limits::Limits;
use super::program_file::ProgramFile;
use super::status::{Outcome, Status};
use super::{console, waiting};
use crate::diagnostics::Diagnostic;
use crate::judge::{
    Answer, Capped, Case, Comparison, Finds, Objection, Question, Unused, find_cases, has_input_extension,
};
use crate::{Options, Program};

const EXAMPLES: &str = "\
A case is NAME.in with NAME.ans, NAME.out or NAME.sol; I.1 with O.1; 01 with 01.a; input0.txt with output0.txt; or a
file in in/ with its like in out/.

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
    judging: Judging,
    #[command(flatten)]
    limits: Limits,
}

struct Tester {
    file: ProgramFile,
    program: Program,
    options: Options,
    strict: bool,
    judging: Judging,
    comparison: Comparison,
}

struct Verdict {
    passed: bool,
    fails_only_in_form: bool,
    time: Duration,
    details: String,
}

pub fn run(arguments: Arguments) -> Outcome {
    arguments.limits.impose();
    let file = ProgramFile::open(&arguments.program)?;
    let program = arguments.limits.compile(&file, arguments.strict)?;
    let Arguments { strict, judging, .. } = arguments;
    let comparison = judging.comparison();
    let tester = Tester { file, program, options: arguments.limits.options(), strict, judging, comparison };
    let Finds { cases, unused } = find_cases(&arguments.paths).map_err(|error| {
        let path = error.path().unwrap_or(Path::new("")).to_owned();
        console::cannot("read", &path, &error.into_io_error().unwrap_or(std::io::ErrorKind::Other.into()))
    })?;
    unused.iter().for_each(warn_of);

    let mut passed = 0;
    let mut failed = 0;
    let mut tokens_would_help = false;
    // A reader that stops early must not hide a failure that was already found.
    let print = |text: String, failed: usize| {
        console::print(text).map_err(|status| if failed > 0 { Status::TestFailed } else { status })
    };
    for Case { input, answer } in &cases {
        let name = console::shown(input);
        let Some(answer) = answer else {
            let lack = if has_input_extension(input) { "no .out or .ans beside it" } else { "no answer found" };
            print(format!("skip  {name}  ({lack})\n"), failed)?;
            continue;
        };
        let verdict = tester.judge(input, answer)?;
        *(if verdict.passed { &mut passed } else { &mut failed }) += 1;
        tokens_would_help |= verdict.fails_only_in_form;
        let word = if verdict.passed { "ok  " } else { "FAIL" };
        let details: String = verdict.details.lines().flat_map(|line| ["      ", line, "\n"]).collect();
        print(format!("{word}  {name}  {:.1} ms\n{details}", verdict.time.as_secs_f64() * 1e3), failed)?;
    }
    if passed + failed == 0 {
        return Err(console::fail(
            Status::Usage,
            "found no case: a case is a NAME.in with a NAME.out or NAME.ans beside it, or another pair that `gridlang test --help` lists",
        ));
    }
    let skipped = match cases.len() - passed - failed {
        0 => String::new(),
        skipped => format!(", {skipped} skipped"),
    };
    print(format!("{passed} passed, {failed} failed{skipped}\n"), failed)?;
    if tokens_would_help {
        judging::suggest_tokens();
    }
    if failed > 0 { Err(Status::TestFailed) } else { Ok(()) }
}

fn warn_of(unused: &Unused) {
    let (path, reason) = match unused {
        Unused::Named(path) => (path, "it is neither named as an input nor the answer to one that is tested"),
        Unused::BrokenLink(path) => (path, "it is a link to nothing"),
    };
    console::say(format_args!("warning: `{}` is not used: {reason}", console::shown(path)));
}

impl Tester {
    fn judge(&self, input: &Path, answer: &Path) -> Outcome<Verdict> {
        let expected = waiting::read(answer).map_err(|error| console::cannot("read", answer, &error))?;
        let opened = waiting::open(input).map_err(|error| console::cannot("read", input, &error))?;
        let mut output = Capped::for_answer(&expected);
        let start = Instant::now();
        let result = self.program.run(opened, &mut output, &self.options);
        let time = start.elapsed();

        let render = |diagnostic: &Diagnostic| self.file.render(diagnostic, &input.to_string_lossy(), false);
        let failure = |details| Ok(Verdict { passed: false, fails_only_in_form: false, time, details });
        if output.overflowed {
            let difference = Answer::new(&output.bytes).difference(&Answer::new(&expected));
            return failure(difference + "the run was stopped, its output being far too long");
        }
        let report = match result {
            Ok(report) => report,
            Err(error) => return failure(render(&error)),
        };
        let objection = self.comparison.objection(Question::File(input), &output.bytes, &expected);
        let objection =
            objection.map_err(|failure| self.judging.report(&failure, &format!("`{}`", input.display())))?;
        let mut details: String = report.warnings().iter().map(render).collect();
        match &objection {
            None => {}
            Some(Objection::Differs { difference, .. }) => details += difference,
            Some(Objection::Rejected(remarks)) => details += &format!("the checker rejects it\n{}", abridged(remarks)),
        }
        Ok(Verdict {
            passed: objection.is_none() && !(self.strict && report.warnings().iter().any(Diagnostic::fails_strict)),
            fails_only_in_form: objection.is_some_and(|objection| objection.is_only_of_form()),
            time,
            details,
        })
    }
}
