//! AMD's runtime over virtual GPUs, on a made-up machine that says what they really are.

use std::sync::Mutex;

use hip::report::Cause;
use hip::{Device, ErrorKind, Report};
use test_support::virtual_gpu;

use crate::machine::Machine;
use crate::{DOCTOR, Run, assert_mentions};

const OVERRIDE: &str = "HSA_OVERRIDE_GFX_VERSION";
const GFX1030: &str = "gfx1030,wavefront=32";

/// Puts this process on a machine whose GPUs are really these.
fn really(versions: &[u32]) -> Machine {
    let buses = (1..).zip(versions);
    let machine = buses.fold(Machine::new(), |machine, (bus, &version)| machine.gpu(bus, version));
    hip::report::set_system_root(machine.root()).unwrap();
    machine
}

/// The command on these virtual GPUs, with these variables.
fn examine(machine: &Machine, gpus: &str, variables: &[(&str, &str)]) -> Option<Run> {
    if !virtual_gpu::is_present() {
        test_support::not_run("needs `cargo xtask rocm`");
        return None;
    }
    let mut doctor = machine.examined_by(test_support::command(DOCTOR));
    Some(Run::of(doctor.env("VIRTUAL_GPU_DEVICES", gpus).envs(variables.iter().copied())))
}

struct Warnings(Mutex<Vec<String>>);

impl log::Log for Warnings {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(record.args().to_string());
    }

    fn flush(&self) {}
}

#[test]
fn a_gpu_overridden_to_another_family_is_refused_with_the_reason() {
    virtual_gpu::isolated().gpus(GFX1030).env(OVERRIDE, "10.3.0").run(|| {
        static WARNINGS: Warnings = Warnings(Mutex::new(Vec::new()));
        log::set_logger(&WARNINGS).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
        let _machine = really(&[110003]);

        let error = Device::gpus().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NoDevice);
        assert_mentions(&error.to_string(), &["gfx1103", "gfx1030", &format!("unset {OVERRIDE}")]);
        assert!(Device::best().is_host() && Device::best().is_host());
        let warnings = WARNINGS.0.lock().unwrap();
        assert!(warnings.len() == 1 && warnings[0].contains(error.message()), "{warnings:?}");

        let report = Report::new();
        assert_eq!(report.findings[0].cause, Cause::ForeignOverride);
        assert_eq!(report.findings[0].message, error.message());
        assert_mentions(&report.to_string(), &["gfx1103 by the driver, not usable"]);
    });
}

#[test]
fn an_override_within_the_family_works_beside_one_that_does_not() {
    virtual_gpu::isolated().gpus(&[GFX1030; 2].join(";")).env(OVERRIDE, "10.3.0").run(|| {
        let _machine = really(&[100100, 100306]);
        let [gpu] = Device::gpus().unwrap() else { panic!("{}", Report::new()) };
        assert_eq!((gpu.properties().ordinal, Device::best()), (Some(1), *gpu));
        assert!(gpu.properties().integrated);
    });
}

#[test]
fn a_foreign_override_can_be_insisted_on() {
    let machine = Machine::new().gpu(1, 100100);
    let variables = [(OVERRIDE, "10.3.0"), ("HIP_RS_ALLOW_FOREIGN_OVERRIDE", "1")];
    let Some(run) = examine(&machine, GFX1030, &variables) else { return };
    run.blames("ForeignOverride", &["warning", "gfx1010"]);
    let gpu = &run.json["devices"][0];
    assert!(gpu["usable"] == true && gpu["real_target"] == "gfx1010", "{gpu:#}");
}

#[test]
fn a_discrete_gpu_beats_a_larger_integrated_one_that_comes_first() {
    let gpus = "gfx1036,wavefront=32,compute-units=16,memory=536870912;gfx900,compute-units=4";
    virtual_gpu::isolated().gpus(gpus).run(|| {
        let [integrated, discrete] = Device::gpus().unwrap() else { panic!("{}", Report::new()) };
        assert!(integrated.properties().integrated && !discrete.properties().integrated);
        assert_eq!(Device::best(), *discrete);
    });
}

#[test]
fn a_variable_meant_for_nvidia_cards_is_named() {
    virtual_gpu::isolated().gpus("gfx900").env("CUDA_VISIBLE_DEVICES", "1").run(|| {
        let _machine = really(&[90000]);
        assert_mentions(
            &Device::gpus().unwrap_err().to_string(),
            &["CUDA_VISIBLE_DEVICES is \"1\""],
        );
    });
}

#[test]
fn hiding_one_gpu_of_two_is_only_noted() {
    let machine = Machine::new().gpu(1, 90000).gpu(2, 90000);
    let Some(run) = examine(&machine, "gfx900;gfx900", &[("CUDA_VISIBLE_DEVICES", "1")]) else {
        return;
    };
    run.blames("Hidden", &["note", "CUDA_VISIBLE_DEVICES"]);
    let addresses =
        run.list("devices").iter().map(|d| (d["pci_address"].as_str(), d["usable"] == true));
    assert!(addresses.take(2).eq([(Some("0000:02:00.0"), true), (Some("0000:01:00.0"), false)]));
}

#[test]
fn what_rocblas_has_for_each_gpu_is_reported() {
    let gpus = "gfx900;gfx1010,wavefront=32;gfx1103,wavefront=32";
    let Some(run) = examine(&Machine::new(), gpus, &[]) else { return };
    let kernels = run.list("devices").iter().map(|device| device["rocblas"].as_str());
    assert!(kernels.eq([Some("tuned"), Some("generic"), Some("none"), None]), "{run:#?}");
    assert_mentions(&run.finding("GenericRocblasKernels"), &["gfx1010"]);
    assert_mentions(&run.finding("NoRocblasKernels"), &["gfx1103", "built-in"]);
}

#[test]
fn a_driver_that_crashes_under_the_real_runtime_is_survived() {
    let options = [("VIRTUAL_GPU_OPTIONS", "crash-on-init")];
    let Some(run) = examine(&Machine::new().gpu(1, 90000), "gfx900", &options) else { return };
    assert_eq!(run.blames("Crash", &["signal"]).status, 1);
}
