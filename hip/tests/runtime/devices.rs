//! Several devices at once.

use std::thread;

use hip::ErrorKind::WrongDevice;
use hip::{Device, Pitch, Result, check, sys};
use test_support::virtual_gpu;

use crate::gate::Gate;
use crate::{Saxpy, assert_refused, on_every_gpu};

/// Copies from `from` to `to` on a stream of each, with the source's writer held up.
fn check_copies(to: Device, from: Device, len: usize) -> Result<()> {
    let (here, there) = (to.stream()?, from.stream()?);
    let data = Vec::from_iter(0..len as u32);
    for copier in [&here, &there] {
        let (mut src, mut dst, mut corner) =
            (there.upload(&data)?, here.zeros(len)?, here.zeros(4)?);
        let gate = Gate::on(&there);
        there.fill(src.slice_mut(..1), 77)?;
        gate.open_during(|| copier.copy(&mut dst, &src))?;
        copier.copy_pitched(&mut corner, Pitch::rows(2), &src, Pitch::rows(5), [2, 2, 1])?;
        there.fill(src.slice_mut(..8), 0)?;
        let copied = here.download(&dst)?;
        assert!(copied[0] == 77 && copied[1..] == data[1..], "from {from} to {to}");
        assert_eq!(here.download(&corner)?, [77, 1, 5, 6]);
    }
    Ok(())
}

#[test]
fn copies_between_any_two_devices() {
    on_every_gpu(|gpu| {
        for other in Device::all().into_iter().filter(|&other| other != gpu) {
            check_copies(gpu, other, 100)?;
            check_copies(other, gpu, 100)?;
        }
        Ok(())
    });
}

#[test]
fn without_peer_access_a_copy_goes_through_the_host() {
    virtual_gpu::isolated().gpus("gfx900,no-peer-access;gfx900,no-peer-access").run(|| {
        let gpus = Device::gpus().unwrap();
        // Longer than the staging memory.
        check_copies(gpus[0], gpus[1], 5 << 20).unwrap();
    });
}

#[test]
fn a_stream_waits_for_another_devices_event() {
    on_every_gpu(|gpu| {
        for other in Device::all().into_iter().filter(|&other| other != gpu) {
            for (first, second) in
                [(gpu.stream()?, other.stream()?), (other.stream()?, gpu.stream()?)]
            {
                let gate = Gate::on(&first);
                let event = first.record()?;
                gate.open_during(|| {
                    second.wait(&event)?;
                    second.synchronize()?;
                    event.is_complete().map(|complete| assert!(complete))
                })?;
            }
        }
        Ok(())
    });
}

#[test]
fn another_devices_things_are_refused() {
    on_every_gpu(|gpu| {
        let (own, saxpy) = (gpu.stream()?, Saxpy::on(gpu));
        let (x, mut y, pinned) = (own.zeros(4)?, own.zeros(4)?, gpu.pinned::<f32>(4)?);
        let graph = gpu.graph(|_| Ok(()))?;
        for other in Device::all().into_iter().filter(|&other| other != gpu) {
            let stream = other.stream()?;
            let (foreign_x, mut foreign_y) = (stream.zeros(4)?, stream.zeros(4)?);
            for result in [
                stream.fill(&mut y, 0.0),
                stream.download(&x).map(drop),
                stream.copy(&mut y, &x),
                stream.copy_from_pinned(&mut foreign_y, &pinned),
                saxpy.add(&stream, &mut foreign_y, &foreign_x),
                saxpy.add(&own, &mut y, &foreign_x),
                graph.launch(&stream),
                gpu.graph(|recorder| recorder.copy(&mut y, &foreign_x)).map(drop),
                stream.record()?.elapsed_since(&own.record()?).map(drop),
            ] {
                assert_refused(result, WrongDevice, &other.to_string());
            }
        }
        Ok(())
    });
}

fn current_device() -> Result<u32> {
    let mut ordinal = 0;
    // SAFETY: the call writes one integer.
    check("hipGetDevice", unsafe { sys::hipGetDevice(&mut ordinal) }).map(|()| ordinal as u32)
}

#[test]
fn each_call_uses_its_own_device_on_any_thread_and_leaves_the_current_one() {
    on_every_gpu(|current| {
        current.with_current(|| {
            for &gpu in Device::gpus()? {
                let (stream, saxpy) = (gpu.stream()?, Saxpy::on(gpu));
                let (x, mut y) = (stream.upload(&[1.0; 8])?, stream.zeros(8)?);
                saxpy.add(&stream, &mut y, &x)?;
                thread::scope(|scope| scope.spawn(|| saxpy.add(&stream, &mut y, &x)).join())
                    .unwrap()?;
                assert_eq!(stream.download(&y)?, [2.0; 8]);
                assert_eq!(gpu.with_current(current_device)?.ok(), gpu.properties().ordinal);
                assert_eq!(current_device().ok(), current.properties().ordinal);
            }
            Ok(())
        })?
    });
}
