//! Turns HIP source files into typed Rust kernels, from a build script.
