//! Copying what a program uses into a graph in which equal subexpressions are one node.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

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
    known: FxHashMap<(Operator, SmallVec<[NodeId; 4]>, Type), NodeId>,
    /// The new node for each of the program's.
    renamed: Vec<NodeId>,
}

pub fn lower(program: &ir::Program, optimized: bool) -> Lowered {
    let mut builder = Builder { graph: Graph::default(), known: FxHashMap::default(), renamed: Vec::new() };
    for node in &program.graph.nodes {
        let operands: SmallVec<[NodeId; 4]> =
            node.operands.iter().map(|operand| builder.renamed[operand.index()]).collect();
        let id = builder.rewritten(node, &operands, optimized);
        builder.renamed.push(id);
    }
    let mut body = program.body.clone();
    builder.block(&mut body, optimized);
    let names = program.names.iter().map(|(id, name)| (builder.renamed[id.index()], name.clone())).collect();
    Lowered { graph: builder.graph, body, names }
}

impl Builder {
    fn node(&mut self, operator: Operator, operands: &[NodeId], value_type: Type, span: Span) -> NodeId {
        let key = (operator, SmallVec::from_slice(operands), value_type);
        *self.known.entry(key).or_insert_with_key(|key| self.graph.add(key.0.clone(), operands, value_type, span))
    }

    fn rewritten(&mut self, node: &ir::Node, operands: &[NodeId], optimized: bool) -> NodeId {
        let span = node.span;
        match (&node.operator, operands) {
            (Operator::Length, &[list]) if optimized && self.graph[list].operator == Operator::Components => {
                let operands = self.graph[list].operands.clone();
                self.node(Operator::CountComponents, &operands, Type::Number, span)
            }
            // `in` guards as `and` does, so each of these is a question about one region.
            (&Operator::ReduceCells(reduction @ (Reduction::Count | Reduction::Any)), &[region, within]) => {
                let both = self.node(Operator::And, &[within, region], Type::Region, span);
                self.node(Operator::ReduceCells(reduction), &[both], node.value_type, span)
            }
            (Operator::ReduceCells(Reduction::All), &[region, within]) => {
                let failing = self.node(Operator::Not, &[region], Type::Region, span);
                let failing = self.node(Operator::And, &[within, failing], Type::Region, span);
                let any = self.node(Operator::ReduceCells(Reduction::Any), &[failing], Type::Truth, span);
                self.node(Operator::Not, &[any], Type::Truth, span)
            }
            _ => self.node(node.operator.clone(), operands, node.value_type, span),
        }
    }

    fn block(&mut self, statements: &mut [Statement], optimized: bool) {
        for statement in statements {
            statement.for_each_node_mut(|id| *id = self.renamed[id.index()]);
            statement.blocks_mut().for_each(|block| self.block(block, optimized));
            if let StatementKind::Step(rules) = &statement.kind {
                let mut next = self.node(Operator::Value, &[], Type::Field, statement.span);
                for rule in rules.iter().rev() {
                    let value = self.graph.add(Operator::Writable, &[rule.value], Type::Field, statement.span);
                    next = self.graph.add(Operator::If, &[rule.region, value, next], Type::Field, statement.span);
                }
                statement.kind = StatementKind::Write(next);
            } else if let (StatementKind::Assign { variable, value }, true) = (&mut statement.kind, optimized) {
                *value = assignments::rewritten(&mut self.graph, *variable, *value);
            }
        }
    }
}
