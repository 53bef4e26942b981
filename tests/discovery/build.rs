//! Builds stand-in ROCm releases into `OUT_DIR/<major>.<minor>`, under the target's file names.

use std::path::{Path, PathBuf};
use std::{env, fs};

const SOURCE: &str = "src/stand_in.c";
const COMPLETE: [(u32, u32); 4] = [(5, 7), (6, 1), (6, 4), (7, 2)];
const RUNTIME_ONLY: [(u32, u32); 3] = [(5, 1), (7, 17), (8, 0)];

fn main() {
    println!("cargo::rerun-if-changed={SOURCE}");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let compiler = cc::Build::new().debug(false).get_compiler();
    for release @ (major, minor) in COMPLETE.into_iter().chain(RUNTIME_ONLY) {
        let folder = out.join(format!("{major}.{minor}"));
        fs::create_dir_all(&folder).unwrap();
        let count = if COMPLETE.contains(&release) { 4 } else { 1 };
        for library in &["amdhip64", "hiprtc", "amd_comgr", "rocblas"][..count] {
            build(&compiler, library, release, &folder);
        }
    }
}

fn comgr_major(release: (u32, u32)) -> u32 {
    if release >= (6, 4) { 3 } else { 2 }
}

fn file_name(library: &str, release @ (major, minor): (u32, u32)) -> String {
    match (env::var_os("CARGO_CFG_WINDOWS").is_some(), library) {
        (true, "amdhip64") if major > 5 => format!("amdhip64_{major}.dll"),
        (true, "amdhip64" | "rocblas") => format!("{library}.dll"),
        (true, _) => format!("{library}{major:02}{minor:02}.dll"),
        (false, "amd_comgr") => format!("libamd_comgr.so.{}", comgr_major(release)),
        (false, "rocblas") => format!("librocblas.so.{}", major - 2),
        (false, _) => format!("lib{library}.so.{major}"),
    }
}

fn build(compiler: &cc::Tool, library: &str, release @ (major, minor): (u32, u32), folder: &Path) {
    let name = file_name(library, release);
    let mut command = compiler.to_command();
    command.current_dir(folder).arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(SOURCE)).args([
        format!("-D{library}"),
        format!("-DLIBRARY=\"{library}\""),
        format!("-DMAJOR={major}"),
        format!("-DMINOR={minor}"),
        format!("-DCOMGR_MAJOR={}", comgr_major(release)),
        format!("-DCOMGR_FILE=\"{}\"", file_name("amd_comgr", release)),
    ]);
    let mut runtime = PathBuf::from(file_name("amdhip64", release));
    if compiler.is_like_msvc() {
        command.args(["-LD", &format!("-Fe{name}")]);
        runtime.set_extension("lib");
    } else {
        command.args(["-shared", "-o", &name]);
    }
    match env::var("CARGO_CFG_TARGET_OS").unwrap().as_str() {
        "windows" => {}
        "macos" => drop(command.arg(format!("-Wl,-install_name,{name}"))),
        _ => drop(command.arg(format!("-Wl,-soname,{name}")).arg("-ldl")),
    }
    if library == "rocblas" {
        command.arg(runtime);
    }
    assert!(command.status().unwrap().success(), "{command:?} failed");
}
