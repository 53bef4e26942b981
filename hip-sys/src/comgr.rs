//! The little of comgr, AMD's compiler library, that users of hiprtc need.

use std::ffi::{CStr, c_char, c_uint};
use std::ptr;
use std::sync::LazyLock;

use crate::{Error, c_functions};

const SUCCESS: c_uint = 0;

c_functions! {
    in Comgr;
    fn amd_comgr_get_isa_count(count: *mut usize) -> c_uint;
    fn amd_comgr_get_isa_name(index: usize, name: *mut *const c_char) -> c_uint;
}

/// The processors that hiprtc's compiler knows, such as `gfx1030` and `gfx11-generic`.
///
/// Up to ROCm 6.4, asking hiprtc for any other kills the process.
pub fn compiler_targets() -> Result<&'static [String], Error> {
    static TARGETS: LazyLock<Result<Vec<String>, Error>> = LazyLock::new(list_targets);
    TARGETS.as_deref().map_err(Error::clone)
}

fn list_targets() -> Result<Vec<String>, Error> {
    let mut count = 0;
    // SAFETY: `count` is a place for one `size_t`, and stays zero on failure.
    unsafe { amd_comgr_get_isa_count(&mut count) }?;
    let mut targets = Vec::new();
    for index in 0..count {
        let mut name = ptr::null();
        // SAFETY: `name` is a place for one pointer.
        if unsafe { amd_comgr_get_isa_name(index, &mut name) }? == SUCCESS && !name.is_null() {
            // SAFETY: comgr returns a NUL-terminated string from a static table.
            let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
            targets.push(name.trim_start_matches("amdgcn-amd-amdhsa--").to_owned());
        }
    }
    Ok(targets)
}
