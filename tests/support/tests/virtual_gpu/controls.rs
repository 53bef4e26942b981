use std::thread::sleep;
use std::time::Duration;

use hip::{Device, ErrorKind, Grid};
use test_support::virtual_gpu::{self, counts, isolated};

const INCREMENT: &str = r#"extern "C" __global__ void kernel(int* x) { x[threadIdx.x] += 1; }"#;
/// Long enough for work that is not held back to finish.
const A_WHILE: Duration = Duration::from_millis(50);

#[test]
fn devices_are_as_described() {
    let gpus = "gfx90a:sramecc+:xnack-,name=Large,memory=1073741824,compute-units=8,\
                pci=0001:c3:00.0;gfx1030,wavefront=32,integrated";
    isolated().gpus(gpus).run(|| {
        let [first, second] = Device::gpus().unwrap() else { panic!("there are two GPUs") };
        let (first, second) = (first.properties(), second.properties());
        assert_eq!(first.name, "Virtual GPU Large");
        assert_eq!(first.target.as_ref().unwrap().to_string(), "gfx90a:sramecc+:xnack-");
        assert_eq!((first.total_memory, first.compute_units), (1 << 30, 8));
        assert_eq!(first.pci_address.as_deref(), Some("0001:c3:00.0"));
        assert_eq!((first.wavefront_size, second.wavefront_size), (64, 32));
        // HIP 5 does not ask whether a GPU is integrated.
        assert_eq!((first.integrated, second.integrated), (false, test_support::rocm() > Some(5)));
    });
    isolated().gpus("").run(|| assert_eq!(Device::all(), [Device::host()]));
}

#[test]
fn peer_access_can_be_taken_away() {
    for (gpus, expected) in [("gfx900;gfx900", 1), ("gfx900;gfx900,no-peer-access", 0)] {
        isolated().gpus(gpus).run(|| {
            let mut can = -1;
            // SAFETY: the call writes one `int`.
            let status = unsafe { hip::sys::hipDeviceCanAccessPeer(&mut can, 0, 1) };
            hip::check("hipDeviceCanAccessPeer", status).unwrap();
            assert_eq!(can, expected);
        });
    }
}

#[test]
fn a_relative_of_gfx900_runs_kernels() {
    isolated().gpus("gfx90c").run(|| {
        assert_eq!(crate::run(INCREMENT, Grid::linear(2, 2), &[1, 5]).unwrap(), [2, 6]);
    });
}

#[test]
fn a_held_stream_waits_while_another_runs() {
    isolated().run(|| {
        let device = Device::best();
        let (held, free) = (device.stream().unwrap(), device.stream().unwrap());
        let mut data = held.zeros::<u32>(1000).unwrap();
        held.synchronize().unwrap();

        let hold = virtual_gpu::hold(&held);
        held.fill(&mut data, 7).unwrap();
        let filled = held.record().unwrap();
        let other = free.upload(&vec![3u32; 1 << 20]).unwrap();
        assert_eq!(free.download(&other).unwrap(), vec![3; 1 << 20]);
        sleep(A_WHILE);
        assert!(!filled.is_complete().unwrap());

        drop(hold);
        assert_eq!(held.download(&data).unwrap(), [7; 1000]);
    });
}

#[test]
fn nothing_runs_during_a_pause() {
    isolated().run(|| {
        let stream = Device::best().stream().unwrap();
        let mut data = stream.zeros::<u32>(1000).unwrap();
        stream.synchronize().unwrap();

        let (pause, before) = (virtual_gpu::pause(), counts());
        stream.fill(&mut data, 7).unwrap();
        sleep(A_WHILE);
        assert_eq!(counts().dispatches, before.dispatches);

        drop(pause);
        stream.synchronize().unwrap();
        assert_eq!(counts().dispatches, before.dispatches + 1);
    });
}

#[test]
fn skipped_kernels_complete_and_do_nothing() {
    isolated().run(|| {
        // Large copies use the copy engine, which is never skipped.
        let run = || crate::run(INCREMENT, Grid::linear(1, 1), &vec![1; 1 << 20]).unwrap()[0];
        assert_eq!(run(), 2);
        virtual_gpu::skip_kernels(true);
        assert_eq!(run(), 1);
    });
}

#[test]
fn allocations_are_counted_and_can_be_failed() {
    isolated().run(|| {
        let device = Device::best();
        let stream = device.stream().unwrap();
        let before = counts();

        virtual_gpu::fail_allocations(u64::MAX);
        assert_eq!(stream.alloc::<u8>(64 << 20).unwrap_err().kind(), ErrorKind::OutOfMemory);
        virtual_gpu::fail_allocations(0);
        virtual_gpu::fail_host_allocations(u64::MAX);
        assert_eq!(device.pinned::<u8>(64 << 20).unwrap_err().kind(), ErrorKind::OutOfMemory);
        virtual_gpu::fail_host_allocations(0);

        let buffer = stream.alloc::<u8>(64 << 20).unwrap();
        assert_eq!(counts().allocations, before.allocations + 1);
        assert_eq!(counts().device_bytes, before.device_bytes + (64 << 20));
        drop(buffer);
        device.trim();
        assert_eq!(counts().device_bytes, before.device_bytes);
    });
}
