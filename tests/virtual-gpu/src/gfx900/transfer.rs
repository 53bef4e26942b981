//! Loads, stores and atomics: `s_load`, `flat_`, `global_`, `buffer_` and `ds_`.

use super::dispatch::ADD_THREAD_ID;
use super::memory::{Memory, PRIVATE_APERTURE, SHARED_APERTURE};
use super::operands::Field;
use super::scalar::Source;
use super::syntax::{Instruction, Operand, Registers, Value};
use super::wave::{LANES, Lanes, M0, Wave, lanes_of};
use super::{Step, on_registers};
use crate::fault::Fault;

pub fn scalar_load(i: &mut Instruction) -> Option<Step> {
    let (to, base, offset) = (i.scalar(0)?, Source::new(i, 1)?, Source::new(i, 2)?);
    let extra = i.number("offset").unwrap_or(0);
    i.take("glc");
    Some(Box::new(move |wave, memory| {
        let address = base.read(wave).wrapping_add(offset.read(wave)).wrapping_add_signed(extra);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut wave.sgprs[to.first..][..to.count]);
        // The compiler loads a whole word for a smaller value, so only its first byte must be live.
        let mut size = bytes.len();
        loop {
            match memory.load(address & !3, 0, &mut bytes[..size]) {
                Err(_) if size > bytes.len() - 3 => size -= 1,
                result => return result,
            }
        }
    }))
}

pub fn translate(i: &mut Instruction) -> Option<Step> {
    let (space, name) = i.name.split_once('_')?;
    if name.starts_with("wbinvl1") {
        return on_registers(|_| ());
    }
    let (verb, format) = name.split_once('_')?;
    if space == "ds" {
        return shared(i, verb, format);
    }
    i.take("slc");
    let returns = i.flag("glc");
    if i.name == "buffer_load_dword" && i.flag("lds") {
        return load_to_shared(i);
    }
    // Operands come as: what is loaded, the address, what is stored. A buffer's data is first.
    let has_result = verb == "load" || verb == "atomic" && returns;
    let (address, data) = match space {
        "flat" | "global" if has_result => (Address::flat(i, 1)?, 2),
        "flat" | "global" => (Address::flat(i, 0)?, 1),
        "buffer" => (Address::buffer(i)?, 0),
        _ => return None,
    };
    match verb {
        "load" => load(vec![address], i.vector(0)?, Format::new(format)?),
        "store" => store(vec![(address, i.vector(data)?)], Format::new(format)?),
        "atomic" => {
            let words = if format.ends_with("_x2") { 2 } else { 1 };
            let data = i.vector(data)?.first;
            let compared = if format.starts_with("cmpswap") { data + words } else { data };
            let result = i.vector(0).filter(|_| returns);
            atomic(address, format.trim_end_matches("_x2"), words, [data, compared], result)
        }
        _ => None,
    }
}

fn shared(i: &mut Instruction, verb: &str, format: &str) -> Option<Step> {
    let returns = format.starts_with("rtn_");
    let base = i.vector(usize::from(returns || verb.starts_with("read")))?.first;
    let mut address = |modifier, scale: usize| Address::Shared {
        base,
        offset: i.number(modifier).unwrap_or(0) as u32 * scale as u32,
    };
    let mut two_addresses = |format: Format| {
        let scale = format.bytes * if verb.ends_with("st64") { 64 } else { 1 };
        [address("offset0", scale), address("offset1", scale)]
    };
    match verb {
        "read2" | "read2st64" => {
            let format = Format::new(format)?;
            load(two_addresses(format).into(), i.vector(0)?, format)
        }
        "write2" | "write2st64" => {
            let format = Format::new(format)?;
            let [first, second] = two_addresses(format);
            store(vec![(first, i.vector(1)?), (second, i.vector(2)?)], format)
        }
        "read" => load(vec![address("offset", 1)], i.vector(0)?, Format::new(format)?),
        "write" => store(vec![(address("offset", 1), i.vector(1)?)], Format::new(format)?),
        _ => {
            let address = address("offset", 1);
            let (first, last) =
                (i.vector(1 + usize::from(returns))?, i.vector(i.operands.len() - 1)?);
            let name = match (verb, &format.trim_start_matches("rtn_")[..1]) {
                ("add" | "min" | "max", "f") => &format!("f{verb}"),
                ("min" | "max", "i") => &format!("s{verb}"),
                ("min" | "max", _) => &format!("u{verb}"),
                ("wrxchg", _) => "swap",
                ("cmpst", "b") => "cmpswap",
                _ => verb,
            };
            let result = i.vector(0).filter(|_| returns);
            atomic(address, name, first.count, [last.first, first.first], result)
        }
    }
}

/// How an instruction finds each lane's address.
enum Address {
    Flat { vector: Registers, scalar: Source, offset: i64 },
    Shared { base: usize, offset: u32 },
    Buffer { descriptor: usize, vector: Option<usize>, scalar: Source, offset: u64 },
}

/// Flat addresses, and how many bytes at each lie within its buffer.
struct Places {
    addresses: Lanes<u64>,
    room: Lanes<u8>,
}

impl Address {
    fn flat(i: &mut Instruction, index: usize) -> Option<Address> {
        let scalar = Source::new(i, i.operands.len() - 1).unwrap_or(Source::Constant(0));
        let offset = i.number("offset").unwrap_or(0);
        Some(Address::Flat { vector: i.vector(index)?, scalar, offset })
    }

    fn buffer(i: &mut Instruction) -> Option<Address> {
        Some(Address::Buffer {
            descriptor: i.scalar(2)?.first,
            vector: if i.flag("offen") { Some(i.vector(1)?.first) } else { None },
            scalar: Source::new(i, 3)?,
            offset: i.number("offset").unwrap_or(0) as u64,
        })
    }

    fn places(&self, wave: &Wave) -> Places {
        let mut places = Places { addresses: [0; LANES], room: [u8::MAX; LANES] };
        let addresses = places.addresses.iter_mut().enumerate();
        match *self {
            Address::Flat { vector, scalar, offset } => {
                let base = scalar.read(wave).wrapping_add_signed(offset);
                for (lane, address) in addresses {
                    *address = base.wrapping_add(wave.lane(vector.first, vector.count, lane));
                }
            }
            Address::Shared { base, offset } => {
                for ((_, address), base) in addresses.zip(&wave.vgprs[base]) {
                    *address = SHARED_APERTURE + u64::from(base.wrapping_add(offset));
                }
            }
            Address::Buffer { descriptor, vector, scalar, offset } => {
                let base = wave.pair(descriptor) & ((1 << 48) - 1);
                let size = u64::from(wave.sgprs[descriptor + 2]);
                let scalar = u64::from(scalar.read(wave) as u32);
                let is_private = wave.sgprs[descriptor + 3] & ADD_THREAD_ID != 0;
                let offsets = vector.map_or(&[0; LANES], |register| &wave.vgprs[register]);
                for (lane, address) in addresses {
                    let offset = offset + u64::from(offsets[lane]);
                    if is_private {
                        // Hardware interleaves the lanes, so a stack pointer counts for all 64.
                        let offset = offset + (base + scalar) / LANES as u64;
                        *address = PRIVATE_APERTURE + u64::from(offset as u32);
                    } else {
                        *address = base + scalar + offset;
                        places.room[lane] = size.saturating_sub(scalar + offset).min(255) as u8;
                    }
                }
            }
        }
        places
    }
}

/// What one lane moves at one address.
#[derive(Clone, Copy)]
struct Format {
    bytes: usize,
    signed: bool,
    /// The part of the register that a small value occupies.
    field: Field,
}

impl Format {
    fn new(name: &str) -> Option<Format> {
        let (name, field) = match name.split_once('_') {
            None => (name, Field::WHOLE),
            Some((name, "d16")) => (name, Field::half(0)),
            Some((name, "d16_hi")) => (name, Field::half(1)),
            Some(_) => return None,
        };
        let bytes = match name {
            "byte" | "ubyte" | "sbyte" | "b8" | "u8" | "i8" => 1,
            "short" | "ushort" | "sshort" | "b16" | "u16" | "i16" => 2,
            "dword" | "b32" => 4,
            "dwordx2" | "b64" => 8,
            "dwordx3" | "b96" => 12,
            "dwordx4" | "b128" => 16,
            _ => return None,
        };
        Some(Format { bytes, signed: matches!(name, "sbyte" | "sshort" | "i8" | "i16"), field })
    }
}

/// Calls a function whose const parameter is the size, so that its copies have fixed lengths.
macro_rules! sized {
    ($function:ident, $bytes:expr) => {
        match $bytes {
            1 => $function::<1>,
            2 => $function::<2>,
            4 => $function::<4>,
            8 => $function::<8>,
            12 => $function::<12>,
            _ => $function::<16>,
        }
    };
}

fn load(addresses: Vec<Address>, to: Registers, format: Format) -> Option<Step> {
    let load = sized!(load_lanes, format.bytes);
    Some(Box::new(move |wave, memory| {
        // The destination may hold the address, so both of a pair are found first.
        let second = addresses.get(1).map(|address| address.places(wave));
        load(wave, memory, &addresses[0].places(wave), to.first, format)?;
        second.map_or(Ok(()), |places| load(wave, memory, &places, to.first + to.count / 2, format))
    }))
}

fn load_lanes<const BYTES: usize>(
    wave: &mut Wave,
    memory: &mut Memory,
    places: &Places,
    to: usize,
    format: Format,
) -> Result<(), Fault> {
    let exec = wave.exec();
    let registers = &mut wave.vgprs[to..to + BYTES.div_ceil(4)];
    for lane in lanes_of(exec) {
        let (address, thread) = (places.addresses[lane], wave.first_thread + lane);
        let mut words = [0u32; 4];
        let bytes = bytemuck::bytes_of_mut(&mut words);
        // The words that lie past the end of a buffer read as zero.
        match usize::from(places.room[lane]) {
            room if room >= BYTES => memory.load(address, thread, &mut bytes[..BYTES])?,
            room if room >= 4 => memory.load(address, thread, &mut bytes[..room & !3])?,
            _ => {}
        }
        if BYTES < 4 {
            let value = Field { shift: 0, bits: 8 * BYTES as u32 }.extract(words[0], format.signed);
            words[0] = format.field.insert(registers[0][lane], value);
        }
        registers.iter_mut().zip(words).for_each(|(register, word)| register[lane] = word);
    }
    Ok(())
}

/// A load that goes straight to shared memory: one word for each lane, from where M0 points.
fn load_to_shared(i: &mut Instruction) -> Option<Step> {
    i.operands.insert(0, Operand::new(Value::Off));
    let address @ Address::Buffer { offset, .. } = Address::buffer(i)? else { return None };
    Some(Box::new(move |wave, memory| {
        let places = address.places(wave);
        let start = SHARED_APERTURE + u64::from(wave.sgprs[M0] as u16) + offset;
        for lane in lanes_of(wave.exec()) {
            let mut word = [0; 4];
            if places.room[lane] >= 4 {
                memory.load(places.addresses[lane], wave.first_thread + lane, &mut word)?;
            }
            memory.store(start + 4 * lane as u64, 0, &word)?;
        }
        Ok(())
    }))
}

fn store(parts: Vec<(Address, Registers)>, format: Format) -> Option<Step> {
    let store = sized!(store_lanes, format.bytes);
    Some(Box::new(move |wave, memory| {
        let mut parts = parts.iter();
        parts.try_for_each(|(to, from)| store(wave, memory, &to.places(wave), from.first, format))
    }))
}

fn store_lanes<const BYTES: usize>(
    wave: &Wave,
    memory: &mut Memory,
    places: &Places,
    from: usize,
    format: Format,
) -> Result<(), Fault> {
    let registers = &wave.vgprs[from..from + BYTES.div_ceil(4)];
    for lane in lanes_of(wave.exec()) {
        let (address, thread) = (places.addresses[lane], wave.first_thread + lane);
        let mut words = [0u32; 4];
        words.iter_mut().zip(registers).for_each(|(word, register)| *word = register[lane]);
        words[0] >>= format.field.shift;
        let bytes = bytemuck::bytes_of(&words);
        match usize::from(places.room[lane]) {
            room if room >= BYTES => memory.store(address, thread, &bytes[..BYTES])?,
            room if room >= 4 => memory.store(address, thread, &bytes[..room & !3])?,
            _ => {}
        }
    }
    Ok(())
}

/// `data` is the register of the operand, then that of the value which a swap compares with.
fn atomic(
    address: Address,
    name: &str,
    words: usize,
    data: [usize; 2],
    result: Option<Registers>,
) -> Option<Step> {
    fn single(bits: u64) -> f32 {
        f32::from_bits(bits as u32)
    }
    let operation: fn(u64, u64, u64) -> u64 = match (name, words) {
        ("swap", _) => |_, new, _| new,
        ("cmpswap", _) => |old, new, expected| if old == expected { new } else { old },
        ("add", _) => |old, a, _| old.wrapping_add(a),
        ("sub", _) => |old, a, _| old.wrapping_sub(a),
        ("inc", _) => |old, limit, _| if old >= limit { 0 } else { old + 1 },
        ("dec", _) => |old, limit, _| if old == 0 || old > limit { limit } else { old - 1 },
        ("and", _) => |old, a, _| old & a,
        ("or", _) => |old, a, _| old | a,
        ("xor", _) => |old, a, _| old ^ a,
        ("umin", _) => |old, a, _| old.min(a),
        ("umax", _) => |old, a, _| old.max(a),
        ("smin", 1) => |old, a, _| (old as i32).min(a as i32) as u64,
        ("smax", 1) => |old, a, _| (old as i32).max(a as i32) as u64,
        ("smin", _) => |old, a, _| (old as i64).min(a as i64) as u64,
        ("smax", _) => |old, a, _| (old as i64).max(a as i64) as u64,
        ("fadd", 1) => |old, a, _| (single(old) + single(a)).to_bits().into(),
        ("fmin", 1) => |old, a, _| single(old).min(single(a)).to_bits().into(),
        ("fmax", 1) => |old, a, _| single(old).max(single(a)).to_bits().into(),
        ("fmin", _) => |old, a, _| f64::from_bits(old).min(f64::from_bits(a)).to_bits(),
        ("fmax", _) => |old, a, _| f64::from_bits(old).max(f64::from_bits(a)).to_bits(),
        _ => return None,
    };
    Some(Box::new(move |wave, memory| {
        let places = address.places(wave);
        for lane in lanes_of(wave.exec()) {
            let [a, b] = data.map(|register| wave.lane(register, words, lane));
            let mut old = 0;
            if usize::from(places.room[lane]) >= 4 * words {
                let (address, thread) = (places.addresses[lane], wave.first_thread + lane);
                old = memory.update(address, thread, words, |old| operation(old, a, b))?;
            }
            if let Some(Registers { first, .. }) = result {
                (0..words)
                    .for_each(|word| wave.vgprs[first + word][lane] = (old >> (32 * word)) as u32);
            }
        }
        Ok(())
    }))
}
