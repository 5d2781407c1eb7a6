//! Machine code that takes a search's states from its tray and puts offers there.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;
use super::views::Layout;
use crate::engine::routine::instruction::Register;
use crate::ir::{Exploration, NodeId, Operator};
use crate::kernels::states::Lane;
use crate::kernels::states::tray::{MOST_LANES, MOST_OFFERS, Tray};
use crate::number::LARGEST;

impl<'s> Emitter<'s, '_> {
    fn exploration(&self, search: NodeId) -> &'s Exploration {
        let Operator::Explore(exploration) = &self.subject.plan.graph[search].operator else {
            unreachable!("it names a search")
        };
        exploration
    }

    fn lane(&mut self, tray: Value, place: usize, member: usize) -> Value {
        if let Some(lanes) = &self.subject.constants.lanes {
            let Lane { low, mask, shift, scale } = lanes[place];
            let members = [low, mask as i64, shift as i64, scale as i64];
            return self.number(members[member / size_of::<u64>()]);
        }
        self.load(tray, offset_of!(Tray, lanes) + place * size_of::<Lane>() + member)
    }

    /// After anything but machine code has used the tray.
    pub fn count_offers(&mut self) {
        let Some(copy) = self.offered else { return };
        let tray = self.load(self.layout, offset_of!(Layout, tray));
        let offered = self.load(tray, offset_of!(Tray, offered));
        let room = self.load(self.layout, offset_of!(Layout, room));
        let full = self.number(MOST_OFFERS as i64);
        let offered = self.builder.ins().select(room, offered, full);
        self.builder.def_var(copy, offered);
    }

    pub fn take(&mut self, search: NodeId, state: &[Register], cost: Register) -> Option<()> {
        let plan = self.subject.plan;
        let exploration = self.exploration(search);
        let mut types = exploration.state.iter().map(|variable| plan.variables[variable.index()].value_type);
        let has_tables = exploration.holds_grid || types.any(|part| part.width().is_none());
        if has_tables || self.subject.counts_rounds || state.len() > MOST_LANES {
            return None;
        }
        let tray = self.load(self.layout, offset_of!(Layout, tray));
        let room = self.load(self.layout, offset_of!(Layout, room));
        self.guard(room);
        let taken = self.load(tray, offset_of!(Tray, taken));
        let ready = self.load(tray, offset_of!(Tray, ready));
        self.guard_that(taken, IntCC::UnsignedLessThan, ready);
        let offset = self.builder.ins().ishl_imm_u(taken, 3);
        let address = self.builder.ins().iadd(tray, offset);
        let key = self.load(address, offset_of!(Tray, keys));
        for (place, &register) in state.iter().enumerate() {
            let shift = self.lane(tray, place, offset_of!(Lane, shift));
            let shifted = self.builder.ins().ushr(key, shift);
            let mask = self.lane(tray, place, offset_of!(Lane, mask));
            let above = self.builder.ins().band(shifted, mask);
            let low = self.lane(tray, place, offset_of!(Lane, low));
            let number = self.builder.ins().iadd(above, low);
            self.set(register, number);
        }
        let level = self.load(tray, offset_of!(Tray, cost));
        self.set(cost, level);
        let taken = self.builder.ins().iadd_imm_s(taken, 1);
        self.store(taken, tray, offset_of!(Tray, taken));
        Some(())
    }

    pub fn offer(&mut self, state: &[Register], price: Register) -> Option<()> {
        let (search, left) = self.subject.routine.search()?;
        if state.len() > MOST_LANES {
            return None;
        }
        let is_fair = self.constant(price).is_some_and(|price| price >= 0);
        let price = self.get(price);
        if !is_fair {
            self.guard_within(price, 0, LARGEST);
        }
        let tray = self.load(self.layout, offset_of!(Layout, tray));
        let mut key = self.number(0);
        for (place, &register) in state.iter().enumerate() {
            let number = self.get(register);
            let low = self.lane(tray, place, offset_of!(Lane, low));
            let above = self.builder.ins().isub(number, low);
            // What the state being left has in this place is known to fit.
            if left.get(place) != Some(&register) {
                let mask = self.lane(tray, place, offset_of!(Lane, mask));
                self.guard_that(above, IntCC::UnsignedLessThanOrEqual, mask);
            }
            let mut scaled = above;
            if place + 1 < state.len() {
                let scale = self.lane(tray, place, offset_of!(Lane, scale));
                scaled = self.builder.ins().imul(above, scale);
            }
            key = self.builder.ins().iadd(key, scaled);
        }
        let offered = self.builder.use_var(self.offered?);
        self.guard_within(offered, 0, MOST_OFFERS as i64 - 1);
        let offset = self.builder.ins().ishl_imm_u(offered, 3);
        let address = self.builder.ins().iadd(tray, offset);
        self.store(key, address, offset_of!(Tray, offers));
        if self.subject.plan.uniform_price(self.exploration(search)).is_none() {
            self.store(price, address, offset_of!(Tray, prices));
        }
        let taken = self.load(tray, offset_of!(Tray, taken));
        self.store(taken, address, offset_of!(Tray, makers));
        let offered = self.builder.ins().iadd_imm_s(offered, 1);
        self.store(offered, tray, offset_of!(Tray, offered));
        self.builder.def_var(self.offered?, offered);
        Some(())
    }
}
