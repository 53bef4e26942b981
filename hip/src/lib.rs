//! Safe bindings to AMD's HIP runtime, with a CPU device behind the same API.
//!
//! ROCm is found at run time, so one binary runs with or without an AMD GPU.
//!
//! ```
//! let device = hip::Device::best(); // the best usable AMD GPU, else the host
//! let stream = device.stream()?;
//!
//! let source = stream.upload(&[1.0f32, 2.0, 3.0])?;
//! let mut padded = stream.zeros::<f32>(5)?;
//! stream.copy(padded.slice_mut(1..4), &source)?;
//! drop(source); // fine while the copy runs
//! assert_eq!(stream.download(&padded)?, [0.0, 1.0, 2.0, 3.0, 0.0]);
//! # Ok::<(), hip::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Pick a device | [`Device`], [`Report`] |
//! | Submit and wait for work | [`Stream`], [`Queue`], [`Event`], [`Graph`] |
//! | Hold data | [`DeviceBuffer`], [`View`], [`ViewMut`], [`PinnedBuffer`], [`ManagedBuffer`] |
//! | Run kernels | [`include_kernels!`], [`Program`], [`CodeObject`], [`Module`], [`Kernel`], [`Grid`] |
//! | Bind another ROCm library | [`Queue::submit`], [`Tracked`], [`sys`] |
//!
//! Work on any streams and threads is ordered wherever it conflicts, and whatever it uses lives
//! until it has finished. Only loading code, launching a kernel and raw interop are `unsafe`.

mod backend;
mod code;
mod device;
#[doc(hidden)]
pub mod embedded;
mod error;
mod event;
mod global;
mod graph;
pub mod host;
mod kernel;
mod memory;
#[cfg(doctest)]
mod misuse;
mod module;
mod order;
mod program;
mod queue;
pub mod report;
mod stream;
mod sync;
mod tracked;

pub use backend::amd::check;
pub use bytemuck::{self, Pod};
pub use code::{CodeObject, GlobalInfo, KernelInfo, ParamInfo, ParamKind, Target};
pub use device::{Device, MemoryInfo, Properties};
pub use error::{Error, ErrorKind, Result};
pub use event::{Event, EventFuture};
pub use global::Global;
pub use graph::{Graph, Recorder};
#[cfg(feature = "half")]
pub use half;
pub use hip_sys::{self as sys, Version, search_first, search_only};
pub use kernel::{Arg, Args, Grid, In, InOut, Kernel, KernelAttributes, Param, Params};
pub use memory::{
    CacheStats, DeviceBuffer, DevicePtr, ManagedBuffer, PinnedBuffer, PinnedView, PinnedViewMut,
    Pitch, View, ViewMut,
};
pub use module::Module;
pub use order::Access;
pub use program::Program;
pub use queue::{Queue, RawStream};
pub use report::Report;
pub use stream::{Priority, Stream};
pub use tracked::Tracked;
