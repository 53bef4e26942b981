//! HIP's per-thread current device.

use std::ffi::c_int;

use super::exit::Permit;
use super::status::call;
use crate::Result;

/// Makes a device current, and puts the previous one back when dropped.
///
/// Nothing is cached, since other libraries change the current device too.
pub(super) struct Current {
    previous: Option<c_int>,
    _permit: Permit,
}

impl Current {
    /// `None` leaves the current device as it is.
    #[inline]
    pub(super) fn enter(ordinal: Option<c_int>) -> Result<Self> {
        let mut current = Self { previous: None, _permit: Permit::new()? };
        if let Some(ordinal) = ordinal {
            let mut previous = 0;
            // SAFETY: the call writes one integer.
            unsafe { call!(hipGetDevice(&mut previous)) }?;
            if previous != ordinal {
                // SAFETY: the call takes no pointers.
                unsafe { call!(hipSetDevice(ordinal)) }?;
                current.previous = Some(previous);
            }
        }
        Ok(current)
    }
}

impl Drop for Current {
    #[inline]
    fn drop(&mut self) {
        if let Some(previous) = self.previous {
            // SAFETY: the call takes no pointers. It cannot fail for a device that was current.
            drop(unsafe { hip_sys::hipSetDevice(previous) });
        }
    }
}
