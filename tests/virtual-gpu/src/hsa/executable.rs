//! Loading code objects, and finding their symbols.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::sync::{Arc, OnceLock};

use object::elf::{FileHeader64, PT_LOAD, SHT_DYNSYM, STT_OBJECT};
use object::read::elf::{FileHeader, ProgramHeader, Rela, SectionHeader, Sym};
use object::{LittleEndian as LE, SymbolIndex};

use super::{Agent, INVALID_CODE_OBJECT, INVALID_SYMBOL_NAME, Info, Out, SUCCESS, Status};
use super::{get_info, give, info};
use crate::address_space::{self, Kind};
use crate::control::Count;
use crate::gfx900::Code;

const R_AMDGPU_ABS64: u32 = 3;
const R_AMDGPU_RELATIVE64: u32 = 13;

/// `hsa_code_object_reader_t`. The caller keeps the bytes alive for as long as the reader.
struct Reader(&'static [u8]);

/// `hsa_executable_t`. HIP loads one code object into each.
#[derive(Default)]
struct Executable(OnceLock<Loaded>);

struct Loaded {
    start: u64,
    symbols: BTreeMap<String, Symbol>,
}

/// `hsa_executable_symbol_t`.
struct Symbol {
    name: String,
    address: u64,
    size: u64,
    /// The descriptor, if this is a kernel.
    kernel: Option<[u32; 16]>,
}

fn load(agent: Agent, file: &[u8]) -> Option<Loaded> {
    let header = FileHeader64::<LE>::parse(file).ok()?;
    let segments = header.program_headers(LE, file).ok()?.iter();
    let segments = segments.filter(|segment| segment.p_type(LE) == PT_LOAD);
    let size = segments.clone().map(|segment| segment.p_vaddr(LE) + segment.p_memsz(LE)).max()?;
    // The interpreter fetches two words at a time, and scalar loads may be wider than their data.
    let mut code = Code::new(agent, size as usize + 64)?;
    let start = code.start();
    let image = code.bytes_mut();
    for segment in segments {
        let data = segment.data(LE, file).ok()?;
        image[segment.p_vaddr(LE) as usize..].get_mut(..data.len())?.copy_from_slice(data);
    }

    let sections = header.sections(LE, file).ok()?;
    let table = sections.symbols(LE, file, SHT_DYNSYM).ok()?;
    let relocations = sections.iter().filter_map(|section| section.rela(LE, file).ok()?);
    for relocation in relocations.flat_map(|(relocations, _)| relocations) {
        let symbol = SymbolIndex(relocation.r_sym(LE, false) as usize);
        let target = match relocation.r_type(LE, false).0 {
            R_AMDGPU_ABS64 => table.symbol(symbol).ok()?.st_value(LE),
            R_AMDGPU_RELATIVE64 => 0,
            other => panic!("virtual GPU: unknown relocation type {other}"),
        };
        let value = (start + target).wrapping_add_signed(relocation.r_addend(LE));
        *image.get_mut(relocation.r_offset(LE) as usize..)?.first_chunk_mut()? =
            value.to_le_bytes();
    }

    let mut symbols = BTreeMap::new();
    for symbol in table.iter().filter(|symbol| symbol.st_type() == STT_OBJECT) {
        let name = String::from_utf8_lossy(table.symbol_name(LE, symbol).ok()?).into_owned();
        let offset = symbol.st_value(LE);
        let descriptor = image.get(offset as usize..)?.get(..64).filter(|_| name.ends_with(".kd"));
        let kernel = descriptor.map(bytemuck::pod_read_unaligned);
        let symbol = Symbol { name, address: start + offset, size: symbol.st_size(LE), kernel };
        symbols.insert(symbol.name.clone(), symbol);
    }
    code.names = symbols.values().map(|symbol| (symbol.address, symbol.name.clone())).collect();
    address_space::insert(start..start + size + 64, Kind::Code(Arc::new(code)));
    Some(Loaded { start, symbols })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_code_object_reader_create_from_memory(
    bytes: *const u8,
    size: usize,
    reader: Out<Box<Reader>>,
) -> Status {
    // SAFETY: the caller passes `size` bytes that outlive the reader.
    give(reader, Box::new(Reader(unsafe { std::slice::from_raw_parts(bytes, size) })))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_code_object_reader_destroy(_: Box<Reader>) -> Status {
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_create_alt(
    _profile: u32,
    _rounding: u32,
    _options: usize,
    executable: Out<Box<Executable>>,
) -> Status {
    Count::Executables.add(1);
    give(executable, Box::default())
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_destroy(executable: Box<Executable>) -> Status {
    if let Some(loaded) = executable.0.get() {
        address_space::remove(loaded.start);
    }
    Count::Executables.add(-1);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_load_agent_code_object(
    executable: &Executable,
    agent: Agent,
    reader: &Reader,
) -> Status {
    let Some(loaded) = load(agent, reader.0) else { return INVALID_CODE_OBJECT };
    assert!(executable.0.set(loaded).is_ok(), "virtual GPU: two code objects in one executable");
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_executable_get_symbol_by_name<'a>(
    executable: &'a Executable,
    name: *const c_char,
    _agent: usize,
    symbol: Out<&'a Symbol>,
) -> Status {
    // SAFETY: the caller passes a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let found = executable.0.get().and_then(|loaded| loaded.symbols.get(&*name));
    found.map_or(INVALID_SYMBOL_NAME, |found| give(symbol, found))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_executable_iterate_symbols(
    executable: &Executable,
    visitor: extern "C" fn(&Executable, &Symbol, usize) -> Status,
    data: usize,
) -> Status {
    let symbols = executable.0.get().into_iter().flat_map(|loaded| loaded.symbols.values());
    let mut statuses = symbols.map(|symbol| visitor(executable, symbol, data));
    statuses.find(|&status| status != SUCCESS).unwrap_or(SUCCESS)
}

get_info!(hsa_executable_symbol_get_info(symbol: &Symbol) = symbol_info);

fn symbol_info(symbol: &Symbol, attribute: u32) -> Info {
    match attribute {
        0 => info(u32::from(symbol.kernel.is_some())), // TYPE
        1 => info(symbol.name.len() as u32),           // NAME_LENGTH
        2 => Some(symbol.name.clone().into_bytes()),   // NAME
        9 => info(symbol.size as u32),                 // VARIABLE_SIZE
        10 => info(false),                             // VARIABLE_IS_CONST
        11 => info(symbol.kernel?[2]),                 // KERNEL_KERNARG_SEGMENT_SIZE
        13 => info(symbol.kernel?[0]),                 // KERNEL_GROUP_SEGMENT_SIZE
        14 => info(symbol.kernel?[1]),                 // KERNEL_PRIVATE_SEGMENT_SIZE
        15 => info(symbol.kernel?[14] >> 11 & 1 == 1), // KERNEL_DYNAMIC_CALLSTACK
        21 | 22 => info(symbol.address),               // VARIABLE_ADDRESS, KERNEL_OBJECT
        _ => None,
    }
}

/// Fills the loader extension's table, of which HIP needs only the first function.
#[unsafe(no_mangle)]
extern "C" fn hsa_system_get_major_extension_table(
    extension: u16,
    _version: u16,
    _size: usize,
    table: Out<extern "C" fn(u64, Out<u64>) -> Status>,
) -> Status {
    const LOADER: u16 = 0x201;

    extern "C" fn query_host_address(on_device: u64, on_host: Out<u64>) -> Status {
        give(on_host, on_device)
    }
    if extension == LOADER { give(table, query_host_address) } else { super::ERROR }
}
