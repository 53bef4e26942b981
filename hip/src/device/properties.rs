//! What a device is, and its limits.

use crate::Target;

/// The fixed facts about a [`Device`](crate::Device).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Properties {
    /// The product's name.
    pub name: String,
    /// The number that HIP knows the GPU by. `None` for the host.
    pub ordinal: Option<u32>,
    /// The architecture that the runtime reports, such as `gfx1100`. `None` for the host.
    pub target: Option<Target>,
    /// The version of the HIP runtime. `None` for the host.
    pub runtime_version: Option<hip_sys::Version>,
    /// The PCI address, such as `0000:03:00.0`. `None` for the host.
    pub pci_address: Option<String>,
    /// Whether the GPU shares its memory with the CPU.
    pub integrated: bool,
    /// The device's memory, in bytes.
    pub total_memory: usize,
    /// Compute units (on RDNA, pairs of them), or the host's threads.
    pub compute_units: u32,
    /// The peak clock in kHz, or 0 where it is unknown.
    pub clock_khz: u32,
    /// Threads in a wavefront.
    pub wavefront_size: u32,
    /// The most threads in one block.
    pub max_threads_per_block: u32,
    /// The most threads along each axis of a block.
    pub max_block: [u32; 3],
    /// The most blocks along each axis of a grid.
    pub max_grid: [u32; 3],
    /// The most shared memory for one block, static and dynamic together, in bytes.
    pub max_shared_bytes: u32,
    /// Whether [`Grid::cooperative`](crate::Grid::cooperative) launches work.
    pub cooperative_launch: bool,
}

/// A device's memory at one moment, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryInfo {
    /// What can still be allocated. Blocks in the cache count as in use.
    pub free: usize,
    /// All of it.
    pub total: usize,
}
