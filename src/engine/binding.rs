//! Turning a cell-by-cell node into a kernel's expression, by evaluating whatever in it is not cell by cell.

use rustc_hash::FxHashMap;

use super::lookups::nothing;
use super::tallies::unless_fault;
use super::{Engine, Outcome};
use crate::diagnostics::Diagnostic;
use crate::grid::{Interval, Kind, Offsets};
use crate::ir::{Node, NodeId, Operator, Reduction, Type};
use crate::kernels::Fold;
use crate::kernels::cellwise::{Expression, TermId};
use crate::number::{Comparison, INF};
use crate::plan::{is_fused, is_stencil, precedes_stencil};

pub struct Binding {
    pub expression: Expression,
    /// The faults of operands that a guard may yet hide.
    pub failures: Vec<Diagnostic>,
    bound: FxHashMap<(NodeId, bool, Option<NodeId>), TermId>,
    value: Option<TermId>,
    /// The variable that is being assigned, if all its uses must be one term.
    pub target: Option<(NodeId, TermId)>,
    /// The regions of rules that were worked out before the window grew over them.
    pub places: Vec<(NodeId, TermId)>,
    /// Whether the slack around a window may get anything but the outside value.
    pub spills: bool,
    /// For a step that has swept the grid before: when. A region that has stood since then is stored, not fused.
    pub swept: Option<u64>,
}

#[derive(Clone, Copy, Default)]
pub struct Context {
    /// Whether some cells may never get here.
    pub guarded: bool,
    /// Whether it is inside `next`.
    shifted: bool,
    link: Option<LinkContext>,
}

#[derive(Clone, Copy)]
struct LinkContext {
    links: NodeId,
    offsets: usize,
    /// Bounds on a link's displacement along any axis.
    reach: Interval,
}

impl Binding {
    /// The expression, for adding terms whose faults belong to this node.
    pub fn at(&mut self, id: NodeId) -> &mut Expression {
        self.expression.origin = id.0;
        &mut self.expression
    }
}

impl Context {
    fn under_guard(self) -> Self {
        Self { guarded: true, ..self }
    }

    pub const GUARDED: Self = Self { guarded: true, shifted: false, link: None };

    /// For a clause of a `Links` node. It is judged only on links that exist, and there may be none.
    pub fn link(links: NodeId, offsets: &Offsets, are_steps: bool) -> Self {
        let reach = if are_steps { Interval::spanning(offsets.iter().flatten().copied()) } else { Interval::ANYTHING };
        Self { link: Some(LinkContext { links, offsets: offsets.len(), reach }), ..Self::GUARDED }
    }
}

impl Engine<'_> {
    pub(super) fn binding(&self) -> Binding {
        let expression = Expression::new(self.world.shape.clone(), self.world.has_outside);
        Binding {
            expression,
            failures: Vec::new(),
            bound: FxHashMap::default(),
            value: None,
            target: None,
            places: Vec::new(),
            spills: false,
            swept: None,
        }
    }

    /// The term for a node that is an operand within the expression.
    pub(super) fn bind(&mut self, binding: &mut Binding, id: NodeId, context: Context) -> Outcome<TermId> {
        if let Some(&(_, term)) = binding.target.iter().chain(&binding.places).find(|known| known.0 == id) {
            return Ok(term);
        }
        let node = &self.plan.graph[id];
        let key = (id, context.shifted, context.link.map(|link| link.links));
        let is_shared =
            self.plan.usage[id.index()].users > 1 && !matches!(node.operator, Operator::Number(_) | Operator::Value);
        if is_shared && let Some(&term) = binding.bound.get(&key) {
            return Ok(term);
        }
        let term = match self.bind_operand(binding, id, node, context) {
            Err(fault) if context.guarded && fault.is_fault() => {
                binding.failures.push(*fault);
                binding
                    .expression
                    .failed(binding.failures.len() - 1, matches!(node.value_type, Type::Truth | Type::Region))
            }
            outcome => outcome?,
        };
        if is_shared {
            binding.bound.insert(key, term);
        }
        Ok(term)
    }

    fn bind_operand(&mut self, binding: &mut Binding, id: NodeId, node: &Node, context: Context) -> Outcome<TermId> {
        if !node.value_type.is_cellwise() {
            return Ok(binding.expression.constant(self.number(id)?));
        }
        if let Some(swept) = binding.swept
            && node.value_type == Type::Region
            && context.link.is_none()
            && !matches!(node.operator, Operator::Cells | Operator::Spread(_))
            && self.cache.is_unwritten_since(swept, &self.plan.usage[id.index()].reads)
            && let Some(region) = unless_fault(self.layer(id))?
        {
            return Ok(binding.expression.input(region));
        }
        let is_stencil = is_stencil(&node.operator);
        if is_fused(self.plan, id) && !(is_stencil && context.shifted) {
            let term = self.bind_root(binding, id, context)?;
            // Guards do not reach into a stencil, so one that may fault is computed whole.
            if !(is_stencil && binding.expression.may_fault(term)) {
                return Ok(term);
            }
        }
        Ok(binding.expression.input(self.layer(id)?))
    }

    /// The term for the grid's own values.
    pub(super) fn bind_value(&self, binding: &mut Binding) -> TermId {
        *binding.value.get_or_insert_with(|| binding.expression.input(self.world.cells.clone()))
    }

    /// The term for a node that is computed cell by cell.
    pub(super) fn bind_root(&mut self, binding: &mut Binding, id: NodeId, context: Context) -> Outcome<TermId> {
        let (plan, node) = (self.plan, &self.plan.graph[id]);
        let link = || context.link.expect("the checker allows `move` only in a link");
        #[expect(clippy::wildcard_enum_match_arm, reason = "what is not fused is bound as an input")]
        Ok(match node.operator {
            Operator::Value => self.bind_value(binding),
            Operator::Kind(kind) => {
                let value = self.bind_value(binding);
                membership(&mut binding.expression, value, std::slice::from_ref(&self.legend().kinds[kind]))
            }
            Operator::Cells if self.world.window.is_some() => binding.expression.constant(1),
            Operator::Cells => binding.expression.cells(),
            Operator::Spread(operand) => self.bind(binding, operand, context)?,
            Operator::Coordinate { axis } => {
                let axis = self.axis(axis, node.span)?;
                binding.spills = true;
                binding.expression.coordinate(axis, self.world.origin[axis])
            }
            Operator::MoveOffset { axis } => binding.expression.move_offset(self.axis(axis, node.span)?, link().reach),
            Operator::MoveIndex => binding.expression.move_index(link().offsets),
            Operator::Next(operand) => {
                let term = self.bind(binding, operand, Context { shifted: true, ..context })?;
                if context.shifted { term } else { binding.expression.next(term) }
            }
            Operator::And { left, right } => self.bind_unless(binding, [left, right], 1, Expression::and, context)?,
            Operator::Or { left, right } => self.bind_unless(binding, [left, right], 0, Expression::or, context)?,
            Operator::Otherwise { value, fallback } => {
                self.bind_unless(binding, [value, fallback], INF, Expression::otherwise, context)?
            }
            Operator::If { condition, then, otherwise } => {
                let condition = self.bind(binding, condition, context)?;
                // Where the condition is the same in every cell, only what it lets through is evaluated.
                if let Some(holds) = binding.expression.as_constant(condition) {
                    return self.bind(binding, if holds != 0 { then } else { otherwise }, context);
                }
                let then = self.bind(binding, then, context.under_guard())?;
                let otherwise = self.bind(binding, otherwise, context.under_guard())?;
                binding.expression.choose(condition, then, otherwise)
            }
            Operator::Peek { operand, ref offset } => {
                let term = self.bind_stencil_operand(binding, operand)?;
                let offset =
                    offset.iter().map(|&by| self.amount(by, "an offset", None, node.span)).collect::<Outcome<_>>()?;
                let offset = Offsets::new(self.world.shape.dimensions(), self.world.reordered(offset));
                binding.spills |= self.reaches_from_slack(operand, &offset);
                binding.expression.peek(term, offset, nothing(node.value_type))
            }
            Operator::Lookup { list, index: key } | Operator::FindEach { list, field: key } => {
                self.bind_mapped(binding, id, [list, key], context)?
            }
            Operator::Gather { operand, coordinates: ref numbers }
            | Operator::PeekBy { operand, offset: ref numbers } => {
                self.bind_gathered(binding, id, operand, numbers, context)?
            }
            Operator::Neighbors { operand, .. } if let Some(term) = self.bind_by_axes(binding, id, operand)? => term,
            Operator::Neighbors { operand, links } | Operator::NeighborsExtreme { operand, links, .. } => {
                let term = self.bind_stencil_operand(binding, operand)?;
                let offsets = self.offsets(links)?;
                let keep = self.bind(binding, plan.graph.clauses(links).keep, Context::link(links, &offsets, true))?;
                binding.spills |= !plan.are_plain(links) || self.reaches_from_slack(operand, &offsets);
                binding.at(id).neighbors(fold_of(&node.operator), term, keep, offsets)
            }
            Operator::Negate(operand) => {
                let operand = self.bind(binding, operand, context)?;
                binding.at(id).negate(operand)
            }
            Operator::Abs(operand) => {
                let operand = self.bind(binding, operand, context)?;
                binding.at(id).abs(operand)
            }
            Operator::Not(operand) => {
                let operand = self.bind(binding, operand, context)?;
                binding.at(id).not(operand)
            }
            Operator::Arithmetic { operator, left, right } => {
                let left = self.bind(binding, left, context)?;
                let right = self.bind(binding, right, context)?;
                binding.at(id).arithmetic(operator, left, right)
            }
            Operator::Compare { comparison, left, right } => {
                let left = self.bind(binding, left, context)?;
                let right = self.bind(binding, right, context)?;
                binding.at(id).compare(comparison, left, right)
            }
            Operator::Writable(operand) => {
                let value = self.bind(binding, operand, context)?;
                let expression = binding.at(id);
                let allowed = if self.legend().closed {
                    membership(expression, value, &self.legend().kinds)
                } else if expression.interval(value).infinite {
                    expression.compare_to(Comparison::NotEqual, value, INF)
                } else {
                    return Ok(value);
                };
                expression.writable(value, allowed)
            }
            _ => binding.expression.input(self.layer(id)?),
        })
    }

    /// An operator whose result is its first operand unless that is `unsettled`, and only then needs the second.
    fn bind_unless(
        &mut self,
        binding: &mut Binding,
        [first, second]: [NodeId; 2],
        unsettled: i64,
        combine: fn(&mut Expression, TermId, TermId) -> TermId,
        context: Context,
    ) -> Outcome<TermId> {
        let first = self.bind(binding, first, context)?;
        match binding.expression.as_constant(first) {
            Some(known) if known == unsettled => self.bind(binding, second, context),
            Some(_) => Ok(first),
            None => {
                let second = self.bind(binding, second, context.under_guard())?;
                Ok(combine(&mut binding.expression, first, second))
            }
        }
    }

    pub(super) fn bind_stencil_operand(&mut self, binding: &mut Binding, id: NodeId) -> Outcome<TermId> {
        if precedes_stencil(self.plan, id) {
            return Ok(binding.expression.input(self.layer(id)?));
        }
        // An earlier, guarded use may have bound it as a failure. Here its fault is the whole stencil's.
        let term = self.bind(binding, id, Context::default())?;
        if binding.expression.may_fault(term) { Ok(binding.expression.input(self.layer(id)?)) } else { Ok(term) }
    }
}

/// For a `Neighbors` or a `NeighborsExtreme`.
pub fn fold_of(operator: &Operator) -> Fold {
    let Operator::NeighborsExtreme { reduction, .. } = *operator else { return Fold::Sum };
    if reduction == Reduction::Min { Fold::Min } else { Fold::Max }
}

/// Whether a value is one of the kinds'.
fn membership(expression: &mut Expression, value: TermId, kinds: &[Kind]) -> TermId {
    if let Some(number) = expression.as_constant(value) {
        return expression.constant(kinds.iter().any(|kind| kind.holds(number)).into());
    }
    let mut tests: Vec<TermId> = Vec::new();
    for range in kinds.iter().flat_map(|kind| &kind.values) {
        tests.push(if range.start() == range.end() {
            expression.compare_to(Comparison::Equal, value, *range.start())
        } else {
            let above = expression.compare_to(Comparison::GreaterOrEqual, value, *range.start());
            let below = expression.compare_to(Comparison::LessOrEqual, value, *range.end());
            expression.and(above, below)
        });
    }
    // Joined in pairs, so that a long legend does not make a deep expression.
    while tests.len() > 1 {
        tests = tests
            .chunks(2)
            .map(|pair| if let [one, other] = *pair { expression.or(one, other) } else { pair[0] })
            .collect();
    }
    tests.pop().unwrap_or_else(|| expression.constant(0))
}
