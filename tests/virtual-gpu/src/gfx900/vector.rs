//! The vector unit's arithmetic, as what each instruction does to one lane.
//!
//! Operands of 16 bits arrive widened, so an instruction often shares a line with its 32-bit form.
//! A packed instruction, `v_pk_add_f16`, is looked up as `add_f16` and applied to each half.

use std::f64::consts::TAU;
use std::num::FpCategory;

use super::Step;
use super::lanes::op;
use super::scalar::{extend, ones, sign_bits};
use super::syntax::{Instruction, Operand, Value};

pub fn translate(i: &mut Instruction) -> Option<Step> {
    let name = i.name.strip_prefix("v_pk_").or(i.name.strip_prefix("v_"))?;
    if let Some(rest) = name.strip_prefix("cmp_").or(name.strip_prefix("cmpx_")) {
        return comparison(i, rest);
    }
    // Two instructions have an operand that the text leaves out.
    if name.starts_with("mac_") {
        i.operands.push(i.operands[0]);
    } else if name.starts_with("mbcnt_") {
        i.operands.push(Operand::new(Value::LaneId));
    }
    let tables = [saturating, integer, bits, float, conversion];
    tables.iter().find_map(|table| table(i, name))
}

fn saturating(i: &mut Instruction, name: &str) -> Option<Step> {
    let short = |value: i32| value.clamp(i16::MIN.into(), i16::MAX.into());
    match name {
        "add_u32" if i.flag("clamp") => op(i, u32::saturating_add),
        "add_i32" if i.flag("clamp") => op(i, i32::saturating_add),
        "sub_u16" | "sub_u32" if i.flag("clamp") => op(i, u32::saturating_sub),
        "sub_i32" if i.flag("clamp") => op(i, i32::saturating_sub),
        "add_u16" if i.flag("clamp") => op(i, |a: u32, b: u32| (a + b).min(0xffff)),
        "add_i16" if i.flag("clamp") => op(i, move |a: i32, b: i32| short(a + b)),
        "sub_i16" if i.flag("clamp") => op(i, move |a: i32, b: i32| short(a - b)),
        _ => None,
    }
}

fn integer(i: &mut Instruction, name: &str) -> Option<Step> {
    let u24 = |a: u32| u64::from(a & 0xff_ffff);
    let i24 = |a: i32| i64::from(a << 8 >> 8);
    match name {
        "add_u16" | "add_i16" | "add_u32" | "add_i32" => op(i, u32::wrapping_add),
        "sub_u16" | "sub_i16" | "sub_u32" | "sub_i32" => op(i, u32::wrapping_sub),
        "subrev_u16" | "subrev_u32" => op(i, |a: u32, b: u32| b.wrapping_sub(a)),
        "add3_u32" => op(i, |a: u32, b: u32, c: u32| a.wrapping_add(b).wrapping_add(c)),
        "add_co_u32" => op(i, u32::overflowing_add),
        "sub_co_u32" => op(i, u32::overflowing_sub),
        "subrev_co_u32" => op(i, |a: u32, b: u32| b.overflowing_sub(a)),
        "addc_co_u32" => op(i, u32::carrying_add),
        "subb_co_u32" => op(i, u32::borrowing_sub),
        "subbrev_co_u32" => op(i, |a: u32, b: u32, borrow: bool| b.borrowing_sub(a, borrow)),
        "sad_u32" => op(i, |a: u32, b: u32, c: u32| a.abs_diff(b).wrapping_add(c)),

        "mul_lo_u16" | "mul_lo_u32" => op(i, u32::wrapping_mul),
        "mul_hi_u32" => op(i, |a: u32, b: u32| ((u64::from(a) * u64::from(b)) >> 32) as u32),
        "mul_hi_i32" => op(i, |a: i32, b: i32| ((i64::from(a) * i64::from(b)) >> 32) as i32),
        "mul_u32_u24" => op(i, move |a, b| (u24(a) * u24(b)) as u32),
        "mul_i32_i24" => op(i, move |a, b| (i24(a) * i24(b)) as i32),
        "mul_hi_u32_u24" => op(i, move |a, b| ((u24(a) * u24(b)) >> 32) as u32),
        "mul_hi_i32_i24" => op(i, move |a, b| ((i24(a) * i24(b)) >> 32) as i32),
        "mad_u32_u24" => op(i, move |a, b, c: u32| c.wrapping_add((u24(a) * u24(b)) as u32)),
        "mad_i32_i24" => op(i, move |a, b, c: i32| c.wrapping_add((i24(a) * i24(b)) as i32)),
        "mad_u16" | "mad_legacy_u16" | "mad_u32_u16" => {
            op(i, |a: u32, b: u32, c: u32| c.wrapping_add(a * b))
        }
        "mad_i16" | "mad_legacy_i16" | "mad_i32_i16" => {
            op(i, |a: i32, b: i32, c: i32| c.wrapping_add(a * b))
        }
        "mad_u64_u32" => op(i, |a: u32, b: u32, c: u64| c.overflowing_add(a as u64 * b as u64)),
        "mad_i64_i32" => op(i, |a: i32, b: i32, c: i64| c.overflowing_add(a as i64 * b as i64)),

        "min_u16" | "min_u32" => op(i, u32::min),
        "min_i16" | "min_i32" => op(i, i32::min),
        "max_u16" | "max_u32" => op(i, u32::max),
        "max_i16" | "max_i32" => op(i, i32::max),
        "min3_u16" | "min3_u32" => op(i, |a: u32, b: u32, c: u32| a.min(b).min(c)),
        "min3_i16" | "min3_i32" => op(i, |a: i32, b: i32, c: i32| a.min(b).min(c)),
        "max3_u16" | "max3_u32" => op(i, |a: u32, b: u32, c: u32| a.max(b).max(c)),
        "max3_i16" | "max3_i32" => op(i, |a: i32, b: i32, c: i32| a.max(b).max(c)),
        "med3_u16" | "med3_u32" => op(i, |a: u32, b: u32, c: u32| c.clamp(a.min(b), a.max(b))),
        "med3_i16" | "med3_i32" => op(i, |a: i32, b: i32, c: i32| c.clamp(a.min(b), a.max(b))),
        _ => None,
    }
}

fn bits(i: &mut Instruction, name: &str) -> Option<Step> {
    let mask = |width: u32| ones(width.into()) as u32;
    let funnel = |high: u32, low: u32, by: u32| (super::wave::join(low, high) >> by) as u32;
    match name {
        "nop" => super::on_registers(|_| ()),
        "mov_b32" => op(i, |a: u32| a),
        "cndmask_b32" => op(i, |a: u32, b: u32, second: bool| if second { b } else { a }),
        "not_b32" => op(i, |a: u32| !a),
        "and_b32" => op(i, |a: u32, b: u32| a & b),
        "or_b32" => op(i, |a: u32, b: u32| a | b),
        "xor_b32" => op(i, |a: u32, b: u32| a ^ b),
        "or3_b32" => op(i, |a: u32, b: u32, c: u32| a | b | c),
        "and_or_b32" => op(i, |a: u32, b: u32, c: u32| a & b | c),
        "xad_u32" => op(i, |a: u32, b: u32, c: u32| (a ^ b).wrapping_add(c)),

        "lshlrev_b16" => op(i, |n: u32, a: u32| a << (n % 16)),
        "lshrrev_b16" => op(i, |n: u32, a: u32| a >> (n % 16)),
        "ashrrev_i16" => op(i, |n: u32, a: i32| a >> (n % 16)),
        "lshlrev_b32" => op(i, |n: u32, a: u32| a << (n % 32)),
        "lshrrev_b32" => op(i, |n: u32, a: u32| a >> (n % 32)),
        "ashrrev_i32" => op(i, |n: u32, a: i32| a >> (n % 32)),
        "lshlrev_b64" => op(i, |n: u32, a: u64| a << (n % 64)),
        "lshrrev_b64" => op(i, |n: u32, a: u64| a >> (n % 64)),
        "ashrrev_i64" => op(i, |n: u32, a: i64| a >> (n % 64)),
        "lshl_add_u32" => op(i, |a: u32, n: u32, c: u32| (a << (n % 32)).wrapping_add(c)),
        "add_lshl_u32" => op(i, |a: u32, b: u32, n: u32| a.wrapping_add(b) << (n % 32)),
        "lshl_or_b32" => op(i, |a: u32, n: u32, c: u32| a << (n % 32) | c),
        "alignbit_b32" => op(i, move |a, b, n: u32| funnel(a, b, n % 32)),
        "alignbyte_b32" => op(i, move |a, b, n: u32| funnel(a, b, n % 4 * 8)),

        "bfe_u32" => op(i, move |a: u32, at: u32, width: u32| a >> (at % 32) & mask(width % 32)),
        "bfe_i32" => op(i, |a: i32, at: u32, width: u32| {
            extend((a >> (at % 32)).into(), (width % 32).into()) as u32
        }),
        "bfi_b32" => op(i, |mask: u32, a: u32, b: u32| mask & a | !mask & b),
        "bfm_b32" => op(i, move |width: u32, at: u32| mask(width % 32) << (at % 32)),
        "bfrev_b32" => op(i, u32::reverse_bits),
        "bcnt_u32_b32" => op(i, |a: u32, b: u32| b.wrapping_add(a.count_ones())),
        "ffbh_u32" => op(i, |a: u32| if a == 0 { u32::MAX } else { a.leading_zeros() }),
        "ffbl_b32" => op(i, |a: u32| if a == 0 { u32::MAX } else { a.trailing_zeros() }),
        "ffbh_i32" => op(i, sign_bits),
        "mbcnt_lo_u32_b32" => {
            op(i, move |a: u32, b: u32, lane: u32| b.wrapping_add((a & mask(lane)).count_ones()))
        }
        "mbcnt_hi_u32_b32" => op(i, move |a: u32, b: u32, lane: u32| {
            b.wrapping_add((a & mask(lane.saturating_sub(32))).count_ones())
        }),
        "pack_b32_f16" => op(i, |low: u32, high: u32| low | high << 16),
        "perm_b32" => op(i, permute_bytes),
        _ => None,
    }
}

fn float(i: &mut Instruction, name: &str) -> Option<Step> {
    match name {
        "add_f16" | "add_f32" => op(i, |a: f32, b: f32| a + b),
        "sub_f16" | "sub_f32" => op(i, |a: f32, b: f32| a - b),
        "subrev_f16" | "subrev_f32" => op(i, |a: f32, b: f32| b - a),
        "mul_f16" | "mul_f32" => op(i, |a: f32, b: f32| a * b),
        "mul_legacy_f32" => op(i, |a: f32, b: f32| if a == 0.0 || b == 0.0 { 0.0 } else { a * b }),
        "add_f64" => op(i, |a: f64, b: f64| a + b),
        "mul_f64" => op(i, |a: f64, b: f64| a * b),
        "fma_f16" | "fma_legacy_f16" | "fma_f32" | "div_fmas_f32" => op(i, f32::mul_add),
        "fma_f64" | "div_fmas_f64" => op(i, f64::mul_add),
        "mad_f32" | "mac_f32" | "madak_f32" | "madmk_f32" | "mad_f16" | "mad_legacy_f16"
        | "mac_f16" | "madak_f16" | "madmk_f16" | "mad_mix_f32" | "mad_mixlo_f16"
        | "mad_mixhi_f16" => op(i, |a: f32, b: f32, c: f32| a * b + c),

        // A division ends in a fix-up that is given both operands, so it is all done there.
        "div_scale_f32" => op(i, |a: f32, _: f32, _: f32| (a, false)),
        "div_scale_f64" => op(i, |a: f64, _: f64, _: f64| (a, false)),
        "div_fixup_f16" | "div_fixup_legacy_f16" | "div_fixup_f32" => {
            op(i, |_: f32, divisor: f32, dividend: f32| dividend / divisor)
        }
        "div_fixup_f64" => op(i, |_: f64, divisor: f64, dividend: f64| dividend / divisor),

        "min_f16" | "min_f32" => op(i, f32::min),
        "max_f16" | "max_f32" => op(i, f32::max),
        "min_f64" => op(i, f64::min),
        "max_f64" => op(i, f64::max),
        "min3_f16" | "min3_f32" => op(i, |a: f32, b: f32, c: f32| a.min(b).min(c)),
        "max3_f16" | "max3_f32" => op(i, |a: f32, b: f32, c: f32| a.max(b).max(c)),
        "med3_f16" | "med3_f32" => op(i, |a: f32, b: f32, c: f32| {
            let any_nan = a.is_nan() || b.is_nan() || c.is_nan();
            if any_nan { a.min(b).min(c) } else { c.clamp(a.min(b), a.max(b)) }
        }),

        "floor_f16" | "floor_f32" => op(i, f32::floor),
        "ceil_f16" | "ceil_f32" => op(i, f32::ceil),
        "trunc_f16" | "trunc_f32" => op(i, f32::trunc),
        "rndne_f16" | "rndne_f32" => op(i, f32::round_ties_even),
        "fract_f16" | "fract_f32" => op(i, |a: f32| (a - a.floor()).clamp(0.0, 1f32.next_down())),
        "floor_f64" => op(i, f64::floor),
        "ceil_f64" => op(i, f64::ceil),
        "trunc_f64" => op(i, f64::trunc),
        "rndne_f64" => op(i, f64::round_ties_even),
        "fract_f64" => op(i, |a: f64| (a - a.floor()).clamp(0.0, 1f64.next_down())),

        "rcp_f16" | "rcp_f32" | "rcp_iflag_f32" => op(i, f32::recip),
        "sqrt_f16" | "sqrt_f32" => op(i, f32::sqrt),
        "rsq_f16" | "rsq_f32" => op(i, |a: f32| f64::from(a).sqrt().recip() as f32),
        "rcp_f64" => op(i, f64::recip),
        "sqrt_f64" => op(i, f64::sqrt),
        "rsq_f64" => op(i, |a: f64| a.sqrt().recip()),
        "exp_f16" | "exp_f32" => op(i, f32::exp2),
        "log_f16" | "log_f32" => op(i, f32::log2),
        "sin_f16" | "sin_f32" => op(i, |turns: f32| (f64::from(turns) * TAU).sin() as f32),
        "cos_f16" | "cos_f32" => op(i, |turns: f32| (f64::from(turns) * TAU).cos() as f32),

        "ldexp_f16" | "ldexp_f32" => op(i, |a: f32, power| libm::ldexpf(a, power)),
        "ldexp_f64" => op(i, libm::ldexp),
        "frexp_mant_f16" | "frexp_mant_f32" => op(i, |a: f32| libm::frexpf(a).0),
        "frexp_mant_f64" => op(i, |a: f64| libm::frexp(a).0),
        "frexp_exp_i16_f16" | "frexp_exp_i32_f32" => op(i, |a: f32| libm::frexpf(a).1),
        "frexp_exp_i32_f64" => op(i, |a: f64| libm::frexp(a).1),
        _ => None,
    }
}

fn conversion(i: &mut Instruction, name: &str) -> Option<Step> {
    match name.strip_prefix("cvt_")? {
        "f16_f32" | "f32_f16" => op(i, |a: f32| a),
        "f32_f64" => op(i, |a: f64| a as f32),
        "f64_f32" => op(i, |a: f32| f64::from(a)),
        "f16_u16" | "f32_u32" => op(i, |a: u32| a as f32),
        "f16_i16" | "f32_i32" => op(i, |a: i32| a as f32),
        "f64_u32" => op(i, |a: u32| f64::from(a)),
        "f64_i32" => op(i, |a: i32| f64::from(a)),
        "u16_f16" => op(i, |a: f32| u32::from(a as u16)),
        "i16_f16" => op(i, |a: f32| i32::from(a as i16)),
        "u32_f32" => op(i, |a: f32| a as u32),
        "i32_f32" => op(i, |a: f32| a as i32),
        "u32_f64" => op(i, |a: f64| a as u32),
        "i32_f64" => op(i, |a: f64| a as i32),
        "flr_i32_f32" => op(i, |a: f32| a.floor() as i32),
        "rpi_i32_f32" => op(i, |a: f32| (a + 0.5).floor() as i32),
        other => {
            let byte: u32 = other.strip_prefix("f32_ubyte")?.parse().ok()?;
            op(i, move |a: u32| f32::from((a >> (8 * byte)) as u8))
        }
    }
}

fn comparison(i: &mut Instruction, name: &str) -> Option<Step> {
    match name.split_once('_')? {
        ("class", "f16") => op(i, |a: f32, wanted: u32| {
            let is_subnormal = a != 0.0 && a.abs() < 2f32.powi(-14);
            let category = if is_subnormal { FpCategory::Subnormal } else { a.classify() };
            is_in_class(category, a.is_sign_negative(), wanted)
        }),
        ("class", "f32") => op(i, |a: f32, b| is_in_class(a.classify(), a.is_sign_negative(), b)),
        ("class", "f64") => op(i, |a: f64, b| is_in_class(a.classify(), a.is_sign_negative(), b)),
        (predicate, kind) => {
            let predicate = Predicate::new(predicate)?;
            match kind {
                "u16" | "u32" => op(i, move |a: u32, b: u32| predicate.holds(a, b)),
                "i16" | "i32" => op(i, move |a: i32, b: i32| predicate.holds(a, b)),
                "f16" | "f32" => op(i, move |a: f32, b: f32| predicate.holds(a, b)),
                "u64" => op(i, move |a: u64, b: u64| predicate.holds(a, b)),
                "i64" => op(i, move |a: i64, b: i64| predicate.holds(a, b)),
                "f64" => op(i, move |a: f64, b: f64| predicate.holds(a, b)),
                _ => None,
            }
        }
    }
}

/// A comparison: a bit each for whether it holds when less, equal, greater and unordered.
#[derive(Clone, Copy)]
pub struct Predicate(usize);

impl Predicate {
    pub fn new(name: &str) -> Option<Predicate> {
        let in_order_of_bits = "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru";
        let name = match name {
            "ne" => "lg",
            "t" => "tru",
            name => name,
        };
        in_order_of_bits.split(' ').position(|other| other == name).map(Predicate)
    }

    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        let (less, equal, greater) = (a < b, a == b, a > b);
        let when = |bit: usize| self.0 >> bit & 1 == 1;
        less & when(0) | equal & when(1) | greater & when(2) | !(less | equal | greater) & when(3)
    }
}

/// The classes run from negative infinity, bit 2, to positive infinity, bit 9. Signalling and
/// quiet NaNs, bits 0 and 1, are not told apart.
fn is_in_class(category: FpCategory, negative: bool, wanted: u32) -> bool {
    let magnitude = match category {
        FpCategory::Nan => return wanted & 0b10 != 0,
        FpCategory::Zero => 0,
        FpCategory::Subnormal => 1,
        FpCategory::Normal => 2,
        FpCategory::Infinite => 3,
    };
    wanted >> (if negative { 5 - magnitude } else { 6 + magnitude }) & 1 == 1
}

fn permute_bytes(high: u32, low: u32, selectors: u32) -> u32 {
    let bytes = super::wave::join(low, high).to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        byte @ 0..8 => bytes[byte],
        sign @ 8..12 => (bytes[2 * (sign - 8) + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}
