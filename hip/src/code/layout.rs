//! Checks an ELF file's segments, sections, notes, symbols and relocations.
//!
//! `hipModuleLoadData` takes no length, and the loader behind it follows each offset and index
//! in the file unchecked. So whatever it follows is checked here, in time linear in the file.

use std::collections::BTreeMap;
use std::ops::Range;

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, ProgramHeader64, Rela64, SectionHeader64, Sym64};
use object::read::elf::{
    FileHeader as _, NoteIterator, ProgramHeader as _, SectionHeader as _, Sym as _,
};

use super::{check_name_size, damaged};
use crate::Result;

type Section = SectionHeader64<LE>;
type Segment = ProgramHeader64<LE>;

/// `NT_AMDGPU_METADATA`.
const METADATA_NOTE: u32 = 32;

/// `STT_AMDGPU_HSA_KERNEL`, which sends the loader down its path for version 2.
const OLD_KERNEL_SYMBOL: u8 = 10;

/// More than any GPU's memory, and small enough that no sum of addresses overflows.
const MAX_ADDRESS: u64 = 1 << 40;

/// The largest page that a linker rounds a segment up to.
const MAX_PADDING: u64 = 2 << 20;

/// A variable or kernel descriptor that the loader makes visible.
pub(super) struct Object<'a> {
    pub name: &'a [u8],
    pub address: u64,
    pub size: u64,
    /// Its section's contents from the object on; empty for zero-filled memory.
    pub contents: &'a [u8],
}

/// An ELF file whose headers all stay within it.
pub(super) struct Layout<'a> {
    bytes: &'a [u8],
    segments: &'a [Segment],
    sections: &'a [Section],
    section_names: &'a [u8],
    /// The addresses that the loader allocates, as one block.
    loaded: Range<u64>,
    /// The place and value of each pointer that the loader fills in.
    pub pointers: BTreeMap<u64, u64>,
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(otherwise)) }
}

fn holds(range: &Range<u64>, start: u64, size: u64) -> bool {
    start >= range.start && start.checked_add(size).is_some_and(|end| end <= range.end)
}

fn addresses(section: &Section) -> Range<u64> {
    section.sh_addr(LE)..section.sh_addr(LE).saturating_add(section.sh_size(LE))
}

fn is_symbol_table(section: &Section) -> bool {
    [elf::SHT_SYMTAB, elf::SHT_DYNSYM].contains(&section.sh_type(LE))
}

impl<'a> Layout<'a> {
    pub fn check(header: &'a FileHeader64<LE>, bytes: &'a [u8]) -> Result<Self> {
        let sections = header.section_headers(LE, bytes).map_err(|_| {
            damaged("its section table is missing or past the end; is the file cut short?")
        })?;
        let bytes = as_the_loader_sees_it(header, sections, bytes)?;
        let segments = header.program_headers(LE, bytes).map_err(damaged)?;
        // The loader knows nothing of ELF's extended numbering.
        require(
            sections.len() == usize::from(header.e_shnum(LE))
                && segments.len() == usize::from(header.e_phnum(LE))
                && (header.e_shoff(LE) | header.e_phoff(LE)).is_multiple_of(8),
            "its header misstates the section or segment table",
        )?;

        let loaded = loaded_range(segments, bytes)?;
        let mut layout = Self {
            bytes,
            segments,
            sections,
            section_names: &[],
            loaded,
            pointers: BTreeMap::new(),
        };
        layout.section_names = layout.strings(header.e_shstrndx(LE).0.into())?;
        layout.check_sections()?;
        Ok(layout)
    }

    fn section(&self, index: u32) -> Result<&'a Section> {
        let section = self.sections.get(index as usize).filter(|_| index != 0);
        section.ok_or_else(|| damaged(format!("it refers to a missing section {index}")))
    }

    /// A string table, in which every string is known to end.
    fn strings(&self, index: u32) -> Result<&'a [u8]> {
        let section = self.section(index)?;
        let strings = section.data(LE, self.bytes).map_err(damaged)?;
        let is_whole = section.sh_type(LE) == elf::SHT_STRTAB && strings.last() == Some(&0);
        require(is_whole, "a string table is not terminated")?;
        Ok(strings)
    }

    fn table<T: object::Pod>(&self, section: &Section) -> Result<&'a [T]> {
        require(
            section.sh_entsize(LE) == size_of::<T>() as u64
                && section.sh_offset(LE).is_multiple_of(8),
            "a table has a wrong entry size or alignment",
        )?;
        section.data_as_array(LE, self.bytes).map_err(damaged)
    }

    fn check_sections(&mut self) -> Result<()> {
        let first = object::bytes_of(&self.sections[0]);
        require(first.iter().all(|&byte| byte == 0), "its first section is not empty")?;
        let mut unclaimed = self.bytes.len();
        for section in &self.sections[1..] {
            let size = section.data(LE, self.bytes).map_err(damaged)?.len();
            unclaimed = unclaimed.checked_sub(size).ok_or_else(|| damaged("sections overlap"))?;
            let alignment = section.sh_addralign(LE);
            require(
                section.sh_type(LE) != elf::SHT_NULL
                    && (section.sh_name(LE) as usize) < self.section_names.len()
                    && (section.sh_link(LE) as usize) < self.sections.len()
                    && section.sh_offset(LE) <= self.bytes.len() as u64
                    && (alignment == 0 || alignment.is_power_of_two()),
                "a section has a wrong type, name, link, offset or alignment",
            )?;
            let flags = section.sh_flags(LE);
            require(
                !flags.contains(elf::SHF_ALLOC)
                    || holds(&self.loaded, section.sh_addr(LE), section.sh_size(LE)),
                "a section lies outside the loaded segments",
            )?;
            require(
                !flags.contains(elf::SHF_COMPRESSED)
                    || section.sh_type(LE) == elf::SHT_PROGBITS && !flags.contains(elf::SHF_ALLOC),
                "a section that the loader reads is marked as compressed",
            )?;
            if section.sh_type(LE) == elf::SHT_RELA {
                self.check_relocations(section)?;
            }
        }

        // The loader allocates and clears all that the segments claim.
        let loaded = self.sections.iter().filter(|s| s.sh_flags(LE).contains(elf::SHF_ALLOC));
        let end = loaded.map(|section| addresses(section).end).max().unwrap_or(0);
        require(self.loaded.end - end <= MAX_PADDING, "its segments are larger than its sections")
    }

    /// Checks a relocation section, and notes each address that the loader will write.
    fn check_relocations(&mut self, section: &Section) -> Result<()> {
        let symbols = self.section(section.sh_link(LE))?;
        require(is_symbol_table(symbols), "relocations have no symbol table")?;
        let symbols = self.table::<Sym64<LE>>(symbols)?;
        let relocations = self.table::<Rela64<LE>>(section)?;
        if section.sh_info(LE) != 0 {
            // The linker has applied these, and the loader only looks up their section.
            return self.section(section.sh_info(LE)).map(drop);
        }
        for relocation in relocations {
            let width = match relocation.r_type(LE, false).0 {
                // R_AMDGPU_ABS32_LO, R_AMDGPU_ABS32_HI and R_AMDGPU_ABS32.
                1 | 2 | 6 => 4,
                // R_AMDGPU_ABS64 and R_AMDGPU_RELATIVE64.
                3 | 13 => 8,
                _ => return Err(damaged("a relocation is of a type that the loader lacks")),
            };
            let place = relocation.r_offset.get(LE);
            let symbol = symbols.get(relocation.r_sym(LE, false) as usize).filter(|symbol| {
                symbol.st_type() == elf::STT_NOTYPE || self.loaded.contains(&symbol.st_value(LE))
            });
            let Some(symbol) = symbol.filter(|_| holds(&self.loaded, place, width)) else {
                return Err(damaged("a relocation points outside the loaded segments"));
            };
            let value = symbol.st_value(LE).wrapping_add_signed(relocation.r_addend.get(LE));
            self.pointers.insert(place, value);
        }
        Ok(())
    }

    /// The MessagePack notes. A file linked from assembly has one for each source.
    pub fn metadata(&self) -> Result<Vec<&'a [u8]>> {
        let mut in_sections = Vec::new();
        for section in self.sections.iter().filter(|s| s.sh_type(LE) == elf::SHT_NOTE) {
            let notes = section.data(LE, self.bytes).map_err(damaged)?;
            find_metadata(
                notes,
                section.sh_offset(LE),
                section.sh_addralign(LE),
                &mut in_sections,
            )?;
        }
        require(!in_sections.is_empty(), "it has no metadata note")?;

        // The loader reads notes through sections, and the runtime through segments.
        let mut in_segments = Vec::new();
        let mut unclaimed = self.bytes.len();
        for segment in self.segments.iter().filter(|s| s.p_type(LE) == elf::PT_NOTE) {
            let notes = segment.data(LE, self.bytes).unwrap_or_default();
            unclaimed =
                unclaimed.checked_sub(notes.len()).ok_or_else(|| damaged("notes overlap"))?;
            find_metadata(notes, segment.p_offset(LE), segment.p_align(LE), &mut in_segments)?;
        }
        require(
            in_segments.is_empty() || in_segments == in_sections,
            "its segments and sections hold different metadata",
        )?;
        Ok(in_sections)
    }

    /// The visible objects, sorted by name. Releases of the loader differ in which symbol table
    /// they read, so where there are two, both are checked and must agree.
    pub fn objects(&self) -> Result<Vec<Object<'a>>> {
        let mut tables = self.sections.iter().filter(|section| is_symbol_table(section));
        let first = tables.next().ok_or_else(|| damaged("it has no symbol table"))?;
        let objects = self.objects_in(first)?;
        if let Some(second) = tables.next() {
            let key = |object: &Object<'a>| (object.name, object.address, object.size);
            require(
                first.sh_type(LE) != second.sh_type(LE)
                    && tables.next().is_none()
                    && self.objects_in(second)?.iter().map(key).eq(objects.iter().map(key)),
                "its symbol tables disagree",
            )?;
        }
        Ok(objects)
    }

    fn objects_in(&self, table: &Section) -> Result<Vec<Object<'a>>> {
        let strings = self.strings(table.sh_link(LE))?;
        // Names may share their ends, but not so often that their copies would outgrow the file.
        let mut name_budget = self.bytes.len();
        let mut objects = Vec::new();
        for symbol in self.table::<Sym64<LE>>(table)? {
            let (kind, index) = (symbol.st_type(), symbol.st_shndx(LE));
            let has_section = usize::from(index.0) < self.sections.len() || index == elf::SHN_ABS;
            let name = strings.get(symbol.st_name(LE) as usize..).unwrap_or_default();
            require(
                !name.is_empty() && has_section && kind.0 != OLD_KERNEL_SYMBOL,
                "a symbol has a wrong name, section or type",
            )?;
            if kind != elf::STT_OBJECT || symbol.st_bind() == elf::STB_LOCAL {
                continue;
            }

            let name = std::ffi::CStr::from_bytes_until_nul(name).map_err(damaged)?.to_bytes();
            check_name_size(name.len())?;
            name_budget =
                name_budget.checked_sub(name.len()).ok_or_else(|| damaged("names overlap"))?;
            let section = self.section(index.0.into())?;
            let (address, size) = (symbol.st_value(LE), symbol.st_size(LE));
            let flags = section.sh_flags(LE);
            require(
                flags.contains(elf::SHF_ALLOC) && holds(&addresses(section), address, size),
                "a variable lies outside its section",
            )?;
            let contents = section.data(LE, self.bytes).map_err(damaged)?;
            let start = (address - section.sh_addr(LE)) as usize;
            let contents = contents.get(start..).unwrap_or_default();
            objects.push(Object { name, address, size, contents });
        }
        objects.sort_unstable_by_key(|object| object.name);
        let is_unique = objects.windows(2).all(|pair| pair[0].name != pair[1].name);
        require(is_unique, "two symbols have one name")?;
        Ok(objects)
    }

    /// Whether the table of symbols' names that `strip` removes is gone.
    pub fn is_stripped(&self) -> bool {
        let name = |section: &Section| self.section_names.get(section.sh_name(LE) as usize..);
        !self.sections.iter().filter_map(name).any(|name| name.starts_with(b".strtab\0"))
    }

    /// The addresses from the first instruction to the last.
    pub fn instructions(&self) -> Range<u64> {
        let executable = self
            .sections
            .iter()
            .filter(|section| section.sh_flags(LE).contains(elf::SHF_ALLOC | elf::SHF_EXECINSTR));
        let join = |a: Range<u64>, b: Range<u64>| a.start.min(b.start)..a.end.max(b.end);
        executable.map(addresses).reduce(join).unwrap_or_default()
    }
}

/// The runtime takes the file to end with whatever starts last: a section, or the section table.
fn as_the_loader_sees_it<'a>(
    header: &FileHeader64<LE>,
    sections: &[Section],
    bytes: &'a [u8],
) -> Result<&'a [u8]> {
    let table = (header.e_shoff(LE), size_of_val(sections) as u64);
    let (start, size) = sections.iter().fold(table, |last, section| {
        let size = section.file_range(LE).map_or(0, |(_, size)| size);
        if section.sh_offset(LE) > last.0 { (section.sh_offset(LE), size) } else { last }
    });
    let end = start.saturating_add(size);
    require(
        !sections.is_empty() && (table.0 + table.1..=bytes.len() as u64).contains(&end),
        "its sections are missing or past the end; is the file cut short?",
    )?;
    Ok(&bytes[..end as usize])
}

/// The loader sizes its block by the last segment, and copies each one into it.
fn loaded_range(segments: &[Segment], bytes: &[u8]) -> Result<Range<u64>> {
    let mut loaded: Option<Range<u64>> = None;
    for segment in segments {
        let in_file = holds(&(0..bytes.len() as u64), segment.p_offset(LE), segment.p_filesz(LE));
        require(in_file, "a segment runs past the end of the file")?;
        if segment.p_type(LE) == elf::PT_LOAD {
            let (address, size) = (segment.p_vaddr(LE), segment.p_memsz(LE));
            let so_far = loaded.unwrap_or(address..address);
            require(
                segment.p_filesz(LE) <= size && holds(&(so_far.end..MAX_ADDRESS), address, size),
                "its segments overlap, are out of order or are too large",
            )?;
            loaded = Some(so_far.start..address + size);
        }
    }
    loaded.ok_or_else(|| damaged("it has no segment to load"))
}

fn find_metadata<'a>(
    notes: &'a [u8],
    offset: u64,
    alignment: u64,
    found: &mut Vec<&'a [u8]>,
) -> Result<()> {
    require(
        alignment <= 4 && (offset | notes.len() as u64).is_multiple_of(4),
        "its notes are not aligned to four bytes",
    )?;
    for note in NoteIterator::<FileHeader64<LE>>::new(LE, 4, notes).map_err(damaged)? {
        let note = note.map_err(damaged)?;
        if note.n_type(LE).0 == METADATA_NOTE && note.name_bytes() == b"AMDGPU\0" {
            found.push(note.desc());
        }
    }
    Ok(())
}
