//! The GPUs that Linux's compute driver describes, whatever the runtime is told to pretend.

use std::path::Path;

use super::system::read_small;
use crate::Target;

pub(super) const FOLDER: &str = "sys/devices/virtual/kfd/kfd/topology/nodes";

/// A GPU, or one partition of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Node {
    /// As `Properties::pci_address` has it. A partition's number is in the function, so that is 0.
    pub pci_address: String,
    /// Older kernels do not say.
    pub target: Option<Target>,
    /// The number in `/dev/dri/renderD128`.
    pub render_minor: u64,
}

/// Every node that is a GPU and may be read, in the driver's order.
pub(super) fn nodes(root: &Path) -> Vec<Node> {
    let folder = root.join(FOLDER);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut numbers: Vec<u32> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    numbers.sort_unstable();
    let read = |number| Node::parse(&read_small(&folder.join(format!("{number}/properties")))?);
    numbers.into_iter().filter_map(read).collect()
}

/// Whether a node is there but may not be read, as the driver arranges for a GPU that a control
/// group forbids.
pub(super) fn has_forbidden_node(root: &Path) -> bool {
    let mut entries = root.join(FOLDER).read_dir().into_iter().flatten().flatten();
    entries.any(|entry| read_small(&entry.path().join("properties")).is_none())
}

impl Node {
    /// Reads `name value` lines. A CPU's node, which has no SIMD units, gives `None`.
    fn parse(properties: &str) -> Option<Self> {
        let value = |name: &str| {
            let mut pairs = properties.lines().filter_map(|line| line.split_once(' '));
            pairs.find(|(key, _)| *key == name)?.1.trim().parse::<u64>().ok()
        };
        value("simd_count").filter(|&count| count > 0)?;
        let (domain, location) = (value("domain").unwrap_or(0), value("location_id")?);
        let (bus, device) = (location >> 8 & 0xff, location >> 3 & 0x1f);
        let version = value("gfx_target_version").and_then(|version| u32::try_from(version).ok());
        Some(Self {
            pci_address: format!("{domain:04x}:{bus:02x}:{device:02x}.0"),
            target: version.and_then(|v| Target::from_version(v / 10000, v / 100 % 100, v % 100)),
            render_minor: value("drm_render_minor")?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GPU: &str = "cpu_cores_count 0\nsimd_count 416\nmax_waves_per_simd 8\n\
                       gfx_target_version 90010\nvendor_id 4098\nlocation_id 49418\ndomain 1\n\
                       drm_render_minor 129\nunique_id 18446744073709551615\n";

    #[test]
    fn a_gpu_is_read_and_a_cpu_is_not() {
        let target = Some("gfx90a".parse().unwrap());
        let expected = Node { pci_address: "0001:c1:01.0".into(), target, render_minor: 129 };
        assert_eq!(Node::parse(GPU), Some(expected));
        assert_eq!(Node::parse(&GPU.replace("simd_count 416", "simd_count 0")), None);
        assert_eq!(Node::parse(&GPU.replace("gfx_target_version", "other")).unwrap().target, None);
    }

    #[test]
    fn a_file_past_the_limit_is_not_read() {
        let root = tempfile::tempdir().unwrap();
        for (node, padding) in [(1, 60 << 10), (2, 64 << 10)] {
            let folder = root.path().join(FOLDER).join(node.to_string());
            std::fs::create_dir_all(&folder).unwrap();
            std::fs::write(folder.join("properties"), GPU.to_owned() + &"\n".repeat(padding))
                .unwrap();
        }
        assert_eq!(nodes(root.path()).len(), 1);
    }

    #[test]
    fn fuzz_any_node_that_is_read_is_well_formed() {
        let scale = std::env::var("HIP_FUZZ_SCALE").map_or(1, |scale| scale.parse().unwrap());
        for seed in 0..2000 * scale {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut text = GPU.to_owned();
            for _ in 0..rng.usize(1..4) {
                let start = text.floor_char_boundary(rng.usize(..text.len()));
                let end = text.floor_char_boundary(start + rng.usize(..4));
                let pieces = ["", " ", "\n", "-", "0", "99", "4294967296", "é", "\0"];
                text.replace_range(start..end, pieces[rng.usize(..pieces.len())]);
            }
            let Some(node) = Node::parse(&text) else { continue };
            assert!(node.pci_address.split([':', '.']).skip(1).map(str::len).eq([2, 2, 1]));
            if let Some(target) = node.target {
                assert_eq!(target.as_str().parse::<Target>().unwrap(), target);
            }
        }
    }
}
