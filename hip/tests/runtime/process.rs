//! Faults, failed allocations and exit, each in a process of its own.

use std::cell::RefCell;
use std::task::{Context, Waker};
use std::time::Duration;
use std::{mem, thread};

use hip::ErrorKind::{DeviceLost, OutOfMemory};
use hip::{Device, DeviceBuffer, DevicePtr, Error, ErrorKind, Grid, Module, Program, Stream};
use test_support::{isolated, virtual_gpu};

use crate::gate::Gate;
use crate::{Saxpy, assert_refused};

#[test]
fn a_failed_host_job_is_the_error_from_then_on() {
    isolated().run(|| {
        let stream = Device::host().stream().unwrap();
        let buffer = stream.zeros::<u8>(4).unwrap();
        let gate = Gate::on(&stream);
        for message in ["first", "second"] {
            let job = move || Err(Error::new(ErrorKind::Runtime, message));
            // SAFETY: the job touches nothing.
            unsafe { stream.submit(&[], move |stream| stream.run_on_host(job)) }.unwrap();
        }
        drop(gate);
        assert_refused(stream.download(&buffer), DeviceLost, "first");
        assert_refused(Device::host().stream(), DeviceLost, "first");
    });
}

#[test]
fn a_gpu_fault_is_reported_once_and_nothing_panics() {
    let outcome = virtual_gpu::isolated().options("report-faults").outcome(|| {
        let gpu = Device::best();
        let (stream, Saxpy(saxpy)) = (gpu.stream().unwrap(), Saxpy::on(gpu));
        let mut y = stream.zeros(4).unwrap();
        let wild = DevicePtr::new(std::ptr::without_provenance_mut(0x1000));
        // SAFETY: it is not, but the virtual GPU stops the access and reports a fault.
        let launched = unsafe { saxpy.launch(&stream, Grid::linear(4, 4), (1.0, wild, &mut y, 4)) };
        let first = launched.and_then(|()| stream.synchronize()).unwrap_err();
        assert_refused(stream.download(&y), DeviceLost, first.message());
        drop((y, saxpy, stream));
        gpu.trim();
    });
    if let Some(outcome) = outcome {
        assert!(!outcome.stderr.contains("panicked"), "{outcome:?}");
        // Earlier runtimes end the process themselves.
        assert_eq!(outcome.status.success(), test_support::rocm() == Some(7), "{outcome:?}");
    }
}

#[test]
fn a_full_gpu_frees_its_cache_and_recovers() {
    virtual_gpu::isolated().gpus("gfx900,memory=268435456").run(|| {
        let gpu = Device::best();
        let stream = gpu.stream().unwrap();
        gpu.set_cache_limit(usize::MAX);
        let first = stream.alloc::<u8>(150 << 20).unwrap();
        assert_refused(stream.alloc::<u8>(140 << 20), OutOfMemory, "hipMalloc returned 2");
        drop(first);
        let mut second = stream.alloc::<u8>(140 << 20).unwrap();
        stream.fill(second.slice_mut(..4), 1).unwrap();
        assert_eq!(stream.download(second.slice(..4)).unwrap(), [1; 4]);

        virtual_gpu::fail_host_allocations(u64::MAX);
        assert_refused(gpu.pinned::<u8>(4096), OutOfMemory, "4096 bytes");
        virtual_gpu::fail_host_allocations(0);
        gpu.pinned::<u8>(4096).unwrap();
    });
}

#[test]
fn freeing_pinned_memory_spares_the_next_owner_of_its_address() {
    virtual_gpu::isolated().options("slow-free").run(|| {
        // Large enough for a mapping of its own, which the next one of this size takes over.
        const BYTES: usize = 64 << 20;
        let gpu = Device::best();
        let stream = gpu.stream().unwrap();
        let pinned = gpu.pinned::<u8>(BYTES).unwrap();
        let before = virtual_gpu::counts().allocations;
        drop(pinned);
        while virtual_gpu::counts().allocations >= before {
            thread::yield_now();
        }
        thread::sleep(Duration::from_millis(10));
        let _buffer = stream.alloc::<u8>(BYTES).unwrap();
        gpu.trim();
        assert_eq!(virtual_gpu::counts().allocations, before);
    });
}

#[test]
fn a_module_with_a_managed_variable_is_unloaded() {
    virtual_gpu::isolated().run(|| {
        const SOURCE: &str = "__attribute__((managed)) __device__ int count;
            extern \"C\" __global__ void check() { if (++count > 1) printf(\"twice\"); }";
        let gpu = Device::best();
        let code = Program::new(SOURCE).compile(gpu).unwrap();
        assert!(code.kernels()[0].calls_host);
        // SAFETY: the source runs nothing at load.
        let module = unsafe { Module::load(gpu, &code) }.unwrap();
        let before = virtual_gpu::counts().executables;
        drop(module);
        gpu.trim();
        assert_eq!(virtual_gpu::counts().executables, before - 1);
    });
}

#[test]
fn pinned_memory_dropped_inside_a_foreign_call_is_freed_later() {
    virtual_gpu::isolated().run(|| {
        let gpu = Device::best();
        let pinned = gpu.pinned::<u8>(4096).unwrap();
        let before = virtual_gpu::counts().allocations;
        gpu.with_current(|| (drop(pinned), gpu.trim())).unwrap();
        gpu.trim();
        assert_eq!(virtual_gpu::counts().allocations, before - 1);
    });
}

#[test]
fn exit_is_clean_with_work_an_await_and_frees_pending() {
    isolated().run(|| {
        for device in test_support::devices() {
            let stream = device.stream().unwrap();
            let mut buffer = stream.alloc::<u32>(1 << 14).unwrap();
            (0..50).for_each(|value| stream.fill(&mut buffer, value).unwrap());
            let mut future = Box::pin(stream.record().unwrap().into_future());
            drop(future.as_mut().poll(&mut Context::from_waker(Waker::noop())));
            mem::forget(future);
            device.set_cache_limit(0);
        }
    });
}

#[test]
fn exit_is_clean_while_other_threads_allocate_and_free() {
    isolated().run(|| {
        let (started, has_started) = std::sync::mpsc::channel();
        for device in test_support::devices() {
            let started = started.clone();
            device.set_cache_limit(0);
            thread::spawn(move || {
                let stream = device.stream().unwrap();
                loop {
                    drop(stream.upload(&[1u8; 64]).and(device.pinned::<u8>(64)));
                    let _ = started.send(());
                }
            });
            has_started.try_iter().count();
            has_started.recv().unwrap();
        }
    });
}

#[test]
fn values_may_be_dropped_by_thread_local_and_exit_destructors() {
    type Kept = Vec<(Stream, DeviceBuffer<u8>, hip::Event)>;
    thread_local!(static LOCAL: RefCell<Kept> = RefCell::default());
    static GLOBAL: std::sync::Mutex<Kept> = std::sync::Mutex::new(Vec::new());
    extern "C" fn after_the_runtime() {
        GLOBAL.lock().unwrap().clear();
        Device::all().into_iter().for_each(Device::trim);
    }
    let make = || {
        let streams = test_support::devices().into_iter().map(|device| device.stream().unwrap());
        let keep = |stream: Stream| (stream.zeros(64).unwrap(), stream.record().unwrap(), stream);
        streams.map(keep).map(|(buffer, event, stream)| (stream, buffer, event)).collect()
    };
    isolated().run(|| {
        // SAFETY: the handler takes no arguments. Registered first, it runs last.
        unsafe { libc::atexit(after_the_runtime) };
        *GLOBAL.lock().unwrap() = make();
        thread::spawn(move || LOCAL.set(make())).join().unwrap();
        LOCAL.set(make());
    });
}
