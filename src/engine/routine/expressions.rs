//! Lowering numbers, truths and points.

#![expect(clippy::wildcard_enum_match_arm, reason = "the engine evaluates whatever is not named here")]

use smallvec::smallvec;

use super::compiler::Compiler;
use super::instruction::{Destination, Instruction, Label, Path, Register, Registers, Service};
use crate::ir::{NodeId, Operator, Type};
use crate::number::{Arithmetic, Comparison, INF};

/// A list that is written out with up to this many items is indexed without being made.
const MOST_CHOICES: usize = 8;
/// A list of up to this many items is searched sooner than the engine is called.
const MOST_SCANNED: i64 = 16;

impl Compiler<'_> {
    pub fn number(&mut self, node: NodeId) -> Register {
        self.scalar(node)[0]
    }

    pub fn numbers(&mut self, nodes: &[NodeId]) -> Registers {
        nodes.iter().map(|&node| self.number(node)).collect()
    }

    /// A field or region counts as a number here, in the cell being worked on.
    fn width(&self, node: NodeId) -> usize {
        self.plan.graph[node].value_type.width().unwrap_or(1)
    }

    /// Registers with a node's value. They may be a variable's, so they last only until the next assignment.
    pub fn scalar(&mut self, node: NodeId) -> Registers {
        if let Some(known) = self.recall(node) {
            return known;
        }
        let outer = std::mem::replace(&mut self.site.span, self.plan.graph[node].span);
        let registers = self.lower(node);
        self.site.span = outer;
        if self.plan.usage[node.index()].users > 1 {
            self.remember(node, &registers);
        }
        registers
    }

    pub fn by_engine(&mut self, node: NodeId) -> Registers {
        let to = self.registers(self.width(node));
        self.evaluate(node, Destination::Registers(to.clone()));
        to
    }

    fn lower(&mut self, id: NodeId) -> Registers {
        let graph = &self.plan.graph;
        let node = &graph[id];
        let is_scalar =
            |operand: NodeId| graph[operand].value_type.width().is_some() || graph[operand].value_type.is_cellwise();
        if node.value_type.is_cellwise() && !node.operator.is_pointwise() {
            return smallvec![self.term(id)];
        }
        smallvec![match node.operator {
            Operator::Number(number) => self.constant(number),
            Operator::Truth(truth) => self.constant(truth.into()),
            Operator::Variable(variable) => return self.home(variable).expect("only a scalar is asked for"),
            _ if !node.value_type.is_cellwise() && !self.has_room(0) => return self.by_engine(id),
            Operator::Point(ref parts) => return self.numbers(parts),
            Operator::Part { point, index } => self.scalar(point)[index],
            Operator::Negate(operand) => {
                let zero = self.constant(0);
                let operand = self.number(operand);
                self.arithmetic(Arithmetic::Subtract, zero, operand)
            }
            Operator::Abs(operand) => {
                let from = self.number(operand);
                let to = self.register();
                self.emit(Instruction::Abs { to, from });
                to
            }
            Operator::Arithmetic { operator, left, right } => {
                let left = self.number(left);
                let right = self.number(right);
                self.arithmetic(operator, left, right)
            }
            Operator::Compare { comparison, left, right } if self.is_empty_list(right) && self.is_stored(left) => {
                let length = self.length_of(left);
                let one = self.constant(1);
                let has_items = self.arithmetic(Arithmetic::Min, length, one);
                if comparison == Comparison::Equal {
                    self.arithmetic(Arithmetic::Subtract, one, has_items)
                } else {
                    has_items
                }
            }
            Operator::Compare { left, .. } if !is_scalar(left) => return self.by_engine(id),

            Operator::Compare { .. }
            | Operator::Not(_)
            | Operator::And { .. }
            | Operator::Or { .. }
            | Operator::Inside(_) => {
                let to = self.counter(0);
                let done = self.label();
                self.test(id, false, done);
                self.set(to, 1);
                self.place(done);
                to
            }
            Operator::If { condition, then, otherwise } => {
                let to = self.registers(self.width(id));
                let [second, done] = [self.label(), self.label()];
                self.jump_if(condition, false, second);
                self.copy_sometimes(&to, then);
                self.jump(done);
                self.place(second);
                self.copy_sometimes(&to, otherwise);
                self.place(done);
                return to;
            }
            Operator::Otherwise { value, fallback } => {
                let value = self.scalar(value);
                let to = self.copied(&value);
                let done = self.label();
                self.branch_on(to[0], Comparison::NotEqual, INF, done);
                self.copy_sometimes(&to, fallback);
                self.place(done);
                return to;
            }
            Operator::Direction(letter) if is_scalar(letter) => {
                let letter = self.number(letter);
                return self.with_fallback(id, 2, |compiler, to, missing| {
                    compiler.emit(Instruction::Direction { to: [to[0], to[1]], letter, missing });
                });
            }
            Operator::Item { list, index } => return self.item(id, list, index),
            Operator::EndItem { list, is_last } => return self.end_item(id, list, is_last),
            Operator::Find { list, item } if graph[item].value_type.width().is_some() => {
                let list = self.path(list);
                let item = self.scalar(item);
                self.find(list, item)
            }
            Operator::Length(list) if self.is_stored(list) => self.length_of(list),
            Operator::AtCell { layer, cell } => self.at_cell(id, layer, cell),
            Operator::InCell { layer, ref coordinates } => self.in_cell(id, layer, coordinates),
            Operator::ReduceCells { .. } if let Some(answer) = self.asked(id) => return answer,
            Operator::ReduceCells { .. } | Operator::PointOf(_) => return self.over_small_grid(id),
            _ => match self.plan.scalar_total(id) {
                Some((total, list)) if self.is_streamed(list) && !self.is_hoisted(id) => self.total(total, list),
                _ => return self.by_engine(id),
            },
        }]
    }

    fn is_empty_list(&self, node: NodeId) -> bool {
        matches!(&self.plan.graph[node].operator, Operator::List(items) if items.is_empty())
    }

    fn length_of(&mut self, list: NodeId) -> Register {
        let list = self.path(self.plan.graph.without_code_points(list));
        let to = self.register();
        self.emit(Instruction::Length { to, list });
        to
    }

    /// A short list is searched here, and a long one by the engine, which may index it.
    fn find(&mut self, list: Path, item: Registers) -> Register {
        let to = self.counter(0);
        let length = self.register();
        let [next, absent, done] = [(); 3].map(|()| self.label());
        self.emit(Instruction::Length { to: length, list: list.clone() });
        let long = self.coldly(|compiler| {
            compiler.serve(Service::Find { to, list: list.clone(), item: item.clone() });
            compiler.jump(done);
        });
        self.branch_on(length, Comparison::Greater, MOST_SCANNED, long);
        self.place(next);
        self.branch(to, Comparison::Equal, length, absent);
        let candidate = self.registers(item.len());
        let mut place = list;
        place.indices.push(to);
        self.emit(Instruction::Item { to: candidate.clone(), item: place });
        self.jump_if_equal(&candidate, &item, done);
        self.advance(to, 1);
        self.jump(next);
        self.place(absent);
        self.set(to, INF);
        self.place(done);
        to
    }

    fn copy_sometimes(&mut self, to: &[Register], node: NodeId) {
        let from = self.sometimes(|compiler| compiler.scalar(node));
        self.copy(to, &from);
    }

    /// Whether a list is one that has to be there whole, unlike one whose items can be made as they are needed.
    fn is_stored(&self, list: NodeId) -> bool {
        !matches!(
            self.plan.graph[list].operator,
            Operator::Each { .. } | Operator::Range { .. } | Operator::Subsets { .. } | Operator::CellList(_)
        )
    }

    fn is_streamed(&self, list: NodeId) -> bool {
        let node = &self.plan.graph[list];
        self.plan.builds_scalars(list) || matches!(node.operator, Operator::List(_))
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, left: Register, right: Register) -> Register {
        if let (Some(left), Some(right)) = (self.as_constant(left), self.as_constant(right))
            && let Ok(result) = operator.apply(left, right)
        {
            return self.constant(result);
        }
        let to = self.register();
        self.emit(Instruction::Arithmetic { operator, to, left, right });
        to
    }

    /// Jumps if a truth is as given, and otherwise goes on.
    pub fn jump_if(&mut self, node: NodeId, truth: bool, target: Label) {
        let operator = &self.plan.graph[node].operator;
        let is_test = match *operator {
            Operator::Compare { left, .. } => {
                let compared = self.plan.graph[left].value_type;
                compared.width().is_some() || compared.is_cellwise()
            }
            Operator::Not(_) | Operator::And { .. } | Operator::Or { .. } | Operator::Inside(_) => true,
            _ => false,
        };
        // A shared truth is given a register, or sharing within sharing would multiply the code.
        let is_compound = matches!(operator, Operator::And { .. } | Operator::Or { .. });
        if is_test && !(is_compound && self.plan.usage[node.index()].users > 1) {
            return self.test(node, truth, target);
        }
        let value = self.number(node);
        self.branch_on(value, if truth { Comparison::NotEqual } else { Comparison::Equal }, 0, target);
    }

    fn test(&mut self, node: NodeId, truth: bool, target: Label) {
        let onward = self.label();
        let operator = &self.plan.graph[node].operator;
        match *operator {
            Operator::Not(operand) => self.jump_if(operand, !truth, target),
            Operator::And { left, right } | Operator::Or { left, right } => {
                let deciding = matches!(operator, Operator::Or { .. });
                self.jump_if(left, deciding, if deciding == truth { target } else { onward });
                self.sometimes(|compiler| {
                    if !deciding {
                        compiler.assume(left);
                    }
                    compiler.jump_if(right, truth, target)
                });
            }
            Operator::Compare { comparison, left, right } => {
                let comparison = if truth { comparison } else { comparison.negated() };
                let left = self.scalar(left);
                let right = self.scalar(right);
                // Points are in dictionary order: the first parts that differ settle it.
                let last = left.len() - 1;
                let [if_less, if_greater] =
                    [-1, 1].map(|order| if comparison.holds(order, 0) { target } else { onward });
                for (&left, &right) in left.iter().zip(&right).take(last) {
                    if if_less == if_greater {
                        self.branch(left, Comparison::NotEqual, right, if_less);
                    } else {
                        self.branch(left, Comparison::Less, right, if_less);
                        self.branch(left, Comparison::Greater, right, if_greater);
                    }
                }
                self.branch(left[last], comparison, right[last], target);
            }
            Operator::Inside(ref coordinates) if self.are_on_grid(coordinates) => {
                self.jump(if truth { target } else { onward })
            }
            Operator::Inside(ref coordinates) => {
                let coordinates = self.numbers(coordinates);
                self.locate_visible(coordinates, if truth { onward } else { target });
                if truth {
                    self.jump(target);
                }
            }
            _ => unreachable!("only tests are lowered as tests"),
        }
        self.place(onward);
    }

    fn item(&mut self, id: NodeId, list: NodeId, index: NodeId) -> Registers {
        let graph = &self.plan.graph;
        let choices: Vec<Registers> = match &graph[list].operator {
            _ if matches!(graph[list].value_type, Type::Point(_)) => {
                self.scalar(list).into_iter().map(|part| smallvec![part]).collect()
            }
            Operator::List(items) if items.len() <= MOST_CHOICES && !self.is_hoisted(list) => {
                items.iter().map(|&item| self.scalar(item)).collect()
            }
            _ => {
                let mut item = self.path(graph.without_code_points(list));
                item.indices.push(self.number(index));
                let to = self.registers(self.width(id));
                self.emit(Instruction::Item { to: to.clone(), item });
                return to;
            }
        };
        let index = self.number(index);
        self.with_fallback(id, self.width(id), |compiler, to, fallback| {
            let done = compiler.label();
            for (position, choice) in (0..).zip(&choices) {
                compiler.copy(to, choice);
                compiler.branch_on(index, Comparison::Equal, position, done);
            }
            compiler.jump(fallback);
            compiler.place(done);
        })
    }

    fn end_item(&mut self, id: NodeId, list: NodeId, is_last: bool) -> Registers {
        let mut item = self.path(self.plan.graph.without_code_points(list));
        self.with_fallback(id, self.width(id), |compiler, to, empty| {
            let place = compiler.register();
            compiler.emit(Instruction::Length { to: place, list: item.clone() });
            compiler.branch_on(place, Comparison::Equal, 0, empty);
            compiler.advance(place, -1);
            item.indices.push(if is_last { place } else { compiler.constant(0) });
            compiler.emit(Instruction::Item { to: to.into(), item });
        })
    }
}
