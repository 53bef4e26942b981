//! Streams, memory, graphs and kernels, on every device present.

mod cache;
mod copies;
mod devices;
mod events;
mod gate;
mod graphs;
mod interop;
mod kernels;
mod ordering;
mod process;
mod soak;

use std::sync::{Mutex, MutexGuard, PoisonError};

use hip::{Device, Grid, In, InOut, Kernel, Module, Program, Queue, Result, View, ViewMut};

/// Tests take turns: they count a device's allocations, and a GPU has few hardware queues, so one
/// test's gate would hold up another's stream.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn on_each(devices: Vec<Device>, test: impl Fn(Device) -> Result<()>) {
    let _turn = turn();
    for device in devices {
        println!("on {device}");
        test(device).unwrap();
        device.trim();
    }
}

fn on_every_device(test: impl Fn(Device) -> Result<()>) {
    on_each(test_support::devices(), test);
}

fn on_every_gpu(test: impl Fn(Device) -> Result<()>) {
    on_each(test_support::gpus(), test);
}

fn module(gpu: Device) -> Module {
    let code = Program::new(include_str!("kernels.hip")).compile(gpu).unwrap();
    // SAFETY: the source runs nothing at load.
    unsafe { Module::load(gpu, &code) }.unwrap()
}

struct Saxpy(Kernel<(f32, In<f32>, InOut<f32>, u32)>);

impl Saxpy {
    fn on(gpu: Device) -> Self {
        Self(module(gpu).kernel("saxpy").unwrap())
    }

    /// `y += x`
    fn add<'a>(
        &self,
        queue: &Queue,
        y: impl Into<ViewMut<'a, f32>>,
        x: impl Into<View<'a, f32>>,
    ) -> Result<()> {
        let (x, y) = (x.into(), y.into());
        let n = x.len().min(y.len());
        // SAFETY: thread i < n touches only x[i] and y[i].
        unsafe { self.0.launch(queue, Grid::linear(n, 64), (1.0, x, y, n as u32)) }
    }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, kind: hip::ErrorKind, words: &str) {
    let error = result.err().expect("an error");
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}
