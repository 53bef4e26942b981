//! Copies, checked and reduced to rows of bytes.

use std::sync::Arc;

use crate::backend::Rows;
use crate::order::Timeline;
use crate::{Access, DevicePtr, Error, ErrorKind, Pitch, Result};

/// A checked copy: a run of rows, repeated.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    first: Rows,
    repeats: Axis,
}

/// A count of steps, and each side's step in bytes.
#[derive(Clone, Copy, Default)]
struct Axis {
    count: usize,
    dst: usize,
    src: usize,
}

impl Region {
    /// A copy between two ranges, each an address and a length, which must be equally long.
    pub(crate) fn flat<T>(dst: (DevicePtr<T>, usize), src: (DevicePtr<T>, usize)) -> Result<Self> {
        if dst.1 != src.1 {
            let message = format!("cannot copy {} elements into {}", src.1, dst.1);
            return Err(Error::new(ErrorKind::InvalidArgument, message)
                .with_remedy("slice the longer side to the length of the other"));
        }
        Ok(Rows::one(dst.0.cast(), src.0.cast(), src.1 * size_of::<T>()).into())
    }

    /// A copy of a box of `[width, height, depth]` elements.
    pub(crate) fn pitched<T>(
        (dst, dst_len, dst_pitch): (DevicePtr<T>, usize, Pitch),
        (src, src_len, src_pitch): (DevicePtr<T>, usize, Pitch),
        extent: [usize; 3],
    ) -> Result<Self> {
        if extent.contains(&0) || size_of::<T>() == 0 {
            return Self::flat((dst, 0), (src, 0));
        }
        dst_pitch.check("destination", dst_len, extent)?;
        src_pitch.check("source", src_len, extent)?;
        // An unused pitch may be anything; the others have just been shown to fit.
        let axis = |count, dst: usize, src: usize| match count {
            1 => Axis { count, ..Axis::default() },
            _ => Axis { count, dst: dst * size_of::<T>(), src: src * size_of::<T>() },
        };
        let mut width = extent[0] * size_of::<T>();
        let mut axes = [
            axis(extent[1], dst_pitch.row, src_pitch.row),
            axis(extent[2], dst_pitch.plane, src_pitch.plane),
        ];
        for axis in &mut axes {
            if axis.dst == width && axis.src == width {
                width *= std::mem::replace(&mut axis.count, 1);
            }
        }
        // Each repeat is a call, so the shorter axis is the one that repeats.
        axes.sort_by_key(|axis| axis.count);
        let [repeats, Axis { count: rows, dst: dst_pitch, src: src_pitch }] = axes;
        let first = Rows { dst: dst.cast(), dst_pitch, src: src.cast(), src_pitch, width, rows };
        Ok(Self { first, repeats })
    }

    /// None of the runs is empty.
    pub(crate) fn runs(self) -> impl Iterator<Item = Rows> {
        let Self { first, repeats } = self;
        (0..repeats.count).map(move |index| Rows {
            dst: first.dst.add(index * repeats.dst),
            src: first.src.add(index * repeats.src),
            ..first
        })
    }

    /// # Safety
    /// It is called during a submission to `stream`, and the back-end contract holds for both sides.
    pub(crate) unsafe fn enqueue(self, stream: &Timeline) -> Result<()> {
        // SAFETY: the caller's contract.
        self.runs().try_for_each(|rows| unsafe { stream.backend().copy(stream.raw(), rows) })
    }

    /// Copies, and is finished with both sides when it returns, even with an error.
    ///
    /// # Safety
    /// Each side is covered by one of `accesses`, or is host memory borrowed for this call. The
    /// stream's device reaches both.
    pub(crate) unsafe fn copy_and_wait(
        self,
        stream: &Arc<Timeline>,
        accesses: &[Access<'_>],
    ) -> Result<()> {
        // The runtime would do this waiting inside the copy, spinning, with the stream locked.
        stream.tail().wait()?;
        accesses.iter().try_for_each(|access| access.settle())?;
        // SAFETY: the caller's contract, and the wait below.
        let copy = |stream: &_| unsafe { self.enqueue(stream) };
        match stream.submit(Access::uses(accesses, stream), copy) {
            Ok(seq) => stream.stamp(seq).wait(),
            Err(error) => stream.tail().wait().and(Err(error)),
        }
    }
}

impl From<Rows> for Region {
    fn from(first: Rows) -> Self {
        Self { first, repeats: Axis { count: usize::from(first.width > 0), ..Axis::default() } }
    }
}
