//! The command on the machine as it is.

use std::process::Command;

use serde_json::json;

use crate::{DOCTOR, Run, assert_mentions};

const BUNDLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/hip/tests/code/fixtures/bundle.co");

/// Loads no ROCm, whether or not there is any.
fn without_gpus() -> Command {
    let mut command = Command::new(DOCTOR);
    command.env("HIP_VISIBLE_DEVICES", "-1");
    command
}

#[test]
fn every_device_passes_both_checks() {
    let run = Run::of(&mut test_support::command(DOCTOR));
    let usable: Vec<_> = run.list("devices").iter().filter(|d| d["usable"] == true).collect();
    assert_eq!((run.status, usable.len()), (0, test_support::devices().len()), "{run:#?}");
    assert_eq!(usable.iter().filter(|device| device["best"] == true).count(), 1);
    for device in usable {
        for (index, kind) in ["kernel", "gemm"].into_iter().enumerate() {
            let check = &device["checks"][index];
            assert!(check["check"] == kind && check["outcome"] == "passed", "{device:#}");
            assert!(check["rate"].as_f64().unwrap() > 0.0);
        }
    }
    if let Some(major) = test_support::rocm() {
        let version = run.json["libraries"][0]["version"].as_str().unwrap();
        assert!(version.starts_with(&format!("{major}.")), "{version}");
        assert!(run.list("libraries")[..5].iter().all(|library| library["path"].is_string()));
        assert_eq!(run.json["devices"][0]["rocblas"], "tuned");
    }
}

#[test]
fn having_no_gpu_is_a_failure_only_on_request() {
    let output = without_gpus().output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    let text = String::from_utf8(output.stdout).unwrap();
    assert_mentions(&text, &["rocSOLVER", "host", "GB/s", "GFLOP/s", "HIP_VISIBLE_DEVICES"]);
    assert_eq!(Run::of(without_gpus().args(["--no-checks", "--require-gpu"])).status, 3);
}

#[test]
fn the_gemm_benchmark_is_a_subcommand() {
    let output = without_gpus().args(["gemm", "-s", "24x8x5", "-t", "f64"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_mentions(&String::from_utf8(output.stdout).unwrap(), &["24x8x5", "f64"]);
}

#[test]
fn a_wrong_command_line_is_refused() {
    for arguments in [
        ["--timeout", "0"],
        ["--timeout", "inf"],
        ["--json", "gemm"],
        ["--system-root", "no such folder"],
    ] {
        assert_eq!(without_gpus().args(arguments).output().unwrap().status.code(), Some(2));
    }
}

#[test]
fn inspect_lists_targets_and_kernels_without_a_gpu() {
    let output = without_gpus().args(["inspect", BUNDLE]).output().unwrap();
    assert!(output.status.success());
    let words =
        ["gfx90a:xnack+", "saxpy(4 B, pointer, pointer, 4 B)", "physics::gravity", "No GPU"];
    assert_mentions(&String::from_utf8(output.stdout).unwrap(), &words);

    let run = Run::of(without_gpus().args(["--require-gpu", "inspect", BUNDLE]));
    assert_eq!((run.status, run.list("targets").len()), (3, 4));
    let step = &run.json["targets"][0]["kernels"][3];
    assert_eq!(step["name"], "physics::step(Range*, Range, char)");
    assert_eq!(step["params"][1], json!({"name": null, "size": 16, "pointer": false}));
}

#[test]
fn inspect_says_which_gpus_run_the_file() {
    if !test_support::virtual_gpu::is_present() {
        return test_support::not_run("needs `cargo xtask rocm`");
    }
    let mut command = test_support::command(DOCTOR);
    let run =
        Run::of(command.env("VIRTUAL_GPU_DEVICES", "gfx906;gfx900").args(["inspect", BUNDLE]));
    let [gfx906, gfx900] = run.list("gpus") else { panic!("{run:#?}") };
    assert_mentions(gfx906["reason"].as_str().unwrap(), &["gfx1030", "--offload-arch=gfx906"]);
    assert_eq!((&gfx906["runs"], &gfx900["runs"]), (&json!(null), &json!("gfx900")));
}

#[test]
fn inspect_names_the_file_that_it_cannot_read() {
    let folder = tempfile::tempdir().unwrap();
    let cut = folder.path().join("cut short.co");
    std::fs::write(&cut, &std::fs::read(BUNDLE).unwrap()[..9000]).unwrap();
    for (file, word) in [(cut, "past the end"), (folder.path().join("absent.co"), "os error")] {
        let output = without_gpus().arg("inspect").arg(&file).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert_mentions(&String::from_utf8_lossy(&output.stderr), &[file.to_str().unwrap(), word]);
    }
}
