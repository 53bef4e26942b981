//! Device properties in today's layout, on every runtime.
#![allow(non_snake_case)]

use std::ffi::c_int;

use crate::{Error, hipDeviceProp_tR0000, hipDeviceProp_tR0600, hipError_t};

mod exported {
    use super::*;

    crate::c_functions! {
        in Hip;
        pub fn hipGetDevicePropertiesR0600(prop: *mut hipDeviceProp_tR0600, device: c_int) -> hipError_t;
        // The plain symbol fills the old struct on every release.
        pub fn hipGetDeviceProperties(prop: *mut hipDeviceProp_tR0000, device: c_int) -> hipError_t;
    }
}

/// Fills `prop` with a device's properties. On HIP 5, the fields that it lacks are zero.
///
/// # Safety
/// `prop` is null or valid for writes.
pub unsafe fn hipGetDevicePropertiesR0600(
    prop: *mut hipDeviceProp_tR0600,
    device: c_int,
) -> Result<hipError_t, Error> {
    if crate::version()?.major >= 6 {
        // SAFETY: the caller vouches for `prop`, and HIP rejects null.
        return unsafe { exported::hipGetDevicePropertiesR0600(prop, device) };
    }
    if prop.is_null() {
        return Ok(hipError_t::hipErrorInvalidValue);
    }
    let mut old = hipDeviceProp_tR0000::default();
    // SAFETY: `old` is a place for the struct that this symbol fills.
    let status = unsafe { exported::hipGetDeviceProperties(&mut old, device) }?;
    if status == hipError_t::hipSuccess {
        // SAFETY: it is not null, so the caller vouches for it.
        unsafe { prop.write(upgrade(&old)) };
    }
    Ok(status)
}

fn upgrade(old: &hipDeviceProp_tR0000) -> hipDeviceProp_tR0600 {
    macro_rules! same {
        ($($field:ident)*) => {
            hipDeviceProp_tR0600 { $($field: old.$field,)* ..Default::default() }
        };
    }
    same! {
        name totalGlobalMem sharedMemPerBlock regsPerBlock warpSize maxThreadsPerBlock maxThreadsDim
        maxGridSize clockRate memoryClockRate memoryBusWidth totalConstMem major minor
        multiProcessorCount l2CacheSize maxThreadsPerMultiProcessor computeMode clockInstructionRate
        arch concurrentKernels pciDomainID pciBusID pciDeviceID maxSharedMemoryPerMultiProcessor
        isMultiGpuBoard canMapHostMemory gcnArchName integrated cooperativeLaunch
        cooperativeMultiDeviceLaunch maxTexture1DLinear maxTexture1D maxTexture2D maxTexture3D
        hdpMemFlushCntl hdpRegFlushCntl memPitch textureAlignment texturePitchAlignment
        kernelExecTimeoutEnabled ECCEnabled tccDriver cooperativeMultiDeviceUnmatchedFunc
        cooperativeMultiDeviceUnmatchedGridDim cooperativeMultiDeviceUnmatchedBlockDim
        cooperativeMultiDeviceUnmatchedSharedMem isLargeBar asicRevision managedMemory
        directManagedMemAccessFromHost concurrentManagedAccess pageableMemoryAccess
        pageableMemoryAccessUsesHostPageTables
    }
}
