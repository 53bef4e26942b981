//! Memory as one workgroup sees it. Every access by a kernel is checked here.

use std::ops::Range;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};

use super::wave::LANES;
use crate::address_space;
use crate::fault::Fault;
use crate::hsa::Agent;

/// Where the workgroup's shared memory appears among flat addresses: above any host address.
pub const SHARED_APERTURE: u64 = 1 << 48;
/// Where each thread's private memory appears.
pub const PRIVATE_APERTURE: u64 = 2 << 48;

/// Shared memory is handed out in blocks of this size.
const SHARED_GRANULE: usize = 512;

pub struct Memory {
    gpu: Option<usize>,
    shared: Vec<u8>,
    private: Vec<u8>,
    private_per_thread: usize,
    /// Ranges found to be reachable, the latest first, and how many revocations came before them.
    known: [Range<u64>; 4],
    known_since: u64,
}

impl Memory {
    pub fn new(agent: Agent) -> Memory {
        Memory {
            gpu: agent.index(),
            shared: Vec::new(),
            private: Vec::new(),
            private_per_thread: 0,
            known: Default::default(),
            known_since: 0,
        }
    }

    /// Makes room for a new workgroup. As on hardware, it finds what the last one left.
    pub fn reset(&mut self, shared: usize, private_per_thread: usize, threads: usize) {
        self.shared.resize(shared.next_multiple_of(SHARED_GRANULE), 0xcd);
        self.private_per_thread = private_per_thread.next_multiple_of(16);
        // Functions save registers for every lane, even those that have no thread.
        self.private.resize(self.private_per_thread * threads.next_multiple_of(LANES), 0xcd);
    }

    /// Where `size` bytes are, or `None` past the end of shared memory, which hardware tolerates.
    #[inline(always)]
    fn locate(
        &mut self,
        address: u64,
        size: usize,
        thread: usize,
    ) -> Result<Option<*mut u8>, Fault> {
        let offset = address as u32 as usize;
        match address >> 32 << 32 {
            SHARED_APERTURE => {
                Ok(self.shared.get_mut(offset..offset + size).map(<[u8]>::as_mut_ptr))
            }
            PRIVATE_APERTURE if offset + size <= self.private_per_thread => {
                let start = thread * self.private_per_thread + offset;
                Ok(Some(self.private[start..start + size].as_mut_ptr()))
            }
            _ => {
                let end = address.saturating_add(size as u64);
                let holds = |range: &Range<u64>| range.start <= address && end <= range.end;
                if self.known_since != address_space::revocations() || !self.known.iter().any(holds)
                {
                    self.look_up(address, size)?;
                }
                Ok(Some(address as *mut u8))
            }
        }
    }

    #[cold]
    fn look_up(&mut self, address: u64, size: usize) -> Result<(), Fault> {
        let revocations = address_space::revocations();
        if std::mem::replace(&mut self.known_since, revocations) != revocations {
            self.known = Default::default();
        }
        let range = address_space::reachable(address, size as u64, self.gpu);
        self.known.rotate_right(1);
        self.known[0] = range.ok_or(Fault::StrayAccess(address))?;
        Ok(())
    }

    #[inline(always)]
    pub fn load(&mut self, address: u64, thread: usize, bytes: &mut [u8]) -> Result<(), Fault> {
        match self.locate(address, bytes.len(), thread)? {
            // SAFETY: `locate` found that many live bytes.
            Some(place) => unsafe { place.copy_to_nonoverlapping(bytes.as_mut_ptr(), bytes.len()) },
            None => bytes.fill(0),
        }
        Ok(())
    }

    #[inline(always)]
    pub fn store(&mut self, address: u64, thread: usize, bytes: &[u8]) -> Result<(), Fault> {
        if let Some(place) = self.locate(address, bytes.len(), thread)? {
            // SAFETY: `locate` found that many live bytes.
            unsafe { place.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
        }
        Ok(())
    }

    /// Changes one or two words atomically, for the host too, and returns what they held.
    pub fn update(
        &mut self,
        address: u64,
        thread: usize,
        words: usize,
        change: impl Fn(u64) -> u64,
    ) -> Result<u64, Fault> {
        let Some(place) = self.locate(address, 4 * words, thread)? else { return Ok(0) };
        if !place.addr().is_multiple_of(4 * words) {
            return Err(Fault::Other(format!("misaligned atomic access at {address:#x}")));
        }
        Ok(if words == 1 {
            // SAFETY: the word is live and aligned.
            let word = unsafe { AtomicU32::from_ptr(place.cast()) };
            word.update(SeqCst, SeqCst, |old| change(old.into()) as u32).into()
        } else {
            // SAFETY: the two words are live and aligned.
            unsafe { AtomicU64::from_ptr(place.cast()) }.update(SeqCst, SeqCst, change)
        })
    }
}
