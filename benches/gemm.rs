//! `hip-doctor gemm`, with OpenBLAS beside the host engine.

mod openblas;

use std::ffi::c_int;
use std::process::ExitCode;

use clap::Parser;
use hip_doctor::Result;
use hip_doctor::gemm::{Args, Peer, Problem, Shape};
use openblas::{COL_MAJOR, Location, OpenBlas, transpose};

#[derive(Parser)]
struct Command {
    #[command(flatten)]
    args: Args,
    #[command(flatten)]
    location: Location,
}

#[rustfmt::skip]
type Gemm<T> = unsafe extern "C" fn(
    c_int, c_int, c_int, c_int, c_int, c_int, T, *const T, c_int, *const T, c_int, T, *mut T, c_int,
);

struct Contender {
    library: OpenBlas,
    sgemm: Gemm<f32>,
    dgemm: Gemm<f64>,
}

impl Contender {
    fn new(library: OpenBlas) -> Result<Self> {
        // SAFETY: these are the types in `cblas.h`, and the library is kept with them.
        let (sgemm, dgemm) =
            unsafe { (library.function("cblas_sgemm")?, library.function("cblas_dgemm")?) };
        Ok(Self { library, sgemm, dgemm })
    }
}

impl Peer for Contender {
    fn name(&self) -> &str {
        "OpenBLAS"
    }

    fn version(&self) -> String {
        self.library.version.clone()
    }

    fn sgemm(&self, problem: Problem, a: &[f32], b: &[f32], c: &mut [f32]) {
        call(self.sgemm, problem, a, b, c);
    }

    fn dgemm(&self, problem: Problem, a: &[f64], b: &[f64], c: &mut [f64]) {
        call(self.dgemm, problem, a, b, c);
    }
}

fn call<T: From<f32>>(gemm: Gemm<T>, problem: Problem, a: &[T], b: &[T], c: &mut [T]) {
    let Shape { m, n, k } = problem.shape;
    assert_eq!([a.len(), b.len(), c.len()], [m * k, k * n, m * n]);
    let [m, n, k] = [m, n, k].map(|size| c_int::try_from(size).expect("shapes fit in an int"));
    let [a_transposed, b_transposed] = problem.transposes.flags();
    let (lda, ldb) = (if a_transposed { k } else { m }, if b_transposed { n } else { k });
    // SAFETY: the slices hold dense matrices of these sizes.
    unsafe {
        #[rustfmt::skip]
        gemm(
            COL_MAJOR, transpose(a_transposed), transpose(b_transposed), m, n, k,
            1.0.into(), a.as_ptr(), lda, b.as_ptr(), ldb, 0.0.into(), c.as_mut_ptr(), m,
        );
    }
}

fn main() -> ExitCode {
    let Command { args, location } = Command::parse();
    let benchmark = |library: Option<OpenBlas>| {
        let peer = library.map(Contender::new).transpose()?;
        args.run_beside(peer.as_ref().map(|peer| peer as &dyn Peer))
    };
    // SAFETY: no thread has been started.
    unsafe { location.run(benchmark) }
}
