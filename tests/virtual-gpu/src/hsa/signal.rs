//! Signals: the counters through which the host and the engines wait for each other.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicI64, AtomicU64};
use std::sync::mpsc::Sender;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use super::{Agent, Job, Out, SUCCESS, Status, give, now, worker};
use crate::address_space::{self, Kind};
use crate::config::OPTIONS;
use crate::control::Count;
use crate::monitor::Monitor;

/// `hsa_signal_t`. Signals are recycled and never freed, so whoever completes one may go on
/// touching it after a waiter has destroyed it.
pub type Handle = &'static Signal;

static ALL: Mutex<Vec<Handle>> = Mutex::new(Vec::new());
static UNUSED: Mutex<Vec<Handle>> = Mutex::new(Vec::new());
/// Where a kernel says which signal it changed, before it interrupts the host.
static MAILBOX: LazyLock<u64> = LazyLock::new(|| {
    let address = Box::into_raw(Box::new(0u64)) as u64;
    address_space::insert(address..address + 8, Kind::Other);
    address
});
static CALLBACKS: LazyLock<Sender<Job>> = LazyLock::new(|| worker("vgpu-callbacks"));

/// Starts as `amd_signal_t` does, since kernels and HIP read that.
#[repr(C, align(64))]
pub struct Signal {
    kind: i64,
    value: AtomicI64,
    mailbox: u64,
    event_id: u64,
    started: AtomicU64,
    ended: AtomicU64,
    reserved: [u64; 2],
    pub changed: Monitor,
    watchers: Mutex<Vec<(Condition, Job)>>,
}

/// `hsa_signal_condition_t`, and the value to compare with.
#[derive(Clone, Copy)]
pub struct Condition(pub u32, pub i64);

impl Condition {
    pub const ZERO: Condition = Condition(0, 0);

    pub fn holds(self, value: i64) -> bool {
        match self {
            Condition(0, other) => value == other,
            Condition(1, other) => value != other,
            Condition(2, other) => value < other,
            Condition(_, other) => value >= other,
        }
    }
}

impl Signal {
    pub fn create(value: i64) -> Handle {
        let signal = UNUSED.lock().unwrap().pop().unwrap_or_else(Signal::allocate);
        signal.value.store(value, SeqCst);
        Count::Signals.add(1);
        signal
    }

    fn allocate() -> Handle {
        let signal: Handle = Box::leak(Box::new(Signal {
            kind: 1,
            value: AtomicI64::new(0),
            mailbox: *MAILBOX,
            event_id: 1,
            started: AtomicU64::new(0),
            ended: AtomicU64::new(0),
            reserved: [0; 2],
            changed: Monitor::new(),
            watchers: Mutex::default(),
        }));
        let address = std::ptr::from_ref(signal) as u64;
        address_space::insert(address..address + 64, Kind::Other);
        ALL.lock().unwrap().push(signal);
        signal
    }

    pub fn load(&self) -> i64 {
        self.value.load(SeqCst)
    }

    /// Changes the value. A watcher sees every value, however soon the next one comes.
    fn update(&self, change: impl FnOnce(&AtomicI64)) {
        let mut watchers = self.watchers.lock().unwrap();
        change(&self.value);
        let value = self.load();
        let due: Vec<_> = watchers.extract_if(.., |(wanted, _)| wanted.holds(value)).collect();
        drop(watchers);
        self.changed.notify();
        due.into_iter().for_each(|(_, job)| job());
    }

    /// Marks the end of work that began at `started`.
    pub fn complete(&self, started: u64) {
        self.started.store(started, Relaxed);
        self.ended.store(now(), Relaxed);
        hsa_signal_subtract_relaxed(self, 1);
    }

    /// Runs `job`, which must not block, as soon as `condition` holds.
    pub fn when(&self, condition: Condition, job: impl FnOnce() + Send + 'static) {
        let mut watchers = self.watchers.lock().unwrap();
        if condition.holds(self.load()) {
            drop(watchers);
            job();
        } else {
            watchers.push((condition, Box::new(job)));
        }
    }
}

/// A kernel has changed some signal in memory.
pub fn wake_all_signals() {
    let signals = ALL.lock().unwrap().clone();
    signals.iter().for_each(|signal| signal.update(|_| ()));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_create(value: i64, _: u32, _: usize, signal: Out<Handle>) -> Status {
    give(signal, Signal::create(value))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_create(
    value: i64,
    _count: u32,
    _consumers: usize,
    _attributes: u64,
    signal: Out<Handle>,
) -> Status {
    give(signal, Signal::create(value))
}

#[unsafe(no_mangle)]
pub extern "C" fn hsa_signal_destroy(signal: Option<Handle>) -> Status {
    let Some(signal) = signal else { return super::INVALID_ARGUMENT };
    signal.watchers.lock().unwrap().clear();
    UNUSED.lock().unwrap().push(signal);
    Count::Signals.add(-1);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_value_pointer(signal: Handle, value: Out<&AtomicI64>) -> Status {
    give(value, &signal.value)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_load_relaxed(signal: &Signal) -> i64 {
    signal.load()
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_silent_store_relaxed(signal: &Signal, new: i64) {
    signal.value.store(new, Relaxed);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_screlease(signal: &Signal, new: i64) {
    signal.update(|value| value.store(new, std::sync::atomic::Ordering::Release));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_store_relaxed(signal: &Signal, new: i64) {
    hsa_signal_store_screlease(signal, new);
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_add_relaxed(signal: &Signal, change: i64) {
    signal.update(|value| _ = value.fetch_add(change, SeqCst));
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_subtract_relaxed(signal: &Signal, change: i64) {
    hsa_signal_add_relaxed(signal, change.wrapping_neg());
}

#[unsafe(no_mangle)]
extern "C" fn hsa_signal_wait_scacquire(
    signal: &Signal,
    comparison: u32,
    other: i64,
    timeout: u64,
    wait_state: u32,
) -> i64 {
    const ACTIVE: u32 = 1;

    let deadline = (timeout != u64::MAX).then(|| Instant::now() + Duration::from_nanos(timeout));
    let mut value = 0;
    let mut ready = || {
        value = signal.load();
        Condition(comparison, other).holds(value)
    };
    if wait_state == ACTIVE && OPTIONS.spin {
        while !ready() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
            std::hint::spin_loop();
        }
    } else {
        signal.changed.wait(deadline, ready);
    }
    value
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_signal_async_handler(
    signal: Handle,
    comparison: u32,
    other: i64,
    handler: extern "C" fn(i64, usize) -> bool,
    data: usize,
) -> Status {
    let call = move || {
        if handler(signal.load(), data) {
            hsa_amd_signal_async_handler(signal, comparison, other, handler, data);
        }
    };
    signal.when(Condition(comparison, other), move || CALLBACKS.send(Box::new(call)).unwrap());
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_async_copy_time(signal: Handle, time: Out<[u64; 2]>) -> Status {
    give(time, [signal.started.load(Relaxed), signal.ended.load(Relaxed)])
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_profiling_get_dispatch_time(
    _: Agent,
    signal: Handle,
    time: Out<[u64; 2]>,
) -> Status {
    hsa_amd_profiling_get_async_copy_time(signal, time)
}
