//! Which of a run's events are worth a frame, and where in the run each one is.

use rustc_hash::FxHashSet;

use super::walkers;
use crate::engine::Event;
use crate::ir::{NodeId, Operator, Reshaping, Schedule, Statement, StatementKind, Type, VariableId};
use crate::plan::Plan;
use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Grid {
        filled: bool,
    },
    /// A step or a slide. An idle one that ends its loop is no round, and gets no frame.
    Change {
        may_end_loop: bool,
    },
    /// The whole grid has been replaced. With the title of its frame.
    Replaced(&'static str),
    /// A region, a field or a position that has just been given its value.
    Variable(VariableId),
    /// A round in which nothing else was worth a frame.
    Round,
    Search {
        node: NodeId,
        in_rule: bool,
    },
    Print,
}

/// Equal moments come from the same place in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moment {
    pub subject: Subject,
    pub span: Span,
}

/// A statement that has started and not ended.
#[derive(Default)]
struct Running {
    span: Span,
    is_rule: bool,
    /// Whether it is a loop of one step that an idle round ends.
    ends_when_idle: bool,
    /// Whether the `grid` statement is inside it, which makes its rounds cases.
    holds_grid: bool,
    /// The variable that it declares or sets.
    variable: Option<VariableId>,
    value: Option<NodeId>,
    /// With how many there will be, if that is known.
    round: Option<(u64, Option<u64>)>,
    moments_before_round: u64,
}

pub struct Moments<'a> {
    plan: &'a Plan,
    /// The only case whose moments count.
    chosen: Option<u64>,
    running: Vec<Running>,
    /// The floods that rules have used in this case. Each later round shows them as regions instead.
    flooded: FxHashSet<NodeId>,
    /// The point variables that are in scope, each with how many statements were running when it was declared.
    points: Vec<(VariableId, usize)>,
    /// The point variables that stand for places.
    positions: FxHashSet<VariableId>,
    count: u64,
    pub events: u64,
    /// How many times the `grid` statement has started.
    pub case: u64,
    pub has_grid: bool,
}

impl<'a> Moments<'a> {
    pub fn new(plan: &'a Plan, chosen: Option<u64>) -> Self {
        Self {
            plan,
            chosen,
            running: Vec::new(),
            flooded: FxHashSet::default(),
            points: Vec::new(),
            positions: walkers::positions(plan),
            count: 0,
            events: 0,
            case: 0,
            has_grid: false,
        }
    }

    pub fn is_in_chosen_case(&self) -> bool {
        self.chosen.is_none_or(|chosen| chosen == self.case.max(1))
    }

    pub fn is_past_chosen_case(&self) -> bool {
        self.chosen.is_some_and(|chosen| chosen < self.case)
    }

    /// The count of the one loop that holds the `grid`, if it has a count and every round so far has been a case.
    pub fn expected_cases(&self) -> Option<u64> {
        let mut loops = self.running.iter().filter(|running| running.holds_grid).filter_map(|running| running.round);
        let (round, count) = loops.next()?;
        if loops.next().is_some() || round > self.case + 1 {
            return None;
        }
        count
    }

    /// The innermost statement that is running.
    pub fn span(&self) -> Span {
        self.running.last().map_or(Span::default(), |running| running.span)
    }

    /// The variable that the running statement sets to this very node.
    pub fn variable_for(&self, node: NodeId) -> Option<VariableId> {
        self.running.last().filter(|running| running.value == Some(node))?.variable
    }

    /// The point variables that are in scope, each with whether it is a position.
    pub fn points(&self) -> impl Iterator<Item = (VariableId, bool)> {
        self.points.iter().map(|&(variable, _)| (variable, self.positions.contains(&variable)))
    }

    /// The round of each loop that is running within the case, outermost first.
    pub fn rounds(&self) -> Vec<String> {
        let rounds = self.running.iter().filter(|running| !running.holds_grid).filter_map(|running| running.round);
        rounds
            .map(|(round, count)| count.map_or(format!("round {round}"), |count| format!("round {round} of {count}")))
            .collect()
    }

    /// The moment that the statement which has just started will end in, if it changes cells.
    pub fn coming_change(&self) -> Option<Moment> {
        let (running, outer) = self.running.split_last().filter(|(running, _)| running.is_rule)?;
        let may_end_loop = outer.last().is_some_and(|outer| outer.ends_when_idle);
        Some(Moment { subject: Subject::Change { may_end_loop }, span: running.span })
    }

    pub fn follow(&mut self, event: Event<'_>) -> Option<Moment> {
        self.events += 1;
        let moment = match event {
            Event::StatementStarted(statement) => {
                self.start(statement);
                None
            }
            Event::StatementEnded(statement) => self.end(statement),
            Event::RoundStarted { round, count } => {
                let running = self.running.last_mut()?;
                (running.round, running.moments_before_round) = (Some((round, count)), self.count);
                let (variable, span) = (running.variable, running.span);
                self.points.retain(|&(_, depth)| depth < self.running.len());
                variable.inspect(|&variable| self.declare(variable));
                variable.and_then(|variable| self.shown_variable(variable, span))
            }
            Event::RoundEnded => {
                let running = self.running.last()?;
                let is_unseen = self.has_grid && running.moments_before_round == self.count;
                is_unseen.then_some(Moment { subject: Subject::Round, span: running.span })
            }
            Event::Searched(node) => {
                let in_rule = self.running.last()?.is_rule;
                let is_known = in_rule
                    && matches!(self.plan.graph[node].operator, Operator::Flood { .. })
                    && !self.flooded.insert(node);
                (!is_known).then_some(Moment { subject: Subject::Search { node, in_rule }, span: self.span() })
            }
        }?;
        self.count += 1;
        self.is_in_chosen_case().then_some(moment)
    }

    fn start(&mut self, statement: &Statement) {
        let mut running = Running { span: statement.span, ..Running::default() };
        match &statement.kind {
            StatementKind::Grid(_) => {
                (self.case, self.has_grid) = (self.case + 1, false);
                self.flooded.clear();
                self.running.iter_mut().for_each(|outer| outer.holds_grid = true);
            }
            StatementKind::Write(_) | StatementKind::Poke { .. } | StatementKind::Slide { .. } => {
                running.is_rule = true
            }
            StatementKind::Loop(inner) => {
                running.ends_when_idle =
                    inner.body.len() == 1 && matches!(inner.schedule, Schedule::UntilStable | Schedule::Until(_));
            }
            &StatementKind::For { variable, .. } => running.variable = Some(variable),
            &StatementKind::Let { variable, value } | &StatementKind::Assign { variable, value } => {
                (running.variable, running.value) = (Some(variable), Some(value));
            }
            _ => {}
        }
        self.running.push(running);
    }

    fn end(&mut self, statement: &Statement) -> Option<Moment> {
        let change = self.coming_change();
        self.running.pop();
        self.points.retain(|&(_, depth)| depth <= self.running.len());
        if let StatementKind::Let { variable, .. } = statement.kind {
            self.declare(variable);
        }
        let subject = match &statement.kind {
            StatementKind::Grid(grid) => {
                self.has_grid = true;
                Subject::Grid { filled: grid.filled.is_some() }
            }
            StatementKind::Reshape(reshaping) => Subject::Replaced(match reshaping {
                Reshaping::Tile(_) => "The grid as tiled",
                Reshaping::Stretch(_) => "The grid as stretched",
                Reshaping::RotateLeft | Reshaping::RotateRight => "The grid as rotated",
                Reshaping::Transpose => "The grid as transposed",
                Reshaping::Flip(_) => "The grid as flipped",
            }),
            StatementKind::Suppose(_) => Subject::Replaced("The grid as put back"),
            StatementKind::Print(_) => Subject::Print,
            &StatementKind::Let { variable, value } | &StatementKind::Assign { variable, value } => {
                let is_search = matches!(self.plan.graph[value].operator, Operator::Flood { .. } | Operator::Search(_));
                return self.shown_variable(variable, statement.span).filter(|_| !is_search);
            }
            &StatementKind::Solve { variable, .. } | &StatementKind::SetItem { variable, .. } => {
                return self.shown_variable(variable, statement.span);
            }
            _ => return change,
        };
        Some(Moment { subject, span: statement.span })
    }

    /// The variables that the checker adds, to hold a point while it is taken apart, have no names.
    fn declare(&mut self, variable: VariableId) {
        let declared = &self.plan.variables[variable.index()];
        if matches!(declared.value_type, Type::Point(_)) && !declared.name.is_empty() {
            self.points.push((variable, self.running.len()));
        }
    }

    fn shown_variable(&self, variable: VariableId, span: Span) -> Option<Moment> {
        let is_walker = self.has_grid && self.points().any(|point| point == (variable, true));
        let is_shown = is_walker || self.plan.variables[variable.index()].value_type.is_cellwise();
        is_shown.then_some(Moment { subject: Subject::Variable(variable), span })
    }
}
