//! Reads which DLLs a DLL needs, without loading it.
//!
//! `rocblas.dll` has one name on every release, and loading the wrong one would bring a second HIP
//! runtime into the process. The offsets are those of Microsoft's PE32+ format.

use std::ffi::CStr;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

const SECTION_SIZE: u64 = 40;
const IMPORT_SIZE: u32 = 20;
/// Bounds the work on a damaged file. Real libraries import a few dozen DLLs.
const MAX_IMPORTS: u32 = 256;

/// The names in the import table, or `None` if the file is not a 64-bit DLL.
pub(super) fn imported_dlls(path: &Path) -> Option<Vec<String>> {
    let file = &File::open(path).ok()?;
    let word = |offset| read(file, offset).map(u32::from_le_bytes);
    let half = |offset| read(file, offset).map(u16::from_le_bytes).map(u64::from);

    let header = u64::from(word(0x3c)?);
    let optional = header + 24;
    if read(file, header)? != *b"PE\0\0" || half(optional)? != 0x20b {
        return None;
    }
    let table = optional + half(header + 20)?;
    let section = |index| {
        let entry = table + index * SECTION_SIZE;
        Some((word(entry + 12)?, word(entry + 16)?, word(entry + 20)?))
    };
    let sections: Vec<_> = (0..half(header + 6)?).map(section).collect::<Option<_>>()?;
    let offset_of = |address: u32| {
        sections.iter().find_map(|&(start, size, offset)| {
            let within = address.checked_sub(start).filter(|&within| within < size)?;
            Some(u64::from(offset) + u64::from(within))
        })
    };

    let imports = word(optional + 120)?;
    let name = |index: u32| {
        let entry = offset_of(imports.checked_add(index * IMPORT_SIZE)?)?;
        let mut name = Vec::new();
        seek(file, offset_of(word(entry + 12)?)?)?.take(256).read_to_end(&mut name).ok()?;
        Some(CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy().into_owned())
    };
    // The table ends with an entry of zeros, whose name is in no section.
    Some((0..MAX_IMPORTS).map_while(name).collect())
}

fn seek(mut file: &File, offset: u64) -> Option<&File> {
    file.seek(SeekFrom::Start(offset)).ok().map(|_| file)
}

fn read<const N: usize>(file: &File, offset: u64) -> Option<[u8; N]> {
    let mut bytes = [0; N];
    seek(file, offset)?.read_exact(&mut bytes).ok().map(|()| bytes)
}
