//! What the operating system says about the host's memory.

use crate::MemoryInfo;

#[cfg(target_os = "linux")]
pub(super) fn memory_info() -> Option<MemoryInfo> {
    // Unlike `sysconf`, this counts the page cache that can be reclaimed as available.
    let text = std::fs::read_to_string("/proc/meminfo").ok()?;
    let field = |name| {
        let value = text.lines().find_map(|line| line.strip_prefix(name))?;
        Some(value.split_whitespace().next()?.parse::<usize>().ok()?.saturating_mul(1024))
    };
    Some(MemoryInfo { free: field("MemAvailable:")?, total: field("MemTotal:")? })
}

/// These systems have no portable figure for free memory, so all of it counts.
#[cfg(all(unix, not(target_os = "linux")))]
pub(super) fn memory_info() -> Option<MemoryInfo> {
    // SAFETY: `sysconf` takes no pointers.
    let get = |name| usize::try_from(unsafe { libc::sysconf(name) }).ok();
    let total = get(libc::_SC_PHYS_PAGES)?.saturating_mul(get(libc::_SC_PAGESIZE)?);
    Some(MemoryInfo { free: total, total })
}

#[cfg(windows)]
pub(super) fn memory_info() -> Option<MemoryInfo> {
    use windows_sys::Win32::System::SystemInformation::{GlobalMemoryStatusEx, MEMORYSTATUSEX};

    let length = size_of::<MEMORYSTATUSEX>() as u32;
    let mut status = MEMORYSTATUSEX { dwLength: length, ..Default::default() };
    // SAFETY: the struct states its own length.
    (unsafe { GlobalMemoryStatusEx(&mut status) } != 0).then(|| {
        let bytes = |count| usize::try_from(count).unwrap_or(usize::MAX);
        MemoryInfo { free: bytes(status.ullAvailPhys), total: bytes(status.ullTotalPhys) }
    })
}

/// Large buffers fault in and stream faster on huge pages, which Linux often gives only on request.
#[cfg(target_os = "linux")]
pub(super) fn prefer_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    if bytes >= 2 * HUGE_PAGE {
        let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
        let (start, bytes) = (start.wrapping_add(skipped), (bytes - skipped) & !(HUGE_PAGE - 1));
        // SAFETY: the advice changes no contents, and the range lies inside the allocation.
        unsafe { libc::madvise(start.cast(), bytes, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn prefer_huge_pages(_start: *mut u8, _bytes: usize) {}
