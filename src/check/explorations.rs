//! `explore`, its moves and its members.

use super::checker::{Checker, Value};
use super::enclosures::Enclosure;
use super::members::Member;
use super::names::Meaning;
use super::symbols::{Namespace, SymbolId};
use super::world::World;
use crate::diagnostics::{Role, StateProblem, TypeProblem};
use crate::ir::{self, Effects, Finding, Operator, StateList, StatementKind, States, Type, VariableId, flatten};
use crate::number::{Comparison, INF};
use crate::span::Span;
use crate::syntax::tree::{Exploration, Expression, ExpressionKind, Go, Name, StateVariable};

pub const EXPLORATION_MEMBERS: &[Member] = &[
    ("found", "Whether a goal is reached."),
    ("cost", "The cost of the first goal taken; `inf` if there is none."),
    ("path", "`.path.x` lists `x` in each state on the way to that goal."),
    ("best", "`.best.x` lists `x` in each state on any cheapest way to a goal."),
    ("goals", "`.goals.x` lists `x` in every goal that can be reached."),
    ("seen", "`.seen.x` lists `x` in every state that can be reached."),
];

/// What is known about one [`Type::Exploration`].
pub struct ExplorationType {
    state: Vec<(String, Type)>,
    symbols: Vec<SymbolId>,
    wanted: Vec<StateList>,
    /// Another whose values may stand in for this one's, so that both must keep the same lists; else itself.
    merged_with: usize,
}

/// A search whose goal or body is being checked.
pub struct OpenExploration {
    pub head: Span,
    /// Its goal and body, where `cost` is its own.
    scope: Span,
    cost: VariableId,
    state: Vec<SymbolId>,
    has_go: bool,
}

impl<'a> Checker<'a> {
    pub fn exploration(&mut self, exploration: &'a Exploration<'a>, span: Span) -> Option<Value> {
        let Exploration { state, goal, body, head } = exploration;
        let head = *head;
        let starts: Vec<_> = state.iter().map(|variable| self.state_variable(variable, span)).collect();
        let cost = self.new_variable("cost".to_owned(), Type::Number, head);
        let scope = Span::new(goal.as_ref().map_or(body.span, |goal| goal.span).start, span.end);
        let symbols = starts.iter().map(|&(symbol, _)| symbol).collect();
        self.open_explorations.push(OpenExploration { head, scope, cost, state: symbols, has_go: false });
        let goal = goal.as_ref().map(|goal| self.goal(goal));
        let errors = self.problems.count();
        let body = self.enclosed(Enclosure::Exploration, head, body);
        let OpenExploration { has_go, state: symbols, .. } = self.open_explorations.pop()?;
        if !has_go && self.problems.count() == errors && !exploration.body.has_broken_statement() {
            return self.fail(head, StateProblem::NoGo { variable: state.first().map(|variable| variable.name.span) });
        }

        let starts: Vec<(VariableId, Value)> = starts.into_iter().map(|(_, start)| start).collect::<Option<_>>()?;
        let holds_grid = Effects::of(&self.program.graph, &body).changes_grid();
        if let World::Live(grid) = self.world
            && let Some(growing) = grid.growing.filter(|_| holds_grid)
        {
            let writes = |statement: &&ir::Statement| {
                matches!(statement.kind, StatementKind::Step(_) | StatementKind::Slide { .. })
            };
            let place = flatten(&body).into_iter().find(writes).map_or(head, |statement| statement.span);
            return self.fail(place, StateProblem::GrowingState { growing });
        }
        let id = self.exploration_types.len();
        let variables = &self.program.variables;
        let named = |&(variable, _): &(VariableId, Value)| {
            (variables[variable.index()].name.clone(), variables[variable.index()].value_type)
        };
        self.exploration_types.push(ExplorationType {
            state: starts.iter().map(named).collect(),
            symbols,
            wanted: Vec::new(),
            merged_with: id,
        });
        let lowered = ir::Exploration {
            id: id as u32,
            state: starts.iter().map(|&(variable, _)| variable).collect(),
            cost,
            start: self.first_moves(state, &starts, head),
            goal: goal.map_or(Some(None), |goal| goal.map(Some))?,
            body,
            holds_grid,
            wanted: Vec::new(),
        };
        Some(self.add(Operator::Explore(Box::new(lowered)), Type::Exploration(id as u32), head))
    }

    /// Its symbol, and its variable with the value or the items that it starts from.
    fn state_variable(
        &mut self,
        variable: &'a StateVariable<'a>,
        whole: Span,
    ) -> (SymbolId, Option<(VariableId, Value)>) {
        let StateVariable { name, start, is_each } = variable;
        let scope = Span::new(start.span.end, whole.end);
        let start = if *is_each {
            self.items(start)
        } else {
            self.expression(start).map(|start| self.with_known_items(*name, start))
        };
        let mut value_type =
            start.and_then(|start| if *is_each { start.value_type.item() } else { Some(start.value_type) });
        if let (Some(found), Some(start)) = (value_type, start)
            && found.listed().is_none()
        {
            value_type = self.fail(start.span, TypeProblem::NotListable(found));
        }
        if name.text == "cost" {
            self.problems.report(name.span, StateProblem::StateNamedCost);
        }
        let symbol = self.declare(*name, Role::State, scope, Meaning::Unknown);
        let is_open = !is_each && start.is_some_and(|start| self.is_open(start));
        let variable = self.bind(symbol, value_type, is_open);
        start.inspect(|&start| _ = self.root(start));
        (symbol, variable.zip(start))
    }

    fn goal(&mut self, goal: &'a Expression<'a>) -> Option<ir::NodeId> {
        let value = self.expression(goal)?;
        if let &Operator::Compare { comparison: Comparison::Equal, left, right } = self.operator_of(value)
            && value.value_type == Type::Region
        {
            let found = [left, right].map(|side| self.value(side).value_type);
            return self.fail(value.span, StateProblem::CellwiseGoal { are_regions: found.contains(&Type::Region) });
        }
        self.fit(value, Type::Truth, "until").map(|value| self.root(value))
    }

    /// The header as statements: each declaration, with those after it inside its loop, and then a free move.
    fn first_moves(
        &mut self,
        written: &[StateVariable<'_>],
        starts: &[(VariableId, Value)],
        head: Span,
    ) -> Vec<ir::Statement> {
        let state = starts.iter().map(|&(variable, start)| self.variable(variable, start.span).node).collect();
        let cost = self.number(0, head).node;
        let mut block = vec![ir::Statement { kind: StatementKind::Go { cost, state }, span: head }];
        for (written, &(variable, start)) in written.iter().zip(starts).rev() {
            let kind = if written.is_each {
                StatementKind::For { variable, items: start.node, body: std::mem::take(&mut block) }
            } else {
                StatementKind::Let { variable, value: start.node }
            };
            block.insert(0, ir::Statement { kind, span: written.name.span.to(start.span) });
        }
        block
    }

    /// The built-in name `cost`.
    pub fn state_cost(&mut self, span: Span) -> Option<Value> {
        match self.open_explorations.iter().rev().find(|open| open.scope.range().contains(&span.start)) {
            Some(open) => Some(self.variable(open.cost, span)),
            None if self.is_in_broken_statement() => None,
            None => self.unknown(Namespace::Value, Name { text: "cost", span }),
        }
    }

    pub fn go(&mut self, go: &'a Go<'a>, span: Span) -> Option<ir::Statement> {
        let Some(open) = self.open_explorations.last_mut() else {
            return if self.is_in_broken_statement() { None } else { self.fail(span, StateProblem::GoOutsideSearch) };
        };
        open.has_go = true;
        let head = open.head;
        let symbols = open.state.clone();
        let condition = go.condition.as_ref().map(|condition| self.root_as(condition, Type::Truth, "when"));
        let cost = match &go.cost {
            Some(cost) => self.lower_as(cost, Type::Number, "cost"),
            None => Some(self.number(1, span)),
        };
        let mut state: Vec<Option<Value>> = symbols.iter().map(|&symbol| self.value_of(symbol, span)).collect();
        // For each variable: where it was first named, and the copy that its items are set in.
        let mut named: Vec<Option<(Span, Option<VariableId>)>> = vec![None; symbols.len()];
        let mut steps = Vec::new();
        let updated = self.each(&go.updates, |checker, update| {
            let name = update.name;
            let symbol = checker.symbols.find(Namespace::Value, name.text, name.span.start);
            let Some(place) = symbols.iter().position(|&own| Some(own) == symbol) else {
                checker.expression(&update.value);
                return checker.fail(name.span, StateProblem::NotState { head });
            };
            checker.note_assignment(symbols[place], update);
            if let Some((first, copy)) = named[place]
                && (copy.is_none() || update.path.is_empty())
            {
                return checker.fail(name.span, StateProblem::NamedTwice { first });
            }
            let current = state[place].map(|current| current.at(name.span));
            let changed = checker.changed(current, update);
            let (current, (path, value)) = (current?, changed?);
            if path.is_empty() {
                named[place] = Some((name.span, None));
                state[place] = Some(value);
                return Some(());
            }
            let variable = named[place].and_then(|(_, copy)| copy).unwrap_or_else(|| {
                let declared = checker.symbols.all[symbols[place]].span;
                let variable = checker.new_variable(name.text.to_owned(), current.value_type, declared);
                steps.push(ir::Statement { kind: StatementKind::Let { variable, value: current.node }, span });
                variable
            });
            named[place] = Some((name.span, Some(variable)));
            state[place] = Some(checker.variable(variable, name.span));
            steps.push(ir::Statement {
                kind: StatementKind::SetItem { variable, path, value: value.node },
                span: update.span,
            });
            Some(())
        });
        updated?;
        let cost = cost?;
        let state = state.into_iter().map(|value| Some(value?.node)).collect::<Option<_>>()?;
        let mut statement = ir::Statement { kind: StatementKind::Go { cost: self.root(cost), state }, span };
        let guarded = |condition, then| ir::Statement {
            kind: StatementKind::If { condition, then, otherwise: Vec::new() },
            span,
        };
        if !steps.is_empty() {
            // The cost guards the changes, which here are statements that come first.
            let infinity = self.number(INF, span);
            steps.push(statement);
            statement = guarded(self.comparison(Comparison::NotEqual, cost, infinity, span).node, steps);
        }
        Some(match condition {
            Some(condition) => guarded(condition?, vec![statement]),
            None => statement,
        })
    }

    /// `.found` and `.cost`.
    pub fn finding(&mut self, exploration: Value, name: Name<'_>, is_called: bool, span: Span) -> Option<Value> {
        let (finding, result) = match name.text {
            "found" if !is_called => (Finding::Found, Type::Truth),
            "cost" if !is_called => (Finding::Cost, Type::Number),
            member => {
                let state = &self.exploration_type(exploration)?.state;
                let is_variable = state.iter().any(|(known, _)| known == member);
                let variable = if is_variable {
                    member.to_owned()
                } else {
                    state.first().map_or("cost", |(first, _)| first).to_owned()
                };
                if is_variable || states_named(member).is_some() {
                    return self.fail(name.span, StateProblem::HalfMember { variable: &variable, is_variable });
                }
                let names = EXPLORATION_MEMBERS.iter().map(|known| known.0);
                if !is_called && crate::spelling::closest(member, names).is_none() {
                    return self.fail(name.span, StateProblem::NoSuchMember { variable: &variable });
                }
                return self.unknown_member("a search", EXPLORATION_MEMBERS, name, is_called);
            }
        };
        Some(self.add(Operator::Finding { finding, exploration: exploration.node }, result, span))
    }

    fn exploration_type(&mut self, exploration: Value) -> Option<&mut ExplorationType> {
        let Type::Exploration(id) = exploration.value_type else { return None };
        self.exploration_types.get_mut(id as usize)
    }

    /// `.path.x` and its like.
    pub fn state_list(&mut self, exploration: Value, states: States, name: Name<'_>, span: Span) -> Option<Value> {
        let known = self.exploration_type(exploration)?;
        let variable = known.state.iter().position(|(own, _)| own == name.text);
        if variable.is_none() && name.text != "cost" {
            let names: Vec<String> = known.state.iter().map(|(own, _)| own.clone()).collect();
            let members: Vec<(&str, &str)> =
                names.iter().map(String::as_str).chain(["cost"]).map(|own| (own, "")).collect();
            return self.unknown_member("this search's state", &members, name, false);
        }
        let list = StateList { states, variable };
        known.wanted.push(list);
        let result = variable.map_or(Type::Number, |place| known.state[place].1).listed()?;
        if let Some(symbol) = variable.map(|place| known.symbols[place]) {
            self.symbols.all[symbol].reads.push(name.span);
        }
        Some(self.add(Operator::Finding { finding: Finding::List(list), exploration: exploration.node }, result, span))
    }

    fn representative(&self, mut id: usize) -> usize {
        while self.exploration_types[id].merged_with != id {
            id = self.exploration_types[id].merged_with;
        }
        id
    }

    /// Lets two searches stand in for each other, if their states are alike.
    pub fn merge_explorations(&mut self, one: u32, other: u32) -> bool {
        let [one, other] = [one, other].map(|id| self.representative(id as usize));
        let are_alike = self.exploration_types[one].state == self.exploration_types[other].state;
        if are_alike {
            self.exploration_types[one.max(other)].merged_with = one.min(other);
        }
        are_alike
    }

    /// For each search, the lists that the program mentions.
    pub fn wanted_lists(&self) -> Vec<Vec<StateList>> {
        let mut merged = vec![Vec::new(); self.exploration_types.len()];
        for (id, known) in self.exploration_types.iter().enumerate() {
            let all = &mut merged[self.representative(id)];
            for list in &known.wanted {
                if !all.contains(list) {
                    all.push(*list);
                }
            }
        }
        (0..merged.len()).map(|id| merged[self.representative(id)].clone()).collect()
    }
}

pub fn states_named(member: &str) -> Option<States> {
    Some(match member {
        "path" => States::Path,
        "best" => States::Best,
        "goals" => States::Goals,
        "seen" => States::Seen,
        _ => return None,
    })
}

pub fn is_exploration(expression: &Expression<'_>) -> bool {
    matches!(*expression.kind, ExpressionKind::Explore(_))
}
