//! Making and destroying things. Ours are destroyed on another thread, which `trim` waits for.

use std::ptr::null_mut;

use hip::{CodeObject, Module};

use super::{Saxpy, launch, pair};
use crate::raw::raw;
use crate::timing::{each, row, wanted};

pub fn run(saxpy: &Saxpy, code: &CodeObject) {
    let (gpu, (mut ours, theirs)) = (saxpy.device(), pair(saxpy));
    let compare = |name, ours: &mut dyn FnMut(), raw: &dyn Fn()| {
        if wanted(name) {
            gpu.trim();
        }
        let mut ours = || each(1, || ((0..10).for_each(|_| ours()), gpu.trim()).0) / 10;
        row(name, 1.25, &mut [("hip", &mut ours), ("raw", &mut || each(10, raw))]);
    };
    compare(
        "record an event and wait",
        &mut || ours.stream.record().unwrap().synchronize().unwrap(),
        &|| {
            let mut event = null_mut();
            raw!(hipEventCreate(&mut event));
            raw!(hipEventRecord(event, theirs.stream));
            raw!(hipEventSynchronize(event));
            raw!(hipEventDestroy(event));
        },
    );
    compare("make and drop a stream", &mut || drop(gpu.stream()), &|| {
        let mut stream = null_mut();
        raw!(hipStreamCreateWithFlags(&mut stream, hip::sys::hipStreamNonBlocking));
        raw!(hipStreamDestroy(stream));
    });
    compare(
        "make and drop 1 MiB of zeroed pinned memory",
        &mut || drop(gpu.pinned::<u8>(1 << 20)),
        &|| {
            let mut ptr = null_mut();
            raw!(hipHostMalloc(&mut ptr, 1 << 20, 0));
            // SAFETY: it has just been allocated.
            unsafe { ptr.cast::<u8>().write_bytes(0, 1 << 20) };
            raw!(hipHostFree(ptr));
        },
    );
    compare(
        "make and drop 1 MiB of zeroed managed memory",
        &mut || drop(gpu.managed::<u8>(1 << 20)),
        &|| {
            let mut ptr = null_mut();
            raw!(hipMallocManaged(&mut ptr, 1 << 20, hip::sys::hipMemAttachGlobal));
            // SAFETY: it has just been allocated.
            unsafe { ptr.cast::<u8>().write_bytes(0, 1 << 20) };
            raw!(hipFree(ptr));
        },
    );
    // SAFETY: the source runs nothing at load.
    let load = || unsafe { Module::load(gpu, code) }.unwrap().kernel("saxpy").unwrap();
    compare("load and drop a module", &mut || drop::<Saxpy>(load()), &|| {
        let (mut module, mut function) = (null_mut(), null_mut());
        raw!(hipModuleLoadData(&mut module, code.as_bytes().as_ptr().cast()));
        raw!(hipModuleGetFunction(&mut function, module, c"saxpy".as_ptr()));
        raw!(hipModuleUnload(module));
    });
    let mut record = |recorder: &hip::Recorder| {
        (0..16).try_for_each(|_| launch(saxpy, recorder, &mut ours.buffers))
    };
    compare(
        "record and drop a graph of 16 launches",
        &mut || drop(gpu.graph(&mut record)),
        &|| {
            raw!(hipGraphExecDestroy(theirs.graph(16)));
        },
    );
}
