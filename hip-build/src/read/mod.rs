//! Finds the kernels, structs and variables of a file.
//!
//! The compiler's preprocessor goes first, so macros and conditions mean what they should. Only
//! names are taken from the syntax tree: types come from the compiler, in [`crate::signature`].

mod expanded;
mod outline;
mod syntax;

pub(crate) use expanded::{Expanded, Mark, MarkKind};
pub(crate) use outline::{Function, Member, Outline, Record};
pub(crate) use syntax::{STACK_BYTES, Syntax, parse};
