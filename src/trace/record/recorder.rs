//! The second run: it makes a frame of each moment that the sampler keeps.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::census::Census;
use super::economy::Economy;
use super::kinds::Kinds;
use super::moments::{Moment, Moments, Subject};
use super::reel::Reel;
use super::sampling::Sampler;
use super::scene::{Scene, counted};
use super::transcript::visible;
use super::wave::Wave;
use super::{components, regions, walkers};
use crate::budget::{Buffer, Exhausted};
use crate::diagnostics::Diagnostic;
use crate::engine::{Event, Findings, Frame, Inspector, Observer, Unknown};
use crate::grid::{Difference, Layer};
use crate::ir::{NodeId, Operator, Statement, Type, VariableId};
use crate::plan::Plan;
use crate::span::Span;
use crate::trace::board::Board;
use crate::trace::look::Look;

/// How long to show the grid as a failure left it.
const FAILURE_MILLISECONDS: u32 = 700;
/// The bytes that each of these takes for a cell of the board, while a frame is made.
const SCENE_BYTES: usize = 16;
const FIELD_BYTES: usize = 16;
const REGION_BYTES: usize = 16;
const COMPONENTS_BYTES: usize = 32;
const WAVE_BYTES: usize = 48;

/// What does not change from one attempt at a recording to the next.
pub struct Script<'a> {
    pub plan: &'a Plan,
    pub census: &'a Census<'a>,
    pub kinds: &'a Kinds<'a>,
    /// What ended the first run.
    pub failure: Option<&'a Diagnostic>,
}

/// The grid and the named regions as the running rule found them.
struct Before {
    frame: Frame,
    cells: Layer,
    regions: Vec<(String, Layer)>,
}

impl Before {
    /// The cells that have changed since, and the regions, as they lie in a grid that may have grown.
    fn compared_with(mut self, run: &Inspector<'_, '_>) -> Result<(Layer, Vec<(String, Layer)>), Exhausted> {
        let now = run.frame();
        let cells = self.frame.carry(&self.cells, &now)?;
        for (_, region) in &mut self.regions {
            *region = self.frame.carry(region, &now)?;
        }
        let changed = Buffer::collect(Difference::new(run.shape(), &cells, run.cells()).words())?;
        Ok((Layer::sparse(changed), self.regions))
    }
}

pub struct Recorder<'a> {
    pub script: &'a Script<'a>,
    economy: Economy,
    moments: Moments<'a>,
    pub sampler: Sampler,
    pub reel: Reel<'a>,
    /// Whether the last frame is of the last moment, so that a `print` can leave it up.
    pub is_up_to_date: bool,
    pub failure_frame: Option<usize>,
    before: Option<Before>,
    levels: Option<(i64, i64)>,
    /// Nodes that took too long or too much memory to inspect, and are not tried again.
    pub abandoned: FxHashSet<NodeId>,
}

impl Observer for Recorder<'_> {
    fn notice(&mut self, event: Event<'_>, run: &mut Inspector<'_, '_>) -> ControlFlow<()> {
        let moment = self.moments.follow(event);
        if !self.moments.is_in_chosen_case() {
            self.reel.skip_output();
        } else if let Event::StatementStarted(statement) = event {
            self.prepare(statement, run);
        }
        match moment {
            Some(moment) if self.sampler.takes(moment) => self.show(moment, run),
            Some(moment) if moment.subject != Subject::Print => self.is_up_to_date = false,
            _ => {}
        }
        if !self.moments.has_grid {
            self.levels = None;
        }
        // The first run went no further, and what stopped it may have been a limit that this one does not have.
        let is_over = self.moments.events >= self.script.census.moments.events;
        if let Some(failure) = self.script.failure.filter(|_| is_over && self.moments.is_in_chosen_case())
            && let Some(mut scene) = self.scene(run)
        {
            (scene.frame.title, scene.frame.detail) = (format!("Stopped: {}", failure.code), visible(&failure.message));
            self.mark_walkers(&mut scene, run);
            let span = failure.labels.first().map_or(self.moments.span(), |label| label.span);
            let frame = self.reel.frames.len();
            self.add(scene, span, FAILURE_MILLISECONDS);
            if frame < self.reel.frames.len() {
                self.failure_frame = Some(frame);
            }
        }
        if is_over || self.moments.is_past_chosen_case() || self.reel.is_full() {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}

impl<'a> Recorder<'a> {
    pub fn new(
        script: &'a Script<'a>,
        economy: Economy,
        moments: Moments<'a>,
        sampler: Sampler,
        reel: Reel<'a>,
    ) -> Self {
        let abandoned = FxHashSet::default();
        Self {
            script,
            economy,
            moments,
            sampler,
            reel,
            is_up_to_date: false,
            failure_frame: None,
            before: None,
            levels: None,
            abandoned,
        }
    }

    fn prepare(&mut self, statement: &Statement, run: &mut Inspector<'_, '_>) {
        if self.economy.shows_changes && self.moments.coming_change().is_some_and(|change| self.sampler.wants(change)) {
            let regions = regions::looked_at(self.script.plan, statement).into_iter();
            let regions = regions.filter_map(|(node, name)| Some((name, self.inspect(node, || run.layer(node))?)));
            let regions = regions.collect();
            self.before = Some(Before { frame: run.frame(), cells: run.cells().clone(), regions });
        }
    }

    fn inspect<T>(&mut self, node: NodeId, ask: impl FnOnce() -> Result<T, Unknown>) -> Option<T> {
        let answer = (!self.abandoned.contains(&node)).then(ask)?;
        self.abandoned.extend(matches!(answer, Err(Unknown::TooCostly)).then_some(node));
        answer.ok()
    }

    /// The grid as it is now, with nothing laid over it, unless there is no memory for that.
    fn scene(&mut self, run: &Inspector<'_, '_>) -> Option<Scene> {
        self.scene_of(run.cells(), run)
    }

    pub fn scene_of(&mut self, cells: &Layer, run: &Inspector<'_, '_>) -> Option<Scene> {
        let mut scene = Scene::default();
        if self.moments.has_grid {
            let board = Board::new(run.shape(), &run.frame().origin, self.economy.largest);
            if !self.reel.affords(board.cells() * SCENE_BYTES) {
                return None;
            }
            scene = Scene::of_grid(self.script.kinds, (run.shape(), cells), board, &mut self.levels);
        }
        scene.frame.context = self.context(&self.moments.rounds());
        scene.frame.case = self.moments.case;
        Some(scene)
    }

    fn context(&self, rounds: &[String]) -> String {
        let case = self.moments.case;
        let reached = self.script.census.moments.case;
        // A run that failed did not come to all its cases, so only a loop with a count can tell how many there are.
        let cases = if self.script.failure.is_some() { self.moments.expected_cases() } else { Some(reached) };
        let total = cases.map_or(String::new(), |cases| format!(" of {cases}"));
        let case = (case > 0 && cases.unwrap_or(reached) > 1).then(|| format!("case {case}{total}"));
        case.iter().chain(rounds).map(String::as_str).collect::<Vec<_>>().join(", ")
    }

    /// Makes the innermost round the scene's title, if there is one.
    fn name_round(&self, scene: &mut Scene) {
        let mut rounds = self.moments.rounds();
        scene.frame.title = rounds.pop().map_or("Step".into(), |round| round.replacen('r', "R", 1));
        scene.frame.context = self.context(&rounds);
    }

    pub fn add(&mut self, scene: Scene, span: Span, milliseconds: u32) {
        self.reel.add(&scene, span, milliseconds);
        self.is_up_to_date = true;
    }

    fn show(&mut self, moment: Moment, run: &mut Inspector<'_, '_>) {
        let milliseconds = self.sampler.milliseconds(moment);
        if moment.subject == Subject::Print && self.is_up_to_date {
            let context = self.context(&self.moments.rounds());
            return self.reel.repeat(context, moment.span, milliseconds);
        }
        let Some(mut scene) = self.scene(run) else { return };
        let mut announce =
            |title: &str| (scene.frame.title, scene.frame.detail) = (title.into(), scene.frame.board.size_text());
        match moment.subject {
            Subject::Grid { filled } => announce(if filled { "The grid as made" } else { "The grid as read" }),
            Subject::Replaced(title) => announce(title),
            Subject::Print => scene.frame.title = "Output".into(),
            Subject::Round => self.name_round(&mut scene),
            Subject::Variable(variable) => self.show_variable(&mut scene, variable, run),
            Subject::Change { .. } if !self.economy.shows_changes => self.name_round(&mut scene),
            Subject::Change { may_end_loop } => {
                if self.show_change(&mut scene, run) == 0 && may_end_loop {
                    return;
                }
            }
            Subject::Search { node, in_rule } => {
                let frames = self.sampler.wave_frames(in_rule);
                let Some(findings) = self.inspect(node, || run.findings(node, frames.div_ceil(2))) else {
                    return self.is_up_to_date = false;
                };
                return self.show_search(scene, (node, findings), frames, milliseconds, run);
            }
        }
        let others = self.mark_walkers(&mut scene, run);
        if scene.frame.detail.is_empty() {
            scene.frame.detail = others.join(", ");
        }
        self.add(scene, moment.span, milliseconds);
    }

    /// Marks each position that is on the board. If there are any, it describes the point variables that got no mark.
    fn mark_walkers(&self, scene: &mut Scene, run: &Inspector<'_, '_>) -> Vec<String> {
        let mut others = Vec::new();
        let has_walkers = self.moments.points().any(|(_, is_position)| is_position);
        if !has_walkers || !self.moments.has_grid || scene.frame.number_name.is_some() {
            return others;
        }
        for (variable, is_position) in self.moments.points() {
            let Some((parts, cell)) = run.point(variable) else { continue };
            let label = walkers::described(&self.script.plan.variables[variable.index()].name, parts);
            match cell.filter(|_| is_position) {
                Some(cell) => scene.mark(run.shape(), &label, cell),
                None => others.push(label),
            }
        }
        others
    }

    fn show_variable(&mut self, scene: &mut Scene, variable: VariableId, run: &Inspector<'_, '_>) {
        let declared = &self.script.plan.variables[variable.index()];
        let Some(layer) = run.variable(variable) else {
            scene.frame.title = format!("Point {}", declared.name);
            return;
        };
        if !self.reel.affords(scene.looks.len() * FIELD_BYTES.max(REGION_BYTES)) {
            return;
        }
        if declared.value_type == Type::Region {
            scene.show_regions(run.shape(), &[(declared.name.clone(), layer.clone())]);
            scene.single_out(Look::region(0));
            scene.frame.title = format!("Region {}", declared.name);
            scene.frame.detail = counted(layer.count().unwrap_or(0), "cell");
        } else {
            scene.show_field(&declared.name, run.shape(), layer);
            scene.frame.title = format!("Field {}", declared.name);
        }
    }

    /// Gives the number of cells that changed.
    fn show_change(&mut self, scene: &mut Scene, run: &Inspector<'_, '_>) -> u64 {
        let (shape, Some(before)) = (run.shape(), self.before.take()) else { return 0 };
        let Ok((changed, regions)) = before.compared_with(run) else {
            self.reel.lacks_memory = true;
            return 0;
        };
        let count = changed.count().unwrap_or(0);
        let shown = |region: &Layer| region.count().unwrap_or(0).min(scene.looks.len() as u64) as usize;
        let members = regions.iter().map(|(_, region)| shown(region)).sum::<usize>().max(shown(&changed));
        if !self.reel.affords(members * REGION_BYTES + size_of_val(&scene.looks[..])) {
            return 0;
        }
        scene.show_regions(shape, &regions);
        scene.show_changes(self.script.kinds, shape, &changed);
        self.name_round(scene);
        scene.frame.detail = format!("{} changed", counted(count, "cell"));
        count
    }

    fn show_search(
        &mut self,
        mut scene: Scene,
        (id, findings): (NodeId, Findings),
        frames: usize,
        milliseconds: u32,
        run: &Inspector<'_, '_>,
    ) {
        let (plan, statement) = (self.script.plan, self.moments.span());
        let (node, defined) = (&plan.graph[id], plan.names.get(&id));
        // Equal searches share a node, whose place is the first one's.
        let is_own_place = defined.is_some() || statement.to(node.span) == statement;
        let span = if is_own_place { node.span } else { statement };
        let name = self.moments.variable_for(id).map(|variable| &plan.variables[variable.index()].name).or(defined);
        let suffix = name.map_or(String::new(), |name| format!(": {name}"));
        match findings {
            Findings::Components(parts) if self.reel.affords(scene.looks.len() * COMPONENTS_BYTES) => {
                components::show(&mut scene, run.shape(), &parts);
                self.add(scene, span, milliseconds);
            }
            Findings::Ways(ways) if self.reel.affords((scene.looks.len() + ways.route.len()) * WAVE_BYTES) => {
                let wave = Wave::new(&mut scene, run.shape(), &node.operator, &ways, frames);
                scene.frame.title += &suffix;
                if matches!(node.operator, Operator::Flood { .. }) {
                    scene.frame.regions.push(name.map_or("flood", String::as_str).into());
                }
                self.play(scene, &wave, span, milliseconds);
            }
            Findings::States(survey) => {
                scene.frame.title = format!("Explore{suffix}");
                self.show_exploration(scene, &survey, span, frames, milliseconds, run);
            }
            Findings::Components(_) | Findings::Ways(_) => {}
        }
    }

    /// Adds every frame of a wave.
    pub fn play(&mut self, mut scene: Scene, wave: &Wave, span: Span, milliseconds: u32) {
        let pace = (milliseconds * 5 / wave.frames() as u32).clamp(30, 120);
        for frame in 0..wave.frames() - 1 {
            wave.show(&mut scene, frame);
            self.reel.add(&scene, span, pace);
            if self.reel.lacks_memory {
                return;
            }
        }
        wave.show(&mut scene, wave.frames() - 1);
        self.add(scene, span, milliseconds);
    }
}
