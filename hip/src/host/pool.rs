//! A pool of threads that help callers with parallel loops.
//!
//! A caller posts its loop and starts on it at once; workers join if they arrive in time. A loop
//! is complete when its indices are, whoever ran them, so absent or busy workers cost only speed.

use std::any::Any;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{hint, mem, thread};

/// How long a waiting thread keeps its core to itself.
const SPIN: Duration = Duration::from_micros(20);
/// How long it stays awake, offering the core to others: a few times the cost of waking it.
const STAY_AWAKE: Duration = Duration::from_micros(200);
/// A thread claims this fraction of its fair share of what is left, which evens out the ends.
const CLAIMS_PER_SHARE: usize = 4;
/// Kernels keep their arrays on the stack, so workers get as much as a main thread.
const STACK_BYTES: usize = 8 << 20;

type Body<'a> = dyn Fn(Range<usize>) + Sync + 'a;
type Panic = Box<dyn Any + Send>;

/// The workers and the loops posted for them. Workers live as long as the process.
pub(super) struct Pool {
    threads: usize,
    board: Mutex<Board>,
    /// The number of posted loops with unclaimed indices, for workers to poll without the lock.
    open: AtomicUsize,
    posted: Condvar,
}

#[derive(Default)]
struct Board {
    loops: Vec<Arc<Loop>>,
    sleepers: usize,
}

struct Loop {
    /// Borrowed from the caller of [`Pool::run`], so valid only while `unfinished` is not zero.
    body: *const Body<'static>,
    count: usize,
    next: AtomicUsize,
    unfinished: AtomicUsize,
    outcome: Mutex<Outcome>,
    finished: Condvar,
}

// SAFETY: `body` stands for a shared reference to a `Sync` value; the other fields are `Send`.
unsafe impl Send for Loop {}
// SAFETY: as for `Send`; the other fields are `Sync`.
unsafe impl Sync for Loop {}

#[derive(Default)]
struct Outcome {
    /// All are kept: dropping one could panic again, while other threads still borrow the body.
    panics: Vec<Panic>,
    caller_sleeps: bool,
}

impl Pool {
    /// Starts `workers` threads, or as many as the system allows.
    pub(super) fn start(workers: usize) -> Arc<Self> {
        let pool = Arc::new(Self {
            threads: workers + 1,
            board: Mutex::default(),
            open: AtomicUsize::new(0),
            posted: Condvar::new(),
        });
        for index in 0..workers {
            let pool = Arc::clone(&pool);
            let worker = thread::Builder::new().name(format!("hip-host-{index}"));
            if worker.stack_size(STACK_BYTES).spawn(move || pool.serve()).is_err() {
                break;
            }
        }
        pool
    }

    /// Calls `body` on ranges that cover `0..count`, which must not be empty.
    pub(super) fn run(&self, count: usize, body: &Body<'_>) {
        let work = Arc::new(Loop {
            // SAFETY: only the lifetime changes. Nothing below returns or unwinds before
            // `unfinished` is zero, and no thread uses the pointer after that.
            body: unsafe { mem::transmute::<*const Body<'_>, *const Body<'static>>(body) },
            count,
            next: AtomicUsize::new(0),
            unfinished: AtomicUsize::new(count),
            outcome: Mutex::default(),
            finished: Condvar::new(),
        });
        self.post(&work);
        self.take_part(&work);
        lock(&self.board).loops.retain(|other| !Arc::ptr_eq(other, &work));
        if let Some(first) = work.wait() {
            panic::resume_unwind(first);
        }
    }

    fn post(&self, work: &Arc<Loop>) {
        let mut board = lock(&self.board);
        board.loops.push(Arc::clone(work));
        self.open.fetch_add(1, Relaxed);
        let sleepers = board.sleepers;
        drop(board);

        if sleepers >= work.count {
            (1..work.count).for_each(|_| self.posted.notify_one());
        } else if sleepers > 0 {
            self.posted.notify_all();
        }
    }

    fn serve(&self) {
        loop {
            let work = poll(|| self.try_find()).or_else(|| self.sleep());
            if let Some(work) = work {
                self.take_part(&work);
            }
        }
    }

    fn try_find(&self) -> Option<Arc<Loop>> {
        if self.open.load(Relaxed) == 0 {
            return None;
        }
        self.board.try_lock().ok()?.find()
    }

    /// Sleeps until a loop is posted. Even if that one is over by then, another tends to follow,
    /// so the worker goes back to polling.
    fn sleep(&self) -> Option<Arc<Loop>> {
        let mut board = lock(&self.board);
        board.find().or_else(|| {
            board.sleepers += 1;
            let mut board = self.posted.wait(board).unwrap_or_else(PoisonError::into_inner);
            board.sleepers -= 1;
            board.find()
        })
    }

    /// Runs indices of `work` until none is left to claim. Never unwinds.
    fn take_part(&self, work: &Loop) {
        let mut claimed = 0;
        let mut failed = false;
        while let Some(indices) = self.claim(work, failed) {
            claimed += indices.len();
            if failed {
                break;
            }
            // SAFETY: these indices count as unfinished, so the caller is still in `run`.
            let body = unsafe { &*work.body };
            if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| body(indices))) {
                lock(&work.outcome).panics.push(panic);
                failed = true;
            }
        }
        let was_last = claimed > 0 && work.unfinished.fetch_sub(claimed, AcqRel) == claimed;
        if was_last && lock(&work.outcome).caller_sleeps {
            work.finished.notify_one();
        }
    }

    fn claim(&self, work: &Loop, everything: bool) -> Option<Range<usize>> {
        let parts = if everything { 1 } else { self.threads * CLAIMS_PER_SHARE };
        let end = |start: usize| start + (work.count - start).div_ceil(parts);
        let advance = |start| (start < work.count).then(|| end(start));
        let start = work.next.fetch_update(Relaxed, Relaxed, advance).ok()?;
        if end(start) == work.count {
            self.open.fetch_sub(1, Relaxed);
        }
        Some(start..end(start))
    }
}

impl Board {
    fn find(&self) -> Option<Arc<Loop>> {
        self.loops.iter().find(|work| work.next.load(Relaxed) < work.count).cloned()
    }
}

impl Loop {
    /// Waits for the indices that workers are running, and returns the first panic.
    fn wait(&self) -> Option<Panic> {
        let is_over = || self.unfinished.load(Acquire) == 0;
        poll(|| is_over().then_some(()));
        let mut outcome = lock(&self.outcome);
        while !is_over() {
            outcome.caller_sleeps = true;
            outcome = self.finished.wait(outcome).unwrap_or_else(PoisonError::into_inner);
        }
        mem::take(&mut outcome.panics).into_iter().next()
    }
}

/// Repeats `attempt` until it succeeds or it is time to sleep.
fn poll<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let mut start = None;
    loop {
        for _ in 0..16 {
            if let Some(found) = attempt() {
                return Some(found);
            }
            hint::spin_loop();
        }
        match start.get_or_insert_with(Instant::now).elapsed() {
            waited if waited > STAY_AWAKE => return None,
            waited if waited > SPIN => thread::yield_now(),
            _ => {}
        }
    }
}

/// No task runs under a lock, so a poisoned one still guards consistent data.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::AtomicBool;

    use super::*;

    fn assert_covers(pool: &Pool, count: usize) {
        let runs: Vec<_> = (0..count).map(|_| AtomicUsize::new(0)).collect();
        pool.run(count, &|indices| {
            for index in indices {
                runs[index].fetch_add(1, Relaxed);
            }
        });
        assert!(runs.into_iter().all(|runs| runs.into_inner() == 1));
    }

    #[test]
    fn each_index_runs_once_with_any_number_of_workers() {
        for workers in [0, 1, 5] {
            let pool = Pool::start(workers);
            [1, 2, 3, 64, 10_007].into_iter().for_each(|count| assert_covers(&pool, count));
        }
    }

    #[test]
    fn loops_nest_and_come_from_many_threads() {
        let pool = Pool::start(3);
        let nested = || pool.run(8, &|indices| indices.for_each(|_| assert_covers(&pool, 20)));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| (0..50).for_each(|_| nested()));
            }
        });
        assert_eq!(pool.open.load(Relaxed), 0);
        assert!(lock(&pool.board).loops.is_empty());
    }

    #[test]
    fn sleeping_workers_wake() {
        let pool = Pool::start(3);
        for count in [2, 4] {
            while lock(&pool.board).sleepers < 3 {
                thread::sleep(STAY_AWAKE);
            }
            let together = Barrier::new(count);
            pool.run(count, &|_| _ = together.wait());
        }
    }

    #[test]
    fn a_caller_does_not_wait_for_busy_workers() {
        let pool = Pool::start(1);
        let gate = Barrier::new(3);
        thread::scope(|scope| {
            scope.spawn(|| pool.run(2, &|_| (0..2).for_each(|_| _ = gate.wait())));
            gate.wait();
            assert_covers(&pool, 100);
            gate.wait();
        });
    }

    #[test]
    fn a_panic_reaches_the_caller_after_the_other_tasks_end() {
        let pool = Pool::start(1);
        let caller = thread::current().id();
        for on_caller in [true, false] {
            let together = Barrier::new(2);
            let other_ended = AtomicBool::new(false);
            let body = |_| {
                together.wait();
                if (thread::current().id() == caller) == on_caller {
                    panic::resume_unwind(Box::new(7_u8));
                }
                thread::sleep(Duration::from_millis(20));
                other_ended.store(true, Relaxed);
            };
            let panic = panic::catch_unwind(AssertUnwindSafe(|| pool.run(2, &body))).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&7_u8));
            assert!(other_ended.into_inner());
            assert_covers(&pool, 100);
        }
    }
}
