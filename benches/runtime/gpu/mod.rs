//! Our cost on AMD's runtime, beside raw calls and rocmrc.

mod copies;
mod crossings;
mod objects;

use std::sync::Barrier;
use std::thread;
use std::time::Duration;

use hip::{
    CodeObject, Device, DeviceBuffer, Grid, In, InOut, Kernel, Module, Program, Queue, Stream,
};
use rocmrc::hip::{HipContext, LaunchConfig, PushKernelArg};
use rocmrc::hiprtc::{GfxVersion, Hsaco};
use test_support::virtual_gpu;

use crate::raw::{RawStream, raw};
use crate::timing::{each, row};

const SAXPY: &str = r#"
extern "C" __global__ void saxpy(float a, const float* x, float* y, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}"#;
const BATCH: u32 = 100;

type Saxpy = Kernel<(f32, In<f32>, InOut<f32>, u32)>;

/// A stream with a kernel and its two buffers.
struct Ours {
    stream: Stream,
    saxpy: Saxpy,
    buffers: [DeviceBuffer<f32>; 2],
}

impl Ours {
    fn new(saxpy: &Saxpy) -> Self {
        let stream = saxpy.device().stream().unwrap();
        Self {
            buffers: [(); 2].map(|()| stream.zeros(1024).unwrap()),
            saxpy: saxpy.clone(),
            stream,
        }
    }

    fn launch(&mut self) {
        launch(&self.saxpy, &self.stream, &mut self.buffers).unwrap();
    }

    fn launches(&mut self) -> Duration {
        let time = submitting(|| self.launch());
        self.stream.synchronize().unwrap();
        time
    }
}

fn pair(saxpy: &Saxpy) -> (Ours, RawStream) {
    let ours = Ours::new(saxpy);
    let theirs = RawStream::new(&ours.stream, saxpy.as_raw().unwrap());
    (ours, theirs)
}

fn launch(saxpy: &Saxpy, queue: &Queue, [x, y]: &mut [DeviceBuffer<f32>; 2]) -> hip::Result<()> {
    // SAFETY: with n = 0 the kernel touches nothing.
    unsafe { saxpy.launch(queue, Grid::linear(64, 64), (1.0, &*x, y, 0)) }
}

/// The host's time for one submission. A virtual GPU is paused, as it would compete for the CPU.
fn submitting(submit: impl FnMut()) -> Duration {
    let _paused = virtual_gpu::is_present().then(virtual_gpu::pause);
    each(BATCH, submit)
}

fn then<T>(time: Duration, _finished: T) -> Duration {
    time
}

pub fn run(gpu: Device) {
    let code = Program::new(SAXPY).compile(gpu).unwrap();
    // SAFETY: the source runs nothing at load.
    let saxpy: Saxpy = unsafe { Module::load(gpu, &code) }.unwrap().kernel("saxpy").unwrap();
    launches(&saxpy);
    if gpu.properties().runtime_version.is_some_and(|version| version.major == 7) {
        beside_rocmrc(&saxpy, &code);
    } else {
        println!("rocmrc is built for ROCm 7, so it is left out");
    }
    growth(&saxpy);
    copies::run(&saxpy);
    crossings::run(&saxpy);
    objects::run(&saxpy, &code);
}

fn launches(saxpy: &Saxpy) {
    let (mut ours, mut theirs) = pair(saxpy);
    row(
        "launch, two buffers",
        1.10,
        &mut [
            ("hip", &mut || ours.launches()),
            ("raw", &mut || theirs.after(submitting(|| theirs.launch()))),
        ],
    );
    row(
        "launch and wait",
        1.25,
        &mut [
            ("hip", &mut || each(10, || (ours.launch(), ours.stream.synchronize().unwrap()).0)),
            ("raw", &mut || each(10, || (theirs.launch(), theirs.synchronize()).0)),
        ],
    );
    for length in [1, 16] {
        let Ours { stream, buffers, .. } = &mut ours;
        let record = |recorder: &hip::Recorder| {
            (0..length).try_for_each(|_| launch(saxpy, recorder, buffers))
        };
        let (graph, raw_graph) = (saxpy.device().graph(record).unwrap(), theirs.graph(length));
        row(
            &format!("graph replay, {length} launches"),
            1.10,
            &mut [
                ("hip", &mut || {
                    then(submitting(|| graph.launch(stream).unwrap()), stream.synchronize())
                }),
                ("raw", &mut || {
                    theirs.after(submitting(|| raw!(hipGraphLaunch(raw_graph, theirs.stream))))
                }),
            ],
        );
        raw!(hipGraphExecDestroy(raw_graph));
    }
    let (mut our_other, mut their_other) = pair(saxpy);
    row(
        "launch, two threads on their own streams",
        1.11,
        &mut [
            ("hip", &mut || {
                let time = on_two_threads([&mut ours, &mut our_other], Ours::launch);
                then(time, (ours.stream.synchronize(), our_other.stream.synchronize()))
            }),
            ("raw", &mut || {
                let time = on_two_threads([&mut theirs, &mut their_other], |raw| raw.launch());
                theirs.after(their_other.after(time))
            }),
        ],
    );
}

/// The slower thread's time for one launch.
fn on_two_threads<T: Send>(states: [&mut T; 2], launch: impl Fn(&mut T) + Sync) -> Duration {
    let _paused = virtual_gpu::is_present().then(virtual_gpu::pause);
    let (start, launch) = (&Barrier::new(2), &launch);
    thread::scope(|scope| {
        let threads = states.map(|state| {
            scope.spawn(move || {
                start.wait();
                each(4 * BATCH, || launch(state))
            })
        });
        threads.map(|thread| thread.join().unwrap()).into_iter().max().unwrap()
    })
}

fn beside_rocmrc(saxpy: &Saxpy, code: &CodeObject) {
    let mut ours = Ours::new(saxpy);
    let context = HipContext::new(0).unwrap();
    let stream = context.new_stream().unwrap();
    // rocmrc only carries this label, and has none for most GPUs.
    let code = Hsaco::from_binary(code.as_bytes().to_vec(), GfxVersion::Gfx1100);
    let function = context.load_module(code).unwrap().load_function("saxpy").unwrap();
    let [x, mut y] = [(); 2].map(|()| stream.alloc_zeros::<f32>(1024).unwrap());
    let config = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (64, 1, 1), shared_mem_bytes: 0 };
    let mut launch = || {
        // SAFETY: with n = 0 the kernel touches nothing.
        unsafe {
            stream
                .launch_builder(&function)
                .arg(&1f32)
                .arg(&x)
                .arg(&mut y)
                .arg(&0u32)
                .launch(config)
        }
        .unwrap();
    };
    row(
        "launch, beside rocmrc",
        1.0,
        &mut [
            ("hip", &mut || ours.launches()),
            ("rocmrc", &mut || then(submitting(&mut launch), stream.synchronize())),
        ],
    );
    row(
        "allocate and drop 4 KiB, cache warm",
        0.02,
        &mut [
            ("hip", &mut || each(BATCH, || drop(ours.stream.alloc::<u8>(4096).unwrap()))),
            // SAFETY: the memory is never read.
            ("rocmrc", &mut || each(BATCH, || drop(unsafe { stream.alloc::<u8>(4096) }.unwrap()))),
        ],
    );
}

/// Times the same operations with few and with many live buffers, turn about.
fn growth(saxpy: &Saxpy) {
    let (mut ours, gpu) = (Ours::new(saxpy), saxpy.device());
    let stream = gpu.stream().unwrap();
    let backing = stream.alloc::<u8>(100_000).unwrap();
    // Borrowed ranges are tracked as any buffer is, and leave the runtime's own tables alone.
    let crowd = |count| {
        // SAFETY: the ranges are disjoint parts of `backing`, and no work uses them.
        let one =
            |index| unsafe { DeviceBuffer::borrow_raw(gpu, backing.ptr().add(index).get(), 1) };
        (0..count).map(one).collect::<Vec<_>>()
    };
    let mut time = |count| {
        let _crowd = crowd(count);
        ours.launches();
        ours.launches() + each(BATCH, || drop(ours.stream.alloc::<u8>(4096)))
    };
    let time = std::cell::RefCell::new(&mut time);
    row(
        "launch and allocate among 100,000 buffers",
        1.10,
        &mut [
            ("hip", &mut || time.borrow_mut()(100_000)),
            ("among 10", &mut || time.borrow_mut()(10)),
        ],
    );
}
