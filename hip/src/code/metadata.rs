//! The MessagePack note that describes a code object's kernels.

use rmp::{Marker, decode};

use super::{KernelInfo, ParamInfo, ParamKind, check_name_size, damaged};
use crate::{Error, Result, Target};

/// The runtime allocates this much for every launch. HIP documents a limit of 4 KiB.
const MAX_ARGUMENT_BYTES: u32 = 1 << 20;

/// The notes of one code object, merged.
#[derive(Default)]
pub(super) struct Metadata<'a> {
    pub target: Option<Target>,
    /// Each kernel, with the symbol of its descriptor.
    pub kernels: Vec<(KernelInfo, &'a str)>,
}

impl<'a> Metadata<'a> {
    pub fn parse(notes: &[&'a [u8]]) -> Result<Self> {
        let mut metadata = Self::default();
        for note in notes {
            let mut version = None;
            Reader(note).map(|reader, key| match key {
                "amdhsa.version" => reader.version().map(|numbers| version = Some(numbers)),
                "amdhsa.target" => {
                    metadata.target = Some(reader.text()?.parse().map_err(damaged)?);
                    Ok(())
                }
                "amdhsa.kernels" => {
                    reader.array(|reader| kernel(reader).map(|k| metadata.kernels.push(k)))
                }
                _ => reader.skip(),
            })?;
            if !matches!(version, Some((1, _))) {
                return Err(damaged("its metadata has no known version"));
            }
        }
        Ok(metadata)
    }
}

fn kernel<'a>(reader: &mut Reader<'a>) -> Result<(KernelInfo, &'a str)> {
    let mut info = KernelInfo::default();
    let mut symbol = "";
    let (mut argument_bytes, mut argument_alignment, mut arguments_end) = (0, 0, 0);
    reader.map(|reader, key| {
        match key {
            ".name" => info.name = reader.text()?.to_owned(),
            ".symbol" => symbol = reader.text()?,
            ".args" => reader.array(|reader| param(reader, &mut info, &mut arguments_end))?,
            ".kernarg_segment_size" => argument_bytes = reader.number()?,
            ".kernarg_segment_align" => argument_alignment = reader.number()?,
            ".max_flat_workgroup_size" => info.max_threads_per_block = reader.number()?,
            ".group_segment_fixed_size" => info.static_shared_bytes = reader.number()?,
            ".private_segment_fixed_size" => info.scratch_bytes = reader.number()?,
            ".wavefront_size" => info.wavefront_size = reader.number()?,
            ".sgpr_count" => info.scalar_registers = reader.number()?,
            ".vgpr_count" => info.vector_registers = reader.number()?,
            ".sgpr_spill_count" => info.scalar_spills = reader.number()?,
            ".vgpr_spill_count" => info.vector_spills = reader.number()?,
            _ => reader.skip()?,
        }
        Ok(())
    })?;

    let fault = if info.name.is_empty() || info.name.contains('\0') {
        "has no usable name"
    } else if arguments_end > u64::from(argument_bytes) || argument_bytes > MAX_ARGUMENT_BYTES {
        "has arguments that do not fit their buffer"
    } else if !argument_alignment.is_power_of_two() || argument_alignment > MAX_ARGUMENT_BYTES {
        "has a wrong alignment for its arguments"
    } else if info.max_threads_per_block == 0 || !matches!(info.wavefront_size, 32 | 64) {
        "has a wrong block or wavefront size"
    } else {
        return Ok((info, symbol));
    };
    Err(damaged(format!("the kernel {:?} {fault}", info.name)))
}

/// Reads one argument into `kernel`, and moves `end` past it.
fn param(reader: &mut Reader<'_>, kernel: &mut KernelInfo, end: &mut u64) -> Result<()> {
    let (mut name, mut kind, mut offset, mut size) = (None, "", None, None);
    reader.map(|reader, key| {
        match key {
            ".name" => name = Some(reader.text()?),
            ".value_kind" => kind = reader.text()?,
            ".offset" => offset = Some(reader.number()?),
            ".size" => size = Some(reader.number()?),
            _ => reader.skip()?,
        }
        Ok(())
    })?;
    let (Some(offset), Some(size)) = (offset, size) else {
        return Err(damaged("a kernel's argument has no offset or size"));
    };
    *end = (u64::from(offset) + u64::from(size)).max(*end);

    let kind = match (kind, size) {
        ("global_buffer", 8) => ParamKind::Pointer,
        ("by_value", _) => ParamKind::Value,
        // OpenCL's handles.
        ("dynamic_shared_pointer" | "sampler" | "image" | "pipe" | "queue", 4 | 8) => {
            ParamKind::Value
        }
        (hidden, ..=8) if hidden.starts_with("hidden_") => {
            kernel.calls_host |= hidden == "hidden_hostcall_buffer";
            return Ok(());
        }
        _ => return Err(damaged("a kernel's argument is of an unknown kind or a wrong size")),
    };
    kernel.params.push(ParamInfo { name: name.map(str::to_owned), size: size as usize, kind });
    Ok(())
}

/// The unread part of a note. Nothing is allocated on the word of a length in it.
struct Reader<'a>(&'a [u8]);

fn malformed<E>(_: E) -> Error {
    damaged("its metadata is malformed")
}

impl<'a> Reader<'a> {
    fn number(&mut self) -> Result<u32> {
        decode::read_int(&mut self.0).map_err(malformed)
    }

    fn text(&mut self) -> Result<&'a str> {
        let len = decode::read_str_len(&mut self.0).map_err(malformed)?;
        check_name_size(len as usize)?;
        str::from_utf8(self.take(len as usize)?).map_err(malformed)
    }

    fn version(&mut self) -> Result<(u32, u32)> {
        match decode::read_array_len(&mut self.0) {
            Ok(2) => Ok((self.number()?, self.number()?)),
            _ => Err(malformed(())),
        }
    }

    fn array(&mut self, mut element: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let len = decode::read_array_len(&mut self.0).map_err(malformed)?;
        (0..len).try_for_each(|_| element(self))
    }

    fn map(&mut self, mut value: impl FnMut(&mut Self, &'a str) -> Result<()>) -> Result<()> {
        let len = decode::read_map_len(&mut self.0).map_err(malformed)?;
        (0..len).try_for_each(|_| self.text().and_then(|key| value(self, key)))
    }

    /// Passes over one value, however deeply nested. rmp's `MessageLen` panics on extensions.
    fn skip(&mut self) -> Result<()> {
        let mut pending = 1_u64;
        while pending > 0 {
            pending -= 1;
            let rest = &mut self.0;
            let len = match Marker::from_u8(*rest.first().ok_or_else(|| malformed(()))?) {
                Marker::FixArray(_) | Marker::Array16 | Marker::Array32 => {
                    let len = decode::read_array_len(rest).map_err(malformed)?;
                    pending += u64::from(len);
                    0
                }
                Marker::FixMap(_) | Marker::Map16 | Marker::Map32 => {
                    let len = decode::read_map_len(rest).map_err(malformed)?;
                    pending += 2 * u64::from(len);
                    0
                }
                Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
                    decode::read_str_len(rest).map_err(malformed)?
                }
                Marker::Null | Marker::True | Marker::False => 1,
                Marker::F32 => 5,
                Marker::F64 => 9,
                _ => decode::read_int::<i128, _>(rest).map(|_| 0).map_err(malformed)?,
            };
            self.take(len as usize)?;
        }
        Ok(())
    }

    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or_else(|| malformed(()))
    }
}
