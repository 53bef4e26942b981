//! The display driver's runtime beside HIP SDKs, with real DLLs.

use std::fs;

use crate::machine::{ALL, Machine, RUNTIME, assert_has};

/// A machine whose driver has this runtime.
fn with_driver(release: &str) -> Machine {
    let mut machine = Machine::new();
    machine.install("Windows/System32", release, RUNTIME);
    machine.set("STAND_IN_SYSTEM_ROOT", machine.path("Windows"));
    machine.set("PATH", "");
    machine.set("ProgramFiles", machine.path("Program Files"));
    machine
}

#[test]
fn an_sdk_is_not_mixed_with_an_older_drivers_runtime() {
    let mut machine = with_driver("5.7");
    machine.install("SDK 6.1/bin", "6.1", ALL);
    machine.set("HIP_PATH_61", machine.path("SDK 6.1"));
    let answers = machine.ask(&["count", "blas", "attempts=HIP"]);
    assert_eq!(answers[..2], ["hipSuccess 6", "rocblas_status_success 6"]);
    assert_has(&answers[2], &["System32\\amdhip64.dll (display driver): passed over"]);
    assert!(machine.events().iter().all(|event| event.ends_with("6.1")));
}

#[test]
fn a_rocblas_that_would_bring_a_second_runtime_stays_closed() {
    let mut machine = with_driver("5.7");
    machine.install("SDK/bin", "6.1", &ALL[1..]);
    machine.set("HIP_PATH", machine.path("SDK"));
    let answers = machine.ask(&["count", "blas"]);
    assert_eq!(answers[0], "hipSuccess 5");
    assert_has(&answers[1], &["rocblas.dll (HIP_PATH): from another generation"]);
    assert_eq!(machine.events(), ["amdhip64 5.7", "start 5.7"]);
}

#[test]
fn the_drivers_runtime_serves_an_sdk_of_its_generation() {
    let mut machine = with_driver("6.4");
    machine.install("SDK/bin", "6.1", ALL);
    machine.set("HIP_PATH", machine.path("SDK"));
    let answers = machine.ask(&["version=HIP", "version=rocBLAS", "program"]);
    assert_eq!(answers, ["6.4.42", "4.1.0", "HIPRTC_SUCCESS"]);
}

#[test]
fn dependencies_come_from_beside_the_dll_and_never_from_the_current_directory() {
    // rocBLAS under the runtime's name: a DLL that needs `amdhip64_6.dll`.
    let machine = Machine::new();
    let dependent = machine.install("SDK", "6.4", &["rocblas"]).remove(0);
    fs::rename(&dependent, dependent.with_file_name("amdhip64_7.dll")).unwrap();
    machine.install(".", "6.4", RUNTIME);
    assert_has(&machine.ask_in(&["SDK"], &["count"])[0], &["Unloadable", "a DLL that it needs"]);
    assert_eq!(machine.events(), [""; 0]);

    machine.install("SDK", "6.1", RUNTIME);
    machine.ask_in(&["SDK"], &["count"]);
    assert_eq!(machine.events()[..2], ["amdhip64 6.1", "rocblas 6.4"]);
}
