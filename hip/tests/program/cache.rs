use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hip::Program;

use crate::{compile, has_compiler};

/// A kernel whose block size shows which inputs it was compiled from.
fn sized(folder: &Path) -> Program {
    let source = "#include \"size.h\"\n\
                  template <class T> __global__ void __launch_bounds__(SIZE * SCALE) k(T*) {}";
    let program = Program::new(source).header("size.h", "#define SIZE 64");
    program.instantiate("k<int>").cache_in(folder)
}

fn block_size(program: &Program) -> u32 {
    compile(program).unwrap().kernel("k<int>").unwrap().max_threads_per_block
}

fn entries(folder: &Path) -> Vec<(PathBuf, SystemTime)> {
    let describe = |file: fs::DirEntry| (file.path(), file.metadata().unwrap().modified().unwrap());
    fs::read_dir(folder).unwrap().map(|file| describe(file.unwrap())).collect()
}

#[test]
fn an_entry_is_reused_until_it_is_damaged_or_an_input_changes() {
    if !has_compiler() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let program = sized(folder.path()).define("SCALE", 1);
    assert_eq!(block_size(&program), 64);
    let written = entries(folder.path());
    assert_eq!(block_size(&program), 64);
    assert_eq!(entries(folder.path()), written);

    let [(entry, _)] = &written[..] else { panic!("{written:?}") };
    let whole = fs::read(entry).unwrap();
    fs::write(entry, &whole[..whole.len() - 100]).unwrap();
    assert_eq!(block_size(&program), 64);
    assert!(fs::read(entry).unwrap().len() > whole.len() - 100);

    assert_eq!(block_size(&program.clone().header("size.h", "#define SIZE 128")), 128);
    assert_eq!(block_size(&sized(folder.path()).option("-DSCALE=4")), 256);
    let other = "gfx1030".parse().unwrap();
    assert!(program.compile_for(&other).unwrap().targets().eq([&other]));
    assert_eq!(entries(folder.path()).len(), 4);
}

#[test]
fn a_header_on_disk_is_read_each_time() {
    if !has_compiler() {
        return;
    }
    let (folder, headers) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let header = headers.path().join("scale.h");
    let include = format!("#define SIZE 64\n#include \"{}\"", header.display());
    let program = sized(folder.path()).header("size.h", include);
    for scale in [1, 2] {
        fs::write(&header, format!("#define SCALE {scale}")).unwrap();
        assert_eq!(block_size(&program), 64 * scale);
    }
}

#[test]
fn a_folder_that_cannot_be_made_only_costs_time() {
    if !has_compiler() {
        return;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(block_size(&sized(&file.path().join("cache")).define("SCALE", 1)), 64);
}

#[cfg(target_os = "linux")]
#[test]
fn a_warm_start_loads_no_compiler() {
    const FOLDER: &str = "HIP_TEST_CACHE";
    if hip_sys::Library::Hiprtc.locate().is_none() {
        assert!(!has_compiler());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    for compiles in [true, false] {
        test_support::isolated().env(FOLDER, folder.path()).run(|| {
            let folder = PathBuf::from(std::env::var_os(FOLDER).unwrap());
            assert_eq!(block_size(&sized(&folder).define("SCALE", 2)), 128);
            let mapped = fs::read_to_string("/proc/self/maps").unwrap();
            assert_eq!(["comgr", "amdhip64"].map(|name| mapped.contains(name)), [compiles; 2]);
        });
    }
}
