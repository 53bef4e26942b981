//! The ELF header: whether this is GPU code at all, and for which target.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64};
use object::read::elf::FileHeader as _;

use super::damaged;
use crate::{Error, ErrorKind, Result, Target};

/// `ELFOSABI_AMDGPU_HSA`.
const HSA_ABI: u8 = 64;

/// Earlier versions have other metadata, and no compiler since LLVM 18 writes them.
const OLDEST_VERSION: u32 = 4;

/// The processors for `EF_AMDGPU_MACH` values from 0x20 on. A dash marks a value that is not
/// known here, for which the metadata names the processor.
const PROCESSORS: &str = "\
    600 601 700 701 702 703 704 - 801 802 803 810 900 902 904 906 \
    908 909 90c 1010 1011 1012 1030 1031 1032 1033 602 705 805 1035 1034 90a \
    940 1100 1013 1150 1103 1036 1101 1102 1200 1250 1151 941 942 - 1201 950 \
    - 9-generic 10-1-generic 10-3-generic 11-generic 1152 - - 1153 12-generic 1251 12-5-generic \
    - - - 9-4-generic";

/// The header of a linked code object for HSA.
pub(super) struct Header<'a> {
    pub raw: &'a FileHeader64<LE>,
    pub version: u32,
}

impl<'a> Header<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let refuse = |message: &str, remedy: &str| {
            Err(Error::new(ErrorKind::InvalidCode, message).with_remedy(remedy))
        };
        let build = "build one with `hipcc --genco --offload-arch=gfx1100 kernel.hip`";
        if bytes.starts_with(b"BC\xC0\xDE") {
            return refuse("this is LLVM bitcode, not machine code", "compile without -fgpu-rdc");
        }
        if !bytes.starts_with(&elf::ELFMAG) {
            return refuse("this is not a code object or an offload bundle", build);
        }
        let raw = FileHeader64::<LE>::parse(bytes).map_err(damaged)?;
        if !raw.is_little_endian() || raw.e_machine(LE) != elf::EM_AMDGPU {
            return refuse("this ELF file is not for an AMD GPU", build);
        }
        if raw.e_ident.os_abi.0 != HSA_ABI {
            return refuse("this code is for a graphics driver, not for HIP", build);
        }
        if raw.e_type(LE) != elf::ET_DYN {
            return refuse("this code object has not been linked", "link it with `ld.lld -shared`");
        }
        if raw.e_version(LE) != 1 || usize::from(raw.e_ehsize(LE)) != size_of_val(raw) {
            return Err(damaged("the ELF header has a wrong version or size"));
        }
        let version = u32::from(raw.e_ident.abi_version) + 2;
        if version < OLDEST_VERSION {
            let message = format!("code object version {version} is too old");
            return Err(Error::new(ErrorKind::IncompatibleCode, message)
                .with_remedy("compile with -mcode-object-version=4 or later"));
        }
        Ok(Self { raw, version })
    }

    /// The target that the loader will see in the flags. `stated` is the one in the metadata,
    /// which assembly written by hand may leave out.
    pub fn target(&self, stated: Option<&Target>) -> Result<Target> {
        let flags = self.raw.e_flags(LE).0;
        let machine = flags & 0xff;
        let number = machine.checked_sub(0x20).and_then(|n| PROCESSORS.split(' ').nth(n as usize));
        let mut name = match (number.filter(|&number| number != "-"), stated) {
            (Some(number), _) => format!("gfx{number}"),
            (None, Some(stated)) => stated.processor().to_owned(),
            (None, None) => return Err(damaged(format!("processor {machine:#x} has no name"))),
        };
        if let Some(stated) = stated.filter(|stated| stated.processor() != name) {
            return Err(damaged(format!("its header says {name}, and its metadata {stated}")));
        }
        for (feature, shift) in [("sramecc", 10), ("xnack", 8)] {
            // 0 and 1 stand for "not supported" and "either".
            match flags >> shift & 3 {
                2 => name += &format!(":{feature}-"),
                3 => name += &format!(":{feature}+"),
                _ => {}
            }
        }
        name.parse().map_err(damaged)
    }
}
