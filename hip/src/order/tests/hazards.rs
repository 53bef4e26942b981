//! One test for each way that asynchronous work goes wrong, and for what must stay cheap.

use std::sync::{Arc, Barrier, mpsc};
use std::time::Duration;
use std::{mem, thread};

use super::{Rig, add};
use crate::{Stream, Tracked};

fn id(stream: &Stream) -> usize {
    stream.timeline().raw().0.addr()
}

#[test]
fn a_writer_or_a_reuse_follows_both_readers() {
    for reuse in [false, true] {
        let rig = Rig::stalled();
        let [writer, one, two] = rig.streams();
        let mut shared = writer.upload(&[5u32; 8]).unwrap();
        let copies = [&one, &two].map(|reader| {
            let mut copy = reader.alloc::<u32>(8).unwrap();
            reader.copy(&mut copy, &shared).unwrap();
            copy
        });
        if reuse {
            let address = shared.ptr().get();
            drop(shared);
            assert_eq!(writer.zeros::<u32>(8).unwrap().ptr().get(), address);
        } else {
            writer.fill(&mut shared, 0).unwrap();
        }
        writer.synchronize().unwrap();
        assert_eq!(copies.map(|copy| writer.download(&copy).unwrap()), [[5; 8]; 2]);
        rig.finish();
    }
}

#[test]
fn readers_do_not_wait_for_each_other() {
    let rig = Rig::stalled();
    let [one, two] = rig.streams();
    let shared = one.upload(&[5u32; 8]).unwrap();
    let [mut first, mut second] = [&one, &two].map(|stream| stream.alloc::<u32>(8).unwrap());
    let calls = rig.calls(|| {
        one.copy(&mut first, &shared).unwrap();
        two.copy(&mut second, &shared).unwrap();
    });
    assert_eq!(calls, ["copy", "copy"]);
}

#[test]
fn a_new_stream_is_not_mistaken_for_a_dropped_one() {
    let rig = Rig::stalled();
    let mut buffer = rig.device.stream().unwrap().zeros::<u32>(8).unwrap();
    for value in 1..10 {
        rig.device.stream().unwrap().fill(&mut buffer, value).unwrap();
    }
    assert_eq!(rig.device.stream().unwrap().download(&buffer).unwrap(), [9; 8]);
    drop(buffer);
    rig.finish_without_leaks();
}

#[test]
fn a_graph_keeps_its_buffers_module_and_handles() {
    let rig = Rig::new(0);
    let [stream] = rig.streams();
    let (x, mut y) = (stream.upload(&[2.0; 8]).unwrap(), stream.zeros(8).unwrap());
    let (alive, handle_dropped) = mpsc::channel::<()>();
    let (saxpy, handle) = (rig.saxpy().unwrap(), Tracked::new(rig.device, alive));
    let graph = rig.device.graph(|recorder| {
        recorder.enqueue(&[handle.write()], |_| Ok(()))?;
        add(&saxpy, recorder, &mut y, &x)
    });
    drop((x, saxpy, handle));
    rig.device.trim();
    assert_eq!(handle_dropped.try_recv(), Err(mpsc::TryRecvError::Empty));

    graph.unwrap().launch(&stream).unwrap();
    assert_eq!(stream.download(&y).unwrap(), [2.0; 8]);
    drop((y, stream));
    rig.finish_without_leaks();
    assert_eq!(handle_dropped.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}

#[test]
fn forgetting_only_leaks() {
    let rig = Rig::stalled();
    let [one, two] = rig.streams();
    let (saxpy, mut pinned) = (rig.saxpy().unwrap(), rig.device.pinned::<f32>(8).unwrap());
    let (x, mut y) = (one.upload(&[2.0; 8]).unwrap(), one.zeros(8).unwrap());
    let graph = rig.device.graph(|recorder| add(&saxpy, recorder, &mut y, &x)).unwrap();
    graph.launch(&one).unwrap();
    let future = one.record().unwrap().into_future();
    mem::forget((future, graph, saxpy, x, one));
    two.copy_to_pinned(&mut pinned, &y).unwrap();
    mem::forget((y, two));
    assert_eq!(pinned.read().unwrap(), [2.0; 8]);
    rig.finish();
}

#[test]
fn one_stream_makes_no_event_calls_even_after_a_buffer_has_crossed() {
    let rig = Rig::stalled();
    let [loader, stream] = rig.streams();
    let saxpy = rig.saxpy().unwrap();
    let (local, mut y) = (stream.zeros(8).unwrap(), stream.zeros(8).unwrap());
    let mut launches =
        |x| rig.calls(|| (0..20).for_each(|_| add(&saxpy, &stream, &mut y, x).unwrap()));
    assert_eq!(launches(&local), ["launch"; 20]);

    let crossed = loader.zeros(8).unwrap();
    let waits = launches(&crossed).into_iter().filter(|&call| call == "stream_wait_event");
    assert_eq!(waits.count(), 1);
    assert_eq!(launches(&crossed), ["launch"; 20]);
}

#[test]
fn double_buffering_leaves_the_next_copy_unordered_with_the_kernel() {
    let rig = Rig::stalled();
    let [copier, computer] = rig.streams();
    let (saxpy, pinned) = (rig.saxpy().unwrap(), rig.device.pinned::<f32>(8).unwrap());
    let mut halves = [(); 2].map(|()| copier.alloc::<f32>(8).unwrap());
    let mut sum = computer.alloc(8).unwrap();
    for round in 0..100 {
        let half = &mut halves[round % 2];
        copier.copy_from_pinned(&mut *half, &pinned).unwrap();
        let waits_for =
            |kernel| rig.backend.machine().waits_for(id(&copier), id(&computer), kernel);
        // Kernels count from 1: this copy needs the one before last, and not the last.
        assert!(round < 2 || waits_for(round - 1));
        assert!(round < 1 || !waits_for(round));
        add(&saxpy, &computer, &mut sum, &*half).unwrap();
    }
    rig.finish();
}

#[test]
fn a_busy_block_is_not_given_to_another_stream() {
    let rig = Rig::stalled();
    let [busy, other] = rig.streams();
    let address = busy.zeros::<u8>(8).unwrap().ptr().get();
    let fresh = other.alloc::<u8>(8).unwrap();
    assert_ne!(fresh.ptr().get(), address);
    busy.synchronize().unwrap();
    assert_eq!(other.alloc::<u8>(8).unwrap().ptr().get(), address);
}

#[test]
fn a_stalled_submission_holds_up_no_other_stream() {
    let rig = Rig::new(0);
    let [slow, quick] = rig.streams();
    let shared = slow.zeros::<u32>(8).unwrap();
    let ((entered, has_entered), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    thread::scope(|scope| {
        scope.spawn(|| {
            slow.enqueue(&[shared.view().access()], move |_| {
                entered.send(()).unwrap();
                released.recv().unwrap_err();
                Ok(())
            })
        });
        has_entered.recv().unwrap();
        assert_eq!(quick.download(&shared).unwrap(), [0; 8]);
        drop(release);
    });
    rig.finish();
}

#[test]
fn a_peer_copy_is_ordered_on_both_devices() {
    let near = Rig::stalled();
    let far = Rig::on(near.backend.clone());
    let ([here], [there]) = (near.streams(), far.streams());
    let (mut dst, mut src) = (here.zeros::<u32>(8).unwrap(), there.zeros(8).unwrap());
    there.fill(&mut src, 4).unwrap();
    assert!(!near.calls(|| here.copy(&mut dst, &src).unwrap()).contains(&"wait_event"));
    there.fill(&mut src, 5).unwrap();
    assert_eq!(here.download(&dst).unwrap(), [4; 8]);
    near.finish();
}

#[test]
fn replays_never_overlap_even_if_no_tracked_buffer_says_so() {
    let rig = Rig::stalled();
    let [one, two] = rig.streams();
    let (x, y) = (one.upload(&[1.0; 8]).unwrap(), one.upload(&[0.0; 8]).unwrap());
    let (saxpy, grid) = (rig.saxpy().unwrap(), crate::Grid::linear(8, 8));
    // SAFETY: the buffers outlive the replays, which take turns.
    let launch = |recorder: &crate::Recorder| unsafe {
        saxpy.launch(recorder, grid, (1.0, x.ptr(), y.ptr(), 8))
    };
    let graph = rig.device.graph(launch).unwrap();
    graph.launch(&one).unwrap();
    graph.launch(&two).unwrap();
    assert_eq!(two.download(&y).unwrap(), [2.0; 8]);
    rig.finish();
}

#[test]
fn trimming_ends_although_another_thread_keeps_dropping() {
    /// Its release ends only once the next one is outstanding.
    struct Relay(Arc<Barrier>);
    impl Drop for Relay {
        fn drop(&mut self) {
            self.0.wait();
        }
    }

    let rig = Rig::new(0);
    let baton = Arc::new(Barrier::new(2));
    let pass = || drop(Tracked::new(rig.device, Relay(baton.clone())));
    pass();
    thread::scope(|scope| {
        let trimming = scope.spawn(|| rig.device.trim());
        let ended = (0..2000).any(|_| {
            pass();
            baton.wait();
            thread::sleep(Duration::from_millis(1));
            trimming.is_finished()
        });
        baton.wait();
        assert!(ended);
    });
}

#[test]
fn trimming_waits_for_what_a_release_itself_drops() {
    let rig = Rig::new(0);
    let (alive, dropped) = mpsc::channel::<()>();
    let nest = |inner: Box<dyn Send + Sync>, _| Box::new(Tracked::new(rig.device, inner)) as _;
    drop((0..1000).fold(Box::new(alive) as _, nest));
    rig.device.trim();
    assert_eq!(dropped.try_recv(), Err(mpsc::TryRecvError::Disconnected));
}

#[test]
fn a_write_to_a_widely_read_value_meets_readers_on_every_page() {
    let rig = Rig::stalled();
    let ([writer, readers @ ..], value) =
        (rig.streams::<3>(), Tracked::widely_read(rig.device, ()));
    let waits = |stream: &Stream, access| {
        let calls = rig.calls(|| stream.enqueue(&[access], |_| Ok(())).unwrap());
        calls.iter().filter(|&&call| call == "stream_wait_event").count()
    };
    assert_eq!(readers.each_ref().map(|reader| waits(reader, value.read())), [0, 0]);
    assert_eq!(waits(&writer, value.write()), 2);
    assert_eq!(readers.each_ref().map(|reader| waits(reader, value.read())), [1, 1]);
    rig.finish();
}
