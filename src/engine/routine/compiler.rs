//! The state of lowering one routine: registers, labels, values already worked out, and calls to the engine.

use rustc_hash::FxHashMap;

use super::instruction::{
    Call, Destination, Holder, Home, Instruction, Label, LoopSite, Path, Register, Registers, Routine, Service, Site,
};
use crate::engine::Settings;
use crate::ir::{Effects, NodeId, Operator, Slot, VariableId};
use crate::number::Comparison;
use crate::plan::Plan;
use crate::span::Span;

/// Past this many instructions nothing more is unrolled, and expressions are left to the engine, which shares them.
const LONGEST: usize = 1 << 13;
/// How many parts of a condition are looked through for what it tells.
const MOST_ASSUMED: usize = 16;

enum Piece {
    Instruction(Instruction, Site),
    Label(Label),
}

/// A loop, a list builder or a search that is being lowered.
struct Scope {
    effects: Effects,
    /// Where its code starts.
    start: usize,
    /// For each value hoisted out of it, whether that has been worked out since it started.
    flags: Vec<Register>,
    temporaries: Vec<Holder>,
}

/// A value that is in registers on every way to the present place.
struct Known {
    node: NodeId,
    cell: Option<[Register; 2]>,
    registers: Registers,
    /// Whether the node is an `At`, and the register has the grid's value there.
    is_grid_value: bool,
    is_stale: bool,
}

/// What `break` and `continue` meet on their way out.
pub enum Exit {
    Loop { next: Label, end: Label },
    Logged { mark: Register },
    Supposed(Span),
}

pub struct Compiler<'p> {
    pub plan: &'p Plan,
    pub counts_rounds: bool,
    /// A profile has rows for totals, `read` and `print`, which only the engine keeps.
    pub is_profiled: bool,
    /// The variables of the loops over `around` that are being lowered, whose points are on the grid.
    pub neighbors: Vec<VariableId>,
    code: Vec<Piece>,
    /// What is rarely reached, which goes after the rest.
    cold: Vec<Piece>,
    labels: u32,
    registers: Vec<i64>,
    constants: FxHashMap<i64, Register>,
    is_constant: Vec<bool>,
    homes: FxHashMap<VariableId, Registers>,
    scopes: Vec<Scope>,
    known: Vec<Known>,
    pub exits: Vec<Exit>,
    pub loops: Vec<LoopSite>,
    pub site: Site,
    /// While a field or region is worked out in one cell: that cell, and where to go if it cannot be.
    pub cell: Option<([Register; 2], Label)>,
    /// In a search, the position and the number of each variable of the state that is not in registers.
    pub numbered: FxHashMap<VariableId, (usize, Register)>,
    pub holds_grid: bool,
    temporaries: u32,
    pub cursors: u32,
    pub runs: u32,
    /// The variables that the routine changes and that outlive it.
    pub outputs: Vec<VariableId>,
    pub result: Register,
}

impl<'p> Compiler<'p> {
    pub fn new(plan: &'p Plan, settings: &Settings) -> Self {
        Self {
            plan,
            counts_rounds: settings.max_rounds.is_some(),
            is_profiled: settings.profile,
            neighbors: Vec::new(),
            code: Vec::new(),
            cold: Vec::new(),
            labels: 0,
            registers: vec![0],
            constants: FxHashMap::default(),
            is_constant: vec![false],
            homes: FxHashMap::default(),
            scopes: Vec::new(),
            known: Vec::new(),
            exits: Vec::new(),
            loops: Vec::new(),
            site: Site { span: Span::default(), within: None },
            cell: None,
            numbered: FxHashMap::default(),
            holds_grid: false,
            temporaries: 0,
            cursors: 0,
            runs: 0,
            outputs: Vec::new(),
            result: Register(0),
        }
    }

    pub fn finish(mut self, is_statement: bool) -> Routine {
        self.emit(Instruction::Finish);
        let outputs = std::mem::take(&mut self.outputs);
        let outputs = self.homes_of(outputs);
        let mut inputs: Vec<Home> = self.homes.into_iter().collect();
        inputs.sort_by_key(|home| home.0);
        let mut routine = Routine {
            code: Vec::new(),
            sites: Vec::new(),
            targets: vec![0; self.labels as usize],
            loops: self.loops,
            is_statement,
            first_cold: self.code.iter().filter(|piece| matches!(piece, Piece::Instruction(..))).count(),
            registers: self.registers,
            temporaries: self.temporaries,
            cursors: self.cursors,
            runs: self.runs,
            inputs,
            outputs,
            result: self.result,
            #[cfg(feature = "machine-code")]
            native: Default::default(),
            heat: Default::default(),
        };
        for piece in self.code.into_iter().chain(self.cold) {
            match piece {
                Piece::Label(label) => routine.targets[label.0 as usize] = routine.code.len() as u32,
                Piece::Instruction(instruction, site) => {
                    routine.code.push(instruction);
                    routine.sites.push(site);
                }
            }
        }
        routine
    }

    pub fn length(&self) -> usize {
        self.code.len() + self.cold.len()
    }

    pub fn has_room(&self, more: usize) -> bool {
        self.length().saturating_add(more) < LONGEST
    }

    pub fn emit(&mut self, instruction: Instruction) {
        self.code.push(Piece::Instruction(instruction, self.site));
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.code.push(Piece::Label(label));
    }

    pub fn jump(&mut self, label: Label) {
        self.emit(Instruction::Jump(label));
    }

    pub fn branch(&mut self, left: Register, comparison: Comparison, right: Register, target: Label) {
        match (self.as_constant(left), self.as_constant(right)) {
            (Some(left), Some(right)) if comparison.holds(left, right) => self.jump(target),
            (Some(_), Some(_)) => {}
            _ => self.emit(Instruction::Branch { comparison, left, right, target }),
        }
    }

    pub fn branch_on(&mut self, left: Register, comparison: Comparison, right: i64, target: Label) {
        let right = self.constant(right);
        self.branch(left, comparison, right, target);
    }

    pub fn register(&mut self) -> Register {
        self.registers.push(0);
        self.is_constant.push(false);
        Register(self.registers.len() as u32 - 1)
    }

    pub fn registers(&mut self, count: usize) -> Registers {
        (0..count).map(|_| self.register()).collect()
    }

    pub fn constant(&mut self, number: i64) -> Register {
        if let Some(&known) = self.constants.get(&number) {
            return known;
        }
        let register = self.register();
        self.registers[register.0 as usize] = number;
        self.is_constant[register.0 as usize] = true;
        self.constants.insert(number, register);
        register
    }

    pub fn as_constant(&self, register: Register) -> Option<i64> {
        self.is_constant[register.0 as usize].then(|| self.registers[register.0 as usize])
    }

    pub fn set(&mut self, to: Register, number: i64) {
        let from = self.constant(number);
        self.emit(Instruction::Copy { to, from });
    }

    /// A register of its own that starts as a number.
    pub fn counter(&mut self, number: i64) -> Register {
        let register = self.register();
        self.set(register, number);
        register
    }

    pub fn advance(&mut self, counter: Register, by: i64) {
        let by = self.constant(by);
        self.emit(Instruction::Advance { to: counter, from: counter, by });
    }

    /// Copies all at once, even if a source is also a target.
    pub fn copy(&mut self, to: &[Register], from: &[Register]) {
        if from.iter().enumerate().any(|(place, source)| to[..place].contains(source)) {
            let held = self.copied(from);
            return self.copy(to, &held);
        }
        for (&to, &from) in to.iter().zip(from).filter(|(to, from)| to != from) {
            self.emit(Instruction::Copy { to, from });
        }
    }

    /// Registers that keep the present values of some others.
    pub fn copied(&mut self, from: &[Register]) -> Registers {
        let to = self.registers(from.len());
        self.copy(&to, from);
        to
    }

    pub fn temporary(&mut self) -> Holder {
        self.temporaries += 1;
        Holder::Temporary(self.temporaries - 1)
    }

    /// The registers of a variable, if it is a number, a truth or a point.
    pub fn home(&mut self, variable: VariableId) -> Option<Registers> {
        let width = self.plan.variables[variable.index()].value_type.width()?;
        if !self.homes.contains_key(&variable) {
            let registers = self.registers(width);
            self.homes.insert(variable, registers);
        }
        self.homes.get(&variable).cloned()
    }

    pub fn homes_of(&mut self, variables: impl IntoIterator<Item = VariableId>) -> Vec<Home> {
        let mut variables: Vec<VariableId> = variables.into_iter().collect();
        variables.sort_unstable();
        variables.dedup();
        variables.into_iter().filter_map(|variable| Some((variable, self.home(variable)?))).collect()
    }

    /// What the engine must be given before it evaluates these nodes: the variables that they read and the routine changes.
    pub fn given_for(&mut self, nodes: impl IntoIterator<Item = NodeId>) -> Vec<Home> {
        let usage = &self.plan.usage;
        let reads = nodes.into_iter().flat_map(|node| usage[node.index()].reads.iter().copied());
        let changed = reads.filter(|&slot| self.scopes.iter().any(|scope| scope.effects.writes(slot)));
        let variables: Vec<VariableId> = changed.filter_map(Slot::variable).collect();
        self.homes_of(variables)
    }

    pub fn call(&mut self, service: Service, given: Vec<Home>, taken: Vec<Home>) {
        self.emit(Instruction::Call(Box::new(Call { service, given, taken })));
    }

    /// A call that involves no variable.
    pub fn serve(&mut self, service: Service) {
        self.call(service, Vec::new(), Vec::new());
    }

    /// Lowers code that is reached only through the label given back.
    pub fn coldly(&mut self, lower: impl FnOnce(&mut Self)) -> Label {
        let start = self.code.len();
        let label = self.label();
        self.place(label);
        lower(self);
        self.cold.extend(self.code.drain(start..));
        label
    }

    /// Lowers a quick way to a node's value. Where that gives up, by going to the label, the engine is asked.
    pub fn with_fallback(
        &mut self,
        node: NodeId,
        width: usize,
        lower: impl FnOnce(&mut Self, &[Register], Label),
    ) -> Registers {
        let to = self.registers(width);
        let done = self.label();
        let fallback = self.coldly(|compiler| {
            let given = compiler.given_for([node]);
            compiler.call(Service::Evaluate { node, to: Destination::Registers(to.clone()) }, given, Vec::new());
            compiler.jump(done);
        });
        self.sometimes(|compiler| lower(compiler, &to, fallback));
        self.place(done);
        to
    }

    /// The outermost scope during which a node keeps its value.
    fn lasting_scope(&self, node: NodeId) -> Option<usize> {
        let reads = &self.plan.usage[node.index()].reads;
        let changes = |scope: &Scope| {
            let may_grow = self.plan.is_growing && scope.effects.changes_grid();
            reads.iter().any(|&slot| scope.effects.writes(slot) || may_grow && slot == Slot::SHAPE)
        };
        let first = self.scopes.iter().rposition(changes).map_or(0, |changing| changing + 1);
        (first < self.scopes.len()).then_some(first)
    }

    pub fn is_hoisted(&self, node: NodeId) -> bool {
        self.lasting_scope(node).is_some()
    }

    /// Has the engine evaluate a node: only when first reached, for as long as nothing that it reads can change.
    pub fn evaluate(&mut self, node: NodeId, to: Destination) {
        let given = self.given_for([node]);
        let Some(scope) = self.lasting_scope(node) else {
            return self.call(Service::Evaluate { node, to }, given, Vec::new());
        };
        let flag = self.register();
        self.scopes[scope].flags.push(flag);
        if let Destination::Holder(holder) = to {
            self.scopes[scope].temporaries.push(holder);
        }
        let done = self.label();
        let first_time = self.coldly(|compiler| {
            compiler.call(Service::Evaluate { node, to }, given, Vec::new());
            compiler.set(flag, 1);
            compiler.jump(done);
        });
        self.branch_on(flag, Comparison::Equal, 0, first_time);
        self.place(done);
    }

    /// Where a value that is not in registers can be read.
    pub fn path(&mut self, node: NodeId) -> Path {
        let operator = &self.plan.graph[node].operator;
        if let Operator::Variable(variable) = *operator {
            return Holder::Variable(variable).into();
        }
        if let Operator::Item { list, index } = *operator {
            let mut path = self.path(list);
            path.indices.push(self.number(index));
            return path;
        }
        self.held(node).into()
    }

    /// A temporary with a node's value.
    pub fn held(&mut self, node: NodeId) -> Holder {
        if self.builds_in_line(node) {
            return self.built(node);
        }
        let holder = self.temporary();
        self.evaluate(node, Destination::Holder(holder));
        holder
    }

    /// Whether a node is a list builder that is worth lowering here.
    pub fn builds_in_line(&self, node: NodeId) -> bool {
        (self.plan.builds_scalars(node) || self.joins_scalars(node))
            && !self.is_hoisted(node)
            && self.has_room(0)
            && (self.plan.usage[node.index()].users == 1 || matches!(self.plan.graph[node].operator, Operator::List(_)))
    }

    /// Lowers a loop of any kind, whose rounds have these effects.
    pub fn repeatedly(&mut self, effects: Effects, lower: impl FnOnce(&mut Self)) {
        self.forget(|slot| effects.writes(slot));
        self.scopes.push(Scope { effects, start: self.code.len(), flags: Vec::new(), temporaries: Vec::new() });
        self.sometimes(lower);
        let scope = self.scopes.pop().expect("it was pushed above");
        let zero = self.constant(0);
        let resets =
            scope.flags.into_iter().map(|to| Piece::Instruction(Instruction::Copy { to, from: zero }, self.site));
        self.code.splice(scope.start..scope.start, resets);
        // A value that is still held would be copied when its variable next changes.
        if !self.scopes.is_empty() {
            scope.temporaries.into_iter().for_each(|holder| self.serve(Service::Release(holder)));
        }
    }

    /// Lowers code that may be passed by, so that what it works out cannot be relied on afterwards.
    pub fn sometimes<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let known = self.known.len();
        let result = lower(self);
        self.known.truncate(known);
        result
    }

    fn known_in(&self, node: NodeId) -> Option<[Register; 2]> {
        self.cell.filter(|_| self.plan.graph[node].value_type.is_cellwise()).map(|(cell, _)| cell)
    }

    pub fn recall(&self, node: NodeId) -> Option<Registers> {
        let cell = self.known_in(node);
        self.known
            .iter()
            .rfind(|known| known.node == node && known.cell == cell && !known.is_grid_value && !known.is_stale)
            .map(|known| known.registers.clone())
    }

    pub fn remember(&mut self, node: NodeId, registers: &Registers) {
        let cell = self.known_in(node);
        self.known.push(Known { node, cell, registers: registers.clone(), is_grid_value: false, is_stale: false });
    }

    /// The grid's value in the cell of an `At` node, which is read only if it is not in a register yet.
    pub fn grid_value(&mut self, at: NodeId, read: impl FnOnce(&mut Self) -> Register) -> Register {
        if let Some(known) = self.known.iter().rfind(|known| known.node == at && known.is_grid_value && !known.is_stale)
        {
            return known.registers[0];
        }
        let value = read(self);
        let registers = [value][..].into();
        self.known.push(Known { node: at, cell: None, registers, is_grid_value: true, is_stale: false });
        value
    }

    /// For code that is reached only if a truth holds.
    pub fn assume(&mut self, truth: NodeId) {
        let mut pending = vec![truth];
        for _ in 0..MOST_ASSUMED {
            let Some(id) = pending.pop() else { return };
            if let Operator::And { left, right } = self.plan.graph[id].operator {
                pending.extend([right, left]);
            } else if let Operator::Inside(_) = self.plan.graph[id].operator {
                let holds = self.constant(1);
                self.remember(id, &[holds][..].into());
            }
        }
    }

    /// Whether some coordinates are sure to be the row and column of a cell, as they stand.
    pub fn are_on_grid(&self, coordinates: &[NodeId]) -> bool {
        let graph = &self.plan.graph;
        let is_part_of = |variable: VariableId, place: usize| {
            matches!(graph[coordinates[place]].operator,
                Operator::Part { point, index } if index == place && graph[point].operator == Operator::Variable(variable))
        };
        let is_assumed = |known: &Known| {
            matches!(&graph[known.node].operator, Operator::Inside(tested) if **tested == *coordinates)
                && !known.is_stale
                && self.as_constant(known.registers[0]) == Some(1)
        };
        let is_neighbor = |&variable: &VariableId| is_part_of(variable, 0) && is_part_of(variable, 1);
        self.plan.is_flat()
            && !self.plan.is_growing
            && (self.neighbors.iter().any(is_neighbor) || self.known.iter().any(is_assumed))
    }

    /// After something has been written.
    pub fn forget(&mut self, is_written: impl Fn(Slot) -> bool) {
        let may_grow = self.plan.is_growing && is_written(Slot::CONTENTS);
        for known in &mut self.known {
            let mut reads = self.plan.usage[known.node.index()].reads.iter();
            known.is_stale |= reads.any(|&slot| is_written(slot) || may_grow && slot == Slot::SHAPE);
            known.is_stale |= known.is_grid_value && is_written(Slot::CONTENTS);
        }
    }

    pub fn forget_variable(&mut self, variable: VariableId) {
        self.forget(|slot| slot == Slot::of(variable));
    }
}
