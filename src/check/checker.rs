//! The state of one pass over a program, and the making of typed nodes.
//!
//! A function that lowers something returns `None` if it is unknown: its error has been reported, or it depends on a
//! parameter of a definition that is not being expanded. All parts are lowered before any `?`, to find every error.

use rustc_hash::FxHashMap;

use super::change::LoopHistory;
use super::definitions::Expansion;
use super::enclosures::Enclosure;
use super::explorations::{ExplorationType, OpenExploration};
use super::lists::ListTypes;
use super::names::Meaning;
use super::recurrences::SelfUse;
use super::symbols::{SymbolId, Symbols};
use super::unknown::UnknownName;
use super::world::World;
use crate::diagnostics::{PointProblem, Problem, Problems, SyntaxProblem, TypeProblem, Wanted, WorldProblem};
use crate::ir::{NodeId, Operator, Program, Type, Variable, VariableId};
use crate::limits::{MAX_EXPANDED_DEPTH, MAX_EXPANDED_SIZE};
use crate::span::Span;
use crate::syntax::tree::{Block, Expression};

pub struct Checker<'a> {
    pub source: &'a str,
    pub root: &'a Block<'a>,
    pub problems: Problems<'a>,
    pub program: Program,
    /// One for each node of the program's graph.
    pub facts: Vec<Facts>,
    pub symbols: Symbols<'a>,
    /// One for each symbol.
    pub meanings: Vec<Meaning<'a>>,
    /// Each symbol by the place of its declaration, which is checked again at each use of a definition around it.
    pub declarations: FxHashMap<usize, SymbolId>,
    pub unknown_names: Vec<UnknownName<'a>>,
    pub expansions: FxHashMap<Expansion, Option<Value>>,
    pub list_types: ListTypes,
    pub exploration_types: Vec<ExplorationType>,
    /// Outermost first.
    pub open_explorations: Vec<OpenExploration>,
    /// The variable of the `solve` being checked.
    pub solving: Option<VariableId>,
    pub histories: Vec<LoopHistory>,
    /// The place of every rule and `erode`, in the order of the text.
    pub rule_spans: Vec<Span>,
    pub world: World,
    /// Which pairs of kinds share a value, as far as that has been asked.
    pub overlaps: FxHashMap<(usize, usize), bool>,
    pub missing_grid_reported: bool,
    /// Where the block being checked ends.
    pub block_end: usize,
    /// Outermost first, each with its head.
    pub enclosures: Vec<(Enclosure, Span)>,
    /// How many `Loop` statements have been made.
    pub loop_count: usize,
    /// The blocks and `else if`s, or else the expressions, that enclose what is being checked.
    pub statement_depth: usize,
    pub expression_depth: usize,
    pub work: usize,
}

/// A node, with the place where it is being used.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub node: NodeId,
    pub value_type: Type,
    pub span: Span,
}

#[derive(Clone, Copy, Default)]
pub struct Facts {
    depth: usize,
    /// A `next` or `move` below this node that no link has claimed yet.
    needs_link: Option<NodeId>,
    /// It is a list that could still have items of any type.
    pub is_open: bool,
    pub self_use: Option<SelfUse>,
}

impl Value {
    pub fn is_numeric(self) -> bool {
        matches!(self.value_type, Type::Number | Type::Field)
    }

    pub fn is_logical(self) -> bool {
        matches!(self.value_type, Type::Truth | Type::Region)
    }

    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }
}

impl<'a> Checker<'a> {
    pub fn new(source: &'a str, root: &'a Block<'a>, problems: Problems<'a>, list_types: ListTypes) -> Self {
        Self {
            source,
            root,
            problems,
            program: Program::default(),
            facts: Vec::new(),
            symbols: Symbols::default(),
            meanings: Vec::new(),
            declarations: FxHashMap::default(),
            unknown_names: Vec::new(),
            expansions: FxHashMap::default(),
            list_types,
            exploration_types: Vec::new(),
            open_explorations: Vec::new(),
            solving: None,
            histories: Vec::new(),
            rule_spans: Vec::new(),
            world: World::Absent,
            overlaps: FxHashMap::default(),
            missing_grid_reported: false,
            block_end: root.span.end,
            enclosures: Vec::new(),
            loop_count: 0,
            statement_depth: 0,
            expression_depth: 0,
            work: 0,
        }
    }

    pub fn fail<T>(&mut self, span: Span, problem: impl Problem) -> Option<T> {
        self.problems.report(span, problem);
        None
    }

    pub fn mismatch<T>(&mut self, value: Value, user: &str, wanted: Wanted) -> Option<T> {
        if value.is_point() && matches!(wanted, Wanted::Exactly(Type::Region) | Wanted::Logical) {
            return self.fail(value.span, PointProblem::PointForRegion { user });
        }
        self.fail(value.span, TypeProblem::Mismatch { user, wanted, found: value.value_type })
    }

    /// Counts one more part of the expanded program.
    pub fn spend(&mut self, span: Span) -> Option<()> {
        self.work += 1;
        if self.work > MAX_EXPANDED_SIZE {
            self.problems.give_up(span, SyntaxProblem::ExpansionTooLarge);
        }
        (!self.problems.gave_up()).then_some(())
    }

    pub fn add(&mut self, operator: Operator, value_type: Type, span: Span) -> Value {
        let mut facts = Facts::default();
        if value_type.is_cellwise() {
            self.dimensions(span);
        }
        for operand in operator.operands() {
            let below = self.facts[operand.index()];
            facts.depth = facts.depth.max(below.depth + 1);
            match (&operator, below.needs_link) {
                (_, None) => {}
                (Operator::Links(clauses), _) if operand != clauses.offsets && operand != clauses.stride => {}
                (Operator::Next(_), Some(inner)) => {
                    self.problems.report(self.program.graph[inner].span, WorldProblem::NestedNext { outer: span });
                }
                _ if operator.is_pointwise() || operator.looked_into().is_some_and(|whole| whole != operand) => {
                    facts.needs_link = facts.needs_link.or(below.needs_link)
                }
                _ => self.refuse_link(operand, span),
            }
        }
        if facts.depth > MAX_EXPANDED_DEPTH {
            self.problems.give_up(span, SyntaxProblem::ExpansionTooDeep);
        }
        if operator.needs_link() {
            facts.needs_link = Some(NodeId(self.facts.len() as u32));
        }
        facts.is_open = self.stays_open(&operator, value_type);
        facts.self_use = self.self_use(&operator, span);
        self.facts.push(facts);
        Value { node: self.program.graph.add(operator, value_type, span), value_type, span }
    }

    /// A node that has been made, as used where it stands.
    pub fn value(&self, node: NodeId) -> Value {
        Value { node, value_type: self.program.graph[node].value_type, span: self.program.graph[node].span }
    }

    fn refuse_link(&mut self, node: NodeId, user: Span) {
        if let Some(node) = self.facts[node.index()].needs_link {
            self.problems.report(self.program.graph[node].span, WorldProblem::OutsideLink { user });
        }
    }

    /// The value as a statement uses it.
    pub fn root(&mut self, value: Value) -> NodeId {
        self.refuse_link(value.node, value.span);
        value.node
    }

    pub fn number(&mut self, number: i64, span: Span) -> Value {
        self.add(Operator::Number(number), Type::Number, span)
    }

    pub fn truth(&mut self, truth: bool, span: Span) -> Value {
        self.add(Operator::Truth(truth), Type::Truth, span)
    }

    pub fn operator_of(&self, value: Value) -> &Operator {
        &self.program.graph[value.node].operator
    }

    pub fn literal(&self, value: Value) -> Option<i64> {
        match self.operator_of(value) {
            Operator::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn new_variable(&mut self, name: String, value_type: Type, span: Span) -> VariableId {
        self.program.variables.push(Variable { name, value_type, span });
        VariableId(self.program.variables.len() as u32 - 1)
    }

    /// A number or a truth in every cell; anything else as it is.
    pub fn spread(&mut self, value: Value) -> Value {
        match value.value_type {
            Type::Number => self.add(Operator::Spread(value.node), Type::Field, value.span),
            Type::Truth => self.add(Operator::Spread(value.node), Type::Region, value.span),
            _ => value,
        }
    }

    /// The value as exactly that type, if it can stand for one. Nothing is reported.
    pub fn convert(&mut self, value: Value, wanted: Type) -> Option<Value> {
        match (value.value_type, wanted) {
            (found, _) if found == wanted => Some(value),
            (Type::Number, Type::Field) | (Type::Truth, Type::Region) => Some(self.spread(value)),
            (Type::List(_), Type::List(_)) => self.settle(value, wanted),
            (Type::Exploration(found), Type::Exploration(kept)) => {
                self.merge_explorations(found, kept).then_some(value)
            }
            _ => None,
        }
    }

    pub fn fit(&mut self, value: Value, wanted: Type, user: &str) -> Option<Value> {
        self.convert(value, wanted).or_else(|| self.mismatch(value, user, Wanted::Exactly(wanted)))
    }

    pub fn lower_as(&mut self, expression: &'a Expression<'a>, wanted: Type, user: &str) -> Option<Value> {
        let value = self.expression(expression)?;
        self.fit(value, wanted, user)
    }

    pub fn root_as(&mut self, expression: &'a Expression<'a>, wanted: Type, user: &str) -> Option<NodeId> {
        self.lower_as(expression, wanted, user).map(|value| self.root(value))
    }

    /// Lowers every item, even after one has failed.
    pub fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut lower: impl FnMut(&mut Self, I) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut all_known = true;
        let lowered = items.into_iter().filter_map(|item| {
            let lowered = lower(self, item);
            all_known &= lowered.is_some();
            lowered
        });
        Some(lowered.collect()).filter(|_| all_known)
    }
}

pub fn nodes(values: &[Value]) -> Vec<NodeId> {
    values.iter().map(|value| value.node).collect()
}

/// Runs a step of a recursion that can go thousands of levels deep.
pub fn with_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, step)
}
