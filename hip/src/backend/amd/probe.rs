//! Asks the runtime which GPUs there are.

use std::ffi::{CStr, c_char, c_int};
use std::mem::MaybeUninit;

use super::status::call;
use super::{Amd, exit};
use crate::{Properties, Result};

/// Every GPU that the runtime shows, in its order. One that fails does not hide the others.
pub(crate) fn gpus() -> Vec<Result<(Amd, Properties)>> {
    let mut count = 0;
    // SAFETY: the call writes one integer.
    if let Err(error) = unsafe { call!(hipGetDeviceCount(&mut count)) } {
        return vec![Err(error)];
    }
    exit::guard();
    (0..count).map(|ordinal| Ok((Amd::new(ordinal, count), properties(ordinal)?))).collect()
}

fn properties(ordinal: c_int) -> Result<Properties> {
    let mut raw = MaybeUninit::zeroed();
    // SAFETY: the call fills the struct, which holds only integers and may be all zeros.
    let raw = unsafe {
        call!(hipGetDevicePropertiesR0600(raw.as_mut_ptr(), ordinal))?;
        raw.assume_init()
    };
    let count = |value: c_int| value.max(0).unsigned_abs();
    Ok(Properties {
        name: text(&raw.name),
        ordinal: Some(count(ordinal)),
        target: Some(text(&raw.gcnArchName).parse()?),
        runtime_version: Some(hip_sys::version()?),
        pci_address: Some(format!(
            "{:04x}:{:02x}:{:02x}.0",
            raw.pciDomainID, raw.pciBusID, raw.pciDeviceID
        )),
        integrated: raw.integrated != 0,
        total_memory: raw.totalGlobalMem,
        compute_units: count(raw.multiProcessorCount),
        clock_khz: count(raw.clockRate),
        wavefront_size: count(raw.warpSize),
        max_threads_per_block: count(raw.maxThreadsPerBlock),
        max_block: raw.maxThreadsDim.map(count),
        max_grid: raw.maxGridSize.map(count),
        max_shared_bytes: u32::try_from(raw.sharedMemPerBlock).unwrap_or(u32::MAX),
        cooperative_launch: raw.cooperativeLaunch != 0,
    })
}

fn text(field: &[c_char]) -> String {
    let text = CStr::from_bytes_until_nul(bytemuck::cast_slice(field)).unwrap_or_default();
    text.to_string_lossy().into_owned()
}
