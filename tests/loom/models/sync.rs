//! hip's `sync` module, on loom.

pub(crate) use loom::sync::Mutex;
pub(crate) use loom::sync::atomic::AtomicU64;

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> loom::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap()
}

macro_rules! global {
    ($name:ident: $type:ty = $value:expr) => {
        loom::lazy_static! {
            static ref $name: $type = $value;
        }
    };
}
pub(crate) use global;

pub(crate) struct Backoff;

impl Backoff {
    pub(crate) fn new() -> Self {
        Self
    }

    pub(crate) fn pause(&mut self) {
        loom::thread::yield_now();
    }
}
