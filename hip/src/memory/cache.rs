//! Keeps dropped blocks for reuse, since `hipMalloc` is slow and `hipFree` waits for every stream.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Mutex;

use super::Owned;
use crate::backend::MemoryKind;
use crate::order::{Slot, ledger, release_after};
use crate::sync::lock;
use crate::{Device, Result};

/// How many other streams are asked for an idle block before a new one is allocated.
const STREAMS_TO_ASK: usize = 4;

/// The state of one device's block cache.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheStats {
    /// Bytes in blocks that await reuse.
    pub cached_bytes: usize,
    /// The bound on `cached_bytes`.
    pub limit_bytes: usize,
    /// Bytes in blocks that buffers are using.
    pub live_bytes: usize,
    /// Allocations that the cache served.
    pub hits: u64,
    /// Allocations that went to the device.
    pub misses: u64,
}

/// Device memory, with the line in the ledger that follows it from one buffer to the next.
pub(crate) struct Block {
    pub(super) memory: Owned,
    pub(crate) slot: Slot,
    /// The stream that asked for it, or 0 for a graph.
    home: u64,
}

impl Block {
    fn bytes(&self) -> usize {
        self.memory.bytes()
    }

    /// Whether a device that is now lost was copying to or from it.
    fn is_stranded(&self) -> bool {
        Device::any_is_lost()
            && (ledger::pending(&[self.slot], true).stamps().iter())
                .any(|stamp| stamp.timeline.device().health().is_err())
    }

    fn is_idle(&self) -> bool {
        ledger::pending(&[self.slot], true).stamps().iter().all(|stamp| {
            stamp.mark().and_then(|mark| mark.map_or(Ok(true), |mark| mark.poll())).unwrap_or(false)
        })
    }
}

/// Rounds up by an eighth or 2 MiB at most, so that similar sizes share blocks.
fn size_class(bytes: usize) -> usize {
    let step = (1 << bytes.ilog2() >> 3).clamp(256, 2 << 20);
    bytes.next_multiple_of(step)
}

pub(crate) struct Cache(Mutex<Shelves>);

/// Size, home and age.
type Key = (usize, u64, u64);

#[derive(Default)]
struct Shelves {
    /// Not yet filed: a loop that allocates and drops takes it straight back.
    newest: Option<Block>,
    blocks: BTreeMap<Key, Block>,
    by_age: BTreeMap<u64, Key>,
    clock: u64,
    stats: CacheStats,
}

impl Shelves {
    fn put(&mut self, block: Block) {
        self.file_newest();
        self.stats.cached_bytes += block.bytes();
        self.newest = Some(block);
    }

    fn file_newest(&mut self) {
        let Some(block) = self.newest.take() else { return };
        self.clock += 1;
        let key = (block.bytes(), block.home, self.clock);
        self.by_age.insert(self.clock, key);
        self.blocks.insert(key, block);
    }

    fn remove(&mut self, key: Key) -> Option<Block> {
        self.by_age.remove(&key.2);
        self.blocks.remove(&key)
    }

    /// Takes the oldest block of this size, the likeliest to be idle, from the first of some homes.
    fn take(&mut self, bytes: usize, [first, last]: [u64; 2]) -> Option<Block> {
        loop {
            let suits =
                |block: &mut Block| block.bytes() == bytes && (first..=last).contains(&block.home);
            let block = match self.blocks.range((bytes, first, 0)..=(bytes, last, u64::MAX)).next()
            {
                Some((&key, _)) => self.remove(key)?,
                None => self.newest.take_if(suits)?,
            };
            self.stats.cached_bytes -= bytes;
            if !block.is_stranded() {
                return Some(block);
            }
            mem::forget(block);
        }
    }

    fn evict_above(&mut self, limit: usize) -> Option<Block> {
        self.file_newest();
        let (_, &key) =
            self.by_age.first_key_value().filter(|_| self.stats.cached_bytes > limit)?;
        self.remove(key).inspect(|block| self.stats.cached_bytes -= block.bytes())
    }

    fn count(&mut self, bytes: usize, hit: bool) {
        self.stats.live_bytes += bytes;
        *(if hit { &mut self.stats.hits } else { &mut self.stats.misses }) += 1;
    }
}

impl Cache {
    pub(crate) fn new(limit_bytes: usize) -> Self {
        let stats = CacheStats { limit_bytes, ..CacheStats::default() };
        Self(Mutex::new(Shelves { stats, ..Shelves::default() }))
    }

    pub(crate) fn stats(&self) -> CacheStats {
        lock(&self.0).stats
    }

    /// A block of at least `bytes`, which is not zero, for the stream `home`.
    pub(crate) fn take(&self, device: Device, bytes: usize, home: u64) -> Result<Block> {
        let bytes = size_class(bytes);
        let mut shelves = lock(&self.0);
        if let Some(block) = shelves.take(bytes, [home, home]) {
            shelves.count(bytes, true);
            return Ok(block);
        }
        drop(shelves);
        let idle = self.take_idle(bytes);
        let hit = idle.is_some();
        let block = match idle {
            Some(block) => Block { home, ..block },
            None => {
                let memory = Owned::allocate(device, MemoryKind::Device, bytes)?;
                Block { memory, slot: Slot::open(home), home }
            }
        };
        lock(&self.0).count(bytes, hit);
        Ok(block)
    }

    /// Another stream's block would make this one wait for that stream, so it must be idle.
    fn take_idle(&self, bytes: usize) -> Option<Block> {
        lock(&self.0).file_newest();
        let mut home = 0;
        for _ in 0..STREAMS_TO_ASK {
            let block = lock(&self.0).take(bytes, [home, u64::MAX])?;
            if block.is_idle() {
                return Some(block);
            }
            home = block.home + 1;
            lock(&self.0).put(block);
        }
        None
    }

    pub(crate) fn give_back(&self, device: Device, block: Block) {
        let mut shelves = lock(&self.0);
        shelves.stats.live_bytes -= block.bytes();
        let limit = shelves.stats.limit_bytes;
        if block.bytes() > limit {
            drop(shelves);
            return release(device, block);
        }
        shelves.put(block);
        if shelves.stats.cached_bytes > limit {
            drop(shelves);
            self.shrink(device, limit);
        }
    }

    pub(crate) fn set_limit(&self, device: Device, bytes: usize) {
        lock(&self.0).stats.limit_bytes = bytes;
        self.shrink(device, bytes);
    }

    /// Releases the oldest blocks until at most `bytes` are left.
    pub(crate) fn shrink(&self, device: Device, bytes: usize) {
        loop {
            let Some(block) = lock(&self.0).evict_above(bytes) else { return };
            release(device, block);
        }
    }
}

fn release(device: Device, block: Block) {
    release_after(device, ledger::close(&[block.slot]).stamps(), block.bytes(), block.memory);
}

#[cfg(test)]
mod tests {
    use super::size_class;

    #[test]
    fn size_classes_waste_little() {
        for bytes in (0..62).flat_map(|bit| [1 << bit, (1 << bit) + 1, (3 << bit) / 2]) {
            let waste = size_class(bytes) - bytes;
            assert!(waste < (bytes / 8).clamp(256, 2 << 20), "{bytes} bytes waste {waste}");
        }
    }
}
