//! Where work is submitted: a stream, or a graph being recorded.

mod copy;
mod fill;
mod raw_stream;

use std::fmt;
use std::sync::{Arc, Mutex};

use bytemuck::Pod;
pub use raw_stream::RawStream;

use crate::graph::Recording;
use crate::order::Timeline;
use crate::sync::lock;
use crate::{Access, Device, DeviceBuffer, Result};

/// What a [`Stream`](crate::Stream) and a graph's [`Recorder`](crate::Recorder) have in common.
///
/// Both dereference to it, so a function that takes `&Queue` can run at once or be recorded:
///
/// ```
/// fn reset(queue: &hip::Queue, state: &mut hip::DeviceBuffer<f32>) -> hip::Result<()> {
///     queue.fill(state, 1.0)
/// }
///
/// let device = hip::Device::best();
/// let stream = device.stream()?;
/// let mut state = stream.alloc(100)?;
/// reset(&stream, &mut state)?;
/// let graph = device.graph(|recorder| reset(recorder, &mut state))?;
/// # Ok::<(), hip::Error>(())
/// ```
pub struct Queue {
    device: Device,
    sink: Sink,
}

enum Sink {
    Stream(Arc<Timeline>),
    Graph(Arc<Mutex<Recording>>),
}

impl Queue {
    pub(crate) fn of_stream(timeline: Arc<Timeline>) -> Self {
        Self { device: timeline.device(), sink: Sink::Stream(timeline) }
    }

    pub(crate) fn of_graph(device: Device, recording: Arc<Mutex<Recording>>) -> Self {
        Self { device, sink: Sink::Graph(recording) }
    }

    /// The device that runs the work.
    #[inline]
    pub fn device(&self) -> Device {
        self.device
    }

    /// Whether work goes into a graph instead of running.
    #[inline]
    pub fn is_recording(&self) -> bool {
        matches!(self.sink, Sink::Graph(_))
    }

    /// Allocates `len` zeroed elements. A graph zeroes them again at each replay.
    pub fn zeros<T: Pod>(&self, len: usize) -> Result<DeviceBuffer<T>> {
        let mut buffer = self.alloc(len)?;
        self.fill(buffer.view_mut().cast::<u8>()?, 0)?;
        Ok(buffer)
    }

    /// Allocates `len` elements without filling them. They hold whatever the memory last held.
    pub fn alloc<T: Pod>(&self, len: usize) -> Result<DeviceBuffer<T>> {
        let home = match &self.sink {
            Sink::Stream(timeline) => timeline.id(),
            Sink::Graph(_) => 0,
        };
        DeviceBuffer::allocate(self.device, len, home)
    }

    /// Submits foreign work with the ordering and lifetime tracking of this crate's own.
    ///
    /// The stream first waits for whatever conflicts with `accesses`; then `work` is called, with
    /// the device current, to enqueue on it. For a recorder, `work` is called under stream capture
    /// once the recording has ended.
    ///
    /// A binding to rocFFT or RCCL would pass the raw stream and addresses to that library:
    ///
    /// ```
    /// fn clear(queue: &hip::Queue, bytes: hip::ViewMut<'_, u8>) -> hip::Result<()> {
    ///     let (ptr, len) = (bytes.ptr(), bytes.len());
    ///     let work = move |stream: hip::RawStream<'_>| match stream.hip() {
    ///         Some(stream) => {
    ///             // SAFETY: the range is the view's, and the stream is alive.
    ///             let status = unsafe { hip::sys::hipMemsetAsync(ptr.get().cast(), 0, len, stream) };
    ///             hip::check("hipMemsetAsync", status)
    ///         }
    ///         None => stream.run_on_host(move || {
    ///             // SAFETY: the job has the view's range to itself.
    ///             unsafe { ptr.get().write_bytes(0, len) };
    ///             Ok(())
    ///         }),
    ///     };
    ///     // SAFETY: the work writes only the view, and only on the given stream.
    ///     unsafe { queue.submit(&[bytes.access()], work) }
    /// }
    ///
    /// let stream = hip::Device::best().stream()?;
    /// let mut bytes = stream.upload(&[1u8, 2, 3])?;
    /// clear(&stream, bytes.slice_mut(1..))?;
    /// assert_eq!(stream.download(&bytes)?, [1, 0, 0]);
    /// # Ok::<(), hip::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an access belongs to another device, if the device is lost, or with `work`'s error.
    ///
    /// # Safety
    /// What `work` enqueues touches only the ranges and values in `accesses`, writes only those
    /// claimed for writing, and is complete when the given stream passes it. Neither `work` nor its
    /// jobs submit or wait through this crate. For a recorder, all that `work` does can be captured.
    #[inline]
    pub unsafe fn submit(
        &self,
        accesses: &[Access<'_>],
        work: impl FnOnce(RawStream<'_>) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.enqueue(accesses, |stream| stream.device().with_current(|| work(RawStream(stream)))?)
    }

    /// The one way to a stream for work on this device's own resources.
    #[inline]
    pub(crate) fn enqueue(
        &self,
        accesses: &[Access<'_>],
        work: impl FnOnce(&Timeline) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        accesses.iter().try_for_each(|access| self.device.check_owns(access.resource.device))?;
        match &self.sink {
            Sink::Stream(timeline) => {
                timeline.submit(Access::uses(accesses, timeline), work).map(drop)
            }
            Sink::Graph(recording) => lock(recording).add(accesses, Box::new(work)),
        }
    }
}

impl fmt::Debug for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.sink {
            Sink::Stream(timeline) => write!(f, "stream {} of {}", timeline.id(), self.device),
            Sink::Graph(_) => write!(f, "a recording for {}", self.device),
        }
    }
}
