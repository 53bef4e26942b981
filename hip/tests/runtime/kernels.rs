//! Modules and launches on GPUs. `tests/kernels` has those that also run on the host.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use hip::ErrorKind::{InvalidArgument, InvalidLaunch, NotFound, SignatureMismatch, Unsupported};
use hip::{CodeObject, Device, Grid, In, InOut, Module, View};

use crate::gate::Gate;
use crate::{Saxpy, assert_refused, module, on_every_gpu};

#[test]
fn the_host_refuses_gpu_code() {
    let code = CodeObject::parse(include_bytes!("../code/fixtures/gfx900.co")).unwrap();
    // SAFETY: the code runs nothing at load.
    assert_refused(unsafe { Module::load(Device::host(), &code) }, Unsupported, "hip-build");
}

#[test]
fn a_wrong_signature_is_refused_naming_the_argument() {
    on_every_gpu(|gpu| {
        let module = module(gpu);
        let refused =
            |result: hip::Result<()>, words| assert_refused(result, SignatureMismatch, words);
        refused(module.kernel::<(f32, In<f32>, InOut<f32>)>("saxpy").map(drop), "argument 4");
        refused(module.kernel::<(f64, In<f32>, InOut<f32>, u32)>("saxpy").map(drop), "argument 1");
        refused(
            module.kernel::<(f32, u64, InOut<f32>, u32)>("saxpy").map(drop),
            "pointer as argument 2",
        );
        refused(module.kernel::<(u8,)>("advance").map(drop), "`u8` is one too many");
        assert_refused(module.kernel::<()>("missing"), NotFound, "saxpy");
        Ok(())
    });
}

#[test]
fn a_grid_past_a_limit_is_refused_naming_it() {
    on_every_gpu(|gpu| {
        let (stream, reverse) = (gpu.stream()?, module(gpu).kernel::<(InOut<u32>,)>("reverse")?);
        let mut values = stream.zeros(1)?;
        // SAFETY: none of these grids runs a thread.
        let mut launch = |grid| unsafe { reverse.launch(&stream, grid, (&mut values,)) };
        for (grid, words) in [
            (Grid::new([1 << 26, 1, 1], [64, 1, 1]), "threads in all blocks along x"),
            (Grid::new([1, 1 << 26, 1], [1, 64, 1]), "along y"),
            (Grid::new([1, 1, 1 << 26], [1, 1, 64]), "along z"),
            (Grid::linear(usize::MAX, 64), "blocks along x"),
            (Grid::new([1; 3], [65536, 65536, 1]), "threads per block along x"),
            (Grid::new([1; 3], [16, 16, 1]), "256 threads per block pass the limit of 128"),
            (Grid::linear(10, 0), "no threads"),
            (Grid::linear(1, 1).shared_bytes(gpu.properties().max_shared_bytes), "shared memory"),
        ] {
            assert_refused(launch(grid), InvalidLaunch, words);
        }
        launch(Grid::linear(0, 64))?;
        stream.synchronize()
    });
}

#[test]
fn dynamic_shared_memory_attributes_and_occupancy() {
    on_every_gpu(|gpu| {
        let (stream, reverse) = (gpu.stream()?, module(gpu).kernel::<(InOut<u32>,)>("reverse")?);
        let mut values = stream.upload(&Vec::from_iter(0..100))?;
        // SAFETY: the one block has a thread and a word of shared memory for each value.
        unsafe {
            reverse.launch(&stream, Grid::linear(100, 100).shared_bytes(400), (&mut values,))
        }?;
        assert_eq!(stream.download(&values)?, Vec::from_iter((0..100).rev()));

        let attributes = reverse.attributes()?;
        assert_eq!(attributes.max_threads_per_block, 128);
        assert!(attributes.static_shared_bytes >= 4 && attributes.registers > 0, "{attributes:?}");
        assert!((1..=128).contains(&reverse.suggested_block_size(0)?));
        assert!(reverse.occupancy(64, 0)? > reverse.occupancy(64, 40_000)?);
        assert_refused(reverse.occupancy(0, 0), InvalidLaunch, "no threads");
        Ok(())
    });
}

#[test]
fn none_is_a_null_pointer() {
    on_every_gpu(|gpu| {
        let stream = gpu.stream()?;
        let first_or = module(gpu).kernel::<(In<i32>, i32, InOut<i32>)>("first_or")?;
        let (values, mut out) = (stream.upload(&[4])?, stream.zeros(2)?);
        // SAFETY: the one thread reads one value, if given any, and writes one.
        unsafe {
            first_or.launch(
                &stream,
                Grid::linear(1, 1),
                (Some(&values), -1, out.slice_mut(..1)),
            )?;
            first_or.launch(
                &stream,
                Grid::linear(1, 1),
                (None::<View<i32>>, -1, out.slice_mut(1..)),
            )?;
        }
        assert_eq!(stream.download(&out)?, [4, -1]);
        Ok(())
    });
}

#[test]
fn globals_are_ordered_against_launches() {
    on_every_gpu(|gpu| {
        let (launcher, other, module) = (gpu.stream()?, gpu.stream()?, module(gpu));
        let (total, steps) = (module.global::<u32>("total")?, module.global::<u32>("steps")?);
        steps.write(&other, &[1, 20, 300])?;
        let gate = Gate::on(&launcher);
        // SAFETY: each of the three blocks reads its own step, and adds atomically.
        unsafe { module.kernel::<()>("advance")?.launch(&launcher, Grid::linear(3, 1), ()) }?;
        assert_eq!(gate.open_during(|| total.read(&other))?, [321]);

        assert_refused(steps.write(&other, &[1]), InvalidArgument, "1 elements into 3");
        assert_refused(module.global::<u64>("steps"), SignatureMismatch, "12 bytes");
        assert_refused(module.global::<u32>("missing"), NotFound, "missing");
        Ok(())
    });
}

#[test]
fn a_cooperative_launch_runs_if_it_fits() {
    on_every_gpu(|gpu| {
        let (stream, Saxpy(saxpy)) = (gpu.stream()?, Saxpy::on(gpu));
        let (x, mut y) = (stream.upload(&[2.0; 128])?, stream.zeros(128)?);
        let mut launch = |queue: &hip::Queue, blocks| {
            let grid = Grid::new([blocks, 1, 1], [64, 1, 1]).cooperative();
            // SAFETY: thread i < 128 touches only x[i] and y[i].
            unsafe { saxpy.launch(queue, grid, (1.0, &x, &mut y, 128)) }
        };
        assert_refused(gpu.graph(|recorder| launch(recorder, 2)), Unsupported, "graph");
        if !gpu.properties().cooperative_launch {
            assert_refused(launch(&stream, 2), Unsupported, "no cooperative launch");
            return Ok(());
        }
        assert_refused(launch(&stream, 1 << 20), InvalidLaunch, "fewer");
        launch(&stream, 2)?;
        assert_eq!(stream.download(&y)?, [2.0; 128]);
        Ok(())
    });
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only counts, and leaves the rest to `System`.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, ptr: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract.
        unsafe { System.dealloc(ptr, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_launch_allocates_nothing() {
    on_every_gpu(|gpu| {
        let (stream, saxpy) = (gpu.stream()?, Saxpy::on(gpu));
        let (x, mut y) = (stream.zeros(4)?, stream.zeros(4)?);
        let before = ALLOCATIONS.get();
        (0..100).try_for_each(|_| saxpy.add(&stream, &mut y, &x))?;
        assert_eq!(ALLOCATIONS.get(), before);
        Ok(())
    });
}
