//! Machine code for operators on numbers. The guards pass only what surely has a finite result.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::Emitter;
use crate::engine::cells::direction;
use crate::engine::routine::instruction::Register;
use crate::number::{Arithmetic, INF, LARGEST};

/// No sum, difference or bitwise combination of two numbers of this many bits and a sign can overflow.
const SAFE_BITS: u32 = 61;
/// Nor can a product of two of these.
const FACTOR_BITS: u32 = 31;

impl Emitter<'_, '_> {
    pub fn arithmetic(&mut self, operator: Arithmetic, to: Register, left: Register, right: Register) -> Option<()> {
        use Arithmetic::*;
        let one = self.get(left);
        let other = self.get(right);
        if matches!(operator, Add | Subtract | BitAnd | BitXor | BitOr) {
            self.guard_bits(&[left, right], SAFE_BITS);
        }
        let result = match operator {
            Add => self.builder.ins().iadd(one, other),
            Subtract => self.builder.ins().isub(one, other),
            BitAnd => self.builder.ins().band(one, other),
            BitXor => self.builder.ins().bxor(one, other),
            BitOr => self.builder.ins().bor(one, other),
            Min => self.builder.ins().smin(one, other),
            Max => self.builder.ins().smax(one, other),
            Multiply => {
                self.guard_product(left, right);
                self.builder.ins().imul(one, other)
            }
            Divide | Remainder => self.division(operator == Divide, one, right),
            ShiftLeft => {
                self.guard_bits(&[left], SAFE_BITS);
                self.guard_within(other, 0, SAFE_BITS.into());
                let shifted = self.builder.ins().ishl(one, other);
                let back = self.builder.ins().sshr(shifted, other);
                self.guard_that(back, IntCC::Equal, one);
                self.guard_within(shifted, -LARGEST, LARGEST);
                shifted
            }
            ShiftRight => {
                self.guard_finite(one);
                self.guard_within(other, 0, 63);
                self.builder.ins().sshr(one, other)
            }
            Power if self.constant(right) == Some(2) => {
                self.guard_bits(&[left], FACTOR_BITS);
                self.builder.ins().imul(one, one)
            }
            Power | Gcd => return None,
        };
        self.set(to, result);
        Some(())
    }

    /// Each part is worked out by comparisons, since a walker's next letter cannot be predicted.
    pub fn direction(&mut self, to: [Register; 2], letter: Register) {
        let letter = self.get(letter);
        let mut parts = [self.number(0); 2];
        for code in 0..128 {
            let Some(step) = direction(code) else { continue };
            let is_it = self.is_within(letter, code, code);
            let axis = usize::from(step[0] == 0);
            let by = self.number(step[axis]);
            parts[axis] = self.builder.ins().select(is_it, by, parts[axis]);
        }
        let is_known = self.builder.ins().bor(parts[0], parts[1]);
        self.guard(is_known);
        self.set(to[0], parts[0]);
        self.set(to[1], parts[1]);
    }

    pub fn guard_finite(&mut self, value: Value) {
        let infinity = self.number(INF);
        self.guard_that(value, IntCC::NotEqual, infinity);
    }

    /// That each register has at most so many bits besides its sign.
    fn guard_bits(&mut self, registers: &[Register], bits: u32) {
        let mut all = None;
        for &register in registers {
            if self.constant(register).is_none_or(|number| number.unsigned_abs() >> bits != 0) {
                let value = self.get(register);
                let top = self.builder.ins().sshr_imm_u(value, i64::from(bits));
                let raised = self.builder.ins().iadd_imm_s(top, 1);
                all = Some(all.map_or(raised, |all| self.builder.ins().bor(all, raised)));
            }
        }
        if let Some(all) = all {
            self.guard_within(all, 0, 1);
        }
    }

    fn guard_product(&mut self, left: Register, right: Register) {
        for (factor, other) in [(left, right), (right, left)] {
            if let Some(factor) = self.constant(factor).filter(|&factor| factor != INF) {
                let most = LARGEST / factor.abs().max(1);
                let other = self.get(other);
                return self.guard_within(other, -most, most);
            }
        }
        self.guard_bits(&[left, right], FACTOR_BITS);
    }

    /// Rounds down, by a divisor that is positive.
    fn division(&mut self, wants_quotient: bool, dividend: Value, by: Register) -> Value {
        let divisor = self.get(by);
        let known = self.constant(by).filter(|number| (1..INF).contains(number));
        self.guard_finite(dividend);
        if let Some(power) = known.filter(|number| number.count_ones() == 1) {
            if wants_quotient {
                return self.builder.ins().sshr_imm_u(dividend, i64::from(power.ilog2()));
            }
            return self.builder.ins().band_imm_s(dividend, power - 1);
        }
        if known.is_some() {
            return self.floor_division(wants_quotient, dividend, divisor);
        }
        self.guard_within(divisor, 1, LARGEST);
        if wants_quotient {
            return self.floor_division(true, dividend, divisor);
        }
        // A coordinate that is being wrapped is nearly always within the grid already.
        let [divide, done] = [self.block(), self.block()];
        let result = self.builder.append_block_param(done, I64);
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, dividend, divisor);
        self.builder.ins().brif(is_within, done, &[dividend.into()], divide, &[]);
        self.builder.switch_to_block(divide);
        let remainder = self.floor_division(false, dividend, divisor);
        self.builder.ins().jump(done, &[remainder.into()]);
        self.builder.switch_to_block(done);
        result
    }

    /// For a negative `a`, the floor of `a / b` is the complement of that of its complement.
    pub fn floor_division(&mut self, wants_quotient: bool, dividend: Value, divisor: Value) -> Value {
        let sign = self.builder.ins().sshr_imm_u(dividend, 63);
        let positive = self.builder.ins().bxor(dividend, sign);
        let quotient = self.builder.ins().udiv(positive, divisor);
        let quotient = self.builder.ins().bxor(quotient, sign);
        if wants_quotient {
            return quotient;
        }
        let whole = self.builder.ins().imul(quotient, divisor);
        self.builder.ins().isub(dividend, whole)
    }
}
