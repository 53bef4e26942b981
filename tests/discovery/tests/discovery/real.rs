//! AMD's own libraries, under `cargo xtask rocm`.

use std::env;

use crate::machine::{answers, assert_has};

#[test]
fn a_real_stack_loads_as_one_generation_with_its_own_abi() {
    let Some(major) = test_support::rocm() else {
        return test_support::not_run("needs `cargo xtask rocm`");
    };
    let ask = |questions: &[&str]| {
        answers(&mut test_support::command(env!("CARGO_BIN_EXE_probe")), questions)
    };
    let root = env::var("HIP_TEST_ROCM_ROOT").unwrap();
    let paths = ask(&["path=HIP", "path=hiprtc", "path=comgr", "path=rocBLAS"]);
    assert!(paths.iter().all(|path| path.starts_with(&root)), "{paths:?}");
    assert_eq!(ask(&["locate=HIP", "locate=hiprtc", "locate=comgr", "locate=rocBLAS"]), paths);

    let answers =
        ask(&["version=HIP", "version=rocBLAS", "program", "targets", "copy-3d", "properties"]);
    let (rocblas, copy) = match major {
        5 => ("2.", "IncompatibleFunction"),
        6 => ("4.", "hipErrorInvalidValue"),
        _ => ("5.", "hipErrorInvalidValue"),
    };
    assert!(
        answers[0].starts_with(&major.to_string()) && answers[1].starts_with(rocblas),
        "{answers:?}"
    );
    assert_eq!(answers[2], "HIPRTC_SUCCESS");
    assert_has(&answers[3], &["gfx900 ", "gfx1030 "]);
    assert_has(&answers[4], &[copy]);
    assert_has(&answers[5], &["gfx900", " 64"]);
}
