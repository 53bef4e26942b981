//! A host stream: jobs that run in order, on a worker or on the thread that waits for them.
//!
//! A round trip to a sleeping thread costs more than many jobs do. So a waiter runs the jobs
//! itself if the worker has not begun, and a worker that was busy lately naps instead of parking,
//! which spares submitters the system call that would wake it.

use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, SeqCst};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{mem, thread};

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
    /// The least value of `finished` that a sleeping waiter wants, or 0. Set under the lock.
    wanted: AtomicU64,
    progress: Condvar,
    work: Condvar,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    /// Empty, and takes the place of `jobs` when those are run.
    spare: VecDeque<Job>,
    /// Where jobs go instead while a graph is captured.
    captured: Option<Vec<Job>>,
    submitted: u64,
    running: bool,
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
                state = self.sleep(state, count);
            } else {
                state = self.run_until(state, count);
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

    /// Sleeps until `count` jobs have finished, or less long.
    fn sleep<'a>(&self, state: MutexGuard<'a, State>, count: u64) -> MutexGuard<'a, State> {
        if !(1..count).contains(&self.wanted.load(SeqCst)) {
            self.wanted.store(count, SeqCst);
        }
        // The runner counts a job and then reads `wanted`, so one of us sees the other's write.
        if self.finished.load(SeqCst) >= count {
            return state;
        }
        self.progress.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_sleepers(&self, _locked: &State) {
        if self.wanted.load(SeqCst) != 0 {
            self.wanted.store(0, SeqCst);
            self.progress.notify_all();
        }
    }

    /// Runs the jobs up to number `count`. Taking them at once leaves the lock to submitters.
    fn run_until<'a>(
        &'a self,
        mut state: MutexGuard<'a, State>,
        count: u64,
    ) -> MutexGuard<'a, State> {
        let mut batch = mem::take(&mut state.spare);
        match (state.submitted - count) as usize {
            0 => mem::swap(&mut batch, &mut state.jobs),
            later => {
                let taken = state.jobs.len() - later;
                batch.extend(state.jobs.drain(..taken));
            }
        }
        state.running = true;
        drop(state);
        for job in batch.drain(..) {
            run(job);
            let finished = self.finished.fetch_add(1, SeqCst) + 1;
            if (1..=finished).contains(&self.wanted.load(SeqCst)) {
                self.wake_sleepers(&lock(&self.state));
            }
        }
        let mut state = lock(&self.state);
        (state.running, state.spare) = (false, batch);
        self.wake_sleepers(&state);
        state
    }

    fn work(&self) {
        let (mut naps, mut seen) = (0, 0);
        let mut state = lock(&self.state);
        while !state.closed {
            if !state.running && !state.jobs.is_empty() {
                let all = state.submitted;
                state = self.run_until(state, all);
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
