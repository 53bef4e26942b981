//! Run-time compilation. It needs hiprtc, but no GPU.

mod cache;
mod compiling;

use hip::{CodeObject, Error, ErrorKind, Program, Result};

/// Whether there is a compiler. Without one, a test says that it did not run.
fn has_compiler() -> bool {
    let Err(why) = hip_sys::Library::Hiprtc.load() else { return true };
    assert!(test_support::rocm().is_none(), "{why}");
    test_support::not_run("needs hiprtc");
    false
}

fn compile(program: &Program) -> Result<CodeObject> {
    program.compile_for(&"gfx900:xnack-".parse()?)
}

#[track_caller]
fn assert_is(error: &Error, kind: ErrorKind, words: &[&str]) {
    let text = error.to_string();
    assert!(error.kind() == kind && words.iter().all(|word| text.contains(word)), "{error:?}");
}
