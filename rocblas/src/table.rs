//! The addresses of a batch over separate matrices, where a GPU can read them.

use hip::{Access, DeviceBuffer, Queue, Result, Tracked};
use hip_sys::hipMemcpyKind;

use crate::call::{Address, Call, Placement};

/// The addresses of all A, then all B, then all C. Any other call has an empty table.
pub(crate) struct Table(Option<DeviceBuffer<usize>>);

impl Table {
    /// Queues the upload, so that a graph repeats it and never depends on another stream.
    #[inline]
    pub fn upload(queue: &Queue, call: &Call) -> Result<Self> {
        let Call::Gemm(gemm) = call else { return Ok(Self(None)) };
        let [Placement::Listed(a), Placement::Listed(b), Placement::Listed(c)] =
            [&gemm.a.placement, &gemm.b.placement, &gemm.c.placement]
        else {
            return Ok(Self(None));
        };
        Self::of(queue, [a, b, c])
    }

    #[inline(never)]
    fn of(queue: &Queue, lists: [&[Address]; 3]) -> Result<Self> {
        // HIP may read the source after the call returns, and a graph reads it at each replay.
        let source = Tracked::new(queue.device(), lists.concat());
        let mut table = queue.alloc::<usize>(source.len())?;
        let destination = table.view_mut();
        let (to, bytes) = (destination.ptr(), size_of_val(&source[..]));
        let from = Address(source.as_ptr().cast_mut().cast());
        let work = move |stream: hip::RawStream| {
            let (stream, kind) = (gpu_stream(stream), hipMemcpyKind::hipMemcpyHostToDevice);
            // SAFETY: both ranges hold `bytes`, and live as long as the work that claims them.
            let status = unsafe {
                hip_sys::hipMemcpyAsync(to.get().cast(), from.cast(), bytes, kind, stream)
            };
            hip::check("hipMemcpyAsync", status)
        };
        // SAFETY: the work reads `source` and writes `table`, on the given stream.
        unsafe { queue.submit(&[source.read(), destination.access()], work) }?;
        Ok(Self(Some(table)))
    }

    /// Where the lists of A, B and C start.
    pub fn lists(&self) -> Option<[Address; 3]> {
        let table = self.0.as_ref()?.view();
        let (first, count) = (table.ptr().get(), table.len() / 3);
        Some([0, 1, 2].map(|list| Address(first.wrapping_add(list * count).cast())))
    }

    pub fn access(&self) -> Option<Access<'_>> {
        self.0.as_ref().map(|table| table.view().access())
    }
}

/// The HIP stream of work that a GPU engine submitted.
pub(crate) fn gpu_stream(stream: hip::RawStream) -> hip_sys::hipStream_t {
    stream.hip().expect("a GPU engine is only ever made for a GPU")
}
