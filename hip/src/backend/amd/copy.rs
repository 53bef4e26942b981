//! Copies, steered around the runtime's limits and faults.

use std::ptr::null_mut;

use hip_sys::{Version, hipMemcpyKind, hipStream_t};

use super::status::call;
use crate::backend::Rows;
use crate::{DevicePtr, Result};

/// The runtime refuses a 2D copy whose rows are this far apart.
const PITCH_LIMIT: usize = i32::MAX as usize;

/// # Safety
/// The back-end contract holds, and the stream's device is current.
pub(super) unsafe fn enqueue(stream: hipStream_t, all: Rows) -> Result<()> {
    let Rows { dst, dst_pitch, src, src_pitch, width, rows } = all;
    if rows == 1 || dst_pitch.max(src_pitch) >= PITCH_LIMIT {
        return (0..rows).try_for_each(|row| {
            let (dst, src) = (dst.add(row * dst_pitch).get(), src.add(row * src_pitch).get());
            let kind = hipMemcpyKind::hipMemcpyDefault;
            // SAFETY: the caller's contract.
            unsafe { call!(hipMemcpyAsync(dst.cast(), src.cast(), width, kind, stream)) }
        });
    }
    let (kind, dst, src) = (direction_2d(dst, src)?, dst.get().cast(), src.get().cast());
    // SAFETY: the caller's contract.
    unsafe { call!(hipMemcpy2DAsync(dst, dst_pitch, src, src_pitch, width, rows, kind, stream)) }
}

/// Before 6.1, a 2D copy that is left to find its own direction adds a pointer's offset into pinned
/// or managed memory twice. Told that such memory is the device's, it takes the same path unharmed.
fn direction_2d(dst: DevicePtr<u8>, src: DevicePtr<u8>) -> Result<hipMemcpyKind> {
    if hip_sys::version()? >= Version::new(6, 1, 0) {
        return Ok(hipMemcpyKind::hipMemcpyDefault);
    }
    Ok(match (is_known(src), is_known(dst)) {
        (true, true) => hipMemcpyKind::hipMemcpyDeviceToDevice,
        (true, false) => hipMemcpyKind::hipMemcpyDeviceToHost,
        (false, true) => hipMemcpyKind::hipMemcpyHostToDevice,
        (false, false) => hipMemcpyKind::hipMemcpyHostToHost,
    })
}

/// Whether the runtime allocated or registered the memory at this address.
fn is_known(address: DevicePtr<u8>) -> bool {
    let (mut start, mut bytes) = (null_mut(), 0);
    // SAFETY: the call only looks the address up, and writes one pointer and one size.
    unsafe { call!(hipMemGetAddressRange(&mut start, &mut bytes, address.get().cast())) }.is_ok()
}
