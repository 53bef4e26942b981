//! Sleeping until some state changes.

use std::sync::{Condvar, Mutex};
use std::time::Instant;

/// A condition variable whose `notify` makes no system call while nobody sleeps on it.
pub struct Monitor {
    has_sleepers: Mutex<bool>,
    changed: Condvar,
}

impl Monitor {
    pub const fn new() -> Monitor {
        Monitor { has_sleepers: Mutex::new(false), changed: Condvar::new() }
    }

    /// Makes sleepers look again. Call it after the change.
    pub fn notify(&self) {
        if std::mem::take(&mut *self.has_sleepers.lock().unwrap()) {
            self.changed.notify_all();
        }
    }

    /// Sleeps until `ready` holds or the deadline passes.
    pub fn wait(&self, deadline: Option<Instant>, mut ready: impl FnMut() -> bool) {
        if ready() {
            return;
        }
        let mut has_sleepers = self.has_sleepers.lock().unwrap();
        while !ready() {
            *has_sleepers = true;
            let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
            has_sleepers = match left {
                None => self.changed.wait(has_sleepers).unwrap(),
                Some(left) if left.is_zero() => return,
                Some(left) => self.changed.wait_timeout(has_sleepers, left).unwrap().0,
            };
        }
    }
}
