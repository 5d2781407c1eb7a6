//! Makes a survey by looking at a program, without running it.

use super::survey::{Role, Sentinel, Site, Sources, Survey, parts};
use super::wording::{Wording, survey_wordings};
use crate::ir::{GridStatement, NodeId, Operator, Program, Records, Schedule, Statement, StatementKind, Unit};
use crate::number::INF;

pub fn survey(program: &Program) -> Survey {
    let survey = Survey { is_pinned: !uses_additions(program), ..Survey::default() };
    let mut surveyor = Surveyor { program, survey, before_grid: None, changed: false };
    for node in &program.graph.nodes {
        if let Operator::Each { variable, items, .. } = node.operator {
            surveyor.survey.origins.insert(variable, items);
        }
    }
    surveyor.block(&program.body, &Context::default());
    for node in &program.graph.nodes {
        if let Operator::Explore(exploration) = &node.operator {
            surveyor.block(&exploration.start, &Context::default());
            surveyor.block(&exploration.body, &Context::default());
            // A state starts as what it is declared to be, and does not stay so.
            for variable in &exploration.state {
                surveyor.survey.definitions.remove(variable);
            }
        }
    }
    // Any coordinate will do on a grid that grows.
    if surveyor.survey.grid.as_ref().is_none_or(|grid| grid.outside.is_none_or(|outside| !outside.is_growing)) {
        surveyor.find_coordinates();
    }
    surveyor.find_single_cells();
    let mut survey = surveyor.survey;
    if !survey.is_pinned {
        survey_wordings(program, &mut survey);
    }
    survey
}

/// Whether it has one of the things that came after release 1.0 and that bear on what is generated.
fn uses_additions(program: &Program) -> bool {
    use Operator::*;
    let has_new_operator = program.graph.nodes.iter().any(|node| {
        matches!(
            node.operator,
            Parameter(_)
                | Direction(_)
                | PointOf(_)
                | Points(_)
                | AtPoints(_)
                | Inside(_)
                | Around { .. }
                | Explore(_)
                | Find { .. }
                | FindEach { .. }
                | Lookup { .. }
                | NumbersIn(_)
                | Split { .. }
                | Zip(_)
                | Subsets { .. }
        )
    });
    has_new_operator
        || program.statements().iter().any(|statement| match &statement.kind {
            StatementKind::Read { records, targets, pattern } => {
                *records == Records::UntilBlank
                    || pattern.is_some()
                    || targets.iter().any(|target| target.unit == Unit::Line || target.choices.is_some())
            }
            StatementKind::Grid(grid) => grid.outside.is_some_and(|outside| outside.is_growing),
            StatementKind::Suppose(_) | StatementKind::Solve { .. } => true,
            _ => false,
        })
}

/// Where a block stands.
#[derive(Clone, Default)]
struct Context {
    /// The first site in the nearest loop.
    loop_start: Option<usize>,
    loop_holds_grid: bool,
    counted_by: Vec<usize>,
    /// Whether that loop has no count.
    is_open_ended: bool,
}

pub struct Surveyor<'a> {
    pub(super) program: &'a Program,
    pub(super) survey: Survey,
    /// The sites before the grid, once that has been met.
    before_grid: Option<usize>,
    /// Whether the grid may no longer be as it was read.
    changed: bool,
}

impl Surveyor<'_> {
    fn block(&mut self, statements: &[Statement], context: &Context) {
        statements.iter().for_each(|statement| self.statement(&statement.kind, context));
    }

    fn statement(&mut self, statement: &StatementKind, context: &Context) {
        match statement {
            StatementKind::Read { targets, records, .. } => {
                let counted_by = match *records {
                    Records::One => context.counted_by.clone(),
                    Records::Counted(count) => self.assign(count, Role::Count),
                    Records::UntilBlank => Vec::new(),
                };
                let is_list = *records != Records::One;
                self.survey.has_open_records |= *records == Records::UntilBlank;
                let leader = self.survey.sites.len();
                let has_eof = self.program.graph.nodes.iter().any(|node| node.operator == Operator::Eof);
                let may_end_loop = context.is_open_ended && context.loop_start == Some(leader) && !is_list && !has_eof;
                self.survey.sites.extend(targets.iter().zip(leader..).map(|(target, index)| Site {
                    index,
                    name: self.program.variables[target.variable.index()].name.clone(),
                    span: target.span,
                    variable: target.variable,
                    is_list,
                    may_hold_blanks: matches!(target.unit, Unit::Line | Unit::Text),
                    wording: Wording::default(),
                    is_word: target.unit != Unit::Number,
                    loop_start: context.loop_start,
                    role: Role::Plain,
                    leader,
                    counted_by: counted_by.clone(),
                    conditions: Vec::new(),
                    sentinel: may_end_loop.then_some(Sentinel::Unknown),
                    starts_case: context.loop_holds_grid,
                }));
            }
            StatementKind::Grid(grid) => self.grid(grid, context),
            StatementKind::Require { condition, .. } => self.require(*condition),
            StatementKind::Let { variable, value } => {
                self.survey.origins.insert(*variable, *value);
                self.survey.definitions.insert(*variable, *value);
            }
            StatementKind::Assign { variable, .. } | StatementKind::SetItem { variable, .. } => {
                self.survey.definitions.remove(variable);
                self.survey.assigned.insert(*variable);
            }
            StatementKind::If { condition, then, otherwise } => {
                for (branch, truth) in [(then, true), (otherwise, false)] {
                    if branch.iter().any(|statement| matches!(statement.kind, StatementKind::Break)) {
                        self.sentinel(*condition, truth, context);
                    }
                }
                self.block(then, context);
                self.block(otherwise, context);
            }
            StatementKind::For { variable, items, body } => {
                self.survey.origins.insert(*variable, *items);
                let last = self.program.graph[*items]
                    .operator
                    .operands()
                    .last()
                    .map(|&last| &self.program.graph[last].operator);
                self.enter_loop(Some(*items).filter(|_| last != Some(&Operator::Number(INF))), body);
            }
            StatementKind::Loop(repeat) => match repeat.schedule {
                Schedule::Times(count) => self.enter_loop(Some(count), &repeat.body),
                _ => self.enter_loop(None, &repeat.body),
            },
            StatementKind::Step(rules) => {
                self.changed = true;
                rules.iter().for_each(|rule| self.written(rule.value));
            }
            StatementKind::Write(_)
            | StatementKind::Slide { .. }
            | StatementKind::Reshape(_)
            | StatementKind::Poke { .. } => self.changed = true,
            StatementKind::Suppose(body) => {
                let changed = self.changed;
                self.block(body, context);
                self.changed = changed;
            }
            StatementKind::Solve { variable, value } => _ = self.survey.origins.insert(*variable, *value),
            StatementKind::Print(_) | StatementKind::Break | StatementKind::Continue | StatementKind::Go { .. } => {}
        }
    }

    fn enter_loop(&mut self, count: Option<NodeId>, body: &[Statement]) {
        let loop_holds_grid = contains(body, &|kind| matches!(kind, StatementKind::Grid(_)));
        let reads = loop_holds_grid || contains(body, &|kind| matches!(kind, StatementKind::Read { .. }));
        let role = if loop_holds_grid { Role::Cases } else { Role::Count };
        let counted_by = count.filter(|_| reads).map_or(Vec::new(), |count| self.assign(count, role));
        self.block(
            body,
            &Context {
                loop_start: Some(self.survey.sites.len()),
                loop_holds_grid,
                counted_by,
                is_open_ended: count.is_none(),
            },
        );
    }

    fn grid(&mut self, grid: &GridStatement, context: &Context) {
        for (axis, size) in grid.sizes.iter().enumerate() {
            for site in size.value.map_or(Vec::new(), |size| self.sources(size).sites) {
                let site = &mut self.survey.sites[site];
                let others = if let Role::Size { axes } = site.role { axes } else { 0 };
                if !site.is_list {
                    site.role = Role::Size { axes: others | 1 << axis };
                }
            }
        }
        grid.filled.into_iter().for_each(|value| self.written(value));
        self.before_grid = Some(self.survey.sites.len());
        self.survey.has_cases = context.loop_start.is_some();
        self.survey.grid_counted_by = context.counted_by.clone();
        self.survey.grid = Some(grid.clone());
    }

    fn require(&mut self, condition: NodeId) {
        for part in parts(self.program, condition) {
            let Sources { sites, sees_cells, .. } = self.sources(part);
            let last = sites.last().copied();
            match last {
                _ if sees_cells && self.changed => {}
                _ if sees_cells && last.is_none_or(|last| Some(last) < self.before_grid) => {
                    self.survey.grid_conditions.push(part)
                }
                Some(last) => self.survey.sites[last].conditions.push(part),
                None => {}
            }
        }
    }

    fn sentinel(&mut self, condition: NodeId, truth: bool, context: &Context) {
        let Sources { sites, sees_cells, .. } = self.sources(condition);
        let Some(&last) = sites.last().filter(|_| !sees_cells) else { return };
        let leader = self.survey.sites[last].leader;
        if context.loop_start.is_some_and(|start| start <= leader)
            && context.is_open_ended
            && let sentinel @ (None | Some(Sentinel::Unknown)) = &mut self.survey.sites[leader].sentinel
        {
            *sentinel = Some(Sentinel::When(condition, truth));
        }
    }

    fn written(&mut self, value: NodeId) {
        if let Some((site, 0)) = self.survey.number_source(self.program, value, None) {
            self.raise(site, Role::Cell);
        }
    }

    pub(super) fn raise(&mut self, site: usize, role: Role) {
        let site = &mut self.survey.sites[site];
        site.role = site.role.max(role);
    }

    /// Gives the role to the sites that a node depends on, and lists them.
    pub(super) fn assign(&mut self, node: NodeId, role: Role) -> Vec<usize> {
        let sites = self.sources(node).sites;
        sites.iter().for_each(|&site| self.raise(site, role));
        sites
    }

    pub(super) fn sources(&self, root: NodeId) -> Sources {
        self.survey.sources(self.program, root)
    }
}

fn contains(statements: &[Statement], wanted: &impl Fn(&StatementKind) -> bool) -> bool {
    crate::ir::flatten(statements).iter().any(|statement| wanted(&statement.kind))
}
