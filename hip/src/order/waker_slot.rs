//! The hand-over between a task that registers a waker and the thread that completes it.

use std::mem;
use std::task::Waker;

use crate::sync::{Mutex, lock};

#[derive(Default)]
pub(crate) struct WakerSlot(Mutex<State>);

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Waiting(Waker),
    Complete,
}

impl WakerSlot {
    /// Returns whether the slot is complete; if not, `waker` is woken when it is.
    pub(crate) fn register(&self, waker: &Waker) -> bool {
        // Wakers are arbitrary code, so they are cloned, woken and dropped outside the lock.
        let waiting = State::Waiting(waker.clone());
        let mut state = lock(&self.0);
        let complete = matches!(*state, State::Complete);
        let unwanted = if complete { waiting } else { mem::replace(&mut *state, waiting) };
        drop(state);
        drop(unwanted);
        complete
    }

    pub(crate) fn complete(&self) {
        let previous = mem::replace(&mut *lock(&self.0), State::Complete);
        if let State::Waiting(waker) = previous {
            waker.wake();
        }
    }
}
