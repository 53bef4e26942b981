//! An interpreter for gfx900 machine code, after AMD's "Vega" instruction set manual.
//!
//! It has no encoding tables. AMD's compiler library disassembles each instruction when it is
//! first reached, `syntax` parses that text, and one of the tables turns it into a closure. To add
//! an instruction, add a line to the table for its prefix: `scalar`, `vector` or `transfer`.

mod code;
mod cross_lane;
mod disassembler;
mod dispatch;
mod lanes;
mod memory;
mod operands;
mod scalar;
mod syntax;
mod transfer;
mod vector;
mod wave;

pub use self::code::Code;
pub use self::dispatch::{Dispatch, Processor};
use self::memory::Memory;
pub use self::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use self::syntax::Instruction;
use self::wave::Wave;
use crate::fault::Fault;

/// What one instruction does.
type Step = Box<dyn Fn(&mut Wave, &mut Memory) -> Result<(), Fault> + Send + Sync>;

/// A step that touches only registers.
fn on_registers(action: impl Fn(&mut Wave) + Send + Sync + 'static) -> Option<Step> {
    Some(Box::new(move |wave, _| {
        action(wave);
        Ok(())
    }))
}

/// `None` if the mnemonic, an operand or a modifier is unknown.
fn translate(text: &str, first_word: u32) -> Option<Step> {
    let i = &mut Instruction::parse(text, first_word);
    let step = match i.name.split_once('_')? {
        ("s", rest) if rest.starts_with("load_") => transfer::scalar_load(i),
        ("s", _) => scalar::translate(i),
        ("v", _) => cross_lane::translate(i).or_else(|| vector::translate(i)),
        _ => cross_lane::translate(i).or_else(|| transfer::translate(i)),
    };
    step.filter(|_| i.modifiers.is_empty())
}
