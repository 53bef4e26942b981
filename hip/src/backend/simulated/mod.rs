//! A back end for tests. It logs calls, fails on request, delays work for as long as it may, and
//! reports every pair of conflicting operations that nothing orders.
//!
//! Its one kernel, whatever the module, is `y[i] += a * x[i]` with the parameters `(a, x, y, n)`.

mod machine;

use std::any::Any;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

pub(crate) use self::machine::Machine;
use self::machine::{Operation, Touch};
use super::host::Host;
use super::{Allocation, Backend, Code, Handle, MemoryKind, Rows, Word};
use crate::code::Image;
use crate::sync::lock;
use crate::{
    DevicePtr, Error, ErrorKind, GlobalInfo, Grid, KernelAttributes, MemoryInfo, Priority, Result,
};

/// Clones are further devices of one machine.
#[derive(Clone)]
pub(crate) struct Simulated(Arc<Mutex<Machine>>);

impl Simulated {
    pub(crate) fn new(seed: u64) -> Self {
        let backend = Self(Arc::default());
        backend.machine().random.seed(seed);
        backend
    }

    pub(crate) fn machine(&self) -> MutexGuard<'_, Machine> {
        lock(&self.0)
    }

    fn call(&self, name: &'static str) -> Result<MutexGuard<'_, Machine>> {
        let mut machine = self.machine();
        machine.calls.push(name);
        if machine.failing_call != Some(machine.calls.len() - 1) {
            return Ok(machine);
        }
        if matches!(name, "wait_event" | "query_event" | "drain_stream") {
            machine.halt();
        }
        Err(Error::new(ErrorKind::Runtime, "an injected failure").with_call(name, 999))
    }

    /// Objects are never really freed, so that a late use is reported instead of crashing.
    fn create(&self, name: &'static str, bytes: usize) -> Result<Handle> {
        let start = vec![0xa5a5_a5a5_u32; bytes.div_ceil(4)].leak().as_mut_ptr();
        self.call(name)?.live.insert(start.addr(), start.addr() + bytes);
        Ok(Handle(start.cast()))
    }

    fn release(&self, name: &'static str, handle: Handle) {
        if let Ok(mut machine) = self.call(name) {
            machine.release(handle.0.addr());
        }
    }

    fn enqueue(
        &self,
        name: &'static str,
        stream: Handle,
        mut touches: Vec<Touch>,
        run: impl Fn() + Send + Sync + 'static,
    ) -> Result<()> {
        touches.push(touch(stream.0, 1, false));
        self.call(name)?.enqueue(stream.0.addr(), Operation { touches, run: Arc::new(run) });
        Ok(())
    }
}

fn touch<T>(start: *mut T, len: usize, writes: bool) -> Touch {
    (start.addr()..start.addr() + len * size_of::<T>(), writes)
}

impl Backend for Simulated {
    fn with_current(&self, body: &mut dyn FnMut()) -> Result<()> {
        Host.with_current(body)
    }

    fn as_hip(&self, handle: Handle) -> Option<*mut c_void> {
        Some(handle.0)
    }

    fn reaches_memory_of(&self, other: &dyn Backend) -> bool {
        self.shares_events_with(other)
    }

    fn shares_events_with(&self, other: &dyn Backend) -> bool {
        (other as &dyn Any)
            .downcast_ref::<Self>()
            .is_some_and(|other| Arc::ptr_eq(&self.0, &other.0))
    }

    fn memory_info(&self) -> Result<MemoryInfo> {
        Host.memory_info()
    }

    fn allocate(&self, kind: MemoryKind, bytes: usize) -> Result<Allocation> {
        let handle = self.create("allocate", bytes)?;
        Ok(Allocation { handle, start: DevicePtr::new(handle.0.cast()), bytes, kind })
    }

    unsafe fn free(&self, allocation: Allocation) {
        self.release("free", allocation.handle);
    }

    unsafe fn copy(&self, stream: Handle, rows: Rows) -> Result<()> {
        let span = |pitch| (rows.rows - 1) * pitch + rows.width;
        let dst = touch(rows.dst.get(), span(rows.dst_pitch), true);
        let src = touch(rows.src.get(), span(rows.src_pitch), false);
        // SAFETY: the back-end contract.
        self.enqueue("copy", stream, vec![dst, src], move || unsafe {
            super::host::memory::copy(rows)
        })
    }

    unsafe fn fill(
        &self,
        stream: Handle,
        dst: DevicePtr<u8>,
        word: Word,
        count: usize,
    ) -> Result<()> {
        let touches = vec![touch(dst.get(), count * word.bytes(), true)];
        // SAFETY: the back-end contract.
        self.enqueue("fill", stream, touches, move || unsafe {
            super::host::memory::fill(dst, word, count)
        })
    }

    fn create_stream(&self, _priority: Priority) -> Result<Handle> {
        self.create("create_stream", 1)
    }

    unsafe fn drain_stream(&self, stream: Handle) -> Result<()> {
        let mut machine = self.call("drain_stream")?;
        let clock = machine.lane(stream.0.addr()).clock.clone();
        machine.wait(&clock);
        Ok(())
    }

    unsafe fn destroy_stream(&self, stream: Handle) {
        self.release("destroy_stream", stream);
    }

    fn create_event(&self, _timed: bool) -> Result<Handle> {
        self.create("create_event", 1)
    }

    unsafe fn record_event(&self, event: Handle, stream: Handle) -> Result<()> {
        let mut machine = self.call("record_event")?;
        let clock = machine.lane(stream.0.addr()).clock.clone();
        machine.expect_live(event.0.addr());
        machine.events.insert(event.0.addr(), clock);
        Ok(())
    }

    unsafe fn query_event(&self, event: Handle) -> Result<bool> {
        let mut machine = self.call("query_event")?;
        let clock = machine.event(event.0.addr());
        Ok(machine.query(&clock))
    }

    unsafe fn wait_event(&self, event: Handle) -> Result<()> {
        let mut machine = self.call("wait_event")?;
        let clock = machine.event(event.0.addr());
        machine.wait(&clock);
        Ok(())
    }

    unsafe fn stream_wait_event(&self, stream: Handle, event: Handle) -> Result<()> {
        let mut machine = self.call("stream_wait_event")?;
        let clock = machine.event(event.0.addr());
        machine.lane(stream.0.addr()).clock.join(&clock);
        Ok(())
    }

    unsafe fn elapsed(&self, _start: Handle, _end: Handle) -> Result<Duration> {
        self.call("elapsed").map(|_| Duration::ZERO)
    }

    unsafe fn destroy_event(&self, event: Handle) {
        self.release("destroy_event", event);
    }

    unsafe fn capture(
        &self,
        stream: Handle,
        record: &mut dyn FnMut() -> Result<()>,
    ) -> Result<Handle> {
        self.call("capture")?.lane(stream.0.addr()).captured = Some(Vec::new());
        let recorded = record();
        let mut operations =
            self.machine().lane(stream.0.addr()).captured.take().unwrap_or_default();
        let graph = recorded.and_then(|()| self.create("instantiate", 1))?;
        for operation in &mut operations {
            // A replay needs the graph, and not the stream that it was captured on.
            operation.touches.pop();
            operation.touches.push(touch(graph.0, 1, true));
        }
        self.machine().graphs.insert(graph.0.addr(), operations);
        Ok(graph)
    }

    unsafe fn launch_graph(&self, stream: Handle, graph: Handle) -> Result<()> {
        let mut machine = self.call("launch_graph")?;
        for operation in machine.graphs[&graph.0.addr()].clone() {
            operation.touches.iter().for_each(|(range, _)| machine.expect_live(range.start));
            machine.enqueue(stream.0.addr(), operation);
        }
        Ok(())
    }

    unsafe fn destroy_graph(&self, graph: Handle) {
        self.release("destroy_graph", graph);
    }

    unsafe fn load_module(&self, _code: Code<'_>) -> Result<Handle> {
        self.create("load_module", 1)
    }

    unsafe fn unload_module(&self, module: Handle, _image: Option<Arc<Image>>) {
        self.release("unload_module", module);
    }

    unsafe fn function(&self, module: Handle, _name: &str) -> Result<Handle> {
        self.call("function").map(|_| module)
    }

    unsafe fn global(&self, _module: Handle, _info: &GlobalInfo) -> Result<DevicePtr<u8>> {
        Err(unsupported())
    }

    unsafe fn attributes(&self, _function: Handle) -> Result<KernelAttributes> {
        Err(unsupported())
    }

    unsafe fn occupancy(&self, _function: Handle, _threads: u32, _shared: u32) -> Result<u32> {
        Err(unsupported())
    }

    unsafe fn suggested_block_size(&self, _function: Handle, _shared: u32) -> Result<u32> {
        Err(unsupported())
    }

    unsafe fn launch(
        &self,
        stream: Handle,
        function: Handle,
        _grid: &Grid,
        args: &[*const c_void],
    ) -> Result<()> {
        // SAFETY: these are the one kernel's parameters.
        let (a, x, y, n): (f32, DevicePtr<f32>, DevicePtr<f32>, u32) =
            unsafe { (*args[0].cast(), *args[1].cast(), *args[2].cast(), *args[3].cast()) };
        let n = n as usize;
        let touches =
            vec![touch(function.0, 1, false), touch(x.get(), n, false), touch(y.get(), n, true)];
        self.enqueue("launch", stream, touches, move || {
            // SAFETY: the launch contract.
            (0..n).for_each(|i| unsafe { *y.add(i).get() += a * *x.add(i).get() });
        })
    }
}

fn unsupported() -> Error {
    Error::new(ErrorKind::Unsupported, "the simulation does not cover this")
}
