//! Holds a stream's work in flight, on any device, with no sleeping.

use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::Duration;

use hip::{DevicePtr, Grid, In, PinnedBuffer, Stream};

/// Nothing submitted to the stream after this runs until it is dropped.
pub struct Gate(DevicePtr<u32>);

impl Gate {
    pub fn on(stream: &Stream) -> Self {
        let device = stream.device();
        // Leaked, since nothing tracks the flag while the gate reads it.
        let flag: &PinnedBuffer<u32> = Box::leak(Box::new(device.pinned(1).unwrap()));
        let flag = flag.ptr();
        if device.is_host() {
            let hold = move || {
                // SAFETY: the flag lives forever, and is only used atomically.
                while unsafe { AtomicU32::from_ptr(flag.get()) }.load(Ordering::Acquire) == 0 {
                    thread::sleep(Duration::from_millis(1));
                }
                Ok(())
            };
            // SAFETY: the job touches only the flag.
            unsafe { stream.submit(&[], move |stream| stream.run_on_host(hold)) }.unwrap();
        } else {
            let gate = crate::module(device).kernel::<(In<u32>,)>("gate").unwrap();
            // SAFETY: the kernel reads only the flag.
            unsafe { gate.launch(stream, Grid::linear(1, 1), (flag,)) }.unwrap();
        }
        Self(flag)
    }

    /// Runs `body`, which is to block, and opens the gate once it has had time not to.
    pub fn open_during<R>(self, body: impl FnOnce() -> R) -> R {
        thread::scope(|scope| {
            scope.spawn(move || {
                thread::sleep(Duration::from_millis(20));
                drop(self);
            });
            body()
        })
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        // SAFETY: the flag lives forever, and the host uses it only atomically.
        unsafe { AtomicU32::from_ptr(self.0.get()) }.store(1, Ordering::Release);
    }
}
