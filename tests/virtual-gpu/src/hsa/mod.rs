//! The part of the HSA runtime's C interface that HIP uses, after `hsa.h` and `hsa_ext_amd.h`.
//!
//! A handle is a struct of one 64-bit field, which is passed as an integer or a pointer is. The
//! signatures here take handles and pointers as references wherever the header requires them to be
//! valid.

mod agent;
mod copy;
mod executable;
mod memory;
mod pool;
mod queue;
mod signal;
mod stubs;
mod virtual_memory;

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::mpsc::{self, Sender};
use std::sync::{LazyLock, Once};
use std::time::Instant;
use std::{panic, process, thread};

use bytemuck::NoUninit;

pub use self::agent::Agent;
pub use self::pool::Pool;
pub use self::signal::wake_all_signals;
use crate::config::{GPUS, OPTIONS};

pub type Status = u32;
pub const SUCCESS: Status = 0;
const ERROR: Status = 0x1000;
const INVALID_ARGUMENT: Status = 0x1001;
const OUT_OF_RESOURCES: Status = 0x1008;
const INVALID_CODE_OBJECT: Status = 0x1010;
const INVALID_SYMBOL_NAME: Status = 0x1013;

/// Timestamps are nanoseconds.
const TIMESTAMP_FREQUENCY: u64 = 1_000_000_000;

/// A parameter that receives a result.
type Out<'a, T> = &'a mut MaybeUninit<T>;

/// The callback of an `iterate` function.
type Visitor<T> = extern "C" fn(T, usize) -> Status;

fn visit<T>(items: impl IntoIterator<Item = T>, visitor: Visitor<T>, data: usize) -> Status {
    let mut statuses = items.into_iter().map(|item| visitor(item, data));
    statuses.find(|&status| status != SUCCESS).unwrap_or(SUCCESS)
}

fn give<T>(out: Out<T>, value: T) -> Status {
    out.write(value);
    SUCCESS
}

/// The value of an attribute, or `None` for one that is unknown.
type Info = Option<Vec<u8>>;

fn info(value: impl NoUninit) -> Info {
    Some(bytemuck::bytes_of(&value).to_vec())
}

/// A string in a `char[size]`.
fn text(text: &str, size: usize) -> Info {
    Some(text.bytes().take(size - 1).chain(std::iter::repeat(0)).take(size).collect())
}

/// Defines a `get_info` function from a safe one that returns the attribute's value.
macro_rules! get_info {
    ($name:ident($($parameter:ident: $type:ty),*) = $attribute:expr) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type,)* attribute: u32, out: *mut u8) -> Status {
            let Some(value) = $attribute($($parameter,)* attribute) else {
                return $crate::hsa::INVALID_ARGUMENT;
            };
            // SAFETY: the caller gives room for the type that the header lists for the attribute.
            unsafe { out.copy_from_nonoverlapping(value.as_ptr(), value.len()) };
            $crate::hsa::SUCCESS
        }
    };
}
use get_info;

/// A C array, whose pointer may be null if it is empty.
///
/// # Safety
/// `items` points to `count` items.
unsafe fn array<T: Copy>(items: *const T, count: u32) -> Vec<T> {
    // SAFETY: the caller's promise.
    (0..count as usize).map(|index| unsafe { items.add(index).read() }).collect()
}

pub fn now() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    // HIP takes a timestamp of zero for a missing one.
    START.elapsed().as_nanos() as u64 + TIMESTAMP_FREQUENCY
}

type Job = Box<dyn FnOnce() + Send>;

fn spawn(name: &str, work: impl FnOnce() + Send + 'static) {
    thread::Builder::new().name(name.into()).spawn(work).expect("cannot start a thread");
}

/// A thread that runs jobs in the order in which they come.
fn worker(name: &str) -> Sender<Job> {
    let (sender, jobs) = mpsc::channel::<Job>();
    spawn(name, move || jobs.into_iter().for_each(|job| job()));
    sender
}

#[unsafe(no_mangle)]
extern "C" fn hsa_init() -> Status {
    static ABORT_ON_PANIC: Once = Once::new();
    // An engine that died alone would leave the test hanging. The hook is this library's own.
    ABORT_ON_PANIC.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            print(panic);
            process::abort()
        }));
    });
    assert!(!OPTIONS.crash_on_init, "virtual GPU: crashing on request");
    if OPTIONS.hang_on_init {
        crate::fault::hang();
    }
    // This is what AMD's runtime returns on a machine with no driver.
    if GPUS.is_empty() { OUT_OF_RESOURCES } else { SUCCESS }
}

get_info!(hsa_system_get_info() = system_info);

fn system_info(attribute: u32) -> Info {
    match attribute {
        0 | 1 => info(1u16),            // VERSION_MAJOR, VERSION_MINOR
        2 => info(now()),               // TIMESTAMP
        3 => info(TIMESTAMP_FREQUENCY), // TIMESTAMP_FREQUENCY
        0x201..=0x204 => info(false),   // SVM_SUPPORTED to DMABUF_SUPPORTED
        0x205 => info(true),            // VIRTUAL_MEM_API_SUPPORTED
        0x206 => info(false),           // XNACK_ENABLED
        _ => None,
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_status_string(_: Status, text: Out<*const c_char>) -> Status {
    give(text, c"an error from the virtual GPU".as_ptr())
}
