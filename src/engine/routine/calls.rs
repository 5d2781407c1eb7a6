//! What the engine does for a routine.

use std::rc::Rc;

use super::instruction::{Call, Destination, Errand, Holder, Moment, RoundsCall, Service};
use super::machine::{CONSUMER, Machine, Next};
use crate::diagnostics::Fault;
use crate::engine::Outcome;
use crate::engine::cursor::range_length;
use crate::engine::list::List;
use crate::engine::value::Value;
use crate::ir::{Reduction, Slot};
use crate::number::INF;
use crate::span::Span;

impl Machine<'_, '_> {
    pub fn call(&mut self, call: &Call, position: usize) -> Outcome<Next> {
        self.give_to_engine(&call.given);
        let next = self.serve(&call.service, position)?;
        self.take_from_engine(&call.taken);
        Ok(next)
    }

    #[inline(always)]
    pub fn run_errand(&mut self, errand: &Errand, position: usize) -> Outcome<Next> {
        match *errand {
            Errand::Ask { question, ref numbers, ref given, to, unanswered } => {
                self.give_to_engine(given);
                match self.with_all(numbers, |engine, numbers| engine.answer_at_once(question, numbers))? {
                    Some(answer) => self.set(to, answer),
                    None => return Ok(Next::Jump(unanswered)),
                }
            }
            Errand::Read { ref target, place, range, to } => {
                let range = range.map(|[low, high]| self.get(low)..=self.get(high));
                let number = self.engine.read_number(target, range, place)?;
                self.set(to, number);
            }
            Errand::Print(ref numbers) => {
                self.show_progress(position);
                self.with_all(numbers, |engine, numbers| engine.print_numbers(numbers))?;
            }
        }
        Ok(Next::Onward)
    }

    fn hold(&mut self, holder: Holder, value: Value) {
        if let Holder::Variable(variable) = holder {
            return self.engine.set(variable, value);
        }
        let index = self.index_of(holder);
        self.engine.variables[index] = value;
    }

    fn put(&mut self, to: &Destination, value: Value) {
        match to {
            Destination::Registers(registers) => self.set_all(registers, value.parts()),
            Destination::Holder(holder) => self.hold(*holder, value),
        }
    }

    fn serve(&mut self, service: &Service, position: usize) -> Outcome<Next> {
        let span = self.routine.sites[position].span;
        match *service {
            Service::Evaluate { node, to: Destination::Registers(ref to) } if to.len() == 1 => {
                let number = self.engine.number(node)?;
                self.set(to[0], number);
            }
            Service::Evaluate { node, ref to } => {
                // The value from the round before may share its cells with a kept one, which is about to be updated.
                if let Destination::Holder(holder) = *to {
                    self.hold(holder, Value::Number(0));
                }
                let value = self.engine.value(node)?;
                self.put(to, value);
            }
            Service::Sum { list, to } => {
                let sum = self.engine.reduce(Reduction::Sum, list, span)?;
                self.set(to, sum);
            }
            Service::Execute(ref statement) => {
                self.show_progress(position);
                self.engine.statement(statement)?;
            }
            Service::Find { to, ref list, ref item } => {
                let item = Value::from_parts(&self.get_all(item));
                let shape = &self.engine.world.shape;
                let found =
                    self.with_value(list.holder, &list.indices, span, |list| list.list().find(&item, shape, false))??;
                self.set(to, found);
            }
            Service::Hold { to, ref from } => {
                let value = self.with_value(from.holder, &from.indices, span, Value::clone)?;
                self.hold(to, value);
            }
            Service::Release(holder) => self.hold(holder, Value::Number(0)),
            Service::Clear(holder) => {
                if let Holder::Variable(variable) = holder {
                    self.engine.cache.touch(Slot::of(variable));
                }
                let index = self.index_of(holder);
                if let Value::List(list) = &mut self.engine.variables[index]
                    && let Some(list) = Rc::get_mut(list)
                    && list.journal.is_dormant()
                    && list.numbers().is_some()
                {
                    list.clear();
                } else {
                    self.engine.variables[index] = List::new().into();
                }
            }
            Service::HandOver(holder) => {
                let value = self.engine.variables[self.index_of(holder)].clone();
                self.consume.as_mut().expect(CONSUMER)(self.engine, value)?;
            }
            Service::HandItems(list) => self.engine.each_item(list, self.consume.as_mut().expect(CONSUMER))?,
            Service::RangeLength { to, first, last, is_falling, is_endless } => {
                self.set(to, range_length(self.get(first), self.get(last), is_falling, is_endless, span)? as i64);
            }
            Service::RefuseCount => {
                return Err(Fault::BadAmount { what: "a count of rounds", value: INF, least: None }.at(span));
            }
            Service::Open { cursor, items, source, count, may_reshape } => {
                let (opened, items) = self.engine.cursor(items, false, may_reshape)?;
                self.set(count, opened.remaining(&items).map_or(-1, |count| count as i64));
                self.cursors[cursor as usize] = Some(opened);
                self.hold(source, items);
            }
            Service::Next { cursor, source, ref to, done } => {
                let source = self.index_of(source);
                let cursor = self.cursors[cursor as usize].as_mut().expect("a cursor is opened first");
                match cursor.next(&self.engine.variables[source], &self.engine.world.shape)? {
                    Some(item) => self.put(to, item),
                    None => return Ok(Next::Jump(done)),
                }
            }
            Service::CountRound => self.engine.count_round()?,
            Service::Rounds(ref call) => return self.attend_rounds(call, span),
            Service::StartLog { mark } => {
                let length = self.engine.start_logging();
                self.set(mark, length as i64);
            }
            Service::Undo { mark } => self.engine.undo_to(self.get(mark) as usize)?,
            Service::StartSupposing(span) => self.engine.start_supposing(span)?,
            Service::StopSupposing(span) => self.engine.stop_supposing(span)?,
            Service::Number { to, variable, ref value } => {
                if let Holder::Variable(whole) = value.holder {
                    self.engine.variable(whole, span)?;
                }
                let value = self.with_value(value.holder, &value.indices, span, Value::clone)?;
                let number = self.engine.number_in_state(variable, &value)?;
                self.set(to, number);
            }
            Service::NumberGrid { to } => {
                let number = self.engine.number_of_grid()?;
                self.set(to, number);
            }
            Service::Goal { stop } => {
                if !self.engine.explorer().reach_goal()? {
                    return Ok(Next::Jump(stop));
                }
            }
        }
        Ok(Next::Onward)
    }

    fn attend_rounds(&mut self, call: &RoundsCall, span: Span) -> Outcome<Next> {
        let statement = &call.statement;
        let mut run = match self.runs[call.run as usize].take() {
            Some(run) => run,
            None => Box::new(self.engine.loop_run(statement, call.count.map(|count| self.get(count) as u64))?),
        };
        run.record.rounds = self.get(call.rounds) as u64;
        let mut next = Next::Onward;
        match call.moment {
            Moment::Start => self.engine.before_rounds(statement, &mut run)?,
            Moment::Look { may_be_idle, has_looked, next_look, ref snapshot, stop } => {
                if !self.engine.after_round(statement, &mut run, self.get(may_be_idle) != 0, span)? {
                    next = Next::Jump(stop);
                }
                let rounds = run.record.rounds;
                self.set(call.rounds, rounds as i64);
                // With no register to compare, the engine must see every round from its first snapshot on.
                let due = run
                    .cycle
                    .as_ref()
                    .map_or(u64::MAX, |cycle| if snapshot.is_empty() { 0 } else { cycle.next_snapshot });
                self.set(has_looked, 1);
                self.set(next_look, due.min(INF as u64) as i64);
                if run.cycle.as_ref().is_some_and(|cycle| cycle.has_snapshot_of(rounds)) {
                    snapshot.iter().for_each(|&(from, to)| self.set(to, self.get(from)));
                }
            }
            Moment::End => return self.engine.after_rounds(statement, *run, span).map(|()| Next::Onward),
        }
        self.runs[call.run as usize] = Some(run);
        Ok(next)
    }
}
