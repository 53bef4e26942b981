//! Code objects built ahead of time, with hipcc or clang.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Build;
use crate::error::{Error, Result};
use crate::signature::Kernel;
use crate::toolchain::{run, tracked_variable, write};

/// Builds one bundle for all the architectures, if there are any.
pub(crate) fn compile(build: &Build, source: &Path, kernels: &[Kernel]) -> Result<Option<PathBuf>> {
    if build.archs.is_empty() {
        return Ok(None);
    }
    if let Some(arch) = build.archs.iter().find(|arch| !is_arch(arch)) {
        return Err(Error::new(format!(
            "{arch:?} is not an architecture such as gfx1100 or gfx90a:xnack-"
        )));
    }
    let name = source.file_name().unwrap_or_default().display();
    let mut code = format!("#include <hip/hip_runtime.h>\n#include \"{name}\"\n");
    code.extend(kernels.iter().filter(|kernel| !kernel.template_arguments().is_empty()).map(alias));
    write(&source.with_file_name("ahead.hip"), code)?;

    let mut command = Command::new(tracked_variable("HIPCXX").unwrap_or_else(|| "hipcc".into()));
    // hipcc passes its arguments through a shell, so it gets only plain, relative names.
    command.current_dir(source.parent().unwrap_or(source));
    command.args(["-x", "hip", "--cuda-device-only", "-std=c++17", "-O3"]);
    command.args(build.archs.iter().map(|arch| format!("--offload-arch={arch}")));
    if build.archs.iter().any(|arch| arch.contains("generic")) {
        command.arg("-mcode-object-version=6");
    }
    let flags = shlex::split(&tracked_variable("HIPFLAGS").unwrap_or_default().to_string_lossy());
    command
        .args(&build.gpu_flags)
        .args(flags.ok_or_else(|| Error::new("HIPFLAGS has an unclosed quote"))?);
    let missing = "`Build::arch` needs hipcc on the PATH, or hipcc or clang++ named in HIPCXX";
    run(command.args(["-c", "ahead.hip", "-o", "ahead.co"]), missing)?;
    Ok(Some(source.with_file_name("ahead.co")))
}

fn is_arch(arch: &str) -> bool {
    arch.starts_with("gfx") && arch.chars().all(|c| c.is_ascii_alphanumeric() || ":+-".contains(c))
}

/// Instantiates a template, in the way by which `hip::CodeObject` finds the instance's symbol: a
/// pointer to it, whose name spells the expression in hexadecimal.
fn alias(kernel: &Kernel) -> String {
    let digits: String = kernel.expression.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!(
        "extern \"C\" {{ __device__ auto* __hip_alias_{digits} = &::{}; }}\n",
        kernel.expression
    )
}
