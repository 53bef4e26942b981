//! Code whose meaning is easily lost on the way to the host.

use hip::Grid;

/// Tests that each kernel leaves the given function of a thread's index.
macro_rules! each_thread_gets {
    ($($kernel:ident: $expected:expr,)*) => {$(
        #[test]
        fn $kernel() {
            let expected: Vec<i32> = (0..128).map($expected).collect();
            for (stream, kernel) in everywhere!($kernel) {
                let mut out = stream.zeros(128).unwrap();
                launch!(stream, kernel, Grid::linear(128, 128).shared_bytes(512), (&mut out,));
                assert_eq!(stream.download(&out).unwrap(), expected);
            }
        }
    )*};
}

each_thread_gets! {
    reduce_in_step: |_| (0..128).sum(),
    scan_in_step: |tid| 3200 + tid % 32 + 1,
    lock_in_step: |_| 192,
    meet_in_objects: |tid| 3200 + [8, 160_000, 0, 160_000][tid as usize % 4],
    meet_in_operands: |tid| if tid % 2 == 0 { 1000 * tid + 1 } else { 1000 * (tid ^ 2) },
    point_into_itself: |tid| tid + 1000,
    refer_to_constant: |tid| 3 * tid,
    address_of_dynamic: |tid| 127 - tid,
    rounded_index: |tid| (tid + 16_777_151) as f32 as i32 - 16_777_151,
    name_clash: |tid| tid,
    large_shared: |tid| 3 * (4999 - 39 * tid) + 8,
}

/// Thread-local variables are taken out of the stack of every thread that a program starts.
#[cfg(target_os = "linux")]
#[test]
fn large_shared_variables_leave_other_threads_their_stacks() {
    kernel_tests::algorithms::load(hip::Device::host()).unwrap();
    let fill = || std::hint::black_box(&mut [1u8; 128 << 10]).len();
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(fill).unwrap();
    assert_eq!(thread.join().unwrap(), 128 << 10);
}
