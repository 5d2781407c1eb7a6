//! Lowering statements and searches.

use smallvec::smallvec;

use super::compiler::{Compiler, Exit};
use super::instruction::{Errand, Holder, Instruction, Path, Register, Registers, Service};
use crate::input::Place;
use crate::ir::{
    Access, Effects, Exploration, NodeId, Operator, ReadTarget, Records, Slot, Statement, StatementKind, Type, Unit,
    VariableId, flatten,
};
use crate::number::{Comparison, INF};

impl<'p> Compiler<'p> {
    pub fn whole_loop(&mut self, statement: &Statement) -> bool {
        // The first states of a search are few, and are offered by the engine.
        let offers = |inner: &&Statement| matches!(inner.kind, StatementKind::Go { .. });
        if !self.plan.compiles_loop(statement) || flatten(std::slice::from_ref(statement)).iter().any(offers) {
            return false;
        }
        self.outputs = Effects::of(&self.plan.graph, std::slice::from_ref(statement)).assigned;
        if let StatementKind::Loop(inner) = &statement.kind {
            self.outputs.extend(inner.history.variables());
        }
        self.statement(statement);
        true
    }

    pub fn whole_search(&mut self, id: NodeId, exploration: &Exploration) -> bool {
        self.site.span = self.plan.graph[id].span;
        self.holds_grid = exploration.holds_grid;
        let mut state = Registers::new();
        for (position, &variable) in exploration.state.iter().enumerate() {
            let registers = self.home(variable).unwrap_or_else(|| {
                let number = self.register();
                self.numbered.insert(variable, (position, number));
                smallvec![number]
            });
            state.extend(registers);
        }
        let cost = self.home(exploration.cost).expect("a cost is a number")[0];
        let mut effects = Effects::of(&self.plan.graph, &exploration.body);
        effects.declare(exploration.state.iter().copied().chain([exploration.cost]));
        self.repeatedly(effects, |compiler| {
            let [next, done] = [compiler.label(), compiler.label()];
            compiler.place(next);
            compiler.emit(Instruction::Take { search: id, state, cost, done });
            if let Some(goal) = exploration.goal {
                let reached = compiler.coldly(|compiler| {
                    compiler.serve(Service::Goal { stop: done });
                    compiler.jump(next);
                });
                compiler.jump_if(goal, true, reached);
            }
            compiler.block(&exploration.body);
            compiler.jump(next);
            compiler.place(done);
        });
        true
    }

    pub fn block(&mut self, block: &[Statement]) {
        self.sometimes(|compiler| block.iter().for_each(|statement| compiler.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement) {
        let outer = std::mem::replace(&mut self.site.span, statement.span);
        match &statement.kind {
            &StatementKind::Let { variable, value } | &StatementKind::Assign { variable, value } => {
                self.assign(statement, variable, &[], value);
            }
            StatementKind::SetItem { variable, path, value } => self.assign(statement, *variable, path, *value),
            StatementKind::If { condition, then, otherwise } => {
                let [second, done] = [self.label(), self.label()];
                self.jump_if(*condition, false, second);
                self.sometimes(|compiler| {
                    compiler.assume(*condition);
                    compiler.block(then);
                });
                if !otherwise.is_empty() {
                    self.jump(done);
                }
                self.place(second);
                self.block(otherwise);
                self.place(done);
            }
            StatementKind::For { variable, items, body } => self.for_loop(*variable, *items, body),
            StatementKind::Loop(inner) if self.plan.compiles_loop(statement) => self.repeat(inner),
            StatementKind::Break => self.leave(true),
            StatementKind::Continue => self.leave(false),
            StatementKind::Suppose(body) => self.suppose(body),
            StatementKind::Go { cost, state } => self.go(*cost, state),
            StatementKind::Poke { coordinates, value } => {
                let coordinates = self.numbers(coordinates);
                let value = self.number(*value);
                self.emit(Instruction::Poke { coordinates, value });
                self.forget(|slot| slot == Slot::CONTENTS);
            }
            StatementKind::Read { records: Records::One, targets, pattern: None }
                if !self.is_profiled && targets.iter().all(|target| target.unit == Unit::Number) =>
            {
                self.read_numbers(targets)
            }
            StatementKind::Print(values) if !self.is_profiled && values.iter().all(|&value| self.is_numeric(value)) => {
                let numbers = values.iter().flat_map(|&value| self.scalar(value)).collect();
                self.emit(Instruction::Errand(Box::new(Errand::Print(numbers))));
            }
            StatementKind::Loop(_)
            | StatementKind::Read { .. }
            | StatementKind::Grid(_)
            | StatementKind::Require { .. }
            | StatementKind::Solve { .. }
            | StatementKind::Print(_)
            | StatementKind::Step(_)
            | StatementKind::Write(_)
            | StatementKind::Slide { .. }
            | StatementKind::Reshape(_) => self.execute(statement),
        }
        self.site.span = outer;
    }

    fn is_numeric(&self, node: NodeId) -> bool {
        matches!(self.plan.graph[node].value_type, Type::Number | Type::Point(_))
    }

    fn read_numbers(&mut self, targets: &[ReadTarget]) {
        for (index, target) in targets.iter().enumerate() {
            let range = target.range.map(|(low, high)| [self.number(low), self.number(high)]);
            let place = Place { first: index == 0, last: index + 1 == targets.len() };
            let to = self.home(target.variable).expect("it is a number")[0];
            self.emit(Instruction::Errand(Box::new(Errand::Read { target: target.clone(), place, range, to })));
            self.forget(|slot| slot == Slot::INPUT || slot == Slot::of(target.variable));
        }
    }

    /// Leaves a statement to the engine.
    fn execute(&mut self, statement: &Statement) {
        let alone = std::slice::from_ref(statement);
        let effects = Effects::of(&self.plan.graph, alone);
        let mut nodes = Vec::new();
        flatten(alone).into_iter().for_each(|inner| inner.for_each_node(|node| nodes.push(node)));
        let mut given = self.given_for(nodes);
        given.extend(self.homes_of(effects.assigned.iter().copied()));
        let taken = self.homes_of(effects.assigned.iter().chain(&effects.declared).copied());
        self.call(Service::Execute(statement.clone()), given, taken);
        self.forget(|slot| effects.writes(slot));
    }

    fn assign(&mut self, statement: &Statement, variable: VariableId, path: &[Access], value: NodeId) {
        let graph = &self.plan.graph;
        if let Some(home) = self.home(variable) {
            let part = if let &[Access::Index(index)] = path { self.plan.literal(index) } else { None };
            let to = match part.map(|part| home.get(part as usize)) {
                None if path.is_empty() => &home[..],
                Some(Some(part)) => std::slice::from_ref(part),
                _ => return self.execute(statement),
            };
            let from = self.scalar(value);
            self.copy(to, &from);
            return self.forget_variable(variable);
        }
        if path.is_empty() && self.builds_in_line(value) {
            if self.plan.usage[value.index()].reads.contains(&Slot::of(variable)) {
                let from = self.built(value).into();
                self.serve(Service::Hold { to: Holder::Variable(variable), from });
            } else {
                // The variable's last list is then filled again, and no new one is made.
                self.build_in(Holder::Variable(variable), value);
            }
            return self.forget_variable(variable);
        }
        if let (Operator::Variable(source), Type::List(_), []) = (&graph[value].operator, graph[value].value_type, path)
        {
            self.serve(Service::Hold { to: Holder::Variable(variable), from: Holder::Variable(*source).into() });
            return self.forget_variable(variable);
        }
        if path.is_empty()
            && let Some((cell, truth)) = self.one_cell_changed(variable, value)
            && !self.plan.sees_slack(statement)
        {
            return self.store(statement, variable, &[Access::Cell(cell.to_vec())], |compiler, target, cell| {
                Instruction::Store { target, cell, value: smallvec![compiler.constant(truth.into())] }
            });
        }
        let mut pushed = None;
        if let Operator::Append(parts) = &graph[value].operator
            && let [part] = parts[..]
            && let Operator::List(items) = &graph[part].operator
            && let [item] = items[..]
            && graph[value].value_type != Type::Text
        {
            pushed = Some(item);
        }
        let written = pushed.unwrap_or(value);
        if graph[written].value_type.width().is_none() || self.plan.sees_slack(statement) {
            return self.execute(statement);
        }
        self.store(statement, variable, path, |compiler, target, cell| {
            let value = compiler.scalar(written);
            if pushed.is_some() {
                Instruction::Push { list: target, value }
            } else {
                Instruction::Store { target, cell, value }
            }
        });
    }

    /// For `R = R or at(p)` and `R = R and not at(p)`, the coordinates and what the cell becomes.
    fn one_cell_changed(&self, variable: VariableId, value: NodeId) -> Option<(&'p [NodeId], bool)> {
        let graph = &self.plan.graph;
        let operator = &graph[value].operator;
        let (&Operator::Or { left, mut right } | &Operator::And { left, mut right }) = operator else { return None };
        let is_set = matches!(operator, Operator::Or { .. });
        if !is_set {
            let Operator::Not(cell) = graph[right].operator else { return None };
            right = cell;
        }
        let Operator::At(coordinates) = &graph[right].operator else { return None };
        // A guard may hide a coordinate's fault, and a grid on its side has its coordinates swapped.
        let is_plain = |&id: &NodeId| self.plan.is_plain_number(id);
        let applies = graph[left].operator == Operator::Variable(variable) && self.plan.patterns.sideways_width == 0;
        (applies && coordinates.iter().all(is_plain)).then_some((coordinates, is_set))
    }

    /// Follows a path into a variable, and emits the instruction that writes there.
    fn store(
        &mut self,
        statement: &Statement,
        variable: VariableId,
        path: &[Access],
        write: impl FnOnce(&mut Self, Path, Option<[Register; 2]>) -> Instruction,
    ) {
        let mut target = Path::from(Holder::Variable(variable));
        let mut cell = None;
        let done = self.label();
        self.sometimes(|compiler| {
            for access in path {
                match access {
                    Access::Index(index) => target.indices.push(compiler.number(*index)),
                    Access::Cell(coordinates) => {
                        let coordinates = compiler.numbers(coordinates);
                        let missing = compiler.coldly(|compiler| {
                            compiler.execute(statement);
                            compiler.jump(done);
                        });
                        cell = Some(compiler.locate_visible(coordinates, missing));
                    }
                }
            }
            let instruction = write(compiler, target, cell);
            compiler.emit(instruction);
        });
        self.place(done);
        self.forget_variable(variable);
    }

    fn suppose(&mut self, body: &[Statement]) {
        let exit = if self.plan.only_pokes(body) {
            let mark = self.register();
            self.serve(Service::StartLog { mark });
            Exit::Logged { mark }
        } else {
            self.serve(Service::StartSupposing(self.site.span));
            Exit::Supposed(self.site.span)
        };
        self.exits.push(exit);
        self.block(body);
        self.pass(self.exits.len() - 1);
        self.exits.pop();
        self.forget(|slot| slot == Slot::CONTENTS);
    }

    /// Puts the grid back, if this exit is a `suppose`.
    fn pass(&mut self, exit: usize) {
        match self.exits[exit] {
            Exit::Logged { mark } => self.serve(Service::Undo { mark }),
            Exit::Supposed(span) => self.serve(Service::StopSupposing(span)),
            Exit::Loop { .. } => {}
        }
    }

    /// `break` or `continue`.
    fn leave(&mut self, is_break: bool) {
        for exit in (0..self.exits.len()).rev() {
            if let Exit::Loop { next, end } = self.exits[exit] {
                return self.jump(if is_break { end } else { next });
            }
            self.pass(exit);
        }
    }

    fn go(&mut self, cost: NodeId, values: &[NodeId]) {
        let price = self.number(cost);
        let done = self.label();
        self.branch_on(price, Comparison::Equal, INF, done);
        self.sometimes(|compiler| {
            let mut state = Registers::new();
            for (variable, &value) in values.iter().enumerate() {
                let node = &compiler.plan.graph[value];
                if node.value_type.width().is_some() {
                    state.extend(compiler.scalar(value));
                } else if let Some(&number) = compiler.numbered_as(value, variable) {
                    state.push(number);
                } else {
                    let value = compiler.path(value);
                    let to = compiler.register();
                    compiler.serve(Service::Number { to, variable, value });
                    state.push(to);
                }
            }
            if compiler.holds_grid {
                let to = compiler.register();
                compiler.serve(Service::NumberGrid { to });
                state.push(to);
            }
            compiler.emit(Instruction::Offer { state, price });
        });
        self.place(done);
    }

    /// The register with the number of a value, if that is the state's own variable at this position, unchanged.
    fn numbered_as(&self, value: NodeId, position: usize) -> Option<&Register> {
        let Operator::Variable(variable) = self.plan.graph[value].operator else { return None };
        self.numbered.get(&variable).filter(|(own, _)| *own == position).map(|(_, number)| number)
    }
}
