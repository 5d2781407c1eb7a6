//! Machine code that takes a search's states from its tray and puts offers there.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;
use super::views::Layout;
use crate::engine::routine::instruction::Register;
use crate::ir::{NodeId, Operator};
use crate::kernels::states::Lane;
use crate::kernels::states::tray::{MOST_OFFERS, Offer, Tray};
use crate::number::LARGEST;

impl Emitter<'_, '_> {
    fn tray_and_lanes(&mut self) -> [Value; 2] {
        let lanes = self.load(self.layout, offset_of!(Layout, lanes));
        self.guard(lanes);
        [self.load(self.layout, offset_of!(Layout, tray)), lanes]
    }

    /// Its `low`, `mask` and `shift`.
    fn lane(&mut self, lanes: Value, place: usize) -> [Value; 3] {
        let offsets = [offset_of!(Lane, low), offset_of!(Lane, mask), offset_of!(Lane, shift)];
        offsets.map(|offset| self.load(lanes, place * size_of::<Lane>() + offset))
    }

    pub fn take(&mut self, search: NodeId, state: &[Register], cost: Register) -> Option<()> {
        let plan = self.subject.plan;
        let Operator::Explore(exploration) = &plan.graph[search].operator else { unreachable!("it names a search") };
        let mut types = exploration.state.iter().map(|variable| plan.variables[variable.index()].value_type);
        if exploration.holds_grid || self.subject.counts_rounds || types.any(|part| part.width().is_none()) {
            return None;
        }
        let [tray, lanes] = self.tray_and_lanes();
        let taken = self.load(tray, offset_of!(Tray, taken));
        let ready = self.load(tray, offset_of!(Tray, ready));
        self.guard_that(taken, IntCC::UnsignedLessThan, ready);
        let offset = self.builder.ins().ishl_imm_u(taken, 3);
        let address = self.builder.ins().iadd(tray, offset);
        let key = self.load(address, offset_of!(Tray, keys));
        for (place, &register) in state.iter().enumerate() {
            let [low, mask, shift] = self.lane(lanes, place);
            let shifted = self.builder.ins().ushr(key, shift);
            let above = self.builder.ins().band(shifted, mask);
            let number = self.builder.ins().iadd(above, low);
            self.set(register, number);
        }
        let level = self.load(tray, offset_of!(Tray, cost));
        self.set(cost, level);
        let taken = self.builder.ins().iadd_imm_s(taken, 1);
        self.store(taken, tray, offset_of!(Tray, taken));
        Some(())
    }

    pub fn offer(&mut self, state: &[Register], price: Register) {
        let is_fair = self.constant(price).is_some_and(|price| price >= 0);
        let price = self.get(price);
        if !is_fair {
            self.guard_within(price, 0, LARGEST);
        }
        let [tray, lanes] = self.tray_and_lanes();
        let mut key = self.number(0);
        for (place, &register) in state.iter().enumerate() {
            let [low, mask, shift] = self.lane(lanes, place);
            let number = self.get(register);
            let above = self.builder.ins().isub(number, low);
            self.guard_that(above, IntCC::UnsignedLessThanOrEqual, mask);
            let shifted = self.builder.ins().ishl(above, shift);
            key = self.builder.ins().bor(key, shifted);
        }
        let offered = self.load(tray, offset_of!(Tray, offered));
        let taken = self.load(tray, offset_of!(Tray, taken));
        self.guard_within(offered, 0, MOST_OFFERS as i64 - 1);
        let offset = self.builder.ins().imul_imm_s(offered, size_of::<Offer>() as i64);
        let address = self.builder.ins().iadd(tray, offset);
        self.store(key, address, offset_of!(Tray, offers) + offset_of!(Offer, key));
        self.store(price, address, offset_of!(Tray, offers) + offset_of!(Offer, price));
        self.store(taken, address, offset_of!(Tray, offers) + offset_of!(Offer, taken));
        let offered = self.builder.ins().iadd_imm_s(offered, 1);
        self.store(offered, tray, offset_of!(Tray, offered));
    }
}
