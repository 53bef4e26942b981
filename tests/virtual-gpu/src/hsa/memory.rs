//! Allocating, pinning and sharing memory.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use super::pool::{Charge, can_reach};
use super::{Agent, INVALID_ARGUMENT, OUT_OF_RESOURCES, Out, Pool, SUCCESS, Status, array, give};
use crate::address_space::{self, Kind, Pages, Region};
use crate::config::OPTIONS;

/// New device memory starts with up to this many bytes of junk, so that a missing fill shows.
const JUNK_BYTES: usize = 1 << 20;
const EVERY_GPU: u64 = u64::MAX;

static ALLOCATIONS: Mutex<BTreeMap<u64, (Pages, Charge)>> = Mutex::new(BTreeMap::new());

fn gpu_bits(agent: Agent) -> u64 {
    agent.index().map_or(0, |index| 1 << index)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_allocate(
    pool: Pool,
    size: usize,
    _flags: u32,
    address: Out<u64>,
) -> Status {
    if size == 0 {
        return INVALID_ARGUMENT;
    }
    let Some(charge) = pool.charge(size as u64) else { return OUT_OF_RESOURCES };
    let (pages, gpus) = match pool.owner() {
        Agent::CPU => (Pages::new(size, 0, JUNK_BYTES), EVERY_GPU),
        gpu => (Pages::new(size, 0xcd, JUNK_BYTES), gpu_bits(gpu)),
    };
    let Some(pages) = pages else { return OUT_OF_RESOURCES };
    let start = pages.start();
    ALLOCATIONS.lock().unwrap().insert(start, (pages, charge));
    address_space::insert(start..start + size as u64, Kind::Allocation { pool, gpus });
    give(address, start)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_pool_free(address: u64) -> Status {
    let Some(freed) = ALLOCATIONS.lock().unwrap().remove(&address) else {
        return if address == 0 { SUCCESS } else { INVALID_ARGUMENT };
    };
    address_space::remove(address);
    drop(freed);
    if OPTIONS.slow_free {
        thread::sleep(Duration::from_millis(50));
    }
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_agents_allow_access(
    count: u32,
    agents: *const Agent,
    _flags: usize,
    address: u64,
) -> Status {
    let Some(Region { range, kind }) = address_space::find(address) else {
        return INVALID_ARGUMENT;
    };
    if let Kind::Allocation { pool, gpus } = kind {
        // SAFETY: the caller passes `count` agents.
        let agents = unsafe { array(agents, count) }.into_iter();
        let allowed = agents.filter(|&agent| can_reach(agent, pool.owner()));
        let gpus = allowed.fold(gpus, |gpus, agent| gpus | gpu_bits(agent));
        address_space::insert(range, Kind::Allocation { pool, gpus });
    }
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_lock_to_pool(
    address: u64,
    size: u64,
    _agents: usize,
    _count: i32,
    _pool: Pool,
    _flags: u32,
    on_device: Out<u64>,
) -> Status {
    address_space::insert(address..address + size, Kind::Pinned);
    give(on_device, address)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_unlock(address: u64) -> Status {
    address_space::unpin(address).map_or(INVALID_ARGUMENT, |_| SUCCESS)
}

/// `hsa_amd_pointer_info_t`, as far as every version has it.
#[repr(C)]
struct PointerInfo {
    size_of_this: u32,
    kind: u32,
    device_start: u64,
    host_start: u64,
    size: u64,
    user_data: u64,
    owner: Agent,
    flags: u32,
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_pointer_info(address: u64, out: Out<PointerInfo>) -> Status {
    const UNKNOWN: u32 = 0;
    const ALLOCATED: u32 = 1;
    const LOCKED: u32 = 2;

    let (range, kind, owner, flags) = match address_space::find(address) {
        Some(Region { range, kind: Kind::Allocation { pool, .. } }) => {
            (range, ALLOCATED, pool.owner(), pool.flags() as u32)
        }
        Some(Region { range, kind: Kind::Code(code) }) => (range, ALLOCATED, code.agent, 0),
        Some(Region { range, kind: Kind::Pinned }) => (range, LOCKED, Agent::CPU, 0),
        Some(Region { range, kind: Kind::Other }) => (range, ALLOCATED, Agent::CPU, 0),
        None => (0..0, UNKNOWN, Agent(0), 0),
    };
    let info = PointerInfo {
        size_of_this: size_of::<PointerInfo>() as u32,
        kind,
        device_start: range.start,
        host_start: range.start,
        size: range.end - range.start,
        user_data: 0,
        owner,
        flags,
    };
    give(out, info)
}
