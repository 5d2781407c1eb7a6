//! Copying what a program uses into a graph in which equal subexpressions are one node.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::assignments;
use crate::ir::{self, Graph, NodeId, Operator, Reduction, Statement, StatementKind, Type};
use crate::number::{Comparison, INF};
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
    dimensions: usize,
    optimized: bool,
}

pub fn lower(program: &ir::Program, optimized: bool) -> Lowered {
    let dimensions = program.legend.as_ref().map_or(0, |legend| legend.dimensions);
    let mut builder =
        Builder { graph: Graph::default(), known: FxHashMap::default(), renamed: Vec::new(), dimensions, optimized };
    for node in &program.graph.nodes {
        let operands: SmallVec<[NodeId; 4]> =
            node.operands.iter().map(|operand| builder.renamed[operand.index()]).collect();
        let id = builder.rewritten(node, &operands);
        builder.renamed.push(id);
    }
    let mut body = program.body.clone();
    builder.block(&mut body);
    let names = program.names.iter().map(|(id, name)| (builder.renamed[id.index()], name.clone())).collect();
    Lowered { graph: builder.graph, body, names }
}

impl Builder {
    fn node(&mut self, operator: Operator, operands: &[NodeId], value_type: Type, span: Span) -> NodeId {
        let key = (operator, SmallVec::from_slice(operands), value_type);
        *self.known.entry(key).or_insert_with_key(|key| self.graph.add(key.0.clone(), operands, value_type, span))
    }

    fn rewritten(&mut self, node: &ir::Node, operands: &[NodeId]) -> NodeId {
        let span = node.span;
        match (&node.operator, operands) {
            (Operator::Length, &[list]) if self.optimized && self.graph[list].operator == Operator::Components => {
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
            (Operator::ReduceCells(_) | Operator::Values, &[field, within]) if self.optimized => {
                let within = self.line_as_box(within).unwrap_or(within);
                self.node(node.operator.clone(), &[field, within], node.value_type, span)
            }
            _ => self.node(node.operator.clone(), operands, node.value_type, span),
        }
    }

    /// `row == r` and the like as a box, which costs its own cells and not a comparison in every cell.
    /// The two can differ only outside the grid.
    fn line_as_box(&mut self, region: NodeId) -> Option<NodeId> {
        let (graph, span) = (&self.graph, self.graph[region].span);
        let (Operator::Compare(Comparison::Equal), &[left, right]) =
            (&graph[region].operator, &*graph[region].operands)
        else {
            return None;
        };
        let (coordinate, place) = [(left, right), (right, left)].into_iter().find(|&(coordinate, place)| {
            graph[coordinate].operator == Operator::Coordinate && graph[place].value_type == Type::Number
        })?;
        let Operator::Number(axis) = graph[graph[coordinate].operands[0]].operator else { return None };
        let axis = usize::try_from(axis).ok().filter(|&axis| axis < self.dimensions)?;
        let mut corners = Vec::new();
        for end in [0, INF] {
            let end = self.node(Operator::Number(end), &[], Type::Number, span);
            corners.extend((0..self.dimensions).map(|other| if other == axis { place } else { end }));
        }
        Some(self.node(Operator::Box, &corners, Type::Region, span))
    }

    fn block(&mut self, statements: &mut [Statement]) {
        for statement in statements {
            statement.for_each_node_mut(|id| *id = self.renamed[id.index()]);
            statement.blocks_mut().for_each(|block| self.block(block));
            if let StatementKind::Step(rules) = &statement.kind {
                let mut next = self.node(Operator::Value, &[], Type::Field, statement.span);
                for rule in rules.iter().rev() {
                    let value = self.graph.add(Operator::Writable, &[rule.value], Type::Field, statement.span);
                    next = self.graph.add(Operator::If, &[rule.region, value, next], Type::Field, statement.span);
                }
                statement.kind = StatementKind::Write(next);
            } else if let (StatementKind::Assign { variable, value }, true) = (&mut statement.kind, self.optimized) {
                *value = assignments::rewritten(&mut self.graph, *variable, *value);
            }
        }
    }
}
