//! Scalar instructions: arithmetic, branches and control.
//!
//! Values travel as `u64`. A source is zero-extended from its registers, and a result is cut to fit
//! its own, so one line often serves both widths of an instruction.

use std::cmp::Ordering;

use super::syntax::{Instruction, Operand, Registers, Value};
use super::wave::{EXEC, State, VCC, Wave};
use super::{Step, on_registers};
use crate::fault::Fault;
use crate::hsa::{now, wake_all_signals};

pub fn translate(i: &mut Instruction) -> Option<Step> {
    let name = i.name.strip_prefix("s_")?;
    if let Some(rest) = name.strip_prefix("cmp_").or(name.strip_prefix("cmpk_")) {
        return comparison(i, rest);
    }
    if let Some(operation) = name.strip_suffix("_saveexec_b64") {
        return save_exec(i, bitwise(operation)?);
    }
    if let Some(operation) = name.rsplit_once("_b").and_then(|(stem, _)| bitwise(stem)) {
        return nonzero(i, operation);
    }
    match name {
        "mov_b32" | "mov_b64" => plain(i, |a, _| a),
        "movk_i32" => plain(i, |k, _| k as i16 as u64),
        "cselect_b32" | "cselect_b64" => alu(i, |a, b, scc| (if scc { a } else { b }, scc)),
        "cmov_b32" | "cmov_b64" => alu(accumulate(i), |d, a, scc| (if scc { a } else { d }, scc)),

        "add_u32" => alu(i, |a, b, _| carry(low(a) + low(b))),
        "addc_u32" => alu(i, |a, b, scc| carry(low(a) + low(b) + u64::from(scc))),
        "sub_u32" => alu(i, |a, b, _| carry(low(a).wrapping_sub(low(b)))),
        "subb_u32" => alu(i, |a, b, scc| carry(low(a).wrapping_sub(low(b) + u64::from(scc)))),
        "add_i32" => alu(i, |a, b, _| overflow(int(a) + int(b))),
        "sub_i32" => alu(i, |a, b, _| overflow(int(a) - int(b))),
        "addk_i32" => alu(accumulate(i), |d, k, _| overflow(int(d) + i64::from(k as i16))),
        "lshl1_add_u32" => alu(i, |a, b, _| carry((low(a) << 1) + low(b))),
        "lshl2_add_u32" => alu(i, |a, b, _| carry((low(a) << 2) + low(b))),
        "lshl3_add_u32" => alu(i, |a, b, _| carry((low(a) << 3) + low(b))),
        "lshl4_add_u32" => alu(i, |a, b, _| carry((low(a) << 4) + low(b))),
        "mul_i32" => plain(i, u64::wrapping_mul),
        "mulk_i32" => plain(accumulate(i), |d, k| d.wrapping_mul(k as i16 as u64)),
        "mul_hi_u32" => plain(i, |a, b| (low(a) * low(b)) >> 32),
        "mul_hi_i32" => plain(i, |a, b| ((int(a) * int(b)) >> 32) as u64),
        "min_u32" => alu(i, |a, b, _| (low(a).min(low(b)), low(a) < low(b))),
        "max_u32" => alu(i, |a, b, _| (low(a).max(low(b)), low(a) > low(b))),
        "min_i32" => alu(i, |a, b, _| (int(a).min(int(b)) as u64, int(a) < int(b))),
        "max_i32" => alu(i, |a, b, _| (int(a).max(int(b)) as u64, int(a) > int(b))),
        "abs_i32" => nonzero(i, |a, _| int(a).unsigned_abs()),
        "absdiff_i32" => nonzero(i, |a, b| int(a.wrapping_sub(b)).unsigned_abs()),
        "sext_i32_i8" => plain(i, |a, _| a as i8 as u64),
        "sext_i32_i16" => plain(i, |a, _| a as i16 as u64),

        "lshl_b32" => nonzero(i, |a, n| a << (n % 32)),
        "lshl_b64" => nonzero(i, |a, n| a << (n % 64)),
        "lshr_b32" => nonzero(i, |a, n| low(a) >> (n % 32)),
        "lshr_b64" => nonzero(i, |a, n| a >> (n % 64)),
        "ashr_i32" => nonzero(i, |a, n| (int(a) >> (n % 32)) as u64),
        "ashr_i64" => nonzero(i, |a, n| (a as i64 >> (n % 64)) as u64),
        "bfe_u32" => nonzero(i, |a, b| low(a) >> (b % 32) & ones(b >> 16 & 127)),
        "bfe_u64" => nonzero(i, |a, b| a >> (b % 64) & ones(b >> 16 & 127)),
        "bfe_i32" => nonzero(i, |a, b| extend(int(a) >> (b % 32), b >> 16 & 127)),
        "bfe_i64" => nonzero(i, |a, b| extend(a as i64 >> (b % 64), b >> 16 & 127)),
        "bfm_b32" => plain(i, |width, at| ones(width % 32) << (at % 32)),
        "bfm_b64" => plain(i, |width, at| ones(width % 64) << (at % 64)),
        "brev_b32" => plain(i, |a, _| a.reverse_bits() >> 32),
        "brev_b64" => plain(i, |a, _| a.reverse_bits()),
        "bcnt1_i32_b32" => nonzero(i, |a, _| low(a).count_ones().into()),
        "bcnt1_i32_b64" => nonzero(i, |a, _| a.count_ones().into()),
        "ff1_i32_b32" | "ff1_i32_b64" => plain(i, |a, _| found(a, a.trailing_zeros())),
        "ff0_i32_b32" => plain(i, |a, _| found(low(!a), a.trailing_ones())),
        "ff0_i32_b64" => plain(i, |a, _| found(!a, a.trailing_ones())),
        "flbit_i32_b32" => plain(i, |a, _| found(a, (a as u32).leading_zeros())),
        "flbit_i32_b64" => plain(i, |a, _| found(a, a.leading_zeros())),
        "flbit_i32" => plain(i, |a, _| sign_bits(a as i32).into()),
        "bitset0_b32" => plain(accumulate(i), |d, n| d & !(1 << (n % 32))),
        "bitset1_b32" => plain(accumulate(i), |d, n| d | 1 << (n % 32)),
        "bitset0_b64" => plain(accumulate(i), |d, n| d & !(1 << (n % 64))),
        "bitset1_b64" => plain(accumulate(i), |d, n| d | 1 << (n % 64)),
        "bitcmp0_b32" => test(i, |a, n| a >> (n % 32) & 1 == 0),
        "bitcmp1_b32" => test(i, |a, n| a >> (n % 32) & 1 == 1),
        "bitcmp0_b64" => test(i, |a, n| a >> (n % 64) & 1 == 0),
        "bitcmp1_b64" => test(i, |a, n| a >> (n % 64) & 1 == 1),
        "pack_ll_b32_b16" => plain(i, |a, b| a & 0xffff | b << 16),
        "pack_lh_b32_b16" => plain(i, |a, b| a & 0xffff | b & 0xffff_0000),
        "pack_hh_b32_b16" => plain(i, |a, b| low(a) >> 16 | b & 0xffff_0000),
        _ => control(i, name),
    }
}

fn control(i: &mut Instruction, name: &str) -> Option<Step> {
    // What is left in the text of these instructions names counters and messages.
    let modifiers = std::mem::take(&mut i.modifiers);
    let destination = i.scalar(0);
    match name {
        "branch" => branch(i, |_| true),
        "cbranch_scc0" => branch(i, |wave| !wave.scc),
        "cbranch_scc1" => branch(i, |wave| wave.scc),
        "cbranch_vccz" => branch(i, |wave| wave.pair(VCC) == 0),
        "cbranch_vccnz" => branch(i, |wave| wave.pair(VCC) != 0),
        "cbranch_execz" => branch(i, |wave| wave.exec() == 0),
        "cbranch_execnz" => branch(i, |wave| wave.exec() != 0),
        "getpc_b64" => produce(destination?, |wave| wave.pc),
        "setpc_b64" => {
            let target = Source::new(i, 0)?;
            on_registers(move |wave| wave.pc = target.read(wave))
        }
        "swappc_b64" => {
            let target = Source::new(i, 1)?;
            produce(destination?, move |wave| {
                let target = target.read(wave);
                std::mem::replace(&mut wave.pc, target)
            })
        }
        "set_gpr_idx_on" => {
            let index = Source::new(i, 0)?;
            let (source, destination) = match modifiers.first()?.0 {
                "gpr_idx(SRC0)" => (255, 0),
                "gpr_idx(DST)" => (0, 255),
                _ => return None,
            };
            on_registers(move |wave| {
                let index = index.read(wave) as usize;
                (wave.source_index, wave.destination_index) = (index & source, index & destination);
            })
        }
        "set_gpr_idx_off" => {
            on_registers(|wave| (wave.source_index, wave.destination_index) = (0, 0))
        }
        "endpgm" => on_registers(|wave| wave.state = State::Ended),
        "barrier" => on_registers(|wave| wave.state = State::AtBarrier),
        "sleep" => on_registers(|wave| wave.state = State::Sleeping),
        "sendmsg" => on_registers(|_| wake_all_signals()),
        "trap" => Some(Box::new(|_, _| Err(Fault::Other("the kernel trapped".into())))),
        "memtime" | "memrealtime" => produce(destination?, |_| now()),
        "getreg_b32" => produce(destination?, |_| 0),
        // Memory is always coherent, and the floating-point mode is always the default.
        "waitcnt" | "nop" | "setprio" | "dcache_wb" | "dcache_inv" | "icache_inv" => {
            on_registers(|_| ())
        }
        "setreg_b32" | "setreg_imm32_b32" => on_registers(|_| ()),
        _ => None,
    }
}

fn bitwise(name: &str) -> Option<fn(u64, u64) -> u64> {
    Some(match name {
        "and" => |a, b| a & b,
        "or" => |a, b| a | b,
        "xor" => |a, b| a ^ b,
        "andn1" => |a, b| !a & b,
        "andn2" => |a, b| a & !b,
        "orn1" => |a, b| !a | b,
        "orn2" => |a, b| a | !b,
        "nand" => |a, b| !(a & b),
        "nor" => |a, b| !(a | b),
        "xnor" => |a, b| !(a ^ b),
        "not" => |a, _| !a,
        _ => return None,
    })
}

fn low(value: u64) -> u64 {
    value & 0xffff_ffff
}

fn int(value: u64) -> i64 {
    (value as i32).into()
}

fn carry(sum: u64) -> (u64, bool) {
    (sum, sum != low(sum))
}

fn overflow(sum: i64) -> (u64, bool) {
    (sum as u64, sum != int(sum as u64))
}

pub fn ones(count: u64) -> u64 {
    !u64::MAX.unbounded_shl(count as u32)
}

/// Sign-extends the low `width` bits.
pub fn extend(value: i64, width: u64) -> u64 {
    let unused = 64 - width.min(64) as u32;
    value.unbounded_shl(unused).unbounded_shr(unused) as u64
}

/// The place of a bit in `value`, or -1 if it has none.
fn found(value: u64, place: u32) -> u64 {
    if value == 0 { u64::MAX } else { place.into() }
}

/// How many leading bits equal the sign, or -1 if all do.
pub fn sign_bits(value: i32) -> u32 {
    let flipped = value ^ value >> 31;
    if flipped == 0 { u32::MAX } else { flipped.leading_zeros() }
}

/// A value that is the same for every lane.
#[derive(Clone, Copy)]
pub enum Source {
    Register(usize),
    Pair(usize),
    Constant(u64),
}

impl Source {
    pub fn new(i: &Instruction, index: usize) -> Option<Source> {
        Some(match i.value(index)? {
            Value::Scalar(Registers { first, count: 1 }) => Source::Register(first),
            Value::Scalar(Registers { first, .. }) => Source::Pair(first),
            Value::Integer(value) => Source::Constant(value as u64),
            Value::Literal(bits) => Source::Constant(bits),
            Value::Float(value) if i.widths().1 == 64 => Source::Constant(value.to_bits()),
            Value::Float(value) => Source::Constant((value as f32).to_bits().into()),
            Value::Off => Source::Constant(0),
            Value::Vector(_) | Value::LaneId => return None,
        })
    }

    pub fn read(self, wave: &Wave) -> u64 {
        match self {
            Source::Register(register) => wave.sgprs[register].into(),
            Source::Pair(first) => wave.pair(first),
            Source::Constant(value) => value,
        }
    }
}

/// Makes the destination the first source as well.
fn accumulate<'i, 'a>(i: &'i mut Instruction<'a>) -> &'i mut Instruction<'a> {
    i.operands.insert(0, i.operands[0]);
    i
}

fn produce(
    destination: Registers,
    value: impl Fn(&mut Wave) -> u64 + Send + Sync + 'static,
) -> Option<Step> {
    on_registers(move |wave| match (value(wave), destination.count) {
        (value, 1) => wave.sgprs[destination.first] = value as u32,
        (value, _) => wave.set_pair(destination.first, value),
    })
}

/// An operation from one or two sources and SCC to a result and SCC.
fn alu(
    i: &mut Instruction,
    operation: impl Fn(u64, u64, bool) -> (u64, bool) + Send + Sync + 'static,
) -> Option<Step> {
    i.operands.push(Operand::new(Value::Off));
    let (a, b) = (Source::new(i, 1)?, Source::new(i, 2)?);
    produce(i.scalar(0)?, move |wave| {
        let (result, scc) = operation(a.read(wave), b.read(wave), wave.scc);
        wave.scc = scc;
        result
    })
}

/// An operation that leaves SCC alone.
fn plain(i: &mut Instruction, operation: fn(u64, u64) -> u64) -> Option<Step> {
    alu(i, move |a, b, scc| (operation(a, b), scc))
}

/// An operation that sets SCC if its result is not zero.
fn nonzero(i: &mut Instruction, operation: fn(u64, u64) -> u64) -> Option<Step> {
    let mask = ones(32 * i.scalar(0)?.count as u64);
    alu(i, move |a, b, _| {
        let result = operation(a, b);
        (result, result & mask != 0)
    })
}

/// An operation whose only result is SCC.
fn test(i: &Instruction, holds: impl Fn(u64, u64) -> bool + Send + Sync + 'static) -> Option<Step> {
    let (a, b) = (Source::new(i, 0)?, Source::new(i, 1)?);
    on_registers(move |wave| wave.scc = holds(a.read(wave), b.read(wave)))
}

fn comparison(i: &Instruction, name: &str) -> Option<Step> {
    let (predicate, kind) = name.split_once('_')?;
    let predicate = super::vector::Predicate::new(predicate)?;
    let order: fn(u64, u64) -> Ordering = match kind {
        "i32" if i.name.starts_with("s_cmpk") => |a, k| int(a).cmp(&(k as i16).into()),
        "i32" => |a, b| int(a).cmp(&int(b)),
        "u32" => |a, b| low(a).cmp(&low(b)),
        "u64" => |a, b| a.cmp(&b),
        _ => return None,
    };
    test(i, move |a, b| predicate.holds(order(a, b), Ordering::Equal))
}

fn save_exec(i: &Instruction, operation: fn(u64, u64) -> u64) -> Option<Step> {
    let source = Source::new(i, 1)?;
    produce(i.scalar(0)?, move |wave| {
        let old = wave.exec();
        wave.set_pair(EXEC, operation(source.read(wave), old));
        wave.scc = wave.exec() != 0;
        old
    })
}

fn branch(i: &Instruction, taken: fn(&Wave) -> bool) -> Option<Step> {
    let distance = i64::from(i.first_word as i16) * 4;
    on_registers(move |wave| {
        if taken(wave) {
            wave.pc = wave.pc.wrapping_add_signed(distance);
        }
    })
}
