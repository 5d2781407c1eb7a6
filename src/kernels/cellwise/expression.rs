//! An expression over layers, with what is known about each of its terms.

use std::rc::Rc;
use std::sync::Arc;

use super::evaluator::POINTWISE_WORK;
use super::lookup::{Aim, Mapping};
use super::support::Background;
use crate::grid::{Axes, Interval, Layer, Offsets, Shape};
use crate::kernels::Fold;
use crate::number::{Arithmetic, Comparison, INF, LARGEST};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TermId(pub(super) u32);

/// Truths are the numbers 0 and 1, and `If` is the only guard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Constant(i64),
    /// 1 on the grid and 0 outside.
    Cells,
    Coordinate(usize),
    Input(usize),
    /// An operand that faulted as a whole. That counts only if some cell gets past the guards to it.
    Failed {
        operand: usize,
        outside: i64,
    },
    /// Always a fault: the grid cannot hold this.
    Unwritable(TermId),
    Arithmetic(Arithmetic, TermId, TermId),
    Compare(Comparison, TermId, TermId),
    If(TermId, TermId, TermId),
    Next(TermId),
    MoveOffset(usize),
    MoveIndex,
    /// The operand at one offset, or `beyond` where that is off the grid.
    Peek {
        operand: TermId,
        offset: Offsets,
        beyond: i64,
    },
    /// What the mapping gives for the key. Outside the grid, `nothing` stands in for a fault.
    Mapped {
        mapping: Arc<Mapping>,
        key: TermId,
        nothing: i64,
    },
    /// An input in the cell that the numbers name.
    Gathered {
        input: usize,
        aim: Box<Aim>,
        numbers: Axes<TermId>,
    },
    /// The fold of the operand over the links that `link` keeps. Links off the grid exist only if `beyond` is given.
    Neighbors {
        fold: Fold,
        operand: TermId,
        link: TermId,
        offsets: Offsets,
        beyond: Option<i64>,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub interval: Interval,
    pub may_fault: bool,
    /// Whether it depends on the link being judged.
    pub linked: bool,
    /// Whether, in a link, it depends on where the link starts or how long it is.
    pub anchored: bool,
    pub background: Option<Background>,
    /// The terms that evaluating it as a tree would visit.
    pub weight: usize,
    /// The caller's tag, for placing a fault.
    pub origin: u32,
}

/// The operands of `Peek` and `Neighbors` cannot fault, and neither they nor that of `Next` look at other cells.
#[derive(Clone, Debug)]
pub struct Expression {
    pub(super) shape: Rc<Shape>,
    pub(super) has_outside: bool,
    pub(super) terms: Vec<Term>,
    pub(super) facts: Vec<Facts>,
    pub(super) inputs: Vec<Layer>,
    /// A term that guards a stencil which may fault. Kernels cannot do that.
    guarded_stencil: Option<TermId>,
    /// The tag that the next terms get.
    pub origin: u32,
}

impl Expression {
    pub fn new(shape: Rc<Shape>, has_outside: bool) -> Self {
        let (terms, facts) = (Vec::with_capacity(12), Vec::with_capacity(12));
        Self { shape, has_outside, terms, facts, inputs: Vec::new(), guarded_stencil: None, origin: 0 }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    pub(super) fn term(&self, id: TermId) -> &Term {
        &self.terms[id.0 as usize]
    }

    pub(super) fn facts(&self, id: TermId) -> &Facts {
        &self.facts[id.0 as usize]
    }

    pub fn interval(&self, id: TermId) -> Interval {
        self.facts(id).interval
    }

    pub fn may_fault(&self, id: TermId) -> bool {
        self.facts(id).may_fault
    }

    /// Whether asking about every cell is quicker than compiling the term.
    pub fn is_slight(&self, id: TermId) -> bool {
        self.shape.cells().saturating_mul(self.facts(id).weight) <= POINTWISE_WORK
    }

    pub fn depends_on_start(&self, id: TermId) -> bool {
        self.facts(id).anchored
    }

    pub fn as_constant(&self, id: TermId) -> Option<i64> {
        if let Term::Constant(number) = *self.term(id) { Some(number) } else { None }
    }

    pub fn as_input(&self, id: TermId) -> Option<&Layer> {
        if let Term::Input(slot) = *self.term(id) { Some(&self.inputs[slot]) } else { None }
    }

    pub(super) fn input_intervals(&self) -> impl Iterator<Item = Interval> + Clone {
        let inputs = self.terms.iter().zip(&self.facts).filter(|(term, _)| matches!(term, Term::Input(_)));
        inputs.map(|(_, facts)| facts.interval)
    }

    /// Whether the term is a sum of neighbours so large that a partial sum might overflow where the whole does not.
    /// Kernels add one neighbour at a time, so such a term is evaluated cell by cell.
    pub(super) fn needs_exact_sum(&self, id: TermId) -> bool {
        self.guarded_stencil == Some(id)
            || (matches!(self.term(id), Term::Neighbors { fold: Fold::Sum, .. })
                && self.interval(id).magnitude() == LARGEST)
    }

    fn add(&mut self, term: Term, operands: &[TermId], interval: Interval, faults: bool) -> TermId {
        let operands = operands.iter().map(|&operand| self.facts(operand));
        let linked = match term {
            Term::Next(_) | Term::MoveOffset(_) | Term::MoveIndex => true,
            Term::Neighbors { .. } => false,
            _ => operands.clone().any(|operand| operand.linked),
        };
        let anchored = match term {
            Term::Input(_) | Term::Coordinate(_) | Term::MoveOffset(_) | Term::Peek { .. } | Term::Neighbors { .. } => {
                true
            }
            Term::Gathered { ref aim, .. } if matches!(**aim, Aim::Offset { .. }) => true,
            Term::Next(operand) => self.facts(operand).linked,
            _ => operands.clone().any(|operand| operand.anchored),
        };
        let may_fault = faults || operands.clone().any(|operand| operand.may_fault);
        let repeats = if let Term::Neighbors { offsets, .. } = &term { offsets.len() } else { 1 };
        let weight = operands.fold(1, |weight: usize, operand| weight.saturating_add(operand.weight));
        let (weight, background) = (weight.saturating_mul(repeats), self.background_of(&term));
        self.facts.push(Facts { interval, may_fault, linked, anchored, background, weight, origin: self.origin });
        self.terms.push(term);
        TermId(self.terms.len() as u32 - 1)
    }

    pub fn constant(&mut self, number: i64) -> TermId {
        self.add(Term::Constant(number), &[], Interval::of(number), false)
    }

    pub fn cells(&mut self) -> TermId {
        self.add(Term::Cells, &[], Interval::TRUTH, false)
    }

    /// Whether the link being judged ends on the grid.
    pub fn link_is_inside(&mut self) -> TermId {
        let cells = self.cells();
        self.next(cells)
    }

    /// `first` is that of the first cell.
    pub fn coordinate(&mut self, axis: usize, first: i64) -> TermId {
        let last = self.shape.sizes()[axis].saturating_sub(1) as i64;
        let place = self.add(Term::Coordinate(axis), &[], Interval::between(0, last), false);
        if first == 0 {
            return place;
        }
        let first = self.constant(first);
        self.arithmetic(Arithmetic::Add, place, first)
    }

    pub fn input(&mut self, layer: Layer) -> TermId {
        let interval = layer.interval();
        self.inputs.push(layer);
        self.add(Term::Input(self.inputs.len() - 1), &[], interval, false)
    }

    /// `operand` is the caller's number for the fault.
    pub fn failed(&mut self, operand: usize, is_truth: bool) -> TermId {
        self.add(Term::Failed { operand, outside: if is_truth { 0 } else { INF } }, &[], Interval::TRUTH, true)
    }

    /// The value where `allowed` holds, and a fault elsewhere.
    pub fn writable(&mut self, value: TermId, allowed: TermId) -> TermId {
        let interval = Interval { infinite: false, ..self.interval(value) };
        let refusal = self.add(Term::Unwritable(value), &[value], interval, true);
        self.choose_within(allowed, value, refusal, interval)
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, left: TermId, right: TermId) -> TermId {
        let (interval, faults) = self.interval(left).combined(operator, self.interval(right));
        self.add(Term::Arithmetic(operator, left, right), &[left, right], interval, faults)
    }

    pub fn negate(&mut self, operand: TermId) -> TermId {
        let zero = self.constant(0);
        self.arithmetic(Arithmetic::Subtract, zero, operand)
    }

    pub fn abs(&mut self, operand: TermId) -> TermId {
        let interval = self.interval(operand);
        let (zero, negative) = (self.constant(0), self.compare_to(Comparison::Less, operand, 0));
        let mirrored = Interval::between(-interval.high, -interval.low);
        let negated = self.add(Term::Arithmetic(Arithmetic::Subtract, zero, operand), &[operand], mirrored, false);
        self.choose_within(negative, negated, operand, Interval { low: 0, high: interval.magnitude(), ..interval })
    }

    pub fn compare(&mut self, comparison: Comparison, left: TermId, right: TermId) -> TermId {
        if let (Some(left), Some(right)) = (self.as_constant(left), self.as_constant(right)) {
            return self.constant(comparison.holds(left, right).into());
        }
        self.add(Term::Compare(comparison, left, right), &[left, right], Interval::TRUTH, false)
    }

    pub fn compare_to(&mut self, comparison: Comparison, left: TermId, right: i64) -> TermId {
        let right = self.constant(right);
        self.compare(comparison, left, right)
    }

    pub fn not(&mut self, operand: TermId) -> TermId {
        self.compare_to(Comparison::Equal, operand, 0)
    }

    pub fn and(&mut self, left: TermId, right: TermId) -> TermId {
        let no = self.constant(0);
        self.choose(left, right, no)
    }

    pub fn or(&mut self, left: TermId, right: TermId) -> TermId {
        let yes = self.constant(1);
        self.choose(left, yes, right)
    }

    pub fn choose(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        self.choose_within(condition, then, otherwise, self.interval(then).union(self.interval(otherwise)))
    }

    fn choose_within(&mut self, condition: TermId, then: TermId, otherwise: TermId, interval: Interval) -> TermId {
        match self.as_constant(condition) {
            Some(0) => otherwise,
            Some(_) => then,
            None => self.add(Term::If(condition, then, otherwise), &[condition, then, otherwise], interval, false),
        }
    }

    /// A root that is as this one in `window`, and has its outside value everywhere else. If it is a chain of rules
    /// that ends in `unchanged`, it stays one where it can, since those may cost only the cells that they match.
    pub fn confined(&mut self, root: TermId, window: TermId, unchanged: Option<TermId>) -> TermId {
        let outside = self.outside(root);
        let mut rules = Vec::new();
        let mut rest = root;
        while let Term::If(condition, then, otherwise) = *self.term(rest) {
            rules.push((condition, then));
            rest = otherwise;
        }
        if unchanged == Some(rest) && self.outside(rest) == outside {
            for (condition, then) in rules.into_iter().rev() {
                let condition = self.and(window, condition);
                rest = self.choose(condition, then, rest);
            }
            return rest;
        }
        let elsewhere = self.constant(outside);
        let confined = self.choose(window, root, elsewhere);
        if matches!(self.term(root), Term::Neighbors { .. }) && (self.may_fault(root) || self.needs_exact_sum(root)) {
            self.guarded_stencil = Some(confined);
        }
        confined
    }

    pub fn otherwise(&mut self, value: TermId, fallback: TermId) -> TermId {
        let interval = Interval { infinite: false, ..self.interval(value) }.union(self.interval(fallback));
        let infinite = self.compare_to(Comparison::Equal, value, INF);
        self.choose_within(infinite, fallback, value, interval)
    }

    pub fn next(&mut self, operand: TermId) -> TermId {
        let mut interval = self.interval(operand);
        if self.has_outside {
            interval = match self.facts(operand).linked {
                true => Interval::ANYTHING,
                false => interval.union(Interval::of(self.outside(operand))),
            };
        }
        self.add(Term::Next(operand), &[operand], interval, false)
    }

    pub fn move_offset(&mut self, axis: usize, interval: Interval) -> TermId {
        self.add(Term::MoveOffset(axis), &[], interval, false)
    }

    pub fn move_index(&mut self, offsets: usize) -> TermId {
        self.add(Term::MoveIndex, &[], Interval::between(0, offsets as i64), false)
    }

    /// `nothing` is what it gives off a grid that has no outside.
    pub fn peek(&mut self, operand: TermId, offset: Offsets, nothing: i64) -> TermId {
        let beyond = if self.has_outside { self.outside(operand) } else { nothing };
        let interval = self.interval(operand).union(Interval::of(beyond));
        self.add(Term::Peek { operand, offset, beyond }, &[operand], interval, false)
    }

    pub fn mapped(&mut self, mapping: Arc<Mapping>, key: TermId, nothing: i64) -> TermId {
        let interval = mapping.interval;
        let faults = mapping.may_refuse(self.interval(key));
        self.add(Term::Mapped { mapping, key, nothing }, &[key], interval, faults)
    }

    pub fn gathered(&mut self, layer: Layer, aim: Aim, numbers: Axes<TermId>) -> TermId {
        let cells = self.input(layer);
        let bounds: Axes<Interval> = numbers.iter().map(|&number| self.interval(number)).collect();
        let (interval, faults) = aim.bounds(&self.shape, &bounds, self.interval(cells));
        let term = Term::Gathered { input: self.inputs.len() - 1, aim: Box::new(aim), numbers: numbers.clone() };
        self.add(term, &numbers, interval, faults)
    }

    /// Whether any cell's result may depend on any cell of the input.
    pub(super) fn gathers_from(&self, slot: usize) -> bool {
        self.terms.iter().any(|term| matches!(*term, Term::Gathered { input, .. } if input == slot))
    }

    pub fn neighbors(&mut self, fold: Fold, operand: TermId, link: TermId, offsets: Offsets) -> TermId {
        let beyond = self.has_outside.then(|| self.outside(operand));
        let each = self.interval(operand).union(Interval::of(beyond.unwrap_or(0)));
        let (interval, overflows) = match fold {
            Fold::Sum => each.summed(offsets.len()),
            Fold::Min | Fold::Max => (Interval { infinite: true, ..each }, false),
        };
        self.add(Term::Neighbors { fold, operand, link, offsets, beyond }, &[operand, link], interval, overflows)
    }
}
