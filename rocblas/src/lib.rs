//! Safe GEMM and BLAS on AMD GPUs and on the CPU.
//!
// The page is docs/gemm.md in the repository, and at the root of the package.
#![doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]

mod blas;
mod builtin;
mod call;
mod element;
mod engine;
mod host;
mod routine;
mod table;
mod vendor;
mod view;

pub use blas::Blas;
pub use call::{Diagonal, Side, Triangle};
pub use element::{Element, GemmInput, GemmOutput, GemmType, Scalar};
pub use engine::Engine;
pub use half::{bf16, f16};
pub use hip::{Error, ErrorKind, Result};
pub use num_complex::{Complex32, Complex64};
pub use vendor::Coverage;
pub use view::{BatchMut, BatchRef, Layout, MatMut, MatRef, VecMut, VecRef};
