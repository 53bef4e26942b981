//! What happens when a GPU cannot go on.

use std::fmt;
use std::io::{Write, stderr};
use std::sync::Mutex;

use crate::config::OPTIONS;
use crate::hsa::{Agent, SUCCESS, Status};

pub enum Fault {
    /// An access at this address, outside the memory that the GPU may touch.
    StrayAccess(u64),
    Other(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fault::StrayAccess(address) => {
                write!(f, "access at {address:#x} is outside every allocation open to this GPU")
            }
            Fault::Other(reason) => f.write_str(reason),
        }
    }
}

/// `hsa_amd_event_t` for a memory fault.
#[repr(C)]
struct Event {
    kind: u32,
    agent: Agent,
    address: u64,
    reason: u32,
}

type Handler = extern "C" fn(&Event, usize) -> Status;

static HANDLERS: Mutex<Vec<(Handler, usize)>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_register_system_event_handler(handler: Handler, data: usize) -> Status {
    HANDLERS.lock().unwrap().push((handler, data));
    SUCCESS
}

/// Says what went wrong and ends the process. If faults are to be reported and HIP accepts this
/// one, only the calling engine stops, and its work never completes.
pub fn raise(agent: Agent, fault: &Fault, place: &str) -> ! {
    const MEMORY_FAULT: u32 = 0;
    const PAGE_NOT_PRESENT: u32 = 1;

    let _ = writeln!(stderr(), "virtual GPU: {fault}, in {place}");
    if let (&Fault::StrayAccess(address), true) = (fault, OPTIONS.report_faults) {
        let event = Event { kind: MEMORY_FAULT, agent, address, reason: PAGE_NOT_PRESENT };
        let handlers = HANDLERS.lock().unwrap().clone();
        if handlers.iter().filter(|(handler, data)| handler(&event, *data) == SUCCESS).count() > 0 {
            hang();
        }
    }
    std::process::abort()
}

pub fn hang() -> ! {
    loop {
        std::thread::park();
    }
}
