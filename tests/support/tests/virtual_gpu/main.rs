//! Tests of the virtual GPU itself, through AMD's HIP runtime.

mod controls;
mod faults;
mod instructions;

use hip::{Device, Grid, InOut, Module, Pod, Program};

/// Runs `kernel(T* data)` from `source` on the first GPU, and returns what it left in `data`.
fn run<T: Pod>(source: &str, grid: Grid, data: &[T]) -> hip::Result<Vec<T>> {
    let device = Device::gpus()?[0];
    let stream = device.stream()?;
    let code = Program::new(source).compile(device)?;
    let mut data = stream.upload(data)?;
    // SAFETY: the virtual GPU stops a kernel that strays, and the others keep within `data`.
    unsafe {
        let kernel = Module::load(device, &code)?.kernel::<(InOut<T>,)>("kernel")?;
        kernel.launch(&stream, grid, (&mut data,))?;
    }
    stream.download(&data)
}
