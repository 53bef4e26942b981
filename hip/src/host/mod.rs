//! The threads of the host device.
//!
//! Host kernels, large copies and host BLAS all run on one pool, so that they never compete for
//! cores. A library that adds operations to the host device shares it through [`parallel_for`].

mod pool;

use std::num::NonZero;
use std::sync::{Arc, LazyLock};

use pool::Pool;

static POOL: LazyLock<Arc<Pool>> = LazyLock::new(|| Pool::start(threads() - 1));

/// The number of threads that share the host device's work, the calling one included.
///
/// It is the [available parallelism](std::thread::available_parallelism) at the first call, so
/// it follows CPU affinity and container limits. Asking starts no thread.
pub fn threads() -> usize {
    static THREADS: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
    *THREADS
}

/// Calls `task` once with each index in `0..count`, in parallel, and returns when all have ended.
///
/// The calling thread runs tasks too, but only those of this call, and it never waits for a
/// worker that has not started. Calls may therefore nest, and may come from any number of threads,
/// those of another pool included. Any two tasks may run one after the other, in either order, so
/// a task must not wait for another.
///
/// # Panics
///
/// If a task panics, the panic continues on the calling thread once no task is running. Tasks
/// that had not started may be skipped.
///
/// # Examples
///
/// ```
/// use std::sync::atomic::{AtomicUsize, Ordering};
///
/// let sum = AtomicUsize::new(0);
/// hip::host::parallel_for(100, |index| {
///     sum.fetch_add(index, Ordering::Relaxed);
/// });
/// assert_eq!(sum.into_inner(), 4950);
/// ```
pub fn parallel_for(count: usize, task: impl Fn(usize) + Sync) {
    if count <= 1 || threads() == 1 {
        (0..count).for_each(task);
    } else {
        POOL.run(count, &|indices| indices.for_each(&task));
    }
}
