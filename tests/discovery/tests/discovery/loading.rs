//! Stand-in libraries, really loaded.

use std::fs;

use crate::machine::{ALL, Machine, RUNTIME, assert_has};

const VERSIONS: &[&str] = &["version=HIP", "version=comgr", "version=rocBLAS"];

#[test]
fn without_rocm_every_call_is_a_typed_error_and_nothing_is_printed() {
    let questions = ["count", "properties", "program", "targets", "blas", "attempts=HIP"];
    let answers = Machine::new().ask_in(&["nowhere"], &questions);
    for answer in &answers[..5] {
        assert_eq!(answer, "NotFound: the HIP runtime (amdhip64) was not found");
    }
    assert_has(&answers[5], &["nowhere (set by the application): not there"]);
}

#[test]
fn each_generation_loads_from_versioned_names_alone() {
    for (release, comgr, rocblas) in
        [("5.7", 2, "3.7"), ("6.1", 2, "4.1"), ("6.4", 3, "4.4"), ("7.2", 3, "5.2")]
    {
        let machine = Machine::new();
        machine.install("rocm", release, ALL);
        let expected = [format!("{release}.42"), format!("{comgr}.0.0"), format!("{rocblas}.0")];
        assert_eq!(machine.ask_in(&["rocm"], VERSIONS), expected);
        // The stand-in hiprtc aborts unless its comgr can be opened by bare name.
        let answers = machine.ask_in(&["rocm"], &["program", "targets"]);
        assert_eq!(answers, ["HIPRTC_SUCCESS", "gfx900 gfx11-generic"]);
    }
}

#[test]
fn a_missing_library_fails_only_what_needs_it() {
    let cases: [(&[&str], _); 3] = [
        (&["amdhip64", "amd_comgr", "rocblas"], ("hiprtc", 1)),
        (&["amdhip64", "hiprtc", "rocblas"], ("comgr", 1)),
        (&["amdhip64", "hiprtc", "amd_comgr"], ("rocBLAS", 2)),
    ];
    for (libraries, (missing, failing)) in cases {
        let machine = Machine::new();
        machine.install("rocm", "7.2", libraries);
        let error = format!("NotFound: {missing} for ROCm 7 was not found");
        let mut expected = ["hipSuccess 7", "HIPRTC_SUCCESS", "rocblas_status_success 7"];
        expected[failing] = &error;
        assert_eq!(machine.ask_in(&["rocm"], &["count", "program", "blas"]), expected);
    }
}

#[test]
#[cfg(unix)]
fn hip_5_serves_as_its_own_hiprtc() {
    let machine = Machine::new();
    let files = machine.install("rocm", "5.7", &["amdhip64", "amd_comgr"]);
    let answers = machine.ask_in(&["rocm"], &["program", "path=hiprtc"]);
    assert_eq!(answers, ["HIPRTC_SUCCESS", files[0].to_str().unwrap()]);
}

#[test]
fn libraries_of_another_generation_are_never_opened() {
    let machine = Machine::new();
    machine.install("six", "6.1", RUNTIME);
    machine.install("seven", "7.2", ALL);
    let answers = machine.ask_in(&["six", "seven"], &["count", "blas", "program", "attempts=HIP"]);
    assert_eq!(answers[0], "hipSuccess 6");
    assert_has(&answers[1], &["NotFound: rocBLAS for ROCm 6", "seven", "another generation"]);
    assert_has(&answers[2], &["NotFound: comgr for ROCm 6"]);
    assert_has(&answers[3], &["in use", "seven", "passed over"]);
    assert_eq!(machine.events(), ["amdhip64 6.1", "start 6.1"]);
}

#[test]
fn one_generation_may_be_spread_over_folders() {
    let machine = Machine::new();
    machine.install("clr", "6.4", RUNTIME);
    machine.install("other", "7.2", &["rocblas"]);
    machine.install("rocblas", "6.4", &["rocblas"]);
    assert_eq!(
        machine.ask_in(&["clr", "other", "rocblas"], &["blas"]),
        ["rocblas_status_success 6"]
    );
}

#[test]
fn a_missing_symbol_fails_only_its_own_call() {
    let machine = Machine::new();
    machine.install("rocm", "6.4", RUNTIME);
    let answers = machine.ask_in(&["rocm"], &["synchronize", "count", "synchronize"]);
    assert_has(&answers[0], &["MissingFunction: HIP 6.4.42 has no `hipDeviceSynchronize`"]);
    assert_eq!(answers[1..], ["hipSuccess 6", &answers[0]]);
}

#[test]
fn each_symbol_is_paired_with_its_own_layout() {
    for release in ["5.7", "6.1", "7.2"] {
        let machine = Machine::new();
        machine.install("rocm", release, RUNTIME);
        let answers = machine.ask_in(&["rocm"], &["properties", "bad-device", "copy-3d"]);
        assert_eq!(answers[..2], ["gfx1030 32", "hipErrorInvalidDevice"]);
        match release {
            "5.7" => {
                assert_has(&answers[2], &["IncompatibleFunction: `hipDrvMemcpy3D` needs ROCm 6.0"])
            }
            _ => assert_eq!(answers[2], "hipSuccess"),
        }
    }
}

#[test]
fn a_runtime_of_unknown_abi_is_refused_and_the_search_goes_on() {
    for release in ["5.1", "8.0"] {
        let machine = Machine::new();
        machine.install("odd", release, RUNTIME);
        let refusal = format!("HIP {release} is not supported, only 5.2 to 7.x");
        assert_has(&machine.ask_in(&["odd"], &["count"])[0], &["UnsupportedVersion", &refusal]);
        machine.install("usual", "6.4", RUNTIME);
        assert_eq!(machine.ask_in(&["odd", "usual"], &["count"]), ["hipSuccess 6"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_runtime_that_has_started_is_never_unloaded() {
    let machine = Machine::new();
    machine.install("ancient", "5.1", RUNTIME);
    let answers = machine.ask_in(&["ancient"], &["count", "is-mapped=libamdhip64"]);
    assert_has(&answers[0], &["UnsupportedVersion"]);
    assert_eq!(answers[1], "true");
}

#[test]
#[cfg(target_os = "linux")]
fn a_rocblas_that_is_bound_to_another_runtime_is_refused() {
    // Both runtimes have one soname, and the loader gives rocBLAS the one that came first.
    let machine = Machine::new();
    machine.install("ancient", "5.1", RUNTIME);
    machine.install("usual", "5.7", ALL);
    let answers = machine.ask_in(&["ancient", "usual"], &["version=HIP", "blas"]);
    assert_eq!(answers[0], "5.7.42");
    assert_has(&answers[1], &["Unloadable", "another copy of HIP"]);
}

#[test]
fn a_later_build_of_the_newest_generation_works() {
    let machine = Machine::new();
    machine.install("rocm", "7.17", RUNTIME);
    assert_eq!(
        machine.ask_in(&["rocm"], &["version=HIP", "properties"]),
        ["7.17.42", "gfx1030 32"]
    );
}

#[test]
fn a_file_that_fails_to_load_does_not_end_the_search() {
    let machine = Machine::new();
    let mut files = machine.install("damaged", "7.2", &["amdhip64", "rocblas", "amd_comgr"]);
    // A library of another kind, under the runtime's name.
    let impostor = machine.install("impostor", "7.2", RUNTIME).remove(0);
    fs::rename(files.pop().unwrap(), impostor).unwrap();
    files.iter().for_each(|file| fs::write(file, "not a library").unwrap());
    assert_has(
        &machine.ask_in(&["damaged"], &["count"])[0],
        &["Unloadable: cannot use HIP at", "damaged"],
    );

    machine.install("whole", "7.2", ALL);
    let answers = machine.ask_in(&["damaged", "impostor", "whole"], &["blas", "attempts=HIP"]);
    assert_eq!(answers[0], "rocblas_status_success 7");
    assert_has(&answers[1], &["damaged", "it has no `hipRuntimeGetVersion`", "in use"]);
}

#[test]
#[cfg(unix)]
fn names_without_versions_are_trusted_only_within_one_install() {
    let machine = Machine::new();
    for (folder, release, libraries) in [("torch", "6.4", ALL), ("lone", "7.2", RUNTIME)] {
        for file in machine.install(folder, release, libraries) {
            fs::rename(&file, file.with_extension("")).unwrap();
        }
    }
    assert_eq!(machine.ask_in(&["torch"], VERSIONS), ["6.4.42", "3.0.0", "4.4.0"]);
    assert_has(&machine.ask_in(&["lone", "torch"], &["blas"])[0], &["NotFound"]);
    assert_eq!(machine.events(), ["amdhip64 7.2", "start 7.2"]);
}

#[test]
fn hiding_every_device_loads_nothing() {
    for value in ["", "-1"] {
        let mut machine = Machine::new();
        machine.install("rocm", "7.2", ALL);
        machine.set("HIP_VISIBLE_DEVICES", value);
        for answer in machine.ask_in(&["rocm"], &["count", "program", "targets", "blas"]) {
            assert_has(&answer, &["Disabled: HIP_VISIBLE_DEVICES"]);
        }
        assert_eq!(machine.events(), [""; 0]);
    }
}

#[test]
fn comgr_and_on_7_rocblas_are_opened_before_the_runtime_starts() {
    let machine = Machine::new();
    machine.install("seven", "7.2", ALL);
    machine.ask_in(&["seven"], &["count"]);
    assert_eq!(machine.events(), ["amdhip64 7.2", "amd_comgr 7.2", "rocblas 7.2", "start 7.2"]);
    machine.install("six", "6.4", ALL);
    machine.ask_in(&["six"], &["count"]);
    assert_eq!(machine.events(), ["amdhip64 6.4", "amd_comgr 6.4", "start 6.4"]);
}

#[test]
#[cfg(any(windows, target_os = "linux"))]
fn a_runtime_that_the_process_has_is_the_only_one_used() {
    let machine = Machine::new();
    let present = machine.install("host-program", "6.1", RUNTIME).remove(0);
    machine.install("rocm", "7.2", ALL);
    let preload = format!("preload={}", present.display());
    let answers = machine.ask_in(&["rocm"], &[&preload, "count", "attempts=HIP"]);
    assert_eq!(answers[1], "hipSuccess 6");
    assert_has(&answers[2], &["(already in the process): in use", "passed over"]);
    assert_eq!(machine.events(), ["amdhip64 6.1", "start 6.1"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_runtime_that_came_late_or_by_a_relative_path_is_seen_too() {
    let machine = Machine::new();
    machine.install("host-program", "6.1", RUNTIME);
    machine.install("rocm", "7.2", ALL);
    let preload = "preload=host-program/libamdhip64.so.6";
    assert_eq!(machine.ask_in(&["rocm"], &[preload, "count"])[1], "hipSuccess 6");
    assert_eq!(machine.ask_in(&["rocm"], &["locate=hiprtc", preload, "count"])[2], "hipSuccess 6");
}

#[test]
fn the_application_comes_before_variables_and_must_speak_first() {
    let mut machine = Machine::new();
    machine.install("bundled", "6.1", RUNTIME);
    machine.install("named", "7.2", ALL);
    machine.set("ROCM_PATH", machine.path("named"));
    let first = format!("first={}", machine.path("bundled").display());
    assert_eq!(machine.ask(&[&first, "count"]), ["set", "hipSuccess 6"]);
    let late = machine.ask(&["count", &first]);
    assert_eq!(late[0], "hipSuccess 7");
    assert_has(&late[1], &["SearchStarted"]);
}

#[test]
fn awkward_paths_work() {
    let libraries = if cfg!(windows) { "bin" } else { "lib" };
    let mut machine = Machine::new();
    machine.install(&format!("Jörg's ROCm (新)/{libraries}"), "6.4", ALL);
    let root = machine.path("Jörg's ROCm (新)");
    machine.set("HIP_PATH", format!("\"{}{}\" ", root.display(), std::path::MAIN_SEPARATOR));
    assert_eq!(machine.ask(&["program", "blas"]), ["HIPRTC_SUCCESS", "rocblas_status_success 6"]);
}

#[test]
fn the_current_directory_is_never_searched() {
    let mut machine = Machine::new();
    machine.install(".", "7.2", ALL);
    machine.set("ROCM_PATH", ".");
    machine.set("LD_LIBRARY_PATH", ":.");
    machine.set("PATH", ";.");
    let answers = machine.ask(&["first=.", "attempts=HIP", "attempts=rocBLAS"]);
    assert_has(
        &answers[1],
        &["[. (set by the application): ignored, since the path is not absolute]"],
    );
    assert_eq!(machine.events(), [""; 0]);
}

#[test]
fn a_runtime_is_kept_from_taking_comgr_from_the_current_directory() {
    let machine = Machine::new();
    machine.install(".", "7.2", &["amd_comgr"]);
    machine.install("rocm", "7.2", RUNTIME);
    assert_has(&machine.ask_in(&["rocm"], &["count"])[0], &["amd_comgr", "current directory"]);
    assert_eq!(machine.events(), ["amdhip64 7.2"]);

    let own = machine.install("rocm", "7.2", &["amd_comgr"]).remove(0);
    assert_eq!(machine.ask_in(&["rocm"], &["count"]), ["hipSuccess 7"]);
    assert_eq!(machine.events(), ["amdhip64 7.2", "amd_comgr 7.2", "start 7.2"]);
    fs::write(own, "damaged").unwrap();
    assert_has(&machine.ask_in(&["rocm"], &["count"])[0], &["current directory"]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_loaders_own_path_is_searched() {
    let mut machine = Machine::new();
    machine.install("modules", "6.4", ALL);
    machine.set("LD_LIBRARY_PATH", machine.path("modules"));
    let answers = machine.ask(&["program", "attempts=HIP"]);
    assert_eq!(answers[0], "HIPRTC_SUCCESS");
    assert_has(&answers[1], &["modules/libamdhip64.so.6 (loader's path): in use"]);
}

#[test]
fn libraries_are_located_without_loading_anything() {
    let machine = Machine::new();
    let files = machine.install("rocm", "7.2", ALL);
    let questions = ["locate=HIP", "locate=hiprtc", "locate=comgr", "locate=rocBLAS"];
    assert_eq!(files, machine.ask_in(&["rocm"], &questions));
    assert_eq!(machine.events(), [""; 0]);

    let damaged = machine.install("damaged", "7.2", RUNTIME).remove(0);
    fs::write(&damaged, "").unwrap();
    let answers = machine.ask_in(&["damaged", "rocm"], &["locate=HIP", "count", "locate=HIP"]);
    assert_eq!([&damaged, &files[0]], [&answers[0], &answers[2]]);
}

#[test]
fn components_are_found_without_loading_anything() {
    let (solver, lld) = match cfg!(windows) {
        true => ("rocm/bin/rocsolver.dll", "rocm/bin/ld.lld.exe"),
        false => ("rocm/lib/librocsolver.so.0", "rocm/llvm/bin/ld.lld"),
    };
    let machine = Machine::new();
    machine.install(solver.rsplit_once('/').unwrap().0, "7.2", ALL);
    for file in [solver, lld, "rocm/amdgcn/bitcode/ocml.bc"].map(|file| machine.path(file)) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, "").unwrap();
    }
    let questions = ["find=rocSOLVER", "find=lld", "find=device libraries", "find=MIOpen"];
    let answers = machine.ask_in(&["rocm"], &questions);
    for (answer, file) in answers.iter().zip([solver, lld, "rocm/amdgcn/bitcode"]) {
        assert_eq!(*answer, machine.path(file));
    }
    assert_eq!(answers[3], "absent");
    assert_eq!(machine.events(), [""; 0]);
}
