//! The machine that the environment describes.

use std::env;
use std::sync::LazyLock;

/// The GPUs of `VIRTUAL_GPU_DEVICES`, as in `gfx900;gfx1036,wavefront=32,integrated`.
pub static GPUS: LazyLock<Vec<Gpu>> = LazyLock::new(|| {
    let list = env::var("VIRTUAL_GPU_DEVICES").unwrap_or_else(|_| "gfx900;gfx900".into());
    let gpus = list.split_terminator(';').enumerate().map(|(index, text)| {
        Gpu::parse(index, text).unwrap_or_else(|| panic!("bad VIRTUAL_GPU_DEVICES entry {text:?}"))
    });
    gpus.collect()
});

/// The switches of `VIRTUAL_GPU_OPTIONS`, as in `skip,trace`.
pub static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
    let mut options = Options::default();
    for name in env::var("VIRTUAL_GPU_OPTIONS").unwrap_or_default().split_terminator(',') {
        *match name {
            "skip" => &mut options.skip,
            "spin" => &mut options.spin,
            "slow-free" => &mut options.slow_free,
            "trace" => &mut options.trace,
            "report-faults" => &mut options.report_faults,
            "crash-on-init" => &mut options.crash_on_init,
            "hang-on-init" => &mut options.hang_on_init,
            _ => panic!("bad VIRTUAL_GPU_OPTIONS entry {name:?}"),
        } = true;
    }
    options
});

#[derive(Default)]
pub struct Options {
    /// Kernels complete without running.
    pub skip: bool,
    /// A wait that HIP asks to be active holds a core, as it does in AMD's runtime.
    pub spin: bool,
    /// A free returns 50 ms after its address can be given out again.
    pub slow_free: bool,
    /// Each dispatch is printed.
    pub trace: bool,
    /// A stray access goes to HIP's fault handler, if it has one, instead of ending the process.
    pub report_faults: bool,
    pub crash_on_init: bool,
    pub hang_on_init: bool,
}

pub struct Gpu {
    /// The processor and its features, as in `gfx90a:sramecc+:xnack-`.
    pub target: String,
    pub name: String,
    pub wavefront: u32,
    pub compute_units: u32,
    pub memory: u64,
    pub integrated: bool,
    /// Whether it can reach other GPUs' memory, and they its.
    pub peer_access: bool,
    pub pci_domain: u32,
    /// Bus, device and function, packed as PCI packs them.
    pub pci_location: u32,
}

impl Gpu {
    fn parse(index: usize, text: &str) -> Option<Gpu> {
        let mut fields = text.split(',');
        let target = fields.next()?;
        let mut gpu = Gpu {
            target: target.into(),
            name: format!("Virtual GPU {index}"),
            wavefront: 64,
            compute_units: 4,
            memory: 8 << 30,
            integrated: false,
            peer_access: true,
            pci_domain: 0,
            pci_location: (index as u32 + 1) << 8,
        };
        for field in fields {
            match field.split_once('=').unwrap_or((field, "")) {
                ("name", name) => gpu.name = format!("Virtual GPU {name}"),
                ("wavefront", lanes) => gpu.wavefront = lanes.parse().ok()?,
                ("compute-units", count) => gpu.compute_units = count.parse().ok()?,
                ("memory", bytes) => gpu.memory = bytes.parse().ok()?,
                ("integrated", "") => gpu.integrated = true,
                ("no-peer-access", "") => gpu.peer_access = false,
                ("pci", address) => {
                    let mut parts = address.split([':', '.']);
                    let mut part = || u32::from_str_radix(parts.next()?, 16).ok();
                    gpu.pci_domain = part()?;
                    gpu.pci_location = part()? << 8 | part()? << 3 | part()?;
                }
                _ => return None,
            }
        }
        Some(gpu)
    }

    pub fn processor(&self) -> &str {
        self.target.split_once(':').map_or(&self.target, |(processor, _)| processor)
    }

    pub fn isa(&self) -> String {
        format!("amdgcn-amd-amdhsa--{}", self.target)
    }
}
