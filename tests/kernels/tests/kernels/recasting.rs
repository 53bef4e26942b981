//! Kernels that are recast as loops give what they give on fibers.

use hip::{Device, Grid, InOut};
use kernel_tests::{random, random_on_fibers};

/// The kernels that are not recast, as the generated documentation says.
pub fn left_as_written(generated: &str) -> Vec<&str> {
    let summaries = generated.lines().filter(|line| line.contains("On the host,"));
    let others = summaries.filter(|line| !line.contains("run as loops"));
    others.filter_map(|line| line.split(['`', '(']).nth(1)).collect()
}

/// A kernel that falls back to fibers is still right, but many times slower.
#[test]
fn only_kernels_that_must_stay_on_fibers() {
    let algorithms = include_str!(concat!(env!("OUT_DIR"), "/algorithms.rs"));
    let divergent = ["compact", "flood", "reconverge", "shuffle"];
    let in_step = ["reduce_in_step", "scan_in_step", "lock_in_step"];
    let others = ["meet_in_objects", "meet_in_operands", "point_into_itself", "refer_to_constant"];
    assert_eq!(left_as_written(algorithms), [&divergent[..], &in_step, &others].concat());
    assert_eq!(left_as_written(include_str!(concat!(env!("OUT_DIR"), "/random.rs"))), [""; 0]);
}

#[test]
fn random_kernels_agree() {
    let (host, stream) = (Device::host(), Device::host().stream().unwrap());
    let modules = [
        random::load(host).unwrap().modules()[0].clone(),
        random_on_fibers::load(host).unwrap().modules()[0].clone(),
    ];
    for name in (0..12).map(|number| format!("k{number}")) {
        for (width, height, p) in [(64, 1, 7), (100, 2, 2), (7, 5, 0), (256, 1, 30)] {
            let [as_loops, on_fibers] = modules.each_ref().map(|module| {
                let kernel = module.kernel::<(InOut<u32>, u32, u32)>(&name).unwrap();
                let mut out = stream.zeros((6 * width * height) as usize).unwrap();
                launch!(
                    stream,
                    kernel,
                    Grid::new([3, 2, 1], [width, height, 1]),
                    (&mut out, p, 11)
                );
                stream.download(&out).unwrap()
            });
            assert!(
                as_loops == on_fibers,
                "{name} differs, with {width} x {height} threads and p = {p}"
            );
        }
    }
}
