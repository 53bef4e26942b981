//! LLVM's assembly syntax for one instruction.

use super::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use super::wave::{EXEC, FLAT_SCRATCH, M0, VCC};

/// A run of registers.
#[derive(Clone, Copy)]
pub struct Registers {
    pub first: usize,
    pub count: usize,
}

#[derive(Clone, Copy)]
pub enum Value {
    Scalar(Registers),
    Vector(Registers),
    /// A small number that is part of the encoding, and is extended to the operand's width.
    Integer(i64),
    Float(f64),
    /// Bits that follow the instruction.
    Literal(u64),
    /// Not in the syntax: each lane's own number.
    LaneId,
    Off,
}

#[derive(Clone, Copy)]
pub struct Operand {
    pub value: Value,
    pub abs: bool,
    pub neg: bool,
    pub sext: bool,
}

pub struct Instruction<'a> {
    /// The mnemonic, without the suffix that names its encoding.
    pub name: &'a str,
    pub operands: Vec<Operand>,
    /// Those that no table has taken yet. An instruction with any left over is unknown.
    pub modifiers: Vec<(&'a str, &'a str)>,
    pub first_word: u32,
}

impl<'a> Instruction<'a> {
    pub fn parse(text: &'a str, first_word: u32) -> Instruction<'a> {
        let mut depth = 0;
        let mut tokens = text.split(|letter| {
            depth +=
                i32::from(matches!(letter, '(' | '[')) - i32::from(matches!(letter, ')' | ']'));
            depth == 0 && matches!(letter, ' ' | ',')
        });
        let name = tokens.next().unwrap_or_default();
        let plain = ["_e32", "_e64", "_sdwa", "_dpp"].iter().find_map(|end| name.strip_suffix(end));
        let (mut operands, mut modifiers) = (Vec::new(), Vec::new());
        for token in tokens.filter(|token| !token.is_empty()) {
            match Operand::parse(token) {
                Some(operand) => operands.push(operand),
                None => modifiers.push(token.split_once(':').unwrap_or((token, ""))),
            }
        }
        Instruction { name: plain.unwrap_or(name), operands, modifiers, first_word }
    }

    pub fn take(&mut self, modifier: &str) -> Option<&'a str> {
        let index = self.modifiers.iter().position(|(name, _)| *name == modifier)?;
        Some(self.modifiers.remove(index).1)
    }

    pub fn flag(&mut self, modifier: &str) -> bool {
        self.take(modifier).is_some()
    }

    /// A modifier such as `offset:16`.
    pub fn number(&mut self, modifier: &str) -> Option<i64> {
        self.take(modifier).map(|text| integer(text).expect("the modifier holds a number"))
    }

    /// A modifier such as `op_sel:[0,1]`.
    pub fn list(&mut self, modifier: &str) -> Option<Vec<usize>> {
        let items = self.take(modifier)?.trim_matches(['[', ']']).split(',');
        Some(items.map(|item| item.parse().expect("the modifier holds numbers")).collect())
    }

    pub fn value(&self, index: usize) -> Option<Value> {
        Some(self.operands.get(index)?.value)
    }

    pub fn scalar(&self, index: usize) -> Option<Registers> {
        if let Value::Scalar(registers) = self.value(index)? { Some(registers) } else { None }
    }

    pub fn vector(&self, index: usize) -> Option<Registers> {
        if let Value::Vector(registers) = self.value(index)? { Some(registers) } else { None }
    }

    /// The widths that the mnemonic gives its result and its sources: 16 and 32 for
    /// `v_cvt_f16_f32`.
    pub fn widths(&self) -> (u32, u32) {
        let width = |part: &str| part.strip_prefix(['b', 'f', 'i', 'u'])?.parse().ok();
        let mut widths = self.name.split('_').filter_map(width);
        let result = widths.next().unwrap_or(32);
        (result, widths.next_back().unwrap_or(result))
    }
}

impl Operand {
    pub fn new(value: Value) -> Operand {
        Operand { value, abs: false, neg: false, sext: false }
    }

    fn parse(text: &str) -> Option<Operand> {
        let between = |start, end| text.strip_prefix(start)?.strip_suffix(end);
        if let Some(value) = Value::parse(between("lit(", ')').unwrap_or(text)) {
            Some(Operand::new(value))
        } else if let Some(inner) = text.strip_prefix('-').or(between("neg(", ')')) {
            Some(Operand { neg: true, ..Operand::parse(inner)? })
        } else if let Some(inner) = between("|", '|') {
            Some(Operand { abs: true, ..Operand::parse(inner)? })
        } else {
            Some(Operand { sext: true, ..Operand::parse(between("sext(", ')')?)? })
        }
    }
}

impl Value {
    fn parse(text: &str) -> Option<Value> {
        let named = |name: &str, first| {
            let (first, count) = match text.strip_prefix(name)? {
                "" => (first, 2),
                "_lo" => (first, 1),
                "_hi" => (first + 1, 1),
                _ => return None,
            };
            Some(Value::Scalar(Registers { first, count }))
        };
        match text {
            "off" => Some(Value::Off),
            "m0" => Some(Value::Scalar(Registers { first: M0, count: 1 })),
            "src_shared_base" => Some(Value::Integer(SHARED_APERTURE as i64)),
            "src_private_base" => Some(Value::Integer(PRIVATE_APERTURE as i64)),
            _ if text.starts_with("0x") => Some(Value::Literal(integer(text)? as u64)),
            _ if text.contains('.') => text.parse().ok().map(Value::Float),
            _ => (integer(text).map(Value::Integer))
                .or_else(|| Registers::parse(text.strip_prefix('s')?).map(Value::Scalar))
                .or_else(|| Registers::parse(text.strip_prefix('v')?).map(Value::Vector))
                .or_else(|| named("vcc", VCC))
                .or_else(|| named("exec", EXEC))
                .or_else(|| named("flat_scratch", FLAT_SCRATCH)),
        }
    }
}

impl Registers {
    /// `4` or `[4:7]`.
    fn parse(text: &str) -> Option<Registers> {
        let (first, last) = text.trim_matches(['[', ']']).split_once(':').unwrap_or((text, text));
        let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
        Some(Registers { first, count: last + 1 - first })
    }
}

fn integer(text: &str) -> Option<i64> {
    if let Some(digits) = text.strip_prefix("-0x") {
        i64::from_str_radix(digits, 16).ok().map(|value| -value)
    } else if let Some(digits) = text.strip_prefix("0x") {
        u64::from_str_radix(digits, 16).ok().map(|value| value as i64)
    } else {
        text.parse().ok()
    }
}
