//! The one seam: what a kind of device provides, on bytes and opaque handles.
//!
//! A back end checks nothing and tracks nothing. Unless a method says otherwise, its `unsafe`
//! contract is this: every handle came from the same back end and is alive, and every range is
//! valid for the access, free of races, until the work has finished.

pub(crate) mod amd;
pub(crate) mod host;
#[cfg(test)]
pub(crate) mod simulated;

use std::any::Any;
use std::ffi::c_void;
use std::sync::Arc;
use std::time::Duration;

use crate::code::Image;
use crate::{
    DevicePtr, Error, ErrorKind, GlobalInfo, Grid, KernelAttributes, MemoryInfo, Priority, Result,
};

/// A back end's stream, event, module, function or graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Handle(pub(crate) *mut c_void);

// SAFETY: every back end's handles may be used from any thread.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

/// What every allocation is aligned to, as `hipMalloc`'s are.
pub(crate) const ALIGNMENT: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MemoryKind {
    Device,
    Pinned,
    Managed,
}

#[derive(Clone, Copy)]
pub(crate) struct Allocation {
    pub(crate) handle: Handle,
    pub(crate) start: DevicePtr<u8>,
    pub(crate) bytes: usize,
    pub(crate) kind: MemoryKind,
}

/// A copy of `rows` rows of `width` bytes. Either side may be host memory.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub(crate) dst: DevicePtr<u8>,
    pub(crate) dst_pitch: usize,
    pub(crate) src: DevicePtr<u8>,
    pub(crate) src_pitch: usize,
    pub(crate) width: usize,
    pub(crate) rows: usize,
}

impl Rows {
    pub(crate) fn one(dst: DevicePtr<u8>, src: DevicePtr<u8>, bytes: usize) -> Self {
        Self { dst, dst_pitch: bytes, src, src_pitch: bytes, width: bytes, rows: 1 }
    }
}

/// The unit that a fill repeats. The destination is aligned to it.
#[derive(Clone, Copy)]
pub(crate) enum Word {
    U8(u8),
    U16(u16),
    U32(u32),
}

impl Word {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::U8(_) => 1,
            Self::U16(_) => 2,
            Self::U32(_) => 4,
        }
    }
}

/// Code for a module.
#[derive(Clone, Copy)]
pub(crate) enum Code<'a> {
    /// A checked ELF image, which outlives the module.
    Elf(&'a [u8]),
    /// Code for the CPU that is linked into the program.
    Native(host::Native),
}

/// Work for the CPU. A graph runs it again at each replay.
pub(crate) type Job = Box<dyn Fn() -> Result<()> + Send + Sync>;

pub(crate) trait Backend: Any + Send + Sync {
    /// Runs `body` with the device ready for calls made behind the back end's back.
    fn with_current(&self, body: &mut dyn FnMut()) -> Result<()>;
    /// The handle as HIP knows it, if it does.
    fn as_hip(&self, _handle: Handle) -> Option<*mut c_void> {
        None
    }
    /// Whether this back end's streams can copy to and from `other`'s memory.
    fn reaches_memory_of(&self, other: &dyn Backend) -> bool;
    /// Whether this back end's streams can wait for `other`'s events.
    fn shares_events_with(&self, other: &dyn Backend) -> bool;

    fn memory_info(&self) -> Result<MemoryInfo>;
    /// Allocates `bytes`, not zero, of initialised but unspecified content.
    fn allocate(&self, kind: MemoryKind, bytes: usize) -> Result<Allocation>;
    unsafe fn free(&self, allocation: Allocation);
    /// Frees what `free` and `unload_module` had to put off. It may block.
    fn free_deferred(&self) {}
    unsafe fn copy(&self, stream: Handle, rows: Rows) -> Result<()>;
    unsafe fn fill(
        &self,
        stream: Handle,
        dst: DevicePtr<u8>,
        word: Word,
        count: usize,
    ) -> Result<()>;

    fn create_stream(&self, priority: Priority) -> Result<Handle>;
    unsafe fn drain_stream(&self, stream: Handle) -> Result<()>;
    unsafe fn destroy_stream(&self, stream: Handle);
    unsafe fn run_on_host(&self, _stream: Handle, _job: Job) -> Result<()> {
        Err(Error::new(ErrorKind::Unsupported, "only the host device's streams run Rust code"))
    }

    fn create_event(&self, timed: bool) -> Result<Handle>;
    unsafe fn record_event(&self, event: Handle, stream: Handle) -> Result<()>;
    unsafe fn query_event(&self, event: Handle) -> Result<bool>;
    /// Returns, even with an error, only when the work before the event can no longer run.
    unsafe fn wait_event(&self, event: Handle) -> Result<()>;
    /// Waits for the event as it is recorded now; recording it again changes nothing.
    unsafe fn stream_wait_event(&self, stream: Handle, event: Handle) -> Result<()>;
    /// Both events are timed and have finished. The result is zero if `end` came first.
    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration>;
    unsafe fn destroy_event(&self, event: Handle);

    /// Makes a graph of what `record`, which does not unwind, enqueues on the otherwise idle `stream`.
    unsafe fn capture(
        &self,
        stream: Handle,
        record: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Handle>;
    unsafe fn launch_graph(&self, stream: Handle, graph: Handle) -> Result<()>;
    unsafe fn destroy_graph(&self, graph: Handle);

    unsafe fn load_module(&self, code: Code<'_>) -> Result<Handle>;
    /// `image` is what the module was loaded from, and must outlive it.
    unsafe fn unload_module(&self, module: Handle, image: Option<Arc<Image>>);
    /// The module is known to hold a kernel of this name.
    unsafe fn function(&self, module: Handle, name: &str) -> Result<Handle>;
    /// The module's code describes this variable.
    unsafe fn global(&self, module: Handle, info: &GlobalInfo) -> Result<DevicePtr<u8>>;
    unsafe fn attributes(&self, function: Handle) -> Result<KernelAttributes>;
    /// How many such blocks one compute unit runs at once.
    unsafe fn occupancy(&self, function: Handle, threads: u32, shared_bytes: u32) -> Result<u32>;
    unsafe fn suggested_block_size(&self, function: Handle, shared_bytes: u32) -> Result<u32>;
    /// `grid` is checked and not empty. `args` points at each argument, for this call only.
    unsafe fn launch(
        &self,
        stream: Handle,
        function: Handle,
        grid: &Grid,
        args: &[*const c_void],
    ) -> Result<()>;
}
