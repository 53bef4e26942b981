//! A loaded code object, and the instructions translated from it so far.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::disassembler::disassemble;
use super::{Step, translate};
use crate::address_space::Pages;
use crate::fault::Fault;
use crate::hsa::Agent;

/// Words in a block. Most of a rocBLAS code object never runs, so blocks are made on demand.
const BLOCK: usize = 256;

type Block = [OnceLock<Decoded>; BLOCK];

pub struct Decoded {
    pub step: Step,
    pub size: u64,
    pub text: String,
}

pub struct Code {
    pub agent: Agent,
    /// Symbols by address.
    pub names: BTreeMap<u64, String>,
    pages: Pages,
    size: usize,
    blocks: Vec<OnceLock<Box<Block>>>,
}

impl Code {
    pub fn new(agent: Agent, size: usize) -> Option<Code> {
        let pages = Pages::new(size, 0, size)?;
        let blocks = (0..size.div_ceil(4 * BLOCK)).map(|_| OnceLock::new()).collect();
        Some(Code { agent, names: BTreeMap::new(), pages, size, blocks })
    }

    pub fn start(&self) -> u64 {
        self.pages.start()
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the pages hold `size` initialised bytes, which no GPU knows of while the code is
        // not shared.
        unsafe { std::slice::from_raw_parts_mut(self.start() as *mut u8, self.size) }
    }

    pub fn read<const N: usize>(&self, address: u64) -> Result<[u8; N], Fault> {
        if address.wrapping_sub(self.start()).saturating_add(N as u64) > self.size as u64 {
            return Err(Fault::StrayAccess(address));
        }
        // SAFETY: the bytes are within the pages.
        Ok(unsafe { (address as *const [u8; N]).read() })
    }

    pub fn instruction(&self, address: u64) -> Result<&Decoded, Fault> {
        let word = address.wrapping_sub(self.start()) as usize / 4;
        let Some(block) = self.blocks.get(word / BLOCK) else {
            return Err(Fault::StrayAccess(address));
        };
        let slot =
            &block.get_or_init(|| Box::new([const { OnceLock::new() }; BLOCK]))[word % BLOCK];
        match slot.get() {
            Some(decoded) => Ok(decoded),
            None => self.decode(address).map(|decoded| slot.get_or_init(|| decoded)),
        }
    }

    #[cold]
    fn decode(&self, address: u64) -> Result<Decoded, Fault> {
        let gpu = self.agent.gpu().expect("code is loaded for a GPU");
        if !["gfx900", "gfx902", "gfx909", "gfx90c"].contains(&gpu.processor()) {
            let reason = "its instruction set is not gfx900's, so kernels can only be skipped";
            return Err(Fault::Other(format!("cannot run code for {}: {reason}", gpu.target)));
        }
        let bytes = self.read(address)?;
        let unknown = |what: &str| Fault::Other(format!("unknown instruction `{what}`"));
        let (text, size) =
            disassemble(gpu, bytes).ok_or_else(|| unknown(&format!("{bytes:x?}")))?;
        let step = translate(&text, u64::from_le_bytes(bytes) as u32);
        Ok(Decoded { step: step.ok_or_else(|| unknown(&text))?, size, text })
    }
}
