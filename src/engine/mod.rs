//! Runs a plan. It knows nothing of syntax, files or terminals.

#![deny(clippy::wildcard_enum_match_arm)]

mod areas;
mod assigning;
mod axes;
mod binding;
mod builders;
mod cache;
mod cells;
mod cellwise;
mod cursor;
mod cycles;
mod edges;
mod evaluate;
mod explore;
mod fields;
mod finding;
mod frame;
mod growing;
mod growing_step;
mod history;
mod list;
mod lookups;
mod loops;
mod observer;
mod output;
mod overwriting;
mod profile;
mod reading;
mod rearranging;
mod remembered;
mod reshaping;
mod rounds;
mod routine;
mod searches;
mod sideways;
mod solving;
mod spreading;
mod starts;
mod state;
mod statements;
mod suppose;
mod tallies;
mod texts;
mod totals;
mod value;
mod wholes;
mod window;
mod world;

use std::io::Write;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::cache::Cache;
pub use self::explore::{Stop, Survey};
pub use self::frame::Frame;
pub use self::observer::{Event, Findings, Inspector, Observer, Unknown, Ways};
use self::output::Output;
pub use self::profile::{Profile, Progress};
use self::state::Tracker;
use self::value::Value;
use self::world::World;
use crate::diagnostics::Diagnostic;
use crate::input::{Pattern, Source};
use crate::ir::Slot;
use crate::ir::VariableId;
use crate::kernels::Threads;
use crate::kernels::cellwise::Setting;
use crate::plan::Plan;
use crate::span::Span;

type Outcome<T = ()> = Result<T, Box<Diagnostic>>;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// `None` for as many as the machine has.
    pub threads: Option<usize>,
    pub profile: bool,
    /// Whether each `print` is written out at once.
    pub interactive: bool,
    /// A limit on time that is the same on every machine: the rounds of all loops together.
    pub max_rounds: Option<u64>,
    pub progress: Option<Arc<Progress>>,
    pub eager_machine_code: bool,
    /// Values for the program's `param`s, by name. A later one replaces an earlier.
    pub parameters: Vec<(String, i64)>,
}

pub struct Finished {
    /// The warnings, or the error that stopped the run.
    pub outcome: Outcome<Vec<Diagnostic>>,
    pub profile: Option<Profile>,
}

struct Engine<'a> {
    plan: &'a Plan,
    settings: &'a Settings,
    threads: &'a Threads,
    source: &'a mut dyn Source,
    output: Output<'a>,
    observer: Option<&'a mut dyn Observer>,
    world: World,
    variables: Vec<Value>,
    cache: Cache,
    /// What nested loops knew of the state when they last ended, so that starting again costs only what changed.
    trackers: FxHashMap<usize, Tracker>,
    /// The pattern of each `read` that has one and has run.
    patterns: FxHashMap<Span, Rc<Pattern>>,
    /// For each `suppose`, the grid as it last began.
    suppositions: FxHashMap<Span, suppose::Supposition>,
    /// The searches that are running, outermost first.
    explorers: Vec<explore::Explorer>,
    routines: routine::Routines,
    edges: edges::EdgeWatch,
    rounds_run: u64,
    warnings: Vec<Diagnostic>,
    profile: Option<Profile>,
}

/// What was printed before an error is still written.
pub fn run(
    plan: &Plan,
    source: &mut dyn Source,
    writer: &mut dyn Write,
    settings: &Settings,
    observer: Option<&mut dyn Observer>,
) -> Finished {
    let mut engine = Engine {
        plan,
        settings,
        threads: &Threads::new(settings.threads),
        source,
        output: Output::new(writer),
        observer: observer.map(|observer| -> &mut dyn Observer { observer }),
        world: World::none(),
        variables: vec![Value::Number(0); plan.variables.len()],
        cache: Cache::new(plan),
        trackers: FxHashMap::default(),
        patterns: FxHashMap::default(),
        suppositions: FxHashMap::default(),
        explorers: Vec::new(),
        routines: routine::Routines::default(),
        edges: edges::EdgeWatch::default(),
        rounds_run: 0,
        warnings: Vec::new(),
        profile: settings.profile.then(Profile::default),
    };
    let outcome = engine.block(&plan.body);
    let flushed = engine.output.flush();
    let leftover = outcome.and(flushed).and_then(|()| engine.source.finish());
    let outcome = leftover.map(|leftover| engine.warnings.into_iter().chain(leftover).collect());
    Finished { outcome, profile: engine.profile }
}

impl<'a> Engine<'a> {
    fn setting(&self) -> Setting<'a> {
        Setting { threads: self.threads, shortcuts: self.plan.optimized }
    }

    #[inline]
    fn set(&mut self, variable: VariableId, value: Value) {
        match (&mut self.variables[variable.index()], value) {
            (Value::Number(old), Value::Number(new)) => *old = new,
            (old, new) => *old = new,
        }
        self.cache.touch(Slot::of(variable));
    }

    /// Takes a variable's value out, so that it has one owner and can be changed in place.
    fn take(&mut self, variable: VariableId) -> Value {
        std::mem::replace(&mut self.variables[variable.index()], Value::Number(0))
    }
}

/// Gives a place to an error that came from below without one.
#[cold]
fn placed(mut diagnostic: Box<Diagnostic>, span: Span) -> Box<Diagnostic> {
    place_error(&mut diagnostic, span);
    diagnostic
}

#[cold]
fn place_error(diagnostic: &mut Diagnostic, span: Span) {
    if diagnostic.labels.is_empty() {
        *diagnostic = diagnostic.clone().with_label(span, "while running this");
    }
}
