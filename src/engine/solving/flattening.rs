//! From the expression of a `solve` to straight-line steps.

use rustc_hash::FxHashMap;

use super::givens::Evaluated;
use crate::budget;
use crate::diagnostics::Diagnostic;
use crate::engine::binding::fold_of;
use crate::engine::lookups::nothing;
use crate::engine::{Engine, Outcome};
use crate::grid::Axes;
use crate::ir::{NodeId, Operator, VariableId};
use crate::kernels::Total;
use crate::kernels::recurrence::{Equation, Instruction, Recurrence, Register, Step};
use crate::number::{Arithmetic, Comparison, INF};

/// A node that several guarded sides use gets steps in each, unless it needs more than this many. It is then an unknown
/// of its own, since copies within copies could grow exponentially.
const MOST_COPIED_STEPS: usize = 48;

/// A number in each cell, and the one that it has far outside the grid.
#[derive(Clone, Copy)]
struct Operand {
    register: Register,
    outside: i64,
}

/// An unknown or a given, by its index.
#[derive(Clone, Copy)]
struct Source {
    index: usize,
    outside: i64,
}

/// The equation being written.
#[derive(Default)]
struct Draft {
    steps: Vec<Step>,
    /// The nodes that every way to the next step has computed.
    computed: FxHashMap<NodeId, Operand>,
    /// The same nodes, oldest first.
    order: Vec<NodeId>,
}

struct Flattener<'e, 'a> {
    engine: &'e mut Engine<'a>,
    variable: VariableId,
    recurrence: Recurrence,
    failures: Vec<Diagnostic>,
    draft: Draft,
    unknowns: FxHashMap<NodeId, Source>,
    givens: FxHashMap<NodeId, Source>,
    /// The most steps that each node has needed.
    sizes: FxHashMap<NodeId, usize>,
}

/// Also gives the faults that the recurrence refers to by number.
pub fn flatten(engine: &mut Engine<'_>, variable: VariableId, root: NodeId) -> Outcome<(Recurrence, Vec<Diagnostic>)> {
    let shape = engine.world.shape.clone();
    let mut flattener = Flattener {
        engine,
        variable,
        recurrence: Recurrence { shape, equations: Vec::new(), givens: Vec::new(), registers: Vec::new() },
        failures: Vec::new(),
        draft: Draft::default(),
        unknowns: FxHashMap::default(),
        givens: FxHashMap::default(),
        sizes: FxHashMap::default(),
    };
    flattener.equation(root)?;
    Ok((flattener.recurrence, flattener.failures))
}

impl Flattener<'_, '_> {
    fn equation(&mut self, id: NodeId) -> Outcome<Source> {
        let index = self.recurrence.equations.len();
        self.recurrence.equations.push(Equation::default());
        let outer = std::mem::take(&mut self.draft);
        let result = self.spelt_out(id)?;
        let steps = std::mem::replace(&mut self.draft, outer).steps;
        self.recurrence.equations[index] = Equation { steps, result: result.register };
        Ok(Source { index, outside: result.outside })
    }

    /// The unknown that holds a node's number for other cells to read.
    fn unknown(&mut self, id: NodeId) -> Outcome<Source> {
        if self.engine.plan.graph[id].operator == Operator::Variable(self.variable) {
            return Ok(Source { index: 0, outside: 0 });
        }
        if let Some(&known) = self.unknowns.get(&id) {
            return Ok(known);
        }
        let unknown = self.equation(id)?;
        self.unknowns.insert(id, unknown);
        Ok(unknown)
    }

    fn constant(&mut self, number: i64) -> Operand {
        self.recurrence.registers.push(number);
        Operand { register: self.recurrence.registers.len() - 1, outside: number }
    }

    fn step(&mut self, id: NodeId, instruction: Instruction, outside: i64) -> Operand {
        let output = self.constant(0).register;
        self.draft.steps.push(Step { instruction, output, origin: id.0 });
        Operand { register: output, outside }
    }

    fn operand(&mut self, id: NodeId) -> Outcome<Operand> {
        if let Some(&known) = self.draft.computed.get(&id) {
            return Ok(known);
        }
        let operand = if self.sizes.get(&id).is_some_and(|&size| size > MOST_COPIED_STEPS) {
            let unknown = self.unknown(id)?;
            self.step(id, Instruction::Here(unknown.index), unknown.outside)
        } else {
            self.spelt_out(id)?
        };
        if self.engine.plan.usage[id.index()].users > 1 {
            self.draft.computed.insert(id, operand);
            self.draft.order.push(id);
        }
        Ok(operand)
    }

    /// A fault in a part that is the same for all cells becomes a step, which spoils the cells that get to it.
    fn spelt_out(&mut self, id: NodeId) -> Outcome<Operand> {
        budget::spend(16)?;
        let plan = self.engine.plan;
        let start = self.draft.steps.len();
        let outcome = if plan.reads_variable(id, self.variable) { self.recurrent(id) } else { self.given(id) };
        let size = self.draft.steps.len() - start;
        if size > MOST_COPIED_STEPS {
            self.sizes.insert(id, size);
        }
        match outcome {
            Err(fault) if fault.is_fault() => {
                self.failures.push(*fault);
                Ok(self.step(id, Instruction::Fail(self.failures.len() - 1), nothing(plan.graph[id].value_type)))
            }
            outcome => outcome,
        }
    }

    fn given(&mut self, id: NodeId) -> Outcome<Operand> {
        let given = match self.givens.get(&id) {
            Some(&known) => known,
            None => match self.engine.given(id, &mut self.failures)? {
                Evaluated::Constant(number) => return Ok(self.constant(number)),
                Evaluated::Varying(given, outside) => {
                    self.recurrence.givens.push(given);
                    *self.givens.entry(id).or_insert(Source { index: self.recurrence.givens.len() - 1, outside })
                }
            },
        };
        Ok(self.step(id, Instruction::Given(given.index), given.outside))
    }

    fn recurrent(&mut self, id: NodeId) -> Outcome<Operand> {
        let node = &self.engine.plan.graph[id];
        let nothing = nothing(node.value_type);
        #[expect(clippy::wildcard_enum_match_arm, reason = "the checker allows the name under no other operator")]
        Ok(match node.operator {
            Operator::Variable(_) => self.step(id, Instruction::Here(0), 0),
            Operator::Arithmetic { operator, left, right } => {
                let left = self.operand(left)?;
                let right = self.operand(right)?;
                self.arithmetic(id, operator, left, right)
            }
            Operator::Compare { comparison, left, right } => {
                let left = self.operand(left)?;
                let right = self.operand(right)?;
                self.compare(id, comparison, left, right)
            }
            Operator::Negate(operand) => {
                let operand = self.operand(operand)?;
                let zero = self.constant(0);
                self.arithmetic(id, Arithmetic::Subtract, zero, operand)
            }
            Operator::Abs(operand) => {
                let operand = self.operand(operand)?;
                let zero = self.constant(0);
                let negative = self.arithmetic(id, Arithmetic::Min, operand, zero);
                let negated = self.arithmetic(id, Arithmetic::Subtract, zero, negative);
                self.arithmetic(id, Arithmetic::Max, operand, negated)
            }
            Operator::Not(operand) => {
                let operand = self.operand(operand)?;
                let zero = self.constant(0);
                self.compare(id, Comparison::Equal, operand, zero)
            }
            Operator::And { left, right } => {
                let condition = self.operand(left)?;
                let then = self.guarded(id, condition, true, right)?;
                self.select(id, condition, then, condition)
            }
            Operator::Or { left, right } => {
                let condition = self.operand(left)?;
                let otherwise = self.guarded(id, condition, false, right)?;
                self.select(id, condition, condition, otherwise)
            }
            Operator::Otherwise { value, fallback } => {
                let value = self.operand(value)?;
                let infinity = self.constant(INF);
                let is_infinite = self.compare(id, Comparison::Equal, value, infinity);
                let fallback = self.guarded(id, is_infinite, true, fallback)?;
                self.select(id, is_infinite, fallback, value)
            }
            Operator::If { condition, then, otherwise }
                if !self.engine.plan.graph[condition].value_type.is_cellwise() =>
            {
                let side = if self.engine.truth(condition)? { then } else { otherwise };
                self.operand(side)?
            }
            Operator::If { condition, then, otherwise } => {
                let condition = self.operand(condition)?;
                let then = self.guarded(id, condition, true, then)?;
                let otherwise = self.guarded(id, condition, false, otherwise)?;
                self.select(id, condition, then, otherwise)
            }
            Operator::Lookup { list, index: key } | Operator::FindEach { list, field: key } => {
                let key = self.operand(key)?;
                let mapping = self.engine.mapping(id, list)?;
                let outside = mapping.get(key.outside).unwrap_or(nothing);
                self.step(id, Instruction::Map(mapping, key.register), outside)
            }
            Operator::Peek { operand, ref offset } => self.peek(id, operand, offset)?,
            Operator::Gather { operand, coordinates: ref numbers }
            | Operator::PeekBy { operand, offset: ref numbers } => self.gather(id, operand, numbers)?,
            Operator::Neighbors { operand, links } | Operator::NeighborsExtreme { operand, links, .. } => {
                self.neighbors(id, operand, links)?
            }
            _ => unreachable!("the checker allows the name under no other operator"),
        })
    }

    fn peek(&mut self, id: NodeId, operand: NodeId, offset: &[NodeId]) -> Outcome<Operand> {
        let node = &self.engine.plan.graph[id];
        let offset =
            offset.iter().map(|&by| self.engine.amount(by, "an offset", None, node.span)).collect::<Outcome<_>>()?;
        let unknown = self.unknown(operand)?;
        let beyond = if self.engine.world.has_outside { unknown.outside } else { nothing(node.value_type) };
        Ok(self.step(id, Instruction::Peek { unknown: unknown.index, offset, beyond }, beyond))
    }

    fn gather(&mut self, id: NodeId, operand: NodeId, numbers: &[NodeId]) -> Outcome<Operand> {
        let numbers: Axes<Operand> = numbers.iter().map(|&number| self.operand(number)).collect::<Outcome<_>>()?;
        let unknown = self.unknown(operand)?;
        let aim = self.engine.aim(id, unknown.outside);
        let outside = aim.outside(&numbers.iter().map(|number| number.outside).collect::<Axes<_>>());
        let numbers = numbers.iter().map(|number| number.register).collect();
        Ok(self.step(id, Instruction::Gather { unknown: unknown.index, aim, numbers }, outside))
    }

    fn neighbors(&mut self, id: NodeId, operand: NodeId, links: NodeId) -> Outcome<Operand> {
        let (links, kept_outside) = self.engine.given_links(links, &mut self.failures)?;
        let unknown = self.unknown(operand)?;
        let fold = fold_of(&self.engine.plan.graph[id].operator);
        let mut outside = Total::default();
        outside.add(unknown.outside, kept_outside);
        let instruction =
            Instruction::Neighbors { unknown: unknown.index, fold, links: Box::new(links), beyond: unknown.outside };
        Ok(self.step(id, instruction, outside.folded(fold).unwrap_or(INF)))
    }

    /// The side of a guard that is evaluated only where the condition's truth is `needed`.
    fn guarded(&mut self, id: NodeId, condition: Operand, needed: bool, side: NodeId) -> Outcome<Operand> {
        let skip = |steps| Instruction::Skip { condition: condition.register, when: !needed, steps };
        let place = self.draft.steps.len();
        self.draft.steps.push(Step { instruction: skip(0), output: condition.register, origin: id.0 });
        let computed = self.draft.order.len();
        let side = self.operand(side)?;
        for node in self.draft.order.drain(computed..) {
            self.draft.computed.remove(&node);
        }
        match self.draft.steps.len() - place - 1 {
            0 => self.draft.steps.truncate(place),
            steps => self.draft.steps[place].instruction = skip(steps),
        }
        Ok(side)
    }

    fn select(&mut self, id: NodeId, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        let outside = if condition.outside != 0 { then.outside } else { otherwise.outside };
        let instruction =
            Instruction::Select { condition: condition.register, then: then.register, otherwise: otherwise.register };
        self.step(id, instruction, outside)
    }

    fn arithmetic(&mut self, id: NodeId, operator: Arithmetic, left: Operand, right: Operand) -> Operand {
        let outside = operator.apply(left.outside, right.outside).unwrap_or(INF);
        self.step(id, Instruction::Arithmetic(operator, left.register, right.register), outside)
    }

    fn compare(&mut self, id: NodeId, comparison: Comparison, left: Operand, right: Operand) -> Operand {
        let outside = comparison.holds(left.outside, right.outside).into();
        self.step(id, Instruction::Compare(comparison, left.register, right.register), outside)
    }
}
