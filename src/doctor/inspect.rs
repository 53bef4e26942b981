//! `hip-doctor inspect`: what a code object holds, and where it runs.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use hip::{CodeObject, KernelInfo, ParamKind, Version};
use serde::Serialize;

use super::demangle::demangled;
use super::survey::{Device, Finding};
use super::{Options, Result, print};

#[derive(Serialize)]
struct Inspection {
    targets: Vec<Part>,
    gpus: Vec<Verdict>,
    findings: Vec<Finding>,
}

/// The code for one target.
#[derive(Serialize)]
struct Part {
    target: String,
    version: u32,
    kernels: Vec<Kernel>,
    globals: Vec<Global>,
}

#[derive(Serialize)]
struct Kernel {
    symbol: String,
    name: String,
    params: Vec<Param>,
    max_threads_per_block: u32,
    wavefront_size: u32,
    static_shared_bytes: u32,
    scratch_bytes: u32,
    scalar_registers: u32,
    vector_registers: u32,
    scalar_spills: u32,
    vector_spills: u32,
}

#[derive(Serialize)]
struct Param {
    name: Option<String>,
    size: usize,
    pointer: bool,
}

#[derive(Serialize)]
struct Global {
    symbol: String,
    name: String,
    size: usize,
}

/// Whether one GPU runs the file.
#[derive(Serialize)]
struct Verdict {
    gpu: String,
    /// The target whose code it would run.
    runs: Option<String>,
    reason: Option<String>,
}

/// Describes the code object at `path`.
pub fn inspect(options: &Options, path: &Path) -> Result<ExitCode> {
    let code = read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let (survey, has_failed) = super::survey(options)?;
    let gpus: Vec<_> = survey.gpus().filter_map(|gpu| verdict(&code, gpu)).collect();
    let has_gpu = gpus.iter().any(|gpu| gpu.runs.is_some());
    // The findings matter here only as the reason why there is no GPU to judge.
    let findings = if gpus.is_empty() { survey.findings } else { Vec::new() };
    let inspection =
        Inspection { targets: code.parts().map(|p| part(&p)).collect(), gpus, findings };

    let out = &mut io::stdout().lock();
    match options.json {
        true => print::json(out, &inspection)?,
        false => print_tables(out, &inspection)?,
    }
    Ok(options.exit_status(has_failed, has_gpu))
}

fn read(path: &Path) -> Result<CodeObject> {
    let file = File::open(path)?;
    let limit = CodeObject::MAX_SIZE;
    if file.metadata()?.len() > limit {
        return Err(format!("a code object has at most {limit} bytes").into());
    }
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(CodeObject::parse(&bytes)?)
}

fn verdict(code: &CodeObject, gpu: &Device) -> Option<Verdict> {
    let [major, minor, patch] = gpu.runtime_version?;
    let target = gpu.reported_target.as_ref()?.parse().ok()?;
    let chosen = code.target_for(&target, Version::new(major, minor, patch));
    Some(Verdict {
        gpu: format!("{} ({target})", gpu.label()),
        runs: chosen.as_ref().ok().map(ToString::to_string),
        reason: chosen.err().map(|error| error.to_string().replace("\nhelp:", ";")),
    })
}

fn part(code: &CodeObject) -> Part {
    let globals = code.globals().iter().map(|global| Global {
        symbol: global.name.clone(),
        name: demangled(&global.name),
        size: global.size,
    });
    Part {
        target: code.targets().map(ToString::to_string).collect(),
        version: code.version(),
        kernels: code.kernels().iter().map(kernel).collect(),
        globals: globals.collect(),
    }
}

fn kernel(info: &KernelInfo) -> Kernel {
    let params = info.params.iter().map(|param| Param {
        name: param.name.clone(),
        size: param.size,
        pointer: param.kind == ParamKind::Pointer,
    });
    Kernel {
        symbol: info.name.clone(),
        name: demangled(&info.name),
        params: params.collect(),
        max_threads_per_block: info.max_threads_per_block,
        wavefront_size: info.wavefront_size,
        static_shared_bytes: info.static_shared_bytes,
        scratch_bytes: info.scratch_bytes,
        scalar_registers: info.scalar_registers,
        vector_registers: info.vector_registers,
        scalar_spills: info.scalar_spills,
        vector_spills: info.vector_spills,
    }
}

fn print_tables(out: &mut impl Write, inspection: &Inspection) -> io::Result<()> {
    for Part { target, version, kernels, globals } in &inspection.targets {
        let heading = ["Wave", "Threads", "Shared", "Scratch", "SGPR", "VGPR", "Spills", "Kernel"];
        let rows = [heading.map(str::to_owned)].into_iter().chain(kernels.iter().map(kernel_row));
        print::table(out, &format!("{target}, code object version {version}"), rows)?;
        if !globals.is_empty() {
            let rows = globals.iter().map(|g| [format!("  {} B", g.size), g.name.clone()]);
            print::table(out, "  Variables", rows)?;
        }
        writeln!(out)?;
    }

    let row = |verdict: &Verdict| match &verdict.runs {
        Some(target) => [verdict.gpu.clone(), format!("runs the code for {target}")],
        None => [verdict.gpu.clone(), format!("no: {}", verdict.reason.as_deref().unwrap_or(""))],
    };
    let title = if inspection.gpus.is_empty() { "No GPU is usable here." } else { "GPUs" };
    print::table(out, title, inspection.gpus.iter().map(row))?;
    print::findings(out, &inspection.findings)
}

fn kernel_row(kernel: &Kernel) -> [String; 8] {
    let param = |param: &Param| {
        let kind = if param.pointer { "pointer".to_owned() } else { format!("{} B", param.size) };
        param.name.as_ref().map_or(kind.clone(), |name| format!("{name}: {kind}"))
    };
    // A mangled name carries its parameters' types.
    let signature = if kernel.name == kernel.symbol {
        let params: Vec<_> = kernel.params.iter().map(param).collect();
        format!("{}({})", kernel.name, params.join(", "))
    } else {
        kernel.name.clone()
    };
    [
        kernel.wavefront_size.to_string(),
        kernel.max_threads_per_block.to_string(),
        kernel.static_shared_bytes.to_string(),
        kernel.scratch_bytes.to_string(),
        kernel.scalar_registers.to_string(),
        kernel.vector_registers.to_string(),
        kernel.scalar_spills.saturating_add(kernel.vector_spills).to_string(),
        signature,
    ]
}
