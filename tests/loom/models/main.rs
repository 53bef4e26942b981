//! hip's own ledger, timeline and waker slot, compiled against loom's primitives.

mod backend;
mod sync;

#[allow(dead_code, reason = "the models exercise submission, not release")]
#[path = "../../../hip/src/order"]
mod order {
    pub(crate) mod frontier;
    pub(crate) mod ledger;
    pub(crate) mod mark;
    pub(crate) mod timeline;
    pub(crate) mod waker_slot;
}

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Wake, Waker};

use backend::{Device, Recorder};
use loom::thread;
use order::ledger::Slot;
use order::mark::StreamHandle;
use order::timeline::Timeline;
use order::waker_slot::WakerSlot;

type Result<T> = std::result::Result<T, std::convert::Infallible>;

/// A name, a stream, and resources with whether each is written.
type Operation = (char, usize, &'static [(usize, bool)]);

/// Submits each list from its own thread. Of every two operations that conflict, one must follow
/// the other, and never both.
fn check(threads: [&'static [Operation]; 2]) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(4);
    model.check(move || {
        let device = Device(Box::leak(Box::<Recorder>::default()));
        let streams = [(); 2].map(|()| {
            let Ok(raw) = device.backend().create_event(false);
            Timeline::new(StreamHandle::from_raw(device, raw, true))
        });
        let slots = [0, 1].map(Slot::open);
        let submit = move |&(name, stream, uses): &Operation| {
            let mut before = BTreeSet::new();
            let uses = uses.iter().map(|&(slot, writes)| (slots[slot], writes));
            let Ok(_) = streams[stream].submit(uses, |stream| {
                before = stream.backend().enqueue(stream.raw(), name);
                Ok(())
            });
            (name, before)
        };
        let running = threads.map(|operations| {
            let submit = submit.clone();
            thread::spawn(move || operations.iter().map(submit).collect::<Vec<_>>())
        });
        let before: BTreeMap<_, _> =
            running.into_iter().flat_map(|thread| thread.join().unwrap()).collect();

        for (a, _, a_uses) in threads[0] {
            for (b, _, b_uses) in threads[1] {
                let clash = |x: &(usize, bool)| b_uses.iter().any(|y| x.0 == y.0 && (x.1 || y.1));
                if a_uses.iter().any(clash) {
                    assert_ne!(
                        before[a].contains(b),
                        before[b].contains(a),
                        "{a}, {b}: {before:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn split_halves_on_two_threads() {
    const WRITE: &[(usize, bool)] = &[(0, true)];
    check([&[('a', 0, WRITE), ('b', 0, WRITE)], &[('c', 1, WRITE), ('d', 1, WRITE)]]);
}

#[test]
fn a_replay_against_ordinary_use() {
    check([
        &[('g', 0, &[(0, false), (1, true)])],
        &[('a', 1, &[(1, false), (0, true)]), ('b', 1, &[(1, false)])],
    ]);
}

#[test]
fn two_threads_on_both_streams() {
    const WRITE: &[(usize, bool)] = &[(0, true)];
    check([&[('a', 0, WRITE), ('b', 1, &[(0, false)])], &[('c', 1, WRITE), ('d', 0, WRITE)]]);
}

#[test]
fn completion_against_waker_registration() {
    #[derive(Default)]
    struct Flag(AtomicBool);
    impl Wake for Flag {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::SeqCst);
        }
    }

    loom::model(|| {
        let slot = Arc::new(WakerSlot::default());
        let watcher = thread::spawn({
            let slot = slot.clone();
            move || slot.complete()
        });
        // The task moves to another waker; only the last one counts.
        let last = Arc::<Flag>::default();
        let complete = slot.register(Waker::noop()) || slot.register(&last.clone().into());
        watcher.join().unwrap();
        assert!(complete || last.0.load(Ordering::SeqCst));
    });
}
