//! The host engine's other routines beside OpenBLAS, through the public interface.

mod openblas;

use std::ffi::c_int;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use clap::Parser;
use hip::{Device, DeviceBuffer, Stream};
use hip_doctor::Result;
use hip_doctor::timing::{self, Timer, format_seconds};
use openblas::{COL_MAJOR, Location, OpenBlas, transpose};
use rocblas::{Blas, Diagonal, MatMut, MatRef, Scalar, Side, Triangle};

/// From `cblas.h`.
const LOWER: c_int = 122;
const NON_UNIT: c_int = 131;
const LEFT: c_int = 141;
const RIGHT: c_int = 142;

const BUDGET: Duration = Duration::from_millis(150);

#[derive(Parser)]
struct Command {
    /// Run only the cases whose names contain one of these, such as "f32 gemv"
    filters: Vec<String>,
    #[command(flatten)]
    location: Location,
}

#[derive(Clone, Copy, Debug)]
enum Routine {
    Axpy,
    Scal,
    Dot,
    Nrm2,
    Asum,
    Gemv { transposed: bool },
    Ger,
    Syrk { transposed: bool },
    Trsm(Side),
}

impl Routine {
    const ALL: [(&str, Self); 12] = [
        ("axpy", Self::Axpy),
        ("scal", Self::Scal),
        ("dot", Self::Dot),
        ("nrm2", Self::Nrm2),
        ("asum", Self::Asum),
        ("gemv n", Self::Gemv { transposed: false }),
        ("gemv t", Self::Gemv { transposed: true }),
        ("ger", Self::Ger),
        ("syrk n", Self::Syrk { transposed: false }),
        ("syrk t", Self::Syrk { transposed: true }),
        ("trsm left", Self::Trsm(Side::Left)),
        ("trsm right", Self::Trsm(Side::Right)),
    ];

    /// The lengths of vectors, or the orders of square matrices.
    fn sizes(self) -> [usize; 3] {
        match self {
            Self::Gemv { .. } | Self::Ger => [250, 1000, 4096],
            Self::Syrk { .. } | Self::Trsm(_) => [128, 500, 1536],
            _ => [10_000, 1 << 18, 1 << 24],
        }
    }

    /// The lengths of the two inputs and of the output.
    fn lengths(self, n: usize) -> [usize; 3] {
        match self {
            Self::Axpy => [n, 1, n],
            Self::Scal => [1, 1, n],
            Self::Dot => [n, n, 1],
            Self::Nrm2 | Self::Asum => [n, 1, 1],
            Self::Gemv { .. } => [n * n, n, n],
            Self::Ger => [n, n, n * n],
            Self::Syrk { .. } | Self::Trsm(_) => [n * n, 1, n * n],
        }
    }
}

trait Real: Scalar<Real = Self> + From<f32> + Into<f64> {
    const PREFIX: char;
}

impl Real for f32 {
    const PREFIX: char = 's';
}

impl Real for f64 {
    const PREFIX: char = 'd';
}

/// The arguments of one contender, in memory of the host device.
struct Case<T: Real> {
    routine: Routine,
    n: usize,
    a: DeviceBuffer<T>,
    b: DeviceBuffer<T>,
    out: DeviceBuffer<T>,
}

impl<T: Real> Case<T> {
    fn new(stream: &Stream, routine: Routine, n: usize) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(1);
        let [mut a, b, out] =
            routine.lengths(n).map(|len| (0..len).map(|_| random.f32()).collect::<Vec<_>>());
        if let Routine::Trsm(_) = routine {
            // Near the identity, so that values stay ordinary through thousands of solves.
            a.iter_mut().for_each(|value| *value = (*value - 0.5) * 0.01 / n as f32);
            a.iter_mut().step_by(n + 1).for_each(|value| *value = 1.0);
        }
        let upload =
            |values: Vec<f32>| stream.upload(&values.into_iter().map(T::from).collect::<Vec<_>>());
        Ok(Self { routine, n, a: upload(a)?, b: upload(b)?, out: upload(out)? })
    }

    fn time_ours(&mut self, blas: &mut Blas, stream: &Stream, calls: u32) -> Result<Duration> {
        let Self { routine, n, ref a, ref b, ref mut out } = *self;
        let [zero, one, minus_one] = [0.0, 1.0, -1.0].map(T::from);
        let matrix =
            |transposed| MatRef::col_major(a, n, n).map(|a| if transposed { a.t() } else { a });
        let start = Instant::now();
        for _ in 0..calls {
            let out = &mut *out;
            match routine {
                Routine::Axpy => blas.axpy(stream, one, a, out),
                Routine::Scal => blas.scal(stream, minus_one, out),
                Routine::Dot => blas.dot_into(stream, a, b, out),
                Routine::Nrm2 => blas.nrm2_into(stream, a, out),
                Routine::Asum => blas.asum_into(stream, a, out),
                Routine::Gemv { transposed } => {
                    blas.gemv(stream, one, matrix(transposed)?, b, zero, out)
                }
                Routine::Ger => blas.ger(stream, one, a, b, MatMut::col_major(out, n, n)?),
                Routine::Syrk { transposed } => {
                    let c = MatMut::col_major(out, n, n)?;
                    blas.syrk(stream, Triangle::Lower, one, matrix(transposed)?, zero, c)
                }
                Routine::Trsm(side) => {
                    let (a, b) = (matrix(false)?, MatMut::col_major(out, n, n)?);
                    blas.trsm(stream, side, Triangle::Lower, Diagonal::Stored, one, a, b)
                }
            }?;
        }
        stream.synchronize()?;
        Ok(start.elapsed())
    }

    fn time_theirs(&mut self, library: &OpenBlas, calls: u32) -> Result<Duration> {
        let (a, b, out) = (self.a.ptr().get(), self.b.ptr().get(), self.out.ptr().get());
        let [zero, one, minus_one] = [0.0, 1.0, -1.0].map(T::from);
        let (n, unit): (c_int, c_int) = (self.n.try_into()?, 1);

        /// Times a CBLAS function, whose type follows from the arguments.
        macro_rules! time {
            ($name:ident($($argument:expr),*) $(-> $result:expr)?) => {{
                let name = format!("cblas_{}{}", T::PREFIX, stringify!($name));
                let function: unsafe extern "C" fn($(time!(@infer $argument)),*) -> _ =
                    library.function(&name)?;
                let start = Instant::now();
                for _ in 0..calls {
                    $($result =)? function($($argument),*)
                }
                start.elapsed()
            }};
            (@infer $argument:expr) => { _ };
        }

        // SAFETY: the arguments have the types in `cblas.h`. The buffers are in host memory, have
        // the lengths that the routine needs, and have no work pending.
        Ok(unsafe {
            match self.routine {
                Routine::Axpy => time!(axpy(n, one, a, unit, out, unit)),
                Routine::Scal => time!(scal(n, minus_one, out, unit)),
                Routine::Dot => time!(dot(n, a, unit, b, unit) -> *out),
                Routine::Nrm2 => time!(nrm2(n, a, unit) -> *out),
                Routine::Asum => time!(asum(n, a, unit) -> *out),
                Routine::Gemv { transposed } => {
                    let op = transpose(transposed);
                    time!(gemv(COL_MAJOR, op, n, n, one, a, n, b, unit, zero, out, unit))
                }
                Routine::Ger => time!(ger(COL_MAJOR, n, n, one, a, unit, b, unit, out, n)),
                Routine::Syrk { transposed } => {
                    let op = transpose(transposed);
                    time!(syrk(COL_MAJOR, LOWER, op, n, n, one, a, n, zero, out, n))
                }
                Routine::Trsm(side) => {
                    let (side, op) =
                        (if side == Side::Left { LEFT } else { RIGHT }, transpose(false));
                    time!(trsm(COL_MAJOR, side, LOWER, op, NON_UNIT, n, n, one, a, n, out, n))
                }
            }
        })
    }
}

/// The medians of the host engine and of OpenBLAS, once they have given the same result.
fn measure<T: Real>(library: &OpenBlas, routine: Routine, n: usize) -> Result<Vec<f64>> {
    let stream = Device::host().stream()?;
    let mut blas = Blas::new(Device::host())?;
    let (mut ours, mut theirs) =
        (Case::<T>::new(&stream, routine, n)?, Case::<T>::new(&stream, routine, n)?);

    ours.time_ours(&mut blas, &stream, 1)?;
    theirs.time_theirs(library, 1)?;
    // OpenBLAS's long sums in `f32` have a few digits only.
    let tolerance = 1e-6 * (n as f64).sqrt();
    for (ours, theirs) in stream.download(&ours.out)?.into_iter().zip(stream.download(&theirs.out)?)
    {
        let (ours, theirs): (f64, f64) = (ours.into(), theirs.into());
        let agree = (ours - theirs).abs() <= tolerance * theirs.abs().max(1.0);
        if !agree {
            return Err(format!("{routine:?} of {n} gives {ours}, and {theirs} in OpenBLAS").into());
        }
    }

    let timers: Vec<Timer> = vec![
        Box::new(|calls| ours.time_ours(&mut blas, &stream, calls)),
        Box::new(|calls| theirs.time_theirs(library, calls)),
    ];
    timing::compare(timers, BUDGET).into_iter().map(|timing| Ok(timing?.median)).collect()
}

fn run<T: Real>(library: &OpenBlas, filters: &[String]) -> Result<()> {
    for (name, routine) in Routine::ALL {
        for n in routine.sizes() {
            let case = format!("{} {name} {n}", std::any::type_name::<T>());
            if filters.is_empty() || filters.iter().any(|filter| case.contains(filter)) {
                let times = measure::<T>(library, routine, n)?;
                let (ours, theirs) = (format_seconds(times[0]), format_seconds(times[1]));
                println!("{case:<22}{ours:>10}{theirs:>10}{:>8.2}x", times[1] / times[0]);
            }
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let Command { filters, location } = Command::parse();
    let benchmark = |library: Option<OpenBlas>| {
        let Some(library) = library else { return Ok(()) };
        println!("The host engine beside OpenBLAS {}: median time of a call\n", library.version);
        println!("{:<22}{:>10}{:>10}{:>9}", "", "host", "OpenBLAS", "speed");
        run::<f32>(&library, &filters)?;
        run::<f64>(&library, &filters)
    };
    // SAFETY: no thread has been started.
    unsafe { location.run(benchmark) }
}
