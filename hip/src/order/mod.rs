//! Orders work across streams and threads, and keeps what it uses alive.
//!
//! `SAFETY` comments throughout the crate cite these invariants:
//!
//! 1. **Conflicts are ordered.** Every operation goes through [`Timeline::submit`], which starts
//!    it after the last write of all that it reads, and after every use of all that it writes.
//! 2. **Nothing is released early.** A [`Resource`] is freed only once every operation that named
//!    it is known to have finished. When that cannot be known, it is leaked.
//! 3. **The host waits before it looks.** A borrowed slice is finished with when its copy returns,
//!    and memory lent as a slice has no conflicting work pending and is in no graph.
//!
//! Locks nest in this order: a timeline's submitter, then either the ledger's pages or any one timeline's
//! marks. Nothing is called while the ledger is locked.

mod frontier;
pub(crate) mod ledger;
mod mark;
mod release;
mod resource;
#[cfg(test)]
mod tests;
mod timeline;
mod waker_slot;
mod watcher;

pub(crate) use ledger::Slot;
pub(crate) use mark::{Mark, StreamHandle};
pub(crate) use release::{Releases, release_after};
pub use resource::Access;
pub(crate) use resource::{Owner, Resource};
pub(crate) use timeline::Timeline;
pub(crate) use waker_slot::WakerSlot;
pub(crate) use watcher::WAKEUPS;
