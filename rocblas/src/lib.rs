//! Safe GEMM and BLAS on AMD GPUs and on the CPU.

#![allow(dead_code)]

mod call;
mod element;
mod host;

pub use call::{Diagonal, Side, Triangle};
pub use element::{Element, GemmInput, GemmOutput, GemmType, Scalar};
pub use half::{bf16, f16};
pub use hip::{Error, ErrorKind, Result};
pub use num_complex::{Complex32, Complex64};
