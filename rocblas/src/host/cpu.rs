//! What a routine may use of the processor: an instruction set, and a number of threads.

use bytemuck::Pod;
use half::f16;

use super::number::Number;

/// Loops work on arrays of this length, which the compiler keeps in vector registers. It is the
/// same for every instruction set, and so is the order of sums.
pub(super) const LANES: usize = 8;

pub(super) type Lanes<T> = [T; LANES];

/// The work worth a thread, in `f32` multiply-adds at full speed: about five microseconds.
const WORK_PER_THREAD: usize = 256 << 10;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cpu {
    pub threads: usize,
    #[cfg(target_arch = "x86_64")]
    pub avx2: Option<super::x86::Avx2>,
}

impl Cpu {
    pub fn detect() -> Self {
        Self {
            threads: hip::host::threads(),
            #[cfg(target_arch = "x86_64")]
            avx2: super::x86::Avx2::detect(),
        }
    }

    /// Keeps the threads that `work`, in `f32` multiply-adds, pays for.
    pub fn limited_to(self, work: usize) -> Self {
        self.with_threads((work / WORK_PER_THREAD).clamp(1, self.threads))
    }

    pub fn with_threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Runs `count` tasks of similar cost, each with the threads that it may use in turn.
    pub fn for_each(self, count: usize, task: &(dyn Fn(usize, Self) + Sync)) {
        if self.threads == 1 {
            return (0..count).for_each(|index| task(index, self));
        }
        // A few tasks are divided further, until every thread gets as many pieces.
        let is_even =
            |pieces: &usize| pieces.is_multiple_of(self.threads) || *pieces > 4 * self.threads;
        let threads = (1..self.threads).find(|each| is_even(&(count * each)));
        let each = self.with_threads(threads.unwrap_or(self.threads));
        hip::host::parallel_for(count, |index| task(index, each));
    }
}

/// An instruction set, with the operations that the compiler does not vectorise reliably.
pub(super) trait Isa: Copy {
    /// Whether a fused multiply-add is one instruction.
    const FUSED: bool;

    /// `sums + a b`, rounded as by [`Number::add_product`].
    #[inline(always)]
    fn add_products<T: Number>(self, sums: Lanes<T>, a: Lanes<T>, b: Lanes<T>) -> Lanes<T> {
        lanes(|lane| sums[lane].add_product(self, a[lane], b[lane]))
    }

    /// The first [`LANES`] of `values`, with zeros for those that it lacks.
    #[inline(always)]
    fn padded<T: Pod>(self, values: &[T]) -> Lanes<T> {
        lanes(|lane| values.get(lane).copied().unwrap_or(T::zeroed()))
    }

    #[inline(always)]
    fn widen_f16(self, lanes: Lanes<f16>) -> Lanes<f32> {
        lanes.map(f16::to_f32)
    }

    #[inline(always)]
    fn round_to_f16(self, lanes: Lanes<f32>) -> Lanes<f16> {
        lanes.map(f16::from_f32)
    }

    #[inline(always)]
    fn transpose<T: Pod>(self, square: Lanes<Lanes<T>>) -> Lanes<Lanes<T>> {
        lanes(|i| lanes(|j| square[j][i]))
    }
}

/// Hints that the cache line at `address`, which need not be valid, is used soon.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(address.cast());
    }
}

/// The instructions that the crate is compiled for.
#[derive(Clone, Copy)]
pub(super) struct Portable;

impl Isa for Portable {
    const FUSED: bool = cfg!(any(target_arch = "aarch64", target_feature = "fma"));
}

/// Compiles `body` for each [`Isa`], and runs it with the best that `cpu` has. Only what is inlined
/// into `body` gains from this, hence the `#[inline(always)]` on all that takes an `Isa`.
macro_rules! vectorized {
    ($cpu:expr, |$isa:pat_param| $body:expr) => {
        match $cpu {
            #[cfg(target_arch = "x86_64")]
            $crate::host::cpu::Cpu { avx2: Some(avx2), .. } => avx2.enable(
                #[inline(always)]
                |$isa| $body,
            ),
            _ => {
                let $isa = $crate::host::cpu::Portable;
                $body
            }
        }
    };
}
pub(super) use vectorized;

/// `std::array::from_fn` for [`Lanes`], with no loop or call left for the optimiser to remove.
#[inline(always)]
pub(super) fn lanes<T>(lane: impl Fn(usize) -> T) -> Lanes<T> {
    [lane(0), lane(1), lane(2), lane(3), lane(4), lane(5), lane(6), lane(7)]
}
