//! Queues: rings of 64-byte packets, each served in order by a thread of its own.

use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::signal::{Condition, Handle, Signal, hsa_signal_destroy};
use super::{Agent, Out, SUCCESS, Status, give, now, spawn};
use crate::address_space::{self, Kind};
use crate::control::{self, Count, Gate};
use crate::gfx900::{Dispatch, PRIVATE_APERTURE, Processor, SHARED_APERTURE};

const VENDOR_SPECIFIC: u8 = 0;
const INVALID: u8 = 1;
const KERNEL_DISPATCH: u8 = 2;
const BARRIER_AND: u8 = 3;
/// AMD's one vendor-specific packet for GPUs.
const BARRIER_VALUE: u8 = 2;

#[repr(C, align(64))]
struct Packet([AtomicU64; 8]);

/// Starts as `amd_queue_t` does, since kernels and HIP read that.
#[repr(C, align(64))]
struct Queue {
    kind: u32,
    features: u32,
    ring_address: u64,
    doorbell: Handle,
    size: u64,
    id_and_reserved: [u64; 3],
    write_index: AtomicU64,
    apertures: [u32; 2],
    reserved: [u64; 7],
    read_index: AtomicU64,
    scratch_state: [u64; 15],

    ring: Box<[Packet]>,
    agent: Agent,
    gate: Arc<Gate>,
    destroyed: AtomicBool,
}

impl Queue {
    fn address(&self) -> u64 {
        std::ptr::from_ref(self) as u64
    }

    fn serve(&self) {
        let mut processor = Processor::new(self.agent);
        for index in 0.. {
            let packet = &self.ring[(index % self.size) as usize];
            let ready = || packet.0[0].load(Acquire) as u8 != INVALID;
            self.doorbell.changed.wait(None, || ready() || self.destroyed.load(SeqCst));
            if self.destroyed.load(SeqCst) {
                return;
            }
            self.gate.pass();
            let words = packet.0.each_ref().map(|word| word.load(Relaxed));
            let started = match words[0].to_le_bytes() {
                [KERNEL_DISPATCH, ..] => {
                    let started = now();
                    if !control::skips_kernels() {
                        let address = std::ptr::from_ref(packet) as u64;
                        processor.run(&Dispatch::new(words, address, self.address(), index));
                    }
                    Count::Dispatches.add(1);
                    started
                }
                [BARRIER_AND, ..] => {
                    words[1..6].iter().for_each(|&signal| wait(signal, Condition::ZERO, -1));
                    now()
                }
                [VENDOR_SPECIFIC, _, BARRIER_VALUE, ..] => {
                    wait(words[1], Condition(words[4] as u32, words[2] as i64), words[3] as i64);
                    now()
                }
                header => panic!("virtual GPU: unknown packet {header:x?}"),
            };
            packet.0[0].store(INVALID.into(), Relaxed);
            self.read_index.store(index + 1, Release);
            if let Some(done) = signal(words[7]) {
                done.complete(started);
            }
        }
    }
}

/// The signal that a word of a packet names, if any.
fn signal(word: u64) -> Option<Handle> {
    // SAFETY: HIP puts null or one of our handles there, and signals are never freed.
    unsafe { (word as *const Signal).as_ref() }
}

fn wait(word: u64, condition: Condition, mask: i64) {
    if let Some(signal) = signal(word) {
        signal.changed.wait(None, || condition.holds(signal.load() & mask));
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_create(
    agent: Agent,
    size: u32,
    kind: u32,
    _on_error: usize,
    _data: usize,
    _private_bytes: u32,
    _shared_bytes: u32,
    handle: Out<*const Queue>,
) -> Status {
    const _: () = assert!(offset_of!(Queue, read_index) == 128 && offset_of!(Queue, ring) == 256);

    let empty = |_| Packet([INVALID.into(), 0, 0, 0, 0, 0, 0, 0].map(AtomicU64::new));
    let ring: Box<[Packet]> = (0..size).map(empty).collect();
    let ring_range = ring.as_ptr() as u64..ring.as_ptr_range().end as u64;
    let queue = Arc::new(Queue {
        kind,
        features: 1,
        ring_address: ring_range.start,
        doorbell: Signal::create(-1),
        size: size.into(),
        id_and_reserved: [0; 3],
        write_index: AtomicU64::new(0),
        apertures: [SHARED_APERTURE, PRIVATE_APERTURE].map(|start| (start >> 32) as u32),
        reserved: [0; 7],
        read_index: AtomicU64::new(0),
        scratch_state: [0; 15],
        ring,
        agent,
        gate: Arc::default(),
        destroyed: AtomicBool::new(false),
    });
    address_space::insert(ring_range, Kind::Other);
    address_space::insert(queue.address()..queue.address() + 256, Kind::Other);
    Count::Queues.add(1);
    let served = queue.clone();
    spawn("vgpu-queue", move || served.serve());
    give(handle, Arc::into_raw(queue))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_queue_destroy(handle: *const Queue) -> Status {
    // SAFETY: the caller gives back what `hsa_queue_create` gave it.
    let queue = unsafe { Arc::from_raw(handle) };
    queue.destroyed.store(true, SeqCst);
    queue.doorbell.changed.notify();
    hsa_signal_destroy(Some(queue.doorbell));
    address_space::remove(queue.ring_address);
    address_space::remove(queue.address());
    Count::Queues.add(-1);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_add_write_index_screlease(queue: &Queue, count: u64) -> u64 {
    queue.gate.before_submit();
    queue.write_index.fetch_add(count, Release)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_write_index_relaxed(queue: &Queue) -> u64 {
    queue.write_index.load(Relaxed)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_relaxed(queue: &Queue) -> u64 {
    queue.read_index.load(Relaxed)
}

#[unsafe(no_mangle)]
extern "C" fn hsa_queue_load_read_index_scacquire(queue: &Queue) -> u64 {
    queue.read_index.load(Acquire)
}
