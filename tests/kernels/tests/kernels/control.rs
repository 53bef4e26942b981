//! Barriers, early returns and wavefront operations.

use hip::{Device, ErrorKind, Grid};

#[test]
fn indices_in_three_dimensions() {
    for (stream, kernel) in everywhere!(mirror_indices) {
        for (blocks, [width, height, depth]) in [([2, 3, 2], [5, 3, 4]), ([1, 1, 2], [16, 8, 8])] {
            let size = width * height * depth;
            let total = size * blocks.iter().product::<u32>();
            let mut out = stream.zeros(total as usize).unwrap();
            launch!(stream, kernel, Grid::new(blocks, [width, height, depth]), (&mut out,));
            let expected = (0..total).map(|i| (size - 1 - i % size, i / size));
            let expected = expected.map(|(rank, block)| {
                [rank % width, rank / width % height, rank / width / height, block]
            });
            assert_eq!(stream.download(&out).unwrap(), expected.collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_barrier_does_not_wait_for_threads_that_have_returned() {
    let values: Vec<_> = (0..3 * 256).collect();
    for (stream, kernel) in everywhere!(rotate_after_exits) {
        for (first, end) in [(0, 256), (70, 200), (255, 256), (0, 3), (9, 9)] {
            let mut there = stream.upload(&values).unwrap();
            launch!(stream, kernel, Grid::linear(values.len(), 256), (&mut there, first, end));
            let mut expected = values.clone();
            for block in expected.chunks_mut(256).filter(|_| first < end) {
                block[first as usize..end as usize].rotate_left(1);
            }
            assert_eq!(stream.download(&there).unwrap(), expected);
        }
    }
}

#[test]
fn a_threads_own_state_outlives_barriers() {
    let mut own: Vec<_> = (0..64).map(|thread| [thread, 5, 0]).collect();
    for round in 0..3 {
        let passed: Vec<_> = own.iter().map(|own| own[round] + ((5 + own[0]) << round)).collect();
        own.iter_mut().enumerate().for_each(|(thread, own)| own[2] += passed[(thread + 1) % 64]);
    }
    let expected: Vec<_> = own.iter().map(|own| own[2]).collect();
    for (stream, kernel) in everywhere!(private_state) {
        let mut out = stream.zeros(64).unwrap();
        launch!(stream, kernel, Grid::linear(64, 64), (&mut out, 5));
        assert_eq!(stream.download(&out).unwrap(), expected);
    }
}

#[test]
fn nothing_is_computed_ahead_of_its_guard() {
    for (stream, kernel) in everywhere!(guarded_division) {
        let mut out = stream.zeros(8).unwrap();
        launch!(stream, kernel, Grid::linear(8, 8), (&mut out, 12, 0));
        launch!(stream, kernel, Grid::linear(8, 8), (&mut out, 12, 4));
        assert_eq!(stream.download(&out).unwrap(), [3; 8]);
    }
}

#[test]
fn barriers_vote() {
    for (stream, kernel) in everywhere!(flood) {
        let mut rounds = stream.zeros(3).unwrap();
        launch!(stream, kernel, Grid::linear(3 * 96, 96), (&mut rounds,));
        assert_eq!(stream.download(&rounds).unwrap(), [95_193, 94_190, 93_188]);
    }
}

#[test]
fn lanes_meet_again_after_branches_and_loops() {
    for (stream, kernel) in everywhere!(reconverge) {
        let width = stream.device().properties().wavefront_size as i32;
        let count =
            |test: &dyn Fn(i32) -> bool| (0..width).filter(|&lane| test(lane)).count() as i32;
        let expected = (0..128).map(|thread| thread % width).flat_map(|lane| {
            let looped = (0..lane % 3).map(|round| count(&|other| other % 3 > round)).sum();
            let branched = (lane % 4..4).map(|round| count(&|other| other % 4 <= round)).sum();
            [if lane % 4 == 0 { width / 4 } else { 0 }, width, looped, 4 * width, branched]
        });
        let mut out = stream.zeros(5 * 128).unwrap();
        launch!(stream, kernel, Grid::linear(128, 128), (&mut out,));
        assert_eq!(stream.download(&out).unwrap(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn shuffles_and_votes() {
    for (stream, kernel) in everywhere!(shuffle) {
        let width = stream.device().properties().wavefront_size as i32;
        let expected = (0..128).flat_map(|thread| {
            let up = if thread % 16 < 3 { thread } else { thread - 3 };
            let down = if thread % 8 < 5 { thread + 3 } else { thread };
            [10 * (thread - thread % width + 5), 10 * up, 10 * down, 10 * (thread ^ 9), 1, 1]
        });
        let (mut out, mut wide) = (stream.zeros(6 * 128).unwrap(), stream.zeros(128).unwrap());
        launch!(stream, kernel, Grid::linear(128, 128), (&mut out, &mut wide));
        assert_eq!(stream.download(&out).unwrap(), expected.collect::<Vec<_>>());
        let swapped: Vec<_> = (0..128).map(|thread| f64::from(thread ^ 1) + 0.1).collect();
        assert_eq!(stream.download(&wide).unwrap(), swapped);
    }
}

#[test]
fn blocks_take_turns_under_a_lock() {
    for (stream, kernel) in everywhere!(under_lock) {
        let (mut lock, mut totals) = (stream.zeros(1).unwrap(), stream.zeros(128).unwrap());
        launch!(stream, kernel, Grid::linear(200 * 64, 64), (&mut lock, &mut totals));
        let totals = stream.download(&totals).unwrap();
        assert_eq!((totals[0], totals[1], totals[64]), (200, 0, 200));
    }
}

#[test]
fn dynamic_shared_memory_outside_a_kernel() {
    let values = crate::noise(40 * 100);
    let expected: Vec<_> =
        values.chunks(100).flat_map(|block| block.iter().rev().copied()).collect();
    for (stream, kernel) in everywhere!(reverse_in_arena) {
        let mut there = stream.upload(&values).unwrap();
        launch!(stream, kernel, Grid::linear(4000, 100).shared_bytes(400), (&mut there,));
        assert_eq!(stream.download(&there).unwrap(), expected);
    }
}

/// Such grids take the code that is also for processors without AVX2.
#[test]
fn millions_of_blocks() {
    let stream = Device::host().stream().unwrap();
    let kernel = kernel_tests::algorithms::load(Device::host()).unwrap().mark_last_block;
    for blocks in [(1 << 21) - 1, 1 << 21, 3 << 20] {
        let mut out = stream.zeros(2).unwrap();
        launch!(stream, kernel, Grid::new([blocks, 1, 1], [2, 1, 1]), (&mut out,));
        assert_eq!(stream.download(&out).unwrap(), [blocks - 1; 2]);
    }
}

#[test]
fn the_host_refuses_a_cooperative_launch() {
    let stream = Device::host().stream().unwrap();
    let kernel = kernel_tests::algorithms::load(Device::host()).unwrap().empty;
    // SAFETY: the kernel does nothing.
    let refusal = unsafe { kernel.launch(&stream, Grid::linear(1, 1).cooperative(), ()) };
    assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Unsupported);
}
