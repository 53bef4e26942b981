//! Work that passes from one stream, GPU or thread to another.

use std::ptr::null_mut;

use futures_lite::future::block_on;
use hip::Device;
use hip::sys::hipEventDisableTiming;

use super::{Saxpy, launch, pair};
use crate::raw::raw;
use crate::size_name;
use crate::timing::{each, row};

pub fn run(saxpy: &Saxpy) {
    let ((mut ours, theirs), (our_other, their_other)) = (pair(saxpy), pair(saxpy));
    let mut event = null_mut();
    raw!(hipEventCreateWithFlags(&mut event, hipEventDisableTiming));
    let mut our_turns = || {
        for stream in [&ours.stream, &our_other.stream] {
            launch(saxpy, stream, &mut ours.buffers).unwrap();
        }
    };
    let their_turns = || {
        for [now, next] in [[&theirs, &their_other], [&their_other, &theirs]] {
            now.launch();
            raw!(hipEventRecord(event, now.stream));
            raw!(hipStreamWaitEvent(next.stream, event, 0));
        }
    };
    let drained = |time| theirs.after(their_other.after(time));
    row(
        "a launch on each of two streams in turn",
        1.25,
        &mut [
            ("hip", &mut || drained(each(10, &mut our_turns))),
            ("raw", &mut || drained(each(10, their_turns))),
        ],
    );

    let mut awaited = || {
        ours.launch();
        block_on(ours.stream.record().unwrap().into_future()).unwrap();
    };
    let blocked = || {
        theirs.launch();
        raw!(hipEventRecord(event, theirs.stream));
        raw!(hipEventSynchronize(event));
    };
    row(
        "launch and await",
        1.25,
        &mut [("hip", &mut || each(10, &mut awaited)), ("raw", &mut || each(10, blocked))],
    );
    raw!(hipEventDestroy(event));

    let Some(far) = Device::gpus().unwrap().get(1) else { return };
    for bytes in [4 << 10, 23 << 20] {
        let source = far.stream().unwrap().alloc::<u8>(bytes).unwrap();
        let mut copy = ours.stream.alloc::<u8>(bytes).unwrap();
        let (to, from, count) = (copy.ptr().get(), source.ptr().get(), crate::batch_for(bytes));
        let mut copied = || {
            ours.stream.copy(&mut copy, &source).and_then(|()| ours.stream.synchronize()).unwrap()
        };
        row(
            &format!("between two GPUs, {}", size_name(bytes)),
            1.25,
            &mut [
                ("hip", &mut || each(count, &mut copied)),
                ("raw", &mut || {
                    each(count, || (theirs.copy(to, from, bytes), theirs.synchronize()).0)
                }),
            ],
        );
    }
}
