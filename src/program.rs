//! The public face of the library: compile a program, and run it on a reader and a writer.

use std::io::{Read, Write};
use std::sync::OnceLock;

use crate::budget::{Budget, Cancellation, Exhausted, Timestamp, clock};
use crate::diagnostics::{self, Diagnostic};
use crate::engine::{self, Observer};
use crate::input::{Reader, Source};
use crate::number::LARGEST;
use crate::options::Options;
use crate::plan::Plan;
use crate::{check, ir};

/// The stack that one level of an expression or block may take while it is bound, compiled and evaluated.
const STACK_PER_LEVEL: usize = if cfg!(debug_assertions) { 32 << 10 } else { 8 << 10 };
/// This much fits in any thread's stack, so a shallow program is spared the cost of finding out how much is left.
const SHALLOW_STACK: usize = 512 << 10;

/// A checked program. It may be run any number of times, and on several threads at once.
#[derive(Debug)]
pub struct Program {
    source: String,
    checked: ir::Program,
    warnings: Vec<Diagnostic>,
    /// Without and with rewrites.
    plans: [OnceLock<Plan>; 2],
}

/// What a run has to say besides its output.
#[derive(Debug)]
pub struct Report {
    warnings: Vec<Diagnostic>,
    profile: Option<String>,
}

impl Program {
    /// Checks a program's syntax, names and types.
    ///
    /// # Errors
    /// Every independent error in the program, along with any warnings.
    pub fn compile(source: &str) -> Result<Self, Vec<Diagnostic>> {
        let checked = check::check(source);
        let Some(program) = checked.program else { return Err(checked.diagnostics) };
        Ok(Self {
            source: source.to_owned(),
            checked: program,
            warnings: checked.diagnostics,
            plans: Default::default(),
        })
    }

    /// A program that has no text of its own.
    pub(crate) fn from_checked(checked: ir::Program) -> Self {
        Self { source: String::new(), checked, warnings: Vec::new(), plans: Default::default() }
    }

    /// What the program does but probably does not mean.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The execution plan, for people to read. Its wording may change between releases.
    pub fn plan(&self) -> String {
        self.describe(true)
    }

    /// Runs the program. Input and output are buffered here, so neither needs a buffer of its own.
    ///
    /// # Errors
    /// The input error, fault or limit that stopped the run. What was printed before it has been written.
    pub fn run(&self, input: impl Read, mut output: impl Write, options: &Options) -> Result<Report, Box<Diagnostic>> {
        self.run_on(&mut Reader::new(input), &mut output, options, None)
    }

    pub(crate) fn run_on(
        &self,
        source: &mut dyn Source,
        output: &mut dyn Write,
        options: &Options,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Report, Box<Diagnostic>> {
        let (outcome, profile) = self.run_profiled(source, output, options, observer);
        Ok(Report { warnings: outcome?, profile })
    }

    /// The warnings or the error, and the profile, which a run that was stopped has too.
    pub(crate) fn run_profiled(
        &self,
        source: &mut dyn Source,
        output: &mut dyn Write,
        options: &Options,
        observer: Option<&mut dyn Observer>,
    ) -> (Result<Vec<Diagnostic>, Box<Diagnostic>>, Option<String>) {
        if let Err(error) = self.check_options(options) {
            return (Err(error), None);
        }
        let plan = self.planned(options.optimize);
        if options.timeout.is_some() && !clock::exists() {
            return (Err(diagnostics::no_clock()), None);
        }
        if options.cancellation.as_ref().is_some_and(Cancellation::is_cancelled) {
            return (Err(Exhausted::Cancelled.into()), None);
        }
        let deadline = options.timeout.map(|timeout| Timestamp::now() + timeout);
        let budget = Budget { bytes: options.max_memory.unwrap_or(usize::MAX), deadline };
        let run = || budget.apply(|| engine::run(plan, source, output, &options.settings, observer));
        let finished = with_stack_for(plan, || Cancellation::watch(options.cancellation.as_ref(), run));
        let outcome = match finished.outcome {
            Ok(warnings) => Ok(check::without_allowed(&self.source, warnings)),
            Err(error) => Err(source.explain(error)),
        };
        (outcome, finished.profile.map(|profile| profile.table(&self.source).to_string()))
    }

    /// Refuses a value that no `param` of the program can take.
    pub(crate) fn check_options(&self, options: &Options) -> Result<(), Box<Diagnostic>> {
        let declared = &self.checked.parameters;
        for (name, value) in &options.settings.parameters {
            if declared.iter().all(|parameter| parameter.name != *name) {
                let declared: Vec<_> = declared.iter().map(|parameter| (&*parameter.name, parameter.default)).collect();
                return Err(diagnostics::unknown_parameter(name, &declared));
            }
            if !(-LARGEST..=LARGEST).contains(value) {
                return Err(diagnostics::parameter_out_of_range(name, *value));
            }
        }
        Ok(())
    }

    pub(crate) fn describe(&self, optimized: bool) -> String {
        let plan = self.planned(optimized);
        with_stack_for(plan, || plan.describe(&self.source))
    }

    pub(crate) fn checked(&self) -> &ir::Program {
        &self.checked
    }

    pub(crate) fn planned(&self, optimized: bool) -> &Plan {
        self.plans[usize::from(optimized)].get_or_init(|| Plan::new(&self.checked, optimized))
    }
}

fn with_stack_for<T>(plan: &Plan, work: impl FnOnce() -> T) -> T {
    let needed = plan.depth() * STACK_PER_LEVEL;
    if needed <= SHALLOW_STACK {
        work()
    } else {
        stacker::maybe_grow(needed + SHALLOW_STACK, needed + 2 * SHALLOW_STACK, work)
    }
}

impl Report {
    /// Warnings about the input and the run.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// If [`Options::profile`] asked for it, a table of each operator's time and cells visited, for people to read.
    pub fn profile(&self) -> Option<&str> {
        self.profile.as_deref()
    }
}
