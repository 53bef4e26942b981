//! Launches built-in kernels on grids of any size.

use std::collections::HashMap;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::ptr;

use hip::{Access, Queue, Result};

use super::arguments::Arguments;
use super::program::{self, Entry, Loaded};
use crate::call::Address;
use crate::element::GemmType;
use crate::table::gpu_stream;

/// The threads of every block.
pub(super) const THREADS: usize = 256;

/// The most blocks that every runtime and GPU launches along x, y and z.
const GRID_LIMITS: [usize; 3] = [u32::MAX as usize / THREADS, 65535, 65535];

/// Launches the kernels of one call.
pub(super) struct Launcher<'a> {
    pub kernels: &'a mut HashMap<(Entry, GemmType), Loaded>,
    pub queue: &'a Queue,
    pub accesses: &'a [Access<'a>],
}

impl Launcher<'_> {
    /// # Safety
    ///
    /// With these arguments and blocks, the kernel has no race and touches only what
    /// `self.accesses` claim.
    pub unsafe fn launch(
        &mut self,
        entry: Entry,
        ty: GemmType,
        blocks: [usize; 3],
        mut arguments: Arguments,
    ) -> Result<()> {
        let kernel = match self.kernels.entry((entry, ty)) {
            Occupied(known) => known.into_mut(),
            Vacant(new) => new.insert(program::load(self.queue.device(), entry, ty)?),
        };
        let function = Address(kernel.as_raw().expect("the device is a GPU").cast());
        let threads = THREADS as u32;
        let work = move |stream: hip::RawStream| {
            parts(blocks, GRID_LIMITS).try_for_each(|(first_block, [x, y, z])| {
                arguments.first_block = first_block;
                let mut pointers = [(&raw mut arguments).cast()];
                let (stream, pointers, extra) =
                    (gpu_stream(stream), pointers.as_mut_ptr(), ptr::null_mut());
                // SAFETY: the function is never unloaded, and `Module::kernel` checked that it
                // takes one argument of this size. The caller vouches for what it does.
                let status = unsafe {
                    hip_sys::hipModuleLaunchKernel(
                        function.cast(),
                        x,
                        y,
                        z,
                        threads,
                        1,
                        1,
                        0,
                        stream,
                        pointers,
                        extra,
                    )
                };
                hip::check("hipModuleLaunchKernel", status)
            })
        };
        // SAFETY: the caller's promise.
        unsafe { self.queue.submit(self.accesses, work) }
    }
}

/// Cuts a grid into parts within `limits`: the first block of each, and its size.
fn parts(blocks: [usize; 3], limits: [usize; 3]) -> impl Iterator<Item = ([usize; 3], [u32; 3])> {
    let starts = move |axis: usize| (0..blocks[axis]).step_by(limits[axis]);
    starts(2)
        .flat_map(move |z| starts(1).flat_map(move |y| starts(0).map(move |x| [x, y, z])))
        .map(move |first| (first, [0, 1, 2].map(|i| (blocks[i] - first[i]).min(limits[i]) as u32)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_cover_each_block_once() {
        let mut visits = [[[0; 7]; 4]; 5];
        for ([x0, y0, z0], size) in parts([7, 4, 5], [3, 4, 2]) {
            let [width, height, depth] = size.map(|side| side as usize);
            assert!(width <= 3 && height <= 4 && depth <= 2);
            for plane in &mut visits[z0..z0 + depth] {
                for row in &mut plane[y0..y0 + height] {
                    row[x0..x0 + width].iter_mut().for_each(|visit| *visit += 1);
                }
            }
        }
        assert_eq!(visits, [[[1; 7]; 4]; 5]);
    }
}
