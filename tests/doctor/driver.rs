//! Why a GPU is not seen, told apart on made-up machines.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use crate::Run;
use crate::machine::Machine;

const GFX1100: u32 = 110000;
const RX_580: u32 = 0x67df;

fn examine(machine: Machine) -> Run {
    let run = Run::of(&mut machine.doctor());
    assert_eq!(run.status, 0);
    run
}

#[test]
fn other_vendors_cards_are_no_amd_gpu() {
    let run = examine(Machine::new());
    assert_eq!(run.blames("NoCompiler", &["comgr"]).list("devices").len(), 1);
    run.finding("NoGpu");
}

#[test]
fn a_card_without_its_kernel_driver() {
    let card = |driver| Machine::new().card(3, 0x744c, driver);
    let run = examine(card(None));
    run.blames("NoKernelDriver", &["0000:03:00.0", "1002:744c", "modprobe amdgpu"]);
    assert_eq!(run.json["devices"][0]["usable"], false);
    examine(card(None).file("sys/module/amdgpu/refcnt", "0")).blames("NoKernelDriver", &["newer"]);
    examine(card(Some("vfio-pci"))).blames("NoKernelDriver", &["vfio-pci", "driverctl"]);
    examine(card(Some("amdgpu"))).blames("NoKernelDriver", &["CONFIG_HSA_AMD"]);
}

#[test]
fn device_files_that_the_user_may_not_open() {
    for (file, mode, container) in
        [("dev/kfd", 0o060, false), ("dev/dri/renderD128", 0o000, false), ("dev/kfd", 0o060, true)]
    {
        let mut machine = Machine::new().gpu(1, GFX1100);
        fs::set_permissions(machine.path(file), Permissions::from_mode(mode)).unwrap();
        // Only root may do this, and only root's own group gets another remedy.
        let _ = std::os::unix::fs::chown(machine.path(file), None, Some(109));
        let group = machine.path(file).metadata().unwrap().gid();
        machine = machine.file("etc/group", &format!("adm:x:60004:\nrender:x:{group}:ada\n"));
        if container {
            machine = machine.file(".dockerenv", "");
        }

        let mut doctor = machine.doctor();
        let obey_modes = || {
            const CAP_DAC_OVERRIDE: libc::c_ulong = 1;
            // SAFETY: it takes no pointers. It fails for users other than root, who obey anyway.
            unsafe { libc::prctl(libc::PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) };
            Ok(())
        };
        // SAFETY: the closure makes one system call.
        unsafe { doctor.pre_exec(obey_modes) };
        let remedy =
            if container { format!("--group-add {group}") } else { "usermod -aG render".into() };
        let run = Run::of(&mut doctor);
        run.blames("NoPermission", &[file, &remedy]);
        // Joining a group that may not open the file would not help.
        assert_eq!(run.finding("NoPermission").contains("chmod g+rw"), mode == 0);
    }
}

#[test]
fn a_container_without_the_devices() {
    for file in ["dev/kfd", "dev/dri/renderD128"] {
        let machine = || Machine::new().gpu(1, GFX1100).without(file);
        examine(machine().file(".dockerenv", "")).blames("NoDeviceFiles", &[file, "--device"]);
        examine(machine()).blames("NoDeviceFiles", &[file, "udevadm"]);
    }
}

#[test]
fn wsl_without_each_part_of_its_bridge() {
    let mut machine =
        Machine::new().file("proc/sys/kernel/osrelease", "6.6-microsoft-standard-WSL2");
    for part in ["dev/dxg", "usr/lib/wsl/lib/libdxcore.so", "rocm-7/librocdxg.so"] {
        Run::of(&mut machine.doctor()).blames("NoWslBridge", &[part.rsplit('/').next().unwrap()]);
        machine = machine.file(part, "");
    }
    Run::of(&mut machine.doctor()).blames("NoWslBridge", &["export HSA_ENABLE_DXG_DETECTION=1"]);
    Run::of(machine.doctor().env("HSA_ENABLE_DXG_DETECTION", "1")).blames("NotListed", &[]);
    Run::of(&mut machine.doctor_with((7, 13))).blames("NotListed", &[]);
}

#[test]
fn an_rx_580_lacks_pcie_atomics_or_meets_rocm_7() {
    let skipped = Machine::new().card(1, RX_580, Some("amdgpu")).kfd();
    examine(skipped).blames("NoPcieAtomics", &["gfx803", "rejects atomics"]);

    let known = || Machine::new().gpu(1, 80003);
    let run = examine(known());
    run.blames("DroppedByRuntime", &["gfx803", "ROCm 6.4"]);
    assert_eq!(run.json["devices"][0]["real_target"], "gfx803");
    Run::of(&mut known().doctor_with((6, 4))).blames("NotListed", &["gfx803", "HIP 6.4"]);
}

#[test]
fn only_a_variable_that_can_hide_every_gpu_is_blamed() {
    let machine = Machine::new().gpu(1, GFX1100).gpu(2, GFX1100);
    let nvidia = "GPU-8f6e0d4b-1c2a-4e5f-9a7b-3d1e2f4a5b6c";
    for (variables, blamed) in [
        (&[("CUDA_VISIBLE_DEVICES", "2,0")][..], Some("CUDA_VISIBLE_DEVICES")),
        (&[("CUDA_VISIBLE_DEVICES", nvidia)], Some("CUDA_VISIBLE_DEVICES")),
        (&[("HIP_VISIBLE_DEVICES", "")], Some("HIP_VISIBLE_DEVICES")),
        (&[("ROCR_VISIBLE_DEVICES", "")], Some("ROCR_VISIBLE_DEVICES")),
        (
            &[("ROCR_VISIBLE_DEVICES", "1"), ("HIP_VISIBLE_DEVICES", "1")],
            Some("HIP_VISIBLE_DEVICES"),
        ),
        (&[("HIP_VISIBLE_DEVICES", "01")], Some("HIP_VISIBLE_DEVICES")),
        (&[("ROCR_VISIBLE_DEVICES", " 1")], None),
        (&[("CUDA_VISIBLE_DEVICES", "1")], None),
        (&[("CUDA_VISIBLE_DEVICES", "7"), ("HIP_VISIBLE_DEVICES", "0")], None),
    ] {
        let run = Run::of(machine.doctor().envs(variables.iter().copied()));
        match blamed {
            Some(name) => run.blames("Hidden", &[&format!("unset {name}")]),
            None => run.blames("NotListed", &["gfx1100"]),
        };
    }
}

#[test]
fn an_identifier_that_may_be_another_machines_is_named() {
    let machine = Machine::new().gpu(1, GFX1100);
    let run = Run::of(machine.doctor().env("ROCR_VISIBLE_DEVICES", "GPU-0123456789abcdef"));
    run.blames("NotListed", &["unset ROCR_VISIBLE_DEVICES"]);
}

#[test]
fn a_card_that_can_never_work_does_not_hide_why_a_good_one_is_missing() {
    let good = || Machine::new().gpu(2, GFX1100);
    let run = examine(good().card(1, 0x6779, Some("radeon")));
    run.blames("NotListed", &["gfx1100"]).finding("NoKernelDriver");
    let run = examine(good().gpu(1, 80003));
    run.blames("NotListed", &["gfx1100"]).finding("DroppedByRuntime");

    let machine = good().card(1, 0x744c, Some("vfio-pci"));
    Run::of(machine.doctor().env("CUDA_VISIBLE_DEVICES", "3")).blames("Hidden", &[]);
}

#[test]
fn a_malformed_override_is_corrected() {
    let machine = Machine::new().gpu(1, 110003);
    for (name, value, fixed) in [
        ("HSA_OVERRIDE_GFX_VERSION", "gfx1102", "HSA_OVERRIDE_GFX_VERSION=11.0.2"),
        ("HSA_OVERRIDE_GFX_VERSION_1", "10.3", "HSA_OVERRIDE_GFX_VERSION_1=10.3.0"),
    ] {
        Run::of(machine.doctor().env(name, value)).blames("InvalidOverride", &[value, fixed]);
    }
}
