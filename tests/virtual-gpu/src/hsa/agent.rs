//! The CPU and the GPUs, and what they say about themselves.

use std::sync::atomic::AtomicU32;

use super::{Info, Status, TIMESTAMP_FREQUENCY, Visitor, get_info, info, pool, text, visit};
use crate::config::{GPUS, Gpu};

/// `hsa_agent_t`. A GPU's handle also stands for its instruction set, `hsa_isa_t`.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Agent(pub(super) u64);

impl Agent {
    pub const CPU: Agent = Agent(1);

    /// Its place among the GPUs.
    pub fn index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(2)
    }

    pub fn gpu(self) -> Option<&'static Gpu> {
        GPUS.get(self.index()?)
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_iterate_agents(visitor: Visitor<Agent>, data: usize) -> Status {
    visit((1..GPUS.len() as u64 + 2).map(Agent), visitor, data)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_agent_iterate_isas(agent: Agent, visitor: Visitor<Agent>, data: usize) -> Status {
    visit(agent.gpu().map(|_| agent), visitor, data)
}

get_info!(hsa_isa_get_info_alt(isa: Agent) = isa_info);

fn isa_info(isa: Agent, attribute: u32) -> Info {
    let name = isa.gpu()?.isa();
    match attribute {
        0 => info(name.len() as u32 + 1), // NAME_LENGTH
        1 => text(&name, name.len() + 1), // NAME
        _ => None,
    }
}

get_info!(hsa_agent_get_info(agent: Agent) = agent_info);

fn agent_info(agent: Agent, attribute: u32) -> Info {
    /// Registers that HIP writes to flush a cache.
    static HDP_FLUSH: AtomicU32 = AtomicU32::new(0);

    let gpu = agent.gpu();
    match attribute {
        0 => text(gpu.map_or("CPU", Gpu::processor), 64), // NAME
        1 => text("AMD", 64),                             // VENDOR_NAME
        4 => info(0u32),                                  // PROFILE: base
        6 => info(gpu?.wavefront),                        // WAVEFRONT_SIZE
        7 => info([1024u16; 3]),                          // WORKGROUP_MAX_DIM
        8 => info(1024u32),                               // WORKGROUP_MAX_SIZE
        9 => info([u32::MAX; 3]),                         // GRID_MAX_DIM
        10 => info(u32::MAX),                             // GRID_MAX_SIZE
        14 => info(1u32 << 17),                           // QUEUE_MAX_SIZE
        16 | 0xA004 => info(agent.0 as u32 - 1),          // NODE, DRIVER_NODE_ID
        17 => info(u32::from(gpu.is_some())),             // DEVICE
        18 => info([16u32 << 10, 4 << 20, 0, 0]),         // CACHE_SIZE
        19 => info(agent.0),                              // ISA
        20 => info([0u8; 128]),                           // EXTENSIONS
        21 | 22 => info(1u16),                            // VERSION_MAJOR, VERSION_MINOR
        0xA000 => info(0x687fu32),                        // CHIP_ID
        0xA001 => info(64u32),                            // CACHELINE_SIZE
        0xA002 | 0xA014 => info(gpu?.compute_units),      // (COOPERATIVE_)COMPUTE_UNIT_COUNT
        0xA003 | 0xA008 => info(1000u32), // MAX_CLOCK_FREQUENCY, MEMORY_MAX_FREQUENCY
        0xA006 => info(gpu?.pci_location), // BDFID
        0xA007 => info(2048u32),          // MEMORY_WIDTH
        0xA009 => text(&gpu?.name, 64),   // PRODUCT_NAME
        0xA00A => info(40u32),            // MAX_WAVES_PER_CU
        0xA00B => info(4u32),             // NUM_SIMDS_PER_CU
        0xA00C | 0xA00D | 0xA111 => info(1u32), // NUM_SHADER_ENGINES, _ARRAYS_PER_SE, NUM_XCC
        0xA00E => info([HDP_FLUSH.as_ptr() as u64; 2]), // HDP_FLUSH
        0xA00F => info(gpu?.pci_domain),  // DOMAIN
        0xA010 => info(true),             // COOPERATIVE_QUEUES
        0xA011 => text(&format!("GPU-{:016x}", agent.0), 21), // UUID
        0xA012 | 0xA10B => info(0u32),    // ASIC_REVISION, NUM_SDMA_XGMI_ENG
        0xA013 => info(false),            // SVM_DIRECT_HOST_ACCESS
        0xA015 => info(pool::available(agent)), // MEMORY_AVAIL
        0xA016 => info(TIMESTAMP_FREQUENCY), // TIMESTAMP_FREQUENCY
        0xA10A => info(2u32),             // NUM_SDMA_ENG
        0xA113 => info(Agent::CPU.0),     // NEAREST_CPU
        0xA114 => info(u64::from(gpu?.integrated) << 1), // MEMORY_PROPERTIES
        0xA116 | 0xA117 => info(1u64 << 30), // SCRATCH_LIMIT_MAX, SCRATCH_LIMIT_CURRENT
        _ => None,
    }
}
