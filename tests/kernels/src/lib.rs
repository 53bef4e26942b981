//! The kernels that the tests and the benchmark run.

hip::include_kernels!(
    /// Common algorithms, and awkward control flow.
    pub algorithms
);
hip::include_kernels!(
    /// The same, with every barrier on the host a switch of fibers.
    pub algorithms_on_fibers
);
hip::include_kernels!(
    /// The forms that source takes, and the device library.
    pub language
);
hip::include_kernels!(
    /// Kernels that print or fail.
    pub faults
);
hip::include_kernels!(
    /// A kernel with no host build.
    pub gpu_only
);
hip::include_kernels!(
    /// Random kernels `k0`, `k1` and so on. Setting `KERNEL_SEED` builds others.
    pub random
);
hip::include_kernels!(
    /// The same, on fibers.
    pub random_on_fibers
);
