//! The engines that take part, and one's run on a problem.

use std::time::{Duration, Instant};
use std::{fmt, slice};

use hip::{Device, DeviceBuffer, Stream};
use rocblas::{Blas, Engine, MatMut, MatRef};

use super::data::{Data, Input, Value};
use super::is_virtual;
use super::problem::{Problem, Type};
use super::report::Entrant;
use crate::Result;

/// Another BLAS for the CPU, measured beside the host engine in `f32` and `f64`.
pub trait Peer {
    /// Its name, such as `OpenBLAS`.
    fn name(&self) -> &str;
    /// Its version and configuration.
    fn version(&self) -> String;
    /// Overwrites `c` with the product.
    fn sgemm(&self, problem: Problem, a: &[f32], b: &[f32], c: &mut [f32]);
    /// Overwrites `c` with the product.
    fn dgemm(&self, problem: Problem, a: &[f64], b: &[f64], c: &mut [f64]);
}

enum Library<'a> {
    Ours(Box<Blas>),
    Peer(&'a dyn Peer),
}

/// An engine on a device.
pub(super) struct Contender<'a> {
    stream: Stream,
    library: Library<'a>,
}

impl<'a> Contender<'a> {
    pub fn new(blas: Blas) -> Result<Self> {
        Ok(Self { stream: blas.device().stream()?, library: Library::Ours(Box::new(blas)) })
    }

    pub fn peer(peer: &'a dyn Peer) -> Result<Self> {
        Ok(Self { stream: Device::host().stream()?, library: Library::Peer(peer) })
    }

    pub fn device(&self) -> Device {
        self.stream.device()
    }

    pub fn supports(&self, ty: Type) -> bool {
        matches!(self.library, Library::Ours(_)) || matches!(ty, Type::F32 | Type::F64)
    }

    pub fn describe(&self) -> Entrant {
        let properties = self.device().properties();
        let (engine, engine_version) = match &self.library {
            Library::Peer(peer) => (peer.name().into(), peer.version()),
            Library::Ours(blas) if blas.engine() == Engine::Rocblas => {
                let version = hip::sys::Library::Rocblas.load().ok().map(|loaded| loaded.version());
                (blas.engine().to_string(), text(version).unwrap_or_default())
            }
            Library::Ours(blas) => (blas.engine().to_string(), env!("CARGO_PKG_VERSION").into()),
        };
        Entrant {
            device: properties.ordinal.map_or("CPU".into(), |ordinal| format!("GPU {ordinal}")),
            device_name: properties.name.clone(),
            is_virtual: is_virtual(self.device()),
            architecture: text(properties.target.as_ref()).unwrap_or(std::env::consts::ARCH.into()),
            compute_units: properties.compute_units,
            hip_version: text(properties.runtime_version),
            engine,
            engine_version,
            is_peer: matches!(self.library, Library::Peer(_)),
        }
    }
}

fn text(value: Option<impl fmt::Display>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// A contender with a problem's matrices in its device's memory.
pub(super) struct Trial<'a, 'b, T: Input> {
    contender: &'a mut Contender<'b>,
    data: &'a Data<T>,
    a: DeviceBuffer<T>,
    b: DeviceBuffer<T>,
    c: DeviceBuffer<T::Output>,
    /// The time of the first call by the wall clock, which includes loading or compiling a kernel.
    pub cold: Duration,
}

impl<'a, 'b, T: Input> Trial<'a, 'b, T> {
    /// Makes the first call, and verifies it.
    pub fn start(contender: &'a mut Contender<'b>, data: &'a Data<T>) -> Result<Self> {
        let (stream, shape) = (&contender.stream, data.problem.shape);
        let (a, b) = (stream.upload(&data.a)?, stream.upload(&data.b)?);
        let c = stream.alloc(shape.m * shape.n)?;
        let mut trial = Self { contender, data, a, b, c, cold: Duration::ZERO };

        trial.poison()?;
        let start = Instant::now();
        trial.time(1)?;
        trial.cold = start.elapsed();
        trial.verify()?;
        trial.poison()?;
        Ok(trial)
    }

    fn poison(&mut self) -> Result<()> {
        self.contender.stream.fill(&mut self.c, T::Output::POISON)?;
        Ok(self.contender.stream.synchronize()?)
    }

    pub fn verify(&self) -> Result<()> {
        self.data.verify(&self.contender.stream.download(&self.c)?)
    }

    /// Makes `calls` calls, and gives their time by the device's clock.
    pub fn time(&mut self, calls: u32) -> Result<Duration> {
        let (stream, problem) = (&self.contender.stream, self.data.problem);
        match &mut self.contender.library {
            Library::Ours(blas) => {
                let [a, b, c] = problem.layouts();
                let (a, b) = (MatRef::new(&self.a, a)?, MatRef::new(&self.b, b)?);
                let [alpha, beta] = [1.0, 0.0].map(T::Accumulator::nearest);
                blas.set_pure_f16(problem.ty == Type::PureF16);
                let start = stream.record()?;
                for _ in 0..calls {
                    blas.gemm(stream, alpha, a, b, beta, MatMut::new(&mut self.c, c)?)?;
                }
                Ok(stream.record()?.elapsed_since(&start)?)
            }
            Library::Peer(peer) => {
                use bytemuck::{cast_slice as cast, cast_slice_mut as cast_mut};

                stream.synchronize()?;
                // SAFETY: a peer's buffers are in host memory. They are initialised, belong to
                // this trial alone, and have no work pending.
                let (a, b, c) = unsafe {
                    (
                        slice::from_raw_parts(self.a.ptr().get(), self.a.len()),
                        slice::from_raw_parts(self.b.ptr().get(), self.b.len()),
                        slice::from_raw_parts_mut(self.c.ptr().get(), self.c.len()),
                    )
                };
                let start = Instant::now();
                for _ in 0..calls {
                    match problem.ty {
                        Type::F64 => peer.dgemm(problem, cast(a), cast(b), cast_mut(c)),
                        _ => peer.sgemm(problem, cast(a), cast(b), cast_mut(c)),
                    }
                }
                Ok(start.elapsed())
            }
        }
    }
}
