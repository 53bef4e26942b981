//! The virtual GPU's controls.
//!
//! They act on the whole process, so a test uses them inside [`isolated`]. They panic where the
//! virtual GPU [is not present](is_present).
//!
//! ```no_run
//! use test_support::virtual_gpu;
//!
//! virtual_gpu::isolated().gpus("gfx900").run(|| {
//!     let stream = hip::Device::best().stream().unwrap();
//!     let hold = virtual_gpu::hold(&stream);
//!     let event = stream.record().unwrap();
//!     assert!(!event.is_complete().unwrap());
//!     drop(hold);
//!     event.synchronize().unwrap();
//! });
//! ```

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use hip::{Stream, sys};
use libloading::Library;

use crate::Isolated;

/// Whether this program runs on the virtual GPU.
pub fn is_present() -> bool {
    crate::rocm().is_some()
}

/// As [`crate::isolated`], for a part that needs the virtual GPU. Elsewhere it says that it did not
/// run.
pub fn isolated() -> Isolated {
    let mut isolated = crate::isolated();
    isolated.missing = (!is_present()).then_some("needs `cargo xtask rocm`");
    isolated
}

impl Isolated {
    /// Sets `VIRTUAL_GPU_DEVICES`, as in `gfx900;gfx1036,wavefront=32,integrated`.
    /// `docs/testing.md` lists the properties.
    pub fn gpus(self, list: &str) -> Self {
        self.env("VIRTUAL_GPU_DEVICES", list)
    }

    /// Sets `VIRTUAL_GPU_OPTIONS`, as in `skip,spin`. `docs/testing.md` lists the options.
    pub fn options(self, list: &str) -> Self {
        self.env("VIRTUAL_GPU_OPTIONS", list)
    }
}

/// Calls a function of `tests/virtual-gpu/src/control.rs`.
macro_rules! control {
    ($name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {{
        type Function = extern "C" fn($($type),*) $(-> $result)?;
        // SAFETY: the type is the function's own, and the library is never unloaded.
        let function = unsafe { LIBRARY.get::<Function>(stringify!($name)) };
        function.expect("the HSA runtime in use is not the virtual GPU")($($argument),*)
    }};
}

static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    assert!(is_present(), "the virtual GPU is there only under `cargo xtask rocm`");
    // SAFETY: loading the virtual GPU runs no code.
    unsafe { Library::new("libhsa-runtime64.so.1") }.expect("cannot load the virtual GPU")
});

/// Keeps every queue and copy engine from starting new work, until it is dropped.
#[must_use]
pub struct Pause(());

/// Pauses every GPU. Submitting then wakes no thread. HIP waits for room once a stream has some
/// thousands of launches pending, or fewer events.
pub fn pause() -> Pause {
    control!(virtual_gpu_pause());
    Pause(())
}

impl Drop for Pause {
    fn drop(&mut self) {
        control!(virtual_gpu_resume());
    }
}

/// Keeps one stream's queue from starting new work, until it is dropped.
#[must_use]
pub struct Hold(NonZeroUsize);

/// Holds a GPU's stream while others run on.
///
/// Streams that share its queue are held too. `.cargo/config.toml` gives each of the first 32 its own.
pub fn hold(stream: &Stream) -> Hold {
    let raw = stream.as_raw().expect("only a GPU's stream can be held");
    let record = || {
        let mut event = std::ptr::null_mut();
        // SAFETY: the stream is live, and the event is used only between its making and its end.
        unsafe {
            hip::check("hipEventCreate", sys::hipEventCreate(&mut event))?;
            hip::check("hipEventRecord", sys::hipEventRecord(event, raw))?;
            hip::check("hipEventDestroy", sys::hipEventDestroy(event))
        }
    };
    control!(virtual_gpu_hold());
    stream.device().with_current(record).flatten().expect("cannot submit to the stream");
    Hold(control!(virtual_gpu_held() -> Option<NonZeroUsize>).expect("HIP submitted nothing"))
}

impl Drop for Hold {
    fn drop(&mut self) {
        control!(virtual_gpu_release(self.0 => NonZeroUsize));
    }
}

/// Makes kernels complete without running, or run again. HIP's fills and small copies are kernels.
pub fn skip_kernels(skip: bool) {
    control!(virtual_gpu_skip_kernels(skip => bool));
}

/// Fails the next `count` allocations of device memory, HIP's own included. Zero ends that.
pub fn fail_allocations(count: u64) {
    control!(virtual_gpu_fail_allocations(true => bool, count => u64));
}

/// As [`fail_allocations`], for pinned and managed memory.
pub fn fail_host_allocations(count: u64) {
    control!(virtual_gpu_fail_allocations(false => bool, count => u64));
}

/// What HIP holds of all the virtual GPUs, and what they have done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Counts {
    /// Live allocations, on devices and on the host.
    pub allocations: u64,
    /// The bytes of those on devices.
    pub device_bytes: u64,
    /// Live signals. HIP keeps a pool of them for each stream.
    pub signals: u64,
    /// Live queues.
    pub queues: u64,
    /// Loaded code objects.
    pub executables: u64,
    /// Kernels completed or skipped so far.
    pub dispatches: u64,
    /// Copies completed by the copy engine so far.
    pub copies: u64,
}

/// The counts at this moment.
pub fn counts() -> Counts {
    let mut counts = Counts::default();
    control!(virtual_gpu_counts(&mut counts => &mut Counts));
    counts
}
