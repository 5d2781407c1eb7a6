//! Lowering a field or region in one cell.

#![expect(clippy::wildcard_enum_match_arm, reason = "the engine evaluates whatever is not named here")]

use super::compiler::Compiler;
use super::instruction::{Errand, Holder, Instruction, Label, Path, Register, Registers};
use super::loops::MOST_UNROLLED;
use crate::ir::{NodeId, Operator, Reduction, Type};
use crate::number::{Arithmetic, Comparison, INF};
use crate::plan::{Area, Selector};

/// An expression with more operators than this is left to the engine.
const MOST_TERMS: usize = 48;
/// A counted region this shallow cannot hold another count, which would multiply the code.
const DEEPEST_COUNTED: usize = 2;
/// Up to this many cells, going through them is quicker than setting up a pass over the grid.
const SMALL_GRID: i64 = 36;
/// The same, where the pass would have to be compiled again for the numbers of each round.
const SMALL_GRID_FOR_NEW_NUMBERS: i64 = 900;
/// A question that is not answered at once works out its numbers again, so they must be slight.
const DEEPEST_ASKED: usize = 4;

impl Compiler<'_> {
    pub fn locate(&mut self, coordinates: Registers, missing: Label) -> [Register; 2] {
        let cell = [self.register(), self.register()];
        self.emit(Instruction::Locate { cell, coordinates, missing });
        cell
    }

    /// As `locate`, but the slack around a growing grid is missing too.
    pub fn locate_visible(&mut self, coordinates: Registers, missing: Label) -> [Register; 2] {
        if self.plan.is_growing {
            self.emit(Instruction::InWindow { coordinates: coordinates.clone(), missing });
        }
        self.locate(coordinates, missing)
    }

    /// Whether a layer can be worked out in one cell. Without `may_fault`, no other cell may be able to fault.
    fn is_local(&self, layer: NodeId, may_fault: bool) -> bool {
        let mut pending = vec![layer];
        for _ in 0..MOST_TERMS {
            let Some(id) = pending.pop() else { return true };
            let node = &self.plan.graph[id];
            match node.operator {
                Operator::Number(_)
                | Operator::Truth(_)
                | Operator::Variable(_)
                | Operator::Value
                | Operator::Kind(_)
                | Operator::Cells => {}
                Operator::Coordinate { axis } if self.plan.literal(axis).is_some() && !self.plan.is_growing => {}
                _ if !node.value_type.is_cellwise() && may_fault => {}
                Operator::Arithmetic { .. } | Operator::Negate(_) if !may_fault => return false,
                Operator::Spread(operand) => pending.push(operand),
                ref operator if operator.is_pointwise() => pending.extend(operator.operands()),
                Operator::Neighbors { operand, .. } if self.counted_offsets(id).is_some() => pending.push(operand),
                _ if may_fault && self.is_hoisted(id) => {}
                _ => return false,
            }
        }
        false
    }

    /// For a count of neighbours that changes and is small enough to spell out, where it looks.
    fn counted_offsets(&self, id: NodeId) -> Option<Vec<Vec<i64>>> {
        let plan = self.plan;
        let Operator::Neighbors { operand, links } = plan.graph[id].operator else { return None };
        let is_simple =
            plan.graph[operand].value_type == Type::Region && plan.usage[operand.index()].depth <= DEEPEST_COUNTED;
        if !is_simple
            || !plan.are_plain(links)
            || plan.is_growing
            || self.is_hoisted(id)
            || !self.is_local(operand, false)
        {
            return None;
        }
        self.written_points(plan.graph.clauses(links).offsets)
            .filter(|offsets| offsets.len() <= MOST_UNROLLED && offsets.iter().flatten().all(|by| by.abs() < 1 << 32))
    }

    fn count_neighbors(&mut self, operand: NodeId, offsets: &[Vec<i64>]) -> Register {
        let (cell, fallback) = self.cell.expect("a layer is lowered only in a cell");
        let centre = self.point_of(cell);
        let count = self.counter(0);
        for offset in offsets {
            let moved = self.registers(centre.len());
            for ((&to, &from), &by) in moved.iter().zip(&centre).zip(offset) {
                let by = self.constant(by);
                self.emit(Instruction::Advance { to, from, by });
            }
            let skip = self.label();
            let there = self.locate(moved, if self.plan.has_outside() { fallback } else { skip });
            let by = self.within_cell(there, fallback, |compiler| compiler.number(operand));
            self.emit(Instruction::Advance { to: count, from: count, by });
            self.place(skip);
        }
        count
    }

    /// A layer that is not a pointwise operator, in the cell being worked on.
    pub fn term(&mut self, id: NodeId) -> Register {
        let (cell, _) = self.cell.expect("a layer is lowered only in a cell");
        match self.plan.graph[id].operator {
            Operator::Value => self.read(Holder::Grid),
            Operator::Variable(variable) => self.read(Holder::Variable(variable)),
            Operator::Cells => self.constant(1),
            Operator::Spread(plain) => self.number(plain),
            Operator::Kind(kind) => {
                let value = self.read(Holder::Grid);
                self.in_kind(value, kind)
            }
            Operator::Neighbors { operand, .. } if let Some(offsets) = self.counted_offsets(id) => {
                self.count_neighbors(operand, &offsets)
            }
            Operator::Coordinate { axis } if let Some(axis) = self.plan.literal(axis) => {
                self.point_of(cell)[axis as usize]
            }
            _ => {
                let holder = self.held(id);
                self.read(holder)
            }
        }
    }

    fn in_kind(&mut self, value: Register, kind: usize) -> Register {
        let to = self.register();
        self.emit(Instruction::InKind { to, value, kind });
        to
    }

    /// Where a stored layer's outside value is found for a point that is off the grid. The rest goes to `missing`.
    fn beyond_edge(
        &mut self,
        layer: NodeId,
        coordinates: &[Register],
        to: Register,
        [missing, done]: [Label; 2],
    ) -> Label {
        let operator = &self.plan.graph[layer].operator;
        let holder = match *operator {
            Operator::Value | Operator::Kind(_) if self.plan.has_outside() => Holder::Grid,
            Operator::Variable(variable) if self.plan.has_outside() => Holder::Variable(variable),
            _ => return missing,
        };
        self.coldly(|compiler| {
            coordinates.iter().for_each(|&coordinate| compiler.branch_on(coordinate, Comparison::Equal, INF, missing));
            let mut value = compiler.register();
            compiler.emit(Instruction::ReadOutside { to: value, holder, missing });
            if let Operator::Kind(kind) = *operator {
                value = compiler.in_kind(value, kind);
            }
            compiler.copy(&[to], &[value]);
            compiler.jump(done);
        })
    }

    fn read(&mut self, layer: impl Into<Path>) -> Register {
        let (cell, missing) = self.cell.expect("a layer is lowered only in a cell");
        let to = self.register();
        self.emit(Instruction::ReadCell { to, layer: layer.into(), cell, missing });
        to
    }

    pub fn point_of(&mut self, cell: [Register; 2]) -> Registers {
        let to = self.registers(self.plan.legend.as_ref().map_or(0, |legend| legend.dimensions));
        self.emit(Instruction::PointOf { to: to.clone(), cell });
        to
    }

    fn within_cell<T>(&mut self, cell: [Register; 2], fallback: Label, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.cell.replace((cell, fallback));
        let result = self.sometimes(lower);
        self.cell = outer;
        result
    }

    /// `X[...]`, which needs all of `X` to be free of faults.
    pub fn at_cell(&mut self, id: NodeId, layer: NodeId, index: NodeId) -> Register {
        let graph = &self.plan.graph;
        let is_on_grid = matches!(&graph[index].operator, Operator::At(coordinates) if self.are_on_grid(coordinates));
        if let (Operator::At(coordinates), true) = (&graph[index].operator, is_on_grid)
            && let Operator::Value | Operator::Kind(_) = graph[layer].operator
        {
            let value = self.grid_value(index, |compiler| {
                let cell = compiler.numbers(coordinates);
                let never = compiler.coldly(|compiler| compiler.emit(Instruction::Finish));
                compiler.within_cell([cell[0], cell[1]], never, |compiler| compiler.read(Holder::Grid))
            });
            return if let Operator::Kind(kind) = graph[layer].operator { self.in_kind(value, kind) } else { value };
        }
        let is_local = self.is_local(layer, false);
        let index = &self.plan.graph[index].operator;
        // Cutting away the slack would move the cell once it has been found.
        let is_held = self.is_hoisted(layer) && !self.plan.usage[layer.index()].sees_slack;
        let is_item = matches!(self.plan.graph[layer].operator, Operator::Item { list, .. } if matches!(self.plan.graph[list].operator, Operator::Variable(_)));
        if !(is_local || is_held || is_item && !self.plan.is_growing)
            || !matches!(index, Operator::At(_) | Operator::Variable(_))
        {
            return self.by_engine(id)[0];
        }
        let coordinates =
            if let Operator::At(coordinates) = index { self.numbers(coordinates) } else { Registers::new() };
        let to = self.with_fallback(id, 1, |compiler, to, missing| {
            let done = compiler.label();
            let cell = if let &Operator::Variable(variable) = index {
                let cell = [compiler.register(), compiler.register()];
                compiler.emit(Instruction::OnlyCell { cell, holder: Holder::Variable(variable), missing });
                cell
            } else if is_on_grid {
                [coordinates[0], coordinates[1]]
            } else {
                let beyond = compiler.beyond_edge(layer, &coordinates, to[0], [missing, done]);
                compiler.locate(coordinates, beyond)
            };
            let value = compiler.within_cell(cell, missing, |compiler| {
                if is_local {
                    return compiler.number(layer);
                }
                let path = if is_held { compiler.held(layer).into() } else { compiler.path(layer) };
                compiler.read(path)
            });
            compiler.copy(to, &[value]);
            compiler.place(done);
        });
        to[0]
    }

    pub fn in_cell(&mut self, id: NodeId, layer: NodeId, coordinates: &[NodeId]) -> Register {
        if !self.is_local(layer, true) {
            return self.by_engine(id)[0];
        }
        let coordinates = self.numbers(coordinates);
        let to = self.with_fallback(id, 1, |compiler, to, missing| {
            let cell = compiler.locate_visible(coordinates, missing);
            let value = compiler.within_cell(cell, missing, |compiler| compiler.number(layer));
            compiler.copy(to, &[value]);
        });
        to[0]
    }

    /// The count of a stored region, or a total whose cells are picked by a few numbers that are cheap to work out.
    pub fn asked(&mut self, id: NodeId) -> Option<Registers> {
        let plan = self.plan;
        let question = plan.patterns.questions.get(&id)?;
        let nodes = match &question.selector {
            Some(selector) if question.may_be_quick() => selector.numbers(),
            None if question.counted_region().is_some_and(|region| plan.is_stored_region(region)) => Vec::new(),
            _ => return None,
        };
        // A guard may hide the fault of a number that comes after another condition.
        let is_safe = |&node: &NodeId| {
            plan.usage[node.index()].depth <= DEEPEST_ASKED
                && (question.conditions.is_empty()
                    && matches!(question.selector, Some(Selector::Area(Area::Box { .. })))
                    || plan.is_plain_number(node))
        };
        if self.is_profiled || plan.is_growing || self.is_hoisted(id) || !nodes.iter().all(is_safe) {
            return None;
        }
        let numbers = self.numbers(&nodes);
        Some(self.with_fallback(id, 1, |compiler, to, unanswered| {
            let given = compiler.given_for(question.parts());
            let errand = Errand::Ask { question: id, numbers, given, to: to[0], unanswered };
            compiler.emit(Instruction::Errand(Box::new(errand)));
        }))
    }

    /// A total over a region that changes, or its `point`: cell by cell if the grid turns out to be small.
    pub fn over_small_grid(&mut self, id: NodeId) -> Registers {
        let node = &self.plan.graph[id];
        let (region, reduction, field) = match node.operator {
            Operator::ReduceCells { reduction, operand, within: None } => (operand, Some(reduction), None),
            Operator::ReduceCells {
                reduction: reduction @ (Reduction::Sum | Reduction::Min | Reduction::Max),
                operand,
                within: Some(within),
            } => (within, Some(reduction), Some(operand)),
            Operator::PointOf(region) => (region, None, None),
            _ => return self.by_engine(id),
        };
        let is_computed = |layer: NodeId| self.plan.graph[layer].operator.is_pointwise();
        let layers = || [region].into_iter().chain(field);
        if self.plan.is_growing
            || self.is_hoisted(id)
            || self.plan.graph[region].value_type != Type::Region
            || !layers().any(is_computed)
            || !layers().all(|layer| self.is_local(layer, true))
        {
            return self.by_engine(id);
        }
        // A region in a variable may be a short list of cells, which the engine goes through without the rest.
        let mut variables = self.plan.usage[region.index()].reads.iter().filter_map(|slot| slot.variable());
        let may_be_sparse = variables.any(|variable| self.plan.variables[variable.index()].value_type == Type::Region);
        let is_pass_cheap = may_be_sparse || self.given_for([id]).is_empty();
        let most = if is_pass_cheap { SMALL_GRID } else { SMALL_GRID_FOR_NEW_NUMBERS };
        self.with_fallback(id, node.value_type.width().unwrap_or(1), |compiler, to, fallback| {
            let extent = [compiler.register(), compiler.register()];
            compiler.emit(Instruction::Extent { to: extent });
            let cells = compiler.arithmetic(Arithmetic::Multiply, extent[0], extent[1]);
            compiler.branch_on(cells, Comparison::Greater, most, fallback);
            compiler.branch_on(cells, Comparison::Equal, 0, fallback);
            let count = compiler.counter(0);
            let total = compiler.counter(match reduction {
                Some(Reduction::Min) => INF,
                Some(Reduction::Max) => i64::MIN,
                _ => 0,
            });
            let found = [compiler.register(), compiler.register()];
            let cell = [compiler.counter(0), compiler.register()];
            let [next_row, next_cell, passed] = [(); 3].map(|()| compiler.label());
            compiler.place(next_row);
            compiler.set(cell[1], 0);
            compiler.place(next_cell);
            compiler.within_cell(cell, fallback, |compiler| compiler.jump_if(region, false, passed));
            if let Some(field) = field {
                let right = compiler.within_cell(cell, fallback, |compiler| compiler.number(field));
                let operator = if reduction == Some(Reduction::Min) { Arithmetic::Min } else { Arithmetic::Max };
                compiler.emit(match reduction {
                    Some(Reduction::Sum) => Instruction::TryAdd { to: total, left: total, right, overflow: fallback },
                    _ => Instruction::Arithmetic { operator, to: total, left: total, right },
                });
            }
            compiler.advance(count, 1);
            compiler.copy(&found, &cell);
            compiler.place(passed);
            compiler.advance(cell[1], 1);
            compiler.branch(cell[1], Comparison::Less, extent[1], next_cell);
            compiler.advance(cell[0], 1);
            compiler.branch(cell[0], Comparison::Less, extent[0], next_row);
            match reduction {
                None => {
                    compiler.branch_on(count, Comparison::NotEqual, 1, fallback);
                    let point = compiler.point_of(found);
                    compiler.copy(to, &point);
                }
                Some(Reduction::Count) => compiler.copy(to, &[count]),
                Some(_) if field.is_some() => {
                    compiler.branch_on(count, Comparison::Equal, 0, fallback);
                    compiler.copy(to, &[total]);
                }
                Some(reduction) => {
                    let least = if reduction == Reduction::All { cells } else { compiler.constant(1) };
                    let done = compiler.label();
                    compiler.set(to[0], 0);
                    compiler.branch(count, Comparison::Less, least, done);
                    compiler.set(to[0], 1);
                    compiler.place(done);
                }
            }
        })
    }
}
