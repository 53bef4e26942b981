//! Many mixed operations on four threads, with flat memory and no leaked handle.

use std::{env, fs, thread};

use hip::{Device, DeviceBuffer, Result};
use test_support::virtual_gpu::{self, Counts};

use crate::Saxpy;

const THREADS: u64 = 4;
const ROUNDS: u64 = 10;
const LEN: usize = 16;

/// Adds `shared`, which is all ones, into a sum in many ways, and checks the sum.
fn work(
    shared: &DeviceBuffer<f32>,
    saxpy: Option<&Saxpy>,
    seed: u64,
    operations: u64,
) -> Result<()> {
    let (device, mut random) = (shared.device(), fastrand::Rng::with_seed(seed));
    let mut streams = [device.stream()?, device.stream()?];
    let (mut value, mut scratch) = (streams[0].zeros::<f32>(LEN)?, streams[0].zeros::<f32>(LEN)?);
    let mut pinned = device.pinned::<f32>(LEN)?;
    let reset = device.graph(|recorder| recorder.copy(&mut value, shared))?;
    let (mut expected, mut current) = (0.0, 0);
    for _ in 0..operations {
        let stream = &streams[current];
        match (random.u32(..10_000), saxpy) {
            (0, _) => streams[current] = device.stream()?,
            (1..=3, _) => pinned = device.pinned(LEN)?,
            (4..=99, _) => assert_eq!(stream.download(&value)?, [expected; LEN]),
            (100..=199, _) => {
                stream.copy_to_pinned(&mut pinned, &value)?;
                assert_eq!(pinned.read()?, [expected; LEN]);
            }
            (200..=499, _) => current = 1 - current,
            (500..=799, _) => drop(stream.record()?),
            (800..=999, _) => expected = reset.launch(stream).map(|()| 1.0)?,
            (1000..=1999, _) => stream.copy(scratch.slice_mut(..LEN), &value)?,
            (2000..=4999, _) => scratch = stream.alloc(random.usize(LEN..2000))?,
            (5000..=8999, Some(saxpy)) => {
                expected += saxpy.add(stream, &mut value, shared).map(|()| 1.0)?
            }
            _ => {
                expected = f32::from(random.u8(..));
                stream.fill(&mut value, expected)?;
            }
        }
    }
    assert_eq!(streams[0].download(&value)?, [expected; LEN]);
    Ok(())
}

fn round(device: Device, number: u64, operations: u64) -> Result<()> {
    let shared = &device.stream()?.upload(&[1.0; LEN])?;
    let saxpy = &(!device.is_host()).then(|| Saxpy::on(device));
    thread::scope(|scope| {
        for seed in number * THREADS..(number + 1) * THREADS {
            scope.spawn(move || work(shared, saxpy.as_ref(), seed, operations / THREADS).unwrap());
        }
    });
    Ok(())
}

/// Resident memory in KiB, where the system tells.
fn resident() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

#[test]
fn mixed_operations_leave_nothing_behind() {
    let total = env::var("HIP_TEST_SOAK").map_or(20_000, |count| count.parse::<u64>().unwrap());
    let _turn = crate::turn();
    test_support::isolated().run(|| {
        let device = test_support::devices()[0];
        // Fills the stream pool and the runtime's queues, which would otherwise grow by chance.
        let streams = [(); 32].map(|()| device.stream().unwrap());
        streams.iter().for_each(|stream| drop(stream.upload(&[0.0f32; LEN]).unwrap()));
        drop(streams);
        let after = Vec::from_iter((0..ROUNDS).map(|number| {
            round(device, number, total / ROUNDS).unwrap();
            device.trim();
            assert_eq!(device.cache_stats().live_bytes, 0);
            (resident(), virtual_gpu::is_present().then(virtual_gpu::counts))
        }));
        let ((early_kib, early), (late_kib, late)) =
            (after[after.len() / 2], after[after.len() - 1]);
        assert!(late_kib <= early_kib.map(|kib| kib + (32 << 10)), "{after:?}");
        if let Some((early, late)) = early.zip(late) {
            let held = |counts: Counts| (counts.device_bytes, counts.queues, counts.executables);
            assert_eq!(held(late), held(early), "{after:?}");
            // Each pooled stream holds an allocation and some dozens of signals, and how many get
            // busy depends on timing. A million operations make 300 buffers and 40,000 events.
            assert!(late.allocations <= early.allocations + 40, "{after:?}");
            assert!(late.signals <= early.signals + 2000, "{after:?}");
        }
    });
}
