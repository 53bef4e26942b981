//! Our host time for a BLAS call, beside the same call made straight to rocBLAS.

mod timing;

use std::ptr::null_mut;
use std::time::Duration;

use hip::{Device, DeviceBuffer, Stream};
use rocblas::{BatchMut, BatchRef, Blas, Engine, Layout, MatMut, MatRef, f16};
use rocblas_sys::{
    rocblas_atomics_mode, rocblas_datatype, rocblas_gemm_algo, rocblas_handle, rocblas_operation,
    rocblas_pointer_mode, rocblas_status,
};
use test_support::virtual_gpu;

const TARGET: f64 = 1.10;
const BATCH: u32 = 50;
const N: rocblas_operation = rocblas_operation::rocblas_operation_none;
const T: rocblas_operation = rocblas_operation::rocblas_operation_transpose;

type Status = Result<rocblas_status, rocblas_sys::Error>;

fn check(status: Status) {
    assert_eq!(status.unwrap(), rocblas_status::rocblas_status_success);
}

/// Both contenders, on one stream and one set of buffers.
struct Bench {
    stream: Stream,
    blas: Blas,
    raw: rocblas_handle,
    buffers: [DeviceBuffer<f32>; 3],
}

impl Bench {
    fn new(gpu: Device, blas: Blas) -> Self {
        let (stream, mut raw) = (gpu.stream().unwrap(), null_mut());
        // SAFETY: the handle is used only while the stream lives.
        gpu.with_current(|| unsafe {
            check(rocblas_sys::rocblas_create_handle(&mut raw));
            check(rocblas_sys::rocblas_set_atomics_mode(
                raw,
                rocblas_atomics_mode::rocblas_atomics_not_allowed,
            ));
            check(rocblas_sys::rocblas_set_stream(raw, stream.as_raw().unwrap()));
        })
        .unwrap();
        Self { buffers: [(); 3].map(|()| stream.zeros(1 << 20).unwrap()), stream, blas, raw }
    }

    fn row(
        &mut self,
        name: &str,
        ours: impl Fn(&mut Blas, &Stream, &mut [DeviceBuffer<f32>; 3]) -> hip::Result<()>,
        theirs: impl Fn(rocblas_handle, [*mut f32; 3]) -> Status,
    ) {
        let Self { stream, blas, raw, buffers } = self;
        let pointers = buffers.each_ref().map(|buffer| buffer.ptr().get());
        // The first calls load kernels, which needs a running GPU.
        ours(blas, stream, buffers).unwrap();
        check(theirs(*raw, pointers));
        let mut ours = || submitting(stream, || ours(blas, stream, buffers).unwrap());
        let mut theirs = || submitting(stream, || check(theirs(*raw, pointers)));
        timing::row(name, TARGET, &mut [("ours", &mut ours), ("rocBLAS", &mut theirs)]);
    }
}

/// The host's time for one call. A virtual GPU is paused, as it would compete for the CPU.
fn submitting(stream: &Stream, call: impl FnMut()) -> Duration {
    stream.synchronize().unwrap();
    let _paused = virtual_gpu::is_present().then(virtual_gpu::pause);
    timing::each(BATCH, call)
}

fn main() {
    let engine =
        Device::gpus().and_then(|gpus| Ok((gpus[0], Blas::with_engine(gpus[0], Engine::Rocblas)?)));
    let (gpu, blas) = match engine {
        Ok(found) => found,
        Err(why) => return println!("no rocBLAS rows: {why}"),
    };
    println!("{gpu}: host time for one call");
    if virtual_gpu::is_present() {
        virtual_gpu::skip_kernels(true);
    }
    let mut bench = Bench::new(gpu, blas);
    gpu.with_current(|| rows(&mut bench)).unwrap();
    bench.stream.synchronize().unwrap();
}

fn rows(bench: &mut Bench) {
    for (m, n, k) in [(16, 16, 16), (384, 768, 192), (1024, 1024, 1024)] {
        let [rows, cols, depth] = [m, n, k].map(|size| size as usize);
        bench.row(
            &format!("gemm f32 {m}x{n}x{k}"),
            |blas, stream, [a, b, c]| {
                let (a, b) =
                    (MatRef::col_major(&*a, rows, depth)?, MatRef::col_major(&*b, depth, cols)?);
                blas.gemm(stream, 1.0, a, b, 0.0, MatMut::col_major(c, rows, cols)?)
            },
            // SAFETY: each buffer holds its matrix, here and below.
            |raw, [a, b, c]| unsafe {
                rocblas_sys::rocblas_sgemm(raw, N, N, m, n, k, &1.0, a, m, b, k, &0.0, c, m)
            },
        );
    }
    bench.row(
        "gemm f16, 8 of 64x64x64",
        |blas, stream, [a, b, c]| {
            let layout = Layout::col_major(64, 64);
            let a = BatchRef::new(a.view().cast::<f16>()?, layout, 8)?;
            let b = BatchRef::new(b.view().cast::<f16>()?, layout, 8)?;
            let c = BatchMut::new(c.view_mut().cast::<f16>()?, layout, 8)?;
            blas.gemm_strided_batched(stream, 1.0, a.t(), b, 0.0, c)
        },
        |raw, [a, b, c]| {
            let (half, sum) = (
                rocblas_datatype::rocblas_datatype_f16_r,
                rocblas_datatype::rocblas_datatype_f32_r,
            );
            let [alpha, beta] = [&1.0f32, &0.0].map(|factor| std::ptr::from_ref(factor).cast());
            let (n, stride, standard) =
                (64, 64 * 64, rocblas_gemm_algo::rocblas_gemm_algo_standard);
            let [a, b, c] = [a, b, c].map(<*mut f32>::cast);
            // SAFETY: as above.
            unsafe {
                rocblas_sys::rocblas_gemm_strided_batched_ex(
                    raw, T, N, n, n, n, alpha, a, half, n, stride, b, half, n, stride, beta, c,
                    half, n, stride, c, half, n, stride, 8, sum, standard, 0, 0,
                )
            }
        },
    );
    bench.row(
        "gemv f32 512x512",
        |blas, stream, [a, x, y]| {
            blas.gemv(
                stream,
                1.0,
                MatRef::col_major(&*a, 512, 512)?,
                x.slice(..512),
                0.0,
                y.slice_mut(..512),
            )
        },
        // SAFETY: as above.
        |raw, [a, x, y]| unsafe {
            rocblas_sys::rocblas_sgemv(raw, N, 512, 512, &1.0, a, 512, x, 1, &0.0, y, 1)
        },
    );
    bench.row(
        "axpy f32 2^20",
        |blas, stream, [x, y, _]| blas.axpy(stream, 2.0, &*x, y),
        // SAFETY: as above.
        |raw, [x, y, _]| unsafe { rocblas_sys::rocblas_saxpy(raw, 1 << 20, &2.0, x, 1, y, 1) },
    );
    // SAFETY: the handle is alive.
    check(unsafe {
        rocblas_sys::rocblas_set_pointer_mode(
            bench.raw,
            rocblas_pointer_mode::rocblas_pointer_mode_device,
        )
    });
    bench.row(
        "dot f32 2^20, into device memory",
        |blas, stream, [x, y, sum]| blas.dot_into(stream, &*x, &*y, sum.slice_mut(..1)),
        // SAFETY: as above.
        |raw, [x, y, sum]| unsafe { rocblas_sys::rocblas_sdot(raw, 1 << 20, x, 1, y, 1, sum) },
    );
}
