//! Recording and replay.

use std::thread;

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
