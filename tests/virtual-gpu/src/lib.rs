//! A stand-in for AMD's HSA runtime, `libhsa-runtime64.so.1`, that interprets gfx900 code.
//!
//! AMD's unmodified HIP, hiprtc and rocBLAS run on top of it. `hsa` is the C interface that they
//! call, `gfx900` runs their kernels, and `control` is what tests reach for. `docs/testing.md`
//! describes the settings and the limits.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

mod address_space;
mod config;
mod control;
mod fault;
mod gfx900;
mod hsa;
mod monitor;
