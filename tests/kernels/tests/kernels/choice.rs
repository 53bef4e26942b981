//! Which code a GPU is given: embedded, else hiprtc's, else none.

use std::env;

use hip::{Device, ErrorKind};
use kernel_tests::language;
use test_support::{not_run, rocm, virtual_gpu};

/// Whether loading on the first GPU brings in the compiler.
fn loading_compiles() -> bool {
    language::load(Device::gpus().unwrap()[0]).unwrap();
    std::fs::read_to_string("/proc/self/maps").unwrap().contains("libhiprtc.so")
}

#[test]
fn embedded_code_is_used_where_it_suits() {
    if option_env!("KERNEL_ARCHS").is_none() || rocm() != Some(7) {
        return not_run("needs KERNEL_ARCHS and ROCm 7");
    }
    let on =
        |gpu| virtual_gpu::isolated().gpus(gpu).options("skip").env("XDG_CACHE_HOME", "/dev/null");
    on("gfx900").run(|| assert!(!loading_compiles()));
    on("gfx906").run(|| assert!(loading_compiles()));
}

#[test]
fn with_no_code_and_no_compiler_the_error_says_what_to_build() {
    if rocm() != Some(7) {
        return not_run("needs ROCm 7, whose compiler is a library of its own");
    }
    virtual_gpu::isolated().gpus("gfx1031,wavefront=32").options("skip").run(|| {
        let (root, folder) =
            (env::var("HIP_TEST_ROCM_ROOT").unwrap(), tempfile::tempdir().unwrap());
        let runtime = format!("{root}/usr/lib/{}-linux-gnu/libamdhip64.so.7", env::consts::ARCH);
        std::os::unix::fs::symlink(runtime, folder.path().join("libamdhip64.so.7")).unwrap();
        hip::search_only([folder.path()]).unwrap();
        let error = language::load(Device::gpus().unwrap()[0]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::IncompatibleCode);
        assert!(error.to_string().contains(".arch(\"gfx1031\")"), "{error}");
    });
}
