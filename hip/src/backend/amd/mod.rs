//! The back end for AMD's HIP runtime.

mod copy;
mod current;
mod exit;
mod host_free;
pub(crate) mod probe;
mod relaxed;
mod status;
mod stream_pool;

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::{CString, c_int, c_void};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use hip_sys::{hipError_t, hipFunction_attribute, hipStreamCaptureMode};

use self::current::Current;
use self::exit::Permit;
use self::host_free::Garbage;
use self::relaxed::Relaxed;
use self::status::call;
pub use self::status::check;
use self::stream_pool::StreamPool;
use super::host::Host;
use super::{Allocation, Backend, Code, Handle, MemoryKind, Rows, Word};
use crate::code::Image;
use crate::sync::{Backoff, lock};
use crate::{
    DevicePtr, Error, ErrorKind, GlobalInfo, Grid, KernelAttributes, MemoryInfo, Priority, Result,
};

/// One GPU.
pub(crate) struct Amd {
    ordinal: c_int,
    /// The runtime has no other device, so this one is always current.
    alone: bool,
    /// Which other ordinals' memory has been opened to this device, or could not be.
    peers: Mutex<BTreeMap<c_int, bool>>,
    streams: Mutex<StreamPool>,
    /// What is freed at the next gap between allocations.
    deferred: Mutex<Vec<Garbage>>,
}

impl Amd {
    fn new(ordinal: c_int, count: c_int) -> Self {
        let (peers, streams, deferred) = Default::default();
        Self { ordinal, alone: count == 1, peers, streams, deferred }
    }

    #[inline]
    fn enter(&self) -> Result<Current> {
        Current::enter((!self.alone).then_some(self.ordinal))
    }

    /// Makes a call that returns a handle through its first argument.
    fn create<T>(&self, make: impl FnOnce(*mut *mut T) -> Result<()>) -> Result<Handle> {
        let _current = self.enter()?;
        let _relaxed = Relaxed::enter();
        let mut raw = null_mut();
        make(&mut raw)?;
        Ok(Handle(raw.cast()))
    }

    /// Makes a call that returns a count through its first argument.
    fn count(&self, ask: impl FnOnce(*mut c_int) -> Result<()>) -> Result<u32> {
        let _current = self.enter()?;
        let mut count = 0;
        ask(&mut count)?;
        Ok(count.max(0).unsigned_abs())
    }

    /// Makes a call whose failure only leaks.
    fn release(&self, destroy: impl FnOnce() -> Result<()>) {
        let Ok(_current) = self.enter() else { return };
        let _relaxed = Relaxed::enter();
        if let Err(error) = destroy() {
            log::warn!("leaking a GPU resource: {error}");
        }
    }

    fn open_peer(&self, peer: c_int) -> Result<bool> {
        // SAFETY: the call writes one integer.
        let able =
            self.count(|able| unsafe { call!(hipDeviceCanAccessPeer(able, self.ordinal, peer)) })?;
        let _current = self.enter()?;
        Ok(able != 0
            && matches!(
                // SAFETY: the call takes no pointers.
                unsafe { hip_sys::hipDeviceEnablePeerAccess(peer, 0) }?,
                hipError_t::hipSuccess | hipError_t::hipErrorPeerAccessAlreadyEnabled
            ))
    }
}

fn symbol(name: &str) -> Result<CString> {
    CString::new(name).map_err(|_| Error::new(ErrorKind::NotFound, "a name holds a NUL byte"))
}

impl Backend for Amd {
    #[inline]
    fn with_current(&self, body: &mut dyn FnMut()) -> Result<()> {
        let (_current, _allocating) = (self.enter()?, self.allocating());
        body();
        Ok(())
    }

    fn as_hip(&self, handle: Handle) -> Option<*mut c_void> {
        Some(handle.0)
    }

    fn reaches_memory_of(&self, other: &dyn Backend) -> bool {
        let other: &dyn Any = other;
        let Some(&Self { ordinal, .. }) = other.downcast_ref() else { return other.is::<Host>() };
        let mut peers = lock(&self.peers);
        *peers.entry(ordinal).or_insert_with(|| self.open_peer(ordinal).unwrap_or(false))
    }

    fn shares_events_with(&self, other: &dyn Backend) -> bool {
        (other as &dyn Any).is::<Self>()
    }

    fn memory_info(&self) -> Result<MemoryInfo> {
        let _current = self.enter()?;
        let (mut free, mut total) = (0, 0);
        // SAFETY: the call writes the two sizes.
        unsafe { call!(hipMemGetInfo(&mut free, &mut total)) }?;
        Ok(MemoryInfo { free, total })
    }

    fn allocate(&self, kind: MemoryKind, bytes: usize) -> Result<Allocation> {
        let _allocating = self.allocating();
        // SAFETY: each call writes one pointer.
        let handle = self.create(|out| unsafe {
            match kind {
                MemoryKind::Device => call!(hipMalloc(out, bytes)),
                MemoryKind::Pinned => {
                    call!(hipHostMalloc(out, bytes, hip_sys::hipHostMallocDefault))
                }
                MemoryKind::Managed => {
                    call!(hipMallocManaged(out, bytes, hip_sys::hipMemAttachGlobal))
                }
            }
        })?;
        Ok(Allocation { handle, start: DevicePtr::new(handle.0.cast()), bytes, kind })
    }

    unsafe fn free(&self, allocation: Allocation) {
        let is_shared = allocation.kind != MemoryKind::Device;
        // SAFETY: the back-end contract.
        unsafe { self.free_or_defer(Garbage::Memory(allocation), is_shared) };
    }

    fn free_deferred(&self) {
        self.free_in_a_gap();
    }

    unsafe fn copy(&self, stream: Handle, rows: Rows) -> Result<()> {
        let _current = self.enter()?;
        // SAFETY: the back-end contract.
        unsafe { copy::enqueue(stream.0.cast(), rows) }
    }

    unsafe fn fill(
        &self,
        stream: Handle,
        dst: DevicePtr<u8>,
        word: Word,
        count: usize,
    ) -> Result<()> {
        let _current = self.enter()?;
        let (dst, stream) = (dst.get().cast(), stream.0.cast());
        // SAFETY: the back-end contract.
        unsafe {
            match word {
                Word::U8(word) => call!(hipMemsetD8Async(dst, word, count, stream)),
                Word::U16(word) => call!(hipMemsetD16Async(dst, word, count, stream)),
                Word::U32(word) => call!(hipMemsetD32Async(dst, word.cast_signed(), count, stream)),
            }
        }
    }

    fn create_stream(&self, priority: Priority) -> Result<Handle> {
        if let Some(stream) = lock(&self.streams).take(priority) {
            return Ok(stream);
        }
        // SAFETY: the calls write two integers and one handle.
        let stream = self.create(|out| unsafe {
            let (mut least, mut greatest) = (0, 0);
            call!(hipDeviceGetStreamPriorityRange(&mut least, &mut greatest))?;
            let priority = match priority {
                Priority::Low => least,
                Priority::Normal => 0,
                Priority::High => greatest,
            };
            call!(hipStreamCreateWithPriority(out, hip_sys::hipStreamNonBlocking, priority))
        })?;
        lock(&self.streams).add(stream, priority);
        // The first stream loads the compiler, which registers exit handlers of its own.
        static FIRST_STREAM: Once = Once::new();
        FIRST_STREAM.call_once(exit::guard);
        Ok(stream)
    }

    unsafe fn drain_stream(&self, stream: Handle) -> Result<()> {
        let _current = self.enter()?;
        let _relaxed = Relaxed::enter();
        // SAFETY: the back-end contract.
        unsafe { call!(hipStreamSynchronize(stream.0.cast())) }
    }

    unsafe fn destroy_stream(&self, stream: Handle) {
        if !lock(&self.streams).give_back(stream) {
            // SAFETY: the back-end contract.
            self.release(|| unsafe { call!(hipStreamDestroy(stream.0.cast())) });
        }
    }

    fn create_event(&self, timed: bool) -> Result<Handle> {
        let flags = if timed { hip_sys::hipEventDefault } else { hip_sys::hipEventDisableTiming };
        // SAFETY: the call writes one handle.
        self.create(|out| unsafe { call!(hipEventCreateWithFlags(out, flags)) })
    }

    unsafe fn record_event(&self, event: Handle, stream: Handle) -> Result<()> {
        let _current = self.enter()?;
        // SAFETY: the back-end contract.
        unsafe { call!(hipEventRecord(event.0.cast(), stream.0.cast())) }
    }

    unsafe fn query_event(&self, event: Handle) -> Result<bool> {
        let _permit = Permit::new()?;
        let _relaxed = Relaxed::enter();
        // SAFETY: the back-end contract. An event knows its own device.
        match unsafe { hip_sys::hipEventQuery(event.0.cast()) } {
            Ok(hipError_t::hipErrorNotReady) => Ok(false),
            status => check("hipEventQuery", status).map(|()| true),
        }
    }

    // `hipEventSynchronize` spins, and whether a flag can make it sleep depends on the version.
    unsafe fn wait_event(&self, event: Handle) -> Result<()> {
        let mut backoff = Backoff::new();
        // SAFETY: the back-end contract.
        while !unsafe { self.query_event(event) }? {
            backoff.pause();
        }
        Ok(())
    }

    unsafe fn stream_wait_event(&self, stream: Handle, event: Handle) -> Result<()> {
        let _current = self.enter()?;
        // SAFETY: the back-end contract.
        unsafe { call!(hipStreamWaitEvent(stream.0.cast(), event.0.cast(), 0)) }
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        let _current = self.enter()?;
        // The runtime locks the start and then the end, so opposite calls would deadlock.
        static TURN: Mutex<()> = Mutex::new(());
        let (_turn, mut millis) = (lock(&TURN), 0.0);
        // SAFETY: the back-end contract; the call writes one float.
        unsafe { call!(hipEventElapsedTime(&mut millis, start.0.cast(), end.0.cast())) }?;
        Ok(Duration::try_from_secs_f64(f64::from(millis) / 1e3).unwrap_or_default())
    }

    unsafe fn destroy_event(&self, event: Handle) {
        // SAFETY: the back-end contract.
        self.release(|| unsafe { call!(hipEventDestroy(event.0.cast())) });
    }

    unsafe fn capture(
        &self,
        stream: Handle,
        record: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Handle> {
        // In any other mode, an allocation made meanwhile would spoil the capture.
        let mode = hipStreamCaptureMode::hipStreamCaptureModeRelaxed;
        // SAFETY: the back-end contract; the template is destroyed once, after its last use.
        self.create(|out| unsafe {
            call!(hipStreamBeginCapture(stream.0.cast(), mode))?;
            let recorded = record();
            let mut template = null_mut();
            let ended = call!(hipStreamEndCapture(stream.0.cast(), &mut template));
            if ended.is_err() {
                // The runtime may refuse the stream's work from now on.
                lock(&self.streams).remove(stream);
            }
            let built = recorded.and(ended).and_then(|()| {
                call!(hipGraphInstantiate(out, template, null_mut(), null_mut(), 0))
            });
            if !template.is_null() {
                self.release(|| call!(hipGraphDestroy(template)));
            }
            built
        })
    }

    unsafe fn launch_graph(&self, stream: Handle, graph: Handle) -> Result<()> {
        // One of its kernels may call the host, for which the runtime allocates.
        let (_current, _allocating) = (self.enter()?, self.allocating());
        // SAFETY: the back-end contract.
        unsafe { call!(hipGraphLaunch(graph.0.cast(), stream.0.cast())) }
    }

    unsafe fn destroy_graph(&self, graph: Handle) {
        // SAFETY: the back-end contract.
        self.release(|| unsafe { call!(hipGraphExecDestroy(graph.0.cast())) });
    }

    unsafe fn load_module(&self, code: Code<'_>) -> Result<Handle> {
        let Code::Elf(image) = code else {
            return Err(Error::new(ErrorKind::Unsupported, "a GPU cannot run code for the CPU"));
        };
        let _allocating = self.allocating();
        // SAFETY: every offset in the image has been checked, and it outlives the module.
        self.create(|out| unsafe { call!(hipModuleLoadData(out, image.as_ptr().cast())) })
    }

    unsafe fn unload_module(&self, raw: Handle, image: Option<Arc<Image>>) {
        let is_shared = image.as_ref().is_some_and(|image| image.has_managed_variables);
        // SAFETY: the back-end contract.
        unsafe { self.free_or_defer(Garbage::Module { raw, _image: image }, is_shared) };
    }

    unsafe fn function(&self, module: Handle, name: &str) -> Result<Handle> {
        let name = symbol(name)?;
        // SAFETY: the back-end contract. The call aborts unless the module's device is current.
        self.create(|out| unsafe {
            call!(hipModuleGetFunction(out, module.0.cast(), name.as_ptr()))
        })
    }

    unsafe fn global(&self, module: Handle, info: &GlobalInfo) -> Result<DevicePtr<u8>> {
        let (name, mut bytes) = (symbol(&info.name)?, 0);
        // The runtime files the variable among its allocations.
        let _allocating = self.allocating();
        // SAFETY: the back-end contract; the call writes one pointer and one size.
        let address = self.create(|out| unsafe {
            call!(hipModuleGetGlobal(out, &mut bytes, module.0.cast(), name.as_ptr()))
        })?;
        if bytes < info.size {
            let message = format!("the runtime exposes only {bytes} bytes of `{}`", info.name);
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Ok(DevicePtr::new(address.0.cast()))
    }

    unsafe fn attributes(&self, function: Handle) -> Result<KernelAttributes> {
        use hipFunction_attribute as Attribute;
        let get = |what| {
            // SAFETY: the back-end contract; the call writes one integer.
            self.count(|out| unsafe { call!(hipFuncGetAttribute(out, what, function.0.cast())) })
        };
        Ok(KernelAttributes {
            max_threads_per_block: get(Attribute::HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)?,
            static_shared_bytes: get(Attribute::HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES)?,
            private_bytes: get(Attribute::HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES)?,
            registers: get(Attribute::HIP_FUNC_ATTRIBUTE_NUM_REGS)?,
        })
    }

    unsafe fn occupancy(&self, function: Handle, threads: u32, shared_bytes: u32) -> Result<u32> {
        let (function, threads, shared) =
            (function.0.cast(), threads.cast_signed(), shared_bytes as usize);
        // SAFETY: the back-end contract; the call writes one integer.
        self.count(|out| unsafe {
            call!(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                out, function, threads, shared
            ))
        })
    }

    unsafe fn suggested_block_size(&self, function: Handle, shared_bytes: u32) -> Result<u32> {
        let (mut blocks, function, shared) = (0, function.0.cast(), shared_bytes as usize);
        // SAFETY: the back-end contract; the call writes two integers.
        self.count(|out| unsafe {
            call!(hipModuleOccupancyMaxPotentialBlockSize(&mut blocks, out, function, shared, 0))
        })
    }

    unsafe fn launch(
        &self,
        stream: Handle,
        function: Handle,
        grid: &Grid,
        args: &[*const c_void],
    ) -> Result<()> {
        let _current = self.enter()?;
        let ([gx, gy, gz], [bx, by, bz]) = (grid.blocks(), grid.threads());
        let (f, stream, shared) = (function.0.cast(), stream.0.cast(), grid.shared_bytes);
        let args = args.as_ptr().cast_mut().cast();
        // SAFETY: the back-end contract. The runtime only reads `args`, during the call.
        unsafe {
            if grid.cooperative {
                call!(hipModuleLaunchCooperativeKernel(
                    f, gx, gy, gz, bx, by, bz, shared, stream, args
                ))
            } else {
                call!(hipModuleLaunchKernel(
                    f,
                    gx,
                    gy,
                    gz,
                    bx,
                    by,
                    bz,
                    shared,
                    stream,
                    args,
                    null_mut()
                ))
            }
        }
    }
}
