//! The plan as `gridlang plan` prints it: each operator in the order that it runs, with its line and its algorithm.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::cost::{Cost, Rounds};
use super::forecast::forecast;
use super::strategy::algorithms;
use super::{Plan, is_fused, last_resort, operator_name};
use crate::grid::Encoding;
use crate::ir::{
    Effects, Exploration, Loop, Measure, NodeId, Operator, Schedule, Statement, StatementKind, VariableId, flatten,
};
use crate::kernels::choice::tables;
use crate::lines::Lines;
use crate::span::Span;

const GROWS: &str = "grows: stored with room to spare, which a search, `border` or a `slide` cuts away first";

struct Row {
    depth: usize,
    name: &'static str,
    span: Span,
    title: String,
    details: Vec<String>,
    /// Whether it redoes whole-grid work in each round of the loop around it.
    redoes: bool,
    /// Whether that depends on how far a search gets.
    may_redo: bool,
}

struct Describer<'a> {
    plan: &'a Plan,
    source: &'a str,
    lines: Lines<'a>,
    rows: Vec<Row>,
    listed: FxHashSet<NodeId>,
    /// The loops and list builders around the current place, outermost first.
    rounds: Vec<Rounds>,
}

impl Plan {
    pub fn describe(&self, source: &str) -> String {
        let lines = Lines::new(source);
        let mut describer =
            Describer { plan: self, source, lines, rows: Vec::new(), listed: FxHashSet::default(), rounds: Vec::new() };
        describer.block(&self.body, 0);
        let mut text = String::new();
        for Row { depth, name, span, title, details, .. } in &describer.rows {
            let (line, indent) = (describer.line(*span), "  ".repeat(*depth));
            let _ = writeln!(text, "{line:>4} | {indent}{name:<8} {title}");
            for detail in details {
                let _ = writeln!(text, "     | {indent}         - {detail}");
            }
        }
        text
    }
}

impl Describer<'_> {
    fn line(&self, span: Span) -> usize {
        self.lines.line_of(span.start) + 1
    }

    fn row(&mut self, depth: usize, name: &'static str, span: Span, details: &[&str]) -> usize {
        let details = details.iter().map(|&detail| detail.to_owned()).collect();
        self.rows.push(Row {
            depth,
            name,
            span,
            title: span.excerpt(self.source),
            details,
            redoes: false,
            may_redo: false,
        });
        self.rows.len() - 1
    }

    fn block(&mut self, block: &[Statement], depth: usize) {
        block.iter().for_each(|statement| self.statement(statement, depth));
    }

    fn statement(&mut self, statement: &Statement, depth: usize) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Loop(inner) => {
                let row = self.repetition(inner, span, depth);
                return self.note_compiled(row, statement);
            }
            &StatementKind::Write(next) => {
                let name = if self.plan.is_poke(next, &self.rounds) { "poke" } else { "step" };
                return self.fused(next, Some(name), depth);
            }
            &StatementKind::Assign { variable, value }
                if last_resort(&self.plan.graph, variable, value).is_some()
                    && self.plan.is_poke(value, &self.rounds) =>
            {
                self.fused(value, Some("poke"), depth)
            }
            StatementKind::Read { .. }
            | StatementKind::Grid(_)
            | StatementKind::Require { .. }
            | StatementKind::Let { .. }
            | StatementKind::Assign { .. }
            | StatementKind::SetItem { .. }
            | StatementKind::Print(_)
            | StatementKind::If { .. }
            | StatementKind::For { .. }
            | StatementKind::Break
            | StatementKind::Step(_)
            | StatementKind::Slide { .. }
            | StatementKind::Reshape(_)
            | StatementKind::Continue
            | StatementKind::Suppose(_)
            | StatementKind::Go { .. }
            | StatementKind::Poke { .. } => statement.for_each_node(|id| self.node(id, depth)),
            &StatementKind::Solve { variable, value } => return self.recurrence(variable, value, span, depth),
        }
        let (name, details): (_, &[&str]) = match &statement.kind {
            StatementKind::Read { .. } => ("read", &[]),
            StatementKind::Grid(_) if self.plan.growth.is_some() => ("grid", &[self.storage(), GROWS]),
            StatementKind::Grid(_) => ("grid", &[self.storage()]),
            StatementKind::Require { .. } => ("require", &[]),
            StatementKind::Print(_) => ("print", &[]),
            StatementKind::If { .. } => ("if", &[]),
            StatementKind::For { .. } => ("loop", &[]),
            StatementKind::Break => ("break", &[]),
            StatementKind::Slide { .. } => ("slide", &["one sweep along each line"]),
            StatementKind::Reshape(_) => ("reshape", &["copies the grid and each stored field and region"]),
            StatementKind::Continue => ("continue", &[]),
            StatementKind::Suppose(_) => ("suppose", &["undone at the cost of what it changed"]),
            StatementKind::Go { .. } => ("go", &[]),
            StatementKind::Poke { .. } => ("poke", &["writes the one cell"]),
            &StatementKind::Assign { value, .. } if matches!(self.plan.graph[value].operator, Operator::Append(_)) => {
                ("append", &["costs what it adds"])
            }
            StatementKind::Let { .. } | StatementKind::Assign { .. } | StatementKind::SetItem { .. } => ("set", &[]),
            StatementKind::Loop(_) | StatementKind::Write(_) | StatementKind::Step(_) | StatementKind::Solve { .. } => {
                return;
            }
        };
        let row = self.row(depth, name, span, details);
        self.rows[row].redoes = matches!(name, "slide" | "reshape");
        if let StatementKind::For { variable, items, ref body } = statement.kind {
            self.rounds.push(Rounds::over(self.plan, variable, items, Effects::of(&self.plan.graph, body)));
            self.block(body, depth + 1);
            self.end_loop(row);
            self.note_compiled(row, statement);
        }
        if let StatementKind::Suppose(body) = &statement.kind {
            self.block(body, depth + 1);
        }
        if let StatementKind::If { then, otherwise, .. } = &statement.kind {
            self.block(then, depth + 1);
            if let Some(first) = otherwise.first() {
                let row = self.row(depth, "else", first.span, &[]);
                self.rows[row].title.clear();
                self.block(otherwise, depth + 1);
            }
        }
    }

    fn recurrence(&mut self, variable: VariableId, value: NodeId, span: Span, depth: usize) {
        let parts = self.plan.recurrence_parts(variable, value);
        parts.givens.iter().for_each(|&given| self.node(given, depth));
        let row = self.row(depth, "solve", span, &[]);
        self.rows[row].details = self.plan.solving(&parts);
        self.rows[row].redoes = true;
    }

    fn storage(&self) -> &'static str {
        match &self.plan.encoding {
            Encoding::Coded(palette) => ["1 bit a cell", "2 bits a cell", "3 bits a cell"][palette.planes() - 1],
            Encoding::Region | Encoding::Array => "1 byte a cell, or more if its values need it",
        }
    }

    fn note_compiled(&mut self, row: usize, statement: &Statement) {
        if self.plan.compiles_loop(statement) {
            self.rows[row]
                .details
                .push("compiled: its numbers, points and single cells are kept in registers".to_owned());
        }
    }

    /// Gives the loop's own row.
    fn repetition(&mut self, repetition: &Loop, span: Span, depth: usize) -> usize {
        let plan = &self.plan.loops[&repetition.id];
        if let Schedule::Times(count) = repetition.schedule {
            self.node(count, depth);
        }
        let row = self.row(depth, "loop", span, &[]);
        self.rounds.push(Rounds::of(Effects::of(&self.plan.graph, &repetition.body)));
        if let Schedule::Until(condition) = repetition.schedule {
            self.node(condition, depth + 1);
        }
        self.block(&repetition.body, depth + 1);
        self.end_loop(row);
        let details = &mut self.rows[row].details;
        if let Some(spreading) = plan.spreading {
            details.extend(forecast(self.plan, spreading.links, tables::ERODING));
        }
        match repetition.schedule {
            Schedule::Times(_) if plan.effects.is_silent() => {
                details.push("skips whole cycles once the state repeats".to_owned())
            }
            Schedule::UntilRepeated => {
                details.push("keeps a copy of every round's state, to find the first repeat".to_owned())
            }
            Schedule::Times(_) | Schedule::UntilBreak | Schedule::UntilStable | Schedule::Until(_) => {}
        }
        row
    }

    /// Sums up the rows after a loop's own.
    fn end_loop(&mut self, row: usize) {
        let rounds = self.rounds.pop().expect("each loop starts its rounds");
        let redoing = self.rows[row + 1..].iter().find(|row| row.redoes);
        let summary = match redoing {
            _ if rounds.effects.makes_grid() => "a new grid each round".to_owned(),
            Some(cause) => format!(
                "dense loop: the {} on line {} redoes whole-grid work each round",
                cause.name,
                self.line(cause.span)
            ),
            None if rounds.effects.changes_grid() && !self.rows[row + 1..].iter().any(|row| row.may_redo) => {
                "frontier loop: a round costs what it changes".to_owned()
            }
            None => return,
        };
        self.rows[row].details.push(summary);
    }

    fn node(&mut self, id: NodeId, depth: usize) {
        let (plan, node) = (self.plan, &self.plan.graph[id]);
        if !self.listed.insert(id) {
            return;
        }
        if is_fused(plan, id) {
            return self.fused(id, None, depth);
        }
        if let Operator::Each { variable, items, body } = node.operator {
            return self.builder(id, variable, [items, body], depth);
        }
        if let Operator::Explore(exploration) = &node.operator {
            return self.exploration(id, exploration, depth);
        }
        if let Operator::AtCell { layer, cell } = node.operator
            && is_fused(plan, layer)
            && !is_trivial(&plan.graph[layer].operator)
        {
            plan.fused_parts(layer).operands.iter().chain([&cell]).for_each(|&operand| self.node(operand, depth));
            self.row(depth, "lookup", node.span, &["worked out in that one cell, or in all if any could fault"]);
            return;
        }
        match plan.tabled(id, &self.rounds) {
            Some(question) => question.parts().for_each(|part| self.node(part, depth)),
            None => node.operator.operands().iter().for_each(|&operand| self.node(operand, depth)),
        }
        let Some(name) = operator_name(plan, id) else { return };
        let row = self.row(depth, name, node.span, &[]);
        self.rows[row].details = algorithms(plan, id);
        if let Operator::Search(way) = node.operator
            && way.to.is_some()
        {
            let ending = if way.measure == Measure::Route {
                "stops at the target, then a second BFS picks the way"
            } else if plan.optimized {
                "stops at the target, and stores no distances"
            } else {
                "finds every distance, and then the least in the target"
            };
            self.rows[row].details.push(ending.to_owned());
        }
        self.annotate(row, id);
    }

    fn exploration(&mut self, id: NodeId, exploration: &Exploration, depth: usize) {
        for statement in flatten(&exploration.start) {
            statement.for_each_node(|id| self.node(id, depth));
        }
        let row = self.row(depth, "explore", self.plan.graph[id].span, &[]);
        self.rows[row].details = self.plan.describe_exploration(exploration);
        let mut effects = Effects::of(&self.plan.graph, &exploration.body);
        effects.declare(exploration.state.iter().copied().chain([exploration.cost]));
        self.rounds.push(Rounds::of(effects));
        exploration.goal.inspect(|&goal| self.node(goal, depth + 1));
        self.block(&exploration.body, depth + 1);
        self.rounds.pop();
    }

    fn builder(&mut self, id: NodeId, variable: VariableId, [items, body]: [NodeId; 2], depth: usize) {
        self.node(items, depth);
        let row = self.row(depth, "for each", self.plan.graph[id].span, &[]);
        self.rounds.push(Rounds::over(self.plan, variable, items, Effects::default()));
        self.node(body, depth + 1);
        self.end_loop(row);
    }

    /// One row stands for a whole cell-by-cell expression, after the rows of its other operands.
    fn fused(&mut self, id: NodeId, name: Option<&'static str>, depth: usize) {
        let (plan, node) = (self.plan, &self.plan.graph[id]);
        let parts = plan.fused_parts(id);
        parts.operands.iter().for_each(|&operand| self.node(operand, depth));
        if name.is_none() && (is_trivial(&node.operator) || parts.is_link_clause) {
            return;
        }
        let (usual_name, algorithm) = match parts.has_stencil {
            true if parts.sums_by_axes => ("stencil", "one pass an axis for each sum over `surrounding`"),
            true => ("stencil", "one fused pass; any count of neighbours is bit-sliced"),
            false => ("map", "one fused pass"),
        };
        let row = self.row(depth, name.unwrap_or(usual_name), node.span, &[algorithm]);
        if name == Some("poke") {
            self.rows[row].details = vec!["writes only the cells that its rules name".to_owned()];
        } else {
            self.annotate(row, id);
        }
    }

    fn annotate(&mut self, row: usize, id: NodeId) {
        let (plan, row) = (self.plan, &mut self.rows[row]);
        if let Some(name) = plan.names.get(&id) {
            row.title = format!("{name} = {}", row.title);
        }
        if plan.usage[id.index()].users > 1 && !is_fused(plan, id) {
            row.details.push(format!("shared by {} uses", plan.usage[id.index()].users));
        }
        let Some(cost) = plan.cost(id, &self.rounds) else { return };
        row.redoes = matches!(cost, Cost::WholeGrid(_) | Cost::Unoptimized);
        row.may_redo = matches!(cost, Cost::Reached(_) | Cost::Joined);
        row.details.push(match cost {
            Cost::Hoisted => "hoisted: computed once, since the loop changes nothing that it reads".to_owned(),
            Cost::PerComponent => "per-component: costs the region's own cells, not the grid's".to_owned(),
            Cost::Frontier => {
                "frontier: looks again only near the cells that changed, or everywhere while they are many".to_owned()
            }
            Cost::Growing => {
                "growing: extended each round, and redone only after a round in which it loses cells".to_owned()
            }
            Cost::Tabled => "tabled: after the first few, an answer is looked up, unless the table is refused".to_owned(),
            Cost::Joined => "costs what the region gains, but the whole grid each round that it loses a cell".to_owned(),
            Cost::KeptUp => "kept up to date as cells change, not worked out again".to_owned(),
            Cost::WholeGrid(cause) => {
                format!("whole grid each round, because `{}` may change", cause.excerpt(plan, self.source))
            }
            Cost::Reached(cause) => format!(
                "redone each round, because `{}` may change: costs the cells that it reaches, or the whole grid if they are many",
                cause.excerpt(plan, self.source)
            ),
            Cost::Unoptimized => "whole grid each round, because rewrites are off".to_owned(),
        });
    }
}

/// Whether a cell-by-cell operator is too slight for a row of its own.
fn is_trivial(operator: &Operator) -> bool {
    matches!(
        operator,
        Operator::Kind(_) | Operator::Value | Operator::Cells | Operator::Spread(_) | Operator::Coordinate { .. }
    )
}
