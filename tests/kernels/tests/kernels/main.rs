//! Runs each kernel on every device, and compares it with plain Rust.

/// Launches a kernel, which must succeed.
macro_rules! launch {
    ($stream:expr, $kernel:expr, $grid:expr, $args:expr) => {{
        let (grid, args) = ($grid, $args);
        // SAFETY: each test gives its kernel buffers that cover the grid, as the source requires.
        unsafe { $kernel.launch(&$stream, grid, args) }.unwrap()
    }};
}

/// A stream and the named algorithm for each device, and once more for the host on fibers.
macro_rules! everywhere {
    ($name:ident) => {{
        let host = hip::Device::host();
        let on_fibers = kernel_tests::algorithms_on_fibers::load(host).unwrap().$name;
        let kernels = crate::ALGORITHMS.iter().map(|kernels| kernels.$name.clone());
        kernels.chain([on_fibers]).map(|kernel| (crate::stream_on(kernel.device()), kernel))
    }};
}

mod algorithms;
#[cfg(unix)]
mod building;
#[cfg(unix)]
mod choice;
mod control;
mod faults;
mod hazards;
mod language;
mod library;
mod recasting;

use std::sync::LazyLock;

use hip::{Device, Stream};

static ALGORITHMS: LazyLock<Vec<kernel_tests::algorithms::Kernels>> =
    LazyLock::new(|| on_each_device(kernel_tests::algorithms::load));
static LANGUAGE: LazyLock<Vec<kernel_tests::language::Kernels>> =
    LazyLock::new(|| on_each_device(kernel_tests::language::load));

/// A second GPU would only repeat the first.
fn on_each_device<K>(load: fn(Device) -> hip::Result<K>) -> Vec<K> {
    let mut devices = test_support::devices();
    devices.dedup_by_key(|device| device.is_host());
    devices.into_iter().map(|device| load(device).unwrap()).collect()
}

/// Names the device in the output of a test that fails.
fn stream_on(device: Device) -> Stream {
    println!("on {device}");
    device.stream().unwrap()
}

fn language() -> impl Iterator<Item = (Stream, &'static kernel_tests::language::Kernels)> {
    LANGUAGE.iter().map(|kernels| (stream_on(kernels.read.device()), kernels))
}

/// Seeded values in -1..1.
fn noise(len: usize) -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| random.f32() * 2.0 - 1.0).collect()
}

/// Seeded whole numbers in -8..8, whose sums are exact in any order.
fn whole_numbers(len: usize) -> Vec<f32> {
    noise(len).into_iter().map(|x| (x * 8.0).floor()).collect()
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(found.len(), expected.len());
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        let allowed = tolerance * expected.abs().max(1.0);
        assert!((found - expected).abs() <= allowed, "{found} at {index} should be {expected}");
    }
}
