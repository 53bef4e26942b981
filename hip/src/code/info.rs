//! What a code object says about its kernels and variables.

/// A kernel, as its compiler described it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelInfo {
    /// The symbol's name, which is mangled unless the kernel is `extern "C"`.
    pub name: String,
    /// The parameters, without those that the runtime fills in.
    pub params: Vec<ParamInfo>,
    /// The largest block that it was compiled for, as `__launch_bounds__` sets.
    pub max_threads_per_block: u32,
    /// The size of its `__shared__` variables, in bytes a block.
    pub static_shared_bytes: u32,
    /// The size of its stack and spilled registers, in bytes a thread.
    pub scratch_bytes: u32,
    /// The number of threads in a wavefront: 32 or 64.
    pub wavefront_size: u32,
    /// The scalar registers that a wavefront needs.
    pub scalar_registers: u32,
    /// The vector registers that a thread needs.
    pub vector_registers: u32,
    /// How many scalar registers the compiler had to spill.
    pub scalar_spills: u32,
    /// How many vector registers the compiler had to spill. Any at all cost much time.
    pub vector_spills: u32,
    /// Whether it may call the host, as `printf`, `assert` and `malloc` do.
    pub calls_host: bool,
}

/// A kernel's parameter. Code objects do not record types.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParamInfo {
    /// The name, which compilers record only under `-fhip-kernel-arg-name`.
    pub name: Option<String>,
    /// The size in bytes.
    pub size: usize,
    /// How it is passed.
    pub kind: ParamKind,
}

/// How a kernel's parameter is passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ParamKind {
    /// A pointer to device memory.
    Pointer,
    /// A scalar, vector or struct, by value.
    Value,
}

/// A `__device__`, `__constant__` or `__managed__` variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GlobalInfo {
    /// The symbol's name, which is mangled if the variable is in a namespace.
    pub name: String,
    /// The size in bytes.
    pub size: usize,
    /// Whether the host may set it. Only a `const` variable on the host device refuses.
    pub writable: bool,
}
