//! Which file each name goes into.

/// A file's name, its title, and the words that put a name there. The first match wins.
type Topic = (&'static str, &'static str, &'static [&'static str]);

const HIP: &[Topic] = &[
    ("hiprtc", "Run-time compilation", &["hiprtc"]),
    ("interop", "Memory and semaphores shared with other APIs", &["external", "graphics", "hipgl"]),
    ("graph", "Graphs and stream capture", &["graph", "capture", "node", "userobject"]),
    (
        "texture",
        "Arrays, textures and surfaces",
        &[
            "tex", "surface", "mipmap", "array", "channel", "resource", "resview", "hip_trs",
            "sampler",
        ],
    ),
    (
        "pool",
        "Memory pools and virtual memory",
        &["pool", "memaccess", "memaddress", "memalloc", "memhandle", "memmap", "memunmap"],
    ),
    (
        "module",
        "Modules, linking and launches",
        &["module", "launch", "func", "kernel", "occupancy", "jit", "link", "library", "dim3"],
    ),
    ("copy", "Copies and fills", &["memcpy", "memset"]),
    ("stream", "Streams and events", &["stream", "event"]),
    ("error", "Status codes", &["error"]),
    ("device", "Devices and contexts", &["device", "ctx", "limit"]),
    ("memory", "Allocation", &["mem", "malloc", "free", "host", "pointer", "ptr"]),
];
const HIP_REST: Topic = ("runtime", "Start-up, versions and shared types", &[]);

const ROCBLAS: &[Topic] = &[
    ("extensions", "Mixed-precision and other extensions", &["_ex", "geam", "dgmm", "gemmt"]),
    (
        "level3",
        "Matrix-matrix operations",
        &["gemm", "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm", "trtri"],
    ),
    ("level2", "Matrix-vector operations", &["mv", "sv", "ger", "syr", "her", "spr", "hpr"]),
    (
        "level1",
        "Vector operations",
        &["amax", "amin", "asum", "axpy", "copy", "dot", "nrm2", "rot", "scal", "swap"],
    ),
];
const ROCBLAS_REST: Topic = ("auxiliary", "Handles, modes, workspace and transfers", &[]);
const ROCBLAS_TYPES: Topic = ("types", "Types and constants", &[]);

/// A generated file.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct File {
    pub package: &'static str,
    pub module: &'static str,
    pub title: &'static str,
}

pub fn file_of(name: &str, is_function: bool) -> File {
    let name = name.to_lowercase();
    let find = |topics: &[Topic]| {
        topics.iter().copied().find(|(.., words)| words.iter().any(|word| name.contains(word)))
    };
    let (package, (module, title, _)) = match name.trim_start_matches('_').starts_with("rocblas") {
        true if is_function => ("rocblas-sys", find(ROCBLAS).unwrap_or(ROCBLAS_REST)),
        true => ("rocblas-sys", ROCBLAS_TYPES),
        false => ("hip-sys", find(HIP).unwrap_or(HIP_REST)),
    };
    File { package, module, title }
}
