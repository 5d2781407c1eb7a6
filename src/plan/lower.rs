//! Copying what a program uses into a graph in which equal subexpressions are one node.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{assignments, growth};
use crate::ir::{self, Graph, NodeId, Operator, Reduction, Rule, Statement, StatementKind, Type, for_each_statement};
use crate::span::Span;

pub struct Lowered {
    pub graph: Graph,
    pub body: Vec<Statement>,
    pub names: FxHashMap<NodeId, String>,
    /// See [`Growth::places`](super::Growth::places).
    pub places: FxHashSet<NodeId>,
}

struct Builder {
    graph: Graph,
    known: FxHashMap<(Operator, Type), NodeId>,
    /// The new node for each of the program's.
    renamed: Vec<NodeId>,
    is_growing: bool,
    places: FxHashSet<NodeId>,
}

pub fn lower(program: &ir::Program, optimized: bool) -> Lowered {
    let mut builder = Builder {
        graph: Graph::default(),
        known: FxHashMap::default(),
        renamed: Vec::new(),
        is_growing: program.is_growing(),
        places: FxHashSet::default(),
    };
    for node in &program.graph.nodes {
        let mut operator = node.operator.clone();
        operator.for_each_operand_mut(|operand| *operand = builder.renamed[operand.index()]);
        if let Operator::Explore(exploration) = &mut operator {
            builder.rewrite_statements(&mut exploration.body, optimized);
        }
        let id = builder.rewritten(operator, node.value_type, node.span, optimized);
        builder.renamed.push(id);
    }
    let mut body = program.body.clone();
    for_each_statement(&mut body, &mut |statement| statement.for_each_node_mut(|id| *id = builder.renamed[id.index()]));
    builder.rewrite_statements(&mut body, optimized);
    let names = program.names.iter().map(|(id, name)| (builder.renamed[id.index()], name.clone())).collect();
    Lowered { graph: builder.graph, body, names, places: builder.places }
}

impl Builder {
    fn node(&mut self, operator: Operator, value_type: Type, span: Span) -> NodeId {
        *self
            .known
            .entry((operator, value_type))
            .or_insert_with_key(|key| self.graph.add(key.0.clone(), value_type, span))
    }

    fn rewritten(&mut self, operator: Operator, value_type: Type, span: Span, optimized: bool) -> NodeId {
        if let Operator::Length(list) = operator
            && let Operator::Components { region, links } = self.graph[list].operator
            && optimized
        {
            return self.node(Operator::CountComponents { region, links }, Type::Number, span);
        }
        // `in` guards as `and` does, so each of these is a question about one region.
        if let Operator::ReduceCells { reduction, operand, within: Some(within) } = operator {
            if matches!(reduction, Reduction::Count | Reduction::Any) {
                return self.question(reduction, within, operand, value_type, span);
            }
            if reduction == Reduction::All {
                let failing = self.node(Operator::Not(operand), Type::Region, span);
                let any = self.question(Reduction::Any, within, failing, Type::Truth, span);
                return self.node(Operator::Not(any), Type::Truth, span);
            }
        }
        self.node(operator, value_type, span)
    }

    fn question(&mut self, reduction: Reduction, left: NodeId, right: NodeId, result: Type, span: Span) -> NodeId {
        let operand = self.node(Operator::And { left, right }, Type::Region, span);
        self.node(Operator::ReduceCells { reduction, operand, within: None }, result, span)
    }

    fn rewrite_statements(&mut self, body: &mut [Statement], optimized: bool) {
        for_each_statement(body, &mut |statement| {
            if let StatementKind::Step(rules) = &statement.kind {
                let poke = if optimized { self.poke(rules, statement.span) } else { None };
                statement.kind = poke.unwrap_or_else(|| StatementKind::Write(self.next_values(rules, statement.span)));
            }
            if let (StatementKind::Assign { variable, value }, true) = (&mut statement.kind, optimized) {
                *value = assignments::rewritten(&mut self.graph, *variable, *value);
            }
            if let (StatementKind::SetItem { variable, path, value }, true) = (&mut statement.kind, optimized) {
                *value = assignments::rewritten_item(&mut self.graph, *variable, path, *value);
            }
        });
    }

    /// The field of every cell's value after one round of the rules.
    fn next_values(&mut self, rules: &[Rule], span: Span) -> NodeId {
        let mut next = self.node(Operator::Value, Type::Field, span);
        for rule in rules.iter().rev() {
            let then = self.graph.add(Operator::Writable(rule.value), Type::Field, span);
            let condition = if self.is_growing {
                growth::with_own_place(&mut self.graph, *rule, &mut self.places)
            } else {
                rule.region
            };
            next = self.graph.add(Operator::If { condition, then, otherwise: next }, Type::Field, span);
        }
        next
    }

    /// A step whose one rule is about one cell.
    fn poke(&mut self, rules: &[Rule], span: Span) -> Option<StatementKind> {
        let &[Rule { mut region, value, .. }] = rules else { return None };
        let mut condition = None;
        if let Operator::And { left, right } = self.graph[region].operator {
            region = left;
            condition = Some(right);
        }
        let Operator::At(coordinates) = self.graph[region].operator.clone() else { return None };
        if let (&Operator::Spread(value), None) = (&self.graph[value].operator, condition)
            && !(self.is_growing && growth::may_depend_on_window(&self.graph, value))
        {
            return Some(StatementKind::Poke { coordinates, value });
        }
        // On an endless plane the window would have to grow before a field could be read in that cell.
        if self.is_growing {
            return None;
        }
        let mut layer = value;
        if let Some(condition) = condition {
            let otherwise = self.node(Operator::Value, Type::Field, span);
            layer = self.node(Operator::If { condition, then: value, otherwise }, Type::Field, span);
        }
        let value = self.node(Operator::InCell { layer, coordinates: coordinates.clone() }, Type::Number, span);
        Some(StatementKind::Poke { coordinates, value })
    }
}
