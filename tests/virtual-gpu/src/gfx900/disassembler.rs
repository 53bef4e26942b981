//! Machine code to text, with the compiler library of the ROCm stack in use.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::sync::{LazyLock, Mutex};

use libloading::Library;

use crate::config::Gpu;

/// The longest instruction, and what it disassembles to.
struct Exchange {
    bytes: [u8; 8],
    text: String,
}

type Read = unsafe extern "C" fn(usize, *mut u8, usize, &mut Exchange) -> usize;
type Print = unsafe extern "C" fn(*const c_char, &mut Exchange);
type Annotate = extern "C" fn(u64, &mut Exchange);
type Create = unsafe extern "C" fn(*const c_char, Read, Print, Annotate, &mut u64) -> u32;
type Disassemble = unsafe extern "C" fn(u64, u64, &mut Exchange, &mut u64) -> u32;

static COMGR: LazyLock<Library> = LazyLock::new(|| {
    // SAFETY: HIP loads this same library.
    let open = |name| unsafe { Library::new(name) };
    open("libamd_comgr.so.3").or_else(|_| open("libamd_comgr.so.2")).expect("cannot load comgr")
});

/// A disassembler for each instruction set. They are not thread-safe.
static DISASSEMBLERS: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());

unsafe extern "C" fn read(from: usize, to: *mut u8, size: usize, exchange: &mut Exchange) -> usize {
    let bytes = exchange.bytes.get(from..).unwrap_or_default();
    let size = size.min(bytes.len());
    // SAFETY: comgr has room for the bytes that it asks for.
    unsafe { to.copy_from_nonoverlapping(bytes.as_ptr(), size) };
    size
}

unsafe extern "C" fn print(text: *const c_char, exchange: &mut Exchange) {
    // SAFETY: comgr passes a C string.
    exchange.text = unsafe { CStr::from_ptr(text) }.to_string_lossy().trim().into();
}

extern "C" fn annotate(_: u64, _: &mut Exchange) {}

fn create(isa: &str) -> u64 {
    let isa = CString::new(isa).expect("the environment holds no NUL");
    let mut handle = 0;
    // SAFETY: the type is that of `amd_comgr.h`, and the callbacks are as it describes them.
    let status = unsafe {
        let create = COMGR.get::<Create>(b"amd_comgr_create_disassembly_info\0").unwrap();
        create(isa.as_ptr(), read, print, annotate, &mut handle)
    };
    assert_eq!(status, 0, "comgr has no disassembler for {isa:?}");
    handle
}

/// The text and the size of the instruction that `bytes` start with.
pub fn disassemble(gpu: &Gpu, mut bytes: [u8; 8]) -> Option<(String, u64)> {
    // LLVM 21 decodes a three-operand `v_cmpx` only if its destination is `exec`.
    let word = u32::from_le_bytes(*bytes.first_chunk()?);
    let is_cmpx = word >> 26 == 0b110100 && matches!(word >> 20 & 0x3f, 3 | 5 | 7 | 11 | 13 | 15);
    if is_cmpx {
        bytes[0] = super::wave::EXEC as u8;
    }

    let mut disassemblers = DISASSEMBLERS.lock().unwrap();
    let handle = *disassemblers.entry(gpu.isa()).or_insert_with_key(|isa| create(isa));
    let (mut exchange, mut size) = (Exchange { bytes, text: String::new() }, 0);
    // SAFETY: the type is that of `amd_comgr.h`, and the lock keeps the handle to this thread.
    let status = unsafe {
        let run = COMGR.get::<Disassemble>(b"amd_comgr_disassemble_instruction\0").unwrap();
        run(handle, 0, &mut exchange, &mut size)
    };
    if is_cmpx {
        let pair = word & 0xff;
        exchange.text = exchange.text.replacen("exec", &format!("s[{pair}:{}]", pair + 1), 1);
    }
    (status == 0).then_some((exchange.text, size))
}
