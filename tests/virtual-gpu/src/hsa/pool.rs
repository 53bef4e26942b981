//! Memory pools: their sizes, and who may reach them.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Agent, Info, Status, Visitor, get_info, info, visit};
use crate::address_space::PAGE;
use crate::control::{self, Count};

const KERNARG: u64 = 1;
const FINE_GRAINED: u64 = 2;
const COARSE_GRAINED: u64 = 4;
/// A workgroup's shared memory, which has none of the flags above.
const GROUP: u64 = 0;

const HOST_MEMORY: u64 = 64 << 30;

/// The bytes that each agent has handed out.
static USED: [AtomicU64; 66] = [const { AtomicU64::new(0) }; 66];

/// `hsa_amd_memory_pool_t`: the owner's handle, then a byte of flags.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Pool(u64);

impl Pool {
    pub fn owner(self) -> Agent {
        Agent(self.0 >> 8)
    }

    pub fn flags(self) -> u64 {
        self.0 & 0xff
    }

    /// Takes `size` bytes from the owner's capacity, if it has them.
    pub fn charge(self, size: u64) -> Option<Charge> {
        let owner = self.owner();
        if control::allocation_fails(owner != Agent::CPU) {
            return None;
        }
        let fits = |used: u64| used.checked_add(size).filter(|&used| used <= capacity(owner));
        USED[owner.0 as usize].fetch_update(Relaxed, Relaxed, fits).ok()?;
        let charge = Charge { owner, size };
        charge.count(1);
        Some(charge)
    }
}

/// One live allocation's share of its owner's capacity.
pub struct Charge {
    owner: Agent,
    size: u64,
}

impl Charge {
    fn count(&self, sign: i64) {
        Count::Allocations.add(sign);
        if self.owner != Agent::CPU {
            Count::DeviceBytes.add(sign * self.size as i64);
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        USED[self.owner.0 as usize].fetch_sub(self.size, Relaxed);
        self.count(-1);
    }
}

fn capacity(agent: Agent) -> u64 {
    agent.gpu().map_or(HOST_MEMORY, |gpu| gpu.memory)
}

pub fn available(agent: Agent) -> u64 {
    capacity(agent) - USED[agent.0 as usize].load(Relaxed)
}

/// Whether `agent` can be given access to `owner`'s memory.
pub fn can_reach(agent: Agent, owner: Agent) -> bool {
    match (agent.gpu(), owner.gpu()) {
        (_, None) => true,
        (None, Some(owner)) => owner.integrated,
        (Some(one), Some(other)) => agent == owner || one.peer_access && other.peer_access,
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_agent_iterate_memory_pools(
    agent: Agent,
    visitor: Visitor<Pool>,
    data: usize,
) -> Status {
    let flags = match agent {
        Agent::CPU => [FINE_GRAINED, FINE_GRAINED | KERNARG, COARSE_GRAINED],
        _ => [COARSE_GRAINED, FINE_GRAINED, GROUP],
    };
    visit(flags.map(|flags| Pool(agent.0 << 8 | flags)), visitor, data)
}

get_info!(hsa_amd_memory_pool_get_info(pool: Pool) = pool_info);

fn pool_info(pool: Pool, attribute: u32) -> Info {
    let is_group = pool.flags() == GROUP;
    match attribute {
        0 => info(if is_group { 3u32 } else { 0 }), // SEGMENT
        1 => info(pool.flags() as u32),             // GLOBAL_FLAGS
        2 | 16 if is_group => info(64u64 << 10),    // SIZE, ALLOC_MAX_SIZE
        2 | 16 => info(capacity(pool.owner())),
        5 => info(!is_group),                   // RUNTIME_ALLOC_ALLOWED
        6 | 7 | 18 => info(PAGE),               // RUNTIME_ALLOC_GRANULE, _ALIGNMENT, _REC_GRANULE
        15 => info(pool.owner() == Agent::CPU), // ACCESSIBLE_BY_ALL
        _ => None,
    }
}

get_info!(hsa_amd_agent_memory_pool_get_info(agent: Agent, pool: Pool) = link_info);

fn link_info(agent: Agent, pool: Pool, attribute: u32) -> Info {
    const NEVER: u32 = 0;
    const BY_DEFAULT: u32 = 1;
    const ON_REQUEST: u32 = 2;
    const ATOMICS: u32 = 0x0101;
    const PCIE: u32 = 2;

    let access = match pool.owner() {
        owner if owner == agent => BY_DEFAULT,
        owner if can_reach(agent, owner) => ON_REQUEST,
        _ => NEVER,
    };
    match attribute {
        0 => info(access),                          // ACCESS
        1 => info(u32::from(access == ON_REQUEST)), // NUM_LINK_HOPS
        2 => info([0, 0, 0, 0, ATOMICS, PCIE, 20]), // LINK_INFO
        _ => None,
    }
}
