//! The `hip-doctor` command.

fn main() {}
