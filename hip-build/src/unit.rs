//! Builds one kernel file, for every device.

use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::read::{self, Expanded, Outline, Syntax};
use crate::signature::{self, Kernel};
use crate::sources::{Sources, quoted};
use crate::toolchain::{Toolchain, write};
use crate::{Build, gpu, host};

/// What the generated Rust needs to know of one file.
pub(crate) struct Unit {
    pub name: String,
    pub kernels: Vec<Kernel>,
    /// The source for hiprtc, with the proof of its signatures.
    pub source: PathBuf,
    pub headers: Vec<(String, PathBuf)>,
    /// The offload bundle, if there are architectures to build for.
    pub bundle: Option<PathBuf>,
    /// The host build, which defines `symbol`.
    pub object: Option<PathBuf>,
    pub symbol: String,
}

const GPU_ONLY: &str =
    "if the file uses what only a GPU has, turn the host build off with `Build::host(false)`";

impl Unit {
    pub fn build(
        build: &Build,
        toolchain: &Toolchain,
        file: &Path,
        folder: &Path,
        symbol: String,
    ) -> Result<Self> {
        let advise = |error: Error| if toolchain.native { error.help(GPU_ONLY) } else { error };
        let sources = Sources::collect(build, file)?;
        let name = sources.files[0].shown.clone();
        let expanded = expand(toolchain, &sources, folder).map_err(advise)?;
        let tree = read::parse(&expanded, &name)?;
        let outline = Outline::new(Syntax::root(&tree, &expanded), &expanded);
        let mut kernels = signature::list(&outline, &expanded, &build.instances)?;

        let translation = host::Translation::new(&expanded, &outline);
        let probe = signature::probe(&outline, &expanded, &kernels);
        let probe = translation.for_probe(&probe, toolchain.native);
        let described = toolchain.compile(&probe, &folder.join("probe.o")).map_err(advise)?;
        // Only now, so that the compiler is the one to report a syntax error.
        if let Some(offset) = outline.unreadable {
            return Err(Error::new(format!(
                "{}: cannot read this kernel's declaration",
                expanded.location(offset)
            ))
            .help("declare it outside any class, as `__global__ void name(parameters)`"));
        }
        let proof = signature::settle(&described, &outline, &expanded, &mut kernels)?;

        let source = folder.join("gpu.hip");
        write(&source, format!("#include \"{}\"\n{proof}", sources.files[0].flat_name))?;
        let headers = sources
            .files
            .iter()
            .map(|file| (file.flat_name.clone(), folder.join(&file.flat_name)))
            .collect();
        let bundle = gpu::compile(build, &source, &kernels)?;

        let object = toolchain.native.then(|| folder.join(format!("{symbol}.o")));
        if let Some(object) = &object {
            translation.compile(toolchain, !build.no_loops, &mut kernels, &symbol, object)?;
        }
        Ok(Self { name, kernels, source, headers, bundle, object, symbol })
    }
}

/// Writes the sources into `folder` and runs the preprocessor on them.
fn expand(toolchain: &Toolchain, sources: &Sources, folder: &Path) -> Result<Expanded> {
    let stubs = folder.join("stubs");
    if stubs.exists() {
        fs::remove_dir_all(&stubs).map_err(|cause| Error::io("remove", &stubs, &cause))?;
    }
    if !toolchain.native {
        // Only declarations are compiled then, and those can do without ROCm's headers.
        let is_rocm = |name: &&String| {
            (name.starts_with("hip") || name.starts_with("roc"))
                && name.contains('/')
                && !name.contains("..")
        };
        for name in sources.foreign.iter().filter(is_rocm) {
            write(&stubs.join(name), "")?;
        }
    }
    for file in &sources.files {
        write(&folder.join(&file.flat_name), &file.text)?;
    }
    let input = folder.join("input.cpp");
    write(
        &input,
        format!(
            "#include <hip_host/runtime.h>\n#include {}\n",
            quoted(&sources.files[0].flat_name)
        ),
    )?;
    let text = toolchain.preprocess(&input, &stubs)?;
    let local: Vec<_> = sources.files.iter().map(|file| file.shown.as_str()).collect();
    Ok(Expanded::new(&text, &local, |line, file| toolchain.system_marker(line, file)))
}
