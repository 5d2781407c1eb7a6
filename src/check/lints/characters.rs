//! Characters that are printed as their codes, because a character is a number.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linter;
use crate::diagnostics::Surprise;
use crate::grid::Format;
use crate::ir::{Node, NodeId, Operator, Statement, StatementKind, Type, VariableId};

/// A variable is followed through so many others.
const MOST_PASSES: usize = 4;
/// A value is looked into so deep.
const DEEPEST: usize = 8;

/// What is known to hold characters, and nothing that was computed from them.
struct Letters {
    is_grid: bool,
    /// Numbers, and lists of them.
    variables: FxHashSet<VariableId>,
}

impl<'l> Linter<'l, '_> {
    pub(super) fn printed_codes(&mut self, statements: &[&Statement], holds_characters: bool) {
        let letters = self.letters(statements, holds_characters);
        let mut printed = Vec::new();
        for statement in statements {
            if let StatementKind::Print(values) = &statement.kind {
                printed.extend(values);
            }
        }
        let graph = &self.program.graph;
        for node in &graph.nodes {
            match node.operator {
                Operator::Join { list, .. } if self.made_items(list).is_empty() => printed.push(list),
                Operator::Join { list, .. } => printed.extend(self.made_items(list)),
                Operator::Format(ref parts) if parts.len() > 1 => printed.extend(parts),
                // A character opposite a text in an `if`.
                Operator::Format(ref parts) if matches!(**parts, [part] if graph[part].span == node.span) => {
                    if let Some(letter) = self.text(node).strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
                        self.problems.report(node.span, Surprise::CodeAmongTexts { letter });
                    }
                }
                _ => {}
            }
        }
        for part in self.reach(printed, |node| matches!(node.operator, Operator::Format(_))) {
            let node = self.node(part);
            // Someone who prints just `'a'` is asking for its code.
            let is_exempt = matches!(node.operator, Operator::Number(_)) || node.value_type.depth() > 1;
            if is_exempt || !self.holds_letters(node, &letters, DEEPEST) {
                continue;
            }
            let is_joined = self.source[..node.span.start].ends_with("join(");
            let surprise = match node.value_type {
                Type::List(_) => Surprise::PrintedCodes { is_joined },
                other => Surprise::PrintedCode { is_field: other == Type::Field },
            };
            self.problems.report(node.span, surprise);
        }
    }

    fn letters(&self, statements: &[&Statement], is_grid: bool) -> Letters {
        let mut letters = Letters { is_grid, variables: FxHashSet::default() };
        let mut sources: FxHashMap<VariableId, Vec<&Node>> = FxHashMap::default();
        for statement in statements {
            if let StatementKind::For { variable, items: value, .. }
            | StatementKind::Let { variable, value }
            | StatementKind::Assign { variable, value }
            | StatementKind::SetItem { variable, value, .. } = statement.kind
            {
                sources.entry(variable).or_default().push(self.node(value));
            }
        }
        for node in &self.program.graph.nodes {
            if let Operator::Each { variable, items, .. } = node.operator {
                sources.entry(variable).or_default().push(self.node(items));
            }
        }
        for _ in 0..MOST_PASSES {
            let is_letter = |(_, values): &(&VariableId, &Vec<&Node>)| {
                let mut given =
                    values.iter().filter(|value| !is_placeholder(value) || self.text(value).starts_with('\''));
                let is_letters =
                    |value: &&Node| value.value_type != Type::Field && self.holds_letters(value, &letters, DEEPEST);
                given.clone().next().is_some() && given.all(is_letters)
            };
            letters.variables = sources.iter().filter(is_letter).map(|(&variable, _)| variable).collect();
        }
        letters
    }

    /// Whether a number, a list of them at any depth, or a field is characters as they were read or written.
    fn holds_letters(&self, node: &Node, letters: &Letters, depth: usize) -> bool {
        let holds = |inner: NodeId| depth > 0 && self.holds_letters(self.node(inner), letters, depth - 1);
        match node.operator {
            Operator::Number(_) => self.text(node).starts_with('\''),
            Operator::CodePoints(_) => true,
            Operator::Value => letters.is_grid,
            Operator::Variable(variable) => letters.variables.contains(&variable),
            Operator::AtCell { layer: inner, .. }
            | Operator::Values { field: inner, .. }
            | Operator::Item { list: inner, .. }
            | Operator::EndItem { list: inner, .. }
            | Operator::Take { list: inner, .. }
            | Operator::Drop { list: inner, .. }
            | Operator::Each { body: inner, .. }
            | Operator::Concatenate { right: inner, .. }
            | Operator::Reverse(inner)
            | Operator::Sort(inner)
            | Operator::Distinct(inner) => holds(inner),
            Operator::List(ref items) => items.first().is_some_and(|&first| holds(first)),
            Operator::If { then, otherwise, .. } => holds(then) || holds(otherwise),
            _ => false,
        }
    }

    /// The expressions whose values a list builder collects.
    fn made_items(&self, mut list: NodeId) -> &'l [NodeId] {
        loop {
            match &self.program.graph[list].operator {
                Operator::Each { body: inner, .. } | Operator::If { then: inner, .. } => list = *inner,
                Operator::List(items) => return items,
                _ => return &[],
            }
        }
    }

    /// `filled 0` in a grid of characters that is printed.
    pub(super) fn control_codes(&mut self, statements: &[&Statement]) {
        let is_text = self.program.legend.as_ref().is_some_and(|legend| legend.format == Format::Chars);
        let is_shown = self.program.graph.nodes.iter().any(|node| matches!(node.operator, Operator::Picture { .. }));
        for statement in statements.iter().filter(|_| is_text && is_shown) {
            if let StatementKind::Grid(grid) = &statement.kind
                && let Some(filling) = grid.filled.map(|filling| self.node(filling))
                && self.text(filling) == "0"
            {
                self.problems.report(filling.span, Surprise::NoCharacter);
            }
        }
    }
}

/// What a variable holds until it is given a character.
fn is_placeholder(value: &Node) -> bool {
    matches!(value.operator, Operator::Number(_))
        || matches!(&value.operator, Operator::List(items) if items.is_empty())
}
