//! A made-up Linux machine, in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use tempfile::TempDir;

use crate::{DOCTOR, Run, assert_mentions};

const NODES: &str = "sys/devices/virtual/kfd/kfd/topology/nodes";

static RUNTIME: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("runtime.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/doctor/runtime.c");
    let status = Command::new("cc").args(["-shared", "-fPIC", source, "-o"]).arg(&library).status();
    assert!(status.unwrap().success());
    fs::read(library).unwrap()
});

pub struct Machine(TempDir);

impl Machine {
    /// It has an NVIDIA card, and the audio function of an AMD one, and no AMD GPU.
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
            .pci("00:01.0", "PCI_CLASS=30000\nPCI_ID=10DE:2684")
            .pci("00:02.1", "PCI_CLASS=40300\nPCI_ID=1002:AB30")
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn file(self, path: &str, contents: &str) -> Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), contents).unwrap();
        self
    }

    pub fn without(self, path: &str) -> Self {
        fs::remove_file(self.path(path)).unwrap();
        self
    }

    fn pci(self, address: &str, facts: &str) -> Self {
        let uevent = format!("{facts}\nPCI_SLOT_NAME=0000:{address}\n");
        self.file(&format!("sys/bus/pci/devices/0000:{address}/uevent"), &uevent)
    }

    /// An AMD card on a bus, and the driver that has it.
    pub fn card(self, bus: u32, device_id: u32, driver: Option<&str>) -> Self {
        let driver = driver.map(|driver| format!("DRIVER={driver}\n")).unwrap_or_default();
        let facts = format!("{driver}PCI_CLASS=30000\nPCI_ID=1002:{device_id:04X}");
        self.pci(&format!("{bus:02x}:00.0"), &facts)
    }

    /// The compute driver, which has found only the CPU.
    pub fn kfd(self) -> Self {
        let cpu = "cpu_cores_count 16\nsimd_count 0\nlocation_id 0\ndrm_render_minor 0\n";
        self.file("dev/kfd", "").file(&format!("{NODES}/0/properties"), cpu)
    }

    /// A working GPU. The virtual GPUs are on buses 1, 2 and so on.
    pub fn gpu(self, bus: u32, gfx_target_version: u32) -> Self {
        let (location, minor) = (bus << 8, 127 + bus);
        let properties = format!(
            "simd_count 120\ngfx_target_version {gfx_target_version}\nlocation_id {location}\n\
             domain 0\ndrm_render_minor {minor}\n"
        );
        self.card(bus, 0x744c, Some("amdgpu"))
            .kfd()
            .file(&format!("{NODES}/{bus}/properties"), &properties)
            .file(&format!("dev/dri/renderD{minor}"), "")
    }

    /// Puts a HIP runtime that sees no GPU into `folder`, and returns the folder.
    pub fn runtime(&self, folder: &str, major: u32) -> PathBuf {
        let folder = self.path(folder);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("libamdhip64.so.{major}")), &*RUNTIME).unwrap();
        folder
    }

    /// The command on this machine, with an empty environment and a runtime of this release.
    pub fn doctor_with(&self, (major, minor): (u32, u32)) -> Command {
        let mut command = self.examined_by(Command::new(DOCTOR));
        command.env_clear().env("ROCM_PATH", self.runtime(&format!("rocm-{major}"), major));
        command.env("STAND_IN_VERSION", (major * 10_000_000 + minor * 100_000).to_string());
        command
    }

    pub fn doctor(&self) -> Command {
        self.doctor_with((7, 2))
    }

    pub fn examined_by(&self, mut doctor: Command) -> Command {
        doctor.arg("--no-checks").arg("--system-root").arg(self.root());
        doctor
    }
}

impl Run {
    /// The first finding has this cause, and these words in its message or its remedy.
    #[track_caller]
    pub fn blames(&self, cause: &str, words: &[&str]) -> &Self {
        let finding = &self.json["findings"][0];
        assert_eq!(finding["cause"], cause, "{:#}", self.json["findings"]);
        assert_mentions(&finding.to_string(), words);
        self
    }

    /// The one finding with this cause, as text.
    #[track_caller]
    pub fn finding(&self, cause: &str) -> String {
        let all: Vec<_> = self.list("findings").iter().filter(|f| f["cause"] == cause).collect();
        assert_eq!(all.len(), 1, "{cause} in {:#}", self.json["findings"]);
        all[0].to_string()
    }
}
