//! How to run a program.

use std::sync::Arc;
use std::time::Duration;

use crate::budget::Cancellation;
use crate::engine::{Progress, Settings};

/// How to run a program. By default there is no limit on memory or time, so set both for a stranger's program.
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(crate) optimize: bool,
    pub(crate) max_memory: Option<usize>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) cancellation: Option<Cancellation>,
    pub(crate) settings: Settings,
}

impl Default for Options {
    fn default() -> Self {
        Self { optimize: true, max_memory: None, timeout: None, cancellation: None, settings: Settings::default() }
    }
}

impl Options {
    /// The most threads to use on a large grid; by default, or with 0, as many as the machine has.
    /// The output is the same whatever their number. Without the feature `host`, there is only the caller's.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = (threads > 0).then_some(threads);
        self
    }

    /// Whether the planner may rewrite the program, as it does by default. The output is the same either way.
    pub fn optimize(self, optimize: bool) -> Self {
        Self { optimize, ..self }
    }

    /// Ends the run with a diagnostic if its grids, lists and texts would take more bytes than this.
    pub fn max_memory(self, bytes: usize) -> Self {
        Self { max_memory: Some(bytes), ..self }
    }

    /// Ends the run with a diagnostic soon after this time. A reader or writer that blocks is not interrupted.
    ///
    /// Without the feature `host`, it needs [`set_clock`](crate::set_clock).
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Ends the run with a diagnostic soon after [`Cancellation::cancel`] is called. A reader or writer that blocks is
    /// not interrupted.
    pub fn cancellation(self, cancellation: &Cancellation) -> Self {
        Self { cancellation: Some(cancellation.clone()), ..self }
    }

    /// Gives a `param` of the program this value in place of its own. A run fails if the program has no such `param`,
    /// or if the value is not one of the language's finite numbers.
    pub fn set(mut self, name: &str, value: i64) -> Self {
        self.settings.parameters.push((name.to_owned(), value));
        self
    }

    /// Whether to measure each operator, for [`Report::profile`](crate::Report::profile).
    pub fn profile(mut self, profile: bool) -> Self {
        self.settings.profile = profile;
        self
    }

    /// For tests: whether to make machine code of every loop and search as it starts, and again at every chance.
    #[doc(hidden)]
    pub fn eager_machine_code(mut self, is_eager: bool) -> Self {
        self.settings.eager_machine_code = is_eager;
        self
    }

    pub(crate) fn interactive(mut self, interactive: bool) -> Self {
        self.settings.interactive = interactive;
        self
    }

    pub(crate) fn max_rounds(mut self, rounds: u64) -> Self {
        self.settings.max_rounds = Some(rounds);
        self
    }

    pub(crate) fn progress(mut self, progress: Arc<Progress>) -> Self {
        self.settings.progress = Some(progress);
        self
    }
}
