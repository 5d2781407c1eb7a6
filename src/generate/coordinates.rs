//! The part of a survey that is about where on the grid a program looks.

use super::demand::{Demand, Test};
use super::survey::Role;
use super::surveyor::Surveyor;
use crate::ir::{Access, NodeId, Operator, Reduction, StatementKind, Type};

impl Surveyor<'_> {
    pub(super) fn find_single_cells(&mut self) {
        let nodes = &self.program.graph.nodes;
        for node in nodes {
            let (region, most) = match node.operator {
                Operator::AtCell { cell, .. } | Operator::PointOf(cell) => (cell, 1),
                Operator::First(region) => (region, i64::MAX),
                _ => continue,
            };
            let operator = &self.program.graph[region].operator;
            // A program that counts the cells is ready for any number of them.
            let is_counted = nodes.iter().any(|node| match node.operator {
                Operator::ReduceCells { reduction: Reduction::Count | Reduction::Any, operand, within: None } => {
                    self.program.graph[operand].operator == *operator
                }
                _ => false,
            });
            let is_plain = matches!(operator, Operator::Kind(_) | Operator::Compare { .. } | Operator::Or { .. });
            if is_plain && !is_counted && self.sources(region).sees_cells {
                let test = Test::Is { region, truth: true, within: None };
                self.survey.single_cells.push(Demand { test, limits: (1, most) });
            }
        }
    }

    pub(super) fn find_coordinates(&mut self) {
        let Some(dimensions) = self.program.legend.as_ref().map(|legend| legend.dimensions) else { return };
        let is_position = |node: NodeId| self.program.graph[node].value_type == Type::Point(dimensions as u8);
        for node in &self.program.graph.nodes {
            match &node.operator {
                Operator::At(cell) | Operator::Around { coordinates: cell, .. } => self.cell(cell),
                Operator::Box { one, other } => {
                    self.cell(one);
                    self.cell(other);
                }
                &Operator::AtPoints(points) => self.position(points, dimensions),
                // As a goal is.
                &Operator::Compare { left, right, .. } if is_position(left) => {
                    self.position(left, dimensions);
                    self.position(right, dimensions);
                }
                _ => {}
            }
        }
        for statement in self.program.statements() {
            if let StatementKind::SetItem { path, .. } = &statement.kind
                && let Some(Access::Cell(cell)) = path.last()
            {
                self.cell(cell);
            }
        }
    }

    /// A point, or a list of points.
    fn position(&mut self, point: NodeId, dimensions: usize) {
        for axis in 0..dimensions {
            if let Some((site, shift)) = self.survey.number_source(self.program, point, Some(axis)) {
                self.raise(site, Role::Coordinate { axis, origin: shift.saturating_neg() });
            }
        }
    }

    fn cell(&mut self, coordinates: &[NodeId]) {
        for (axis, &operand) in coordinates.iter().enumerate() {
            let source = self.survey.number_source(self.program, operand, None);
            let origin = source.map_or(0, |(_, shift)| shift.saturating_neg());
            self.assign(operand, Role::NearCoordinate { axis, origin });
            if let Some((site, _)) = source {
                self.raise(site, Role::Coordinate { axis, origin });
            }
        }
    }
}
