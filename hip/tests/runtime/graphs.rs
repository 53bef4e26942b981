//! Recording and replay.

use std::ptr::null_mut;
use std::thread;

use hip::{Device, DeviceBuffer, Graph, Result, sys};

use crate::gate::Gate;
use crate::{Saxpy, on_every_device, on_every_gpu};

#[test]
fn recording_runs_nothing_and_each_replay_sees_current_data() {
    on_every_device(|device| {
        let stream = device.stream()?;
        let (mut input, mut output) = (stream.zeros::<f64>(4)?, stream.zeros::<f64>(8)?);
        let graph = device.graph(|recorder| {
            let mut scratch = recorder.alloc::<f64>(4)?;
            recorder.fill(&mut output, 0.1)?;
            recorder.copy(&mut scratch, &input)?;
            recorder.copy(output.slice_mut(2..6), &scratch)
        })?;
        assert_eq!(stream.download(&output)?, [0.0; 8]);
        for x in [1.0, 2.0] {
            stream.fill(&mut input, x)?;
            graph.launch(&stream)?;
            assert_eq!(stream.download(&output)?, [0.1, 0.1, x, x, x, x, 0.1, 0.1]);
        }
        Ok(())
    });
}

#[test]
fn an_empty_graph_replays() {
    on_every_device(|device| {
        let stream = device.stream()?;
        device.graph(|_| Ok(()))?.launch(&stream)?;
        stream.synchronize()
    });
}

#[test]
fn a_replay_is_ordered_against_other_streams_and_outlives_its_graph() {
    on_every_device(|device| {
        let (replayer, other) = (device.stream()?, device.stream()?);
        let (mut input, mut output) = (other.upload(&[1u32; 4])?, other.zeros::<u32>(4)?);
        let graph = device.graph(|recorder| recorder.copy(&mut output, &input))?;
        let gate = Gate::on(&replayer);
        graph.launch(&replayer)?;
        drop(graph);
        other.fill(&mut input, 2)?;
        assert_eq!(gate.open_during(|| other.download(&output))?, [1; 4]);
        Ok(())
    });
}

#[test]
fn replays_from_two_threads_take_turns_and_keep_their_module() {
    on_every_gpu(|gpu| {
        let (stream, saxpy) = (gpu.stream()?, Saxpy::on(gpu));
        let (x, mut y) = (stream.upload(&[1.0; 100])?, stream.zeros(100)?);
        let graph =
            gpu.graph(|recorder| (0..2).try_for_each(|_| saxpy.add(recorder, &mut y, &x)))?;
        drop((x, saxpy));
        gpu.trim();
        thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| {
                    let stream = gpu.stream().unwrap();
                    (0..25).for_each(|_| graph.launch(&stream).unwrap());
                });
            }
        });
        assert_eq!(stream.download(&y)?, [100.0; 100]);
        Ok(())
    });
}

/// Builds a graph of one fill, and runs `body` on another thread in the midst of its capture.
fn during_a_capture(
    device: Device,
    body: impl FnOnce() -> Result<()> + Send + 'static,
) -> Result<(Graph, DeviceBuffer<u8>)> {
    let mut filled = device.stream()?.zeros(4)?;
    let graph = device.graph(|recorder| {
        // SAFETY: the work enqueues nothing, and only waits for another thread.
        unsafe { recorder.submit(&[], |_| thread::spawn(body).join().unwrap()) }?;
        recorder.fill(&mut filled, 7)
    })?;
    Ok((graph, filled))
}

#[test]
fn other_threads_work_as_usual_during_a_capture() {
    on_every_gpu(|gpu| {
        let (graph, filled) = during_a_capture(gpu, move || {
            let (stream, other, saxpy) = (gpu.stream()?, gpu.stream()?, Saxpy::on(gpu));
            let (x, mut y) = (stream.upload(&[1.0; 4])?, gpu.managed(4)?);
            saxpy.add(&other, &mut y, &x)?;
            assert_eq!(y.read()?, [1.0; 4]);
            drop((x, y, saxpy, gpu.pinned::<u8>(4)?));
            gpu.trim();
            Ok(())
        })?;
        let stream = gpu.stream()?;
        graph.launch(&stream)?;
        assert_eq!(stream.download(&filled)?, [7; 4]);
        Ok(())
    });
}

#[test]
fn a_capture_that_another_library_spoils_harms_no_later_stream() {
    on_every_gpu(|gpu| {
        let buffer = gpu.stream()?.upload(&[0u8; 4])?;
        let ptr = buffer.ptr();
        // From ROCm 6, any blocking call on the null stream spoils every capture in the process.
        let blocking_call = move || {
            // SAFETY: the range is the buffer's, which nothing else uses.
            gpu.with_current(|| unsafe {
                drop(sys::hipMemset(ptr.get().cast(), 0, 4));
                drop(sys::hipStreamSynchronize(null_mut()));
            })
        };
        drop(during_a_capture(gpu, blocking_call));
        gpu.trim();
        for stream in (0..8).map(|_| gpu.stream()).collect::<Result<Vec<_>>>()? {
            assert_eq!(stream.download(&stream.upload(&[3u8; 4])?)?, [3; 4]);
        }
        Ok(())
    });
}
