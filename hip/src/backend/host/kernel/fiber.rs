//! Kernel code on a stack of its own, so that it can be suspended, or abandoned after a trap.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::Mutex;

use corosensei::stack::{DefaultStack, StackPointer};
use corosensei::{Coroutine, Yielder};

use super::abi::{Event, Suspend};
use crate::sync::lock;
use crate::{Error, ErrorKind, Result};

const PAGE: usize = 4096;
/// An odd number of cache lines. On Windows only the top page of a new stack can be written from
/// outside it, and the first frame must fit there.
const STAGGER: usize = if cfg!(windows) { 0 } else { 5 * 64 };

/// Stacks that are not in use. Their memory is only committed as it is touched.
pub(super) struct Stacks {
    bytes: usize,
    idle: Mutex<Vec<Stack>>,
}

/// For whole blocks: the variables of all their threads, and the block's shared memory.
/// hip-build keeps those variables within 20 MiB.
pub(super) static BLOCK_STACKS: Stacks = Stacks { bytes: 24 << 20, idle: Mutex::new(Vec::new()) };
/// For single threads: as much private memory as any GPU allows one. With its guard page it is an
/// odd number of pages, so that the stacks' tops spread over the TLB's sets.
pub(super) static THREAD_STACKS: Stacks = Stacks { bytes: 66 * PAGE, idle: Mutex::new(Vec::new()) };

impl Stacks {
    /// Makes a fiber for each of `bodies`. Each body gets the handle that suspends its fiber.
    ///
    /// # Safety
    /// The fibers do not outlive what the bodies borrow, and a body owns nothing that needs
    /// dropping whenever it is suspended.
    pub unsafe fn start<Body: FnOnce(*const c_void)>(
        &'static self,
        bodies: impl ExactSizeIterator<Item = Body>,
        fibers: &mut impl Extend<Fiber>,
    ) -> Result<()> {
        let mut idle = lock(&self.idle);
        while idle.len() < bodies.len() {
            let memory = DefaultStack::new(self.bytes).map_err(|cause| {
                Error::new(
                    ErrorKind::OutOfMemory,
                    format!("cannot map a stack for a kernel's thread: {cause}"),
                )
            })?;
            // At one offset in their pages, all the tops would compete for the same cache sets.
            let offset = idle.len() * STAGGER % PAGE;
            idle.push(Stack { memory, offset });
        }
        let kept = idle.len() - bodies.len();
        fibers.extend(idle.drain(kept..).zip(bodies).map(|(stack, body)| {
            let body = |yielder: &Yielder<(), Event>, ()| body(ptr::from_ref(yielder).cast());
            // SAFETY: the caller's contract.
            let coroutine = unsafe { Coroutine::with_stack_unchecked(stack, body) };
            Fiber { coroutine: ManuallyDrop::new(coroutine), home: self }
        }));
        Ok(())
    }
}

pub(super) struct Fiber {
    coroutine: ManuallyDrop<Coroutine<(), Event, (), Stack>>,
    home: &'static Stacks,
}

impl Fiber {
    /// Runs the fiber until it is suspended. `None` means that its body has returned.
    #[inline(always)]
    pub fn resume(&mut self) -> Option<Event> {
        self.coroutine.resume(()).as_yield()
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // SAFETY: this is the coroutine's last use. Nothing on its stack needs dropping, by the
        // contract of `start`, so it is discarded and nothing unwinds through C++.
        let stack = unsafe {
            self.coroutine.force_reset();
            ManuallyDrop::take(&mut self.coroutine).into_stack()
        };
        lock(&self.home.idle).push(stack);
    }
}

/// Returns to whoever resumed the fiber.
///
/// # Safety
/// `fiber` is the handle that the running fiber's body was given.
#[inline(always)]
pub(super) unsafe extern "C" fn suspend(fiber: *const c_void, event: Event) {
    // SAFETY: the caller's contract.
    unsafe { &*fiber.cast::<Yielder<(), Event>>() }.suspend(event);
}

/// As [`suspend`], but it ends in a jump, which leaves the processor's prediction of returns intact.
#[cfg(all(target_arch = "x86_64", not(windows)))]
pub(super) const SUSPEND_BY_JUMP: Option<Suspend> = {
    // SAFETY: this returns to its caller, using only a register that the caller has given up.
    #[unsafe(naked)]
    extern "C" fn return_by_jump() {
        std::arch::naked_asm!("pop rax", "jmp rax");
    }

    unsafe extern "C" fn suspend_by_jump(fiber: *const c_void, event: Event) {
        // SAFETY: the caller's contract.
        unsafe { suspend(fiber, event) };
        // An optimised build makes this a tail call. It is right either way.
        return_by_jump();
    }
    Some(suspend_by_jump)
};
#[cfg(not(all(target_arch = "x86_64", not(windows))))]
pub(super) const SUSPEND_BY_JUMP: Option<Suspend> = None;

/// A stack with a guard page, whose top is `offset` bytes below the end of its mapping.
struct Stack {
    memory: DefaultStack,
    offset: usize,
}

// SAFETY: it is `memory` less an aligned part of its first page, with the same guard.
unsafe impl corosensei::stack::Stack for Stack {
    #[inline]
    fn base(&self) -> StackPointer {
        StackPointer::new(self.memory.base().get() - self.offset).unwrap_or(self.memory.base())
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        self.memory.limit()
    }

    #[cfg(windows)]
    fn teb_fields(&self) -> corosensei::stack::StackTebFields {
        self.memory.teb_fields()
    }

    #[cfg(windows)]
    fn update_teb_fields(&mut self, stack_limit: usize, guaranteed_stack_bytes: usize) {
        self.memory.update_teb_fields(stack_limit, guaranteed_stack_bytes);
    }
}
