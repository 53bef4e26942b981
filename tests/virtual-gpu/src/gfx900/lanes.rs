//! Turns an operation on one lane's values into a step for all 64.
//!
//! The closure's types say how operands are read and written: `bool` is a bit of a scalar pair,
//! and a tuple is a result with a carry.

use std::arch::x86_64::{__m128i, __m256, _mm256_cvtph_ps, _mm256_cvtps_ph};

use bytemuck::{cast, cast_mut};

use super::cross_lane::Dpp;
use super::operands::{Destination, Field, Kind, Source, Unused};
use super::syntax::{Instruction, Operand, Value};
use super::wave::{LANES, Lanes, Wave};
use super::{Step, on_registers};

/// No kernel runs unless this holds. The unsafe blocks below rely on that.
pub fn is_supported() -> bool {
    use std::is_x86_feature_detected as has;
    has!("avx2") && has!("fma") && has!("f16c")
}

/// The bits of `f32`s, from those of `f16`s.
#[inline(always)]
pub fn widen_halves(words: &Lanes<u32>) -> Lanes<u32> {
    let mut halves = [0u16; LANES];
    (0..LANES).for_each(|lane| halves[lane] = words[lane] as u16);
    let mut floats: [__m256; 8] = cast(*words);
    for (floats, halves) in floats.iter_mut().zip(cast::<_, [__m128i; 8]>(halves)) {
        // SAFETY: `is_supported` holds.
        *floats = unsafe { _mm256_cvtph_ps(halves) };
    }
    cast(floats)
}

/// The bits of the nearest `f16`s, from those of `f32`s.
#[inline(always)]
pub fn narrow_floats(words: &Lanes<u32>) -> Lanes<u32> {
    let mut halves: [__m128i; 8] = cast([0u16; LANES]);
    for (halves, floats) in halves.iter_mut().zip(cast::<_, [__m256; 8]>(*words)) {
        // SAFETY: `is_supported` holds.
        *halves = unsafe { _mm256_cvtps_ph::<0>(floats) };
    }
    let (halves, mut words): (Lanes<u16>, _) = (cast(halves), [0; LANES]);
    (0..LANES).for_each(|lane| words[lane] = halves[lane].into());
    words
}

/// The kind and the width of an operand.
type Type = (Kind, u32);

pub trait Input: Copy {
    const TYPE: Type;
    fn read(source: &Source, wave: &Wave) -> Lanes<Self>;
}

pub trait Output: Copy + Default {
    const TYPE: Type;
    const OPERANDS: usize = 1;
    fn write(values: &mut Lanes<Self>, to: &Destination, wave: &mut Wave, active: u64);
}

macro_rules! numbers {
    ($($number:ty: $kind:ident, $read:ident, $write:ident;)*) => {$(
        impl Input for $number {
            const TYPE: Type = (Kind::$kind, 8 * size_of::<$number>() as u32);

            #[inline(always)]
            fn read(source: &Source, wave: &Wave) -> Lanes<Self> {
                // SAFETY: `is_supported` holds.
                cast(unsafe { source.$read(wave) })
            }
        }

        impl Output for $number {
            const TYPE: Type = <$number as Input>::TYPE;

            #[inline(always)]
            fn write(values: &mut Lanes<Self>, to: &Destination, wave: &mut Wave, active: u64) {
                // SAFETY: `is_supported` holds.
                unsafe { to.$write(wave, cast_mut(values), active) }
            }
        }
    )*};
}

numbers! {
    u32: Unsigned, words, set_words;
    i32: Signed, words, set_words;
    f32: Float, words, set_words;
    u64: Unsigned, pairs, set_pairs;
    i64: Signed, pairs, set_pairs;
    f64: Float, pairs, set_pairs;
}

impl Input for bool {
    const TYPE: Type = (Kind::Unsigned, 64);

    #[inline(always)]
    fn read(source: &Source, wave: &Wave) -> Lanes<bool> {
        let (mask, mut bits) = (source.mask(wave), [false; LANES]);
        (0..LANES).for_each(|lane| bits[lane] = mask >> lane & 1 == 1);
        bits
    }
}

impl Output for bool {
    const TYPE: Type = <bool as Input>::TYPE;

    fn write(bits: &mut Lanes<bool>, to: &Destination, wave: &mut Wave, active: u64) {
        to.set_mask(wave, to.register, bits, active);
    }
}

impl<T: Output> Output for (T, bool) {
    const TYPE: Type = T::TYPE;
    const OPERANDS: usize = 2;

    #[inline(always)]
    fn write(results: &mut Lanes<Self>, to: &Destination, wave: &mut Wave, active: u64) {
        let (mut values, mut carries) = ([T::default(); LANES], [false; LANES]);
        (0..LANES).for_each(|lane| (values[lane], carries[lane]) = results[lane]);
        T::write(&mut values, to, wave, active);
        to.set_mask(wave, to.carries, &carries, active);
    }
}

/// A closure of one, two or three inputs.
pub trait Operation<Inputs>: Send + Sync + 'static {
    type Result: Output;
    const INPUTS: &[Type];
    fn apply(&self, sources: &[Source], wave: &Wave, results: &mut Lanes<Self::Result>);
}

macro_rules! operation {
    ($($name:ident: $input:ident = $index:literal),*) => {
        impl<F, $($input: Input,)* R: Output> Operation<($($input,)*)> for F
        where
            F: Fn($($input),*) -> R + Send + Sync + 'static,
        {
            type Result = R;
            const INPUTS: &[Type] = &[$($input::TYPE),*];

            #[inline(always)]
            fn apply(&self, sources: &[Source], wave: &Wave, results: &mut Lanes<R>) {
                $(let $name = $input::read(&sources[$index], wave);)*
                for lane in 0..LANES {
                    results[lane] = self($($name[lane]),*);
                }
            }
        }
    };
}

operation!(a: A = 0);
operation!(a: A = 0, b: B = 1);
operation!(a: A = 0, b: B = 1, c: C = 2);

/// One application of an operation. A packed instruction has two, one for each half.
struct Pass {
    sources: Vec<Source>,
    destination: Destination,
}

pub fn op<Inputs, F: Operation<Inputs>>(i: &mut Instruction, operation: F) -> Option<Step> {
    let passes = plan(i, F::INPUTS, F::Result::TYPE, F::Result::OPERANDS)?;
    // SAFETY: `is_supported` holds.
    on_registers(move |wave| unsafe { run(&operation, &passes, wave) })
}

#[target_feature(enable = "avx2,fma")]
fn run<Inputs, F: Operation<Inputs>>(operation: &F, passes: &[Pass], wave: &mut Wave) {
    let exec = wave.exec();
    let active = passes[0].sources[0].dpp.as_ref().map_or(exec, |dpp| dpp.written(exec));
    let [pass, later @ ..] = passes else { return };
    let mut results = [F::Result::default(); LANES];
    operation.apply(&pass.sources, wave, &mut results);
    // The destination may be a source, so every pass reads before any writes.
    if !later.is_empty() {
        run(operation, later, wave);
    }
    F::Result::write(&mut results, &pass.destination, wave, active);
}

/// Works out, from the mnemonic and the modifiers, how to read and write the operands.
fn plan(i: &mut Instruction, inputs: &[Type], output: Type, results: usize) -> Option<Vec<Pass>> {
    let operands = i.operands.get(results..).filter(|rest| rest.len() == inputs.len())?.to_vec();
    let (is_packed, is_mixed) = (i.name.starts_with("v_pk_"), i.name.contains("_mix"));
    let (result_bits, source_bits) = i.widths();
    let mut list = |name, default| {
        let list = i.list(name).unwrap_or_default();
        move |index: usize| list.get(index).copied().unwrap_or(default)
    };
    let (select, select_high) = (list("op_sel", 0), list("op_sel_hi", is_packed.into()));
    let negate = [list("neg_lo", 0), list("neg_hi", 0)];

    let sources = |half: usize| {
        let source = |(index, (operand, &(kind, bits))): (usize, (&Operand, &Type))| {
            let narrow = match (is_mixed, index) {
                (true, _) => select_high(index) == 1,
                // The addend of `v_mad_u32_u16` is as wide as the result.
                (false, 2) => bits == 32 && result_bits == 16,
                (false, _) => bits == 32 && source_bits == 16,
            };
            let operand = Operand { neg: operand.neg ^ (negate[half](index) == 1), ..*operand };
            let mut source = Source::new(operand, kind, if narrow { 16 } else { bits })?;
            if narrow && (if half == 0 { select(index) } else { select_high(index) }) == 1 {
                source.field = Field::half(1);
            }
            Some(source)
        };
        operands.iter().zip(inputs).enumerate().map(source).collect::<Option<Vec<_>>>()
    };

    let mut destination = destination(i, output.0, results)?;
    destination.narrow = output.1 == 32 && result_bits == 16;
    // The 16-bit instructions that are new in gfx900 write one half and keep the other.
    let is_new = inputs.len() == 3 && !i.name.contains("legacy");
    if destination.narrow && (is_packed || is_new || ["v_add_i16", "v_sub_i16"].contains(&i.name)) {
        let half = usize::from(i.name.contains("mixhi")) | select(inputs.len());
        (destination.field, destination.unused) = (Field::half(half), Unused::Preserve);
    }
    let mut passes = vec![Pass { sources: sources(0)?, destination }];
    if is_packed {
        let destination = Destination { field: Field::half(1), ..destination };
        passes.push(Pass { sources: sources(1)?, destination });
    }

    let Pass { sources, destination } = &mut passes[0];
    for (source, name) in sources.iter_mut().zip(["src0_sel", "src1_sel"]) {
        source.field = i.take(name).map_or(Some(source.field), Field::named)?;
    }
    if let Some(name) = i.take("dst_sel") {
        destination.field = Field::named(name)?;
        destination.unused = match i.take("dst_unused")? {
            "UNUSED_PAD" => Unused::Zero,
            "UNUSED_SEXT" => Unused::SignExtend,
            _ => Unused::Preserve,
        };
    }
    sources[0].dpp = Dpp::new(i);
    Some(passes)
}

fn destination(i: &mut Instruction, kind: Kind, results: usize) -> Option<Destination> {
    let (Value::Scalar(registers) | Value::Vector(registers)) = i.value(0)? else { return None };
    Some(Destination {
        register: registers.first,
        carries: if results == 2 { i.scalar(1)?.first } else { 0 },
        kind,
        narrow: false,
        field: Field::WHOLE,
        unused: Unused::Zero,
        scale: i.number("mul").unwrap_or(1) as f32 / i.number("div").unwrap_or(1) as f32,
        // An integer operation that saturates has a line of its own in the table.
        clamp: kind == Kind::Float && i.flag("clamp"),
        sets_exec: i.name.starts_with("v_cmpx_"),
    })
}
