//! Work that is recorded once and replayed.

use std::collections::HashMap;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};
use std::{fmt, mem};

use crate::backend::Handle;
use crate::order::{Resource, StreamHandle, Timeline};
use crate::sync::lock;
use crate::{Access, Device, Error, ErrorKind, Priority, Queue, Result, Stream, Tracked};

/// A sequence of kernels, copies, fills and BLAS calls that is submitted as one.
///
/// It keeps every buffer, module and handle that it uses, and each replay is ordered against
/// other work on them. Arguments are fixed when they are recorded; buffers' contents are not.
///
/// ```
/// let device = hip::Device::best();
/// let stream = device.stream()?;
/// let (mut input, mut output) = (stream.zeros::<u32>(8)?, stream.zeros::<u32>(8)?);
/// let graph = device.graph(|recorder| recorder.copy(&mut output, &input))?;
///
/// for step in 1..=3 {
///     stream.fill(&mut input, step)?;
///     graph.launch(&stream)?;
///     assert_eq!(stream.download(&output)?, [step; 8]);
/// }
/// # Ok::<(), hip::Error>(())
/// ```
#[derive(Clone)]
pub struct Graph(Tracked<Instance>);

/// Collects a graph's operations, in [`Device::graph`]. It dereferences to [`Queue`].
#[derive(Debug)]
pub struct Recorder(Queue);

impl Deref for Recorder {
    type Target = Queue;

    fn deref(&self) -> &Queue {
        &self.0
    }
}

type Operation = Box<dyn FnOnce(&Timeline) -> Result<()> + Send>;

#[derive(Default)]
pub(crate) struct Recording {
    operations: Vec<Operation>,
    /// Each resource once, by address, and whether any operation writes it.
    resources: HashMap<usize, (Arc<Resource>, bool)>,
}

impl Recording {
    pub(crate) fn add(&mut self, accesses: &[Access<'_>], operation: Operation) -> Result<()> {
        if accesses.iter().any(|access| access.resource.is_lent_to_host()) {
            let message =
                "a graph cannot use managed memory, which the host may be borrowing at a replay";
            return Err(Error::new(ErrorKind::Unsupported, message)
                .with_remedy("record the graph on a `DeviceBuffer`, and copy around each replay"));
        }
        for &Access { resource, writes } in accesses {
            self.resources
                .entry(Arc::as_ptr(resource).addr())
                .or_insert_with(|| (resource.clone(), false))
                .1 |= writes;
        }
        self.operations.push(operation);
        Ok(())
    }
}

struct Instance {
    device: Device,
    raw: Handle,
    /// They outlive `raw`, which points into them.
    resources: Vec<(Arc<Resource>, bool)>,
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: invariant 2.
        unsafe { self.device.backend().destroy_graph(self.raw) };
    }
}

impl Device {
    /// Records a graph. Nothing runs until it is [launched](Graph::launch).
    ///
    /// `record` only collects operations, so it may also allocate, drop and use other streams.
    pub fn graph(self, record: impl FnOnce(&Recorder) -> Result<()>) -> Result<Graph> {
        let recording = Arc::<Mutex<Recording>>::default();
        record(&Recorder(Queue::of_graph(self, recording.clone())))?;
        let recording = mem::take(&mut *lock(&recording));
        Graph::build(self, recording)
    }
}

impl Graph {
    fn build(device: Device, Recording { operations, resources }: Recording) -> Result<Self> {
        let resources = Vec::from_iter(resources.into_values());
        let handles = resources.iter().filter(|(resource, writes)| *writes && resource.is_handle());
        let handles = Vec::from_iter(handles.map(|(resource, _)| resource.access(true)));
        let mut raw = None;
        let capture = || capture(device, operations).map(|graph| raw = Some(graph));
        if !handles.is_empty() {
            // The operations call libraries with these handles, so capturing must take its turn.
            let stream = device.stream()?;
            stream.timeline().submit(Access::uses(&handles, stream.timeline()), |_| capture())?;
        } else {
            capture()?;
        }
        let raw = raw.expect("the capture succeeded");
        Ok(Self(Tracked::new(device, Instance { device, raw, resources })))
    }

    /// The device that it was recorded for.
    pub fn device(&self) -> Device {
        self.0.device()
    }

    /// Submits one replay. Replays of one graph never overlap.
    pub fn launch(&self, stream: &Stream) -> Result<()> {
        let Instance { device, raw, resources } = &*self.0;
        stream.device().check_owns(*device)?;
        let id = stream.timeline().id();
        let uses = resources.iter().flat_map(|(resource, writes)| resource.uses(*writes, id));
        let uses = self.0.write().resource.uses(true, id).chain(uses);
        // SAFETY: invariants 1 and 2 hold for the graph and for all that it uses.
        let launch =
            |stream: &Timeline| unsafe { stream.backend().launch_graph(stream.raw(), *raw) };
        stream.timeline().submit(uses, launch).map(drop)
    }
}

fn capture(device: Device, mut operations: Vec<Operation>) -> Result<Handle> {
    let stream = &Timeline::new(StreamHandle::new(device, Priority::Normal)?);
    let mut panic = None;
    let mut enqueue_all = || {
        let all = || operations.drain(..).try_for_each(|operation| operation(stream));
        catch_unwind(AssertUnwindSafe(all)).unwrap_or_else(|payload| {
            panic = Some(payload);
            Err(Error::new(ErrorKind::Runtime, "an operation panicked"))
        })
    };
    // SAFETY: no stamp names the stream, so nothing else uses it; `enqueue_all` does not unwind.
    let graph = unsafe { device.backend().capture(stream.raw(), &mut enqueue_all) };
    panic.map_or(graph, |payload| resume_unwind(payload))
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a graph of {} resources on {}", self.0.resources.len(), self.device())
    }
}
