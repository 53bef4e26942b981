//! Finds out what this machine has, and why a GPU cannot be used.

mod remedies;

pub(crate) use self::remedies::remedy_for;
