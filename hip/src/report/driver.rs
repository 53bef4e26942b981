//! What keeps the runtime from reaching a GPU through the operating system.

use std::env;

use hip_sys::{Library, Version};

use super::Severity::Error;
use super::system::{Barrier, Card, System, barrier, exists, root};
use super::topology::{self, Node};
use super::{Cause, Finding};

const KERNEL_LOG: &str = "`sudo dmesg | grep -iE 'amdgpu|kfd'`";
const PASS_DEVICES: &str = "start the container with `--device /dev/kfd --device /dev/dri`";

/// What a user namespace shows for a group that it does not map.
const UNMAPPED_GROUP: u32 = 65534;

/// What stands between us and `/dev/kfd`, through which every GPU is reached.
pub(super) fn compute_device(system: &System) -> Option<Finding> {
    if exists(topology::FOLDER) {
        return device_file(system, "dev/kfd");
    }
    system.cards.iter().any(|card| card.driver.as_deref() == Some("amdgpu")).then(|| {
        Error.of(
            Cause::NoKernelDriver,
            "the amdgpu driver is running without its compute part, KFD",
            format!("boot a kernel that has CONFIG_HSA_AMD; {KERNEL_LOG} may say more"),
        )
    })
}

pub(super) fn render_device(system: &System, node: &Node) -> Option<Finding> {
    device_file(system, &format!("dev/dri/renderD{}", node.render_minor))
}

fn device_file(system: &System, path: &str) -> Option<Finding> {
    let (cause, message, remedy) = match (barrier(path)?, system.is_container) {
        (Barrier::Missing | Barrier::Policy, true) => (
            Cause::NoDeviceFiles,
            format!("this container was not given /{path}"),
            PASS_DEVICES.to_owned(),
        ),
        (Barrier::Missing, false) => (
            Cause::NoDeviceFiles,
            format!("the driver is running, but there is no /{path} here"),
            "in a sandbox or chroot, pass /dev/kfd and /dev/dri in; else run `sudo udevadm trigger`"
                .to_owned(),
        ),
        (Barrier::Policy, false) => (
            Cause::NoDeviceFiles,
            format!("this process's control group forbids /{path}"),
            format!("ask the scheduler for a GPU, or give the service `DeviceAllow=/{path} rw`"),
        ),
        (Barrier::Mode { group, group_id, admits_group }, is_container) => (
            Cause::NoPermission,
            format!("this user may not read and write /{path}, which belongs to group {group}"),
            match (is_container, group_id, admits_group) {
                (true, UNMAPPED_GROUP, true) => {
                    "start the rootless container with `--group-add keep-groups`".to_owned()
                }
                (true, _, true) => format!("start the container with `--group-add {group_id}`"),
                (true, _, false) => format!(
                    "run `sudo chmod g+rw /{path}` outside the container, and start it with \
                     `--group-add {group_id}`"
                ),
                (false, 1.., true) => {
                    format!("run `sudo usermod -aG {group} $USER`, then log in again")
                }
                (false, ..) => format!(
                    "run `sudo chgrp render /{path}`, `sudo chmod g+rw /{path}` and \
                     `sudo usermod -aG render $USER`, then log in again"
                ),
            },
        ),
        (Barrier::Other(error), _) => (
            Cause::NoKernelDriver,
            format!("the driver refuses to open /{path}: {error}"),
            format!("{KERNEL_LOG} shows why"),
        ),
    };
    Some(Error.of(cause, message, remedy))
}

/// Why a card on the bus is not among the compute driver's nodes.
pub(super) fn card_without_node(system: &System, card: &Card) -> Option<Finding> {
    let name = format!("the AMD GPU at {} (1002:{:04x})", card.pci_address, card.device_id);
    let no_driver =
        |message: String, remedy: &str| Error.of(Cause::NoKernelDriver, message, remedy);
    Some(match card.driver.as_deref() {
        None if exists("sys/module/amdgpu") => no_driver(
            format!("the amdgpu driver is loaded, but did not take {name}"),
            &format!("{KERNEL_LOG} shows why; a new card needs a newer kernel and linux-firmware"),
        ),
        None => no_driver(
            format!("{name} has no kernel driver"),
            "run `sudo modprobe amdgpu` outside any container; if that fails, look for a \
             blacklist in /etc/modprobe.d and for `nomodeset` in /proc/cmdline",
        ),
        Some("radeon") => no_driver(
            format!("{name} runs on the radeon driver, so it is older than any that ROCm supports"),
            "use the host device, or a newer GPU",
        ),
        Some("amdgpu") if !exists(topology::FOLDER) => return None,
        // A container's device rules hide a node's properties along with its render node.
        Some("amdgpu") if system.is_container && topology::has_forbidden_node(root()) => Error.of(
            Cause::NoDeviceFiles,
            format!("this container was not given {name}"),
            PASS_DEVICES,
        ),
        Some("amdgpu") if is_gfx803(card.device_id) => Error.of(
            Cause::NoPcieAtomics,
            format!(
                "the driver passed over {name}, a gfx803, most likely for lack of PCIe atomics"
            ),
            "`sudo dmesg | grep 'rejects atomics'` confirms it; move the card to a PCIe 3.0 slot \
             that is wired to the CPU, and use ROCm 6.4 or earlier",
        ),
        Some("amdgpu") => no_driver(
            format!("the driver does not offer {name} for computing here"),
            &format!("{KERNEL_LOG} shows why; in a batch job, ask the scheduler for this GPU"),
        ),
        Some(other) => no_driver(
            format!("{name} is bound to {other}, not to amdgpu"),
            &format!("run `sudo driverctl set-override {} amdgpu`", card.pci_address),
        ),
    })
}

/// Fiji, the three Polaris chips, and Vega M.
fn is_gfx803(device_id: u32) -> bool {
    matches!(device_id, 0x7300 | 0x730f | 0x67c0..=0x67ff | 0x6980..=0x699f | 0x6fdf | 0x694c..=0x694f)
}

/// The first missing part of the way from WSL2 to the Windows driver.
pub(super) fn wsl_bridge(runtime: Option<Version>) -> Option<Finding> {
    const SWITCH: &str = "HSA_ENABLE_DXG_DETECTION";
    let has_bridge = || {
        let beside = Library::Hip.load().map(|hip| hip.path().with_file_name("librocdxg.so"));
        beside.is_ok_and(|path| path.exists())
            || ["opt/rocm/lib/librocdxg.so", "usr/lib/librocdxg.so"].into_iter().any(exists)
    };
    let is_on = |version| {
        env::var_os(SWITCH).map_or(version >= Version::new(7, 13, 0), |value| value == "1")
    };
    let (message, remedy) = if !exists("dev/dxg") {
        (
            "this is WSL, and it has no /dev/dxg to reach a GPU through".to_owned(),
            format!(
                "run `wsl --update` and `wsl --set-version {} 2` in Windows; a container also \
                 needs `--device /dev/dxg`",
                env::var("WSL_DISTRO_NAME").as_deref().unwrap_or("<distribution>")
            ),
        )
    } else if !exists("usr/lib/wsl/lib/libdxcore.so") {
        (
            "WSL2 has no /usr/lib/wsl/lib/libdxcore.so".to_owned(),
            "run `wsl --update` in Windows; a container also needs `-v /usr/lib/wsl:/usr/lib/wsl`"
                .to_owned(),
        )
    } else if runtime.is_some() && !has_bridge() {
        (
            "ROCm has no librocdxg.so, its bridge from WSL2 to the Windows driver".to_owned(),
            "install ROCm 7.1 or later and the librocdxg that matches it, and AMD's current driver \
             in Windows"
                .to_owned(),
        )
    } else if !is_on(runtime?) {
        (
            format!("ROCm looks for WSL2's GPUs only under {SWITCH}"),
            format!("run `export {SWITCH}=1`"),
        )
    } else {
        return None;
    };
    Some(Error.of(Cause::NoWslBridge, message, remedy))
}
