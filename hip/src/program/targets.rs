//! Asks the compiler about a target first. Up to ROCm 6.4, hiprtc kills the process over a
//! processor or a feature that the compiler does not know.

use std::ffi::{c_char, c_uint};

use hip_sys::Version;

use crate::{Error, ErrorKind, Result, Target};

/// `amd_comgr_metadata_node_t`.
#[repr(C)]
struct Node(u64);

hip_sys::c_functions! {
    in Comgr;
    fn amd_comgr_get_isa_metadata(name: *const c_char, metadata: *mut Node) -> c_uint;
    fn amd_comgr_destroy_metadata(metadata: Node) -> c_uint;
}

pub(super) fn check(target: &Target, hiprtc: Version) -> Result<()> {
    // The compiler of 6.3 lists generic targets, and exits when it is given one.
    let allows_generic = hiprtc >= Version::new(6, 4, 0);
    let names = hip_sys::compiler_targets()?.iter().map(String::as_str);
    let known: Vec<_> = names.filter(|name| allows_generic || !name.contains("generic")).collect();
    let processor = target.processor();
    let message = if !known.contains(&processor) {
        format!("this ROCm's compiler does not know {processor}; it knows {}", known.join(" "))
    } else if !accepts(target)? {
        format!("this ROCm's compiler knows {processor}, but not with the features of {target}")
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Unsupported, message)
        .with_remedy("check the name, or else install a newer ROCm"))
}

fn accepts(target: &Target) -> Result<bool> {
    let name = format!("amdgcn-amd-amdhsa--{target}\0");
    let mut metadata = Node(0);
    // SAFETY: the name is terminated, and the node is destroyed only if comgr made it.
    unsafe {
        let accepted = amd_comgr_get_isa_metadata(name.as_ptr().cast(), &mut metadata)? == 0;
        if accepted {
            amd_comgr_destroy_metadata(metadata)?;
        }
        Ok(accepted)
    }
}
