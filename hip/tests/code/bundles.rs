use hip::{CodeObject, ErrorKind};

use crate::{BUNDLE, COMPRESSED, ELF, assert_mentions, refusal};

const ZLIB: u16 = 0;
const ZSTD: u16 = 1;

/// A compressed bundle that claims to unpack to `size` bytes.
pub fn compressed(version: u16, method: u16, size: u64, packed: &[u8]) -> Vec<u8> {
    let packed_len = packed.len() as u64;
    let sizes = match version {
        1 => (size as u32).to_le_bytes().to_vec(),
        2 => [24 + packed_len as u32, size as u32].map(u32::to_le_bytes).concat(),
        _ => [32 + packed_len, size].map(u64::to_le_bytes).concat(),
    };
    [b"CCOB", &[version, method].map(u16::to_le_bytes).concat()[..], &sizes, &[0; 8], packed]
        .concat()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1)
}

/// A bundle in which each of `ids` refers to the same `contents`.
fn bundle(ids: &[&str], contents: &[u8]) -> Vec<u8> {
    let start = 32 + ids.iter().map(|id| 24 + id.len()).sum::<usize>();
    let mut file = b"__CLANG_OFFLOAD_BUNDLE__".to_vec();
    file.extend((ids.len() as u64).to_le_bytes());
    for id in ids {
        file.extend([start, contents.len(), id.len()].map(|n| (n as u64).to_le_bytes()).concat());
        file.extend(id.bytes());
    }
    [&file, contents].concat()
}

#[test]
fn every_header_version_works_with_both_methods() {
    let zstd_size = u32::from_le_bytes(*COMPRESSED[12..].first_chunk().unwrap());
    let zlib = zlib(BUNDLE);
    for version in 1..=3 {
        for (method, size, packed, targets) in [
            (ZSTD, u64::from(zstd_size), &COMPRESSED[24..], 3),
            (ZLIB, BUNDLE.len() as u64, &zlib[..], 4),
        ] {
            let file = compressed(version, method, size, packed);
            let code = CodeObject::parse(&file).unwrap();
            assert_eq!((code.targets().len(), code.kernels().len()), (targets, 5));
            assert_eq!(code.as_bytes(), file);
        }
    }
}

#[test]
fn padding_after_a_compressed_bundle_is_ignored() {
    assert!(CodeObject::parse(&[COMPRESSED, &[0; 100]].concat()).is_ok());
}

#[test]
fn a_bundle_that_claims_a_terabyte_is_refused_by_its_header() {
    let error = refusal(&compressed(3, ZSTD, 1 << 40, &COMPRESSED[24..]));
    assert_eq!(error.kind(), ErrorKind::InvalidCode);
    assert_mentions(&error, &["1099511627776", "limit"]);
}

#[test]
fn a_wrong_unpacked_size_is_refused() {
    let (packed, size) = (zlib(BUNDLE), BUNDLE.len() as u64);
    for claim in [0, size - 1, size + 1, CodeObject::MAX_SIZE] {
        assert_mentions(&refusal(&compressed(3, ZLIB, claim, &packed)), &["does not unpack"]);
    }
}

#[test]
fn unknown_compression_is_named() {
    assert_mentions(&refusal(&compressed(4, ZSTD, 1, &[0])), &["version 4", "--offload-compress"]);
    assert_mentions(&refusal(&compressed(2, 7, 1, &[0])), &["method 7"]);
}

#[test]
fn an_entry_at_an_odd_offset_is_realigned() {
    let code = CodeObject::parse(&bundle(&["hip-amdgcn-amd-amdhsa-gfx900"], ELF)).unwrap();
    let part = code.select(code.targets().next().unwrap()).unwrap();
    assert_eq!(part.as_bytes(), ELF);
    assert!(part.as_bytes().as_ptr().cast::<u64>().is_aligned());
}

#[test]
fn entries_cannot_multiply_the_work() {
    let id = "hipv4-amdgcn-amd-amdhsa--gfx900";
    assert_mentions(&refusal(&bundle(&[id; 3], ELF)), &["overlap"]);
    assert_mentions(&refusal(&bundle(&[id; 1025], &[])), &["1025 entries", "1024"]);
}

#[test]
fn a_bundle_without_machine_code_says_what_it_holds() {
    let spirv = bundle(&["hip-spirv64-amd-amdhsa--amdgcnspirv"], b"\x03\x02\x23\x07");
    assert_mentions(&refusal(&spirv), &["amdgcnspirv", "--offload-arch"]);
    let bitcode = bundle(&["hip-amdgcn-amd-amdhsa--gfx900"], b"BC\xC0\xDE");
    assert_mentions(&refusal(&bitcode), &["bitcode", "-fgpu-rdc"]);
}
