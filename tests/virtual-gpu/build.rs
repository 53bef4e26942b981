//! Gives the library the name and the symbol version of AMD's HSA runtime.

fn main() {
    println!("cargo::rerun-if-changed=versions.map");
    if std::env::var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        let folder = std::env::var("CARGO_MANIFEST_DIR").expect("cargo sets this");
        println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libhsa-runtime64.so.1");
        println!("cargo::rustc-cdylib-link-arg=-Wl,--version-script={folder}/versions.map");
    }
}
