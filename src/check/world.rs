//! The `grid` statement and the declarations that shape its world.

use super::checker::{Checker, Value};
use super::names::Meaning;
use super::neighborhoods::Offsets;
use crate::diagnostics::{Role, WorldProblem};
use crate::grid::{self, Format, Legend};
use crate::ir::{self, Builtin, Form, GridStatement, Item, NodeId, Operator, Outside, Size, Type};
use crate::limits::{MAX_DIMENSIONS, MAX_LEGEND_SIZE};
use crate::number::INF;
use crate::span::Span;
use crate::syntax::tree::{
    Axis, Block, Expression, ExpressionKind, Grid, Name, Neighborhood, Statement, StatementKind,
};

#[derive(Clone, Copy)]
pub enum World {
    Absent,
    /// There may be a grid, of which nothing is known.
    Assumed,
    Live(LiveGrid),
}

#[derive(Clone, Copy)]
pub struct LiveGrid {
    pub span: Span,
    pub dimensions: usize,
    /// The default, unless its declaration is wrong.
    pub neighborhood: Option<Offsets>,
    /// How many enclosures are around the `grid` statement.
    pub enclosures: usize,
    pub has_outside: bool,
    /// Its `outside ... growing`.
    pub growing: Option<Span>,
    pub block_end: usize,
    /// Whether the `grid` statement is over, so that declared offsets have been stored.
    is_shaped: bool,
}

/// The first word of a declaration that belongs to a `grid` statement.
pub fn shape_word(statement: &Statement<'_>) -> Option<&'static str> {
    match statement.kind {
        StatementKind::Neighbors { .. } => Some("neighbors"),
        StatementKind::Outside { .. } => Some("outside"),
        StatementKind::Wrap(_) => Some("wrap"),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub fn enter(&mut self, world: World) {
        self.world = world;
        self.expansions.clear();
    }

    /// The grid, for something that needs one.
    pub fn live(&mut self, span: Span) -> Option<LiveGrid> {
        match self.world {
            World::Live(grid) => Some(grid),
            World::Absent if !std::mem::replace(&mut self.missing_grid_reported, true) => {
                self.fail(span, WorldProblem::NoGrid(first_grid(self.root)))
            }
            _ => None,
        }
    }

    pub fn dimensions(&mut self, span: Span) -> Option<usize> {
        self.live(span).map(|grid| grid.dimensions)
    }

    pub fn is_shaped(&self) -> bool {
        matches!(self.world, World::Live(LiveGrid { is_shaped: true, .. }))
    }

    pub fn kind_of(&self, value: Value) -> Option<&grid::Kind> {
        let &Operator::Kind(kind) = self.operator_of(value) else { return None };
        self.program.legend.as_ref()?.kinds.get(kind)
    }

    /// Whether two kinds share a value, if both are kinds.
    pub fn kinds_overlap(&mut self, first: Value, second: Value) -> Option<bool> {
        let (&Operator::Kind(first), &Operator::Kind(second)) = (self.operator_of(first), self.operator_of(second))
        else {
            return None;
        };
        let kinds = &self.program.legend.as_ref()?.kinds;
        Some(*self.overlaps.entry((first, second)).or_insert_with(|| kinds[first].overlaps(&kinds[second])))
    }

    /// A value for a cell, where a kind that stands alone is its first value.
    pub fn cell_value(&mut self, expression: &'a Expression<'a>) -> Option<Value> {
        let value = self.expression(expression)?;
        Some(self.kind_of(value).map(grid::Kind::first_value).map_or(value, |first| self.number(first, value.span)))
    }

    pub fn refuse_outside_legend(&mut self, value: Value) {
        if let (Some(number), Some(legend), World::Live(grid)) = (self.literal(value), &self.program.legend, self.world)
            && number != INF
            && !legend.allows(number)
        {
            self.problems.report(value.span, WorldProblem::OutsideLegend { grid: grid.span, format: legend.format });
        }
    }

    pub fn grid(
        &mut self,
        grid: &'a Grid<'a>,
        span: Span,
        shape: &'a [Statement<'a>],
        lowered: &mut Vec<ir::Statement>,
    ) {
        self.require_lasting_shape("grid", span);
        let sizes = self.sizes(grid);
        let mut live = LiveGrid {
            span,
            dimensions: grid.sizes.len(),
            neighborhood: Some(Offsets::Builtin(Builtin::Orthogonal)),
            enclosures: self.enclosures.len(),
            has_outside: false,
            growing: None,
            block_end: self.block_end,
            is_shaped: false,
        };
        if let Some((value, _)) = grid.kinds.iter().flat_map(|kind| &kind.values).nth(MAX_LEGEND_SIZE) {
            return self.problems.give_up(value.span, WorldProblem::LegendTooLarge);
        }
        let first = first_grid(self.root).filter(|&first| first != span);
        if let Some(first) = first {
            self.problems.report(span, WorldProblem::SecondGrid { first });
        }
        if first.is_some() || live.dimensions > MAX_DIMENSIONS {
            self.enter(World::Assumed);
            return grid.kinds.iter().for_each(|kind| self.declare_unknown(kind.name, span.start));
        }
        self.program.legend = Some(self.legend(grid));
        if let Some((form, span)) = grid.form {
            self.refuse_unfit_form(form, span);
        }
        let filled = grid.filled.as_ref().and_then(|filled| self.filled(filled));
        if let Some(filled) = filled {
            self.world = World::Live(live);
            self.refuse_outside_legend(filled);
        }

        self.enter(World::Live(live));
        let (mut outside, mut wrap, mut offsets) = (None, Vec::new(), Vec::new());
        let mut default = None;
        for statement in shape {
            if let StatementKind::Neighbors { name, neighborhood } = &statement.kind {
                let declared = self.declare_neighborhood(*name, neighborhood, statement.span, &mut offsets);
                if name.is_none() {
                    self.refuse_second(&mut default, "neighbors", statement.span);
                    live.neighborhood = declared;
                    self.enter(World::Live(live));
                }
            }
        }
        let mut outside_span = None;
        for statement in shape {
            match &statement.kind {
                StatementKind::Outside { value, padding, is_growing } => {
                    live.has_outside = true;
                    live.growing = is_growing.then_some(statement.span);
                    self.refuse_second(&mut outside_span, "outside", statement.span);
                    let growing = live.neighborhood.filter(|_| *is_growing);
                    outside = self.outside(value, padding.as_ref(), growing);
                }
                StatementKind::Wrap(axes) => wrap.extend(self.axes(axes, statement.span).unwrap_or_default()),
                _ => {}
            }
        }
        self.enter(World::Live(LiveGrid { is_shaped: true, ..live }));
        let statement = GridStatement {
            sizes,
            filled: filled.map(|filled| filled.node),
            form: grid.form.map(|(form, _)| form),
            until_blank: grid.until_blank.is_some(),
            outside,
            wrap,
        };
        lowered.push(ir::Statement { kind: ir::StatementKind::Grid(Box::new(statement)), span });
        lowered.append(&mut offsets);
    }

    fn refuse_unfit_form(&mut self, form: Form, span: Span) {
        let Some(legend) = &self.program.legend else { return };
        if matches!(form, Form::Rle | Form::Cells | Form::Image) && legend.dimensions != 2 {
            self.problems.report(span, WorldProblem::FormNeedsTwoAxes { dimensions: legend.dimensions });
        } else if matches!(form, Form::Image | Form::Npy) && legend.format == Format::Chars {
            self.problems.report(span, WorldProblem::FormNeedsNumbers);
        }
    }

    fn refuse_second(&mut self, first: &mut Option<Span>, word: &str, span: Span) {
        if let Some(first) = first.replace(span) {
            self.problems.report(span, WorldProblem::RepeatedShape { word, first });
        }
    }

    fn sizes(&mut self, grid: &'a Grid<'a>) -> Vec<Size> {
        if let Some((_, span)) = grid.sizes.get(MAX_DIMENSIONS) {
            self.problems.report(*span, WorldProblem::TooManyDimensions(grid.sizes.len()));
        }
        match grid.sizes.iter().enumerate().find(|(_, (size, _))| size.is_none()) {
            Some((_, &(_, span))) if grid.filled.is_some() => {
                self.problems.report(span, WorldProblem::FilledUnknownSize)
            }
            Some((axis, &(_, span))) if axis + 3 < grid.sizes.len() => {
                self.problems.report(span, WorldProblem::MisplacedUnknownSize)
            }
            _ => {}
        }
        let rows = grid.sizes.iter().rev().nth(1);
        if let Some(span) = grid.until_blank.filter(|_| rows.is_none_or(|(rows, _)| rows.is_some())) {
            self.problems.report(span, WorldProblem::BlankWithKnownRows);
        }
        let size = |(size, span): &'a (Option<Expression<'a>>, Span)| Size {
            value: size.as_ref().and_then(|size| self.root_as(size, Type::Number, "a grid's size")),
            span: *span,
        };
        grid.sizes.iter().map(size).collect()
    }

    fn legend(&mut self, grid: &'a Grid<'a>) -> Legend {
        let mut values = grid.kinds.iter().flat_map(|kind| &kind.values).flat_map(|&(first, last)| [first, last]);
        let implied = values
            .clone()
            .next()
            .map(|first| (if first.is_character { Format::Chars } else { Format::Numbers }, first.span));
        let (format, chosen) = grid.format.or(implied).unwrap_or((Format::Numbers, Span::default()));
        if let Some(wrong) = values.find(|value| value.is_character != (format == Format::Chars)) {
            self.problems.report(wrong.span, WorldProblem::WrongFormat { format, chosen });
        }
        let mut kinds = Vec::with_capacity(grid.kinds.len());
        let scope = self.rest_of_block(grid.kinds.last().map_or(0, |last| last.name.span.end));
        for kind in &grid.kinds {
            for (first, last) in kind.values.iter().filter(|(first, last)| first.number > last.number) {
                self.problems.report(first.span.to(last.span), WorldProblem::EmptyRange);
            }
            self.declare(kind.name, Role::Kind, scope, Meaning::Kind(kinds.len()));
            let values = kind.values.iter().map(|(first, last)| first.number..=last.number).collect();
            kinds.push(grid::Kind { name: kind.name.text.to_owned(), values });
        }
        Legend { dimensions: grid.sizes.len(), format, closed: grid.format.is_none() && !kinds.is_empty(), kinds }
    }

    /// The grid is not there yet, so of all that speaks of it only a kind standing alone has a meaning.
    fn filled(&mut self, expression: &'a Expression<'a>) -> Option<Value> {
        let is_name = matches!(*expression.kind, ExpressionKind::Name(name)
            if self.program.legend.iter().flat_map(|legend| &legend.kinds).any(|kind| kind.name == name.text));
        self.world = if is_name { World::Assumed } else { World::Absent };
        let value = self.cell_value(expression)?;
        if value.value_type == Type::List(Item::NUMBER) { Some(value) } else { self.fit(value, Type::Number, "filled") }
    }

    fn outside(
        &mut self,
        value: &'a Expression<'a>,
        padding: Option<&'a Expression<'a>>,
        growing: Option<Offsets>,
    ) -> Option<Outside> {
        let padding = padding.and_then(|padding| self.root_as(padding, Type::Number, "padded"));
        let value = self.cell_value(value).and_then(|value| self.fit(value, Type::Number, "outside"))?;
        let neighborhood = growing.and_then(|offsets| self.offsets(offsets, value.span)).map(|offsets| offsets.node);
        Some(Outside { value: value.node, padding, is_growing: growing.is_some(), neighborhood })
    }

    /// The numbers of the axes named, or of all if none is.
    pub fn axes(&mut self, axes: &'a [Axis<'a>], span: Span) -> Option<Vec<NodeId>> {
        if axes.is_empty() {
            return Some((0..self.dimensions(span)?).map(|axis| self.number(axis as i64, span).node).collect());
        }
        self.each(axes, |checker, axis| {
            let axis = match axis {
                Axis::Named(name) => checker.named_axis(name.text, name.span),
                Axis::Numbered(axis) => checker.expression(axis).and_then(|axis| checker.numbered_axis(axis, span)),
            };
            Some(axis?.node)
        })
    }

    pub fn declare_neighborhood(
        &mut self,
        name: Option<Name<'a>>,
        neighborhood: &'a Neighborhood<'a>,
        span: Span,
        lowered: &mut Vec<ir::Statement>,
    ) -> Option<Offsets> {
        let mut offsets = self.neighborhood(neighborhood);
        let graph = &self.program.graph;
        if let Some(Offsets::Listed(list, stored @ None)) = &mut offsets
            && !is_written_out(graph, list.node)
        {
            let variable =
                self.new_variable(name.map_or("neighbors", |name| name.text).to_owned(), list.value_type, span);
            lowered.push(ir::Statement { kind: ir::StatementKind::Let { variable, value: list.node }, span });
            *stored = Some(variable);
        }
        if let Some(name) = name {
            self.declare(
                name,
                Role::Neighborhood,
                self.rest_of_block(span.end),
                offsets.map_or(Meaning::Unknown, Meaning::Neighborhood),
            );
        }
        offsets
    }
}

/// Whether it is a number, or a point or a list made of nothing but those.
fn is_written_out(graph: &ir::Graph, node: NodeId) -> bool {
    match &graph[node].operator {
        Operator::List(parts) | Operator::Point(parts) => parts.iter().all(|&part| is_written_out(graph, part)),
        operator => matches!(operator, Operator::Number(_)),
    }
}

fn first_grid(block: &Block<'_>) -> Option<Span> {
    block.statements.iter().find_map(|statement| match statement.kind {
        StatementKind::Grid(_) => Some(statement.span),
        _ => statement.blocks().into_iter().find_map(first_grid),
    })
}
