//! Sizes past `i32`, a grid's limits and rocBLAS's workspace.

use rocblas::{
    BatchMut, BatchRef, Blas, Diagonal, Engine, ErrorKind, Layout, MatMut, MatRef, Result, Side,
    Triangle, VecMut,
};
use test_support::virtual_gpu;

use crate::rig::{Rig, gpu_rigs, rigs};

/// A buffer that is large only in address space, on devices where that is so.
fn sparse<T: rocblas::Element>(rig: &Rig, len: usize) -> Option<hip::DeviceBuffer<T>> {
    let buffer = rig.stream.alloc(len);
    if let Err(error) = &buffer {
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert!(test_support::rocm().is_none(), "{error}");
        test_support::not_run(&format!("with {:?}: {error}", rig.blas));
    }
    buffer.ok()
}

/// The rigs that must give a result; a chosen rocBLAS may also decline.
fn succeed_or_decline(rig: &mut Rig, mut call: impl FnMut(&mut Blas, &hip::Stream) -> Result<()>) {
    if let Err(why) = call(&mut rig.blas, &rig.stream) {
        assert_eq!(
            (rig.blas.engine(), why.kind()),
            (Engine::Rocblas, ErrorKind::Unsupported),
            "{why}"
        );
        call(&mut Blas::new(rig.blas.device()).unwrap(), &rig.stream).unwrap();
    }
}

#[test]
fn strides_past_32_bits_are_right_or_declined() {
    const FAR: usize = (1 << 32) + 8;
    for mut rig in rigs() {
        let Some(mut data) = sparse::<i8>(&rig, FAR + 8) else { continue };
        // Truncated to 32 bits, the stride would lead to the second of these.
        for (at, values) in [(0, [1, 2, 3, 4]), (8, [-9; 4]), (FAR, [5, 6, 7, 8])] {
            rig.stream.copy_from_host(data.slice_mut(at..at + 4), &values).unwrap();
        }
        let mut c = rig.stream.zeros::<i32>(4).unwrap();

        let a = MatRef::new(&data, Layout::row_major(2, 4).padded(FAR)).unwrap();
        succeed_or_decline(&mut rig, |blas, stream| {
            blas.gemm(stream, 1, a, a.t(), 0, MatMut::row_major(&mut c, 2, 2)?)
        });
        assert_eq!(rig.stream.download(&c).unwrap(), [30, 70, 70, 174], "{:?}", rig.blas);

        let a = BatchRef::strided(&data, Layout::row_major(1, 4), 2, FAR).unwrap();
        succeed_or_decline(&mut rig, |blas, stream| {
            let c = BatchMut::new(&mut c, Layout::row_major(1, 1), 2)?;
            blas.gemm_strided_batched(stream, 2, a, a.t(), 0, c)
        });
        assert_eq!(rig.stream.download(c.slice(..2)).unwrap(), [60, 348], "{:?}", rig.blas);

        // Past `i32` in bytes, but not in elements.
        const STRIDE: usize = FAR / 4;
        let mut floats = data.view_mut().cast::<f32>().unwrap();
        let x = rig.stream.upload(&[1.5f32, -2.5]).unwrap();
        let mut y = VecMut::strided(floats.reborrow(), 2, STRIDE).unwrap();
        rig.blas.copy(&rig.stream, &x, y.reborrow()).unwrap();
        assert_eq!(rig.blas.asum(&rig.stream, y.as_ref()).unwrap(), 4.0, "{:?}", rig.blas);
        assert_eq!(rig.stream.download(floats.slice(STRIDE..=STRIDE)).unwrap(), [-2.5]);

        drop(data);
        rig.stream.device().trim();
    }
}

#[test]
fn a_matrix_may_be_wider_than_a_grid() -> Result<()> {
    const COLS: usize = 65536 + 3;
    for Rig { stream, mut blas, .. } in rigs() {
        let values: Vec<f32> = (0..COLS).map(|i| i as f32).collect();
        let (a, mut c) = (stream.upload(&values)?, stream.zeros::<f32>(COLS)?);
        let a = MatRef::col_major(&a, 1, COLS)?;
        blas.geam(&stream, 3.0, a, -2.0, a, MatMut::col_major(&mut c, 1, COLS)?)?;
        assert!(stream.download(&c)? == values, "{blas:?}");
    }
    Ok(())
}

/// These are too much to interpret, so only their submission is checked.
#[test]
fn large_calls_reach_the_gpu() {
    let outcome = virtual_gpu::isolated().options("skip").outcome(|| {
        for Rig { stream, mut blas, .. } in gpu_rigs() {
            let (input, mut output) =
                (stream.alloc::<f32>(1 << 26).unwrap(), stream.alloc(1 << 26).unwrap());
            let mut dispatches = |call: &mut dyn FnMut(&mut Blas) -> Result<()>| {
                let before = virtual_gpu::counts().dispatches;
                call(&mut blas).and_then(|()| stream.synchronize()).unwrap();
                virtual_gpu::counts().dispatches - before
            };

            let (layout, count) = (Layout::col_major(4, 4), 2 * 65535 + 1);
            let batched = dispatches(&mut |blas| {
                let (a, c) = (
                    BatchRef::new(&input, layout, count)?,
                    BatchMut::new(&mut output, layout, count)?,
                );
                blas.gemm_strided_batched(&stream, 1.0, a, a, 0.0, c)
            });
            assert!(batched >= 3, "{batched}");

            // rocBLAS wants more than its 32 MiB for this, and says so on stderr if it gets less.
            let solved = dispatches(&mut |blas| {
                let (a, b) = (
                    MatRef::col_major(&input, 1000, 1000)?,
                    MatMut::col_major(&mut output, 1000, 60_000)?,
                );
                blas.trsm(&stream, Side::Left, Triangle::Lower, Diagonal::Stored, 1.0, a, b)
            });
            assert!(solved > 0);
            assert!(dispatches(&mut |blas| blas.nrm2(&stream, &input).map(drop)) > 0);
        }
    });
    if let Some(outcome) = outcome {
        assert!(outcome.status.success() && !outcome.stderr.contains("WARNING"), "{outcome:?}");
    }
}
