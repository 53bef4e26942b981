use hip::ParamKind::{Pointer, Value};
use hip::{CodeObject, ErrorKind, Version};

use crate::{BUNDLE, COMPRESSED, ELF, assert_mentions, patched, target};

#[test]
fn kernels_are_listed_with_their_parameters() {
    let code = CodeObject::parse(ELF).unwrap();
    assert!(code.targets().eq([&target("gfx900")]));
    assert_eq!((code.version(), code.kernels().len(), code.as_bytes()), (4, 5, ELF));

    let saxpy = code.kernel("saxpy").unwrap();
    let params = saxpy.params.iter().map(|p| (p.name.as_deref().unwrap(), p.size, p.kind));
    assert!(params.eq([("a", 4, Value), ("x", 8, Pointer), ("y", 8, Pointer), ("n", 4, Value)]));
    assert_eq!((saxpy.max_threads_per_block, saxpy.wavefront_size), (1024, 64));
    assert!(saxpy.scalar_registers > 0 && saxpy.vector_registers > 0);
    assert_eq!((saxpy.scalar_spills, saxpy.vector_spills, saxpy.scratch_bytes), (0, 0, 0));

    let step = code.kernel("physics::step").unwrap();
    assert!(step.params.iter().map(|p| (p.size, p.kind)).eq([
        (8, Pointer),
        (16, Value),
        (1, Value)
    ]));
    assert_eq!((step.max_threads_per_block, step.static_shared_bytes), (64, 512));
}

#[test]
fn arguments_that_the_runtime_fills_in_are_left_out() {
    let code = CodeObject::parse(BUNDLE).unwrap().select(&target("gfx1030")).unwrap();
    let saxpy = code.kernel("saxpy").unwrap();
    assert_eq!((code.version(), saxpy.params.len(), saxpy.wavefront_size), (5, 4, 32));
    assert_eq!(saxpy.params[0].name, None);
}

#[test]
fn variables_are_listed_without_the_compilers_own() {
    let code = CodeObject::parse(ELF).unwrap();
    let globals: Vec<_> = code.globals().iter().map(|g| (g.name.as_str(), g.size)).collect();
    let expected =
        [("_ZN7physics7gravityE", 8), ("counter", 4), ("counter_address", 8), ("weights", 16)];
    assert_eq!(globals, expected);
    assert!(code.global("physics::gravity").unwrap().writable);
}

#[test]
fn a_name_that_is_missing_or_ambiguous_lists_the_choices() {
    let code = CodeObject::parse(ELF).unwrap();
    assert_eq!(code.kernel("_Z5clearPf").unwrap().name, "_Z5clearPf");
    for (name, words) in [
        ("saxpi", &["\"saxpi\"", "saxpy"][..]),
        ("step", &["_ZN7physics4step"]),
        ("clear", &["overloaded", "_Z5clearPf", "_Z5clearPi"]),
        ("twice", &["_Z5twiceIfEvPT_"]),
        ("twice<double>", &["instantiate"]),
    ] {
        let error = code.kernel(name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert_mentions(&error, words);
    }
}

#[test]
fn the_most_specific_code_is_selected() {
    for (file, gpu, expected) in [
        (BUNDLE, "gfx90a:sramecc+:xnack-", "gfx90a:xnack-"),
        (BUNDLE, "gfx90a:sramecc-:xnack+", "gfx90a:xnack+"),
        (BUNDLE, "gfx900:xnack-", "gfx900"),
        (COMPRESSED, "gfx1100", "gfx1100"),
        (COMPRESSED, "gfx1151", "gfx11-generic"),
        (COMPRESSED, "gfx906:sramecc+:xnack-", "gfx9-generic"),
    ] {
        let part = CodeObject::parse(file).unwrap().select(&target(gpu)).unwrap();
        assert!(part.targets().eq([&target(expected)]), "{part:?} for {gpu}");
        assert!(part.as_bytes().starts_with(b"\x7fELF"));
        assert!(part.as_bytes().as_ptr().cast::<u64>().is_aligned());
    }
}

#[test]
fn code_for_another_gpu_names_both_sides() {
    let error = CodeObject::parse(BUNDLE).unwrap().select(&target("gfx1201")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::IncompatibleCode);
    assert_mentions(&error, &["gfx900", "gfx90a:xnack+", "gfx1030", "--offload-arch=gfx1201"]);
}

#[test]
fn code_that_is_too_new_for_the_runtime_says_so() {
    let (code, gpu) = (CodeObject::parse(COMPRESSED).unwrap(), target("gfx1102"));
    assert_eq!(code.target_for(&gpu, Version::new(6, 4, 0)).unwrap(), target("gfx11-generic"));
    let error = code.target_for(&gpu, Version::new(6, 2, 0)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::IncompatibleCode);
    assert_mentions(&error, &["version 6", "HIP 6.2", "gfx1102 -mcode-object-version=5"]);
}

#[test]
fn stripped_code_is_kept_from_the_runtimes_that_crash_on_it() {
    let name = ELF.windows(8).position(|word| word == b".strtab\0").unwrap();
    let (code, gpu) = (CodeObject::parse(&patched(ELF, name, b"_")).unwrap(), target("gfx900"));
    assert!(code.target_for(&gpu, Version::new(7, 2, 0)).is_ok());
    assert_mentions(&code.target_for(&gpu, Version::new(6, 4, 0)).unwrap_err(), &["do not strip"]);
}

#[test]
fn a_processor_number_that_is_new_to_us_takes_its_name_from_the_metadata() {
    const E_FLAGS: usize = 48;
    let name = ELF.windows(6).position(|word| word == b"gfx900").unwrap();
    let future = patched(&patched(ELF, E_FLAGS, &[0xf0]), name, b"gfx9f0");
    assert!(CodeObject::parse(&future).unwrap().targets().eq([&target("gfx9f0")]));
}
