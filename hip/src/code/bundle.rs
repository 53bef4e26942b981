//! Clang's offload bundles, plain and compressed.

use std::ops::Range;

use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use ruzstd::decoding::{DEFAULT_MAX_WINDOW_SIZE, FrameDecoder};

use super::bytes::Bytes;
use super::{check_size, damaged};
use crate::{Error, ErrorKind, Result};

pub(super) const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(super) const COMPRESSED_MAGIC: &[u8] = b"CCOB";

/// Several times the number of targets that exist, features included.
const MAX_ENTRIES: u64 = 1024;

/// zstd's best case, a 128 KiB block from 4 bytes, which is far beyond zlib's.
const MAX_RATIO: u64 = 32 * 1024;

/// The unread part of a header.
struct Header<'a>(&'a [u8]);

impl<'a> Header<'a> {
    fn bytes(&mut self, len: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(len).ok().and_then(|len| self.0.split_off(..len));
        taken.ok_or_else(|| damaged("the bundle's header is cut short"))
    }

    /// Reads a little-endian integer of `width` bytes.
    fn integer(&mut self, width: u64) -> Result<u64> {
        Ok(self.bytes(width)?.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte)))
    }
}

/// Where the entries for AMD GPUs lie in a plain bundle.
pub(super) fn entries(bundle: &[u8]) -> Result<Vec<Range<usize>>> {
    let mut header = Header(&bundle[MAGIC.len()..]);
    let count = header.integer(8)?;
    if count > MAX_ENTRIES {
        return Err(damaged(format!(
            "the bundle claims {count} entries, and the limit is {MAX_ENTRIES}"
        )));
    }

    let (mut ranges, mut others) = (Vec::new(), Vec::new());
    let mut unclaimed = bundle.len() as u64;
    for _ in 0..count {
        let (offset, size, id_len) = (header.integer(8)?, header.integer(8)?, header.integer(8)?);
        let id = header.bytes(id_len)?;
        let id = id[..id.len().min(128)].escape_ascii().to_string();
        let Some(end) = offset.checked_add(size).filter(|&end| end <= bundle.len() as u64) else {
            return Err(damaged(format!("the entry {id} runs past the end of the bundle")));
        };
        // Entries that shared bytes would multiply the work of checking them.
        unclaimed =
            unclaimed.checked_sub(size).ok_or_else(|| damaged("the bundle's entries overlap"))?;
        if id.split('-').nth(1) == Some("amdgcn") {
            ranges.push(offset as usize..end as usize);
        } else {
            others.push(id);
        }
    }
    if ranges.is_empty() {
        let message = format!("the bundle holds no machine code for an AMD GPU, only {others:?}");
        return Err(Error::new(ErrorKind::InvalidCode, message)
            .with_remedy("compile with --offload-arch, as in --offload-arch=gfx1100"));
    }
    Ok(ranges)
}

/// Unpacks a compressed bundle of version 1, 2 or 3.
pub(super) fn decompress(file: &[u8]) -> Result<Bytes> {
    let mut header = Header(&file[COMPRESSED_MAGIC.len()..]);
    let (version, method) = (header.integer(2)?, header.integer(2)?);
    let (file_size, size) = match version {
        1 => (file.len() as u64, header.integer(4)?),
        2 => (header.integer(4)?, header.integer(4)?),
        3 => (header.integer(8)?, header.integer(8)?),
        _ => return Err(unknown(format!("version {version}"))),
    };
    let _hash = header.integer(8)?;
    check_size(size)?;

    let start = file.len() - header.0.len();
    let Some(packed) = usize::try_from(file_size).ok().and_then(|end| file.get(start..end)) else {
        let len = file.len();
        return Err(damaged(format!("the bundle claims {file_size} bytes, and has {len}")));
    };
    let wrong_size = || damaged(format!("the bundle does not unpack to its stated {size} bytes"));
    if size > packed.len() as u64 * MAX_RATIO {
        return Err(wrong_size());
    }

    Bytes::filled(size as usize, |unpacked| {
        let written = match method {
            0 => decompress_slice_iter_to_slice(unpacked, [packed].into_iter(), true, false).ok(),
            1 => {
                let mut decoder = FrameDecoder::new();
                decoder.set_max_window_size(size.max(DEFAULT_MAX_WINDOW_SIZE));
                decoder.decode_all(packed, unpacked).ok()
            }
            _ => return Err(unknown(format!("method {method}"))),
        };
        if written == Some(unpacked.len()) { Ok(()) } else { Err(wrong_size()) }
    })
}

fn unknown(what: String) -> Error {
    Error::new(ErrorKind::InvalidCode, format!("the bundle is compressed with unknown {what}"))
        .with_remedy("compile without --offload-compress")
}
