//! Output, and kernels that fail. A failure loses the device, so each has a process of its own.

use hip::{Device, ErrorKind, Grid};
use kernel_tests::faults;
use test_support::isolated;

#[test]
fn printf_reaches_standard_output() {
    let outcome = isolated().outcome(|| {
        let (stream, kernels) =
            (Device::host().stream().unwrap(), faults::load(Device::host()).unwrap());
        launch!(stream, kernels.greet, Grid::linear(4, 4), (42,));
        stream.synchronize().unwrap();
        println!("finished");
    });
    let Some(outcome) = outcome else { return };
    let mut lines =
        outcome.stdout.lines().skip_while(|line| !line.ends_with("thread 1 has 42 and 2.5"));
    assert_eq!(lines.nth(1), Some("finished"), "{}", outcome.stdout);
}

#[test]
fn a_failed_assertion_is_an_error_that_says_where() {
    isolated().run(|| {
        let (stream, kernels) =
            (Device::host().stream().unwrap(), faults::load(Device::host()).unwrap());
        let mut values = vec![1; 64 * 100];
        launch!(
            stream,
            kernels.assert_positive,
            Grid::linear(6400, 64),
            (&stream.upload(&values).unwrap(),)
        );
        stream.synchronize().unwrap();

        values[64 * 70 + 9] = 0;
        launch!(
            stream,
            kernels.assert_positive,
            Grid::linear(6400, 64),
            (&stream.upload(&values).unwrap(),)
        );
        let error = stream.synchronize().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::DeviceLost);
        for part in [
            "`assert_positive`",
            "block [70, 0, 0], thread [9, 0, 0]",
            "] > 0`",
            "kernels/faults.hip:9",
        ] {
            assert!(error.message().contains(part), "{error}");
        }
    });
}

#[test]
fn a_trap_abandons_the_threads_that_are_waiting() {
    isolated().run(|| {
        let (stream, kernels) =
            (Device::host().stream().unwrap(), faults::load(Device::host()).unwrap());
        launch!(stream, kernels.trap_between_barriers, Grid::new([5, 1, 1], [8, 8, 1]), ());
        let error = stream.synchronize().unwrap_err();
        assert!(
            error.message().contains("block [2, 0, 0], thread [1, 3, 0]: it trapped"),
            "{error}"
        );
    });
}
