//! Threads that act once work has finished.
//!
//! HIP's own callbacks stall their stream, may not call HIP and always report success, so these
//! threads poll instead. They sleep while there is nothing to watch.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread;

use super::Mark;
use crate::sync::{Backoff, lock};

/// Wakes tasks.
pub(crate) static WAKEUPS: Watcher = Watcher::new("hip-wakeups");
/// Frees resources. It is a thread apart because `hipFree` waits for every stream.
pub(super) static RELEASES: Watcher = Watcher::new("hip-releases");

pub(crate) struct Watcher {
    name: &'static str,
    inbox: Mutex<Inbox>,
    arrived: Condvar,
}

struct Inbox {
    watches: Vec<Watch>,
    started: bool,
}

struct Watch {
    marks: Vec<Mark>,
    then: Box<dyn FnOnce(bool) + Send>,
}

impl Watch {
    fn finish(self, succeeded: bool) {
        // A waker or a destructor that panics must not end the thread that serves all others.
        drop(catch_unwind(AssertUnwindSafe(|| (self.then)(succeeded))));
    }
}

impl Watcher {
    const fn new(name: &'static str) -> Self {
        let inbox = Mutex::new(Inbox { watches: Vec::new(), started: false });
        Self { name, inbox, arrived: Condvar::new() }
    }

    /// Calls `then(true)` once all `marks` have finished, or `then(false)` if one fails.
    pub(crate) fn watch(&'static self, marks: Vec<Mark>, then: impl FnOnce(bool) + Send + 'static) {
        let watch = Watch { marks, then: Box::new(then) };
        let mut inbox = lock(&self.inbox);
        if !inbox.started {
            let builder = thread::Builder::new().name(self.name.into());
            inbox.started = builder.spawn(|| self.run()).is_ok();
        }
        if inbox.started {
            inbox.watches.push(watch);
            self.arrived.notify_one();
        } else {
            // With no thread to be had, blocking is the only way to keep the promise.
            drop(inbox);
            let succeeded = watch.marks.iter().all(|mark| mark.wait().is_ok());
            watch.finish(succeeded);
        }
    }

    fn run(&self) {
        let mut pending = Pending::default();
        let mut backoff = Backoff::new();
        loop {
            let idle = |inbox: &mut Inbox| inbox.watches.is_empty() && pending.0.is_empty();
            let arrivals = {
                let inbox = self.arrived.wait_while(lock(&self.inbox), idle);
                std::mem::take(&mut inbox.unwrap_or_else(PoisonError::into_inner).watches)
            };
            if pending.0.is_empty() {
                backoff = Backoff::new();
            }
            arrivals.into_iter().for_each(|watch| pending.file(watch));
            pending.sweep();
            if !pending.0.is_empty() {
                backoff.pause();
            }
        }
    }
}

/// Watches by their last mark's timeline and number, so a sweep asks each stream about one event.
#[derive(Default)]
struct Pending(BTreeMap<(u64, u64), Vec<Watch>>);

impl Pending {
    fn file(&mut self, watch: Watch) {
        match watch.marks.last() {
            Some(Mark { stamp, .. }) => {
                self.0.entry((stamp.timeline.id(), stamp.seq)).or_default().push(watch);
            }
            None => watch.finish(true),
        }
    }

    fn sweep(&mut self) {
        let mut timeline = 0;
        while let Some((&key, watches)) = self.0.range((timeline, 0)..).next() {
            let state = watches[0].marks.last().map_or(Ok(true), Mark::poll);
            if matches!(state, Ok(false)) {
                timeline = key.0 + 1;
                continue;
            }
            for mut watch in self.0.remove(&key).unwrap_or_default() {
                watch.marks.pop();
                if state.is_ok() { self.file(watch) } else { watch.finish(false) }
            }
        }
    }
}
