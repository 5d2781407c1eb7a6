//! Lowering `for`, `repeat` and list builders.

#![expect(clippy::wildcard_enum_match_arm, reason = "the last arm of each match serves any list")]

use super::compiler::{Compiler, Exit};
use super::instruction::{
    Destination, Holder, Instruction, Label, LoopSite, Moment, Path, Register, Registers, RoundsCall, Service,
};
use crate::engine::cycles::ROUNDS_BEFORE_SNAPSHOT;

use crate::ir::{Effects, Loop, NodeId, Operator, Reduction, Schedule, Slot, Statement, Type, VariableId};
use crate::number::{Arithmetic, Comparison, INF};
use crate::plan::{ScalarTotal, built_in};

/// A loop over up to this many items that are known beforehand is unrolled, if its body is short.
pub const MOST_UNROLLED: usize = 8;
const LONGEST_UNROLLED_BODY: usize = 48;
/// The parts of a list that is put together in line.
const MOST_JOINED: usize = 24;
/// The engine first looks for a cycle after this many rounds, so that the many short loops need nothing of it.
const ROUNDS_BEFORE_LOOK: i64 = 256;

/// Where a `for` is, for the code of one round.
#[derive(Clone, Copy)]
struct Round {
    /// How many have ended.
    rounds: Register,
    count: Option<Register>,
    next: Label,
    end: Label,
}

type Body<'b, 'p> = &'b mut dyn FnMut(&mut Compiler<'p>, Round);
type Sink<'b, 'p> = &'b mut dyn FnMut(&mut Compiler<'p>, Registers);

impl<'p> Compiler<'p> {
    pub fn whole_builder(&mut self, id: NodeId) -> bool {
        self.site.span = self.plan.graph[id].span;
        self.each_item(id, &mut |compiler, item| compiler.emit(Instruction::Yield(item)));
        true
    }

    pub fn whole_list(&mut self, id: NodeId) -> bool {
        self.site.span = self.plan.graph[id].span;
        let list = self.built(id);
        self.serve(Service::HandOver(list));
        true
    }

    /// A temporary with the list of a builder of numbers, truths or points.
    pub fn built(&mut self, id: NodeId) -> Holder {
        let holder = self.temporary();
        self.build_in(holder, id);
        holder
    }

    pub fn build_in(&mut self, holder: Holder, id: NodeId) {
        self.serve(Service::Clear(holder));
        self.sometimes(|compiler| {
            compiler
                .each_item(id, &mut |compiler, value| compiler.emit(Instruction::Push { list: holder.into(), value }))
        });
    }

    /// Whether a list of numbers, truths or points is put together from written items, neighbours and builders.
    pub fn joins_scalars(&self, id: NodeId) -> bool {
        let graph = &self.plan.graph;
        let mut pending = vec![id];
        for _ in 0..MOST_JOINED {
            let Some(next) = pending.pop() else { return graph[id].value_type.item().and_then(Type::width).is_some() };
            match graph[next].operator {
                Operator::Concatenate { left, right } | Operator::If { then: left, otherwise: right, .. } => {
                    pending.extend([left, right])
                }
                Operator::Around { offsets, .. } if self.written_points(offsets).is_some() => {}
                Operator::List(ref items) if items.len() <= MOST_UNROLLED => {}
                Operator::Each { .. } if !self.is_hoisted(next) && self.plan.usage[next.index()].users == 1 => {}
                _ => return false,
            }
        }
        false
    }

    pub fn whole_total(&mut self, id: NodeId) -> bool {
        let Some((total, list)) = self.plan.scalar_total(id) else { return false };
        self.site.span = self.plan.graph[id].span;
        self.result = self.total(total, list);
        true
    }

    pub fn total(&mut self, total: ScalarTotal, list: NodeId) -> Register {
        let to = self.register();
        let done = self.label();
        self.sometimes(|compiler| match total {
            ScalarTotal::Length => {
                compiler.set(to, 0);
                compiler.each_item(list, &mut |compiler, _| compiler.advance(to, 1));
            }
            ScalarTotal::Of(Reduction::Count | Reduction::Sum | Reduction::Product) => {
                // A sum overflows only if its whole does, which the engine finds out.
                let overflow = compiler.coldly(|compiler| {
                    let given = compiler.given_for([list]);
                    compiler.call(Service::Sum { list, to }, given, Vec::new());
                    compiler.jump(done);
                });
                compiler.set(to, 0);
                compiler.each_item(list, &mut |compiler, item| {
                    compiler.emit(Instruction::TryAdd { to, left: to, right: item[0], overflow })
                });
            }
            ScalarTotal::Of(reduction) => {
                let (start, keeps) = match reduction {
                    Reduction::Min => (INF, Comparison::LessOrEqual),
                    Reduction::All => (1, Comparison::LessOrEqual),
                    _ => (i64::MIN, Comparison::GreaterOrEqual),
                };
                compiler.set(to, start);
                compiler.each_item(list, &mut |compiler, item| {
                    let kept = compiler.label();
                    compiler.branch(to, keeps, item[0], kept);
                    compiler.copy(&[to], &item);
                    compiler.place(kept);
                });
                compiler.branch_on(to, Comparison::NotEqual, i64::MIN, done);
                compiler.set(to, 0);
            }
        });
        self.place(done);
        to
    }

    /// Goes through the body of a list builder. Items that are not numbers, truths or points go straight to the consumer.
    fn each_item(&mut self, id: NodeId, sink: Sink<'_, 'p>) {
        match self.plan.graph[id].operator {
            Operator::Each { variable, items, body } => {
                let size = self.plan.usage[body.index()].depth * 4;
                self.go_through(variable, items, Effects::default(), size, false, &mut |compiler, _| {
                    compiler.each_item(body, sink)
                });
            }
            Operator::If { condition, then, otherwise } => {
                let [second, done] = [self.label(), self.label()];
                self.jump_if(condition, false, second);
                self.sometimes(|compiler| compiler.each_item(then, sink));
                self.jump(done);
                self.place(second);
                self.sometimes(|compiler| compiler.each_item(otherwise, sink));
                self.place(done);
            }
            Operator::List(ref items)
                if items.iter().all(|&item| self.plan.graph[item].value_type.width().is_some()) =>
            {
                for &item in items {
                    let item = self.scalar(item);
                    sink(self, item);
                }
            }
            Operator::Concatenate { left, right } if self.joins_scalars(id) => {
                self.each_item(left, sink);
                self.each_item(right, sink);
            }
            Operator::Around { ref coordinates, offsets } if self.joins_scalars(id) => {
                let outer = std::mem::replace(&mut self.site.span, self.plan.graph[id].span);
                let centre = self.numbers(coordinates);
                let point = self.registers(centre.len());
                self.around(&centre, offsets, &point, Effects::default(), &mut |compiler, _| {
                    sink(compiler, point.clone())
                });
                self.site.span = outer;
            }
            _ => {
                let given = self.given_for([id]);
                self.call(Service::HandItems(id), given, Vec::new());
            }
        }
    }

    pub fn for_loop(&mut self, variable: VariableId, items: NodeId, body: &[Statement]) {
        let statements = crate::ir::flatten(body);
        let mut size = 0;
        for statement in &statements {
            size += if statement.blocks().count() == 1 { 16 } else { 1 };
            statement.for_each_node(|node| size += self.plan.usage[node.index()].depth / 2);
        }
        self.go_through(variable, items, Effects::of(&self.plan.graph, body), size, true, &mut |compiler, round| {
            compiler.round(round, body)
        });
    }

    /// One round of a statement's block.
    fn round(&mut self, round: Round, body: &[Statement]) {
        if self.counts_rounds {
            self.serve(Service::CountRound);
        }
        let within = self.site.within.replace(self.loops.len() as u32);
        self.loops.push(LoopSite { span: self.site.span, rounds: round.rounds, count: round.count, within });
        self.exits.push(Exit::Loop { next: round.next, end: round.end });
        self.block(body);
        self.exits.pop();
        self.site.within = within;
    }

    /// Sets a variable to each item in turn. `size` is a guess at the length of the body.
    fn go_through(
        &mut self,
        variable: VariableId,
        items: NodeId,
        mut effects: Effects,
        size: usize,
        is_statement: bool,
        body: Body<'_, 'p>,
    ) {
        let graph = &self.plan.graph;
        let is_kept = !effects.writes(Slot::of(variable));
        effects.declare([variable]);
        let Some(home) = self.home(variable) else { return self.by_cursor(variable, items, effects, body) };
        // The neighbours are those in the window as the loop starts.
        let may_grow = self.plan.is_growing && effects.changes_grid();
        let outer_neighbors = self.neighbors.len();
        if is_kept && matches!(graph[items].operator, Operator::Around { .. }) {
            self.neighbors.push(variable);
        }
        let may_unroll =
            |count: usize| count <= MOST_UNROLLED && size <= LONGEST_UNROLLED_BODY && self.has_room(8 * size * count);
        match graph[items].operator {
            Operator::Range { first, last, is_falling } => {
                let first = self.number(first);
                let last = self.number(last);
                let count = self.range_length(items, first, last, is_falling, is_statement);
                let next = self.copied(&[first])[0];
                self.counted(count, effects, body, |compiler, _| {
                    compiler.copy(&home, &[next]);
                    compiler.advance(next, if is_falling { -1 } else { 1 });
                });
            }
            Operator::Around { ref coordinates, offsets }
                if let Some(offsets) =
                    self.written_points(offsets).filter(|offsets| may_unroll(offsets.len()) && !may_grow) =>
            {
                let centre = self.numbers(coordinates);
                let centre = self.copied(&centre);
                self.unrolled(variable, offsets.len(), false, effects, body, |compiler, nth, skip| {
                    compiler.set_to_neighbor(&home, &centre, &offsets[nth], skip)
                });
            }
            Operator::Around { ref coordinates, offsets } if self.written_points(offsets).is_some() && !may_grow => {
                let centre = self.numbers(coordinates);
                self.around(&centre, offsets, &home, effects, body);
            }
            Operator::Offsets(_)
                if let Some(offsets) = self.written_points(items).filter(|offsets| may_unroll(offsets.len())) =>
            {
                self.unrolled(variable, offsets.len(), true, effects, body, |compiler, nth, _| {
                    home.iter().zip(&offsets[nth]).for_each(|(&to, &part)| compiler.set(to, part));
                });
            }
            Operator::List(ref written) if may_unroll(written.len()) => {
                let mut values = Vec::new();
                for &item in written {
                    let item = self.scalar(item);
                    values.push(self.copied(&item));
                }
                self.unrolled(variable, values.len(), true, effects, body, |compiler, nth, _| {
                    compiler.copy(&home, &values[nth])
                });
            }
            _ => {
                // The loop goes through the list as it is now, whatever its body does to a variable.
                let from = self.path(graph.without_code_points(items));
                let may_change = matches!(from.holder, Holder::Variable(list) if effects.writes(Slot::of(list)));
                let is_copied = may_change || !from.indices.is_empty();
                let holder = if is_copied { self.temporary() } else { from.holder };
                if is_copied {
                    self.serve(Service::Hold { to: holder, from });
                }
                let count = self.register();
                self.emit(Instruction::Length { to: count, list: holder.into() });
                self.counted(count, effects, body, |compiler, rounds| {
                    compiler.emit(Instruction::Item {
                        to: home.clone(),
                        item: Path { holder, indices: [rounds][..].into() },
                    });
                });
                if is_copied {
                    self.serve(Service::Release(holder));
                }
            }
        }
        self.neighbors.truncate(outer_neighbors);
    }

    /// Sets a variable's registers to each neighbour in turn.
    fn around(
        &mut self,
        centre: &[Register],
        offsets: NodeId,
        home: &[Register],
        effects: Effects,
        body: Body<'_, 'p>,
    ) {
        let centre = self.copied(centre);
        let holder = self.held(offsets);
        let count = self.register();
        self.emit(Instruction::Length { to: count, list: holder.into() });
        let rounds = self.counter(0);
        self.counted(
            count,
            effects,
            &mut |compiler, tried| {
                let offset = compiler.registers(centre.len());
                compiler.emit(Instruction::Item {
                    to: offset.clone(),
                    item: Path { holder, indices: [tried.rounds][..].into() },
                });
                let moved = centre
                    .iter()
                    .zip(offset)
                    .map(|(&coordinate, by)| compiler.arithmetic(Arithmetic::Add, coordinate, by))
                    .collect();
                compiler.set_to_cell(home, moved, tried.next);
                let next = compiler.label();
                body(compiler, Round { rounds, count: None, next, end: tried.end });
                compiler.place(next);
                compiler.advance(rounds, 1);
            },
            |_, _| {},
        );
    }

    fn set_to_neighbor(&mut self, to: &[Register], centre: &[Register], offset: &[i64], missing: Label) {
        let moved = |compiler: &mut Self, is_checked: bool| {
            let mut moved = Registers::from(centre);
            for (coordinate, &by) in moved.iter_mut().zip(offset).filter(|(_, by)| **by != 0) {
                let from = *coordinate;
                let by = compiler.constant(by);
                if is_checked {
                    *coordinate = compiler.arithmetic(Arithmetic::Add, from, by);
                } else {
                    *coordinate = compiler.register();
                    compiler.emit(Instruction::Advance { to: *coordinate, from, by });
                }
            }
            moved
        };
        if self.plan.wraps() || self.plan.is_growing || offset.iter().any(|by| by.abs() >= 1 << 32) {
            let moved = moved(self, true);
            return self.set_to_cell(to, moved, missing);
        }
        // A short step that overflows lands nowhere near the grid, so only a step off the grid needs checking.
        let beyond = self.coldly(|compiler| {
            moved(compiler, true);
            compiler.jump(missing);
        });
        let moved = moved(self, false);
        self.set_to_cell(to, moved, beyond);
    }

    /// Gives registers the coordinates of a cell, wrapped.
    fn set_to_cell(&mut self, to: &[Register], mut coordinates: Registers, missing: Label) {
        let cell = self.locate_visible(coordinates.clone(), missing);
        if self.plan.wraps() {
            coordinates = self.point_of(cell);
        }
        self.copy(to, &coordinates);
    }

    /// The points of a list that is built in or made of finite literals, if they are few.
    pub fn written_points(&self, list: NodeId) -> Option<Vec<Vec<i64>>> {
        let node = &self.plan.graph[list];
        let parts = node.value_type.element().width().filter(|&parts| parts <= 4)?;
        let literals = |point: &NodeId| {
            let Operator::Point(parts) = &self.plan.graph[*point].operator else { return None };
            parts.iter().map(|&part| self.plan.literal(part).filter(|&number| number != INF)).collect()
        };
        match node.operator {
            Operator::Offsets(builtin) => Some(built_in(builtin, parts).iter().map(<[i64]>::to_vec).collect()),
            Operator::List(ref points) => points.iter().map(literals).collect(),
            _ => None,
        }
    }

    /// The count has no sign, and so may look negative.
    fn range_length(
        &mut self,
        range: NodeId,
        first: Register,
        last: Register,
        is_falling: bool,
        is_endless: bool,
    ) -> Register {
        let to = self.register();
        let done = self.label();
        let (low, high) = if is_falling { (last, first) } else { (first, last) };
        let outer = std::mem::replace(&mut self.site.span, self.plan.graph[range].span);
        let unusual = self.coldly(|compiler| {
            compiler.serve(Service::RangeLength { to, first, last, is_falling, is_endless });
            compiler.jump(done);
        });
        self.site.span = outer;
        self.branch_on(high, Comparison::Equal, INF, unusual);
        self.set(to, 0);
        self.branch(low, Comparison::Greater, high, done);
        let zero = self.constant(0);
        let by = self.arithmetic(Arithmetic::Subtract, zero, low);
        self.emit(Instruction::Advance { to, from: high, by });
        self.advance(to, 1);
        self.place(done);
        to
    }

    fn counted(
        &mut self,
        count: Register,
        effects: Effects,
        body: Body<'_, 'p>,
        bind: impl FnOnce(&mut Self, Register),
    ) {
        self.repeatedly(effects, |compiler| {
            let rounds = compiler.counter(0);
            let [top, next, end] = [(); 3].map(|()| compiler.label());
            compiler.branch_on(count, Comparison::Equal, 0, end);
            compiler.place(top);
            compiler.emit(Instruction::Tick);
            bind(compiler, rounds);
            body(compiler, Round { rounds, count: Some(count), next, end });
            compiler.place(next);
            compiler.advance(rounds, 1);
            compiler.branch(rounds, Comparison::NotEqual, count, top);
            compiler.place(end);
        });
    }

    /// `bind` sets the variable to an item, or goes to its label to leave that one out. `takes_all` tells that it never does.
    fn unrolled(
        &mut self,
        variable: VariableId,
        items: usize,
        takes_all: bool,
        effects: Effects,
        body: Body<'_, 'p>,
        mut bind: impl FnMut(&mut Self, usize, Label),
    ) {
        self.repeatedly(effects, |compiler| {
            let end = compiler.label();
            let count = takes_all.then(|| compiler.constant(items as i64));
            let taken = (!takes_all).then(|| compiler.counter(0));
            for nth in 0..items {
                let [next, skip] = [compiler.label(), compiler.label()];
                let rounds = taken.unwrap_or_else(|| compiler.constant(nth as i64));
                bind(compiler, nth, skip);
                compiler.forget_variable(variable);
                compiler.sometimes(|compiler| body(compiler, Round { rounds, count, next, end }));
                compiler.place(next);
                taken.inspect(|&taken| compiler.advance(taken, 1));
                compiler.place(skip);
            }
            compiler.place(end);
        });
    }

    /// For items that are not numbers, truths or points.
    fn by_cursor(&mut self, variable: VariableId, items: NodeId, effects: Effects, body: Body<'_, 'p>) {
        let cursor = self.cursors;
        self.cursors += 1;
        let source = self.temporary();
        let count = self.register();
        let given = self.given_for([items]);
        // Even a loop that writes nothing may cut the slack from a growing grid.
        let may_reshape = self.plan.is_growing;
        self.call(Service::Open { cursor, items, source, count, may_reshape }, given, Vec::new());
        self.repeatedly(effects, |compiler| {
            let rounds = compiler.counter(0);
            let [top, next, end] = [(); 3].map(|()| compiler.label());
            compiler.place(top);
            compiler.emit(Instruction::Tick);
            compiler.serve(Service::Next {
                cursor,
                source,
                to: Destination::Holder(Holder::Variable(variable)),
                done: end,
            });
            body(compiler, Round { rounds, count: Some(count), next, end });
            compiler.place(next);
            compiler.advance(rounds, 1);
            compiler.jump(top);
            compiler.place(end);
        });
        self.serve(Service::Release(source));
    }

    /// The engine judges idle rounds and cycles. It is shown only those rounds that the registers cannot tell apart
    /// from the one before or from its snapshot, unless something could show that it noticed late.
    pub fn repeat(&mut self, statement: &Loop) {
        let effects = Effects::of(&self.plan.graph, &statement.body);
        let schedule = statement.schedule;
        let history = statement.history;
        let assigned = self.homes_of(effects.assigned.iter().copied());
        let watched: Registers = assigned.iter().flat_map(|(_, registers)| registers.iter().copied()).collect();
        let mut count = None;
        if let Schedule::Times(times) = schedule {
            let times = self.number(times);
            let refusal = self.coldly(|compiler| compiler.serve(Service::RefuseCount));
            self.branch_on(times, Comparison::Equal, INF, refusal);
            let zero = self.constant(0);
            count = Some(self.arithmetic(Arithmetic::Max, times, zero));
        }
        let has_history = history.variables().next().is_some();
        let is_searched = count.is_none() || effects.is_silent();
        let is_timing_visible = effects.prints() && (effects.reads() || schedule.stops_when_idle());
        let counts_only = history.variables().eq(history.rounds) && !schedule.stops_when_idle();
        let sees_all = has_history && !counts_only
            || schedule == Schedule::UntilRepeated
            || count.is_none() && (is_timing_visible || watched.is_empty())
            || is_searched && self.counts_rounds;
        let first_look =
            if effects.prints() || watched.is_empty() { ROUNDS_BEFORE_SNAPSHOT as i64 } else { ROUNDS_BEFORE_LOOK };
        let run = self.runs;
        self.runs += 1;
        let rounds = self.counter(0);
        let head = Loop { body: Vec::new(), ..*statement };
        let ask = |compiler: &mut Self, moment: Moment, taken| {
            let call = RoundsCall { moment, run, statement: head.clone(), rounds, count };
            compiler.call(Service::Rounds(Box::new(call)), assigned.clone(), taken);
        };
        if sees_all {
            ask(self, Moment::Start, Vec::new());
        }
        let next_look = self.counter(first_look);
        let has_looked = self.counter(0);
        // No number is this low, so nothing matches the snapshot until one is taken.
        let snapshot: Registers = watched.iter().map(|_| self.counter(i64::MIN)).collect();
        self.repeatedly(effects, |compiler| {
            let [top, next, end] = [(); 3].map(|()| compiler.label());
            compiler.place(top);
            match (schedule, count) {
                (_, Some(count)) => compiler.branch(rounds, Comparison::GreaterOrEqual, count, end),
                (Schedule::Until(condition), _) => compiler.jump_if(condition, true, end),
                _ => {}
            }
            compiler.emit(Instruction::Tick);
            let before = (schedule.stops_when_idle() && !sees_all).then(|| compiler.copied(&watched));
            compiler.round(Round { rounds, count, next, end }, &statement.body);
            compiler.place(next);
            let look = |compiler: &mut Self, may_be_idle: bool| {
                let may_be_idle = compiler.constant(may_be_idle.into());
                let snapshot = watched.iter().copied().zip(snapshot.iter().copied()).collect();
                ask(compiler, Moment::Look { may_be_idle, has_looked, next_look, snapshot, stop: end }, Vec::new());
                compiler.jump(top);
            };
            if sees_all {
                look(compiler, true);
            } else {
                if let Some(before) = before {
                    let perhaps_idle = compiler.coldly(|compiler| look(compiler, true));
                    compiler.jump_if_equal(&watched, &before, perhaps_idle);
                }
                compiler.advance(rounds, 1);
                if is_searched {
                    let perhaps_cycle = compiler.coldly(|compiler| {
                        compiler.advance(rounds, -1);
                        look(compiler, false);
                    });
                    compiler.branch(rounds, Comparison::GreaterOrEqual, next_look, perhaps_cycle);
                    if !watched.is_empty() {
                        compiler.jump_if_equal(&watched, &snapshot, perhaps_cycle);
                    }
                }
                compiler.jump(top);
            }
            compiler.place(end);
        });
        // An engine that was never shown a round has nothing to put away.
        let ended = self.label();
        if !sees_all && !has_history {
            self.branch_on(has_looked, Comparison::Equal, 0, ended);
        }
        let taken = self.homes_of(history.variables());
        ask(self, Moment::End, taken);
        self.place(ended);
        history.variables().for_each(|variable| self.forget_variable(variable));
    }

    pub fn jump_if_equal(&mut self, one: &[Register], other: &[Register], target: Label) {
        let differs = self.label();
        one.iter().zip(other).for_each(|(&one, &other)| self.branch(one, Comparison::NotEqual, other, differs));
        self.jump(target);
        self.place(differs);
    }
}
