//! Watching a run from outside.
//!
//! An [`Observer`] is told what happens, and may then ask an [`Inspector`] about the run as it stands. Nothing that it
//! asks can fault, read input or disturb what the run has cached, so the same input always gives the same events.

use std::ops::ControlFlow;
use std::time::Duration;

use super::cache::Cache;
use super::explore::Survey;
use super::frame::Frame;
use super::statements::Flow;
use super::value::Value;
use super::{Engine, Outcome};
use crate::budget::{Budget, Buffer, Exhausted, Timestamp, ask_process};
use crate::grid::{Cell, Layer, Shape, Word};
use crate::ir::Slot;
use crate::ir::{Measure, Node, NodeId, Operator, Statement, VariableId};
use crate::kernels::components;
use crate::kernels::search::Search;

/// What one question may cost. It can be about something that the run itself never computes.
const INSPECTION_BYTES: usize = 1 << 31;
const INSPECTION_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    StatementStarted(&'a Statement),
    /// A statement that fails never ends.
    StatementEnded(&'a Statement),
    /// Of the innermost statement that has started and not ended. Rounds count from 1.
    RoundStarted {
        round: u64,
        count: Option<u64>,
    },
    /// A round that is left by `break` never ends.
    RoundEnded,
    /// Components, a flood, a distance, a route or an `explore` has been worked out.
    Searched(NodeId),
}

pub trait Observer {
    /// `Break` ends the run as a timeout does.
    fn notice(&mut self, event: Event<'_>, run: &mut Inspector<'_, '_>) -> ControlFlow<()>;
}

pub struct Inspector<'e, 'a>(&'e mut Engine<'a>);

/// All that lies behind a search's result, much of which the run has no need to work out.
pub enum Findings {
    Components(components::Parts),
    Ways(Ways),
    States(Survey),
}

pub struct Ways {
    /// For a flood, the moves from its nearest seed.
    pub distances: Layer,
    pub starts: Layer,
    pub targets: Option<Layer>,
    /// From start to end. Empty if there is no way or no target, and for a bottleneck.
    pub route: Vec<Cell>,
}

/// Why a question has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// The answer would be a fault, or would have to look at the input.
    Undefined,
    TooCostly,
}

impl Inspector<'_, '_> {
    pub fn shape(&self) -> &Shape {
        &self.0.world.shape
    }

    /// Where the cells lie. It changes as the grid grows or is reshaped.
    pub fn frame(&self) -> Frame {
        self.0.world.frame()
    }

    /// A clone that is kept makes the run copy the grid when it next changes it.
    pub fn cells(&self) -> &Layer {
        &self.0.world.cells
    }

    /// The value of a variable, if that is a region or a field.
    pub fn variable(&self, variable: VariableId) -> Option<&Layer> {
        if let Value::Layer(layer) = &self.0.variables[variable.index()] { Some(layer) } else { None }
    }

    /// The parts of a variable that is a point, and its cell if the grid has it.
    pub fn point(&self, variable: VariableId) -> Option<(&[i64], Option<Cell>)> {
        let Value::Point(parts) = &self.0.variables[variable.index()] else { return None };
        let fits = parts.len() == self.shape().dimensions();
        Some((parts, fits.then(|| self.0.world.locate(parts.iter().copied())).flatten()))
    }

    /// The value now of a region or field that is no part of a link's clause or of a list builder's body.
    pub fn layer(&mut self, id: NodeId) -> Result<Layer, Unknown> {
        self.aside(id, |engine| engine.layer(id))
    }

    /// For the node of an [`Event::Searched`]. Of an `explore` whose state has the grid, it keeps at most `boards` grids.
    pub fn findings(&mut self, id: NodeId, boards: usize) -> Result<Findings, Unknown> {
        let node = &self.0.plan.graph[id];
        self.aside(id, |engine| {
            let Operator::Explore(exploration) = &node.operator else { return engine.findings(node) };
            engine.survey(id, exploration, boards).map(Findings::States)
        })
    }

    /// Evaluates with a cache and a budget that are not the run's.
    fn aside<T>(&mut self, id: NodeId, work: impl FnOnce(&mut Engine<'_>) -> Outcome<T>) -> Result<T, Unknown> {
        let engine = &mut *self.0;
        if engine.plan.usage[id.index()].reads.contains(&Slot::INPUT) {
            return Err(Unknown::Undefined);
        }
        let cache = std::mem::replace(&mut engine.cache, Cache::new(engine.plan));
        let budget = Budget { bytes: INSPECTION_BYTES, deadline: Some(Timestamp::now() + INSPECTION_TIME) };
        budget.apply(|| {
            let outcome = work(engine);
            engine.cache = cache;
            outcome.map_err(|error| if error.is_fault() { Unknown::Undefined } else { Unknown::TooCostly })
        })
    }
}

impl Engine<'_> {
    #[inline]
    pub(super) fn announce(&mut self, event: Event<'_>) -> Result<(), Exhausted> {
        if self.observer.is_none() { Ok(()) } else { self.tell_observer(event) }
    }

    /// The observer is out of the engine meanwhile, so it hears nothing of the work that its own questions cause.
    #[cold]
    fn tell_observer(&mut self, event: Event<'_>) -> Result<(), Exhausted> {
        let Some(observer) = self.observer.take() else { return Ok(()) };
        let flow = observer.notice(event, &mut Inspector(self));
        self.observer = Some(observer);
        if flow.is_break() { Err(Exhausted::Time) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn observed_statement(&mut self, statement: &Statement) -> Outcome<Flow> {
        self.tell_observer(Event::StatementStarted(statement))?;
        let flow = self.statement(statement)?;
        self.tell_observer(Event::StatementEnded(statement))?;
        Ok(flow)
    }

    /// Called for each node that has been computed.
    #[cold]
    pub(super) fn observed_node(&mut self, id: NodeId) -> Result<(), Exhausted> {
        use Operator::*;
        if matches!(
            self.plan.graph[id].operator,
            Components { .. } | CountComponents { .. } | Flood { .. } | Search(_) | Explore(_)
        ) {
            self.tell_observer(Event::Searched(id))?;
        }
        Ok(())
    }

    fn findings(&mut self, node: &Node) -> Outcome<Findings> {
        if let Operator::Components { region, links } | Operator::CountComponents { region, links } = node.operator {
            let parts = components::label(&self.layer(region)?, &*self.links(links)?);
            return Ok(Findings::Components(parts.map_err(|stop| self.explain(stop, &[], node.span))?));
        }
        let mut targets = None;
        let mut bottleneck = false;
        let (starts, through, cost, links) = if let Operator::Search(way) = node.operator {
            targets = way.to.map(|targets| self.layer(targets)).transpose()?;
            bottleneck = way.measure == Measure::Bottleneck;
            (self.layer(way.from)?, self.layer(way.through)?, self.layer(way.cost)?, way.links)
        } else if let Operator::Flood { region, seeds, links } = node.operator {
            let region = self.layer(region)?;
            let seeds = self.layer(seeds)?;
            let inside = seeds.words().map(|word| Word { bits: word.bits & region.word(word.index), ..word });
            (Layer::sparse(Buffer::collect(inside)?), region, Layer::uniform(1), links)
        } else {
            unreachable!("only searches are announced")
        };
        let links = self.links(links)?;
        let search =
            Search { from: &starts, through: &through, cost: &cost, links: &links, bottleneck, repeats: false };
        let explain = |stop| self.explain(stop, &[], node.span);
        let trail = &mut Default::default();
        let mut route = Vec::new();
        if let Some(targets) = targets.as_ref().filter(|_| !bottleneck) {
            let cells = search.route(targets, trail).map_err(explain)?.cells;
            ask_process(cells.len() * size_of::<Cell>())?;
            route.extend(cells.iter().map(|&(cell, _)| cell));
        }
        Ok(Findings::Ways(Ways { distances: search.field(trail).map_err(explain)?, starts, targets, route }))
    }
}
