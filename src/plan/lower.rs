//! Copying what a program uses into a graph in which equal subexpressions are one node.

use rustc_hash::FxHashMap;

use super::assignments;
use crate::ir::{self, Graph, NodeId, Operator, Reduction, Statement, StatementKind, Type};
use crate::span::Span;

pub struct Lowered {
    pub graph: Graph,
    pub body: Vec<Statement>,
    pub names: FxHashMap<NodeId, String>,
}

struct Builder {
    graph: Graph,
    known: FxHashMap<(Operator, Type), NodeId>,
    /// The new node for each of the program's.
    renamed: Vec<NodeId>,
}

pub fn lower(program: &ir::Program, optimized: bool) -> Lowered {
    let mut builder = Builder { graph: Graph::default(), known: FxHashMap::default(), renamed: Vec::new() };
    for node in &program.graph.nodes {
        let mut operator = node.operator.clone();
        operator.for_each_operand_mut(|operand| *operand = builder.renamed[operand.index()]);
        let id = builder.rewritten(operator, node.value_type, node.span, optimized);
        builder.renamed.push(id);
    }
    let mut body = program.body.clone();
    builder.block(&mut body, optimized);
    let names = program.names.iter().map(|(id, name)| (builder.renamed[id.index()], name.clone())).collect();
    Lowered { graph: builder.graph, body, names }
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

    fn block(&mut self, statements: &mut [Statement], optimized: bool) {
        for statement in statements {
            statement.for_each_node_mut(|id| *id = self.renamed[id.index()]);
            statement.blocks_mut().for_each(|block| self.block(block, optimized));
            if let StatementKind::Step(rules) = &statement.kind {
                let mut next = self.node(Operator::Value, Type::Field, statement.span);
                for rule in rules.iter().rev() {
                    let value = self.graph.add(Operator::Writable(rule.value), Type::Field, statement.span);
                    next = self.graph.add(
                        Operator::If { condition: rule.region, then: value, otherwise: next },
                        Type::Field,
                        statement.span,
                    );
                }
                statement.kind = StatementKind::Write(next);
            } else if let (StatementKind::Assign { variable, value }, true) = (&mut statement.kind, optimized) {
                *value = assignments::rewritten(&mut self.graph, *variable, *value);
            }
        }
    }
}
