//! The copy engine. A copy runs once its dependencies are met, so none holds up another.

use std::sync::LazyLock;
use std::sync::mpsc::Sender;

use super::signal::{Condition, Handle};
use super::{Agent, Job, Out, SUCCESS, Status, array, give, now, worker};
use crate::address_space;
use crate::control::{Count, Gate};
use crate::fault::{self, Fault};

static ENGINE: LazyLock<Sender<Job>> = LazyLock::new(|| worker("vgpu-copies"));

fn schedule(mut dependencies: Vec<Handle>, done: Handle, copy: Job) -> Status {
    match dependencies.pop() {
        Some(last) => last.when(Condition::ZERO, move || _ = schedule(dependencies, done, copy)),
        None => {
            let run = move || {
                Gate::default().pass();
                let started = now();
                copy();
                Count::Copies.add(1);
                done.complete(started);
            };
            ENGINE.send(Box::new(run)).unwrap();
        }
    }
    SUCCESS
}

fn copy(agent: Agent, to: u64, from: u64, size: u64) {
    for address in [to, from] {
        if size > 0 && address_space::reachable(address, size, None).is_none() {
            fault::raise(agent, &Fault::StrayAccess(address), &format!("a copy of {size} bytes"));
        }
    }
    // SAFETY: both ranges are live memory that HIP has opened to the GPUs.
    unsafe { std::ptr::copy(from as *const u8, to as *mut u8, size as usize) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_memory_async_copy(
    to: u64,
    to_agent: Agent,
    from: u64,
    from_agent: Agent,
    size: u64,
    count: u32,
    dependencies: *const Handle,
    done: Handle,
) -> Status {
    let agent = if to_agent == Agent::CPU { from_agent } else { to_agent };
    // SAFETY: the caller passes `count` signals.
    let dependencies = unsafe { array(dependencies, count) };
    schedule(dependencies, done, Box::new(move || copy(agent, to, from, size)))
}

/// The same, with two further arguments that choose an engine.
#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_memory_async_copy_on_engine(
    to: u64,
    to_agent: Agent,
    from: u64,
    from_agent: Agent,
    size: u64,
    count: u32,
    waits: *const Handle,
    done: Handle,
) -> Status {
    // SAFETY: the two functions ask the same of their caller.
    unsafe { hsa_amd_memory_async_copy(to, to_agent, from, from_agent, size, count, waits, done) }
}

/// `hsa_pitched_ptr_t`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Pitched {
    start: u64,
    row: u64,
    slice: u64,
}

impl Pitched {
    fn offset(self, [x, y, z]: [u32; 3]) -> Pitched {
        let offset = u64::from(x) + u64::from(y) * self.row + u64::from(z) * self.slice;
        Pitched { start: self.start + offset, ..self }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_memory_async_copy_rect(
    to: &Pitched,
    to_offset: &[u32; 3],
    from: &Pitched,
    from_offset: &[u32; 3],
    &[width, height, depth]: &[u32; 3],
    agent: Agent,
    _direction: u32,
    count: u32,
    dependencies: *const Handle,
    done: Handle,
) -> Status {
    let (to, from) = (to.offset(*to_offset), from.offset(*from_offset));
    let copy_rows = move || {
        for row in (0..depth).flat_map(|z| (0..height).map(move |y| [0, y, z])) {
            copy(agent, to.offset(row).start, from.offset(row).start, width.into());
        }
    };
    // SAFETY: the caller passes `count` signals.
    schedule(unsafe { array(dependencies, count) }, done, Box::new(copy_rows))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_memory_copy(to: *mut u8, from: *const u8, size: usize) -> Status {
    // SAFETY: the caller passes two ranges of `size` bytes.
    unsafe { std::ptr::copy(from, to, size) };
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_copy_engine_status(_: Agent, _: Agent, free: Out<u32>) -> Status {
    give(free, 0b11)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_memory_get_preferred_copy_engine(
    _to: Agent,
    _from: Agent,
    preferred: Out<u32>,
) -> Status {
    give(preferred, 0)
}
