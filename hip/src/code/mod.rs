//! Reads and checks compiled GPU code. Nothing here needs a GPU or ROCm.
//!
//! The formats are those of LLVM's "User Guide for AMDGPU Backend" and "Clang Offload Bundler".

mod bundle;
mod bytes;
mod header;
mod image;
mod info;
mod layout;
mod metadata;
mod names;
mod object;
mod target;

use std::fmt::Display;

pub(crate) use self::image::Image;
pub use self::info::{GlobalInfo, KernelInfo, ParamInfo, ParamKind};
pub(crate) use self::names::{Aliases, alias};
pub use self::object::CodeObject;
pub use self::target::Target;
use crate::{Error, ErrorKind, Result};

#[cold]
fn damaged(why: impl Display) -> Error {
    Error::new(ErrorKind::InvalidCode, format!("the code object is damaged: {why}"))
}

fn check_size(size: u64) -> Result<()> {
    if size <= CodeObject::MAX_SIZE {
        return Ok(());
    }
    let limit = CodeObject::MAX_SIZE;
    let message = format!("the code object takes {size} bytes, and the limit is {limit}");
    Err(Error::new(ErrorKind::InvalidCode, message))
}

/// Errors quote names, and escaping makes them several times longer.
fn check_name_size(size: usize) -> Result<()> {
    const MAX_NAME_BYTES: usize = 1 << 20;
    match size {
        ..=MAX_NAME_BYTES => Ok(()),
        _ => Err(damaged(format!("a name takes {size} bytes, and the limit is {MAX_NAME_BYTES}"))),
    }
}
