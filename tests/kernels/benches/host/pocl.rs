//! The same kernels on PoCL, through the OpenCL loader, which is opened at run time.

use std::error::Error;
use std::ptr;

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::kernel::Kernel;
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR, ClMem};
use opencl3::platform::get_platforms;
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

use crate::cases::{Argument, Case};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct Pocl {
    pub version: String,
    context: Context,
    queue: CommandQueue,
    program: Program,
}

/// A case that is ready to run.
pub struct Prepared<'a> {
    queue: &'a CommandQueue,
    kernel: Kernel,
    buffers: [Buffer<f32>; 2],
    output_len: usize,
    global: [usize; 3],
    local: [usize; 3],
}

impl Pocl {
    pub fn open() -> Result<Self> {
        let mut platforms = get_platforms()?.into_iter();
        let platform = platforms
            .find(|platform| platform.name().is_ok_and(|name| name.contains("Portable Computing")));
        let platform = platform.ok_or("no OpenCL platform is PoCL")?;
        let device = Device::new(
            *platform.get_devices(CL_DEVICE_TYPE_CPU)?.first().ok_or("PoCL has no CPU device")?,
        );
        let context = Context::from_device(&device)?;
        let queue = CommandQueue::create_default(&context, 0)?;
        let program =
            Program::create_and_build_from_source(&context, include_str!("classic.cl"), "")?;
        Ok(Self { version: device.driver_version()?, context, queue, program })
    }

    pub fn prepare(&self, case: &Case, input: &[f32]) -> Result<Prepared<'_>> {
        let upload = |values: &[f32]| {
            // SAFETY: the values are copied during the call.
            unsafe {
                Buffer::create(
                    &self.context,
                    CL_MEM_COPY_HOST_PTR,
                    values.len(),
                    values.as_ptr().cast_mut().cast(),
                )
            }
        };
        let buffers = [upload(input)?, upload(&vec![0.0; case.output_len])?];
        let kernel = Kernel::create(&self.program, case.kernel)?;
        for (index, argument) in (0..).zip(&case.arguments) {
            // SAFETY: the case lists the kernel's parameters.
            unsafe {
                match *argument {
                    Argument::Input => kernel.set_arg(index, &buffers[0].get()),
                    Argument::Output => kernel.set_arg(index, &buffers[1].get()),
                    Argument::Float(value) => kernel.set_arg(index, &value),
                    Argument::Int(value) => kernel.set_arg(index, &(value as u32)),
                    Argument::Size(value) => kernel.set_arg(index, &(value as u64)),
                }
            }?;
        }
        let local = case.block.map(|threads| threads as usize);
        let global = [0, 1, 2].map(|axis| case.extent[axis].next_multiple_of(local[axis]));
        Ok(Prepared {
            queue: &self.queue,
            kernel,
            buffers,
            output_len: case.output_len,
            global,
            local,
        })
    }
}

impl Prepared<'_> {
    pub fn run(&self) -> Result<()> {
        let (global, local) = (self.global.as_ptr(), self.local.as_ptr());
        // SAFETY: the buffers cover the grid.
        unsafe {
            self.queue.enqueue_nd_range_kernel(
                self.kernel.get(),
                3,
                ptr::null(),
                global,
                local,
                &[],
            )
        }?;
        Ok(self.queue.finish()?)
    }

    pub fn output(&self) -> Result<Vec<f32>> {
        let mut values = vec![0.0; self.output_len];
        // SAFETY: the read is complete when the call returns.
        unsafe {
            self.queue.enqueue_read_buffer(&self.buffers[1], CL_BLOCKING, 0, &mut values, &[])
        }?;
        Ok(values)
    }
}
