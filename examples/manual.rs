//! Runs the Rust code in the README and in every page of docs/ as doctests.

#[cfg(doctest)]
include!(concat!(env!("OUT_DIR"), "/pages.rs"));
