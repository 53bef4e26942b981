//! Builds each example's kernels.

use std::path::Path;
use std::{env, fs, io};

use hip_build::Build;

fn main() -> io::Result<()> {
    Build::new().file("saxpy/saxpy.hip").compile("kernels");
    Build::new().file("pipeline/edges.hip").compile("edges");
    Build::new().file("taylor_green/lattice.hip").compile("lattice");
    Build::new().file("transformer/layers.hip").compile("layers");
    list_pages()
}

/// Gives manual.rs a module for each page, so that a new one cannot go untested.
fn list_pages() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../docs");
    let root = env::current_dir()?.join("..");
    let mut modules = String::new();
    for entry in fs::read_dir(root.join("docs"))?.chain(fs::read_dir(&root)?) {
        let page = entry?.path();
        if let Some(name) = page.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")) {
            let name = name.to_lowercase().replace('-', "_");
            modules += &format!("#[doc = include_str!({page:?})]\nmod r#{name} {{}}\n");
        }
    }
    let out_dir = env::var_os("OUT_DIR").expect("Cargo sets this for a build script");
    fs::write(Path::new(&out_dir).join("pages.rs"), modules)
}
