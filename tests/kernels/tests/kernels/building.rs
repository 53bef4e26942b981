//! What hip-build makes of awkward and faulty files. These run the C++ compiler.

use std::fs;

use hip_build::Build;

const KERNEL: &str = "__global__ void k(const float* in, int n) {}\n";

/// Builds the first of `files`. Returns the generated Rust, or the error's text.
fn build_with(files: &[(&str, &[u8])], adjust: impl FnOnce(&mut Build)) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let (sources, out) = (folder.path().join("my \"kernels\" é"), folder.path().join("out put"));
    fs::create_dir(&sources).unwrap();
    for (name, text) in files {
        fs::write(sources.join(name), text).unwrap();
    }
    let mut build = Build::new();
    adjust(build.file(sources.join(files[0].0)).out_dir(&out).target(env!("BUILD_MACHINE")));
    build.try_compile("kernels").map_err(|error| error.to_string())?;
    Ok(fs::read_to_string(out.join("kernels.rs")).unwrap())
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "expected {parts:?} in:\n{text}");
}

#[track_caller]
fn assert_refused(source: &str, parts: &[&str]) {
    assert_holds(&build_with(&[("a.hip", source.as_bytes())], |_| {}).unwrap_err(), parts);
}

#[test]
fn files_as_windows_saves_them() {
    let source = b"\xef\xbb\xbf#include \"b.h\"\r\n// caf\xe9\r\n#define K \\\r\n  __global__\r\nK void k(real* x) {}";
    let generated =
        build_with(&[("a.hip", source), ("b.h", b"\xef\xbb\xbfusing real = double;\r\n")], |_| {});
    assert_holds(&generated.unwrap(), &["pub k: Kernel<(InOut<f64>,)>", "a.hip:5"]);

    let utf16: Vec<_> = "\u{feff}//".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_holds(&build_with(&[("a.hip", &utf16)], |_| {}).unwrap_err(), &["a.hip is not UTF-8"]);
}

#[test]
fn a_compile_error_names_the_file_and_line() {
    let header = b"\n\n__device__ int f() { return nonsense; }\n";
    let error =
        build_with(&[("a.hip", b"#include \"b.h\"\n"), ("b.h", header)], |_| {}).unwrap_err();
    assert_holds(&error, &["b.h:3:", "nonsense"]);
    assert_refused("\n__global__ void k(int* x {}\n", &["a.hip:2:"]);
    assert_refused("#include \"absent.h\"\n", &["a.hip:1:", "absent.h"]);
}

#[test]
fn what_the_host_lacks_is_named_and_can_be_left_out() {
    let source =
        "#include <rocprim/rocprim.hpp>\n__global__ void k(int* x) { *x = rocprim::lane_id(); }\n";
    assert_refused(source, &["rocprim", "host(false)"]);
    assert_refused(
        "__global__ void k() { __builtin_amdgcn_s_sleep(1); }",
        &["a.hip:1:", "__builtin_amdgcn_s_sleep"],
    );
    let generated = build_with(&[("a.hip", source.as_bytes())], |build| _ = build.host(false));
    assert_holds(&generated.unwrap(), &["pub k: Kernel<(InOut<i32>,)>"]);
}

#[test]
fn a_type_that_rust_cannot_pass_is_refused() {
    let parts = ["a.hip:2: `s` of `k` has a type that Rust cannot pass"];
    for definition in [
        "struct S { int a : 3; };",
        "struct B { int b; }; struct S : B { int a; };",
        "union S { int a; };",
        "typedef int& S;",
    ] {
        assert_refused(&format!("{definition}\n__global__ void k(int n, S s) {{}}"), &parts);
    }
}

/// The parser takes a method for a second field, and the compiler objects.
#[test]
fn a_field_that_was_misread_is_an_error() {
    assert_refused(
        "typedef int T(); struct S { int a; T f; };\n__global__ void k(S s) {}",
        &["a.hip:1"],
    );
}

#[test]
fn code_that_would_run_at_load_is_refused() {
    let source = format!("__device__ int seed = rand();\n{KERNEL}");
    assert_refused(&source, &["a.hip has code that would run when the program starts"]);
}

#[test]
fn names_must_lead_to_one_kernel() {
    assert_refused(
        &format!("{KERNEL}__global__ void k() {{}}"),
        &["a.hip:2: the kernel `k` is overloaded"],
    );
    assert_refused(
        "template <class T> __global__ void k(T) {}",
        &["no kernels", "Build::instantiate"],
    );
    let error =
        build_with(&[("a.hip", KERNEL.as_bytes())], |build| _ = build.instantiate("j", "j<int>"));
    assert_holds(&error.unwrap_err(), &["no file has a kernel template for `j<int>`"]);
    let error =
        build_with(&[("a.hip", KERNEL.as_bytes())], |build| _ = build.define("A", "1\n#error"));
    assert_holds(&error.unwrap_err(), &["one whole line"]);
}

/// The functor changes `x` in a way that only the compiler can see, and the array of every thread
/// would not fit the stack. Neither slows the file's other kernel.
#[test]
fn a_recasting_that_the_compiler_rejects_is_dropped() {
    let source = "struct Bump { __device__ void operator()(int& x) { x++; } };
        __global__ void k(int* out) { int x = threadIdx.x; Bump bump; bump(x); __syncthreads(); *out = x; }
        __global__ void good() { __syncthreads(); }
        __global__ void roomy(int* out) { int x[4000]; x[*out] = 1; __syncthreads(); *out = x[0]; }";
    let generated = build_with(&[("a.hip", source.as_bytes())], |_| {}).unwrap();
    assert_eq!(crate::recasting::left_as_written(&generated), ["k", "roomy"]);
}

#[test]
fn an_endless_file_is_refused() {
    assert_refused("#include \"/dev/null\"\n#include \"a.hip\"\n", &["a.hip"]);
    let error = build_with(&[("a.hip", KERNEL.as_bytes())], |build| _ = build.file("/dev/zero"));
    assert_holds(&error.unwrap_err(), &["/dev/zero passes the limit of 4 MiB"]);
}
