//! Safe GEMM and BLAS on AMD GPUs and on the CPU.
