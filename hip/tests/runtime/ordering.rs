//! Work in flight on several streams and threads.

use std::thread;

use hip::Priority;

use crate::gate::Gate;
use crate::{Saxpy, on_every_device, on_every_gpu};

#[test]
fn a_reader_on_another_stream_waits_for_the_writer() {
    on_every_device(|device| {
        let (writer, reader) = (device.stream()?, device.stream()?);
        let (mut shared, mut copy) = (writer.zeros::<u32>(64)?, reader.zeros::<u32>(64)?);
        let gate = Gate::on(&writer);
        writer.fill(&mut shared, 7)?;
        reader.copy(&mut copy, &shared)?;
        assert!(!reader.record()?.is_complete()?);
        assert_eq!(gate.open_during(|| reader.download(&copy))?, [7; 64]);
        Ok(())
    });
}

#[test]
fn a_writer_or_a_reuse_waits_for_the_first_of_two_readers() {
    on_every_device(|device| {
        let (writer, slow, quick) = (device.stream()?, device.stream()?, device.stream()?);
        for reuse in [false, true] {
            let (mut first, mut second) = (slow.zeros::<u32>(64)?, quick.zeros::<u32>(64)?);
            let mut shared = writer.upload(&[7u32; 64])?;
            let gate = Gate::on(&slow);
            slow.copy(&mut first, &shared)?;
            quick.copy(&mut second, &shared)?;
            quick.synchronize()?;
            if reuse {
                drop(shared);
                drop([writer.zeros::<u32>(64)?, writer.zeros::<u32>(64)?]);
            } else {
                writer.fill(&mut shared, 0)?;
            }
            gate.open_during(|| writer.synchronize())?;
            assert_eq!(slow.download(&first)?, [7; 64]);
        }
        Ok(())
    });
}

#[test]
fn a_dropped_stream_buffer_and_module_finish_their_work() {
    on_every_gpu(|gpu| {
        let (stream, saxpy) = (gpu.stream()?, Saxpy::on(gpu));
        let (x, mut y) = (stream.upload(&[2.0; 64])?, stream.zeros(64)?);
        let gate = Gate::on(&stream);
        saxpy.add(&stream, &mut y, &x)?;
        drop((x, saxpy, stream));
        gate.open_during(|| gpu.trim());
        assert_eq!(gpu.stream()?.download(&y)?, [2.0; 64]);
        Ok(())
    });
}

#[test]
fn the_next_upload_runs_while_the_last_is_being_used() {
    on_every_device(|device| {
        let (copier, computer) = (device.stream()?, device.stream()?);
        let (mut pinned, mut result) = (device.pinned::<u32>(64)?, computer.zeros::<u32>(64)?);
        let mut halves = [copier.alloc::<u32>(64)?, copier.alloc::<u32>(64)?];
        let mut gate = None;
        for round in 0..6 {
            let half = &mut halves[round % 2];
            pinned.write()?.fill(round as u32);
            copier.copy_from_pinned(&mut *half, &pinned)?;
            // This returns although the last round's use of the other half is held up.
            copier.synchronize()?;
            gate = Some(Gate::on(&computer));
            computer.copy(&mut result, &*half)?;
        }
        drop(gate);
        assert_eq!(computer.download(&result)?, [5; 64]);
        Ok(())
    });
}

#[test]
fn split_halves_are_written_from_two_threads() {
    on_every_device(|device| {
        let mut buffer = device.stream()?.zeros::<u32>(128)?;
        let (head, tail) = buffer.split_at_mut(64);
        thread::scope(|scope| {
            for (mut half, priority, last) in
                [(head, Priority::High, 100), (tail, Priority::Low, 101)]
            {
                scope.spawn(move || {
                    let stream = device.stream_with_priority(priority).unwrap();
                    (0..=last).for_each(|value| stream.fill(&mut half, value).unwrap());
                });
            }
        });
        assert_eq!(device.stream()?.download(&buffer)?, [[100; 64], [101; 64]].concat());
        Ok(())
    });
}

#[test]
fn work_runs_with_nobody_waiting_for_it() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let _buffer = stream.zeros::<u32>(64)?;
        let event = stream.record()?;
        while !event.is_complete()? {
            thread::yield_now();
        }
        Ok(())
    });
}
