//! How hip-sys finds and loads ROCm, seen from an application.

mod loading;
mod machine;
mod real;
#[cfg(windows)]
mod windows;
