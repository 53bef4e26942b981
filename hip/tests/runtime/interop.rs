//! Raw pointers, streams and submissions.

use std::ptr::null_mut;
use std::sync::mpsc;

use hip::ErrorKind::Unsupported;
use hip::{Device, DeviceBuffer, Stream, Tracked, check, sys};

use crate::gate::Gate;
use crate::{assert_refused, on_every_device, on_every_gpu};

#[test]
fn adopted_memory_and_tracked_values_are_released_after_their_work() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let owner = stream.upload(&[1u32; 4])?;
        let (freed, was_freed) = mpsc::channel();
        let handle = Tracked::new(device, freed.clone());
        // SAFETY: `owner` outlives the work, and is not used meanwhile.
        let mut adopted = unsafe {
            DeviceBuffer::adopt_raw(device, owner.ptr().get(), 4, move |_| freed.send(()).unwrap())
        };
        let gate = Gate::on(&stream);
        stream.fill(&mut adopted, 2)?;
        // SAFETY: the work does nothing.
        unsafe { stream.submit(&[handle.write()], |_| Ok(())) }?;
        drop((adopted, handle));
        assert!(was_freed.recv_timeout(std::time::Duration::from_millis(20)).is_err());
        drop(gate);
        assert_eq!(was_freed.iter().count(), 1);

        // SAFETY: as above.
        let borrowed = unsafe { DeviceBuffer::borrow_raw(device, owner.ptr().get(), 4) };
        assert_eq!(stream.download(&borrowed)?, [2; 4]);
        Ok(())
    });
}

#[test]
fn foreign_streams_are_borrowed_then_adopted() {
    on_every_gpu(|gpu| {
        let mut raw = null_mut();
        // SAFETY: the call writes one handle.
        let create =
            || unsafe { sys::hipStreamCreateWithFlags(&mut raw, sys::hipStreamNonBlocking) };
        check("hipStreamCreateWithFlags", gpu.with_current(create)?)?;
        // SAFETY: the stream is this GPU's, and only the adopter destroys it.
        let buffer = unsafe { Stream::borrow_raw(gpu, raw) }?.zeros::<u8>(4)?;
        // SAFETY: as above.
        let adopted = unsafe { Stream::adopt_raw(gpu, raw) }?;
        assert_eq!(adopted.download(&buffer)?, [0; 4]);
        assert_eq!(adopted.as_raw(), Some(raw));
        Ok(())
    });
}

#[test]
fn synchronize_covers_work_enqueued_behind_our_back() {
    on_every_gpu(|gpu| {
        let (stream, other) = (gpu.stream()?, gpu.stream()?);
        let (raw, buffer) = (stream.as_raw().unwrap(), stream.upload(&[0u8; 4])?);
        let gate = Gate::on(&other);
        // SAFETY: the handles are alive, and the buffer is left alone until the fill has finished.
        gpu.with_current(|| unsafe {
            let mut event = null_mut();
            check("hipEventCreate", sys::hipEventCreate(&mut event))?;
            check("hipEventRecord", sys::hipEventRecord(event, other.as_raw().unwrap()))?;
            check("hipStreamWaitEvent", sys::hipStreamWaitEvent(raw, event, 0))?;
            check("hipMemsetAsync", sys::hipMemsetAsync(buffer.ptr().get().cast(), 9, 4, raw))?;
            check("hipEventDestroy", sys::hipEventDestroy(event))
        })??;
        gate.open_during(|| {
            stream.synchronize()?;
            // SAFETY: the stream is alive.
            check("hipStreamQuery", unsafe { sys::hipStreamQuery(raw) })
        })?;
        assert_eq!(stream.download(&buffer)?, [9; 4]);
        Ok(())
    });
}

#[test]
fn each_kind_of_raw_work_is_refused_by_the_other_kind_of_device() {
    // SAFETY: the handle is refused before it is used.
    assert_refused(
        unsafe { Stream::borrow_raw(Device::host(), null_mut()) },
        Unsupported,
        "no HIP",
    );
    on_every_gpu(|gpu| {
        // SAFETY: the job does nothing.
        let job = unsafe { gpu.stream()?.submit(&[], |stream| stream.run_on_host(|| Ok(()))) };
        assert_refused(job, Unsupported, "host");
        Ok(())
    });
}

#[test]
fn an_unknown_status_is_an_error_with_its_code() {
    let error = check("hipFuture", Ok(sys::hipError_t(123_456))).unwrap_err();
    assert_eq!((error.call(), error.code()), (Some("hipFuture"), Some(123_456)));
}

#[test]
fn another_librarys_global_capture_neither_fails_our_work_nor_is_spoiled_by_it() {
    on_every_gpu(|gpu| {
        let (stream, theirs) = (gpu.stream()?, gpu.stream()?);
        let (raw, mode) =
            (theirs.as_raw().unwrap(), sys::hipStreamCaptureMode::hipStreamCaptureModeGlobal);
        // SAFETY: the stream is alive, and nothing else uses it during the capture.
        let begin = || unsafe { sys::hipStreamBeginCapture(raw, mode) };
        check("hipStreamBeginCapture", gpu.with_current(begin)?)?;
        let ours = stream.upload(&[5u8; 4]).and_then(|buffer| {
            // Not managed memory, which ROCm 7 refuses to allocate meanwhile, in any mode.
            drop(gpu.pinned::<u8>(4)?);
            stream.download(&buffer)
        });
        gpu.trim();
        let mut graph = null_mut();
        // SAFETY: the call writes one handle, which is destroyed once.
        unsafe {
            check("hipStreamEndCapture", sys::hipStreamEndCapture(raw, &mut graph))?;
            check("hipGraphDestroy", sys::hipGraphDestroy(graph))?;
        }
        assert_eq!(ours?, [5; 4]);
        Ok(())
    });
}
