//! How a vector instruction reads its sources and writes its result.
//!
//! Sixteen-bit values are widened on the way in and narrowed on the way out, and SDWA, DPP and
//! `op_sel` are applied here, so that the operations see whole 32-bit or 64-bit values.

use std::array::from_fn;

use super::cross_lane::Dpp;
use super::lanes::{narrow_floats, widen_halves};
use super::scalar;
use super::syntax::{Operand, Value};
use super::wave::{EXEC, LANES, Lanes, Wave, join};

/// The kind of number that an operation takes or gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Unsigned,
    Signed,
    Float,
}

/// Some bits of a register.
#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub shift: u32,
    pub bits: u32,
}

impl Field {
    pub const WHOLE: Field = Field { shift: 0, bits: 32 };

    pub fn half(index: usize) -> Field {
        Field { shift: 16 * index as u32, bits: 16 }
    }

    /// The field that SDWA calls `BYTE_2`, say.
    pub fn named(name: &str) -> Option<Field> {
        match name.split_once('_') {
            Some(("BYTE", index)) => Some(Field { shift: 8 * index.parse::<u32>().ok()?, bits: 8 }),
            Some(("WORD", index)) => Some(Field::half(index.parse().ok()?)),
            _ => (name == "DWORD").then_some(Field::WHOLE),
        }
    }

    #[inline(always)]
    pub fn extract(self, word: u32, signed: bool) -> u32 {
        let (top, unused) = (word << (32 - self.bits - self.shift), 32 - self.bits);
        if signed { (top as i32 >> unused) as u32 } else { top >> unused }
    }

    #[inline(always)]
    pub fn insert(self, word: u32, value: u32) -> u32 {
        let mask = u32::MAX >> (32 - self.bits) << self.shift;
        word & !mask | value << self.shift & mask
    }
}

enum Place {
    Vector(usize),
    Uniform(scalar::Source),
    LaneId,
}

pub struct Source {
    place: Place,
    operand: Operand,
    kind: Kind,
    /// Whether the value is the low 16 bits of the field.
    narrow: bool,
    pub field: Field,
    pub dpp: Option<Dpp>,
}

impl Source {
    pub fn new(operand: Operand, kind: Kind, bits: u32) -> Option<Source> {
        let constant = |bits| Place::Uniform(scalar::Source::Constant(bits));
        let place = match (operand.value, bits, kind) {
            (Value::Vector(registers), ..) => Place::Vector(registers.first),
            (Value::Scalar(pair), 64, _) => Place::Uniform(scalar::Source::Pair(pair.first)),
            (Value::Scalar(one), ..) => Place::Uniform(scalar::Source::Register(one.first)),
            (Value::Integer(value), ..) => constant(value as u64),
            (Value::Float(value), 64, _) => constant(value.to_bits()),
            (Value::Float(value), 32, _) => constant((value as f32).to_bits().into()),
            (Value::Float(value), ..) => {
                constant(narrow_floats(&[(value as f32).to_bits(); LANES])[0].into())
            }
            (Value::Literal(high), 64, Kind::Float) if high >> 32 == 0 => constant(high << 32),
            (Value::Literal(low), 64, Kind::Signed) => constant(low as i32 as u64),
            (Value::Literal(bits), ..) => constant(bits),
            (Value::LaneId, ..) => Place::LaneId,
            (Value::Off, ..) => return None,
        };
        Some(Source { place, operand, kind, narrow: bits == 16, field: Field::WHOLE, dpp: None })
    }

    /// What `abs` clears and `neg` flips, given the sign bit.
    fn sign_masks(&self, sign: u64) -> (u64, u64) {
        (sign * u64::from(self.operand.abs), sign * u64::from(self.operand.neg))
    }

    #[target_feature(enable = "avx2,f16c")]
    pub fn words(&self, wave: &Wave) -> Lanes<u32> {
        let mut words = match self.place {
            Place::Vector(register) => wave.vgprs[register + wave.source_index],
            Place::Uniform(source) => [source.read(wave) as u32; LANES],
            Place::LaneId => from_fn(|lane| lane as u32),
        };
        if let Some(dpp) = &self.dpp {
            words = dpp.permute(&words, wave.exec());
        }
        if self.field != Field::WHOLE {
            words.iter_mut().for_each(|word| *word = self.field.extract(*word, self.operand.sext));
        }
        if self.operand.abs || self.operand.neg {
            let (clear, flip) = self.sign_masks(if self.narrow { 1 << 15 } else { 1 << 31 });
            words.iter_mut().for_each(|word| *word = *word & !clear as u32 ^ flip as u32);
        }
        match (self.narrow, self.kind) {
            (false, _) => {}
            (true, Kind::Float) => words = widen_halves(&words),
            (true, Kind::Signed) => words.iter_mut().for_each(|word| *word = *word as i16 as u32),
            (true, Kind::Unsigned) => words.iter_mut().for_each(|word| *word &= 0xffff),
        }
        words
    }

    #[target_feature(enable = "avx2,f16c")]
    pub fn pairs(&self, wave: &Wave) -> Lanes<u64> {
        let (clear, flip) = self.sign_masks(1 << 63);
        let Place::Vector(first) = self.place else {
            return [self.mask(wave) & !clear ^ flip; LANES];
        };
        let (low, high) = (&wave.vgprs[first], &wave.vgprs[first + 1]);
        let mut pairs = [0; LANES];
        (0..LANES).for_each(|lane| pairs[lane] = join(low[lane], high[lane]) & !clear ^ flip);
        pairs
    }

    /// A scalar pair, such as a bit for each lane.
    pub fn mask(&self, wave: &Wave) -> u64 {
        let Place::Uniform(source) = self.place else { panic!("a mask in a vector register") };
        source.read(wave)
    }
}

/// What becomes of the bits of a register outside the field that is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Unused {
    Zero,
    SignExtend,
    Preserve,
}

#[derive(Clone, Copy)]
pub struct Destination {
    pub register: usize,
    /// Where the second result goes: the carries.
    pub carries: usize,
    pub kind: Kind,
    pub narrow: bool,
    pub field: Field,
    pub unused: Unused,
    /// For floats: a factor, and whether to clamp to the range from 0 to 1.
    pub scale: f32,
    pub clamp: bool,
    /// Whether a comparison's result also becomes the execution mask.
    pub sets_exec: bool,
}

impl Destination {
    fn adjusts(&self) -> bool {
        self.clamp || self.scale != 1.0
    }

    fn adjust(&self, value: f64) -> f64 {
        let value = value * f64::from(self.scale);
        match self.clamp {
            true if value.is_nan() => 0.0,
            true => value.clamp(0.0, 1.0),
            false => value,
        }
    }

    #[target_feature(enable = "avx2,f16c")]
    pub fn set_words(&self, wave: &mut Wave, words: &mut Lanes<u32>, active: u64) {
        if self.adjusts() {
            *words = words.map(|word| (self.adjust(f32::from_bits(word).into()) as f32).to_bits());
        }
        match (self.narrow, self.kind) {
            (false, _) => {}
            (true, Kind::Float) => *words = narrow_floats(words),
            (true, _) => words.iter_mut().for_each(|word| *word &= 0xffff),
        }
        let register = self.register + wave.destination_index;
        if self.field != Field::WHOLE {
            let field = self.field;
            for (word, &old) in words.iter_mut().zip(&wave.vgprs[register]) {
                *word = match self.unused {
                    Unused::Zero => field.insert(0, *word),
                    Unused::Preserve => field.insert(old, *word),
                    Unused::SignExtend => {
                        Field { shift: 0, ..field }.extract(*word, true) << field.shift
                    }
                };
            }
        }
        wave.set_lanes(register, words, active);
    }

    #[target_feature(enable = "avx2,f16c")]
    pub fn set_pairs(&self, wave: &mut Wave, pairs: &mut Lanes<u64>, active: u64) {
        if self.adjusts() {
            *pairs = pairs.map(|pair| self.adjust(f64::from_bits(pair)).to_bits());
        }
        for half in 0..2 {
            let mut words = [0; LANES];
            (0..LANES).for_each(|lane| words[lane] = (pairs[lane] >> (32 * half)) as u32);
            wave.set_lanes(self.register + half, &words, active);
        }
    }

    pub fn set_mask(&self, wave: &mut Wave, register: usize, bits: &Lanes<bool>, active: u64) {
        let bytes: [u64; 8] = bytemuck::cast(*bits);
        // The product gathers the low bits of eight bytes into its top byte.
        let packed = bytes.map(|eight| (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8);
        let mask = u64::from_le_bytes(packed) & active;
        wave.set_pair(register, mask);
        if self.sets_exec {
            wave.set_pair(EXEC, mask);
        }
    }
}
