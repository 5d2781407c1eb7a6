//! Programs that would be right in another language, or look right, and silently mean something else here.

use rustc_hash::FxHashSet;

use super::Linter;
use crate::diagnostics::{Role, Surprise};
use crate::grid::Format;
use crate::ir::{Finding, LinkClauses, Node, NodeId, Operator, Reduction, Statement, StatementKind, Type, Way};
use crate::number::Arithmetic;
use crate::span::Span;

impl<'l> Linter<'l, '_> {
    pub(super) fn surprises(&mut self, statements: &[&Statement]) {
        let unused = self.symbols.iter().filter(|symbol| {
            symbol.role == Role::LoopVariable && symbol.reads.is_empty() && !symbol.name.starts_with('_')
        });
        let unused: FxHashSet<_> = unused.map(|symbol| symbol.span).collect();
        let holds_characters = self.program.legend.as_ref().is_some_and(|legend| legend.format == Format::Chars)
            && self.keeps_characters(statements);
        let has_hard_edges = statements.iter().all(|statement| match &statement.kind {
            StatementKind::Grid(grid) => grid.wrap.is_empty() && grid.outside.is_none(),
            _ => true,
        });
        for node in &self.program.graph.nodes {
            match node.operator {
                Operator::Each { variable, items, body } => {
                    let name = self.program.variables[variable.index()].span;
                    if unused.contains(&name) && self.repeats_a_question(items, body) {
                        self.problems.report(name, Surprise::UnusedItem);
                    }
                }
                Operator::Range { first, last, is_falling } => self.empty_range(node, first, last, is_falling),
                Operator::Links(clauses) => self.self_comparisons(clauses),
                Operator::Components { links, .. } => self.one_ended_link(links),
                Operator::Arithmetic { operator: Arithmetic::BitXor, left, .. } => {
                    if matches!(self.written_number(left, node), Some(2 | 10)) {
                        self.problems.report(node.span, Surprise::CaretAsPower);
                    }
                }
                Operator::Item { list, index } if self.written_number(index, node).is_some_and(|index| index < 0) => {
                    self.problems.report(node.span, Surprise::NegativeIndex { list: self.node(list).span });
                }
                Operator::At(ref coordinates) if has_hard_edges => {
                    let is_negative = |&part: &NodeId| self.written_number(part, node).is_some_and(|part| part < 0);
                    if coordinates.iter().any(is_negative) {
                        self.problems.report(node.span, Surprise::NegativeCoordinate);
                    }
                }
                Operator::Compare { left, right, .. } => {
                    self.extreme_of_sums(left, right);
                    self.extreme_of_sums(right, left);
                }
                Operator::Finding { finding: Finding::Cost | Finding::Found, exploration } => {
                    let is_aimless = |other: &Node| {
                        other.value_type == self.node(exploration).value_type
                            && matches!(&other.operator, Operator::Explore(search) if search.goal.is_none())
                    };
                    if self.program.graph.nodes.iter().any(is_aimless) {
                        self.problems.report(node.span, Surprise::NoGoal { search: self.node(exploration).span });
                    }
                }
                Operator::Search(way) => {
                    self.ignored_walls(node, way);
                    self.codes_as_amounts(way.cost, holds_characters);
                }
                Operator::ReduceCells { reduction: Reduction::Sum, operand, .. } => {
                    self.codes_as_amounts(operand, holds_characters);
                }
                _ => {}
            }
        }
        self.printed_codes(statements, holds_characters);
        self.control_codes(statements);
        self.reshaped_copies(statements);
        self.assigned_kinds();
    }

    pub(super) fn text(&self, node: &Node) -> &'l str {
        &self.source[node.span.range()]
    }

    /// A number that stands in the whole itself, and does not come through a definition.
    fn written_number(&self, part: NodeId, whole: &Node) -> Option<i64> {
        let part = self.node(part);
        let Operator::Number(number) = part.operator else { return None };
        (whole.span.to(part.span) == whole.span && part.span != whole.span).then_some(number)
    }

    /// Whether a builder goes through cells or parts, and asks about the grid. Over a range it makes copies on purpose.
    fn repeats_a_question(&mut self, items: NodeId, body: NodeId) -> bool {
        let is_over_cells = matches!(self.node(items).value_type.item(), Some(Type::Region | Type::Point(_)));
        let is_nested = |node: &Node| matches!(node.operator, Operator::Each { .. });
        is_over_cells
            && !is_nested(self.node(body))
            && self.reach([body], |_| true).into_iter().any(|part| self.node(part).value_type.is_cellwise())
    }

    fn empty_range(&mut self, range: &Node, first: NodeId, last: NodeId, is_falling: bool) {
        if let (Some(first), Some(last)) = (self.written_number(first, range), self.written_number(last, range))
            && (if is_falling { first < last } else { first > last })
        {
            self.problems.report(range.span, Surprise::EmptyRange { first, last });
        }
    }

    fn self_comparisons(&mut self, clauses: LinkClauses) {
        for part in self.reach([clauses.keep, clauses.past, clauses.toll], |node| node.operator.is_pointwise()) {
            let node = self.node(part);
            if let Operator::Compare { comparison, .. } = node.operator
                && let Some((left, right)) = self.text(node).split_once(comparison.symbol())
                && left.trim() == right.trim()
            {
                self.problems
                    .report(node.span, Surprise::SelfComparison { value: left.trim(), sign: comparison.symbol() });
            }
        }
    }

    /// `components of R where C`, written as if `where` chose cells.
    fn one_ended_link(&mut self, links: NodeId) {
        let Operator::Links(clauses) = self.node(links).operator else { return };
        let is_given = !matches!(self.node(clauses.keep).operator, Operator::Spread(_));
        let parts = self.reach([clauses.keep], |_| true);
        if is_given && self.spend(1) && !parts.iter().any(|&part| self.node(part).operator.needs_link()) {
            let links = self.node(links).span;
            let condition = self.source[links.range()].rfind("where").map(|start| links.start + start);
            let is_reported = self.problems.has_any_in(links);
            if let Some(start) = condition.filter(|_| !is_reported) {
                self.problems.report(Span::new(start, start + "where".len()), Surprise::OneEndedLink);
            }
        }
    }

    /// A search that nothing restricts, in a program that names its walls and never mentions them again.
    fn ignored_walls(&mut self, search: &Node, way: Way) {
        let Operator::Links(clauses) = self.node(way.links).operator else { return };
        let is_plain = |part: NodeId| matches!(self.node(part).operator, Operator::Spread(_) | Operator::Cells);
        if ![way.through, way.cost, clauses.keep, clauses.toll].into_iter().all(is_plain)
            || !self.spend(self.symbols.len())
        {
            return;
        }
        let mut kinds = self.symbols.iter().filter(|symbol| symbol.role == Role::Kind && symbol.reads.is_empty());
        if let Some(wall) = kinds.find(|kind| matches!(kind.name.as_str(), "wall" | "walls" | "obstacle" | "blocked")) {
            self.problems.report(search.span, Surprise::IgnoredWalls { wall: wall.span });
        }
    }

    /// `value < min(neighbors(value))`.
    fn extreme_of_sums(&mut self, cell: NodeId, extreme: NodeId) {
        let extreme = self.node(extreme);
        if let Operator::ReduceCells { reduction: reduction @ (Reduction::Min | Reduction::Max), operand, .. } =
            extreme.operator
            && let Operator::Neighbors { operand: field, .. } = self.node(operand).operator
            && self.node(field).operator == self.node(cell).operator
        {
            let word = if reduction == Reduction::Min { "min" } else { "max" };
            self.problems.report(extreme.span, Surprise::ExtremeOfSums { word, field: self.node(field).span });
        }
    }

    fn codes_as_amounts(&mut self, amount: NodeId, holds_characters: bool) {
        if holds_characters && self.node(amount).operator == Operator::Value {
            self.problems.report(self.node(amount).span, Surprise::CodesAsAmounts);
        }
    }

    /// `holes = wall` outside any loop, with no later use of `holes`.
    fn assigned_kinds(&mut self) {
        for statement in &self.program.body {
            if let StatementKind::Assign { variable, value } = statement.kind
                && matches!(self.node(value).operator, Operator::Kind(_))
                && self.spend(self.symbols.len())
                && let declared = self.program.variables[variable.index()].span
                && let Some(symbol) = self.symbols.iter().find(|symbol| symbol.span == declared)
                && symbol.reads.iter().all(|read| read.start < statement.span.start)
                && !self.symbols.iter().any(|other| {
                    matches!(other.role, Role::Definition | Role::Function) && other.span.start > declared.start
                })
            {
                self.problems
                    .report(statement.span, Surprise::AssignedKind { name: declared, kind: self.node(value).span });
            }
        }
    }
}
