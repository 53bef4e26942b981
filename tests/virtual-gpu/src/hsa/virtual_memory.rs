//! Reserved address ranges, on which HIP 7 builds `hipMallocAsync`.
//!
//! A handle only accounts for memory. The pages are the reservation's, so contents do not follow
//! a handle from one mapping to another.

use std::ffi::c_void;

use super::pool::Charge;
use super::{OUT_OF_RESOURCES, Out, Pool, SUCCESS, Status, give};
use crate::address_space::{self, Kind};

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_address_reserve(start: Out<*mut c_void>, size: usize) -> Status {
    let protection = libc::PROT_READ | libc::PROT_WRITE;
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE;
    // SAFETY: a new mapping at an address of the kernel's choice disturbs nothing.
    match unsafe { libc::mmap(std::ptr::null_mut(), size, protection, flags, -1, 0) } {
        libc::MAP_FAILED => OUT_OF_RESOURCES,
        mapping => give(start, mapping),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_address_reserve_align(start: Out<*mut c_void>, size: usize) -> Status {
    hsa_amd_vmem_address_reserve(start, size)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_vmem_address_free(start: *mut c_void, size: usize) -> Status {
    // SAFETY: the caller gives back a reservation.
    unsafe { libc::munmap(start, size) };
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_handle_create(
    pool: Pool,
    size: u64,
    _kind: u32,
    _flags: u64,
    handle: Out<Box<Charge>>,
) -> Status {
    pool.charge(size).map_or(OUT_OF_RESOURCES, |charge| give(handle, Box::new(charge)))
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_handle_release(_: Box<Charge>) -> Status {
    SUCCESS
}

#[unsafe(no_mangle)]
extern "C" fn hsa_amd_vmem_map(start: u64, size: u64) -> Status {
    address_space::insert(start..start + size, Kind::Other);
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn hsa_amd_vmem_unmap(start: *mut c_void, size: usize) -> Status {
    address_space::remove(start as u64);
    // SAFETY: the caller gives up the contents of this part of a reservation.
    unsafe { libc::madvise(start, size, libc::MADV_DONTNEED) };
    SUCCESS
}
