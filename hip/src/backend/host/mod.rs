//! The back end for the CPU.

mod kernel;
mod lane;
mod machine;
pub(super) mod memory;

use std::any::Any;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

pub(crate) use self::kernel::Native;
use self::lane::Lane;
use super::{Allocation, Backend, Code, Handle, Job, MemoryKind, Rows, Word};
use crate::code::Image;
use crate::sync::lock;
use crate::{
    DevicePtr, Error, ErrorKind, GlobalInfo, Grid, KernelAttributes, MemoryInfo, Priority,
    Properties, Result,
};

pub(crate) struct Host;

/// The limits are a typical GPU's, so that a launch that works here works there.
pub(crate) fn properties() -> Properties {
    Properties {
        name: "Host CPU".into(),
        ordinal: None,
        target: None,
        runtime_version: None,
        pci_address: None,
        integrated: false,
        total_memory: machine::memory_info().map_or(0, |memory| memory.total),
        compute_units: u32::try_from(crate::host::threads()).unwrap_or(u32::MAX),
        clock_khz: 0,
        wavefront_size: 64,
        max_threads_per_block: 1024,
        max_block: [1024; 3],
        max_grid: [i32::MAX as u32, 65536, 65536],
        max_shared_bytes: 64 << 10,
        cooperative_launch: false,
    }
}

// What the handles point at.
type HostStream = Arc<Lane>;
type HostGraph = Arc<[Job]>;
struct HostEvent {
    timed: bool,
    recorded: Mutex<Option<Position>>,
}

#[derive(Clone)]
struct Position {
    lane: Arc<Lane>,
    jobs: u64,
    time: Option<Arc<OnceLock<Instant>>>,
}

fn into_handle<T: Send + Sync>(value: T) -> Handle {
    Handle(Box::into_raw(Box::new(value)).cast())
}

/// # Safety
/// The handle came from `into_handle::<T>` and stays alive for `'a`.
unsafe fn borrow<'a, T>(handle: Handle) -> &'a T {
    // SAFETY: the caller's contract.
    unsafe { &*handle.0.cast() }
}

/// # Safety
/// The handle came from `into_handle::<T>` and is not used again.
unsafe fn take<T>(handle: Handle) -> T {
    // SAFETY: the caller's contract.
    *unsafe { Box::from_raw(handle.0.cast()) }
}

/// # Safety
/// `event` is a live event.
unsafe fn position(event: Handle) -> Option<Position> {
    // SAFETY: the caller's contract.
    lock(&unsafe { borrow::<HostEvent>(event) }.recorded).clone()
}

impl Host {
    /// # Safety
    /// `stream` is a live stream.
    unsafe fn push(&self, stream: Handle, job: impl Fn() + Send + Sync + 'static) -> Result<()> {
        let job = move || {
            job();
            Ok(())
        };
        // SAFETY: the caller's contract.
        unsafe { self.run_on_host(stream, Box::new(job)) }
    }
}

impl Backend for Host {
    fn with_current(&self, body: &mut dyn FnMut()) -> Result<()> {
        body();
        Ok(())
    }

    fn reaches_memory_of(&self, other: &dyn Backend) -> bool {
        self.shares_events_with(other)
    }

    fn shares_events_with(&self, other: &dyn Backend) -> bool {
        (other as &dyn Any).is::<Self>()
    }

    fn memory_info(&self) -> Result<MemoryInfo> {
        let unknown = || Error::new(ErrorKind::Runtime, "the system does not report its memory");
        machine::memory_info().ok_or_else(unknown)
    }

    fn allocate(&self, kind: MemoryKind, bytes: usize) -> Result<Allocation> {
        memory::allocate(kind, bytes)
    }

    unsafe fn free(&self, allocation: Allocation) {
        // SAFETY: the back-end contract.
        unsafe { memory::free(allocation) }
    }

    unsafe fn copy(&self, stream: Handle, rows: Rows) -> Result<()> {
        // SAFETY: the back-end contract.
        unsafe { self.push(stream, move || memory::copy(rows)) }
    }

    unsafe fn fill(
        &self,
        stream: Handle,
        dst: DevicePtr<u8>,
        word: Word,
        count: usize,
    ) -> Result<()> {
        // SAFETY: the back-end contract.
        unsafe { self.push(stream, move || memory::fill(dst, word, count)) }
    }

    fn create_stream(&self, _priority: Priority) -> Result<Handle> {
        Lane::start().map(into_handle::<HostStream>)
    }

    unsafe fn drain_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: the back-end contract.
        let lane = unsafe { borrow::<HostStream>(stream) };
        lane.wait(lane.submitted());
        lane::health()
    }

    unsafe fn destroy_stream(&self, stream: Handle) {
        // SAFETY: the back-end contract.
        unsafe { take::<HostStream>(stream) }.close();
    }

    unsafe fn run_on_host(&self, stream: Handle, job: Job) -> Result<()> {
        // SAFETY: the back-end contract.
        unsafe { borrow::<HostStream>(stream) }.push(job);
        Ok(())
    }

    fn create_event(&self, timed: bool) -> Result<Handle> {
        Ok(into_handle(HostEvent { timed, recorded: Mutex::default() }))
    }

    unsafe fn record_event(&self, event: Handle, stream: Handle) -> Result<()> {
        // SAFETY: the back-end contract.
        let (event, lane) = unsafe { (borrow::<HostEvent>(event), borrow::<HostStream>(stream)) };
        let time = event.timed.then(Arc::<OnceLock<_>>::default);
        if let Some(time) = time.clone() {
            // SAFETY: the back-end contract.
            unsafe { self.push(stream, move || _ = time.set(Instant::now())) }?;
        }
        *lock(&event.recorded) =
            Some(Position { lane: lane.clone(), jobs: lane.submitted(), time });
        Ok(())
    }

    unsafe fn query_event(&self, event: Handle) -> Result<bool> {
        // SAFETY: the back-end contract.
        let done = unsafe { position(event) }.is_none_or(|at| at.lane.has_finished(at.jobs));
        lane::health().map(|()| done)
    }

    unsafe fn wait_event(&self, event: Handle) -> Result<()> {
        // SAFETY: the back-end contract.
        if let Some(at) = unsafe { position(event) } {
            at.lane.wait(at.jobs);
        }
        lane::health()
    }

    unsafe fn stream_wait_event(&self, stream: Handle, event: Handle) -> Result<()> {
        // SAFETY: the back-end contract.
        unsafe {
            position(event).map_or(Ok(()), |at| self.push(stream, move || at.lane.wait(at.jobs)))
        }
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        // SAFETY: the back-end contract.
        let time = |event| unsafe { position(event) }?.time?.get().copied();
        Ok(time(start).zip(time(end)).map_or(Duration::ZERO, |(start, end)| end - start))
    }

    unsafe fn destroy_event(&self, event: Handle) {
        // SAFETY: the back-end contract.
        drop(unsafe { take::<HostEvent>(event) });
    }

    unsafe fn capture(
        &self,
        stream: Handle,
        record: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Handle> {
        // SAFETY: the back-end contract.
        let jobs = unsafe { borrow::<HostStream>(stream) }.capture(record)?;
        Ok(into_handle::<HostGraph>(jobs.into()))
    }

    unsafe fn launch_graph(&self, stream: Handle, graph: Handle) -> Result<()> {
        // SAFETY: the back-end contract.
        let jobs = unsafe { borrow::<HostGraph>(graph) }.clone();
        // SAFETY: the back-end contract.
        unsafe { self.run_on_host(stream, Box::new(move || jobs.iter().try_for_each(|job| job()))) }
    }

    unsafe fn destroy_graph(&self, graph: Handle) {
        // SAFETY: the back-end contract.
        drop(unsafe { take::<HostGraph>(graph) });
    }

    unsafe fn load_module(&self, code: Code<'_>) -> Result<Handle> {
        kernel::load(code)
    }

    // Native code is part of the program, and is never unloaded.
    unsafe fn unload_module(&self, _module: Handle, _image: Option<Arc<Image>>) {}

    unsafe fn function(&self, module: Handle, name: &str) -> Result<Handle> {
        // SAFETY: the back-end contract.
        unsafe { kernel::function(module, name) }
    }

    unsafe fn global(&self, module: Handle, info: &GlobalInfo) -> Result<DevicePtr<u8>> {
        // SAFETY: the back-end contract.
        unsafe { kernel::global(module, &info.name) }
    }

    unsafe fn attributes(&self, function: Handle) -> Result<KernelAttributes> {
        // SAFETY: the back-end contract.
        unsafe { kernel::attributes(function) }
    }

    // A core runs one block at a time, whatever its size.
    unsafe fn occupancy(
        &self,
        _function: Handle,
        _threads: u32,
        _shared_bytes: u32,
    ) -> Result<u32> {
        Ok(1)
    }

    unsafe fn suggested_block_size(&self, function: Handle, _shared_bytes: u32) -> Result<u32> {
        // SAFETY: the back-end contract.
        Ok(unsafe { self.attributes(function) }?.max_threads_per_block.min(256))
    }

    unsafe fn launch(
        &self,
        stream: Handle,
        function: Handle,
        grid: &Grid,
        args: &[*const c_void],
    ) -> Result<()> {
        // SAFETY: the back-end contract.
        unsafe { self.run_on_host(stream, kernel::job(function, grid, args)?) }
    }
}
