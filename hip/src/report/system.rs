//! What Linux's files say about the GPUs, their driver, and our access to them.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::topology::{self, Node};
use crate::{Error, ErrorKind, Result};

static ROOT: OnceLock<PathBuf> = OnceLock::new();

/// Reads `/sys`, `/dev` and the like from under `root`, such as a copy of another machine's.
///
/// It changes what this crate says about the machine, and not what the runtime sees.
///
/// # Errors
/// If it has been called before, or if GPUs have already been looked for.
pub fn set_system_root(root: impl Into<PathBuf>) -> Result<()> {
    ROOT.set(root.into()).map_err(|_| {
        Error::new(ErrorKind::InvalidArgument, "the system root can be set only once, and first")
    })
}

pub(super) fn root() -> &'static Path {
    ROOT.get_or_init(|| "/".into())
}

/// An AMD GPU on the PCI bus.
pub(super) struct Card {
    pub pci_address: String,
    pub device_id: u32,
    /// The kernel driver that has claimed it.
    pub driver: Option<String>,
}

/// Why a device file cannot be opened for reading and writing.
pub(super) enum Barrier {
    Missing,
    /// Its mode keeps us out. It belongs to this group.
    Mode {
        group: String,
        group_id: u32,
        admits_group: bool,
    },
    /// A control group's device rules keep us out.
    Policy,
    Other(io::Error),
}

/// The machine, as far as it can be known without the runtime.
pub(super) struct System {
    /// Whether there is a `/sys` to tell of the hardware. Windows has none.
    pub is_linux: bool,
    pub is_wsl: bool,
    pub is_container: bool,
    pub cards: Vec<Card>,
    pub nodes: Vec<Node>,
}

impl System {
    pub fn read() -> Self {
        // On Windows, `/sys` would be a folder of the current drive.
        if cfg!(not(target_os = "linux")) && root() == Path::new("/") {
            let (cards, nodes) = (Vec::new(), Vec::new());
            return Self { is_linux: false, is_wsl: false, is_container: false, cards, nodes };
        }
        let kernel = read_small(&root().join("proc/sys/kernel/osrelease")).unwrap_or_default();
        Self {
            is_linux: true,
            is_wsl: exists("dev/dxg") || kernel.to_ascii_lowercase().contains("microsoft"),
            is_container: [".dockerenv", "run/.containerenv", "run/secrets/kubernetes.io"]
                .into_iter()
                .any(exists),
            cards: cards(),
            nodes: topology::nodes(root()),
        }
    }

    /// Whether an AMD GPU is there, or could be without our seeing it.
    pub fn may_have_gpu(&self) -> bool {
        !self.is_linux || self.is_wsl || !self.cards.is_empty() || !self.nodes.is_empty()
    }

    pub fn node_at(&self, pci_address: &str) -> Option<&Node> {
        self.nodes.iter().find(|node| node.pci_address == pci_address)
    }
}

/// Whether there is a file at this path below the root.
pub(super) fn exists(path: &str) -> bool {
    root().join(path).exists()
}

/// A text file, unless it is past the limit. Those in `/sys` fit a page, and `/etc/group` rarely
/// passes it.
pub(super) fn read_small(path: &Path) -> Option<String> {
    const MAX_BYTES: usize = 64 << 10;
    // Opening a pipe would wait for its writer.
    let file = path.is_file().then(|| File::open(path).ok())??;
    let mut bytes = Vec::new();
    file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).ok()?;
    (bytes.len() <= MAX_BYTES).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

fn cards() -> Vec<Card> {
    const AMD: u32 = 0x1002;
    const DISPLAY_CLASS: u32 = 0x03;
    const ACCELERATOR_CLASS: u32 = 0x12;

    let card = |entry: fs::DirEntry| {
        let folder = entry.path();
        let text = read_small(&folder.join("uevent"))?;
        let value = |name| text.lines().find_map(|line| line.strip_prefix(name));
        let hex = |digits| u32::from_str_radix(digits, 16).ok();
        let (vendor, device) = value("PCI_ID=")?.split_once(':')?;
        let class = hex(value("PCI_CLASS=")?)? >> 16;
        let (slot, _function) = value("PCI_SLOT_NAME=")?.split_once('.')?;
        (hex(vendor)? == AMD && matches!(class, DISPLAY_CLASS | ACCELERATOR_CLASS)).then_some(
            Card {
                pci_address: format!("{slot}.0"),
                device_id: hex(device)?,
                driver: value("DRIVER=").map(str::to_owned),
            },
        )
    };
    let entries = root().join("sys/bus/pci/devices").read_dir().into_iter().flatten().flatten();
    let mut cards: Vec<_> = entries.filter_map(card).collect();
    cards.sort_by(|a, b| a.pci_address.cmp(&b.pci_address));
    cards
}

/// Opens a device file below the root as the runtime would, and says what stands in the way.
pub(super) fn barrier(device: &str) -> Option<Barrier> {
    let path = root().join(device);
    let error = File::options().read(true).write(true).open(&path).err()?;
    Some(match error.kind() {
        io::ErrorKind::NotFound => Barrier::Missing,
        io::ErrorKind::PermissionDenied if error.raw_os_error() == Some(libc::EPERM) => {
            Barrier::Policy
        }
        io::ErrorKind::PermissionDenied => {
            let (group_id, admits_group) = group_of(&path).unwrap_or((0, false));
            let groups = read_small(&root().join("etc/group")).unwrap_or_default();
            let named = |line: &str| {
                let mut fields = line.split(':');
                let name = fields.next()?;
                (fields.nth(1)?.parse() == Ok(group_id)).then(|| name.to_owned())
            };
            let group = groups.lines().find_map(named).unwrap_or_else(|| group_id.to_string());
            Barrier::Mode { group, group_id, admits_group }
        }
        _ => Barrier::Other(error),
    })
}

/// A file's group, and whether that may read and write it.
#[cfg(unix)]
fn group_of(path: &Path) -> Option<(u32, bool)> {
    use std::os::unix::fs::MetadataExt;

    path.metadata().ok().map(|metadata| (metadata.gid(), metadata.mode() & 0o060 == 0o060))
}

#[cfg(not(unix))]
fn group_of(_: &Path) -> Option<(u32, bool)> {
    None
}
