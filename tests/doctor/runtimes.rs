//! Runtimes that are the wrong one, or that misbehave.

use crate::machine::Machine;
use crate::{Run, assert_mentions};

#[test]
fn the_runtimes_that_were_passed_over_are_shown() {
    let machine = Machine::new();
    let old = machine.runtime("old", 5);
    let run = Run::of(machine.doctor_with((6, 1)).env("HIP_PATH", &old));
    assert_eq!(run.json["libraries"][0]["version"], "6.1.0");
    assert_mentions(&run.finding("OtherInstalls"), &["HIP 6.1", old.to_str().unwrap()]);
}

#[test]
fn an_ancient_or_future_runtime_is_refused_and_the_host_remains() {
    for (major, minor) in [(5, 1), (8, 0)] {
        let machine = Machine::new().gpu(1, 110000);
        let run = Run::of(&mut machine.doctor_with((major, minor)));
        let (hip, refusal) =
            (&run.json["libraries"][0], format!("HIP {major}.{minor} is not supported"));
        assert_mentions(hip["attempts"][0]["outcome"].as_str().unwrap(), &[&refusal]);
        if hip["path"].is_string() {
            test_support::not_run("in full, since the search went on to this machine's own ROCm");
            continue;
        }
        run.blames("UnsupportedRuntime", &[&refusal, "ROCm 7"]);
        assert_eq!((run.status, &run.json["devices"][1]["best"]), (0, &true.into()));
    }
}

#[test]
fn a_crash_or_a_hang_while_listing_becomes_a_finding() {
    let machine = Machine::new().gpu(1, 110000);
    for (misdeeds, timeout, cause, words) in [
        ("chatter abort", "60", "Crash", &["SIGABRT", "last words"][..]),
        ("exit", "60", "Crash", &["exit status: 0"]),
        ("hang", "2", "Hang", &["2s", "--timeout"]),
        ("chatter forever", "2", "Hang", &["last words"]),
    ] {
        let run = Run::of(
            machine.doctor().env("STAND_IN_MISDEEDS", misdeeds).args(["--timeout", timeout]),
        );
        run.blames(cause, words).blames(cause, &["listing the GPUs", "HIP_VISIBLE_DEVICES=-1"]);
        assert_eq!((run.status, &run.json["devices"][0]["real_target"]), (1, &"gfx1100".into()));

        let mut remedied = machine.doctor();
        remedied.env("STAND_IN_MISDEEDS", misdeeds).env("HIP_VISIBLE_DEVICES", "-1");
        let run = Run::of(&mut remedied);
        assert!(run.status == 0 && run.json["libraries"][0]["path"].is_string(), "{run:#?}");
    }
}

#[test]
fn a_crash_at_exit_is_a_finding_beside_the_whole_report() {
    let machine = Machine::new().gpu(1, 110000);
    let run = Run::of(machine.doctor().env("STAND_IN_MISDEEDS", "farewell"));
    assert_eq!(run.blames("Crash", &["while exiting"]).status, 1);
    assert_eq!(run.json["libraries"][0]["version"], "7.2.0");
    run.finding("NotListed");
}

#[test]
fn a_runtime_that_does_not_load_is_named_in_the_remedy() {
    let machine = Machine::new().gpu(1, 110000).file("Ada's ROCm/libamdhip64.so.7", "damaged");
    let run = Run::of(machine.doctor().env("ROCM_PATH", machine.path("Ada's ROCm")));
    if run.json["libraries"][0]["path"].is_string() {
        return test_support::not_run("since the search went on to this machine's own ROCm");
    }
    let command = format!(r"`ldd '{}/Ada'\''s ROCm/libamdhip64.so.7'`", machine.root().display());
    assert_mentions(run.json["findings"][0]["remedy"].as_str().unwrap(), &[&command]);
}

#[test]
fn a_runtime_that_chatters_does_not_spoil_the_json() {
    let machine = Machine::new().gpu(1, 110000);
    let run = Run::of(machine.doctor().env("STAND_IN_MISDEEDS", "chatter"));
    assert_eq!(run.blames("NotListed", &["no ROCm-capable"]).status, 0);
}
