//! Targets and code objects. None of this needs ROCm.

mod bundles;
mod damage;
mod fuzz;
mod reading;
mod targets;

use hip::{CodeObject, Error, Target};

/// Version 4, for gfx900, with the names of arguments.
const ELF: &[u8] = include_bytes!("fixtures/gfx900.co");
/// Version 5, for gfx900, gfx90a with and without xnack, and gfx1030.
const BUNDLE: &[u8] = include_bytes!("fixtures/bundle.co");
/// Version 6, for gfx1100 and two generic targets, under a version 2 header with zstd.
const COMPRESSED: &[u8] = include_bytes!("fixtures/compressed.co");

fn target(name: &str) -> Target {
    name.parse().unwrap()
}

#[track_caller]
fn refusal(bytes: &[u8]) -> Error {
    CodeObject::parse(bytes).expect_err("the file should be refused")
}

#[track_caller]
fn assert_mentions(error: &Error, words: &[&str]) {
    let text = error.to_string();
    assert!(words.iter().all(|word| text.contains(word)), "{words:?} are not all in: {text}");
}

/// A copy of `bytes` with `new` written at `offset`.
fn patched(bytes: &[u8], offset: usize, new: &[u8]) -> Vec<u8> {
    let mut copy = bytes.to_vec();
    copy[offset..offset + new.len()].copy_from_slice(new);
    copy
}
