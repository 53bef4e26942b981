//! A host stream: jobs that run in order, on a worker or on the thread that waits for them.
//!
//! A round trip to a sleeping thread costs more than many jobs do. So a waiter runs the jobs
//! itself if the worker has not begun, and a worker that was busy lately naps instead of parking,
//! which spares submitters the system call that would wake it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use crate::backend::Job;
use crate::sync::lock;
use crate::{Error, ErrorKind, Result};

const NAP: Duration = Duration::from_micros(200);
const NAPS_BEFORE_PARKING: u32 = 8;
/// Past this many queued jobs a submitter waits, as it does when a GPU's queue is full.
const MAX_QUEUED: u64 = 1 << 16;
/// How many lanes one thread may be running at once, each waiting for the next.
const MAX_NESTING: u32 = 8;
/// As much as a main thread has, since jobs run on either.
const WORKER_STACK: usize = 8 << 20;

/// The first job that failed. As on a GPU, nothing runs after it.
static FAULT: OnceLock<Error> = OnceLock::new();

pub(super) fn health() -> Result<()> {
    FAULT.get().map_or(Ok(()), |fault| Err(fault.clone()))
}

#[derive(Default)]
pub(super) struct Lane {
    state: Mutex<State>,
    finished: AtomicU64,
    progress: Condvar,
    work: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    /// Where jobs go instead while a graph is captured.
    captured: Option<Vec<Job>>,
    submitted: u64,
    running: bool,
    waiters: usize,
    worker_parked: bool,
    closed: bool,
}

impl Lane {
    pub(super) fn start() -> Result<Arc<Self>> {
        let lane = Arc::new(Self::default());
        let builder = thread::Builder::new().name("hip-stream".into()).stack_size(WORKER_STACK);
        let worker = lane.clone();
        builder.spawn(move || worker.work()).map_err(|error| {
            Error::new(ErrorKind::Runtime, format!("cannot start a stream's thread: {error}"))
        })?;
        Ok(lane)
    }

    pub(super) fn push(&self, job: Job) {
        let mut state = lock(&self.state);
        if let Some(captured) = &mut state.captured {
            return captured.push(job);
        }
        state.jobs.push_back(job);
        state.submitted += 1;
        let submitted = state.submitted;
        self.unlock(state);
        if submitted.saturating_sub(self.finished.load(Acquire)) > MAX_QUEUED {
            self.wait(submitted - MAX_QUEUED / 2);
        }
    }

    /// Diverts jobs into a list while `record` runs.
    pub(super) fn capture(&self, record: &mut dyn FnMut() -> Result<()>) -> Result<Vec<Job>> {
        lock(&self.state).captured = Some(Vec::new());
        let recorded = record();
        let jobs = lock(&self.state).captured.take();
        recorded.map(|()| jobs.unwrap_or_default())
    }

    pub(super) fn submitted(&self) -> u64 {
        lock(&self.state).submitted
    }

    pub(super) fn has_finished(&self, count: u64) -> bool {
        self.finished.load(Acquire) >= count
    }

    /// Returns once the first `count` jobs have finished.
    pub(super) fn wait(&self, count: u64) {
        thread_local!(static NESTING: Cell<u32> = const { Cell::new(0) });
        if self.has_finished(count) {
            return;
        }
        let nesting = NESTING.replace(NESTING.get() + 1);
        let mut state = lock(&self.state);
        while !self.has_finished(count) {
            if state.running || nesting >= MAX_NESTING {
                state.waiters += 1;
                state = self.progress.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.waiters -= 1;
            } else {
                state = self.run_next(state);
            }
        }
        self.unlock(state);
        NESTING.set(nesting);
    }

    pub(super) fn close(&self) {
        lock(&self.state).closed = true;
        self.work.notify_one();
    }

    /// Unlocks, and wakes the worker if there is a job that nobody else will run.
    fn unlock(&self, mut state: MutexGuard<'_, State>) {
        if state.worker_parked && !state.running && !state.jobs.is_empty() {
            state.worker_parked = false;
            drop(state);
            self.work.notify_one();
        }
    }

    fn run_next<'a>(&'a self, mut state: MutexGuard<'a, State>) -> MutexGuard<'a, State> {
        let Some(job) = state.jobs.pop_front() else { return state };
        state.running = true;
        drop(state);
        run(job);
        let mut state = lock(&self.state);
        state.running = false;
        self.finished.fetch_add(1, Release);
        if state.waiters > 0 {
            self.progress.notify_all();
        }
        state
    }

    fn work(&self) {
        let (mut naps, mut seen) = (0, 0);
        let mut state = lock(&self.state);
        while !state.closed {
            if !state.running && !state.jobs.is_empty() {
                state = self.run_next(state);
            } else if state.submitted != seen {
                (naps, seen) = (NAPS_BEFORE_PARKING, state.submitted);
            } else if naps > 0 {
                naps -= 1;
                drop(state);
                thread::sleep(NAP);
                state = lock(&self.state);
            } else {
                state.worker_parked = true;
                state = self.work.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

fn run(job: Job) {
    let outcome = catch_unwind(AssertUnwindSafe(move || health().and_then(|()| job())));
    let panicked = |_| Err(Error::new(ErrorKind::DeviceLost, "a job on the host device panicked"));
    if let Err(error) = outcome.unwrap_or_else(panicked) {
        FAULT.get_or_init(|| error);
    }
}
