//! Values that device work depends on.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use crate::order::{Owner, Resource};
use crate::{Access, Device};

/// A value, such as another library's handle, that is ordered and kept alive as a buffer is.
///
/// Name it in [`Queue::submit`](crate::Queue::submit) through [`read`](Self::read) or
/// [`write`](Self::write). Submissions that write it never overlap, on the device or in their
/// closures.
///
/// Once the last clone is gone and its work and graphs have ended, the value is dropped on a
/// background thread with its device current. It is leaked if the device is lost or the process
/// is exiting.
pub struct Tracked<T> {
    // Dropped first, so that the resource's own reference to the value is the last.
    value: Arc<T>,
    resource: Arc<Resource>,
}

impl<T: Send + Sync + 'static> Tracked<T> {
    /// Ties `value` to work on `device`.
    pub fn new(device: Device, value: T) -> Self {
        let value = Arc::new(value);
        let owner = Owner::Value(Box::new(value.clone()));
        Self { value, resource: Arc::new(Resource::new(device, owner)) }
    }

    /// As `new`, for a value that many streams read and few write.
    pub(crate) fn widely_read(device: Device, value: T) -> Self {
        let value = Arc::new(value);
        Self { resource: Arc::new(Resource::widely_read(device, Box::new(value.clone()))), value }
    }
}

impl<T> Tracked<T> {
    /// The device whose work may use the value.
    pub fn device(&self) -> Device {
        self.resource.device
    }

    /// The claim of work that may run beside other readers.
    #[inline]
    pub fn read(&self) -> Access<'_> {
        self.resource.access(false)
    }

    /// The claim of work that needs the value to itself.
    #[inline]
    pub fn write(&self) -> Access<'_> {
        self.resource.access(true)
    }
}

impl<T> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), resource: self.resource.clone() }
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Tracked<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tracked").field(&self.value).finish()
    }
}
