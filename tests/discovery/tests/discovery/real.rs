//! AMD's own libraries, under `cargo xtask rocm`.

use std::env;
use std::io::Write;
use std::process::Command;

use crate::machine::{answers, assert_has};

#[test]
fn a_real_stack_loads_as_one_generation_with_its_own_abi() {
    let (Ok(major), Some(xtask)) = (env::var("HIP_TEST_ROCM"), env::var_os("HIP_TEST_XTASK"))
    else {
        return writeln!(std::io::stderr(), "NOT RUN: needs `cargo xtask rocm`").unwrap();
    };
    let ask = |questions: &[&str]| {
        let mut probe = Command::new(&xtask);
        answers(probe.args(["rocm", &major, "--exec", env!("CARGO_BIN_EXE_probe")]), questions)
    };
    let root = env::var("HIP_TEST_ROCM_ROOT").unwrap();
    for path in ask(&["path=HIP", "path=hiprtc", "path=comgr", "path=rocBLAS"]) {
        assert!(path.starts_with(&root), "{path}");
    }

    let answers =
        ask(&["version=HIP", "version=rocBLAS", "program", "targets", "copy-3d", "properties"]);
    let (rocblas, copy) = match major.as_str() {
        "5" => ("2.", "IncompatibleFunction"),
        "6" => ("4.", "hipErrorInvalidValue"),
        _ => ("5.", "hipErrorInvalidValue"),
    };
    assert!(answers[0].starts_with(&major) && answers[1].starts_with(rocblas), "{answers:?}");
    assert_eq!(answers[2], "HIPRTC_SUCCESS");
    assert_has(&answers[3], &["gfx900 ", "gfx1030 "]);
    assert_has(&answers[4], &[copy]);
    assert_has(&answers[5], &["gfx900", " 64"]);
}
