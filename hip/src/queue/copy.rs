//! Copies between buffers, on one device or two.

use std::sync::Arc;

use bytemuck::Pod;

use super::{Queue, Sink};
use crate::backend::Rows;
use crate::memory::Region;
use crate::order::Timeline;
use crate::{Access, Device, DevicePtr, Pitch, Result, View, ViewMut};

/// The most host memory that a copy between two GPUs without peer access takes.
const STAGING_BYTES: usize = 16 << 20;

impl Queue {
    /// Copies `src` to `dst`, which must be as long.
    ///
    /// On a stream, one of the two may be on another device, the host included. Such a copy is
    /// asynchronous between GPUs with peer access. Otherwise it goes through the host, and has
    /// finished when it returns.
    pub fn copy<'a, 'b, T: Pod>(
        &self,
        dst: impl Into<ViewMut<'a, T>>,
        src: impl Into<View<'b, T>>,
    ) -> Result<()> {
        let (dst, src) = (dst.into(), src.into());
        let region = Region::flat((dst.ptr(), dst.len()), (src.ptr(), src.len()))?;
        self.copy_region([dst.access(), src.access()], region)
    }

    /// Copies a box of `[width, height, depth]` elements between two pitched arrays, which may be
    /// on two devices as for [`copy`](Self::copy).
    ///
    /// ```
    /// use hip::Pitch;
    ///
    /// let stream = hip::Device::best().stream()?;
    /// let image = stream.upload(&[1, 2, 3, 4, 5, 6, 7, 8, 9])?;
    /// let mut corner = stream.alloc(4)?;
    /// stream.copy_pitched(&mut corner, Pitch::rows(2), image.slice(4..), Pitch::rows(3), [2, 2, 1])?;
    /// assert_eq!(stream.download(&corner)?, [5, 6, 8, 9]);
    /// # Ok::<(), hip::Error>(())
    /// ```
    pub fn copy_pitched<'a, 'b, T: Pod>(
        &self,
        dst: impl Into<ViewMut<'a, T>>,
        dst_pitch: Pitch,
        src: impl Into<View<'b, T>>,
        src_pitch: Pitch,
        extent: [usize; 3],
    ) -> Result<()> {
        let (dst, src) = (dst.into(), src.into());
        let (to, from) = ((dst.ptr(), dst.len(), dst_pitch), (src.ptr(), src.len(), src_pitch));
        self.copy_region([dst.access(), src.access()], Region::pitched(to, from, extent)?)
    }

    /// `accesses` are those of the region's destination and source, which do not overlap.
    fn copy_region(&self, accesses: [Access<'_>; 2], region: Region) -> Result<()> {
        let device = self.device;
        match (&self.sink, accesses.map(|access| access.resource.device)) {
            (Sink::Stream(timeline), [near, far] | [far, near])
                if near == device && far != device =>
            {
                copy_across(timeline, far, accesses, region)
            }
            _ => self.copy_within(accesses, region),
        }
    }

    /// As `copy_region`, with both sides on this device.
    pub(crate) fn copy_within(&self, accesses: [Access<'_>; 2], region: Region) -> Result<()> {
        // SAFETY: invariants 1 and 2 hold for both sides of the region.
        self.enqueue(&accesses, move |stream| unsafe { region.enqueue(stream) })
    }
}

fn copy_across(
    near: &Arc<Timeline>,
    far: Device,
    accesses: [Access<'_>; 2],
    region: Region,
) -> Result<()> {
    let device = near.device();
    let reaches = |from: Device, to: Device| from.backend().reaches_memory_of(to.backend());
    far.health()?;
    if reaches(device, far) && device.backend().shares_events_with(far.backend()) {
        // SAFETY: invariants 1 and 2 hold across devices too.
        let copy = |stream: &_| unsafe { region.enqueue(stream) };
        return near.submit(Access::uses(&accesses, near), copy).map(drop);
    }
    // SAFETY: the accesses cover both sides, and each copy runs on a device that reaches both.
    unsafe {
        if reaches(device, far) {
            return region.copy_and_wait(near, &accesses);
        }
        let courier = far.courier()?.timeline();
        // The courier's work takes this stream's turn.
        near.tail().wait()?;
        if reaches(far, device) {
            return region.copy_and_wait(courier, &accesses);
        }
        let to_near = accesses[0].resource.device == device;
        let streams = if to_near { [near, courier] } else { [courier, near] };
        region.runs().try_for_each(|rows| copy_staged(streams, accesses, rows))
    }
}

/// Copies through host memory, a piece at a time.
///
/// # Safety
/// `streams` and `accesses` are those of the rows' destination and source.
unsafe fn copy_staged(
    streams: [&Arc<Timeline>; 2],
    accesses: [Access<'_>; 2],
    all: Rows,
) -> Result<()> {
    let step = all.width.min(STAGING_BYTES);
    let batch = (STAGING_BYTES / step).min(all.rows);
    let mut staging = vec![0u8; step * batch];
    let middle = DevicePtr::new(staging.as_mut_ptr());
    for row in (0..all.rows).step_by(batch) {
        for column in (0..all.width).step_by(step) {
            let piece = Rows {
                dst: all.dst.add(row * all.dst_pitch + column),
                src: all.src.add(row * all.src_pitch + column),
                width: step.min(all.width - column),
                rows: batch.min(all.rows - row),
                ..all
            };
            let down = Region::from(Rows { dst: middle, dst_pitch: step, ..piece });
            let up = Region::from(Rows { src: middle, src_pitch: step, ..piece });
            // SAFETY: the piece lies within the rows, and fits the staging memory.
            unsafe {
                down.copy_and_wait(streams[1], &accesses[1..])?;
                up.copy_and_wait(streams[0], &accesses[..1])?;
            }
        }
    }
    Ok(())
}
