//! Drops the nodes that no statement uses, and gives each loop the parts of its history that are read.

use super::checker::Checker;
use crate::ir::{Graph, History, NodeId, Operator, Program, Statement, StatementKind, for_each_statement};

impl Checker<'_> {
    pub fn finish(&mut self, mut body: Vec<Statement>) -> Program {
        let mut program = std::mem::take(&mut self.program);
        let nodes = program.graph.nodes;
        let mut used = vec![false; nodes.len()];
        for_each_statement(&mut body, &mut |statement| statement.for_each_node(|root| used[root.index()] = true));
        for (index, node) in nodes.iter().enumerate().rev() {
            if used[index] {
                node.operator.operands().iter().for_each(|operand| used[operand.index()] = true);
            }
        }

        let mut is_read = vec![false; program.variables.len()];
        let mut renumbered: Vec<NodeId> = Vec::with_capacity(nodes.len());
        program.graph = Graph { nodes };
        let mut kept = 0;
        program.graph.nodes.retain_mut(|node| {
            let is_used = used[renumbered.len()];
            renumbered.push(NodeId(kept));
            kept += u32::from(is_used);
            node.operator.for_each_operand_mut(|operand| *operand = renumbered[operand.index()]);
            if let (Operator::Variable(variable), true) = (&node.operator, is_used) {
                is_read[variable.index()] = true;
            }
            is_used
        });

        program.names.retain(|(node, _)| used[node.index()]);
        program.names.iter_mut().for_each(|(node, _)| *node = renumbered[node.index()]);

        let mut complete_history = |statement: &mut Statement| {
            if let StatementKind::Loop(repeated) = &mut statement.kind
                && let Ok(index) = self.histories.binary_search_by_key(&repeated.id, |history| history.id)
            {
                repeated.history = self.histories[index].parts;
                let History { rounds, last, time, changes, stable, period } = &mut repeated.history;
                for part in [rounds, last, time, changes, stable, period] {
                    part.take_if(|variable| !is_read[variable.index()]);
                }
            }
        };
        for_each_statement(&mut body, &mut |statement| {
            statement.for_each_node_mut(|root| *root = renumbered[root.index()]);
            complete_history(statement);
        });
        let mut wanted = self.wanted_lists();
        for node in &mut program.graph.nodes {
            if let Operator::Explore(exploration) = &mut node.operator {
                exploration.wanted = std::mem::take(&mut wanted[exploration.id as usize]);
                for_each_statement(&mut exploration.body, &mut complete_history);
            }
        }
        Program { body, ..program }
    }
}
