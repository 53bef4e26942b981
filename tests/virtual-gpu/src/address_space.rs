//! The memory that GPUs may touch. Their addresses are the process's own.

use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex, RwLock};

use crate::gfx900::Code;
use crate::hsa::Pool;

pub const PAGE: usize = 4096;

static REGIONS: RwLock<BTreeMap<u64, Region>> = RwLock::new(BTreeMap::new());
/// The application's own memory that HIP has pinned. These ranges may overlap.
static PINNED: Mutex<Vec<Range<u64>>> = Mutex::new(Vec::new());
static REVOCATIONS: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
pub struct Region {
    pub range: Range<u64>,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// Taken from a pool, and open to the GPUs whose bits are set.
    Allocation {
        pool: Pool,
        gpus: u64,
    },
    Pinned,
    Code(Arc<Code>),
    /// A signal, a queue or mapped virtual memory.
    Other,
}

pub fn insert(range: Range<u64>, kind: Kind) {
    match kind {
        Kind::Pinned => PINNED.lock().unwrap().push(range),
        _ => drop(REGIONS.write().unwrap().insert(range.start, Region { range, kind })),
    }
}

pub fn remove(start: u64) -> Option<Region> {
    let region = REGIONS.write().unwrap().remove(&start);
    REVOCATIONS.fetch_add(1, Release);
    region
}

/// Only its start names a pinned range. Of several with one start, the shortest goes, since any
/// longer one may be the one still in use.
pub fn unpin(start: u64) -> Option<Range<u64>> {
    let mut pinned = PINNED.lock().unwrap();
    let candidates = pinned.iter().enumerate().filter(|(_, range)| range.start == start);
    let (index, _) = candidates.min_by_key(|(_, range)| range.end)?;
    REVOCATIONS.fetch_add(1, Release);
    Some(pinned.remove(index))
}

/// Changes whenever a region goes away, so that what `find` returned can be kept until then.
pub fn revocations() -> u64 {
    REVOCATIONS.load(Acquire)
}

/// The region that holds `address`.
pub fn find(address: u64) -> Option<Region> {
    let regions = REGIONS.read().unwrap();
    let below = regions.range(..=address).next_back().map(|(_, region)| region);
    below.filter(|region| region.range.contains(&address)).cloned().or_else(|| {
        let pinned = PINNED.lock().unwrap();
        let holders = pinned.iter().filter(|range| range.contains(&address));
        let range = holders.max_by_key(|range| range.end)?.clone();
        Some(Region { range, kind: Kind::Pinned })
    })
}

/// The run of adjoining regions that holds `length` bytes at `address`, if `gpu` may touch it.
/// Copy engines, which belong to no one GPU here, pass `None`.
pub fn reachable(address: u64, length: u64, gpu: Option<usize>) -> Option<Range<u64>> {
    let open = |address| {
        let region = find(address)?;
        match (region.kind, gpu) {
            (Kind::Allocation { gpus, .. }, Some(gpu)) if gpus >> gpu & 1 == 0 => None,
            _ => Some(region.range),
        }
    };
    let mut run = open(address)?;
    while run.end - address < length {
        run.end = open(run.end)?.end;
    }
    Some(run)
}

/// Page-aligned memory that only GPUs and HIP read and write, through its address.
pub struct Pages {
    start: u64,
    layout: Layout,
}

impl Pages {
    /// `size` bytes, of which the first `filled` hold `byte`.
    pub fn new(size: usize, byte: u8, filled: usize) -> Option<Pages> {
        let layout = Layout::from_size_align(size.max(1), PAGE).ok()?.pad_to_align();
        // SAFETY: the layout is not empty.
        let start = std::ptr::NonNull::new(unsafe { alloc::alloc(layout) })?;
        // SAFETY: these bytes were just allocated.
        unsafe { start.write_bytes(byte, filled.min(size)) };
        Some(Pages { start: start.as_ptr() as u64, layout })
    }

    pub fn start(&self) -> u64 {
        self.start
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: `new` allocated this with the same layout.
        unsafe { alloc::dealloc(self.start as *mut u8, self.layout) }
    }
}
