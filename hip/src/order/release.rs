//! Frees what has been dropped, once its work has finished.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::mem::ManuallyDrop;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, PoisonError};

use super::frontier::Stamp;
use super::watcher::RELEASES;
use crate::Device;
use crate::sync::lock;

static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);

thread_local! {
    /// The number of the release that this thread is carrying out.
    static RELEASING: Cell<Option<u64>> = const { Cell::new(None) };
}

/// Drops `value`, which holds `bytes` of the device's memory, once `stamps` have finished.
///
/// It leaks the value if they fail, or if the device is lost.
pub(crate) fn release_after(
    device: Device,
    stamps: &[Stamp],
    bytes: usize,
    value: impl Send + 'static,
) {
    let value = ManuallyDrop::new(value);
    let marks = stamps.iter().filter_map(|stamp| stamp.mark_or_drain().transpose());
    let Ok(marks) = marks.collect() else { return };
    let ticket = Ticket::new(device, bytes);
    RELEASES.watch(marks, move |finished| {
        let ticket = ticket;
        if finished && device.health().is_ok() {
            let _releasing = Releasing(RELEASING.replace(Some(ticket.number)));
            drop(ManuallyDrop::into_inner(value));
            device.backend().free_deferred();
        }
    });
}

/// Puts the thread's previous number back, even if a destructor panics.
struct Releasing(Option<u64>);

impl Drop for Releasing {
    fn drop(&mut self) {
        RELEASING.set(self.0);
    }
}

/// What one device has dropped but not yet freed.
#[derive(Default)]
pub(crate) struct Releases {
    outstanding: Mutex<Outstanding>,
    changed: Condvar,
}

#[derive(Default)]
struct Outstanding {
    /// How many tickets have each number.
    tickets: BTreeMap<u64, usize>,
    bytes: usize,
}

impl Releases {
    /// Blocks until all that has been dropped so far is freed or leaked.
    pub(crate) fn flush(&self) {
        self.wait_while(|_| true);
    }

    /// As `flush`, but only while more than `bytes` of memory await their release.
    pub(crate) fn limit_to(&self, bytes: usize) {
        self.wait_while(|outstanding| outstanding.bytes > bytes);
    }

    fn wait_while(&self, condition: impl Fn(&Outstanding) -> bool) {
        // A destructor that calls back in would wait for itself.
        if RELEASING.get().is_some() {
            return;
        }
        // Later drops are not waited for, since other threads may never stop making them.
        let now = NEXT_NUMBER.load(Relaxed);
        let waited = self.changed.wait_while(lock(&self.outstanding), |outstanding| {
            condition(outstanding) && outstanding.tickets.range(..now).next().is_some()
        });
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }
}

/// Counts one release as outstanding.
struct Ticket {
    device: Device,
    bytes: usize,
    /// Rises with time. What a release drops in turn counts as dropped with it.
    number: u64,
}

impl Ticket {
    fn new(device: Device, bytes: usize) -> Self {
        let number = RELEASING.get().unwrap_or_else(|| NEXT_NUMBER.fetch_add(1, Relaxed));
        let mut outstanding = lock(&device.releases().outstanding);
        *outstanding.tickets.entry(number).or_default() += 1;
        outstanding.bytes += bytes;
        Self { device, bytes, number }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let releases = self.device.releases();
        let mut outstanding = lock(&releases.outstanding);
        if let Some(count @ 2..) = outstanding.tickets.remove(&self.number) {
            outstanding.tickets.insert(self.number, count - 1);
        }
        outstanding.bytes -= self.bytes;
        releases.changed.notify_all();
    }
}
