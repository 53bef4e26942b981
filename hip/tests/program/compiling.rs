use hip::{Device, ErrorKind, Grid, InOut, Module, Program};

use crate::{assert_is, compile, has_compiler};

const EMPTY: &str = r#"extern "C" __global__ void empty() {}"#;

fn uncached(source: &str) -> Program {
    Program::new(source).no_cache()
}

#[test]
fn the_usual_headers_work_in_a_file_saved_on_windows() {
    if !has_compiler() {
        return;
    }
    let source = include_str!("standard_headers.hip").lines().collect::<Vec<_>>().join("\r\n");
    let program = uncached(&format!("\u{feff}{source}")).option("-Wall").option("-Werror");
    let code = compile(&program).unwrap();
    assert_eq!(code.kernel("everything").unwrap().params[1].name.as_deref(), Some("h"));
}

#[test]
fn headers_defines_and_instantiations_reach_the_compiler() {
    if !has_compiler() {
        return;
    }
    let source = r#"
        #include "near.h"
        static_assert(sizeof(GREETING) == sizeof("a \"b\" c") && TWICE(2) == 4 && sizeof(uint32_t) == 4);
        using Byte = unsigned char;
        namespace n {
        template <class T, int N> __global__ void fill(T* x, T value) {
            __shared__ T tile[N * TILE];
            tile[threadIdx.x] = value + bias<T>;
            __syncthreads();
            *x = tile[threadIdx.y];
        }
        }"#;
    let program = uncached(source)
        .name("my kernels/fill.hip")
        .header("my kernels\\near.h", "\u{feff}#include \"../far.h\"\r\n#include <empty.h>")
        .header("far.h", "template <class T> __device__ T bias = 1;")
        .header("empty.h", "")
        .define("TILE", 8)
        .define("GREETING", r#""a \"b\" c""#)
        .define("TWICE(x)", "2 * (x)")
        .instantiate("n::fill<double, 2>")
        .instantiate("&n::fill<double,2>")
        .instantiate("n::fill<Byte, 2 + 2>")
        .instantiate("bias<double>");
    let code = hip::CodeObject::parse(compile(&program).unwrap().as_bytes()).unwrap();

    assert!(code.targets().map(ToString::to_string).eq(["gfx900:xnack-"]));
    assert_eq!(code.kernels().len(), 2);
    let double = code.kernel("n::fill< double,2 >").unwrap();
    assert_eq!((double.params[1].size, double.static_shared_bytes), (8, 128));
    assert_eq!(code.kernel("n::fill<Byte, 2 + 2>").unwrap().static_shared_bytes, 32);
    assert_eq!(code.global("bias<double>").unwrap().size, 8);
    assert!(
        code.globals().iter().all(|global| global.name.contains("bias")),
        "{:?}",
        code.globals()
    );
}

#[test]
fn an_error_shows_the_users_file_and_line() {
    if !has_compiler() {
        return;
    }
    let program = uncached("#include \"util.h\"\n\n__global__ void k() { missing(); }")
        .name("C:\\src\\naïve \"k\".hip")
        .instantiate("absent<int>")
        .header("util.h", "\nstatic_assert(false, \"in the header\");");
    let error = compile(&program).unwrap_err();
    let words = [
        "C:\\src\\naïve \"k\".hip:3:",
        "missing",
        "util.h:2:",
        "in the header",
        "instantiate(absent<int>)",
    ];
    assert_is(&error, ErrorKind::Compile, &words);
    assert!(!error.to_string().contains("hip-program"), "{error}");
    assert_eq!(error.call(), Some("hiprtcCompileProgram"));
}

#[test]
fn a_target_that_the_compiler_does_not_know_is_refused_and_the_process_lives() {
    if !has_compiler() {
        return;
    }
    for name in ["gfx9999", "gfx99-generic"] {
        let error = uncached(EMPTY).compile_for(&name.parse().unwrap()).unwrap_err();
        assert_is(&error, ErrorKind::Unsupported, &[name, "gfx1030"]);
    }
    for name in ["gfx1030:xnack+", "gfx900:newthing+"] {
        let error = uncached(EMPTY).compile_for(&name.parse().unwrap()).unwrap_err();
        assert_is(&error, ErrorKind::Unsupported, &[name, "features"]);
    }
}

#[test]
fn a_target_with_features_compiles() {
    if !has_compiler() {
        return;
    }
    let target = "gfx90a:sramecc+:xnack-".parse().unwrap();
    assert!(uncached(EMPTY).compile_for(&target).unwrap().targets().eq([&target]));
}

#[test]
fn malformed_parts_are_refused_before_any_compiler_is_needed() {
    let program = || uncached(EMPTY);
    for (program, word) in [
        (program().header("../escape.h", ""), "../escape.h"),
        (program().header("/tmp/escape.h", ""), "/tmp/escape.h"),
        (program().header("program.hip", ""), "both named"),
        (program().header("a", "").header("a/b.h", ""), "file and a folder"),
        (program().header("hiprtc_runtime.h", ""), "taken"),
        (program().name("hip-program.hip"), "taken"),
        (program().define("A B", 1), "A B"),
        (program().define("A", "1\n#include <x>"), "one line"),
        (program().option("--offload-arch=gfx9999"), "gfx9999"),
        (program().option("-fgpu-rdc"), "bitcode"),
        (program().instantiate(" & "), "scale<float"),
        (program().instantiate("k\", 0}; int x"), "scale<float"),
    ] {
        assert_is(&compile(&program).unwrap_err(), ErrorKind::InvalidArgument, &[word]);
    }
}

#[test]
fn options_that_could_load_code_write_files_or_end_the_process_are_refused() {
    for option in [
        "-mllvm",
        "-Xclang",
        "-fplugin=a.so",
        "-fpass-plugin=a.so",
        "@flags",
        "-Wl,--version",
        "-Wp,-MD,a.d",
        "-save-temps",
        "--help",
        "-mcode-object-version=9",
        "-ftemplate-depth=x",
        "-I",
        "",
    ] {
        let error = compile(&uncached(EMPTY).option(option)).unwrap_err();
        assert_is(&error, ErrorKind::InvalidArgument, &[option, "option_unchecked"]);
    }
}

#[test]
fn a_generic_target_refuses_a_version_that_cannot_hold_it() {
    let program = uncached(EMPTY).option("-mcode-object-version=5");
    let error = program.compile_for(&"gfx11-generic".parse().unwrap()).unwrap_err();
    assert_is(&error, ErrorKind::InvalidArgument, &["version 6"]);
}

#[test]
fn common_and_unchecked_options_reach_the_compiler() {
    if !has_compiler() {
        return;
    }
    let source = "static_assert(__FAST_MATH__ && ONE == 1 && __cplusplus > 201703);";
    let options = "-O1 -std=c++20 -ffast-math -fno-unroll-loops -Wno-unused -DONE \
                   --gpu-max-threads-per-block=128";
    let program = options.split(' ').fold(uncached(&format!("{source}{EMPTY}")), Program::option);
    // SAFETY: every release of LLVM has this option.
    let program =
        unsafe { program.option_unchecked("-mllvm").option_unchecked("-unroll-threshold=9") };
    assert_eq!(compile(&program).unwrap().kernel("empty").unwrap().max_threads_per_block, 128);
}

#[test]
fn a_folder_of_headers_may_have_a_standard_headers_name() {
    if !has_compiler() {
        return;
    }
    let source = "#include <hip/hip_runtime.h>\n#include <utility>\n#include \"utility/size.h\"\n\
                  __global__ void __launch_bounds__(std::move(SIZE)) k() {}";
    let program = uncached(source).header("utility/size.h", "#define SIZE 64");
    assert_eq!(compile(&program).unwrap().kernel("k").unwrap().max_threads_per_block, 64);
}

#[test]
fn an_instantiation_runs_under_its_cpp_name() {
    let source = "#include <cstdint>\n\
                  template <class T, int N = 3> __global__ void scale(T* x) { x[threadIdx.x] *= N; }";
    let program = uncached(source).instantiate("scale<uint32_t>");
    assert_is(
        &program.compile(Device::host()).unwrap_err(),
        ErrorKind::Unsupported,
        &["hip-build"],
    );
    let Some(&gpu) = test_support::gpus().first() else { return };

    // SAFETY: the source defines no code that runs at load.
    let module = unsafe { Module::load(gpu, &program.compile(gpu).unwrap()) }.unwrap();
    let scale = module.kernel::<(InOut<u32>,)>("scale<uint32_t>").unwrap();
    let stream = gpu.stream().unwrap();
    let mut x = stream.upload(&[1, 2, 3, 4]).unwrap();
    // SAFETY: each of the four threads touches its own element.
    unsafe { scale.launch(&stream, Grid::linear(4, 4), (&mut x,)) }.unwrap();
    assert_eq!(stream.download(&x).unwrap(), [3, 6, 9, 12]);
}
