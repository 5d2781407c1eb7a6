//! The program, rewritten to tell its source how a half-made input falls short of each `require`.
//!
//! So the engine judges every condition, however it is spelt. It speaks through `read`s of names that no program can have.

use super::shortfall::Shortfalls;
use super::survey::{Survey, parts};
use crate::Program;
use crate::input::Request;
use crate::ir::{
    self, History, Loop, NodeId, Operator, ReadTarget, Records, Schedule, Statement, StatementKind, Type, Unit,
    Variable, VariableId,
};
use crate::number::Comparison;
use crate::span::Span;

const SHORTFALL: &str = "<shortfall>";
const CHECKPOINT: &str = "<checkpoint>";
const REDRAW: &str = "<redraw>";

/// What a trial says to its source.
pub enum Signal {
    /// A requirement was judged, on one item or in one round of a loop. The amount is 0 if it held.
    Shortfall { requirement: usize, amount: i64 },
    /// The source is to end the run here if anything has fallen short.
    Checkpoint,
    /// What was read from this site on does not meet a `require`. Unless the source answers 0, it is read again.
    Redraw { site: usize },
}

impl Signal {
    pub fn of(request: &Request<'_>) -> Option<Self> {
        let number = *request.range.as_ref()?.start();
        match request.name {
            SHORTFALL => Some(Self::Shortfall { requirement: request.span.start, amount: number }),
            CHECKPOINT => Some(Self::Checkpoint),
            REDRAW => Some(Self::Redraw { site: request.span.start }),
            _ => None,
        }
    }
}

/// One of the conditions that `and` joins in a `require`.
pub struct Requirement {
    pub condition: NodeId,
    /// That of the whole statement.
    pub span: Span,
}

pub struct Trial {
    pub program: Program,
    /// In the program's order.
    pub requirements: Vec<Requirement>,
}

impl Trial {
    pub fn new(program: &ir::Program, survey: &Survey) -> Self {
        let loops = program.statements().into_iter().filter_map(|statement| match &statement.kind {
            StatementKind::Loop(inner) => Some(inner.id + 1),
            _ => None,
        });
        let next_loop = loops.max().unwrap_or(0);
        let mut rewriter = Rewriter { survey, program: program.clone(), requirements: Vec::new(), next_loop };
        // What comes after the last question about the input is often most of the work, and is left to the real run.
        let last = program.body.iter().rposition(|statement| reads(statement) || requires(statement));
        rewriter.program.body = rewriter.block(&program.body[..last.map_or(0, |last| last + 1)], true);
        Self { program: Program::from_checked(rewriter.program), requirements: rewriter.requirements }
    }
}

struct Rewriter<'a> {
    survey: &'a Survey,
    program: ir::Program,
    requirements: Vec<Requirement>,
    next_loop: usize,
}

impl Rewriter<'_> {
    /// A loop that reads nothing is let finish, so that all of its rounds are heard of. In it, `may_stop` is false.
    fn block(&mut self, statements: &[Statement], may_stop: bool) -> Vec<Statement> {
        let mut rewritten = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            let span = statement.span;
            match statement.kind {
                StatementKind::Print(_) => {}
                StatementKind::Require { condition, .. } => {
                    rewritten.extend(self.redrawing(&statements[..=index], condition));
                    for part in parts(&self.program, condition) {
                        rewritten.push(self.report(part, span));
                        if may_stop {
                            rewritten.push(self.checkpoint(span));
                        }
                    }
                }
                _ => {
                    let mut statement = statement.clone();
                    let is_heard_out = requires(&statement) && !reads(&statement);
                    for block in blocks(&mut statement.kind) {
                        *block = self.block(block, may_stop && !is_heard_out);
                    }
                    rewritten.push(statement);
                    if may_stop && is_heard_out {
                        rewritten.push(self.checkpoint(span));
                    }
                }
            }
        }
        rewritten
    }

    fn report(&mut self, condition: NodeId, span: Span) -> Statement {
        let requirement = self.requirements.len();
        self.requirements.push(Requirement { condition, span });
        let mut shortfalls = Shortfalls { graph: &mut self.program.graph, span };
        let Some(items) = shortfalls.of_each_item(condition) else {
            let amount = shortfalls.of(condition);
            return self.signal(SHORTFALL, requirement, amount, span).0;
        };
        let (variable, amount) = self.variable("<item>", span);
        let body = vec![self.signal(SHORTFALL, requirement, amount, span).0];
        unless(condition, vec![Statement { kind: StatementKind::For { variable, items, body }, span }], span)
    }

    fn checkpoint(&mut self, span: Span) -> Statement {
        let zero = self.program.graph.add(Operator::Number(0), Type::Number, span);
        self.signal(CHECKPOINT, 0, zero, span).0
    }

    /// A loop that reads the last record again until the `require` holds, if that can be done without undoing anything.
    /// The `require` is the last of the statements.
    fn redrawing(&mut self, statements: &[Statement], condition: NodeId) -> Option<Statement> {
        let span = statements.last()?.span;
        let start = statements.iter().rposition(|statement| !can_be_redone(statement)).map_or(0, |last| last + 1);
        let sites = self.survey.sources(&self.program, condition).sites;
        let (start, site) = (start..statements.len()).find_map(|index| {
            let StatementKind::Read { targets, .. } = &statements[index].kind else { return None };
            let mut read = targets.iter().filter_map(|target| self.survey.site_of(target.variable));
            let site = read.find(|site| sites.contains(site))?;
            Some((index, self.survey.sites[site].leader))
        })?;

        let leave = Statement { kind: StatementKind::Break, span };
        let mut body = vec![leave.clone()];
        for statement in statements[start..].iter().rev() {
            match statement.kind {
                StatementKind::Require { condition, .. } => body = vec![when(condition, body, span)],
                // It tests for a sentinel, and none is drawn here.
                StatementKind::If { .. } => {}
                _ => body.insert(0, statement.clone()),
            }
        }
        let zero = self.program.graph.add(Operator::Number(0), Type::Number, span);
        let (question, answer) = self.signal(REDRAW, site, zero, span);
        let refused = Operator::Compare { comparison: Comparison::Equal, left: answer, right: zero };
        let refused = self.program.graph.add(refused, Type::Truth, span);
        body.splice(..0, [question, when(refused, vec![leave], span)]);

        let again = Loop { id: self.next_loop, schedule: Schedule::UntilBreak, history: History::default(), body };
        self.next_loop += 1;
        Some(unless(condition, vec![Statement { kind: StatementKind::Loop(Box::new(again)), span }], span))
    }

    /// A `read` that carries an index as its place and a number as its range, and the node of its answer.
    fn signal(&mut self, name: &str, index: usize, number: NodeId, span: Span) -> (Statement, NodeId) {
        let (variable, answer) = self.variable(name, span);
        let target = ReadTarget {
            variable,
            unit: Unit::Number,
            range: Some((number, number)),
            choices: None,
            span: Span::new(index, index),
        };
        (
            Statement {
                kind: StatementKind::Read { records: Records::One, targets: vec![target], pattern: None },
                span,
            },
            answer,
        )
    }

    fn variable(&mut self, name: &str, span: Span) -> (VariableId, NodeId) {
        let variable = VariableId(self.program.variables.len() as u32);
        self.program.variables.push(Variable { name: name.to_owned(), value_type: Type::Number, span });
        (variable, self.program.graph.add(Operator::Variable(variable), Type::Number, span))
    }
}

fn when(condition: NodeId, then: Vec<Statement>, span: Span) -> Statement {
    Statement { kind: StatementKind::If { condition, then, otherwise: Vec::new() }, span }
}

fn unless(condition: NodeId, otherwise: Vec<Statement>, span: Span) -> Statement {
    Statement { kind: StatementKind::If { condition, then: Vec::new(), otherwise }, span }
}

/// The blocks that may hold a `require` or a `print`.
fn blocks(statement: &mut StatementKind) -> Vec<&mut Vec<Statement>> {
    match statement {
        StatementKind::If { then, otherwise, .. } => vec![then, otherwise],
        StatementKind::For { body, .. } | StatementKind::Suppose(body) => vec![body],
        StatementKind::Loop(inner) => vec![&mut inner.body],
        _ => Vec::new(),
    }
}

fn can_be_redone(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Read { records: Records::One, .. }
        | StatementKind::Let { .. }
        | StatementKind::Require { .. } => true,
        StatementKind::If { then, otherwise, .. } => {
            otherwise.is_empty() && then.last().is_some_and(|last| last.kind == StatementKind::Break)
        }
        _ => false,
    }
}

fn reads(statement: &Statement) -> bool {
    holds(statement, |kind| matches!(kind, StatementKind::Read { .. } | StatementKind::Grid(_)))
}

fn requires(statement: &Statement) -> bool {
    holds(statement, |kind| matches!(kind, StatementKind::Require { .. }))
}

fn holds(statement: &Statement, is_wanted: fn(&StatementKind) -> bool) -> bool {
    ir::flatten(std::slice::from_ref(statement)).into_iter().any(|inner| is_wanted(&inner.kind))
}
