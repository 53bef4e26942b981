//! The twins of the C++ types in hip-build's include/hip_host/.

use std::ffi::{CStr, c_char, c_void};
use std::slice;

pub(super) const VERSION: u32 = 1;
pub(super) const WAVEFRONT: usize = 64;
/// The most blocks along x that [`Kernel::fast`] may be given.
pub(super) const MAX_FAST_BLOCKS: u32 = (1 << 21) - 1;

/// Why a thread has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(super) struct Event(u32);

impl Event {
    pub const FINISHED: Self = Self(0);
    pub const BARRIER: Self = Self(1);
    /// A wavefront operation.
    pub const EXCHANGE: Self = Self(2);
    pub const TRAP: Self = Self(3);
}

/// What a processor thread and the kernel code on it share.
#[repr(C)]
pub(super) struct Block {
    pub grid: [u32; 3],
    pub size: [u32; 3],
    /// The blocks to run, numbered with x varying fastest.
    pub first: u64,
    pub count: u64,
    pub arguments: *const u8,
    /// 64 KiB, which starts with the dynamic shared memory.
    pub shared: *mut u8,
    pub dynamic_shared_bytes: u32,
    pub suspend: Suspend,
    /// The same, for a caller that jumps to it and wants to be jumped back to.
    pub suspend_by_jump: Option<Suspend>,
    /// The first thread of the block to wait. Those before it have finished.
    pub leader: u32,
    /// The block's index, then the thread's.
    pub trap_at: [u32; 6],
    pub trap_reason: *const c_char,
    /// The lanes in the wavefront operation, and those of them whose word is not zero.
    pub active: u64,
    pub ballot: u64,
    pub positions: [*const Scope; WAVEFRONT],
    pub offered: [u64; WAVEFRONT],
    pub delivered: [u64; WAVEFRONT],
}

/// One level of a lane's position in the code. It lives on that lane's stack.
#[repr(C)]
pub(super) struct Scope {
    pub outer: *const Scope,
    pub step: u64,
}

pub(super) type Suspend = unsafe extern "C" fn(fiber: *const c_void, Event);
pub(super) type RunThread = unsafe extern "C" fn(fiber: *const c_void, x: u32, y: u32, z: u32);

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Entry {
    pub run_blocks: unsafe extern "C" fn(*mut Block, fiber: *const c_void),
    /// Absent if no thread ever waits.
    pub run_thread: Option<RunThread>,
}

#[repr(C)]
pub(super) struct Parameter {
    pub name: Name,
    pub size: u32,
    pub is_pointer: bool,
}

#[repr(C)]
pub(super) struct Kernel {
    pub name: Name,
    parameters: *const Parameter,
    parameter_count: u32,
    pub max_threads: u32,
    pub general: Entry,
    /// On x86-64 this needs AVX2 and FMA.
    pub fast: Entry,
}

#[repr(C)]
pub(super) struct Global {
    pub name: Name,
    pub address: *mut u8,
    pub size: usize,
    pub writable: bool,
}

/// The table of one file. Like all that it points to, it is a constant of the program, and only
/// hip-build makes one.
#[repr(C)]
pub(super) struct Module {
    pub version: u32,
    kernel_count: u32,
    global_count: u32,
    kernels: *const Kernel,
    globals: *const Global,
}

#[repr(transparent)]
pub(super) struct Name(*const c_char);

impl Name {
    pub fn get(&self) -> String {
        // SAFETY: it points to a string literal.
        unsafe { CStr::from_ptr(self.0) }.to_string_lossy().into_owned()
    }
}

impl Kernel {
    pub fn parameters(&self) -> &[Parameter] {
        // SAFETY: the table's lists are never null, and hold as many items as it says.
        unsafe { slice::from_raw_parts(self.parameters, self.parameter_count as usize) }
    }
}

impl Module {
    pub fn kernels(&self) -> &[Kernel] {
        // SAFETY: the table's lists are never null, and hold as many items as it says.
        unsafe { slice::from_raw_parts(self.kernels, self.kernel_count as usize) }
    }

    pub fn globals(&self) -> &[Global] {
        // SAFETY: as for the kernels.
        unsafe { slice::from_raw_parts(self.globals, self.global_count as usize) }
    }
}
