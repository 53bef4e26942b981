//! Sizes past `i32`, a grid's limits and rocBLAS's workspace.

use rocblas::{
    BatchMut, BatchRef, Blas, Diagonal, Engine, ErrorKind, Layout, MatMut, MatRef, Result, Side,
    Triangle,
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

/// A chosen rocBLAS may decline `call`; the default choice, like every other engine, must not.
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

        drop(data);
        rig.stream.device().trim();
    }
}

/// A routine on three 5x5 matrices, of which it may write the last.
type Routine = fn(&mut Blas, &hip::Stream, [MatRef<f32>; 2], MatMut<f32>) -> Result<()>;

const ROUTINES: [(&str, Routine); 15] = [
    ("gemm", |blas, s, [a, b], c| blas.gemm(s, 1.0, a, b, 2.0, c)),
    ("gemm, transposed", |blas, s, [a, b], c| blas.gemm(s, 1.0, a.t(), b.t(), 2.0, c)),
    ("gemv", |blas, s, [a, b], c| blas.gemv(s, 1.0, a, b.row(0), 2.0, c.row(0))),
    ("gemv, transposed", |blas, s, [a, b], c| blas.gemv(s, 1.0, a.t(), b.row(0), 2.0, c.row(0))),
    ("ger", |blas, s, [a, b], c| blas.ger(s, 1.0, a.row(0), b.row(0), c)),
    ("geam", |blas, s, [a, b], c| blas.geam(s, 1.0, a, 2.0, b.t(), c)),
    ("syrk", |blas, s, [a, _], c| blas.syrk(s, Triangle::Upper, 1.0, a, 2.0, c)),
    ("trsm", |blas, s, [a, _], c| {
        blas.trsm(s, Side::Left, Triangle::Upper, Diagonal::Unit, 1.0, a, c)
    }),
    ("axpy", |blas, s, [a, _], c| blas.axpy(s, 2.0, a.row(0), c.row(0))),
    ("scal", |blas, s, _, c| blas.scal(s, 2.0, c.row(0))),
    ("copy", |blas, s, [a, _], c| blas.copy(s, a.row(0), c.row(0))),
    ("swap", |blas, s, _, c| {
        let (top, bottom) = c.split_at_row(1);
        blas.swap(s, top.row(0), bottom.row(0))
    }),
    ("dot", |blas, s, [a, b], c| {
        blas.dot(s, a.row(0), b.row(0)).and_then(|x| blas.scal(s, x, c.col(0)))
    }),
    ("asum", |blas, s, [a, _], c| blas.asum(s, a.row(0)).and_then(|x| blas.scal(s, x, c.col(0)))),
    ("iamax", |blas, s, [a, _], c| {
        let index = blas.iamax(s, a.row(0))?.unwrap();
        blas.scal(s, 2.0, c.col(0)).map(|()| assert_eq!(index, 4))
    }),
];

/// Each stride here fits `i32`, but not its product with an index.
#[test]
fn offsets_past_32_bits_give_what_small_ones_do() {
    const FAR: usize = (1 << 30) + 16;
    virtual_gpu::isolated().gpus("gfx900,memory=68719476736").run(|| {
        for mut rig in gpu_rigs() {
            let mut data = rig.stream.alloc::<f32>(4 * FAR + 16).unwrap();
            for (name, routine) in ROUTINES {
                let [near, far] = [16, FAR].map(|ld| {
                    let columns = (0..5).map(|j| j * ld..j * ld + 15);
                    for (j, column) in columns.clone().enumerate() {
                        let values: Vec<_> = (0..15).map(|i| ((i * i + j) % 7) as f32).collect();
                        rig.stream.copy_from_host(data.slice_mut(column), &values).unwrap();
                    }
                    succeed_or_decline(&mut rig, |blas, stream| {
                        let whole = MatMut::new(&mut data, Layout::col_major(15, 5).padded(ld))?;
                        let (inputs, c) = whole.split_at_row(10);
                        routine(blas, stream, inputs.as_ref().split_at_row(5).into(), c)
                    });
                    columns
                        .map(|column| rig.stream.download(data.slice(column)).unwrap())
                        .collect::<Vec<_>>()
                });
                assert_eq!(near, far, "{name} with {:?}", rig.blas);
            }
        }
    });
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

/// On gfx90a, rocBLAS 4.3 and later set the other triangle aside, which here takes 34 MiB.
#[test]
fn syrk_gets_the_workspace_that_it_needs() {
    if test_support::rocm() == Some(5) {
        return test_support::not_run("on ROCm 5, whose syrk needs no workspace");
    }
    virtual_gpu::isolated().gpus("gfx90a:sramecc+:xnack-").options("skip").run(|| {
        let Rig { stream, mut blas, .. } = Rig::new(hip::Device::best(), Engine::Rocblas);
        let (n, k) = (2990, 512);
        let (a, mut c) = (stream.alloc::<f64>(n * k).unwrap(), stream.alloc(n * n).unwrap());
        let (a, c) = (MatRef::col_major(&a, n, k), MatMut::col_major(&mut c, n, n));
        blas.syrk(&stream, Triangle::Lower, 1.0, a.unwrap(), 1.0, c.unwrap()).unwrap();
        stream.synchronize().unwrap();
    });
}

/// rocBLAS has no GEMM kernel for such a stride, and its trsm does not notice.
#[test]
fn routines_made_of_gemms_are_right_with_a_long_stride() -> Result<()> {
    const ORDER: usize = 200;
    const FAR: usize = 1 << 27;
    for mut rig in rigs() {
        let Some(mut data) = sparse::<f32>(&rig, FAR + ORDER) else { continue };
        let columns = [0..ORDER, FAR..FAR + ORDER];
        let layout = Layout::col_major(ORDER, 2).padded(FAR);
        for column in columns.clone() {
            rig.stream.fill(data.slice_mut(column), 1.0)?;
        }
        // Ones in the first column subtract the first unknown from each of the others.
        let mut a = rig.stream.zeros::<f32>(ORDER * ORDER)?;
        rig.stream.fill(a.slice_mut(..ORDER), 1.0)?;
        succeed_or_decline(&mut rig, |blas, stream| {
            let (a, b) = (MatRef::col_major(&a, ORDER, ORDER)?, MatMut::new(&mut data, layout)?);
            blas.trsm(stream, Side::Left, Triangle::Lower, Diagonal::Unit, 3.0, a, b)
        });
        let mut expected = [0.0; ORDER];
        expected[0] = 3.0;
        for column in columns {
            assert_eq!(rig.stream.download(data.slice(column))?, expected, "{:?}", rig.blas);
        }

        succeed_or_decline(&mut rig, |blas, stream| {
            let (x, c) = (MatRef::new(&data, layout)?, MatMut::col_major(&mut a, ORDER, ORDER)?);
            blas.syrk(stream, Triangle::Lower, 1.0, x, 2.0, c)
        });
        let mut expected = [2.0; ORDER];
        expected[0] = 20.0;
        assert_eq!(rig.stream.download(a.slice(..ORDER))?, expected, "{:?}", rig.blas);
    }
    Ok(())
}

/// rocBLAS would give each row of this gemv a block, and the geam a thread for each element.
#[test]
fn shapes_past_a_grid_reach_the_gpu() {
    virtual_gpu::isolated().gpus("gfx900,memory=68719476736").options("skip").run(|| {
        const ROWS: usize = 1 << 24;
        const ORDER: usize = 1 << 16;
        let mut rig = Rig::new(hip::Device::best(), Engine::Rocblas);
        let [input, mut output] = [(); 2].map(|()| rig.stream.alloc::<f32>(ORDER * ORDER).unwrap());
        let mut dispatches = |call: &mut dyn FnMut(&mut Blas, &hip::Stream) -> Result<()>| {
            let before = virtual_gpu::counts().dispatches;
            succeed_or_decline(&mut rig, call);
            rig.stream.synchronize().unwrap();
            assert!(virtual_gpu::counts().dispatches > before);
        };
        dispatches(&mut |blas, stream| {
            let a = MatRef::row_major(&input, ROWS, 2)?;
            blas.gemv(stream, 1.0, a, a.row(0), 0.0, output.slice_mut(..ROWS))
        });
        dispatches(&mut |blas, stream| {
            let a = MatRef::col_major(&input, ORDER, ORDER)?;
            blas.geam(stream, 1.0, a, 1.0, a, MatMut::col_major(&mut output, ORDER, ORDER)?)
        });
    });
}
