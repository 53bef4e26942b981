//! Whatever fails, nothing is released early and nothing hangs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Rig;
use super::random::Program;
use crate::{Error, ErrorKind, Priority, Stream};

#[test]
fn each_call_fails_in_turn() {
    for seed in 0..3 {
        let clean = Rig::new(seed);
        let calls = clean.calls(|| Program::run(&clean, seed, 60).unwrap()).len();
        let mut reported = 0;
        for call in 0..calls {
            let rig = Rig::new(seed);
            rig.backend.machine().failing_call = Some(call);
            if let Err(error) = Program::run(&rig, seed, 60) {
                assert_eq!(error.code(), Some(999), "{error}");
                reported += 1;
            }
            rig.finish();
        }
        assert!(reported > calls / 4, "only {reported} of {calls} failures were reported");
    }
}

/// Makes the call after the next `skipped` fail.
fn fail_after(rig: &Rig, skipped: usize) {
    let mut machine = rig.backend.machine();
    machine.failing_call = Some(machine.calls.len() + skipped);
}

#[test]
fn a_failed_wait_poisons_the_device_and_leaks() {
    let rig = Rig::stalled();
    let [stream] = rig.streams();
    let buffer = stream.zeros::<u8>(8).unwrap();
    let event = stream.record().unwrap();
    fail_after(&rig, 0);
    let first = event.synchronize().unwrap_err();
    assert_eq!((first.kind(), first.call()), (ErrorKind::DeviceLost, Some("wait_event")));
    assert_eq!(stream.download(&buffer).unwrap_err().call(), first.call());
    assert_eq!(stream.alloc::<u8>(1).unwrap_err().call(), first.call());

    let calls = rig.calls(|| {
        drop((buffer, event, stream));
        rig.finish();
    });
    assert!(!calls.iter().any(|call| call.starts_with("destroy") || *call == "free"), "{calls:?}");
}

#[test]
fn an_await_ends_when_the_device_fails() {
    let rig = Rig::stalled();
    let [stream] = rig.streams();
    let _buffer = stream.zeros::<u8>(8).unwrap();
    let event = stream.record().unwrap();
    fail_after(&rig, 3);
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    assert_eq!(runtime.block_on(event.into_future()).unwrap_err().kind(), ErrorKind::DeviceLost);
}

#[test]
fn a_slice_copy_that_fails_halfway_is_finished_when_it_returns() {
    let rig = Rig::stalled();
    let [stream] = rig.streams();
    let buffer = stream.upload(&[7u8; 64]).unwrap();
    let (mut host, pitch) = ([0u8; 64], crate::Pitch::planes(4, 4));
    fail_after(&rig, 1);
    stream.copy_pitched_to_host(&mut host, pitch, &buffer, pitch, [2, 3, 2]).unwrap_err();
    assert_eq!(host[..2], [7, 7]);
}

#[test]
fn a_submission_that_fails_or_panics_is_still_stamped() {
    for panics in [false, true] {
        let rig = Rig::stalled();
        let [first, second] = rig.streams();
        let mut buffer = first.alloc::<u8>(8).unwrap();
        let ptr = buffer.ptr();
        let submit = || {
            first.enqueue(&[buffer.view_mut().access()], move |stream| {
                // SAFETY: the range is the buffer's.
                unsafe {
                    stream.backend().fill(stream.raw(), ptr, crate::backend::Word::U8(3), 8)
                }?;
                assert!(!panics);
                Err(Error::new(ErrorKind::Runtime, "too late"))
            })
        };
        assert!(!matches!(catch_unwind(AssertUnwindSafe(submit)), Ok(Ok(()))));
        assert_eq!(second.download(&buffer).unwrap(), [3; 8]);
        rig.finish();
    }
}

#[test]
fn a_capture_that_fails_or_panics_leaves_nothing_behind() {
    let rig = Rig::new(0);
    for (in_capture, panics) in [(false, false), (false, true), (true, false), (true, true)] {
        let fail = move || {
            assert!(!panics);
            Err(Error::new(ErrorKind::Runtime, "no"))
        };
        let graph = catch_unwind(AssertUnwindSafe(|| {
            rig.device.graph(|recorder| {
                recorder.zeros::<u8>(8)?;
                if in_capture { recorder.enqueue(&[], move |_| fail()) } else { fail() }
            })
        }));
        assert_eq!(graph.map(|graph| graph.is_err()).ok(), (!panics).then_some(true));
    }
    rig.finish_without_leaks();
}

#[test]
fn a_device_that_fails_during_a_copy_takes_only_that_buffer_with_it() {
    let near = Rig::stalled();
    let far = Rig::on(near.backend.clone());
    let ([here], [there]) = (near.streams(), far.streams());
    let (src, mut dst) = (here.upload(&[1u8; 8]).unwrap(), there.upload(&[0u8; 8]).unwrap());
    here.copy(&mut dst, &src).unwrap();
    let event = here.record().unwrap();
    fail_after(&near, 0);
    event.synchronize().unwrap_err();

    assert_eq!(there.wait(&event).unwrap_err().kind(), ErrorKind::DeviceLost);
    far.device.health().unwrap();
    for _ in 0..2 {
        assert_eq!(there.fill(&mut dst, 2).unwrap_err().kind(), ErrorKind::DeviceLost);
    }
    far.device.health().unwrap();

    drop(dst);
    assert_eq!(there.download(&there.zeros::<u8>(8).unwrap()).unwrap(), [0; 8]);
    far.finish();
}

#[test]
fn a_borrowed_stream_is_left_alone_once_dropped_even_if_it_never_drained() {
    let rig = Rig::stalled();
    let raw = rig.device.backend().create_stream(Priority::Normal).unwrap();
    // SAFETY: the stream is this device's, and is never destroyed.
    let stream = unsafe { Stream::borrow_raw(rig.device, raw.0.cast()) }.unwrap();
    let mut pinned = rig.device.pinned::<u8>(8).unwrap();
    stream.copy_to_pinned(&mut pinned, &stream.zeros(8).unwrap()).unwrap();
    rig.device.poison(Error::new(ErrorKind::Runtime, "a fault"));
    drop(stream);
    let calls = rig.calls(|| assert_eq!(pinned.read().unwrap_err().message(), "a fault"));
    assert_eq!(calls, [""; 0]);
}

#[test]
fn a_mark_that_outlives_a_borrowed_stream_asks_the_runtime_nothing() {
    let rig = Rig::stalled();
    let raw = rig.device.backend().create_stream(Priority::Normal).unwrap();
    // SAFETY: the stream is this device's, and is never destroyed.
    let stream = unsafe { Stream::borrow_raw(rig.device, raw.0.cast()) }.unwrap();
    let _buffer = stream.zeros::<u8>(8).unwrap();
    let mark = stream.timeline().tail().mark().unwrap().unwrap();
    rig.device.poison(Error::new(ErrorKind::Runtime, "a fault"));
    drop(stream);
    let calls = rig.calls(|| assert_eq!(mark.wait().unwrap_err().message(), "a fault"));
    assert_eq!(calls, [""; 0]);
}
