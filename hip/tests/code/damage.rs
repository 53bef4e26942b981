//! Files on which AMD's loader would read or write out of bounds.

use hip::ErrorKind;
use object::LittleEndian as LE;
use object::read::elf::ElfFile64;
use object::{Object, ObjectSection, ObjectSymbol};

use crate::{BUNDLE, COMPRESSED, ELF, assert_mentions, patched, refusal};

#[test]
fn a_file_cut_short_anywhere_is_refused() {
    for (file, step) in [(ELF, 1), (BUNDLE, 61), (COMPRESSED, 1)] {
        for len in (0..file.len()).rev().step_by(step) {
            assert_eq!(refusal(&file[..len]).kind(), ErrorKind::InvalidCode, "{len} bytes");
        }
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_mentions(&refusal(b"__global__ void k() {}"), &["not a code object", "hipcc --genco"]);
    assert_mentions(&refusal(&patched(ELF, 18, &[62])), &["not for an AMD GPU"]);
    assert_mentions(&refusal(&patched(ELF, 16, &[1])), &["not been linked"]);
    assert_mentions(&refusal(&patched(ELF, 7, &[65])), &["graphics"]);
    assert_eq!(refusal(&patched(ELF, 8, &[1])).kind(), ErrorKind::IncompatibleCode);
}

#[test]
fn each_offset_and_index_that_the_loader_follows_is_checked() {
    let aligned = hip::CodeObject::parse(ELF).unwrap();
    let file = ElfFile64::<LE>::parse(aligned.as_bytes()).unwrap();
    let section = |name| file.section_by_name(name).unwrap();
    let contents = |name| section(name).file_range().unwrap().0 as usize;
    let header = |name| file.elf_header().e_shoff.get(LE) as usize + 64 * section(name).index().0;
    let segment = |index: usize| file.elf_header().e_phoff.get(LE) as usize + 56 * index;
    let symbol = |name| {
        let symbol = file.dynamic_symbols().find(|symbol| symbol.name() == Ok(name)).unwrap();
        contents(".dynsym") + 24 * symbol.index().0
    };
    let after = |text: &str| {
        ELF.windows(text.len()).position(|bytes| bytes == text.as_bytes()).unwrap() + text.len()
    };
    let last_name = header(".shstrtab") + 32;

    let far = &0x7fff_fff0_u32.to_le_bytes()[..];
    for (what, offset, value) in [
        ("e_phoff", 32, far),
        ("e_shoff", 40, far),
        ("e_flags", 48, &[0x36]),
        ("e_phnum", 56, &[0xff, 0x7f]),
        ("e_shentsize", 58, &[32]),
        ("e_shnum", 60, &[0, 0]),
        ("e_shstrndx", 62, &[99]),
        ("p_offset", segment(1) + 8, far),
        ("p_vaddr", segment(1) + 16, far),
        ("p_filesz", segment(1) + 32, far),
        ("p_memsz", segment(1) + 40, &[0; 8]),
        ("p_memsz of the last segment", segment(4) + 40, far),
        ("sh_name", header(".text"), far),
        ("sh_type", header(".comment") + 4, &[0]),
        ("sh_addr", header(".data") + 16, far),
        ("sh_offset", header(".text") + 24, far),
        ("sh_offset of zeros", header(".bss") + 24, far),
        ("sh_size", header(".text") + 32, far),
        ("an unterminated name", last_name, &[ELF[last_name] - 1]),
        ("sh_link of symbols", header(".dynsym") + 40, &[1]),
        ("sh_link of relocations", header(".rela.dyn") + 40, &[0]),
        ("sh_info of relocations", header(".rela.dyn") + 44, &[99]),
        ("n_namesz", contents(".note"), far),
        ("n_descsz", contents(".note") + 4, far),
        ("st_name", symbol("counter"), far),
        ("st_shndx", symbol("counter") + 6, &[0]),
        ("st_value", symbol("saxpy.kd") + 8, far),
        ("st_size", symbol("weights") + 16, far),
        ("r_offset", contents(".rela.dyn"), far),
        ("r_type", contents(".rela.dyn") + 8, far),
        ("r_sym", contents(".rela.dyn") + 12, far),
        ("a kernel's entry point", contents(".rodata") + 16, far),
        ("an argument's offset", after(".offset"), &[0x7f]),
        ("an argument's kind", after(".value_kind") + 1, b"x"),
        ("a kernel's symbol", after(".symbol") + 1, b"x"),
    ] {
        let result = hip::CodeObject::parse(&patched(ELF, offset, value));
        assert_eq!(result.expect_err(what).kind(), ErrorKind::InvalidCode, "{what}");
    }
}

#[test]
fn a_length_in_the_metadata_is_refused_before_its_contents_are_read() {
    let after =
        |key: &[u8]| ELF.windows(key.len()).position(|bytes| bytes == key).unwrap() + key.len();
    let long_name = patched(ELF, after(b".symbol"), &[0xdb, 0, 0x10, 0, 1]);
    assert_mentions(&refusal(&long_name), &["1048577 bytes", "limit"]);
    let long_version = patched(ELF, after(b"amdhsa.version"), &[0xdd]);
    assert_mentions(&refusal(&long_version), &["malformed"]);
}

#[test]
fn any_byte_in_place_of_a_skipped_value_is_survived() {
    let key = b".address_space";
    let value = ELF.windows(key.len()).position(|bytes| bytes == key).unwrap() + key.len();
    let is_read = |marker: &u8| hip::CodeObject::parse(&patched(ELF, value, &[*marker])).is_ok();
    let read: Vec<_> = (0..=255).filter(is_read).collect();
    // A string of six bytes, and MessagePack's extension types.
    assert!(read.contains(&0xa6) && !read.iter().any(|m| matches!(m, 0xc7..=0xc9 | 0xd4..=0xd8)));
}
