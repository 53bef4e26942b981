//! Typed kernels.

mod grid;
mod params;

use std::fmt;
use std::marker::PhantomData;

pub use grid::Grid;
pub use params::{Arg, Args, In, InOut, Param, Params};

use crate::backend::Handle;
use crate::{Device, Error, ErrorKind, KernelInfo, Module, ParamKind, Queue, Result};

/// A kernel that takes the parameters `P`, from [`Module::kernel`]. It keeps its module loaded.
pub struct Kernel<P> {
    module: Module,
    raw: Handle,
    info: KernelInfo,
    params: PhantomData<fn(P)>,
}

/// What a kernel needs of its device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelAttributes {
    /// The largest block that it can be launched with.
    pub max_threads_per_block: u32,
    /// `__shared__` memory for each block, without the dynamic part.
    pub static_shared_bytes: u32,
    /// Scratch memory for each thread.
    pub private_bytes: u32,
    /// Registers for each thread; 0 on the host.
    pub registers: u32,
}

impl<P: Params> Kernel<P> {
    /// `info` describes a kernel of `module`.
    pub(crate) fn new(module: &Module, info: &KernelInfo) -> Result<Self> {
        check_signature(info, &P::describe())?;
        // SAFETY: the module is alive, and holds this kernel.
        let raw = unsafe { module.device().backend().function(module.raw(), &info.name) }?;
        Ok(Self { module: module.clone(), raw, info: info.clone(), params: PhantomData })
    }

    /// Submits the kernel, ordered against all other work on its arguments.
    ///
    /// The arguments may be dropped as soon as this returns.
    ///
    /// # Errors
    /// If the grid passes a limit, or the kernel or an argument belongs to another device.
    ///
    /// # Safety
    /// `P` has the kernel's real types: only their number, sizes and which are pointers have been
    /// checked. With this grid and these arguments, the kernel stays in bounds, never writes through
    /// an [`In`], has no data race and keeps no pointer for later. Launches that share a module's
    /// global or a [`DevicePtr`](crate::DevicePtr), and write it, are ordered by the caller.
    #[inline]
    pub unsafe fn launch(&self, queue: &Queue, grid: Grid, args: impl Args<P>) -> Result<()> {
        grid.check(self.device().properties(), &self.info)?;
        if grid.cooperative {
            check_cooperative(queue)?;
        }
        let mut accesses = params::Accesses::new();
        accesses.push(self.module.access(false));
        let (function, values) = (self.raw, args.lower_all(&mut accesses));
        let calls_host = self.info.calls_host;
        queue.enqueue(&accesses, move |stream| {
            if grid.is_empty() {
                return Ok(());
            }
            let args = P::addresses(&values);
            // SAFETY: invariants 1 and 2 hold for the module and the buffers, the values match the
            // metadata, and the caller answers for what the kernel does with them.
            let launch =
                || unsafe { stream.backend().launch(stream.raw(), function, &grid, args.as_ref()) };
            // For such a kernel the runtime allocates, as another library's call may.
            if calls_host { stream.device().with_current(launch)? } else { launch() }
        })
    }
}

impl<P> Kernel<P> {
    /// The device that it is loaded on.
    #[inline]
    pub fn device(&self) -> Device {
        self.module.device()
    }

    /// Its name and parameters, as the code describes them.
    pub fn info(&self) -> &KernelInfo {
        &self.info
    }

    /// The function as HIP knows it, which lives as long as this value. `None` on the host.
    pub fn as_raw(&self) -> Option<hip_sys::hipFunction_t> {
        self.device().backend().as_hip(self.raw).map(<*mut _>::cast)
    }

    /// Its use of registers and memory.
    pub fn attributes(&self) -> Result<KernelAttributes> {
        // SAFETY: the function lives as long as its module.
        unsafe { self.device().backend().attributes(self.raw) }
    }

    /// How many blocks of `threads` threads, each with `shared_bytes` of dynamic shared memory,
    /// one compute unit runs at once.
    pub fn occupancy(&self, threads: u32, shared_bytes: u32) -> Result<u32> {
        self.check_block(threads, shared_bytes)?;
        // SAFETY: the function lives as long as its module.
        unsafe { self.device().backend().occupancy(self.raw, threads, shared_bytes) }
    }

    /// The block size that keeps the device fullest, given each block's dynamic shared memory.
    pub fn suggested_block_size(&self, shared_bytes: u32) -> Result<u32> {
        self.check_block(1, shared_bytes)?;
        // SAFETY: the function lives as long as its module.
        let threads =
            unsafe { self.device().backend().suggested_block_size(self.raw, shared_bytes) }?;
        // The runtime may overlook the kernel's `__launch_bounds__`.
        Ok(threads.min(self.info.max_threads_per_block))
    }

    fn check_block(&self, threads: u32, shared_bytes: u32) -> Result<()> {
        let block = Grid::new([1; 3], [threads, 1, 1]).shared_bytes(shared_bytes);
        block.check(self.device().properties(), &self.info)
    }
}

fn check_cooperative(queue: &Queue) -> Result<()> {
    let refuse = |message: String| Err(Error::new(ErrorKind::Unsupported, message));
    if queue.is_recording() {
        // Some runtimes do not capture such a launch, but run it.
        refuse("a graph cannot hold a cooperative launch".into())
    } else if !queue.device().properties().cooperative_launch {
        refuse(format!("{} has no cooperative launch", queue.device()))
    } else {
        Ok(())
    }
}

fn check_signature(kernel: &KernelInfo, given: &[(ParamKind, usize, &str)]) -> Result<()> {
    let mismatch =
        |why| Err(Error::new(ErrorKind::SignatureMismatch, format!("`{}` {why}", kernel.name)));
    let describe = |kind, size| match kind {
        ParamKind::Pointer => "a pointer".to_owned(),
        ParamKind::Value => format!("a value of {size} bytes"),
    };
    let count = kernel.params.len();
    for (index, param) in kernel.params.iter().enumerate() {
        let wanted = || {
            let name = param.name.as_ref().map(|name| format!(" (`{name}`)")).unwrap_or_default();
            format!("{} as argument {}{name}", describe(param.kind, param.size), index + 1)
        };
        let Some(&(kind, size, rust)) = given.get(index) else {
            return mismatch(format!(
                "takes {count} arguments, not {index}: it lacks {}",
                wanted()
            ));
        };
        if (kind, size) != (param.kind, param.size) {
            return mismatch(format!(
                "takes {}, but `{rust}` is {}",
                wanted(),
                describe(kind, size)
            ));
        }
    }
    match given.get(count) {
        Some((.., rust)) => {
            mismatch(format!("takes {count} arguments, so `{rust}` is one too many"))
        }
        None => Ok(()),
    }
}

impl<P> Clone for Kernel<P> {
    fn clone(&self) -> Self {
        Self { module: self.module.clone(), info: self.info.clone(), ..*self }
    }
}

impl<P> fmt::Debug for Kernel<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "kernel `{}` on {}", self.info.name, self.device())
    }
}
